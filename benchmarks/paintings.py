"""Painted art, and a scene of it on the disk, for the cases that need files."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

import resources
from assets import AssetLibrary, load_scene, save_scene
from benchmarks.case import Step
from benchmarks.features.window import application
from render import Engine, World, offscreen_context
from render.scene import EntityData, LayerData, Scene, Sprite


def painting(width: int, height: int, seed: int = 0, opaque: bool = False) -> Image.Image:
    """Smooth colours with finer strokes, in an ellipse unless it is opaque."""
    chance, size = np.random.default_rng(seed), (width, height)
    broad, fine = (
        Image.fromarray(chance.integers(0, 255, (rows, columns, 3), np.uint8)).resize(size)
        for rows, columns in ((9, 9), (height // 16 + 1, width // 16 + 1))
    )
    image = Image.blend(broad, fine, 0.2)
    edge = Image.radial_gradient("L").resize(size).point(lambda level: (170 - level) * 20)
    image.putalpha(255 if opaque else edge)
    return image


def drifting(width: int, height: int, count: int, opaque: bool = True) -> list[np.ndarray]:
    """The frames of a slow pan."""
    pixels = np.asarray(painting(width + 2 * count, height, opaque=opaque))
    return [pixels[:, 2 * n : 2 * n + width] for n in range(count)]


def example(name: str) -> Path:
    return resources.ROOT / "examples" / name / f"{name}.scene.json"


def saved(folder: Path, *parts: dict[str, object], **settings: object) -> Path:
    """A scene of one layer, `main`, with an entity of these components on the stage for each."""
    places = np.random.default_rng(0).uniform(0, (1280, 720), (len(parts), 2)).round().tolist()
    entities = tuple(
        EntityData(str(n), position=tuple(places[n]) if n else (640, 360), components=components)
        for n, components in enumerate(parts)
    )
    scene = Scene(layers=(LayerData("main", entities=entities),), **settings)
    save_scene(scene, file := folder / "a.scene.json")
    return file


def in_depth(folder: Path, count: int, **settings: object) -> Path:
    """A sky, and paintings on layers of their own from far to near."""
    places = np.random.default_rng(count).uniform((0, 200), (1280, 720), (count, 2)).tolist()
    layers = []
    for n, place in enumerate(places):
        size = (640, 320) if n else (1600, 900)
        painting(*size, n, opaque=not n).save(folder / f"{n}.png", compress_level=1)
        art = {"sprite": Sprite(f"{n}.png")}
        entity = EntityData(str(n), position=tuple(place) if n else (640, 360), components=art)
        layers.append(LayerData(f"l{n}", parallax=(n / (count - 1),) * 2, entities=(entity,)))
    save_scene(Scene(layers=tuple(layers), **settings), file := folder / "a.scene.json")
    return file


@contextmanager
def engine_of(file: Path) -> Iterator[Engine]:
    application()
    with offscreen_context(), Engine(AssetLibrary(file.parent), World(load_scene(file))) as engine:
        yield engine


def playing(engine: Engine, change: Callable[[int], object] = int, fps: float = 30) -> Step:
    """Each step is `change(n)`, and frame n."""
    numbers = itertools.count(1)

    def step() -> None:
        change(number := next(numbers))
        engine.frame(number / fps)
        engine.renderer.device.finish()

    engine.frame(0)
    return step
