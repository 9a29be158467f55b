"""The order of a frame, and the fixed steps that lead up to it."""

import math
from collections import deque
from collections.abc import Callable

from render.canvas import Image
from render.ecs import World
from render.errors import EngineError, run_all
from render.pipeline.frame import Frame
from render.pipeline.output import Output
from render.pipeline.renderer import Renderer
from render.pipeline.targets import RenderTargets
from render.runtime.asset_groups import AssetGroups
from render.runtime.background import BackgroundWork
from render.runtime.clock import STEPS_PER_SECOND, step_at
from render.runtime.controls.router import Controls
from render.runtime.hit_testing import first_view
from render.runtime.keyboard import Keyboard
from render.runtime.pointer import Pointer
from render.runtime.systems import SystemSchedule
from render.runtime.timeline import WorldTimeline
from render.runtime.world_registry import WorldRegistry
from render.scene.sources import Rgba8
from render.view import View, view_state

LONGEST_JUMP = 3600.0
"""In seconds, for a scene with state."""


class FrameLoop:
    """Brings an engine's worlds to a time: input, fixed steps, keyframes and render targets."""

    def __init__(
        self,
        worlds: WorldRegistry,
        output: Output,
        pointer: Pointer,
        keyboard: Keyboard,
        controls: Controls,
    ) -> None:
        self._worlds, self._output = worlds, output
        self._pointer, self._keyboard, self._controls = pointer, keyboard, controls
        self.background = BackgroundWork(worlds.scripts.blame)
        self.groups = AssetGroups(worlds.assets)
        self.systems, self.targets = SystemSchedule(), RenderTargets()
        self.timelines: dict[World, WorldTimeline] = {}
        self.deferred: deque[Callable[[], object]] = deque()
        self.time = 0.0
        self.step = -1
        """The last fixed step that has passed."""
        self.trail_seconds = math.inf
        self._simulated = False
        """Whether scripts or systems have ever run."""
        self._drawn: object = None
        """How worlds and assets stood when trails were last drawn."""

    @property
    def simulating(self) -> bool:
        return bool(self.systems.added or self._worlds.scripts.running)

    def timed(self, renderer: Renderer) -> bool:
        output = self._output
        self._plan(self.time)
        views = output.main, *output.extra, *(target.view for target in self.targets.ordered)
        return (
            self.simulating
            or bool(self.deferred or self.background.pending)
            or bool(self.groups.loading or self._controls.editor)
            or self.targets.has_feedback
            or any(timeline.timed for timeline in self.timelines.values())
            or any(each.enabled and each.timed for each in output.passes)
            or any(view.enabled and renderer.timed(view) for view in views)
        )

    def advance(
        self, time: float, renderer: Renderer | None, deliver: bool = True, wake: bool = False
    ) -> Frame:
        """Bring the worlds to a time, and with a renderer their targets too.

        `deliver` hands over waiting input. `wake` runs an update even if no step is due.
        """
        worlds = self._worlds
        worlds.check_idle("starting a frame")
        if not math.isfinite(time):
            raise EngineError(f"{time} is not a time")
        for runtime in worlds.runtimes.values():
            runtime.sync()
        edited = self.targets.has_feedback and renderer and self._drawn != self._state(renderer)
        due, frame = step_at(time), None
        if self.simulating:
            frame = self._simulate(due, renderer, wake)
        stepped = frame is not None
        self.time, self.step = time, due
        if frame is None:
            if self.deferred and not self.simulating:
                self._run_deferred()
            frame = self._output.snapshot(time, 0.0)
            if deliver and self._undelivered:
                self._within_frame(self._deliver, True)
        elif frame.time != time:
            frame = frame._replace(time=time)
        if renderer is not None and self._viewing():
            self._draw_targets(renderer, time, bool(edited) and not stepped)
        else:
            self._animate(time)
        self._arrange()
        self._controls.refresh(time)
        return frame

    def draw(self, renderer: Renderer, frame: Frame) -> Image:
        self._worlds.in_frame = True
        try:
            return self._output.draw(renderer, frame)
        finally:
            self._worlds.in_frame = False
            self._settle(renderer)

    def capture(self, renderer: Renderer, frame: Frame, view: View | None) -> Rgba8:
        if view := view or self._output.alone(frame):
            if runtime := self._worlds.runtimes.get(view.world):
                runtime.layout.arrange(view)
            pixels = renderer.capture(view, frame.time)
            self._settle(renderer)
            return pixels
        return renderer.read(self.draw(renderer, frame), self._output.main.transparent)

    def dispose(self) -> None:
        self.deferred.clear()
        self.background.pending.clear()
        self._controls.focus(None)
        self.targets.added.clear()
        run_all([self.systems.dispose, *(each.release for each in self.timelines.values())])

    def _settle(self, renderer: Renderer) -> None:
        """After drawing, which itself advances the worlds' revisions."""
        for runtime in self._worlds.runtimes.values():
            runtime.flush()
        if self.targets.has_feedback:
            self._drawn = self._state(renderer)

    def _simulate(self, due: int, renderer: Renderer | None, wake: bool) -> Frame | None:
        """Run the steps that are due. Returns the last of them."""
        if due < self.step:
            if self._simulated:
                raise EngineError("time cannot go back once scripts or systems have run")
            self.step = -1
        _check_jump(due - self.step)
        frame = self._update(0.0, True) if wake and due == self.step else None
        while self.step < due:
            self.step += 1
            frame = self._update(1 / STEPS_PER_SECOND if self._simulated else 0.0, frame is None)
            if renderer is not None and self._plan(frame.time):
                self.targets.draw_step(renderer, self.step, frame.time)
        return frame

    def _update(self, delta: float, first: bool) -> Frame:
        self.time, self._simulated = self.step / STEPS_PER_SECOND, True
        self._run_deferred()
        frame = self._output.snapshot(self.time, delta)
        self._animate(self.time)
        self._within_frame(self._run_phases, frame, first)
        for timeline in self.timelines.values():
            timeline.end_step(self.time)
        return frame

    def _run_deferred(self) -> None:
        for _ in range(len(self.deferred)):
            try:
                self.deferred.popleft()()
            except Exception as error:
                self._worlds.scripts.blame(error)
                raise

    def _run_phases(self, frame: Frame, first: bool) -> None:
        systems, scripts = self.systems, self._worlds.scripts
        systems.enrol()
        scripts.enrol()
        self._deliver(first)
        systems.run("update", frame)
        scripts.run("update", frame)
        scripts.run("late_update", frame)
        systems.run("late_update", frame)
        self._keyboard.end_update()

    @property
    def _undelivered(self) -> bool:
        pointer, arrivals = self._pointer, self.background.arrived or self.groups.loading
        return bool(pointer.waiting or pointer.watching or self._keyboard.queue or arrivals)

    def _arrange(self) -> None:
        for world, runtime in self._worlds.runtimes.items():
            runtime.layout.arrange(first_view(self._output, world))

    def _deliver(self, rehover: bool) -> None:
        self._arrange()
        self.background.deliver()
        self.groups.deliver()
        self._pointer.flush(rehover and self._pointer.watching)
        self._keyboard.flush()
        if not self.simulating:
            self._keyboard.end_update()

    def _within_frame(self, work: Callable[..., None], *arguments: object) -> None:
        worlds = self._worlds
        worlds.in_frame = True
        try:
            work(*arguments)
        except Exception as error:
            worlds.scripts.blame(error)
            raise
        finally:
            worlds.in_frame = False
            for runtime in worlds.runtimes.values():
                runtime.flush()
        for runtime in worlds.runtimes.values():
            runtime.sync()

    def _animate(self, time: float) -> None:
        for timeline in self.timelines.values():
            timeline.apply(time)

    def _plan(self, time: float) -> bool:
        """Aim the targets for a time. Returns whether any of them shows its own past."""
        self._animate(time)
        if self._viewing():
            self.targets.plan(list(self.timelines))
        return self.targets.has_feedback

    def _viewing(self) -> bool:
        """Whether there may be render targets."""
        viewing = bool(self.targets.added or self.targets.ordered)
        for world in self.timelines:
            viewing = viewing or "view" in world.stores
        return viewing

    def _draw_targets(self, renderer: Renderer, time: float, edited: bool) -> None:
        """Trails first catch up, step by step. An edit has them draw the last step again."""
        targets, due = self.targets, self.step
        if self._plan(time) and (targets.step != due or edited):
            last = targets.step
            first = 0 if last is None or last > due else min(last + 1, due)
            kept = 0 if self._simulated else self.trail_seconds * STEPS_PER_SECOND
            first = math.ceil(max(first, due - kept))
            _check_jump(due - first)
            for step in range(first, due + 1):
                self._plan(step / STEPS_PER_SECOND)
                targets.draw_step(renderer, step, step / STEPS_PER_SECOND)
            self._plan(time)
        targets.draw(renderer, time)

    def _state(self, renderer: Renderer) -> object:
        views = [view_state(target.view) for target in self.targets.added.values()]
        return (
            [world.revision for world in self._worlds.runtimes],
            views,
            renderer.resources.revision,
        )


def _check_jump(steps: int) -> None:
    if steps > LONGEST_JUMP * STEPS_PER_SECOND + 1:
        raise EngineError(
            f"scripts, systems and trails advance in steps, at most {LONGEST_JUMP:g} s at a time"
        )
