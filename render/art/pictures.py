"""What quads show: bitmaps, vector art and live textures."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image as Pillow

from render.canvas import Image
from render.geometry import Box, Rect
from render.scene.fields import Sampling
from render.scene.sources import Rgba8

Region = tuple[int, int, int, int]
"""x, y, width and height."""
_BAND_PIXELS = 1 << 18
_PLAIN = "CMYK"
"""The mode in which Pillow shares an array's memory, and treats four channels alike."""


class Picture(ABC):
    """Immutable. `Resources.register` gives it the `id` by which quads name it."""

    id: int = -1
    box: Box
    """In its own pixels. A quad's unit square shows exactly this."""
    sampling: Sampling | None = None
    """None: the stage's."""
    opaque = False
    """All of `box` is."""
    soft = False
    """Its edge is smoothed, and so reaches a little past `box`."""
    scalable = False
    """It has more to show the larger it is drawn."""
    fleeting = False
    """It is soon replaced, so it takes no room on the atlas's pages."""
    tile_side = 2048
    """In pixels, with a tile's border."""
    tiles_at_once = 1
    """Where it is tiled, up to this many tiles each way are cut from one call of `pixels`."""

    @abstractmethod
    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        """The part `rect` of the picture at a scale, premultiplied."""

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        """At a point of the unit square."""
        x0, y0, x1, y1 = self.box
        x, y = int((x0 + u * (x1 - x0)) * scale[0] // 1), int((y0 + v * (y1 - y0)) * scale[1] // 1)
        return float(self.pixels(scale, Rect(x, y, x + 1, y + 1))[0, 0, 3]) / 255


class VectorPicture(Picture):
    """Rasterised anew for each scale, in tiles where it is large. It is clear outside `box`."""

    sampling = "linear"
    soft = scalable = True
    tile_side = 512


class Bitmap(Picture):
    """Its edge pixels continue outside `box`, so neighbours meet without a seam."""

    origins: tuple[Rgba8, ...] = ()
    """The images that it was cut from, kept so that their identities stay unique."""
    recut: Callable[[Rgba8], Rgba8] | None = None
    """Cuts another image as it was cut from its own. None if it is all of that."""

    def __init__(self, straight: Rgba8, sampling: Sampling | None = None) -> None:
        self.box = Box(0, 0, straight.shape[1], straight.shape[0])
        self.sampling = sampling
        self.straight = straight
        self.opaque = bool(straight[..., 3].min() == 255)
        self._scaled: tuple[tuple[int, int], Rgba8] | None = None

    @property
    def size(self) -> tuple[int, int]:
        return self.straight.shape[1], self.straight.shape[0]

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        size = round(self.box.x1 * scale[0]), round(self.box.y1 * scale[1])
        inside = rect.intersect(Rect(0, 0, *size))
        margins = (
            (inside.y0 - rect.y0, rect.y1 - inside.y1),
            (inside.x0 - rect.x0, rect.x1 - inside.x1),
        )
        return np.pad(self._part(size, inside), (*margins, (0, 0)), mode="edge")

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        height, width = self.straight.shape[:2]
        row, column = min(int(v * height), height - 1), min(int(u * width), width - 1)
        return float(self.straight[row, column, 3]) / 255

    def cut(self, region: Region) -> "Bitmap":
        x, y, width, height = region
        return self.changed(lambda pixels: pixels[y : y + height, x : x + width])

    def changed(self, change: Callable[[Rgba8], Rgba8]) -> "Bitmap":
        """A bitmap made from its pixels."""
        made, recut, size = Bitmap(change(self.straight), self.sampling), self.recut, self.size
        made.recut = lambda other: change(recut(other) if recut else resized(other, size))
        return made

    def _part(self, size: tuple[int, int], rect: Rect) -> Rgba8:
        """Of the whole picture at this size, premultiplied."""
        part = self._at(size)[rect.y0 : rect.y1, rect.x0 : rect.x1]
        if rect.size == size:
            self._scaled = None  # only a picture that is cut into tiles is asked again
        return part

    def _at(self, size: tuple[int, int]) -> Rgba8:
        if self.opaque and size == self.box.size:
            return self.straight
        if self._scaled is None or self._scaled[0] != size:
            self._scaled = size, _premultiplied(self.straight, size, self.opaque)
        return self._scaled[1]


class AnalyticShape(Bitmap):
    """White, cut to a rectangle or an ellipse by the shader, with a smooth edge at any scale."""

    soft = True

    def __init__(self, oval: bool, straight: Rgba8 | None = None) -> None:
        super().__init__(np.full((1, 1, 4), 255, np.uint8) if straight is None else straight)
        self.oval, self.opaque = oval, not oval


class LivePicture(Picture):
    """What a view drew. It exists only on the GPU, so picking takes it as opaque."""

    def __init__(self, image: Image, sampling: Sampling | None = None) -> None:
        self.box = Box(0, 0, *image.rect.size)
        self.image, self.sampling = image, sampling

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        return np.full((*rect.size[::-1], 4), 255, np.uint8)


def _premultiplied(straight: Rgba8, size: tuple[int, int], opaque: bool) -> Rgba8:
    """At a size no larger than its own. A large picture is narrowed in bands, on all cores."""
    height, width = straight.shape[:2]
    narrowed = np.zeros((height, size[0], 4), np.uint8)
    rows = max(_BAND_PIXELS // width, 1)

    def narrow(top: int) -> None:
        band = np.ascontiguousarray(straight[top : top + rows])
        image = _wrapped(band, _PLAIN if opaque else "RGBA")
        if opaque or image.getbbox():
            image = image if opaque else image.convert("RGBa")
            narrowed[top : top + rows] = _averaged(image, (size[0], len(band)))

    if height <= rows:
        narrow(0)
    else:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(narrow, range(0, height, rows)))
    return narrowed if height == size[1] else _averaged(_wrapped(narrowed, _PLAIN), size)


def _wrapped(pixels: Rgba8, mode: str) -> Pillow.Image:
    """Without a copy."""
    return Pillow.frombuffer(mode, pixels.shape[1::-1], pixels, "raw", mode, 0, 1)


def _averaged(image: Pillow.Image, size: tuple[int, int]) -> Rgba8:
    if image.width % size[0] or image.height % size[1]:
        return np.asarray(image.resize(size, Pillow.Resampling.BOX))
    return np.asarray(image.reduce((image.width // size[0], image.height // size[1])))


def resized(straight: Rgba8, size: tuple[int, int]) -> Rgba8:
    if straight.shape[1::-1] == size:
        return straight
    image = Pillow.fromarray(np.ascontiguousarray(straight))
    return np.asarray(image.resize(size, Pillow.Resampling.BILINEAR))
