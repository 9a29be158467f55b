"""A sea chart, with animated weather between cached layers."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from multiplane.scene import (
    DropShadow,
    EntityData,
    LayerData,
    Marker,
    Particles,
    PathStep,
    Post,
    Scene,
    Shape,
    Stage,
    Stroke,
    Text,
)
from scripts.examples.painting import Array, curve
from scripts.examples.parts import Components, Entities, art, entity, moving, plan, sized
from scripts.examples.sea_chart_art import CREAM, INK, RED

CORNER, ROSE = (0.0, 0.0), (190, 540)
ROUTE = (352, 268), (250, 560), (780, 660), (985, 545)
PORTS = {"Port Alder": ROUTE[0], "Saltmouth": ROUTE[-1], "Gull Light": (612, 352)}


def scene() -> Scene:
    shadow = DropShadow(distance=14.0, angle=60.0, color="#0c2a40", alpha=0.35, radius=(10.0, 10.0))
    return Scene(
        stage=Stage(background="#2f6f8c"),
        post=Post(vignette=0.22, saturation=1.05),
        plan=plan("voyage", "names"),
        layers=(
            LayerData("sea", "Sea", entities=(entity("Depths", components=art("sea", CORNER)),)),
            LayerData("bearings", "Bearings", entities=_bearings()),
            LayerData("land", "Land", entities=_land()),
            LayerData("voyage", "Voyage", entities=(_ship(),)),
            LayerData("wind", "Wind and rain", entities=_wind()),
            LayerData(
                "clouds", "Clouds", parallax=(1.15, 1.15), filters=(shadow,), entities=_clouds()
            ),
            LayerData("names", "Names", entities=_names()),
            LayerData("frame", "Frame", space="screen", entities=_frame()),
        ),
    )


def _lines(name: str, pairs: Iterable[Any], stroke: Stroke) -> EntityData:
    steps = tuple(
        PathStep(tuple(np.round(point, 1).tolist()), move=end == 0)
        for pair in pairs
        for end, point in enumerate(np.array(pair, float))
    )
    shape = Shape("path", fill=None, stroke=stroke, path=steps, closed=False)
    return entity(name, components={"shape": shape})


def _bearings() -> Entities:
    def to_edge(turn: float) -> Array:
        heading = np.array([np.cos(turn), np.sin(turn)]) + 1e-9
        return ROSE + heading * np.min((np.where(heading > 0, (1280, 720), 0) - ROSE) / heading)

    rays = [(ROSE, to_edge(turn)) for turn in np.arange(32) * np.pi / 16]
    meridians = [((x + 0.5, 0), (x + 0.5, 720)) for x in range(160, 1280, 160)]
    parallels = [((0, y + 0.5), (1280, y + 0.5)) for y in range(120, 720, 160)]
    return (
        _lines("Graticule", meridians + parallels, Stroke("#10344a38", 1.0)),
        _lines("Rhumb lines", rays, Stroke("#f6ecd038", 1.0)),
        entity("Compass rose", *ROSE, art("rose")),
    )


def _land() -> Entities:
    start, *controls, end = ((float(x), float(y)) for x, y in ROUTE)
    way = PathStep(start, move=True), PathStep(end, tuple(controls))
    dashes = Stroke(RED, 2.5, "round", dash=(9.0, 8.0))
    route = Shape("path", fill=None, stroke=dashes, path=way, closed=False)
    paper = art("paper", CORNER, size=(1280.0, 720.0), fill="repeat")
    return (
        entity("Islands", components=art("land", CORNER)),
        entity("Route", components={"shape": route}),
        entity("Paper", components=paper, blend="multiply"),
    )


def _ship() -> EntityData:
    way = np.rint(curve(*ROUTE, steps=24)[8:-1])
    sailing = moving(42, position=way, alpha=[1] * 20 + [0])
    rolling = moving(1.8, "pingpong", "sine", rotation=(-3, 4))
    hull = entity("Hull", components=art("ship", (0.5, 0.9)) | rolling)
    return entity("Ship", way[0, 0], way[0, 1], sailing, children=(hull,))


def _wind() -> Entities:
    gusts = []
    places = (
        (480, 290, -8),
        (560, 250, -14),
        (690, 300, -4),
        (760, 440, 18),
        (850, 480, 2),
        (300, 400, 6),
        (330, 660, -8),
        (640, 640, -10),
        (1120, 380, -48),
        (90, 350, 8),
    )
    for n, (x, y, turn) in enumerate(places):
        heading = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))])
        # It fades as it goes, and returns unseen.
        way = np.rint(np.outer((0, 18, -36, -18, 0), heading) + np.array([x, y]))
        parts = art("gust") | moving(3 + n % 4 * 0.5, position=way, alpha=(0.7, 0, 0, 0.7, 0.7))
        gusts.append(entity(f"Gust {n + 1}", x, y, parts, rotation=float(turn)))
    rain = Particles(
        "art/rain.png",
        220,
        0.9,
        area=(440.0, 340.0),
        area_shape="ellipse",
        angle=107.0,
        angle_variance=2.0,
        speed=110.0,
        start_size=18.0,
        end_size=18.0,
        start_alpha=0.8,
        prewarm=True,
    )
    return (*gusts, entity("Rain", 940, 250, {"particles": rain}))


def _clouds() -> Entities:
    storm = entity(
        "Storm", 940, 240, art("storm") | moving(40, rotation=(0, -360)), scale=sized(1.1)
    )
    clouds = []
    for n, (x, y, size) in enumerate(
        ((500, 160, 0.9), (90, 300, 0.7), (800, 630, 0.75), (1190, 400, 0.6))
    ):
        drift = moving(16 + 3 * n, "pingpong", "sine", position=[(x, y), (x + 90, y - 12)])
        parts = art(f"cloud-{n % 2 + 1}") | drift
        clouds.append(entity(f"Cloud {n + 1}", x, y, parts, scale=sized(size), alpha=0.9))
    return (*clouds, storm)


def _words(words: str, size: float, color: str = INK, **style: Any) -> Components:
    """In whichever serif font the machine has: nothing depends on the letters' exact size."""
    return {"text": Text(words, font="serif", font_size=float(size), color=color, **style)}


def _names() -> Entities:
    dot = Shape("ellipse", (9.0, 9.0), RED, Stroke(CREAM, 2.0))
    ports = []
    for name, (x, y) in PORTS.items():
        words = _words(name, 14, bold=True, outline=2.0, outline_color=CREAM, anchor=(0.0, 0.5))
        label = entity(f"{name} label", 10, -10, words)
        ports.append(
            entity(name, x, y, {"shape": dot, "marker": Marker(type="port")}, children=(label,))
        )
    return (
        entity("Norhaven", 160, 140, _words("N O R H A V E N", 20, bold=True), rotation=8.0),
        entity("Marrow", 1130, 600, _words("M A R R O W", 20, bold=True), rotation=-10.0),
        entity("The Sisters", 615, 405, _words("The Sisters", 15, italic=True)),
        entity(
            "Sea name",
            680,
            542,
            _words("W i n d w a r d   S e a", 23, CREAM, italic=True),
            rotation=4.0,
        ),
        *ports,
    )


def _frame() -> Entities:
    def border(name: str, inset: float, stroke: Stroke) -> EntityData:
        shape = Shape(size=(1280.0 - 2 * inset, 720.0 - 2 * inset), fill=None, stroke=stroke)
        return entity(name, 640, 360, {"shape": shape})

    plate = Shape(size=(330.0, 54.0), fill=CREAM, stroke=Stroke(INK, 2.0))
    title = (
        entity("Heading", 0, -8, _words("THE WINDWARD PASSAGE", 18, bold=True)),
        entity(
            "Subheading",
            0,
            14,
            _words("with the weather of the autumn season", 12, RED, italic=True),
        ),
    )
    return (
        border("Margin", 11, Stroke(CREAM, 22.0)),
        border("Outer rule", 12.5, Stroke(INK, 1.0)),
        border("Degrees", 17, Stroke(INK, 4.0, dash=(40.0, 40.0))),
        border("Inner rule", 21, Stroke(INK, 2.0)),
        entity("Title", 640, 40, {"shape": plate}, children=title),
    )
