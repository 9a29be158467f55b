"""SVG drawings as pictures."""

import math
from functools import cached_property, lru_cache
from threading import get_ident

import numpy as np
from PIL import Image
from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer, QtSvg

from render.art.pictures import Bitmap, Region
from render.geometry import Box, Rect
from render.gpu import gui_application
from render.scene.sources import AssetError, Drawing, Rgba8

BUFFERED_PIXELS = 1 << 23
"""Qt buffers all of a masked or filtered element, however little of it shows. A drawing that has
one is therefore rasterised whole, at no more than this, and its tiles are cut from that."""
_LARGEST_BUFFER = 1 << 25
"""Qt leaves out an element that needs twice this, as one that reaches far past the page may."""
_RGBA = QImage.Format.Format_RGBA8888_Premultiplied
_NATIVE = QImage.Format.Format_ARGB32_Premultiplied
"""Qt fills paths several times as fast in this order of bytes, but may give text colour fringes."""
_TILES_AT_ONCE = 12
"""Qt goes through all of a drawing, however small the part that is wanted."""


class SvgPicture(Bitmap):
    """A part of a drawing, rasterised anew for each scale. Its edges meet like a bitmap's."""

    scalable = True
    tile_side = 256
    """Its pixels are dear, and smaller tiles reach less far past the view."""

    def __init__(self, drawing: Drawing, region: Region | None = None) -> None:
        self._drawing = drawing
        self._x, self._y, width, height = region or (0, 0, *drawing.size)
        self.box, self.sampling = Box(0, 0, width, height), "linear"
        self._renderer, self._most_pixels = _loaded(drawing, get_ident())
        self.tiles_at_once = 1 if drawing.buffered else _TILES_AT_ONCE

    @cached_property
    def straight(self) -> Rgba8:  # type: ignore[override]
        """At its own size."""
        size = int(self.box.x1), int(self.box.y1)
        image = Image.frombuffer("RGBa", size, self.pixels((1, 1), Rect(0, 0, *size)).tobytes())
        return np.asarray(image.convert("RGBA"))

    def cut(self, region: Region) -> "SvgPicture":
        x, y, width, height = region
        return SvgPicture(self._drawing, (self._x + x, self._y + y, width, height))

    def alpha_at(self, u: float, v: float, scale: tuple[float, float] = (1, 1)) -> float:
        width, height = (max(round(side * scale[0]), 1) for side in self.box.size)
        x, y = int(u * width), int(v * height)
        return float(self._part((width, height), Rect(x, y, x + 1, y + 1))[0, 0, 3]) / 255

    def _part(self, size: tuple[int, int], rect: Rect) -> Rgba8:
        across, down = size[0] / self.box.x1, size[1] / self.box.y1
        width, height = self._drawing.size[0] * across, self._drawing.size[1] * down
        place = QRectF(-self._x * across - rect.x0, -self._y * down - rect.y0, width, height)
        is_plain = not (self._drawing.buffered or b"<text" in self._drawing.svg)
        image = QImage(*rect.size, _NATIVE if is_plain else _RGBA)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if self._drawing.buffered:
                shrink = min(math.sqrt(self._most_pixels / (width * height)), 1)
                whole = max(round(width * shrink), 1), max(round(height * shrink), 1)
                painter.drawImage(place, _whole(self._renderer, *whole))
            else:
                painter.setClipRect(place)
                self._renderer.render(painter, place)
        image.convertTo(_RGBA)
        return np.array(image.constBits(), np.uint8).reshape(*rect.size[::-1], 4)


@lru_cache(maxsize=2)
def _whole(renderer: QSvgRenderer, width: int, height: int) -> QImage:
    image = QImage(width, height, _NATIVE)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(image.rect()))
    return image


@lru_cache(maxsize=8)
def _loaded(drawing: Drawing, _thread: int) -> tuple[QSvgRenderer, float]:
    """The parts of one drawing share its renderer. Also gives its largest whole raster."""
    if b"<text" in drawing.svg:
        gui_application()
    renderer = QSvgRenderer()
    # Otherwise Qt leaves out what a deep zoom makes large. The reader has bounded the drawing.
    renderer.setOptions(QtSvg.Option.AssumeTrustedSource)
    if not renderer.load(QByteArray(drawing.svg)):
        raise AssetError("Qt cannot draw this SVG")
    boxes = [renderer.viewBoxF()] + [
        renderer.transformForElement(name).mapRect(renderer.boundsOnElement(name))
        for name in drawing.buffered
    ]
    areas = [max(box.width() * box.height(), 1e-12) for box in boxes]
    return renderer, min(BUFFERED_PIXELS, _LARGEST_BUFFER * areas[0] / max(areas))
