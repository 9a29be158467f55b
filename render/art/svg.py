"""SVG drawings as pictures."""

from functools import cached_property, lru_cache
from threading import get_ident

import numpy as np
from PIL import Image
from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from render.art.pictures import Bitmap, Region
from render.geometry import Box, Rect
from render.gpu import gui_application
from render.scene.sources import AssetError, Drawing, Rgba8


class SvgPicture(Bitmap):
    """A part of a drawing, rasterised anew for each scale. Its edges meet like a bitmap's."""

    scalable = True

    def __init__(self, drawing: Drawing, region: Region | None = None) -> None:
        self._drawing = drawing
        self._x, self._y, width, height = region or (0, 0, *drawing.size)
        self.box, self.sampling = Box(0, 0, width, height), "linear"
        self._renderer = _renderer(drawing, get_ident())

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
        width, height = self._drawing.size
        x, y = -self._x * across - rect.x0, -self._y * down - rect.y0
        return _painted(self._renderer, rect.size, QRectF(x, y, width * across, height * down))


def _painted(renderer: QSvgRenderer, size: tuple[int, int], place: QRectF) -> Rgba8:
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    image = QImage(pixels.data, *size, QImage.Format.Format_RGBA8888_Premultiplied)
    with QPainter(image) as painter:
        painter.setClipRect(place)
        renderer.render(painter, place)
    return pixels


@lru_cache(maxsize=8)
def _renderer(drawing: Drawing, _thread: int) -> QSvgRenderer:
    """The tiles of one drawing share it."""
    if b"<text" in drawing.svg:
        gui_application()
    renderer = QSvgRenderer(QByteArray(drawing.svg))
    if not renderer.isValid():
        raise AssetError("Qt cannot draw this SVG")
    return renderer
