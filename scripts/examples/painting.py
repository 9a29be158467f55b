"""Smooth shapes, gradients and noise."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

Array = NDArray[Any]
Color = str | tuple[int, ...]
Point = tuple[Any, Any] | Array
Points = Iterable[Point]
FINE = 4


def rgba(color: Color) -> Array:
    return np.array(ImageColor.getcolor(color, "RGBA"), float)


def mix(first: Color, second: Color, share: float) -> tuple[int, ...]:
    return tuple(round(c) for c in rgba(first) + (rgba(second) - rgba(first)) * share)


def ramp(values: Array | float, stops: Mapping[float, Color]) -> Array:
    """Colours for an array of numbers, from {number: colour}."""
    colors = np.array([rgba(color) for color in stops.values()])
    return np.stack([np.interp(values, list(stops), lane) for lane in colors.T], axis=-1)


def smoothstep(low: float, high: float, values: Array) -> Array:
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def noise(rng: Generator, size: tuple[int, int], cell: float, octaves: int = 4) -> Array:
    """[row, column] around 0, with blobs of about `cell` pixels. It tiles."""
    width, height = size
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    weights = np.sum([np.exp(-((frequency * cell / 2**n) ** 2)) / 4**n for n in range(octaves)], 0)
    weights[0, 0] = 0
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(height, width))) * weights, (height, width))
    return field / field.std()


def picture(pixels: Array) -> Image.Image:
    pixels = np.rint(np.clip(pixels, 0, 255)).astype(np.uint8)
    return Image.fromarray(pixels * (pixels[..., 3:] > 0))


def veil(color: Color, alpha: Array) -> Image.Image:
    """One colour with an opacity, in 0..1, for each pixel."""
    return picture(np.dstack([np.broadcast_to(rgba(color)[:3], (*alpha.shape, 3)), alpha * 255]))


class Sketch:
    """Draws large, and gives the picture with smooth edges."""

    def __init__(self, width: int, height: int) -> None:
        self._image = Image.new("RGBA", (width * FINE, height * FINE))
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Points, color: Color) -> None:
        self._draw.polygon(_fine(points), color)

    def box(
        self, x: float, y: float, width: float, height: float, color: Color, radius: float = 0
    ) -> None:
        corners = _fine([(x, y), (x + width, y + height)])
        self._draw.rounded_rectangle(corners, radius * FINE, color)

    def oval(self, x: float, y: float, across: float, down: float, color: Color) -> None:
        self._draw.ellipse(_fine([(x - across, y - down), (x + across, y + down)]), color)

    def ring(self, x: float, y: float, radius: float, color: Color, width: float) -> None:
        corners = _fine([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(corners, None, color, round(width * FINE))

    def line(self, points: Points, color: Color, width: float = 1) -> None:
        self._draw.line(_fine(points), color, max(1, round(width * FINE)), "curve")

    def blade(
        self, root: Point, tip: Point, width: float, color: Color, bend: float = 0.25
    ) -> None:
        """A leaf or a blade of grass."""
        (x, y), (tip_x, tip_y) = root, tip
        knee = x + (tip_x - x) * bend, y + (tip_y - y) * (1 - bend)
        spine = curve(root, knee, tip)
        along = np.gradient(spine, axis=0)
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        across *= width / 2 * (1 - np.linspace(0, 1, len(spine))[:, None] ** 2)
        self.polygon([*(spine + across), *(spine - across)[::-1]], color)

    def done(self) -> Image.Image:
        return self._image.convert("RGBa").reduce(FINE).convert("RGBA")


def curve(*controls: Point, steps: int = 14) -> Array:
    """Points along a Bézier curve."""
    points = np.array(controls, float)[:, None].repeat(steps, axis=1)
    share = np.linspace(0, 1, steps)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - share) + points[1:] * share
    return points[0]


def _fine(points: Points) -> list[tuple[float, float]]:
    return [(x * FINE, y * FINE) for x, y in points]
