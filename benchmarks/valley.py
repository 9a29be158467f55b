"""An ordinary lit parallax scene at default settings, and the same as a Godot 4 project.

Godot gets what a skilled user would give it: blur and haze are baked into its art.
"""

import json
import math
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageColor, ImageFilter

Json = dict[str, Any]
STAGE = 1280, 720
PERIOD, CRATE, LAMP_RADIUS = 800, 44, 260
DRAGGED = "crate-2"
HAZE, NIGHT = "#7088b4", "#2a3068"
_PROJECT = """config_version=5
[display]
window/size/viewport_width=64
window/size/viewport_height=64
[rendering]
renderer/rendering_method="gl_compatibility"
"""


class Ridge(NamedTuple):
    """A layer of hills that repeats, and is solid from its skyline to the foot of the stage."""

    name: str
    parallax: float
    top: int
    relief: int
    color: str
    lighting: str
    blur: float = 0
    haze: float = 0


BEHIND = (
    Ridge("clouds", 0.1, 170, 120, "#d8e0f0", "none"),
    Ridge("peaks", 0.2, 240, 170, "#8890a8", "noShadows", haze=0.4),
    Ridge("slopes", 0.35, 340, 130, "#708878", "noShadows", blur=4, haze=0.4),
    Ridge("woods", 0.5, 450, 80, "#508858", "noShadows"),
    Ridge("ground", 1, 540, 50, "#b09070", "full"),
)
IN_FRONT = Ridge("grass", 1.4, 620, 70, "#204828", "none", blur=8)


def write(folder: Path, seed: int) -> Path:
    """Returns the scene's file. The project is in `godot` beside it."""
    chance, godot = np.random.default_rng(seed), folder / "godot"
    godot.mkdir(parents=True)
    for name, image in (("sky", _sky()), ("crate", _crate())):
        image.save(folder / f"{name}.png")
        image.save(godot / f"{name}.png")
    for ridge in (*BEHIND, IN_FRONT):
        (image := _hills(ridge, chance)).save(folder / f"{ridge.name}.png")
        _baked(image, ridge).save(godot / f"{ridge.name}.png")
    crates = (
        chance.integers((-40, 500), (40, 580), (8, 2)) + np.outer(range(8), (200, 0)) + (130, 0)
    )
    lamps = chance.integers((-50, 400), (50, 450), (5, 2)) + np.outer(range(5), (270, 0)) + (220, 0)
    plan = {
        "behind": [ridge._asdict() for ridge in BEHIND],
        "inFront": IN_FRONT._asdict(),
        "crates": crates.tolist(),
        "lamps": lamps.tolist(),
        "colors": ["#ffb468", "#78c0ff", "#ff8878", "#ffb468", "#78c0ff"],
        "night": NIGHT,
    }
    (godot / "plan.json").write_text(json.dumps(plan))
    (godot / "project.godot").write_text(_PROJECT)
    shutil.copy(Path(__file__).parent / "peers" / "valley.gd", godot)
    (folder / "valley.scene.json").write_text(json.dumps(_scene(plan)))
    return folder / "valley.scene.json"


def _scene(plan: Json) -> Json:
    crate = {"sprite": {"image": "crate.png"}, "occluder": {"size": [CRATE, CRATE]}}
    actors = [_entity(f"crate-{n}", place, crate) for n, place in enumerate(plan["crates"])]
    for n, (place, color) in enumerate(zip(plan["lamps"], plan["colors"], strict=True)):
        light = {"radius": LAMP_RADIUS, "color": color} | ({} if n % 2 else {"flicker": {}})
        actors.append(_entity(f"lamp-{n}", place, {"light": light}))
    embers = {"prewarm": True, "startColor": "#ffc468", "startSize": 8, "endSize": 3}
    actors.append(_entity("embers", plan["lamps"][0], {"particles": embers}))
    actors.append(_entity("mist", [640, 600], {"fog": {"size": [2400, 220]}}))
    sky = _entity("sky-art", [640, 360], {"sprite": {"image": "sky.png", "size": STAGE}})
    return {
        "format": "multiplane",
        "version": 1,
        "ambient": {"level": 0.6, "color": NIGHT},
        "post": {"preset": "adventure"},
        "layers": [
            {"id": "sky", "parallax": [0, 0], "lighting": "none", "entities": [sky]},
            *map(_layer, BEHIND),
            {"id": "actors", "entities": actors},
            _layer(IN_FRONT),
        ],
    }


def _entity(name: str, position: list[int], components: Json) -> Json:
    return {"id": name, "position": position, "components": components}


def _layer(ridge: Ridge) -> Json:
    filters: list[Json] = [{"type": "blur", "radius": [ridge.blur] * 2}] * bool(ridge.blur)
    filters += [{"type": "haze", "color": HAZE, "amount": ridge.haze}] * bool(ridge.haze)
    sprite = {"image": f"{ridge.name}.png", "anchor": [0, 0]}
    return {
        "id": ridge.name,
        "parallax": [ridge.parallax] * 2,
        "repeat": [PERIOD, 0],
        "lighting": ridge.lighting,
        "filters": filters,
        "entities": [_entity(f"{ridge.name}-art", [0, ridge.top], {"sprite": sprite})],
    }


def _hills(ridge: Ridge, chance: Generator) -> Image.Image:
    y, x = np.mgrid[: STAGE[1] + 40 - ridge.top, :PERIOD]
    waves = np.array([1, 2, 3, 5, 9, 17, 31])
    turns = np.outer(x[0] * math.tau / PERIOD, waves) + chance.uniform(0, math.tau, len(waves))
    skyline = np.sin(turns) @ (1 / waves)
    skyline = 12 + (skyline - skyline.min()) / np.ptp(skyline) * ridge.relief
    shade = (
        1 - 0.3 * y / len(y) + 0.06 * np.sin((y - skyline) / 5) + chance.normal(0, 0.02, y.shape)
    )
    color = shade[..., None] * ImageColor.getrgb(ridge.color)
    return _image(np.dstack([color, 255 * (y - skyline)]))


def _sky() -> Image.Image:
    down = np.linspace(0, 1, 600)[:, None, None] * np.ones((1, 800, 1))
    return _image(down * (250, 200, 170, 255) + (1 - down) * (60, 100, 190, 255))


def _crate() -> Image.Image:
    y, x = np.abs(np.mgrid[:CRATE, :CRATE] - (CRATE - 1) / 2)
    boards = (np.maximum(x, y) > CRATE / 2 - 5) | (np.abs(x - y) < 3)
    return _image(np.where(boards[..., None], (150, 100, 60, 255), (210, 160, 100, 255)))


def _baked(image: Image.Image, ridge: Ridge) -> Image.Image:
    sigma = math.sqrt(ridge.blur * (ridge.blur + 2) / 6)
    wide = Image.fromarray(np.tile(image, (1, 3, 1))).convert("RGBa")
    pixels = np.array(wide.filter(ImageFilter.GaussianBlur(sigma)).convert("RGBA"), float)
    pixels[..., :3] += (ImageColor.getrgb(HAZE) - pixels[..., :3]) * ridge.haze
    return _image(pixels[:, PERIOD : 2 * PERIOD])


def _image(pixels: Any) -> Image.Image:
    return Image.fromarray(np.rint(pixels).clip(0, 255).astype(np.uint8))
