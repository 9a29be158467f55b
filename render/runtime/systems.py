"""Behaviour that spans entities."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from render.errors import EngineError, run_all
from render.pipeline.frame import Frame

if TYPE_CHECKING:
    from render.runtime import Engine


class System:
    """Behaviour that runs once in each step, usually on queries. Every method is optional."""

    order: float = 0
    """Lower runs first. Equal orders run as they were added."""
    enabled = True

    def setup(self, engine: "Engine") -> None:
        """Called as it is added: the place to make queries."""

    def update(self, frame: Frame) -> None:
        """Before scripts."""

    def late_update(self, frame: Frame) -> None:
        """After scripts."""

    def dispose(self) -> None:
        """Called once, when it is removed or the engine is disposed."""


class FunctionSystem(System):
    """A system whose `update` is a plain function."""

    def __init__(self, function: Callable[[Frame], object]) -> None:
        self._function = function

    def update(self, frame: Frame) -> None:
        self._function(frame)


class SystemSchedule:
    """An engine's systems, and which of them run in the present step."""

    def __init__(self) -> None:
        self.added: dict[int, System] = {}
        """By identity, since a system may be a dataclass that cannot be hashed."""
        self._enrolled: dict[int, System] = {}

    def add(self, system: System, engine: "Engine") -> None:
        if id(system) in self.added:
            raise EngineError("the engine has this system already")
        system.setup(engine)
        self.added[id(system)] = system

    def remove(self, system: System) -> None:
        self._enrolled.pop(id(system), None)
        if self.added.pop(id(system), None) is not None:
            system.dispose()

    def enrol(self) -> None:
        ordered = sorted(self.added.values(), key=attrgetter("order"))
        self._enrolled = {id(system): system for system in ordered if system.enabled}

    def run(self, phase: str, frame: Frame) -> None:
        for key, system in list(self._enrolled.items()):
            if system.enabled and key in self._enrolled:
                getattr(system, phase)(frame)

    def dispose(self) -> None:
        run_all([partial(self.remove, system) for system in reversed(self.added.values())])
