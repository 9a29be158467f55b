"""Proposes a plan from what changes while a scene plays, and measures it. Layers keep their order.

    trial = Trial(scene, assets)
    for progress in trial.steps(): ...   # with an OpenGL context current
    trial.suggestion

The proposal follows from the damage alone, so one scene always gives one plan. Only the times vary.
"""

from collections.abc import Generator, Iterator, Sequence
from itertools import groupby
from statistics import fmean
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from render.canvas.regions import tile_mask, transformed
from render.draw.damage_tracker import Damage
from render.draw.instructions import LayerContent
from render.ecs import World
from render.projection import Projection
from render.runtime import Engine
from render.scene import CONTINUOUS, RETAINED, AssetSource, Plan, Scene, SegmentDefinition
from render.segments.activity import LIGHT_LAYER
from render.view import View

WATCHED_FRAMES = 48
TIMED_FRAMES = 10
WARM_FRAMES = 2
SHORTEST_PLAY_S, LONGEST_PLAY_S = 1.6, 12.0
RARELY = 0.1
"""A layer that changes in a smaller share of the frames stays cached with its neighbours."""
Habit = Literal["unseen", "still", "stirring", "busy"]


class Activity(NamedTuple):
    """What one layer did while the scene played."""

    layer_id: str
    frames: float
    """The share of frames in which it changed."""
    area: float
    """The mean share of the picture that it changed in a frame."""
    habit: Habit
    """A busy layer goes live. A stirring one is heavy but changes little of what is repainted, so
    it gets a cache apart from the still ones. An unseen one, hidden or empty, joins a neighbour."""


class Cost(NamedTuple):
    """Of a mean frame."""

    milliseconds: float
    draw_calls: float
    quads: float


class Suggestion(NamedTuple):
    """A proposed plan, with what was seen and what a frame costs before and after."""

    plan: Plan
    activity: tuple[Activity, ...]
    before: Cost
    after: Cost

    @property
    def moves(self) -> bool:
        """Whether anything changed often enough to plan for."""
        return any(layer.habit in ("stirring", "busy") for layer in self.activity)


def propose(activity: Sequence[Activity]) -> Plan:
    seen = [layer for layer in activity if layer.habit != "unseen"]
    segments = [
        SegmentDefinition(
            CONTINUOUS if habit == "busy" else RETAINED, next(run).layer_id if index else None
        )
        for index, (habit, run) in enumerate(groupby(seen, lambda layer: layer.habit))
    ]
    return Plan(segments=tuple(segments)) if segments else Plan()


class Trial:
    """Plays a copy of the scene at the stage's size, without its scripts."""

    def __init__(self, scene: Scene, assets: AssetSource) -> None:
        self._engine = Engine(assets, World(scene))
        self.suggestion: Suggestion | None = None

    def steps(self) -> Generator[float, None, None]:
        """Yields the share done after each frame. Closing it early frees everything."""
        total = WATCHED_FRAMES + 2 * (WARM_FRAMES + TIMED_FRAMES)
        try:
            for done, _ in enumerate(self._frames(), 1):
                yield min(done / total, 1.0)
        finally:
            self._engine.dispose()

    def _frames(self) -> Iterator[None]:
        engine = self._engine
        engine.advance(0)
        length = min(max(engine.animator.duration, SHORTEST_PLAY_S), LONGEST_PLAY_S)
        watcher = _Watcher(engine)
        for time in np.linspace(0, length, WATCHED_FRAMES + 1)[1:].tolist():
            watcher.look(time)
            yield
        activity, present = watcher.activity(), engine.world.authored_settings.plan
        plan, costs = propose(activity), {}
        for candidate in dict.fromkeys((present, plan)):
            samples = []
            for sample in self._timed(candidate, length):
                samples.append(sample)
                yield
            # The slowest frame is left out, since another program may have caused it.
            steady = samples[WARM_FRAMES:]
            times = sorted(cost.milliseconds for cost in steady)[:-1]
            _, draw_calls, quads = map(fmean, zip(*steady, strict=True))
            costs[candidate] = Cost(fmean(times), draw_calls, quads)
        self.suggestion = Suggestion(plan, activity, costs[present], costs[plan])

    def _timed(self, plan: Plan, length: float) -> Iterator[Cost]:
        engine, world = self._engine, self._engine.world
        world.set_settings(replace(world.authored_settings, plan=plan))
        view = View(world)
        for time in np.linspace(0, length, WARM_FRAMES + TIMED_FRAMES, endpoint=False).tolist():
            # Catching up with the jump in time is no part of a frame.
            engine.advance(max(time - 1 / 60, 0))
            started = perf_counter()
            engine.advance(time)
            engine.renderer.render(view, time)
            engine.renderer.device.finish()
            report = engine.renderer.report(view)
            yield Cost((perf_counter() - started) * 1000, report.draw_calls, report.quads)


class _Watcher:
    """Reads the damage of each frame. It draws nothing."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._content = engine.renderer.prepared(engine.world, 0).content
        self._projection = Projection(engine.view)
        self._planes = {x.id: self._projection.plane(x) for x in engine.world.layers}
        self._areas: dict[str, list[float]] = {key: [] for key in engine.world.layer_ids}
        self._repainted: list[float] = []
        self._seen: set[str] = set()

    def look(self, time: float) -> None:
        engine, content, revision = self._engine, self._content, self._content.revision
        engine.advance(time)
        engine.renderer.prepared(engine.world, time)
        self._projection = Projection(engine.view)
        log = content.damage_since(revision)
        by_layer: dict[LayerContent, list[Damage]] = {}
        for damage in log or ():
            if isinstance(damage.target, LayerContent):
                by_layer.setdefault(damage.target, []).append(damage)
        repainted = tile_mask(np.empty((4, 0)), self._projection.output)
        for key, layer in content.layers.items():
            old, plane = self._planes[key], self._projection.plane(layer.layer)
            self._planes[key], changed = plane, np.zeros_like(repainted)
            if layer.layer.visible and len(engine.world.tree.order(key)):
                self._seen.add(key)
                for damage in by_layer.get(layer, ()):
                    boxes = transformed(damage.boxes, plane.to_view, damage.margin)
                    changed |= tile_mask(boxes, self._projection.output)
                # A cache follows a plain shift by itself, but the picture changes everywhere.
                redrawn = plane.matrix != old.matrix or (plane != old and layer.facts.whole)
                changed |= redrawn or log is None
                repainted |= changed | (plane != old)
            self._areas[key].append(float(changed.mean()))
        self._repainted.append(float(repainted.mean()))

    def activity(self) -> tuple[Activity, ...]:
        world, found = self._engine.world, []
        for key, areas in self._areas.items():
            frames, area = fmean(area > 0 for area in areas), fmean(areas)
            is_light = len(world.tree.order(key)) <= LIGHT_LAYER and not world.layer(key).filters
            habit: Habit = "stirring"
            if key not in self._seen:
                habit = "unseen"
            elif frames < RARELY:
                habit = "still"
            elif is_light or 2 * area >= fmean(self._repainted):
                habit = "busy"
            found.append(Activity(key, frames, area, habit))
        return tuple(found)
