"""The sea chart's pictures: an invented archipelago, its weather and its ornaments."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from scripts.examples.painting import Array, Sketch, curve, noise, picture, ramp, smoothstep, veil

INK, RED, CREAM, GOLD = "#24384a", "#b5432f", "#f6ecd0", "#d9a441"
SIZE = 1280, 720
ISLANDS = (
    (130, 130, 210, 130, 1.25), (330, 215, 95, 55, 0.95), (1130, 590, 190, 115, 1.3),
    (960, 660, 110, 50, 0.9), (610, 390, 78, 52, 1.15), (520, 450, 36, 24, 0.9),
    (700, 470, 30, 22, 0.85), (1190, 110, 60, 40, 1.0), (640, 110, 40, 22, 0.85),
    (470, 640, 44, 24, 0.9),
)  # fmt: skip
"""x, y, the two radii and the height."""


def pictures() -> dict[str, Image.Image]:
    rng = np.random.default_rng(11)
    height = heights(rng)
    return {
        "sea": sea(height), "land": land(height), "paper": paper(rng), "storm": storm(rng),
        "cloud-1": cloud(rng), "cloud-2": cloud(rng), "rose": rose(), "ship": ship(),
        "gust": gust(), "rain": rain(),
    }  # fmt: skip


def heights(rng: Generator) -> Array:
    """Above 0 is land."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]].astype(float)
    x, y = x + 15 * noise(rng, SIZE, 130, 4), y + 15 * noise(rng, SIZE, 130, 4)
    bumps = [
        tall / (1 + ((x - at_x) / across) ** 2 + ((y - at_y) / down) ** 2)
        for at_x, at_y, across, down, tall in ISLANDS
    ]
    mass = np.linalg.norm(bumps, 3, axis=0)
    return mass * (1 + 0.085 * noise(rng, SIZE, 70, 4)) - 0.6


def _from_level(height: Array, level: float) -> Array:
    """About how many pixels above a contour."""
    return (height - level) / np.maximum(np.hypot(*np.gradient(height)), 1e-5)


def _banded(height: Array, bands: dict[float, str], line: float) -> Array:
    """A colour above each level, and a thin line along it."""
    pixels = np.zeros((*height.shape, 4))
    for level, color in bands.items():
        above = _from_level(height, level)[..., None]
        pixels += (ramp(0, {0: color}) - pixels) * np.clip(above + 0.5, 0, 1)
        pixels[..., :3] *= 1 - line * np.clip(1 - np.abs(above), 0, 1)
    return pixels


def sea(height: Array) -> Image.Image:
    bands = {
        -9: "#2f6f8c", -0.52: "#387d98", -0.46: "#448da3", -0.38: "#57a1b0", -0.28: "#72b8bd",
        -0.17: "#96cfc8", -0.08: "#bfe3d3",
    }  # fmt: skip
    return (
        picture(_banded(height, bands, 0.1)).convert("RGB").quantize(64, dither=Image.Dither.NONE)
    )


def land(height: Array) -> Image.Image:
    bands = {
        -9: "#f3e4b8", 0.05: "#dfdca4", 0.16: "#c5cf92", 0.29: "#aebd82", 0.42: "#c4b482",
        0.54: "#d8c49a", 0.66: "#f0e6cc",
    }  # fmt: skip
    pixels = _banded(height, bands, 0.16)
    slope = np.add(*np.gradient(height)) * smoothstep(0, 0.2, height)
    pixels[..., :3] *= 1 + np.round(np.clip(slope * 7, -0.16, 0.08) * 50)[..., None] / 50
    inland = _from_level(height, 0)
    pixels += (ramp(0, {0: INK}) - pixels) * np.clip(1.3 - inland, 0, 1)[..., None]
    pixels[..., 3] = 255 * np.clip(inland + 0.9, 0, 1)
    return picture(pixels)


def paper(rng: Generator) -> Image.Image:
    fibres = 0.6 * noise(rng, (256, 256), 3, 1) + 0.5 * noise(rng, (256, 256), 70)
    return (
        picture(ramp(np.round(fibres * 2), {-5: "#efe6d2", 4: "#fffdf8"}))
        .convert("RGB")
        .quantize(12)
    )


def _vapour(density: Array) -> Image.Image:
    """White where it faces the upper left, and blue-grey where it turns away."""
    relief = np.add(*np.gradient(np.sqrt(density.clip(0) + 0.05)))
    pixels = ramp(np.round(relief * 400) / 400, {-0.05: "#aebfd0", 0: "#eef3f6", 0.025: "#ffffff"})
    pixels[..., 3] = np.round(smoothstep(0.08, 0.75, density) * 51) * 5
    return picture(pixels)


def storm(rng: Generator) -> Image.Image:
    side = 400
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    away = np.hypot(x, y)
    turn = np.arctan2(y, x) - 3.4 * np.log(away + 0.08)
    column, row = (
        (side / 2 * (1 + away * along(turn))).astype(int) % side for along in (np.cos, np.sin)
    )
    streaks = noise(rng, (side, side), 150, 3)[row, column]
    arms = 0.5 + 0.5 * np.cos(2 * turn)
    density = 1.25 * np.exp(-((away / 0.36) ** 2)) + (0.62 * arms + 0.16 * streaks) * (1.25 - away)
    density *= 1 + 0.09 * noise(rng, (side, side), 22, 2)
    return _vapour(density * smoothstep(0.025, 0.11, away) * smoothstep(1, 0.72, away))


def cloud(rng: Generator) -> Image.Image:
    y, x = np.mgrid[-1:1:110j, -1:1:220j]
    body = np.clip(1 - x * x - y * y, 0, 1)
    return _vapour(body * (body * 0.8 + 0.3 * noise(rng, (220, 110), 50, 3)))


def rose() -> Image.Image:
    sketch, middle = Sketch(200, 200), np.array([100, 100])

    def towards(degrees: float, length: float) -> Array:
        return middle + length * np.array(
            [np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))]
        )

    for radius, width in ((78, 1.6), (71, 0.8), (46, 0.8)):
        sketch.ring(100, 100, radius, CREAM, width)
    for degrees in range(0, 360, 5):
        sketch.line([towards(degrees, 71), towards(degrees, 77)], CREAM, 0.8)
    for first, step, length, width, dark in (
        (22.5, 45, 52, 12, INK),
        (45, 90, 68, 15, GOLD),
        (0, 90, 98, 19, INK),
    ):
        for degrees in np.arange(first, 360, step):
            tip = towards(degrees, length)
            sketch.polygon([middle, towards(degrees - 45, width), tip], CREAM)
            sketch.polygon([middle, towards(degrees + 45, width), tip], dark if degrees else RED)
    sketch.oval(100, 100, 5, 5, GOLD)
    sketch.ring(100, 100, 5.5, INK, 1)
    return sketch.done()


def ship() -> Image.Image:
    sketch = Sketch(84, 80)
    sketch.line([(62, 62), (82, 52)], INK, 1.4)
    sketch.polygon([(80, 52), (57, 20), *curve((60, 30), (66, 44), (62, 54))], CREAM)
    for x, top in ((22, 22), (39, 6), (56, 16)):
        sketch.line([(x, 64), (x, top - 4)], INK, 1.4)
        sketch.polygon([(x, top - 5), (x + 10, top - 2.5), (x, top)], RED)
        middle = (top + 56) / 2 - 3
        for high, low, half in ((top + 3, middle, 5.5), (middle + 2, 56, 7.5)):
            left, right = (
                curve((x + side, high), (x + side + 6, (high + low) / 2), (x + side, low))
                for side in (-half, half)
            )
            sketch.polygon([*left, *right[::-1]], "#fffaf0")
            sketch.line([*left, *right[::-1], left[0]], INK, 0.7)
    hull = (6, 54), (19, 55), (21, 61), (58, 61), (69, 57), *curve((69, 57), (64, 74), (52, 74))
    sketch.polygon([*hull, *curve((22, 74), (10, 74), (6, 54))], "#5c3826")
    sketch.line([(10, 65), (65, 65)], GOLD, 1.5)
    sketch.line(curve((4, 75), (24, 71), (46, 80), (74, 73)), "#eaf7f4", 2)
    return sketch.done()


def gust() -> Image.Image:
    sketch = Sketch(90, 16)
    sketch.blade((86, 7), (2, 11), 2.2, "#ffffff", 0.9)
    sketch.line([(79, 2), (87, 7), (79, 12)], "#ffffff", 1.4)
    return sketch.done()


def rain() -> Image.Image:
    y, x = np.mgrid[-1:1:24j, -1:1:24j]
    return veil("#ffffff", np.clip(1 - np.abs(x + 0.3 * y) * 12, 0, 1) * (1 - y * y))
