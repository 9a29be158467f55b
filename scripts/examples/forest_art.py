"""The night forest's pictures. What stands in the light is painted in daylight colours."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from scripts.examples.painting import (
    Sketch,
    curve,
    mix,
    noise,
    picture,
    ramp,
    rgba,
    smoothstep,
    veil,
)

WINDOWS = (44, 146, 42, 40), (198, 148, 50, 36), (84, 84, 24, 26)


def pictures() -> dict[str, Image.Image]:
    painters = {
        "stars": stars,
        "moon": moon,
        "cloud": cloud,
        "mountains": mountains,
        "reeds": reeds,
        "cabin-windows": cabin_windows,
        "pine-1": pine,
        "pine-2": pine,
        "pine-3": pine,
        "bank": bank,
        "cabin": cabin,
        "wanderer": wanderer,
        "lantern": lantern,
        "rock": rock,
        "fern": fern,
        "mushrooms": mushrooms,
        "spark": spark,
        "glitter": glitter,
    }
    return {
        name: paint(np.random.default_rng(seed))
        for seed, (name, paint) in enumerate(painters.items())
    }


def stars(rng: Generator) -> Image.Image:
    sketch = Sketch(800, 400)
    for x, y, size in rng.random((330, 3)) * (792, 392, 1) + (4, 4, 0):
        color = (*mix("#bcd4ff", "#fff1d6", rng.random())[:3], round(255 * (1 - y / 410) ** 0.7))
        radius = 0.45 + 1.1 * size**7
        sketch.oval(x, y, radius, radius, color)
    return sketch.done()


def moon(rng: Generator) -> Image.Image:
    y, x = np.mgrid[:92, :92] - 45.5
    seas = smoothstep(-0.4, 1.3, noise(rng, (92, 92), 30, 4))
    shade = 0.5 * seas + 0.4 * smoothstep(30, 66, np.hypot(x - 10, y + 10))
    pixels = ramp(shade, {0: "#eeeeda", 1: "#93b2c6"})
    pixels[..., 3] = 255 * np.clip(44 - np.hypot(x, y), 0, 1)
    return picture(pixels)


def cloud(rng: Generator) -> Image.Image:
    y, x = np.mgrid[-1:1:90j, -1:1:520j]
    streaks = noise(rng, (520, 540), 110)[::6]
    body = (1 - x * x) * (1 - y * y) ** 2
    return veil("#a9cfe6", smoothstep(0.25, 1.3, body * (0.85 + 0.3 * streaks)))


def mountains(rng: Generator) -> Image.Image:
    """It tiles from side to side. The moon stands over the gap at x = 850."""
    width, height = 1600, 250
    y, x = np.mgrid[:height, :width].astype(float)
    pixels = np.zeros((height, width, 4))
    peaks = (
        (1420, 50), (250, 40), (30, 90), (1085, 72), (545, 8), (690, 98), (400, 110),
        (1270, 120), (985, 160), (770, 180),
    )  # fmt: skip
    for middle, top in peaks:
        across, down = (x - middle + width / 2) % width - width / 2, np.maximum(y - top, 0)
        crags = noise(rng, (width, 2), 70, 5)[0]
        below = y - top - np.abs(across) * 0.7 - 5 * crags * smoothstep(0, 40, np.abs(across))
        # Ribs of rock fan out from the summit.
        fan = (across + 3 * noise(rng, (width, height), 36)) / (down + 14)
        ribs = np.interp(fan, np.linspace(-3, 3, 600), noise(rng, (600, 2), 26, 3)[0])
        moonlit = smoothstep(-0.12, 0.12, fan * np.sign(850 - middle) * 1.5 + 0.55 * ribs)
        snow = smoothstep(3, -3, y - 86 - 17 * ribs - 0.3 * top)[..., None]
        sides = []
        for rock, white in (("#16295a", "#47699f"), ("#2c4f86", "#a9c8e4")):
            bare = ramp(y, {120: rock, 250: "#3f7c9f"})
            sides.append(bare + (rgba(white) - bare) * snow)
        dark, lit = sides
        cover = np.clip(below, 0, 1)[..., None]
        pixels += (dark + (lit - dark) * moonlit[..., None] - pixels) * cover
    pixels[..., :3] *= 255 / np.maximum(pixels[..., 3:], 1)
    return picture(pixels)


def glitter(rng: Generator) -> Image.Image:
    sketch = Sketch(260, 130)
    for depth in np.linspace(0.02, 0.98, 120):
        x, length = 130 + rng.normal() * (12 + 26 * depth), rng.uniform(3, 12 + 18 * depth)
        opacity = round(235 * (1 - 0.45 * depth) * max(0.15, 1 - abs(x - 130) / 80))
        sketch.oval(x, 2 + 126 * depth**1.3, length, 0.4 + 0.6 * depth, (226, 245, 250, opacity))
    return sketch.done()


def reeds(rng: Generator) -> Image.Image:
    sketch = Sketch(90, 110)
    for n, x in enumerate(rng.normal(45, 8, 22)):
        tip = x + (x - 45) * 0.7 + rng.normal() * 5, rng.uniform(6, 30) if n < 5 else 30 + n * 2
        sketch.blade((x, 110), tip, 2.8, mix("#2d5c45", "#7fae62", rng.random()))
        if n < 5:
            sketch.box(tip[0] - 2, tip[1] + 2, 4, 15, "#8a6238", 2)
    return sketch.done()


def pine(rng: Generator) -> Image.Image:
    sketch, middle = Sketch(280, 600), 140
    sketch.polygon(
        [(138, 30), (142, 30), (151, 580), (160, 600), (120, 600), (130, 580)], "#4a342c"
    )
    sketch.polygon([(141, 300), (145, 300), (151, 580), (160, 600), (145, 600)], "#73523d")
    sketch.blade((middle, 50), (middle + rng.normal() * 2, 2), 7, "#2f6b58")
    for y in np.arange(470, 22, -15.0):
        reach = 8 + 122 * ((y - 20) / 450) ** 0.95
        for side in (-1, 1, rng.uniform(-0.6, -0.1), rng.uniform(0.1, 0.6)):
            length = side * reach * rng.uniform(0.66, 1)
            droop = reach * rng.uniform(0.25, 0.42) * (1.5 - 0.5 * abs(side))
            bough = curve(
                (middle, y), (middle + length * 0.55, y + droop), (middle + length, y + droop)
            )
            light = np.clip(0.34 + 0.3 * side + rng.normal() * 0.08, 0, 1)
            for step, (x, root) in enumerate(bough):
                hang = (7 + reach * 0.2) * rng.uniform(0.6, 1.1) * (1.1 - step / 18)
                color = mix("#12302f", "#3c7a5e", light * (0.45 + step / 24))
                sketch.blade(
                    (x, root - 1), (x + side * hang * 0.45, root + hang), 4 + reach / 18, color
                )
            sketch.line(bough[3:], mix("#1c443e", "#69ab86", light**1.4), 1 + reach / 90)
    return sketch.done()


def bank(rng: Generator) -> Image.Image:
    """It tiles from side to side."""
    width, sketch = 640, Sketch(640, 220)
    x = np.arange(width + 1)
    turn = x * 2 * np.pi / width
    crest = 30 + 5 * np.sin(turn + 1) + 3 * np.sin(3 * turn)
    path = 84 + 7 * np.sin(turn + 2.6) + 3 * np.sin(2 * turn)
    for depth in range(0, 190, 6):
        edge = zip(x, crest + depth, strict=True)
        sketch.polygon([*edge, (width, 220), (0, 220)], mix("#5c8a55", "#28503f", depth / 190))
    sketch.polygon(
        [*zip(x, path - 17, strict=True), *zip(x[::-1], path[::-1] + 22, strict=True)], "#a58d68"
    )
    for at, aside, size in rng.random((130, 3)) * (width - 12, 30, 1) + (6, -13, 0):
        color = mix("#7d6a52", "#c6b088", rng.random())
        sketch.oval(at, path[int(at)] + aside, 1.5 + 4 * size**2, 0.6 + 1.2 * size**2, color)
    for y in np.sort(rng.uniform(0, 195, 2600) ** 1.25 / 195**0.25):
        at = rng.uniform(0, width)
        root = crest[int(at)] + y + 2
        if not -15 < root - path[int(at)] < 24:
            tall, lean = rng.uniform(6, 15) * (1 + y / 150), rng.normal() * 5
            color = mix("#7fae62", "#244a3c", np.clip(y / 220 + rng.uniform(0, 0.55), 0, 1))
            for copy in (at - width, at, at + width):
                sketch.blade((copy, root), (copy + lean, root - tall), 2 + y / 110, color)
    return sketch.done()


def cabin(rng: Generator) -> Image.Image:
    sketch = Sketch(300, 230)
    sketch.box(196, 14, 26, 70, "#6e6a6c")
    for y in range(20, 70, 8):
        sketch.box(197 + y % 16 * 0.8, y, 15, 6, mix("#7d787a", "#a39a94", rng.random()), 2)
    sketch.box(192, 10, 34, 7, "#55525a", 2)
    sketch.polygon([(28, 222), (28, 120), (96, 44), (164, 120), (272, 120), (272, 222)], "#35231c")
    for y in range(56, 216, 11):
        inset = max(0, (118 - y) * 0.9)
        sketch.box(24 + inset, y, 144 - 2 * inset, 10, mix("#85562f", "#a8713f", rng.random()), 5)
        if y > 115:
            sketch.box(166, y, 111, 10, mix("#6b4529", "#875833", rng.random()), 5)
            sketch.oval(164, y + 5, 6, 5.5, "#c79a62")
    sketch.polygon([(96, 34), (226, 40), (294, 130), (172, 132)], "#3c4a5e")
    for row in range(7, -1, -1):
        left, top = 96 + row * 9.6, 35 + row * 11.5
        for x in np.arange(left, left + 122, 14) + row % 2 * 4:
            corners = (x, top + 2), (x + 13, top + 2), (x + 24, top + 16), (x + 11, top + 16)
            sketch.polygon(corners, mix("#46586f", "#7389a0", rng.random()))
    sketch.line([(10, 134), (96, 36), (178, 134)], "#4a3024", 9)
    sketch.line([(9, 130), (96, 31), (180, 131)], "#8fa3b4", 3)
    sketch.box(104, 146, 42, 72, "#35231c", 3)
    for x in range(108, 142, 9):
        sketch.box(x, 150, 8, 67, mix("#2f5d5f", "#3f7773", rng.random()))
    sketch.oval(113, 186, 2, 2, "#f1c76a")
    for x, y, width, height in WINDOWS:
        sketch.box(x - 4, y - 4, width + 8, height + 8, "#35231c", 2)
        for step in range(height):
            sketch.box(x, y + step, width, 1, mix("#ff9a38", "#ffe09a", step / height))
        sketch.box(x + width / 2 - 1, y, 2, height, "#4a3024")
        sketch.box(x, y + height / 2 - 1, width, 2, "#4a3024")
    for x in range(20, 272, 17):
        sketch.box(x, 216 + rng.random() * 2, 19, 11, mix("#5f5d63", "#8d8885", rng.random()), 4)
    return sketch.done()


def cabin_windows(_rng: Generator) -> Image.Image:
    sketch = Sketch(300, 230)
    for window in WINDOWS:
        sketch.box(*window, "#ffffff")
    return sketch.done()


def wanderer(_rng: Generator) -> Image.Image:
    sketch = Sketch(80, 120)
    sketch.line([(58, 118), (60, 22), *curve((60, 22), (60, 2), (76, 8))], "#6b4a30", 2.6)
    for x in (24, 35):
        sketch.box(x, 92, 6, 24, "#33282c")
        sketch.box(x, 112, 10, 6, "#4b352b", 3)
    sketch.box(6, 52, 19, 30, "#8a6238", 6)
    sketch.oval(14, 49, 8, 6, "#5d7f78")
    back, front = (
        curve((26, 44), (14, 62), (18, 86), (8, 103)),
        curve((50, 102), (46, 64), (40, 46)),
    )
    sketch.polygon([*back, *curve((8, 103), (30, 109), (50, 102)), *front], "#a32f32")
    sketch.polygon([(36, 48), *curve((34, 60), (30, 86), (33, 106)), *front], "#d9493b")
    sketch.line(curve((35, 54), (45, 70), (56, 62)), "#e2573f", 8)
    sketch.oval(59, 61, 3.4, 3.6, "#f3c79b")
    hood = (
        *curve((14, 30), (32, 16), (46, 22), (46, 36)),
        *curve((46, 36), (42, 56), (20, 52), (22, 36)),
    )
    sketch.polygon(hood, "#c63d37")
    sketch.oval(40, 37, 5.6, 8, "#531a22")
    sketch.oval(42, 38, 3.8, 6, "#f3c79b")
    return sketch.done()


def lantern(_rng: Generator) -> Image.Image:
    sketch = Sketch(20, 36)
    sketch.line([(10, 0), (10, 10)], "#3a2c25", 1.2)
    sketch.polygon([(4, 14), (16, 14), (14.5, 30), (5.5, 30)], "#ffd98a")
    sketch.oval(10, 23, 3, 5, "#fffdf0")
    sketch.polygon([(10, 7), (18, 15), (2, 15)], "#4a3628")
    sketch.box(4, 29, 12, 3, "#4a3628", 1)
    return sketch.done()


def rock(rng: Generator) -> Image.Image:
    sketch = Sketch(96, 60)
    sketch.polygon([(3, 56), (10, 27), (32, 7), (60, 4), (83, 23), (93, 56), (50, 59)], "#6d717d")
    sketch.polygon([(10, 27), (32, 7), (60, 4), (83, 23), (58, 28), (36, 24)], "#a4a6a8")
    sketch.polygon([(58, 28), (83, 23), (93, 56), (62, 58)], "#888b92")
    for x, y in rng.normal((36, 15), (9, 3), (36, 2)):
        sketch.oval(x, y, 4, 2, mix("#4f7f49", "#86b064", rng.random()))
    for x in rng.uniform(6, 90, 34):
        color = mix("#35604a", "#6c9c5a", rng.random())
        sketch.blade((x, 60), (x + rng.normal() * 3, rng.uniform(42, 52)), 2.4, color)
    return sketch.done()


def fern(rng: Generator) -> Image.Image:
    sketch = Sketch(300, 190)
    for lean in (-1, 1, -0.7, 0.72, -0.38, 0.4, 0.05):
        tall = 180 - 75 * abs(lean) ** 1.5
        tip = 150 + 142 * lean, 195 - tall
        stem = curve(
            (150, 190), (150 + 45 * lean, 150 - tall * (0.6 + 0.45 * abs(lean))), tip, steps=24
        )
        color = mix("#2d5c45", "#5f9a58", rng.random())
        sketch.line(stem, color, 1.6)
        for step, (root, along) in enumerate(zip(stem, np.gradient(stem, axis=0), strict=True)):
            along = along / np.hypot(*along) * 24 * np.sin(np.pi * (step / 24) ** 0.7)
            for side in (-1, 1) if step > 2 else ():
                leaf = along[::-1] * (side, -side) + along * 0.45
                sketch.blade(root, root + leaf, 5.5 - step / 8, color, 0.5)
    return sketch.done()


def mushrooms(_rng: Generator) -> Image.Image:
    sketch = Sketch(56, 40)
    for x, tall, cap in ((26, 26, 12), (10, 14, 8), (44, 17, 9), (34, 8, 5)):
        y = 40 - tall
        sketch.line(curve((x - 2, 40), (x + 2, y + tall / 2), (x, y)), "#d5efe8", cap / 3.6)
        dome = curve((x - cap, y), (x - cap, y - cap * 1.1), (x + cap, y - cap * 1.1), (x + cap, y))
        sketch.polygon(dome, "#4fe3dc")
        sketch.oval(x, y, cap, cap / 6, "#c9fff4")
        sketch.oval(x - cap / 3, y - cap / 2, cap / 6, cap / 8, "#f0fffc")
    return sketch.done()


def spark(_rng: Generator) -> Image.Image:
    away = np.hypot(*np.mgrid[-1:1:48j, -1:1:48j])
    return veil(
        "#ffffff", np.clip(np.exp(-((away * 9) ** 2)) + 0.45 * (1 - away).clip(0) ** 3, 0, 1)
    )
