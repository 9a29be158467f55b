"""Twins: pictures with the shape of another, whose colours say how it takes light."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image as Pillow

from render.art.pictures import AnalyticShape, Bitmap, Picture, VectorPicture, resized
from render.art.resources import Resources
from render.geometry import Rect
from render.scene.sources import AssetError, AssetPending, Rgba8

Recolor = Callable[[Rgba8, Rgba8 | None], Rgba8]
"""A twin's straight pixels, from the art's and from the map's, if there is one, of equal size."""
_LARGEST_RASTER, _FINEST_RASTER = 2048, 2


def optional_bitmap(resources: Resources, path: str, as_data: bool) -> tuple[Bitmap | None, str]:
    """An image that its user can do without, or else the error. It is None while it loads."""
    try:
        picture = resources.picture(path, as_data=as_data)
    except AssetPending:
        return None, ""
    except AssetError as error:
        return None, str(error)
    if isinstance(picture, Bitmap):
        return picture, ""
    if isinstance(picture, VectorPicture):
        return resources.kept((picture, "raster"), lambda: Bitmap(_raster(picture))), ""
    return None, f"{path}: a view cannot serve here"


class Twins:
    """Makes the twin of each picture on first use, and keeps it as long as the picture lives.

    The map is laid out as the art's image is, so a frame or a tile takes the same part of both.
    """

    def __init__(self, resources: Resources, recolor: Recolor, map: Bitmap | None) -> None:
        self._resources, self._recolor, self._map = resources, recolor, map
        self._made: WeakKeyDictionary[Picture, Picture] = WeakKeyDictionary()

    def __call__(self, picture: Picture) -> Picture:
        if picture not in self._made:
            self._made[picture] = self._resources.register(self._make(picture))
        return self._made[picture]

    def _make(self, picture: Picture) -> Picture:
        art = picture.straight if isinstance(picture, Bitmap) else _raster(picture)
        pixels = self._map.straight if self._map else None
        if pixels is not None and isinstance(picture, Bitmap) and picture.recut:
            pixels = picture.recut(pixels)
        elif pixels is not None:
            height, width = map(max, art.shape[:2], pixels.shape[:2])
            art, pixels = (resized(each, (width, height)) for each in (art, pixels))
        twin = self._recolor(art, pixels)
        if isinstance(picture, AnalyticShape):
            return AnalyticShape(picture.oval, twin)
        return Bitmap(twin, picture.sampling)


def _raster(picture: Picture) -> Rgba8:
    """Straight pixels of all of its box."""
    x0, y0, x1, y1 = picture.box
    finest = _FINEST_RASTER if picture.scalable else 1
    scale = min(finest, _LARGEST_RASTER / max(*picture.box.size, 1))
    left, top = round(x0 * scale), round(y0 * scale)
    rect = Rect(left, top, max(round(x1 * scale), left + 1), max(round(y1 * scale), top + 1))
    pixels = picture.pixels((scale, scale), rect).tobytes()
    return np.asarray(Pillow.frombytes("RGBa", rect.size, pixels).convert("RGBA"))
