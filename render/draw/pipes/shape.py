"""Vector shapes."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPen,
    QRadialGradient,
    QTransform,
)

from render.art.drawable import Drawable
from render.art.resources import Resources
from render.draw.pipes.painted import PaintedPicture, qt_color
from render.geometry import NO_RECT, Box, Rect
from render.scene import NEGLIGIBLE, Gradient, PathStep, Shape, Stroke, parse_color

_MITER_LIMIT = 4.0
_CAPS = {
    "butt": Qt.PenCapStyle.FlatCap,
    "round": Qt.PenCapStyle.RoundCap,
    "square": Qt.PenCapStyle.SquareCap,
}
_JOINS = {
    "miter": Qt.PenJoinStyle.SvgMiterJoin,
    "round": Qt.PenJoinStyle.RoundJoin,
    "bevel": Qt.PenJoinStyle.BevelJoin,
}


def painted_shape(shape: Shape, resources: Resources) -> Drawable | None:
    picture = ShapePicture(shape)
    if min(picture.box.size) <= NEGLIGIBLE:
        return None
    x = y = 0.0
    if shape.kind not in ("polygon", "path"):
        x, y = -shape.anchor[0] * shape.size[0], -shape.anchor[1] * shape.size[1]
    x0, y0, x1, y1 = picture.frame
    resources.register(picture)
    return picture.drawable(
        x - picture.inset, y - picture.inset, Box(x0 + x, y0 + y, x1 + x, y1 + y)
    )


class ShapePicture(PaintedPicture):
    """The fill and stroke of a shape component."""

    def __init__(self, shape: Shape) -> None:
        self._shape = shape
        stroked = shape.stroke and shape.stroke.width > NEGLIGIBLE
        self._stroke = stroke = shape.stroke if stroked else None
        self.frame = Box(0, 0, *shape.size)
        """Of the outline, without the stroke."""
        if shape.kind in ("polygon", "path"):
            self.frame = _box(outline_of(shape).boundingRect())
        reach = stroke.width / 2 if stroke else 0.0
        self.inset = reach if shape.kind in ("rect", "roundedRect") else 0.0
        """Shifts the outline, so that a stroke's outer edge lies on the raster's grid."""
        box = self.frame.grown(reach)
        if stroke and stroke.cap == "square":
            box = self.frame.grown(reach * math.sqrt(2))
        if stroke and stroke.join == "miter" and shape.kind in ("arc", "polygon", "path"):
            stroker = QPainterPathStroker(_pen(stroke, dashed=False))
            box = box.union(_box(stroker.createStroke(outline_of(shape)).boundingRect()))
        self.box = Box(*(edge + self.inset for edge in box))
        self.dithered = isinstance(shape.fill, Gradient)
        self._plain = shape.kind == "rect" and stroke is None
        self.opaque = self._plain and all(parse_color(c)[3] == 1 for c in _fill_colors(shape))

    def alike_columns(self, scale: tuple[float, float], rect: Rect) -> Rect:
        """Those of a sky: a rectangle whose gradient runs straight down."""
        fill = self._shape.fill
        linear = isinstance(fill, Gradient) and fill.kind == "linear" and fill
        if not (self._plain and linear and linear.start[0] == linear.end[0]):
            return NO_RECT
        return rect._replace(x0=0, x1=math.floor(self.frame.x1 * scale[0]))

    def paint(self, painter: QPainter, area: Box) -> None:
        shape = self._shape
        brush = _brush(shape.fill, self.frame)
        if self._plain:
            # Qt's rasteriser has 16 bits for whole pixels, so a deep zoom must be cut first.
            x0, y0, x1, y1 = self.frame.intersect(area.grown(max(area.size)))
            painter.fillRect(QRectF(x0, y0, max(x1 - x0, 0), max(y1 - y0, 0)), brush)
            return
        painter.translate(self.inset, self.inset)
        outline = outline_of(shape)
        painter.fillPath(outline, brush)
        if self._stroke:
            painter.strokePath(outline, _pen(self._stroke))


def outline_of(shape: Shape) -> QPainterPath:
    """A rectangle, ellipse or arc starts at (0, 0), whatever its anchor."""
    path, rect = QPainterPath(), QRectF(0, 0, *shape.size)
    path.setFillRule(Qt.FillRule.WindingFill)
    start, end = shape.angles
    if shape.kind == "rect":
        path.addRect(rect)
    elif shape.kind == "roundedRect":
        radius = min(shape.corner_radius, min(shape.size) / 2)
        path.addRoundedRect(rect, radius, radius)
    elif shape.kind == "ellipse" or (shape.kind == "arc" and abs(end - start) >= 360):
        path.addEllipse(rect)
    elif shape.kind == "arc":
        path.arcMoveTo(rect, -(start % 360))
        path.arcTo(rect, -(start % 360), start - end)
        if shape.closed:
            path.lineTo(rect.center())
            path.closeSubpath()
    else:
        steps = shape.path if shape.kind == "path" else tuple(map(PathStep, shape.points))
        _follow(path, steps, shape.closed)
    return path


def _follow(path: QPainterPath, steps: tuple[PathStep, ...], closed: bool) -> None:
    for index, step in enumerate(steps):
        if index == 0 or step.move:
            if closed:
                path.closeSubpath()
            path.moveTo(*step.to)
        else:
            add = (path.lineTo, path.quadTo, path.cubicTo)[len(step.controls)]
            add(*(QPointF(*point) for point in (*step.controls, step.to)))
    if closed:
        path.closeSubpath()


def _box(rect: QRectF) -> Box:
    return Box(rect.left(), rect.top(), rect.right(), rect.bottom())


def _fill_colors(shape: Shape) -> list[str]:
    if isinstance(shape.fill, Gradient):
        return [stop.color for stop in shape.fill.stops]
    return [shape.fill or "#00000000"]


def _brush(fill: str | Gradient | None, frame: Box) -> QBrush:
    if fill is None:
        return QBrush()
    if isinstance(fill, str):
        return QBrush(qt_color(fill))
    stops = sorted(fill.stops, key=lambda stop: stop.offset)
    if fill.start == fill.end or frame.empty:
        return QBrush(qt_color(stops[-1].color))
    gradient: QLinearGradient | QRadialGradient = QLinearGradient(*fill.start, *fill.end)
    if fill.kind == "radial":
        gradient = QRadialGradient(*fill.start, math.dist(fill.start, fill.end))
    for index, stop in enumerate(stops):
        # Qt keeps one colour for each offset, and two stops at one offset mean a hard edge.
        gradient.setColorAt(
            (stop.offset + index * 1e-9) / (1 + len(stops) * 1e-9), qt_color(stop.color)
        )
    brush = QBrush(gradient)
    brush.setTransform(QTransform(frame.size[0], 0, 0, frame.size[1], frame.x0, frame.y0))
    return brush


def _pen(stroke: Stroke, dashed: bool = True) -> QPen:
    pen = QPen(qt_color(stroke.color), stroke.width)
    pen.setCapStyle(_CAPS[stroke.cap])
    pen.setJoinStyle(_JOINS[stroke.join])
    pen.setMiterLimit(_MITER_LIMIT)
    if dashed and sum(stroke.dash) > 0:
        dash = stroke.dash * (1 + len(stroke.dash) % 2)
        pen.setDashPattern([max(length / stroke.width, 1e-3) for length in dash])
        pen.setDashOffset(stroke.dash_offset % sum(dash) / stroke.width)
    return pen
