"""Pictures that QPainter draws."""

from abc import abstractmethod

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from render.art.drawable import Drawable, Stamp
from render.art.pictures import VectorPicture
from render.geometry import Affine, Box, Rect
from render.scene import Rgba8, parse_color


class PaintedPicture(VectorPicture):
    """Vector art that a `QPainter` rasterises."""

    @abstractmethod
    def paint(self, painter: QPainter, area: Box) -> None:
        """In the picture's own space: at least all that reaches into `area`."""

    def pixels(self, scale: tuple[float, float], rect: Rect) -> Rgba8:
        width, height = rect.size
        pixels = np.zeros((height, width, 4), np.uint8)
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
        across, down = scale
        area = Box(rect.x0 / across, rect.y0 / down, rect.x1 / across, rect.y1 / down)
        with QPainter(image) as painter:
            painter.setRenderHints(_SMOOTH)
            painter.setTransform(QTransform(across, 0, 0, down, -rect.x0, -rect.y0))
            self.paint(painter, area)
        return pixels

    def drawable(self, x: float, y: float, layout: Box) -> Drawable:
        """With the picture's origin at a point of the entity."""
        drawable = Drawable(Stamp(self, Affine.onto(self.box).shifted(x, y)))
        drawable.layout = layout
        return drawable


_SMOOTH = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.TextAntialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.VerticalSubpixelPositioning
)


def qt_color(text: str) -> QColor:
    return QColor.fromRgbF(*parse_color(text))
