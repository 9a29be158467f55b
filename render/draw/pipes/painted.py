"""Pictures that QPainter draws."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from render.art.drawable import Drawable, Stamp
from render.art.pictures import VectorPicture
from render.geometry import NO_RECT, Affine, Box, Rect
from render.scene import Rgba8, parse_color


class PaintedPicture(VectorPicture):
    """Vector art that a `QPainter` rasterises."""

    dithered = False
    """It has gradients, which would show as bands."""

    @abstractmethod
    def paint(self, painter: QPainter, area: Box) -> None:
        """In the picture's own space: at least all that reaches into `area`."""

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        if not self.dithered:
            return self._painted(scale, rect)
        alike = rect.intersect(self.alike_columns(scale, rect))
        if alike.size[0] < 3:
            return _dithered(self._painted(scale, rect), rect)
        # The middle one of three, since Qt may leave a column at the image's edge a little thin.
        strip = self._painted(scale, alike._replace(x1=alike.x0 + 3))
        pixels = _dithered(strip[:, 1:2], rect)
        for side in rect.without(alike):
            columns = slice(side.x0 - rect.x0, side.x1 - rect.x0)
            pixels[:, columns] = _dithered(self._painted(scale, side), side)
        return pixels

    def alike_columns(self, scale: tuple[float, float], rect: Rect) -> Rect:
        """Whole columns of `rect` that are all the same, so that one can be painted for them."""
        return NO_RECT

    def drawable(self, x: float, y: float, layout: Box) -> Drawable:
        """With the picture's origin at a point of the entity."""
        drawable = Drawable(Stamp(self, Affine.onto(self.box).shifted(x, y)))
        drawable.layout = layout
        return drawable

    def _painted(self, scale: tuple[float, float], rect: Rect) -> NDArray[Any]:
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
        return pixels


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
    """By under a level, so a colour that bytes hold stays as it is. Tiles of a picture join up.

    `deep` may have one column, which then stands for all.
    """
    across = (np.arange(rect.x0, rect.x1) * 49471).astype(np.uint16)
    down = (np.arange(rect.y0, rect.y0 + _BAND) * (19 * 65536 // _BAND)).astype(np.uint16)
    noise = ((across + down[:, None]) >> 8) * _EACH_CHANNEL
    pixels = np.empty((*rect.size[::-1], 4), np.uint8)
    for top in range(0, len(deep), _BAND):  # a band stays in the processor's cache
        band = deep[top : top + _BAND]
        band -= band >> 8  # to 256 times the byte, so the noise carries into no other channel
        noisy = (band.view(np.uint64) + noise[: len(band), :, None]).view(np.uint16)
        np.right_shift(noisy, 8, out=pixels[top : top + _BAND], casting="unsafe")
    return pixels
