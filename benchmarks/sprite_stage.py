"""Scattered sprites, and ways to move them, for several benchmarks."""

import itertools
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from benchmarks.case import Step
from benchmarks.workloads import sprite_texture
from render.ecs import InsertionPoint, World
from render.ecs.rows import Rows, objects
from render.runtime import Engine
from render.scene import (
    CONTINUOUS,
    Camera,
    Plan,
    SegmentDefinition,
    Sprite,
)

VIEW = np.array([1280, 720])
ART = {f"s{index}": np.asarray(sprite_texture(index)) for index in range(8)}
LIVE = Plan(segments=(SegmentDefinition(CONTINUOUS),))


def scatter(
    world: World, spot: InsertionPoint | str, count: int, screens: float = 1, images: int = 8
) -> Rows:
    rng = np.random.default_rng(count)
    sprites = objects([Sprite(f"s{index}") for index in range(images)])
    places = rng.uniform(0, 1, (count, 2)) * VIEW * screens
    return world.create(
        spot, count, {"sprite": rng.choice(sprites, count)}, position=places, scale=0.5
    )


def frames(engine: Engine, change: Callable[[int], object]) -> Step:
    numbers = itertools.count(1)

    def step() -> None:
        change(next(numbers))
        engine.frame(0)
        engine.renderer.device.finish()

    for _ in range(3):
        step()
    return step


def sway(world: World, rows: Rows) -> Callable[[int], None]:
    home = world.authored["position"][rows]
    return lambda number: world.set_evaluated(rows, "position", home + number % 7)


def pan(world: World, number: int) -> None:
    world.set_settings(replace(world.settings, camera=Camera((640 + 4 * number, 360))))
