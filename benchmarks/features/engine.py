"""The engine around the renderer: systems, scripts, structure, views, targets and the pointer."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.case import Case, Step, Timed
from render import (
    Batch,
    ComponentType,
    Engine,
    Frame,
    MemoryAssets,
    Script,
    View,
    offscreen_context,
)
from render.scene import Data, Sprite, ViewTarget
from render.scene.fields import Point

DOT = Sprite("dot")


class Body(Data, frozen=True):
    velocity: Point = (3.0, 4.0)


def case(name: str, floor: str, build: Callable[..., Timed], **settings: object) -> Case:
    @contextmanager
    def prepare(_: Path) -> Iterator[Timed]:
        assets = MemoryAssets({"dot": np.full((4, 4, 4), 255, np.uint8)})
        with offscreen_context(), Engine(assets) as engine:
            engine.add_component(ComponentType("bench.body", Body))
            engine.add_layer("main")
            yield build(engine, **settings)

    return Case(name, floor, prepare)


def scatter(engine: Engine, count: int, screens: float = 1) -> Batch:
    places = np.random.default_rng(count).uniform(0, screens, (count, 2)) * (1280, 720)
    return engine.layer("main").create_many(count, DOT, Body(), position=places)


def advancing(engine: Engine) -> Step:
    steps = itertools.count()
    return lambda: engine.advance(next(steps) / 60)


def drawing(engine: Engine) -> Step:
    def draw() -> None:
        engine.step()
        engine.renderer.device.finish()

    return draw


def moving(engine: Engine, count: int, gaps: bool = False) -> Timed:
    batch = scatter(engine, count + gaps * count // 10)
    if gaps:
        batch.where(np.random.default_rng(0).permutation(len(batch))[count:]).destroy()
    bodies = engine.query(Body)

    def move(frame: Frame) -> None:
        with bodies.write("position") as position:
            position += bodies.read(Body, "velocity") * frame.delta

    def bare(position=np.ones((count, 2)), velocity=np.ones((count, 2))) -> None:  # noqa: B008
        position += velocity * (1 / 60)

    engine.add_system(move)
    return Timed(advancing(engine), bare)


def unchanged(engine: Engine, count: int, views: int = 1, minimap: bool = False) -> Timed:
    scatter(engine, count, screens=10)
    for _ in range(views - 1):
        engine.add_view(View(engine.world, viewport=(0.5, 0, 0.5, 1)))
    if minimap:
        engine.layer("main").create(ViewTarget("map"))
        engine.add_layer("hud", space="screen").create(Sprite("view:map"))
    times = itertools.count()
    engine.frame()
    return Timed(lambda: engine.frame(next(times) / 60), 0.1)


def deep_tree(engine: Engine, depth: int, width: int) -> Timed:
    """`width` chains, all turned at their roots."""
    layer = engine.layer("main")
    root = link = layer.create()
    for _ in range(depth - 1):
        link = link.create(position=(1, 0), rotation=1)
    roots = [root, *(root.clone() for _ in range(width - 1))]
    turned = engine.query().where([each.row for each in roots])
    engine.add_system(lambda frame: turned.set(rotation=frame.time))
    advance, local = advancing(engine), np.ones((depth, width, 3, 3))

    def bare() -> None:
        for _ in itertools.accumulate(local, lambda above, level: above @ level / 3):
            pass

    return Timed(lambda: (advance(), engine.world.placement()), bare)


def churn(engine: Engine, standing: int, each_frame: int, handles: bool, budget: float) -> Timed:
    """The oldest go as new ones come, and the frame is drawn."""
    scatter(engine, standing, screens=10)
    layer, living = engine.layer("main"), []

    def renew(frame: Frame) -> None:
        places = np.random.default_rng(len(living)).uniform(0, 200, (each_frame, 2))
        if handles:
            living.append([layer.create(DOT, position=place) for place in places])
        else:
            living.append([layer.create_many(each_frame, DOT, position=places)])
        for old in living.pop(0) if len(living) > 5 else ():
            old.destroy()

    engine.add_system(renew)
    return Timed(drawing(engine), budget)


class Walker(Script):
    def update(self, frame: Frame) -> None:
        self.entity.move(frame.delta, 0)


def scripts(engine: Engine, count: int) -> Timed:
    for entity in scatter(engine, count):
        entity.add_script(Walker())
    positions = np.zeros((count, 2))

    def bare() -> None:
        for row in range(count):
            x, y = positions[row].tolist()
            positions[row] = x + 1 / 60, y

    return Timed(advancing(engine), bare)


def pointing(engine: Engine, count: int) -> Timed:
    scatter(engine, count, screens=3)
    xs = itertools.cycle(range(0, 1280, 7))
    engine.pointer.on("move", lambda event: None)
    return Timed(lambda: (engine.pointer.move(next(xs), 300), engine.frame()), 1.0)


def following(engine: Engine, size: tuple[int, int], trails: bool, budget: float) -> Timed:
    scatter(engine, 10_000, screens=10)
    hero = engine.layer("main").create(DOT, position=(640, 360))
    (engine.layer("main").create(position=(640, 360)) if trails else hero).set(
        ViewTarget("map", size, zoom=1 if trails else 0.2)
    )
    holder = engine.layer("main") if trails else engine.add_layer("hud", space="screen")
    holder.create(Sprite("view:map"), position=(640, 360), alpha=0.9)
    engine.add_system(lambda frame: hero.move(0.5, 0.25))
    return Timed(drawing(engine), budget)


_BARE = "the same arithmetic on bare arrays"
_budget = partial(case, floor="a budget")
CASES = [
    case("a system moves 100,000 entities", _BARE, moving, count=100_000),
    case("a system moves 100,000 entities with gaps", _BARE, moving, count=100_000, gaps=True),
    case("a system moves 10,000 entities", _BARE, moving, count=10_000),
    _budget("an unchanged frame of 100,000 entities", build=unchanged, count=100_000),
    _budget("an unchanged frame of two views", build=unchanged, count=100_000, views=2),
    _budget("an unchanged frame with a minimap", build=unchanged, count=100_000, minimap=True),
    case("turn 1,000 chains, 100 deep", "matmul by level", deep_tree, depth=100, width=1000),
    case("turn one chain, 200 deep", "matmul by level", deep_tree, depth=200, width=1),
    _budget(
        "create, destroy and draw 1,000 a frame among 100,000",
        build=churn, standing=100_000, each_frame=1000, handles=False, budget=16.7,
    ),
    _budget(
        "create, destroy and draw 10 a frame by handle among 10,000",
        build=churn, standing=10_000, each_frame=10, handles=True, budget=8.0,
    ),
    case("1,000 scripts move their entities", "a Python loop over an array", scripts, count=1000),
    _budget("move the pointer over 100,000 entities", build=pointing, count=100_000),
    _budget("a minimap follows", build=following, size=(256, 256), trails=False, budget=8.0),
    _budget("a 512 px trail", build=following, size=(512, 512), trails=True, budget=16.7),
]  # fmt: skip
