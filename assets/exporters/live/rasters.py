"""The renderer's pictures as frames, at the resolution at which the scene shows them."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from assets.exporters.baking.images import MAX_IMAGE_SIDE, pieces
from assets.exporters.live.model import Frame, Playback
from assets.exporters.live.pictures import PictureStore, Raster
from render.art.drawable import Stamp, Twin
from render.art.pictures import Bitmap, Picture, resized
from render.geometry import Affine, Box, Rect
from render.scene import Rgba8, Stage

_DOUBLED_PIXELS, _MOST_PIXELS = 1 << 18, 1 << 23
"""Vector art up to the first size is drawn twice as fine as it shows, so that it can be zoomed."""
_WHOLE = Box(0, 0, 1, 1)


class Usage(NamedTuple):
    """How an entity shows its pictures."""

    name: str
    scale: float
    """The most pixels of the screen that the scene gives to one of the entity's."""
    normals: Twin | None = None
    emission: Twin | None = None
    alone: bool = False
    """Each frame is a whole picture."""
    video: Playback | None = None
    """What plays in that picture."""
    doubled: bool = True
    """Small vector art may be twice as fine as it shows."""


class Rasteriser:
    """Makes each picture's pixels once for each size, and hands them to `pictures`."""

    def __init__(self, pictures: PictureStore, stage: Stage) -> None:
        self._pictures, self._stage = pictures, stage
        self._raster = lru_cache(maxsize=None)(self._make)

    def raster(self, picture: Picture, usage: Usage, widest: float | None = None) -> Raster:
        """At the picture's own size, or a mipmap for the `widest` that the entity draws it."""
        scale: tuple[float, float] = 1, 1
        if widest and not picture.scalable:
            scale = self._scale(picture, [widest * usage.scale / picture.box.size[0]] * 2, usage)
        return self._raster(picture, scale, usage.normals, usage.emission)[0]

    def frames(self, stamp: Stamp, usage: Usage, crop: Box = _WHOLE) -> Iterator[Frame]:
        """One, unless it is too large for a texture. `crop` is a part of the unit square."""
        picture, placement = stamp
        shown = Affine.onto(picture.box)
        placement = placement @ (shown @ Affine.onto(crop)).inverted()
        scale = self._scale(picture, [each * usage.scale for each in placement.stretch], usage)
        raster, to_box = self._raster(picture, scale, usage.normals, usage.emission)
        whole = Rect(0, 0, *raster.pixels.shape[1::-1])
        wanted = whole
        if crop != _WHOLE:
            wanted = (to_box.inverted() @ shown).box(crop).grown(-1e-3).rounded_out()
        for part in [wanted] if usage.alone else pieces(wanted, MAX_IMAGE_SIDE):
            matrix = placement @ to_box @ Affine(tx=part.x0, ty=part.y0)
            own = raster if part == whole else raster.cut(*part)
            own = own._replace(video=usage.video)
            yield self._pictures.frame(usage.name, own, matrix, usage.alone)

    def _scale(self, picture: Picture, shown: list[float], usage: Usage) -> tuple[float, float]:
        if picture.scalable:
            area = math.prod(picture.box.size) * max(shown) ** 2
            wanted = max(shown) * (2 if usage.doubled and area <= _DOUBLED_PIXELS else 1)
            wanted = 2 ** (round(2 * math.log2(max(wanted, 1e-3))) / 2)
            return (min(wanted, math.sqrt(_MOST_PIXELS / math.prod(picture.box.size))),) * 2
        # As the renderer's mipmaps: halved below 62%, and pixel art below 31%.
        halvings = (int(max(0.3 - math.log2(max(each, 1e-3)), 0)) for each in shown)
        smooth, mipmaps = self._smooth(picture), self._stage.mipmaps
        across, down = (0.5 ** (n * (mipmaps and (n > 1 or smooth))) for n in halvings)
        return across, down

    def _smooth(self, picture: Picture) -> bool:
        return (picture.sampling or self._stage.sampling) == "linear"

    def _make(
        self, picture: Picture, scale: tuple[float, float], *twins: Twin | None
    ) -> tuple[Raster, Affine]:
        """With the matrix from its pixels to the picture's own."""
        own = picture.box.size
        if isinstance(picture, Bitmap) and not picture.scalable:
            width, height = (max(round(side * by), 1) for side, by in zip(own, scale, strict=True))
            pixels = _shrunk(picture.straight, (width, height))
            to_box = Affine(own[0] / width, 0, 0, own[1] / height)
        else:
            to_box = Affine(1 / scale[0], 0, 0, 1 / scale[1])
            rect = to_box.inverted().box(picture.box).rounded_out().grown(picture.soft)
            drawn = Image.frombytes("RGBa", rect.size, picture.pixels(scale, rect).tobytes())
            pixels, to_box = (
                np.asarray(drawn.convert("RGBA")),
                to_box @ Affine(tx=rect.x0, ty=rect.y0),
            )
        normals, emission = (twin and self._like(pixels, twin(picture), scale) for twin in twins)
        smooth = self._smooth(picture) or scale != (1, 1)
        return Raster(pixels, smooth, normals, emission), to_box

    def _like(self, art: Rgba8, twin: Picture, scale: tuple[float, float]) -> Rgba8:
        """A twin's pixels, laid out as the art's."""
        pixels = self._make(twin, scale if twin.scalable else (1, 1), None, None)[0].pixels
        if pixels.shape == art.shape:
            return pixels
        return np.dstack([resized(pixels, (art.shape[1], art.shape[0]))[..., :3], art[..., 3]])


def _shrunk(straight: Rgba8, size: tuple[int, int]) -> Rgba8:
    if straight.shape[1::-1] == size:
        return straight
    image = Image.fromarray(np.ascontiguousarray(straight))
    return np.asarray(image.resize(size, Image.Resampling.BOX))
