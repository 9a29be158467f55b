"""The renderer's core: scale, segments, groups, blending, zooming and large art."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.case import Case, Step, Timed
from benchmarks.sprite_stage import ART, LIVE, VIEW, frames, pan, scatter, sway
from render.ecs import InsertionPoint, World
from render.gpu import offscreen_context
from render.pipeline import Window
from render.runtime import Engine
from render.scene import (
    RETAINED,
    Clip,
    LayerData,
    Mask,
    MemoryAssets,
    Plan,
    RenderGroup,
    Scene,
    SegmentDefinition,
    Sprite,
)

Open = Callable[..., Engine]


def warmed(step: Step) -> Step:
    for _ in range(30):
        step()
    return step


def moving(open_engine: Open, count: int, images: int = 8, **layer: object) -> Step:
    engine = open_engine(**layer)
    return frames(engine, sway(engine.world, scatter(engine.world, "layer", count, images=images)))


def one_edit(open_engine: Open, count: int, screens: float) -> Step:
    engine = open_engine()
    rows = scatter(engine.world, "layer", count, screens)[count // 2 :][:1]
    engine.world.set_authored(rows, "position", (640, 360))
    return warmed(frames(engine, sway(engine.world, rows)))


def panning(open_engine: Open, count: int, screens: float) -> Step:
    """Each step is 32 frames, so that one of them draws a strip."""
    engine = open_engine()
    scatter(engine.world, "layer", count, screens)
    step = frames(engine, partial(pan, engine.world))
    return lambda: [step() for _ in range(32)]


def zooming(open_engine: Open, count: int) -> Timed:
    engine = open_engine()
    scatter(engine.world, "layer", count)
    zoom = frames(engine, lambda n: setattr(engine.view, "window", Window(0, 0, 1 + n % 9 / 100)))
    return Timed(zoom, moving(open_engine, count, plan=LIVE))


def resizing(open_engine: Open) -> Timed:
    engine = open_engine()
    scatter(engine.world, "layer", 2000)
    resize = frames(
        engine, lambda n: setattr(engine.view, "size", (1280 - n % 9 * 16, 720 - n % 9 * 9))
    )
    return Timed(resize, moving(open_engine, 2000, plan=LIVE))


def many_segments(open_engine: Open) -> Timed:
    def with_layers(count: int, every: int) -> Step:
        starts = [None, *(f"l{index}" for index in range(every, count, every))]
        plan = Plan(segments=tuple(SegmentDefinition(RETAINED, start) for start in starts))
        engine = open_engine(plan=plan, layers=[f"l{index}" for index in range(count)])
        rows = [scatter(engine.world, layer, 4000 // count) for layer in engine.world.layer_ids]
        return frames(engine, sway(engine.world, rows[count // 2][:1]))

    return Timed(with_layers(200, 4), with_layers(1, 1))


def grouped(open_engine: Open, name: str, value: object, rotation: float = 0) -> Timed:
    """Fifty moving groups of forty sprites."""

    def step(grouping: bool) -> Step:
        engine, rng = open_engine(plan=LIVE), np.random.default_rng(0)
        world = engine.world
        heads = world.create(
            "layer", 50, position=rng.uniform(0, 1, (50, 2)) * VIEW, rotation=rotation
        )
        for head in heads:
            rows = scatter(world, InsertionPoint(parent=world.ids[head]), 40)
            world.set_authored(rows, "position", rng.uniform(-50, 50, (40, 2)))
            if grouping:
                world.set_authored(rows[0], "scale", 3 if name == "mask" else 0.5)
                world.set_component(head, name, value or Mask(world.ids[rows[0]]))
        return frames(engine, sway(world, heads))

    return Timed(step(True), step(False))


def large_art(open_engine: Open) -> Timed:
    pixels = np.random.default_rng(0).integers(0, 256, (4320, 7680, 4), np.uint8)

    def first_frame() -> None:
        engine = open_engine()
        engine.assets.put("8k", pixels)
        engine.world.create(
            "layer", components={"sprite": Sprite("8k")}, position=VIEW / 2, scale=1 / 6
        )
        engine.frame(0)
        engine.renderer.device.finish()
        engine.dispose()

    return Timed(
        first_frame, lambda: Image.fromarray(pixels).resize((1280, 720), Image.Resampling.BOX)
    )


def million(open_engine: Open) -> Timed:
    def first_frame(count: int) -> None:
        engine = open_engine()
        scatter(engine.world, "layer", count, (count / 2000) ** 0.5)
        engine.frame(0)
        engine.dispose()

    return Timed(partial(first_frame, 10**6), lambda: [first_frame(10**5) for _ in range(10)])


def case(name: str, floor: str, make: Callable[[Open], Timed]) -> Case:
    @contextmanager
    def prepare(_: Path) -> Iterator[Timed]:
        def open_engine(
            plan: Plan | None = None, layers: tuple[str, ...] = ("layer",), **fields: object
        ) -> Engine:
            assets = MemoryAssets(
                {f"s{index}": ART[f"s{index % 8}"].copy() for index in range(2000)}
            )
            scene = Scene(
                plan=plan or Plan(), layers=tuple(LayerData(id, **fields) for id in layers)
            )
            return Engine(assets, World(scene))

        with offscreen_context():
            yield make(open_engine)

    return Case(name, floor, prepare)


UNGROUPED, STREAMED = "the same sprites, ungrouped", "the same sprites, all moving"
CASES = [
    case(
        "move one of a million",
        "one of 100,000, as dense",
        lambda o: Timed(one_edit(o, 10**6, 10), one_edit(o, 10**5, 10**0.5)),
    ),
    case(
        "pan over a million",
        "over 100,000, as dense",
        lambda o: Timed(panning(o, 10**6, 22), panning(o, 10**5, 7)),
    ),
    case("create and draw a million", "100,000, ten times", million),
    case("zoom, 200 sprites", STREAMED, partial(zooming, count=200)),
    case("zoom, 20,000 sprites", STREAMED, partial(zooming, count=20_000)),
    case("resize, 2,000 sprites", STREAMED, resizing),
    case("move one in 200 layers and 50 segments", "in one layer", many_segments),
    case(
        "5,000 sprites of 2,000 images",
        "of 8 images",
        lambda o: Timed(moving(o, 5000, 2000), moving(o, 5000)),
    ),
    case(
        "y-sort 5,000 moving sprites",
        "unsorted",
        lambda o: Timed(moving(o, 5000, y_sort=True), moving(o, 5000)),
    ),
    case(
        "500 sprites blended by overlay",
        "by alpha",
        lambda o: Timed(moving(o, 500, blend="overlay"), moving(o, 500)),
    ),
    case("50 upright clips", UNGROUPED, partial(grouped, name="clip", value=Clip())),
    case("50 turned clips", UNGROUPED, partial(grouped, name="clip", value=Clip(), rotation=20)),
    case("50 masks", UNGROUPED, partial(grouped, name="mask", value=None)),
    case("50 render groups", UNGROUPED, partial(grouped, name="renderGroup", value=RenderGroup())),
    case("first frame of 8K art", "Pillow scales it to fit", large_art),
]
