"""The playable example, a meadow of shapes."""

import math
import random
import wave
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from multiplane import scene as s
from scripts.examples.windmill import write_windmill

WIDTH, HEIGHT = 1920, 1200
FONT = "Open Sans"
START = 960, 620
_GEMS = (1130, 540), (700, 760), (260, 240), (1650, 260), (1690, 1010), (300, 1020)
_POND, _MILL = (1330, 850), (640, 610)
_numbers = count(1)


def _entity(name: str, position: Any = (0, 0), *children: Any, **rest: Any) -> s.EntityData:
    components = {key: rest.pop(key) for key in list(rest) if key in s.COMPONENTS}
    entity_id = rest.pop("id", None) or f"{name.lower().replace(' ', '-')}-{next(_numbers)}"
    return s.EntityData(entity_id, name, position, components=components, children=children, **rest)


def _oval(name: str, position: Any, size: Any, fill: Any, **rest: Any) -> s.EntityData:
    return _entity(name, position, shape=s.Shape("ellipse", size, fill), **rest)


def _panel(size: Any, fill: str | None, **rest: Any) -> s.Shape:
    return s.Shape("roundedRect", size, fill, **rest)


def _shading(top: str, bottom: str) -> s.Gradient:
    return s.Gradient((s.Stop(0, top), s.Stop(1, bottom)))


def _tree(position: Any) -> s.EntityData:
    return _entity(
        "Tree",
        position,
        _entity("Trunk", (0, -22), shape=_panel((16, 48), "#6b4a32", corner_radius=5)),
        _oval("Crown", (0, -72), (92, 84), _shading("#4f9d55", "#22603f")),
        _oval("Top", (-8, -98), (56, 48), _shading("#74bb62", "#4a9652")),
        shape=s.Shape("ellipse", (78, 22), "#10301f44"),
    )


def _gem(number: int, position: Any) -> s.EntityData:
    outline = (-11, -14), (11, -14), (19, -4), (0, 19), (-19, -4)
    bob = s.Track("position", (s.Key(0, (0, -24), "sine"), s.Key(0.8, (0, -32))))
    stone = s.Shape(
        "polygon",
        points=outline,
        fill=_shading("#ffb3e1", "#e0247f"),
        stroke=s.Stroke("#ffffff", 2.5, join="round"),
    )
    return _entity(
        "Gem",
        position,
        _entity("Stone", (0, -24), shape=stone, animation=s.Animation("pingpong", (bob,))),
        id=f"gem{number}",
        shape=s.Shape("ellipse", (30, 10), "#10301f55"),
        script=s.Script("game.py", "Gem"),
    )


def _windmill() -> s.EntityData:
    mill = s.Model("windmill.glb", 72, (12, 24, 0), shading=0.6, animation="turn")
    return _entity("Windmill", _MILL, shape=s.Shape("ellipse", (120, 36), "#10301f44"), model=mill)


def _hero() -> s.EntityData:
    body = _entity(
        "Body",
        (0, 0),
        _entity("Coat", (0, -18), shape=_panel((30, 36), "#f0612e", corner_radius=11)),
        _oval("Head", (0, -46), (30, 29), "#ffd9b0"),
        _oval("Hat", (0, -59), (40, 13), "#f7c948"),
        _oval("Eye", (2, -46), (4, 6), "#2b2233"),
        _oval("Eye", (10, -46), (4, 6), "#2b2233"),
    )
    camera = s.ViewTarget("map", (200, 140), zoom=0.14)
    return _entity(
        "Hero",
        START,
        body,
        _entity("Map camera", view=camera),
        id="hero",
        shape=s.Shape("ellipse", (36, 12), "#10301f55"),
        script=s.Script("game.py", "Hero"),
        properties=s.Properties((s.Property("speed", "float", 300),)),
    )


def _hud() -> tuple[s.EntityData, ...]:
    def label(name: str, position: Any, text: str, size: int, **rest: Any) -> s.EntityData:
        words = s.Text(
            text,
            font=FONT,
            font_size=size,
            bold=True,
            outline=3,
            outline_color="#16301f",
            anchor=(0, 0.5),
        )
        return _entity(name, position, text=words, **rest)

    minimap = _entity(
        "Minimap",
        (844, 86),
        _entity("Picture", id="minimap", sprite=s.Sprite("view:map")),
        _entity("You", shape=s.Shape("ellipse", (8, 8), "#f0612e", s.Stroke("#ffffff", 2))),
        shape=_panel((208, 148), "#f4ead2", corner_radius=6),
        pin=s.Pin((1, 0)),
    )
    health = s.Bar(
        skin=s.Skin("#16301fcc"), fill=s.Skin("#f0612e", 5), size=(200, 20), anchor=(0, 0)
    )
    chime = s.Properties((s.Property("chime", "file", "chime.wav"),))
    advice = "Walk with the arrow keys. Click a gem to pick it up. Keep out of the pond."
    return (
        label("Score", (18, 30), f"Gems: 0 of {len(_GEMS)}", 26, id="score", pin=s.Pin()),
        _entity("Health", (18, 54), id="health", bar=health, pin=s.Pin()),
        label("Help", (18, 516), advice, 17, pin=s.Pin((0, 1))),
        minimap,
        _entity(
            "Game", (0, 0), _menu(), id="game", script=s.Script("game.py", "Game"), properties=chime
        ),
    )


def _menu() -> s.EntityData:
    def line(name: str, y: int, text: str, size: int, color: str) -> s.EntityData:
        words = s.Text(text, font=FONT, font_size=size, color=color, bold=size > 20)
        return _entity(name, (0, y), id=name.lower(), text=words)

    field = s.TextInput(
        placeholder="Your name",
        max_length=16,
        skin=s.Skin("#0d2015", border="#4f7d5a"),
        selection="#4f9d55",
        size=(280, 46),
    )
    start = s.Button("Play", s.Skin("#e0531f"), size=(280, 48), bold=True)
    return _entity(
        "Menu",
        (480, 270),
        line("Title", -96, "Gem Meadow", 36, "#f7c948"),
        line("Best", -50, "No best score yet", 17, "#d7ecd0"),
        _entity("Name", (0, 8), id="name", textInput=field),
        _entity("Play", (0, 72), id="play", button=start),
        id="menu",
        shape=_panel((360, 280), "#16301ff0", corner_radius=16),
        pin=s.Pin((0.5, 0.5)),
    )


def write_files(folder: Path) -> None:
    write_windmill(folder / "windmill.glb")
    _write_chime(folder / "chime.wav")


def _write_chime(path: Path) -> None:
    """Two fading notes, a fifth apart."""
    rate = 22_050
    time = np.arange(rate // 2) / rate
    chime = np.zeros_like(time)
    for start, pitch in ((0, 880), (0.08, 1320)):
        age = np.maximum(time - start, 0)
        chime += np.sin(2 * np.pi * pitch * age) * np.minimum(age * 300, 1) * np.exp(-12 * age)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((chime * 9000).astype("<i2").tobytes())


def scene() -> s.Scene:
    chance = random.Random(4)

    def places(wanted: int, apart: float) -> list[tuple[int, int]]:
        taken: list[tuple[int, int]] = []
        while len(taken) < wanted:
            place = chance.randrange(60, WIDTH - 60), chance.randrange(130, HEIGHT - 30)
            clear = all(math.dist(place, other) > apart for other in (*taken, *_GEMS, START, _MILL))
            if clear and math.dist(place, _POND) > 260:
                taken.append(place)
        return taken

    trees = places(26, 160)
    ground = (
        _entity("Meadow", shape=s.Shape(size=(WIDTH, HEIGHT), fill="#7dbb5e", anchor=(0, 0))),
        *(_oval("Clover", place, (210, 96), "#8bc668") for place in places(14, 150)),
        _oval("Shore", _POND, (420, 236), "#dfd29a"),
        _oval("Pond", _POND, (380, 200), _shading("#3e8fc4", "#6cc3dd"), id="pond"),
        *(_oval("Daisy", place, (8, 6), "#fff8dc") for place in places(40, 40)),
    )
    actors = (
        *map(_tree, trees),
        *(_gem(n, at) for n, at in enumerate(_GEMS, 1)),
        _windmill(),
        _hero(),
    )
    return s.Scene(
        stage=s.Stage((960, 540), "#23452f", "fixedNarrow"),
        camera=s.Camera(START),
        plan=s.Plan(
            segments=(s.SegmentDefinition(s.RETAINED), s.SegmentDefinition(s.CONTINUOUS, "actors"))
        ),
        layers=(
            s.LayerData("ground", "Ground", entities=ground),
            s.LayerData("actors", "Actors", y_sort=True, entities=actors),
            s.LayerData("hud", "HUD", space="screen", entities=_hud()),
        ),
    )
