"""Pictures that QPainter draws."""

from abc import abstractmethod
from typing import Any

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from render.art.drawable import Drawable, Stamp
from render.art.pictures import VectorPicture
from render.geometry import Affine, Box, Rect
from render.scene import Rgba8, parse_color


class PaintedPicture(VectorPicture):
    """Vector art that a `QPainter` rasterises."""

    dithered = False
    """It has gradients, which would show as bands."""

    @abstractmethod
    def paint(self, painter: QPainter, area: Box) -> None:
        """In the picture's own space: at least all that reaches into `area`."""

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        width, height = rect.size
        number, format = _DEEP if self.dithered else _BYTES
        pixels = np.zeros((height, width, 4), number)
        image = QImage(pixels.data, width, height, format)
        across, down = scale
        area = Box(rect.x0 / across, rect.y0 / down, rect.x1 / across, rect.y1 / down)
        with QPainter(image) as painter:
            painter.setRenderHints(_SMOOTH)
            painter.setTransform(QTransform(across, 0, 0, down, -rect.x0, -rect.y0))
            self.paint(painter, area)
        return _dithered(pixels, rect) if self.dithered else pixels

    def drawable(self, x: float, y: float, layout: Box) -> Drawable:
        """With the picture's origin at a point of the entity."""
        drawable = Drawable(Stamp(self, Affine.onto(self.box).shifted(x, y)))
        drawable.layout = layout
        return drawable


_BYTES: tuple[Any, QImage.Format] = np.uint8, QImage.Format.Format_RGBA8888_Premultiplied
_DEEP: tuple[Any, QImage.Format] = np.uint16, QImage.Format.Format_RGBA64_Premultiplied
_BAND = 32
_EACH_CHANNEL = np.full(1, 0x0001_0001_0001_0001, np.uint64)
_SMOOTH = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.TextAntialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.VerticalSubpixelPositioning
)


def qt_color(text: str) -> QColor:
    return QColor.fromRgbF(*parse_color(text))


def _dithered(deep: Any, rect: Rect) -> Rgba8:
    """By under a level, so a colour that bytes hold stays as it is. Tiles of a picture join up."""
    across = (np.arange(rect.x0, rect.x1) * 49471).astype(np.uint16)
    down = (np.arange(rect.y0, rect.y0 + _BAND) * (19 * 65536 // _BAND)).astype(np.uint16)
    noise = (((across + down[:, None]) >> 8) * _EACH_CHANNEL).view(np.uint16).reshape(_BAND, -1, 4)
    pixels = np.empty(deep.shape, np.uint8)
    for top in range(0, len(deep), _BAND):  # a band stays in the processor's cache
        band = deep[top : top + _BAND]
        band -= band >> 8  # to 256 times the byte
        band += noise[: len(band)]
        np.right_shift(band, 8, out=pixels[top : top + _BAND], casting="unsafe")
    return pixels
