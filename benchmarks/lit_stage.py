"""A lit stage of 1280×720, on which the light and filter cases are set."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from benchmarks.case import Case, Step, Timed
from benchmarks.features.window import Session, opened, write_scene
from render import Engine, MemoryAssets, offscreen_context
from render.canvas import Canvas
from render.ecs import Rows, World
from render.geometry import Rect
from render.scene import (
    Ambient,
    Sprite,
)

SIZE = 1280, 720
Change = Callable[[int], object]
"""Prepares frame n."""


def settle(world: World, **settings: object) -> None:
    world.set_settings(replace(world.authored_settings, **settings))


def scatter(world: World, count: int, screens: float = 1, **components: object) -> Rows:
    places = np.random.default_rng(count).uniform(0, screens, (count, 2)) * SIZE
    return world.create("main", count, components, position=places)


def circling(world: World, rows: Rows) -> Change:
    start = world.authored["position"][rows]
    return lambda n: world.set_evaluated(
        rows, "position", start + 20 * np.array([np.cos(n), np.sin(n)])
    )


def case(
    name: str, build: Callable[..., Change], passes: float = 0, ms: float = 0, **options: object
) -> Case:
    """The floor is so many textured passes over the frame, or else a budget."""

    @contextmanager
    def prepare(_: Path) -> Iterator[Timed]:
        disc = 255 * (np.asarray(Image.radial_gradient("L").resize((1024, 1024))) < 170)
        art = {
            "ground": np.full((90, 160, 4), 255, np.uint8),
            "disc": np.dstack([disc] * 4).astype(np.uint8),
        }
        with offscreen_context(), Engine(MemoryAssets(art)) as engine:
            engine.add_layer("main")
            engine.world.create("main", 1, {"sprite": Sprite("ground", size=SIZE, anchor=(0, 0))})
            settle(engine.world, ambient=Ambient(0.7))
            change, frames = build(engine, **options), itertools.count()

            def draw() -> None:
                change(frame := next(frames))
                engine.frame(frame / 60)
                engine.renderer.device.finish()

            draw()
            yield Timed(draw, ms or partial(_textured_passes, engine, passes))

    return Case(
        name, f"{ms:g} ms" if ms else f"{passes:g} × a textured pass over the frame", prepare
    )


def _textured_passes(engine: Engine, passes: float) -> None:
    encoder = engine.renderer.encoder
    source, target = (Canvas.scratch(encoder, Rect(0, 0, *SIZE)) for _ in range(2))
    for done in range(int(np.ceil(passes))):
        part = Rect(0, 0, SIZE[0], round(SIZE[1] * min(passes - done, 1)))
        target.clipped(part).draw_image(source.image)
    encoder.submit()
    engine.renderer.device.finish()


def in_window(name: str, make: Callable[[Session], Step], count: int, ms: float) -> Case:
    @contextmanager
    def prepare(folder: Path) -> Iterator[Timed]:
        with opened(write_scene(folder, count)) as session:
            yield Timed(make(session), ms)

    return Case(name, f"{ms:g} ms", prepare)
