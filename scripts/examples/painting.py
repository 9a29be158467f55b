"""Smooth shapes, gradients and noise."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw

FINE = 4


def rgba(color):
    return np.array(ImageColor.getcolor(color, "RGBA"), float)


def mix(first, second, share):
    return tuple(round(c) for c in rgba(first) + (rgba(second) - rgba(first)) * share)


def ramp(values, stops):
    """Colours for an array of numbers, from {number: colour}."""
    colors = np.array([rgba(color) for color in stops.values()])
    return np.stack([np.interp(values, list(stops), lane) for lane in colors.T], axis=-1)


def smoothstep(low, high, values):
    share = np.clip((values - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def noise(rng, size, cell, octaves=4):
    """[row, column] around 0, with blobs of about `cell` pixels. It tiles."""
    width, height = size
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))
    weights = sum(np.exp(-((frequency * cell / 2**n) ** 2)) / 4**n for n in range(octaves))
    weights[0, 0] = 0
    field = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(height, width))) * weights, (height, width))
    return field / field.std()


def picture(pixels):
    pixels = np.rint(np.clip(pixels, 0, 255)).astype(np.uint8)
    return Image.fromarray(pixels * (pixels[..., 3:] > 0))


def veil(color, alpha):
    """One colour with an opacity, in 0..1, for each pixel."""
    return picture(np.dstack([np.broadcast_to(rgba(color)[:3], (*alpha.shape, 3)), alpha * 255]))


class Sketch:
    """Draws large, and gives the picture with smooth edges."""

    def __init__(self, width, height):
        self._image = Image.new("RGBA", (width * FINE, height * FINE))
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points, color):
        self._draw.polygon(_fine(points), color)

    def box(self, x, y, width, height, color, radius=0):
        corners = _fine([(x, y), (x + width, y + height)])
        self._draw.rounded_rectangle(corners, radius * FINE, color)

    def oval(self, x, y, across, down, color):
        self._draw.ellipse(_fine([(x - across, y - down), (x + across, y + down)]), color)

    def ring(self, x, y, radius, color, width):
        corners = _fine([(x - radius, y - radius), (x + radius, y + radius)])
        self._draw.ellipse(corners, None, color, round(width * FINE))

    def line(self, points, color, width=1):
        self._draw.line(_fine(points), color, max(1, round(width * FINE)), "curve")

    def blade(self, root, tip, width, color, bend=0.25):
        """A leaf or a blade of grass."""
        (x, y), (tip_x, tip_y) = root, tip
        knee = x + (tip_x - x) * bend, y + (tip_y - y) * (1 - bend)
        spine = curve(root, knee, tip)
        along = np.gradient(spine, axis=0)
        across = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
        across *= width / 2 * (1 - np.linspace(0, 1, len(spine))[:, None] ** 2)
        self.polygon([*(spine + across), *(spine - across)[::-1]], color)

    def done(self):
        return self._image.convert("RGBa").reduce(FINE).convert("RGBA")


def curve(*controls, steps=14):
    """Points along a Bézier curve."""
    points = np.array(controls, float)[:, None].repeat(steps, axis=1)
    share = np.linspace(0, 1, steps)[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - share) + points[1:] * share
    return points[0]


def _fine(points):
    return [(x * FINE, y * FINE) for x, y in points]
