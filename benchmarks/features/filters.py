"""Each filter on a whole frame, chains on many entities, and the filter panel, at 1280×720."""

import itertools
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from benchmarks.case import Step
from benchmarks.features.window import Session
from benchmarks.lit_stage import Change, case, circling, in_window, scatter, settle
from editor.panels.filter_graph.panel import FilterGraphPanel
from editor.panels.filter_graph.presets import SHIPPED, read_presets
from editor.target import SCENE
from render import Engine
from render.scene import (
    Ambient,
    Bloom,
    Blur,
    Camera,
    ColorMatrix,
    ColorTable,
    Curves,
    Displacement,
    DropShadow,
    Filter,
    Fog,
    Glow,
    GradientMap,
    Haze,
    Levels,
    LightShafts,
    Lut,
    Outline,
    Pixelate,
    Shader,
    Sprite,
    Water,
)  # fmt: skip
from render.scene.particles import PARTICLE_PRESETS

DISC = Sprite("disc", size=(32, 32))
PRESETS = {preset.name: preset.filters for preset in read_presets(SHIPPED)[0]}


def whole_frame(engine: Engine, filters: tuple[Filter, ...]) -> Change:
    """The input is only cleared, to another colour each frame, so the chain is all the work."""
    world = engine.world
    world.destroy(np.flatnonzero(world.alive))
    cube = np.random.default_rng(0).random((33, 33, 33, 3), np.float32)
    engine.assets.put("table", ColorTable(None, cube))
    settle(world, ambient=Ambient(), filters=filters)
    stage = world.settings.stage
    return lambda n: settle(world, stage=replace(stage, background=f"#8080{n % 256:02x}"))


def entities(engine: Engine, count: int, moving: int, filters: tuple[Filter, ...]) -> Change:
    settle(engine.world, ambient=Ambient())
    rows = scatter(engine.world, count, sprite=DISC)
    engine.world.set_component(rows, "filters", filters)
    return circling(engine.world, rows[:moving])


def passing_time(engine: Engine, count: int, components: dict[str, Any]) -> Change:
    settle(engine.world, ambient=Ambient())
    scatter(engine.world, count, **components)
    return lambda n: None


def blurred_layer(engine: Engine, count: int, doing: str) -> Change:
    world = engine.world
    settle(world, ambient=Ambient())
    rows = scatter(world, count, 2 if doing == "pan" else 1, sprite=DISC)

    def slide(n: int) -> None:
        world.set_layer(replace(world.layer("main"), filters=(Blur((12 + n % 5 / 9,) * 2),)))

    def pan(n: int) -> None:
        settle(world, camera=Camera((640.0 + 4 * (n % 300), 400.0)))

    slide(0)
    return {"slide": slide, "pan": pan, "edit": circling(world, rows[:1])}[doing]


def _panel(session: Session, count: int) -> FilterGraphPanel:
    chain = itertools.islice(itertools.cycle((Blur(), Haze(), Glow(), ColorMatrix(hue=9))), count)
    session.editor.document.set(SCENE, "filters", tuple(chain))
    session.editor.show_panel("filter_graph")
    session.present()
    return session.window.panels["filter_graph"]


def thumbnails(session: Session, count: int) -> Step:
    panel, values = _panel(session, count), itertools.cycle((0.3, 0.4))

    def refresh() -> None:
        session.editor.document.set(SCENE, "filters.1.amount", next(values), merge="drag")
        panel.previews.refresh()

    return refresh


def node_edit(session: Session, count: int) -> Step:
    panel, places = _panel(session, count), itertools.cycle(((0, 100), (0, 200)))
    return lambda: (panel.session.move({0: next(places)}), panel.board.grab())


# Floors count the full-size passes, or texture reads, that the formula cannot do without.
WHOLE_FRAME: dict[str, tuple[tuple[Filter, ...], float]] = {
    "blur of 4": ((Blur(),), 4),
    "blur of 16": ((Blur((16, 16)),), 1),
    "blur of 200": ((Blur((200, 200)),), 1),
    "colour matrix": ((ColorMatrix(hue=40),), 1),
    "four per-pixel filters": ((ColorMatrix(hue=40), Haze(), GradientMap(), Haze()), 2),
    "33³ LUT": ((Lut("table"),), 2),
    "glow": ((Glow(),), 3),
    "drop shadow": ((DropShadow(),), 5),
    "bloom": ((Bloom(),), 3),
    "outline of 2": ((Outline(),), 7),
    "outline of 16": ((Outline(thickness=16),), 14),
    "pixelate": ((Pixelate(),), 1),
    "displacement": ((Displacement("disc"),), 2),
    "curves": ((Curves(),), 2),
    "levels": ((Levels(gamma=2),), 1),
    "water": ((Water(),), 2),
    "light shafts": ((LightShafts(),), 3),
    "heat haze preset": (PRESETS["Heat haze"], 2),
    "depth of field preset": (PRESETS["Depth of field"], 2),
}
ATMOSPHERE: list[tuple[str, dict[str, Any], int, float]] = [
    ("swaying sprites", {"sprite": DISC, "shader": Shader("sway")}, 100, 8),
    ("banks of wispy fog", {"fog": Fog(wisps=0.9)}, 2, 8),
    ("fires", {"particles": PARTICLE_PRESETS["fire"]}, 3, 8),
]
CASES = [
    *(
        case(f"whole frame: {name}", whole_frame, passes, filters=filters)
        for name, (filters, passes) in WHOLE_FRAME.items()
    ),
    *(
        case(f"{moving} of {count:,} sprites with {name} move", entities, ms=ms,
             count=count, moving=moving, filters=(step,))
        for name, step, count, moving, ms in (
            ("a shadow", DropShadow(), 10, 10, 8),
            ("a shadow", DropShadow(), 100, 100, 50),
            ("a shadow", DropShadow(), 1000, 1, 4),
            ("a colour matrix", ColorMatrix(hue=40), 500, 500, 33),
        )
    ),
    *(
        case(f"{count:,} {name}", passing_time, ms=ms * count / usual,
             count=count, components=components)
        for name, components, usual, ms in ATMOSPHERE
        for count in (usual, 10 * usual)
    ),
    *(
        case(f"blurred layer of {count:,}: {doing}", blurred_layer, passes,
             count=count, doing=doing)
        for doing, passes in (("slide", 2), ("pan", 0.3), ("edit", 0.2))
        for count in (100, 10_000)
    ),
    *(
        in_window(f"window: {name}, {count} nodes", partial(make, count=count), 1000, ms)
        for name, make in (("thumbnails", thumbnails), ("move a node", node_edit))
        for count, ms in ((4, 16.7), (32, 50))
    ),
]  # fmt: skip
