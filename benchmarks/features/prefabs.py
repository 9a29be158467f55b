"""Instances of a ten-part prefab, beside the same entities written out."""

import itertools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from assets import AssetLibrary, load_scene, save_scene
from assets.prefabs import written_out
from benchmarks.case import Case, Step, Timed
from render.ecs import World
from render.gpu import offscreen_context
from render.runtime import Engine
from render.scene import EntityData, Instance, LayerData, Scene, Sprite

COUNT = 10_000


def _files(folder: Path, overridden: bool) -> tuple[Path, Path]:
    chance = np.random.default_rng(0)
    for n in range(10):
        Image.fromarray(chance.integers(0, 256, (8, 8, 4), np.uint8)).save(folder / f"{n}.png")
    parts = tuple(
        EntityData(f"p{n}", position=(n * 3, n), components={"sprite": Sprite(f"{n}.png")})
        for n in range(10)
    )
    save_scene(Scene(layers=(LayerData("a", entities=parts),)), folder / "part.scene.json")
    entities = []
    for n, (x, y) in enumerate(chance.uniform(0, (1280, 720), (COUNT, 2)).round(1).tolist()):
        instance = Instance("part.scene.json", {"p3": {"rotation": n / 100}} if overridden else {})
        entities.append(EntityData(f"{n:016x}", position=(x, y), components={"instance": instance}))
    scene = Scene(layers=(LayerData("a", entities=tuple(entities)),))
    files = folder / "instances.scene.json", folder / "plain.scene.json"
    save_scene(scene, files[0])
    save_scene(written_out(scene, AssetLibrary(folder))[0], files[1])
    return files


def _engine(file: Path) -> Engine:
    return Engine(AssetLibrary(file.parent), World(load_scene(file)))


def _open_and_draw(file: Path) -> None:
    with _engine(file) as engine:
        engine.capture(0)


@contextmanager
def _opening(overridden: bool, folder: Path) -> Iterator[Timed]:
    with offscreen_context():
        yield Timed(*(partial(_open_and_draw, file) for file in _files(folder, overridden)))


@contextmanager
def _frames(folder: Path) -> Iterator[Timed]:
    def moving(engine: Engine) -> Step:
        entity, steps = engine.entity(f"{0:016x}"), itertools.cycle((5, -5))
        return lambda: (entity.move(next(steps), 0), engine.capture(0))

    with offscreen_context(), ExitStack() as stack:
        yield Timed(*(moving(stack.enter_context(_engine(file))) for file in _files(folder, False)))


_FLOOR = "the same entities written out"
CASES = [
    Case(f"open and draw {COUNT:,} instances", _FLOOR, partial(_opening, False)),
    Case(f"open and draw {COUNT:,} instances, each overridden", _FLOOR, partial(_opening, True)),
    Case(f"move one of {COUNT:,} instances", _FLOOR, _frames),
]
