"""What overlays and tools draw with."""

from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from editor import theme
from editor.viewport.tool import Handle, Point
from render.geometry import Affine, Box, Rect

HANDLE_RADIUS = 4.5
OVERLAY_DARK = QColor(16, 18, 22)
"""Overlays lie on the user's art, so their dark and light do not follow the theme."""
OVERLAY_LIGHT = QColor(245, 246, 250)


def pen(color: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
    """Its width is in logical pixels, so map shapes to the widget before drawing them.

    A cosmetic pen would be half as wide at 200%. A string names a theme colour.
    """
    made = QPen(theme.color(color) if isinstance(color, str) else color, width)
    if dashed:
        made.setStyle(Qt.PenStyle.DashLine)
    return made


def qt_transform(matrix: Affine) -> QTransform:
    return QTransform(*matrix)


def qt_rect(box: Box | Rect) -> QRectF:
    return QRectF(box.x0, box.y0, *box.size)


def polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points])


def corners(box: Box, matrix: Affine) -> list[Point]:
    x0, y0, x1, y1 = box
    return [matrix.point(*corner) for corner in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]


def draw_handle(painter: QPainter, handle: Handle) -> None:
    (x, y), r = handle.position, HANDLE_RADIUS
    painter.setPen(pen(OVERLAY_DARK))
    painter.setBrush(QColor(handle.color) if handle.color else theme.color("handle"))
    if handle.shape == "square":
        painter.drawRect(QRectF(x - r + 1, y - r + 1, 2 * r - 2, 2 * r - 2))
    elif handle.shape == "circle":
        painter.drawEllipse(QPointF(x, y), r, r)
    else:
        r += 1.5
        painter.drawPolygon(polygon([(x - r, y), (x, y - r), (x + r, y), (x, y + r)]))


def draw_label(painter: QPainter, position: Point, text: str, align: float = 0.0) -> None:
    """Light text on a dark tag. `align` is the share of its width left of `position`."""
    ratio = painter.device().devicePixelRatioF()
    tag = _tag(text, painter.font().toString(), ratio)
    left, top = round(position[0] * ratio - tag.width() * align), round(position[1] * ratio)
    painter.drawPixmap(QPointF(left / ratio, top / ratio), tag)


@lru_cache(maxsize=256)
def _tag(text: str, font_name: str, ratio: float) -> QPixmap:
    """On OpenGL, Qt draws a picture far sooner than a box and its letters."""
    font = QFont()
    font.fromString(font_name)
    metrics = QFontMetrics(font)
    area = QRectF(0, 0, metrics.horizontalAdvance(text) + 10, metrics.height() + 4)
    tag = QPixmap((area.size() * ratio).toSize())
    tag.setDevicePixelRatio(ratio)
    tag.fill(QColor(16, 18, 22, 200))
    with QPainter(tag) as painter:
        painter.setFont(font)
        painter.setPen(OVERLAY_LIGHT)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
    return tag
