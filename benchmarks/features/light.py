"""Lights, shadows, fog, post and looks, at 1280×720."""

import itertools

import numpy as np
from msgspec.structs import replace
from PySide6.QtWidgets import QApplication

from benchmarks.case import Step
from benchmarks.features.window import Session
from benchmarks.lit_stage import Change, case, circling, in_window, scatter, settle
from editor.target import SCENE
from render import Engine
from render.scene import (
    Ambient,
    Camera,
    Flicker,
    Fog,
    Light,
    LightMap,
    Look,
    Occluder,
    Post,
    ScreenFog,
    Sprite,
    TileMap,
    Tileset,
    with_cells,
)

BOX = Occluder(size=(16, 16))


def moving_lights(engine: Engine, count: int, light: Light, screens: int = 1) -> Change:
    scatter(engine.world, 300 * screens**2, screens, occluder=BOX)
    scatter(engine.world, 24 * screens**2, screens, light=Light(160))
    return circling(engine.world, scatter(engine.world, count, light=light))


def moving_occluder(engine: Engine, screens: int) -> Change:
    moving_lights(engine, 1, Light(160), screens)
    return circling(
        engine.world, engine.world.create("main", 1, {"occluder": BOX}, position=(600, 400))
    )


def flickering(engine: Engine) -> Change:
    moving_lights(engine, 8, Light(160, flicker=Flicker()))
    return lambda n: None


def panning(engine: Engine) -> Change:
    moving_lights(engine, 1, Light(160), screens=4)
    return lambda n: settle(engine.world, camera=Camera((700.0 + 4 * (n % 900), 900.0)))


def softened(engine: Engine) -> Change:
    settle(engine.world, light_map=LightMap(True, softness=8))
    return moving_lights(engine, 8, Light(160))


def cave(engine: Engine, side: int, painting: bool) -> Change:
    world, random = engine.world, np.random.default_rng(0)
    rows, columns = np.nonzero(
        (random.random((side // 4, side // 4)) < 0.3).repeat(4, 0).repeat(4, 1)
    )
    chunks = with_cells((), columns, rows, np.ones(len(rows), np.uint32))
    tiles = TileMap((16, 16), tilesets=(Tileset(image="disc", tile_size=(16, 16)),), chunks=chunks)
    walls = world.create("main", 1, {"tileMap": tiles, "occluder": Occluder()})
    torch = circling(world, world.create("main", 1, {"light": Light(300)}, position=(640, 360)))

    def paint(n: int) -> None:
        painted = with_cells(chunks, np.array([30 + n % 9]), np.array([20]), np.ones(1, np.uint32))
        world.set_component(walls, "tileMap", replace(tiles, chunks=painted))

    return paint if painting else torch


def tracing(engine: Engine) -> Change:
    row = scatter(engine.world, 1, occluder=Occluder())
    engine.world.create("main", 1, {"light": Light(100)})
    # Each region is a new picture, to be uploaded and traced.
    regions = ((n % 64, 0, 960, 1024) for n in itertools.count())
    return lambda n: engine.world.set_component(
        row, "sprite", Sprite("disc", region=next(regions), size=(64, 64))
    )


def fog(engine: Engine, on_screen: bool) -> Change:
    if on_screen:
        settle(engine.world, fog=ScreenFog())
    else:
        engine.world.create("main", 1, {"fog": Fog()}, position=(640, 360))
    return lambda n: None


def graded(engine: Engine, post: Post, panned: bool) -> Change:
    if panned:
        settle(engine.world, post=post, ambient=Ambient())
        return lambda n: settle(engine.world, camera=Camera((640.0 + n % 2, 360.0)))
    return lambda n: settle(engine.world, post=replace(post, contrast=1.1 + n % 9 / 50))


def blending_looks(engine: Engine) -> Change:
    moving_lights(engine, 1, Light(160))
    settle(engine.world, looks=(Look("night", Ambient(0.9), post=Post("noir")),))
    engine.mood.set_look("night", duration=600)
    return lambda n: None


def _gallery(session: Session) -> Step:
    session.editor.show_panel("post_presets")
    session.present()
    thumbnails = session.window.panels["post_presets"].gallery.thumbnails

    def draw_all() -> None:
        # Another size makes all of them stale, as an edit would, without the wait for a rest.
        size, wanted = next(sizes), thumbnails.drawn + len(cards)
        while thumbnails.drawn < wanted:
            for card in cards:
                thumbnails.image(card.choice.post, size)
            QApplication.processEvents()

    cards, sizes = (
        session.window.panels["post_presets"].gallery.cards,
        itertools.cycle([(90, 50), (92, 52)]),
    )
    assert cards
    session.editor.show_panel("history")
    return draw_all


def _slider(session: Session) -> Step:
    document, values = session.editor.document, itertools.cycle((0.3, 0.4, 0.5))
    return session.drawn(lambda: document.set(SCENE, "post.vignette", next(values), merge="drag"))


# A light of radius 160 covers 0.087 of the frame, and one of 60 covers 0.012.
CASES = [
    in_window("window: a post slider, 10,000 sprites", _slider, 10_000, 16.7),
    in_window("window: eight thumbnails, 100 sprites", _gallery, 100, 50),
    in_window("window: eight thumbnails, 10,000 sprites", _gallery, 10_000, 100),
    case("1 moving light, 300 occluders", moving_lights, ms=2, count=1, light=Light(160)),
    case("8 moving lights, 300 occluders", moving_lights, 0.7, count=8, light=Light(160)),
    case(
        "8 moving lights, 30,000 occluders",
        moving_lights,
        0.7,
        count=8,
        light=Light(160),
        screens=10,
    ),
    case("300 small moving lights", moving_lights, 4.7, count=300, light=Light(60)),
    case("8 moving cones", moving_lights, 0.7, count=8, light=Light(160, cone=60)),
    case("1 moving soft light", moving_lights, 1, count=1, light=Light(160, shadow_softness=6)),
    case("50 moving glows", moving_lights, 1.6, count=50, light=Light(60, mode="glow")),
    case("8 flickering lights", flickering, 0.7),
    case("8 moving lights in a soft light map", softened, 1.5),
    case("1 moving occluder of 300", moving_occluder, ms=4, screens=1),
    case("1 moving occluder of 30,000", moving_occluder, ms=4, screens=10),
    case("pan over 400 static lights", panning, 1),
    case("a torch in 1,000×1,000 tiles", cave, ms=4, side=1000, painting=False),
    case("paint a shadow-casting tile of 1,000×1,000", cave, ms=16.7, side=1000, painting=True),
    case("trace a sprite of 1,024 px", tracing, ms=50),
    case("a fog entity", fog, 1, on_screen=False),
    case("screen fog", fog, 1, on_screen=True),
    case("post slider, grade only", graded, 1, post=Post(vignette=0.5), panned=False),
    case("post slider, horror", graded, 4, post=Post("horror"), panned=False),
    case("horror over a changing picture", graded, 7.5, post=Post("horror"), panned=True),
    case("blend two looks", blending_looks, 3),
]
