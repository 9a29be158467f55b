"""Each kind of content, small and large, beside plain sprites or bare Qt."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from benchmarks.case import Case, Step, Timed
from benchmarks.sprite_stage import ART, LIVE, VIEW, frames, sway
from editor.edits.points import grid_mesh
from editor.edits.tiles import region
from render.animation import Animator
from render.ecs import World
from render.ecs.rows import objects
from render.geometry import Box
from render.gpu import gui_application, offscreen_context
from render.pipeline import Window
from render.runtime import Engine
from render.scene import (
    Animation,
    BitmapFont,
    BitmapText,
    Flipbook,
    Glyph,
    Grid,
    Key,
    LayerData,
    Light,
    MemoryAssets,
    Particles,
    Plan,
    Scene,
    Shader,
    Shape,
    Sprite,
    Text,
    Tile,
    TileFrame,
    TileMap,
    Tileset,
    Track,
    with_cells,
)

PAGE = np.random.default_rng(0).integers(0, 256, (256, 256, 4), np.uint8) | np.uint8([0, 0, 0, 255])
GLYPHS = {
    code: Glyph(0, (code % 16 * 16, code // 16 * 16, 8, 12), (0, 0), 8) for code in range(128)
}
ASSETS = {**ART, "page": PAGE, "font": BitmapFont("", 12, 14, 10, {0: "page"}, GLYPHS, {})}
SMALL = Sprite("s0", size=(16, 16))
WORDS = "Far hills fade, near grass sways. "


def opened(count: int, plan: Plan = LIVE, **components: object) -> Engine:
    """A component is one value, or a function of the entity's number."""
    world = World(Scene(plan=plan, layers=(LayerData("layer"),)))
    columns = {
        name: objects([value(n) for n in range(count)]) if callable(value) else value
        for name, value in components.items()
    }
    places = np.random.default_rng(count).uniform(0, 1, (count, 2)) * VIEW * (count > 1)
    world.create("layer", count, columns, position=places.round())
    return Engine(MemoryAssets(ASSETS), world)


def moving(count: int, **components: object) -> Step:
    engine = opened(count, **components)
    return frames(engine, sway(engine.world, np.arange(count)))


def playing(engine: Engine, seconds: float = 1 / 60) -> Step:
    numbers = itertools.count()

    def step() -> None:
        engine.frame(next(numbers) * seconds)
        engine.renderer.device.finish()

    return step


def first_frame(make: Callable[[], Engine], window: Window | None = None) -> Step:
    def step() -> None:
        with make() as engine:
            engine.view.window = window
            engine.frame(0)
            engine.renderer.device.finish()

    return step


def by_qt(count: int, paint: Callable[[QPainter, float, float, int], object]) -> Step:
    places = (np.random.default_rng(count).uniform(0, 1, (count, 2)) * VIEW).tolist()
    image = QImage(*VIEW.tolist(), QImage.Format.Format_ARGB32_Premultiplied)

    def step() -> None:
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = QFont()
            font.setPixelSize(14)
            painter.setFont(font)
            for number, (x, y) in enumerate(places):
                paint(painter, x, y, number)

    return step


def ellipse(number: int) -> Shape:
    return Shape("ellipse", (16, 16), f"#{number:06x}")


def qt_ellipse(painter: QPainter, x: float, y: float, number: int) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(number))
    painter.drawEllipse(QRectF(x, y, 16, 16))


def label(number: int) -> Text:
    return Text(f"Tree {number}", font_size=14)


def qt_label(painter: QPainter, x: float, y: float, number: int) -> None:
    painter.drawText(QRectF(x, y, 99, 20), f"Tree {number}")


def tile_map(side: int, seed: int = 0, **fields: object) -> TileMap:
    rows, columns = np.indices((side, side)).reshape(2, -1)
    cells = np.random.default_rng(seed).integers(1, 65, side * side).astype(np.uint32)
    water = Tile(0, frames=(TileFrame(0, 0.1), TileFrame(1, 0.1)))
    tilesets = (Tileset(image="page", tiles=(water,)),)
    return TileMap(tilesets=tilesets, chunks=with_cells((), columns, rows, cells), **fields)


def opening_map(side: int, zoom: float) -> Step:
    """Each time with other cells, so that nothing is known from the time before."""
    maps = itertools.cycle([tile_map(side, seed) for seed in range(10)])
    return first_frame(lambda: opened(1, tileMap=next(maps)), Window(0, 0, zoom))


def brushing(side: int) -> Step:
    engine = opened(1, Plan(), tileMap=tile_map(side))

    def dab(number: int) -> None:
        old, at = engine.world.component(0, "tileMap"), np.array([number % 20])
        chunks = with_cells(old.chunks, at, at, np.array([2 + number % 63], np.uint32))
        engine.world.set_component(0, "tileMap", replace(old, chunks=chunks))

    return frames(engine, dab)


def filling(side: int) -> Step:
    return partial(region, TileMap((1, 1)), (0, 0), Box(0, 0, side, side))


def keyframes(count: int, field: str = "position", **components: object) -> Step:
    def track(number: int) -> Animation:
        return Animation(tracks=(Track(field, (Key(0, 0, "sine"), Key(1 + number % 5, number))),))

    animator, times = (
        Animator(opened(count, animation=track, **components).world),
        itertools.count(),
    )
    return lambda: animator.apply(next(times) / 60)


def interpolation(count: int) -> Step:
    start, end = np.random.default_rng(0).random((2, count, 2))
    return lambda: start + (end - start) * (1 - np.cos(np.pi * (0.3 % end[:, :1]))) / 2


def emitter(count: int, **fields: object) -> Engine:
    spray = Particles("s0", count, area=(1280, 720), prewarm=True, end_alpha=1, **fields)
    engine = opened(1, particles=spray)
    engine.world.set_authored(0, "position", VIEW / 2)
    return engine


def case(name: str, floor: str, ours: Callable[[], Step], peer: Callable[[], Step]) -> Case:
    @contextmanager
    def prepare(_: Path) -> Iterator[Timed]:
        gui_application()
        with offscreen_context():
            yield Timed(ours(), peer())

    return Case(name, floor, prepare)


def beside_sprites(name: str, count: int, sprite: Sprite = SMALL, /, **components: object) -> Case:
    ours, plain = partial(moving, count, **components), partial(moving, count, sprite=sprite)
    return case(f"move {count:,} {name}", "as many plain sprites", ours, plain)


def _cases(few: int, many: int) -> Iterator[Case]:
    panel = Sprite("page", size=(64, 32))
    yield beside_sprites("shapes", many, shape=ellipse)
    yield beside_sprites("texts", few, replace(panel, size=(64, 20)), text=label)
    yield beside_sprites(
        "bitmap texts", few, replace(panel, size=(64, 12)), bitmapText=BitmapText("font", WORDS[:8])
    )
    yield beside_sprites("nine-slices", few, panel, sprite=replace(panel, fill="nineSlice"))
    yield beside_sprites("repeat fills", few, panel, sprite=replace(panel, fill="repeat"))
    yield beside_sprites("meshes", few, panel, mesh=grid_mesh("page", (64, 32), 4))
    yield beside_sprites("shaded sprites", few, sprite=SMALL, shader=Shader("wave"))
    book = Sprite("page", grid=Grid((16, 16)), flipbook=Flipbook(fps=60))
    plain = partial(moving, many, sprite=SMALL)
    yield case(
        f"play {many:,} flipbooks",
        "moving sprites",
        lambda: playing(opened(many, sprite=book)),
        plain,
    )
    yield case(f"play {many:,} particles", "moving sprites", lambda: playing(emitter(many)), plain)
    yield case(
        f"seek among {many:,} swirling particles", "playing them",
        lambda: playing(emitter(many, tangential=20), 1e4),
        lambda: playing(emitter(many, tangential=20)),
    )  # fmt: skip
    yield case(
        f"first frame of {many:,} different shapes", "QPainter draws them",
        lambda: first_frame(partial(opened, many, shape=ellipse)), partial(by_qt, many, qt_ellipse),
    )  # fmt: skip
    yield case(
        f"first frame of {few:,} different texts", "QPainter draws them",
        lambda: first_frame(partial(opened, few, text=label)), partial(by_qt, few, qt_label),
    )  # fmt: skip
    yield case(
        f"evaluate {many:,} position tracks",
        "bare numpy",
        partial(keyframes, many),
        partial(interpolation, many),
    )
    yield case(
        f"evaluate {few:,} light tracks", "replacing as many structs",
        partial(keyframes, few, "light.radius", light=Light()),
        lambda: lambda: [replace(Light(), radius=n) for n in range(few)],
    )  # fmt: skip


SCREENFUL = "a map of one screen"
CASES = [
    *_cases(10, 200),
    *_cases(500, 10_000),
    case("move a 40×23 tile map", "as many plain sprites", partial(moving, 1, tileMap=tile_map(40)),
         partial(moving, 920, sprite=Sprite("page", region=(0, 0, 32, 32)))),
    case("move a 1000×1000 tile map", SCREENFUL, lambda: moving(1, tileMap=tile_map(1000)),
         lambda: moving(1, tileMap=tile_map(40))),
    case("open a 1000×1000 tile map", SCREENFUL, partial(opening_map, 1000, 1),
         partial(opening_map, 40, 1)),
    case("open all of a 1000×1000 tile map", SCREENFUL, partial(opening_map, 1000, 0.0225),
         partial(opening_map, 40, 1)),
    case("paint a tile of 1000×1000", SCREENFUL, partial(brushing, 1000), partial(brushing, 40)),
    case("animate tiles of 1000×1000", SCREENFUL,
         lambda: playing(opened(1, Plan(), tileMap=tile_map(1000)), 0.1),
         lambda: playing(opened(1, Plan(), tileMap=tile_map(40)), 0.1)),
    case("find a region of 1000×1000 cells", "of 100×100, a hundred times", partial(filling, 1000),
         lambda: lambda: [filling(100)() for _ in range(100)]),
]  # fmt: skip
