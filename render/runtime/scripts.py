"""Behaviour that belongs to one entity."""

import re
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from render.errors import EngineError, ScriptError, run_all
from render.pipeline.frame import Frame
from render.runtime.components import Cleanup, ComponentType
from render.runtime.events import Event
from render.runtime.keyboard import KEY_DOWN, KEY_UP, TEXT_TYPED
from render.runtime.pointer import ENTITY_KINDS
from render.scene import structure
from render.scene.sources import AssetError, Problem

if TYPE_CHECKING:
    from render.runtime import Engine
    from render.runtime.entity import Entity

T = TypeVar("T")
_KEY_METHODS = {"on_key_down": KEY_DOWN, "on_key_up": KEY_UP, "on_text_typed": TEXT_TYPED}


class Script:
    """Define any of `start()`, `update(frame)`, `late_update(frame)` and `stop()`.

    `on_click(event)`, and so for each kind of pointer and control event, hears the entity and its
    descendants. `on_key_down(key)`, `on_key_up(key)` and `on_text_typed(text)` hear the keyboard.
    """

    entity: "Entity"
    engine: "Engine"
    """Both are set before `start`."""
    enabled = True

    def on(self, event: Event[T], handler: Callable[[T], object]) -> None:
        """Listen for as long as the script runs."""
        running = next(each for each in self.entity._running if each.script is self)
        running.listen(partial(self.engine.on, event), handler)


class ScriptInstance:
    """One script on one entity."""

    def __init__(self, scripts: "ScriptRunner", entity: "Entity") -> None:
        self._scripts, self.entity = scripts, entity
        self.script: Any = None
        self.component: structure.Script | None = None
        self.started = self.failed = self.ended = False
        self._subscriptions: list[Cleanup] = []

    @property
    def active(self) -> bool:
        return (
            not (self.failed or self.ended)
            and getattr(self.script, "enabled", True)
            and self.entity.in_world
        )

    def adopt(self, script: Any) -> None:
        script.entity, script.engine = self.entity, self._scripts.engine
        self.script = script

    def load(self) -> None:
        assert self.component is not None
        try:
            kind = self._scripts.engine.assets.script(
                self.component.path, self.component.class_name
            )
        except AssetError as error:
            line = re.search(r": line (\d+): ", str(error))
            raise self._failure(str(error), int(line[1]) if line else None) from error
        self._scripts.files.add(_file_of(kind))
        self.script = kind  # so that an error in its constructor is traced to its file
        self.call(lambda: self.adopt(kind()))

    def start(self) -> None:
        self.started = True
        for kind in ENTITY_KINDS:
            if handler := getattr(self.script, f"on_{kind}", None):
                self.listen(partial(self.entity.on, kind), handler)
        for name, event in _KEY_METHODS.items():
            if handler := getattr(self.script, name, None):
                self.listen(partial(self._scripts.engine.on, event), handler)
        if start := getattr(self.script, "start", None):
            self.call(start)

    def listen(self, subscribe: Callable[[Any], Cleanup], handler: Callable[[Any], object]) -> None:
        def deliver(value: Any) -> None:
            if self.active:
                self.call(handler, value)

        self._subscriptions.append(subscribe(deliver))

    def call(self, function: Callable[..., object], *arguments: Any) -> None:
        try:
            function(*arguments)
        except ScriptError:
            raise  # another script's, which this one set off
        except (Exception, SystemExit) as error:
            file, line = self._place_of(error, function)
            raise self._failure(_message(error, file, line), line) from error

    def end(self) -> None:
        if not self.ended:
            self.ended = True
            self.entity._running.remove(self)
            del self._scripts.running[self]
            stop = getattr(self.script, "stop", None) if self.started else None
            run_all([*self._subscriptions, *([partial(self.call, stop)] if stop else [])])

    def _place_of(self, error: BaseException, function: object) -> tuple[str, int | None]:
        """The last line that ran in the script's own file."""
        own = getattr(function, "__code__", None)
        file = _file_of(self.script) or (own.co_filename if own else self.script.__module__)
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        # Without a frame there, the call itself failed, as when a parameter is missing.
        defined_at = own.co_firstlineno if own and own.co_filename == file else None
        return file, lines[-1] if lines else defined_at

    def _failure(self, message: str, line: int | None) -> ScriptError:
        self.failed = True
        problem = Problem(message, self.entity.id if self.entity.alive else None, line=line)
        self._scripts.problems.append(problem)
        return ScriptError(problem)


class ScriptRunner:
    """All scripts of one engine. It loads, starts and runs them, and collects their failures."""

    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.running: dict[ScriptInstance, None] = {}
        self.problems: list[Problem] = []
        self.files: set[str] = set()
        """Those that scenes have loaded."""
        self._enrolled: list[ScriptInstance] = []

    @property
    def component(self) -> ComponentType:
        """Makes the `script` components of a scene run. Their files load in the next frame."""
        return ComponentType("script", structure.Script, self._add_from_scene, renews=True)

    def add(self, entity: "Entity", script: object) -> None:
        entity._check()
        if getattr(script, "entity", None) is not None:
            raise EngineError("a script belongs to one entity")
        self._register(entity).adopt(script)

    def enrol(self) -> None:
        """All new scripts are made before any starts, so that they can find one another."""
        self._enrolled = [running for running in self.running if running.active]
        fresh = [running for running in self._enrolled if not running.started]
        for running in fresh:
            if running.script is None:
                running.load()
        for running in fresh:
            if running.active:
                running.start()

    def run(self, phase: str, frame: Frame) -> None:
        for running in self._enrolled:
            method = getattr(running.script, phase, None)
            if method is not None and running.started and running.active:
                running.call(method, frame)

    def blame(self, error: Exception) -> None:
        """Raise `ScriptError` if a scene's file took part, as through a system that it added."""
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in self.files]
        if frames and not isinstance(error, ScriptError):
            file, line = frames[-1].filename, frames[-1].lineno
            raise ScriptError(Problem(_message(error, file, line), line=line)) from error

    def dispose(self) -> None:
        self._enrolled = []
        run_all([running.end for running in reversed(self.running)])

    def _add_from_scene(self, entity: "Entity", component: structure.Script) -> Cleanup | None:
        if not component.path:
            return None
        running = self._register(entity)
        running.component = component
        return running.end

    def _register(self, entity: "Entity") -> ScriptInstance:
        running = ScriptInstance(self, entity)
        self.running[running] = None
        entity._running.append(running)
        return running


def _file_of(script: object) -> str:
    return getattr(sys.modules.get(script.__module__), "__file__", None) or ""


def _message(error: BaseException, file: str, line: int | None) -> str:
    place = f"{file}: line {line}" if line else file
    return f"{place}: {type(error).__name__}: {error}"
