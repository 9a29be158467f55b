"""The editor of a curve through points of the unit square."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from editor import theme
from editor.viewport.painting import polygon
from editor.widgets.controls import paint_box, paint_text
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.keyboard import DELETE_KEYS
from editor.widgets.spec import FieldSpec
from render.scene.splines import MAX_POINTS, spline_at

Point = tuple[float, float]
_HEIGHT, _MARGIN, _REACH = 92, 6, 8
_STEP = 0.01
"""An arrow key moves a point this far, and neighbours stay this far apart."""
_CHANNELS = {"red": "#e5534b", "green": "#46a758", "blue": "#4c8dff"}
_ARROWS: dict[int, Point] = {
    Qt.Key.Key_Left: (-_STEP, 0),
    Qt.Key.Key_Right: (_STEP, 0),
    Qt.Key.Key_Up: (0, _STEP),
    Qt.Key.Key_Down: (0, -_STEP),
}


class CurveField(FieldEditor):
    """A press adds or takes a point, and a right click or Delete removes one.

    Arrow keys move the current point, and Space goes to the next.
    """

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self._current = 0
        self._grip: QPointF | None = None
        """During a drag: from the pointer to the point."""
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName(spec.label)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setStatusTip("Click to add a point, drag to move it, and right-click to remove it")

    @property
    def points(self) -> list[Point]:
        return sorted(self.value or ())

    def place_of(self, point: Point) -> QPointF:
        plot = self._plot()
        return plot.bottomLeft() + QPointF(point[0] * plot.width(), -point[1] * plot.height())

    def display(self) -> None:
        self._current = min(self._current, len(self.points) - 1)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_box(painter, self.rect(), "base", "accent" if self.hasFocus() else "border")
            painter.setPen(theme.color("border"))
            for share in (0.25, 0.5, 0.75):
                painter.drawLine(QLineF(self.place_of((share, 0)), self.place_of((share, 1))))
                painter.drawLine(QLineF(self.place_of((0, share)), self.place_of((1, share))))
            if self.mixed or not self.points:
                paint_text(painter, self.rect().adjusted(8, 0, 0, 0), self.placeholder(), "muted")
            else:
                self._paint_curve(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        points, at = self.points, event.position()
        distances = [QLineF(at, self.place_of(point)).length() for point in points]
        if self._grip is not None or not points:
            return
        self._current, on_point = int(np.argmin(distances)), min(distances) <= _REACH
        if event.button() == Qt.MouseButton.RightButton and on_point:
            self._remove()
        elif event.button() == Qt.MouseButton.LeftButton:
            self.link.form.begin()
            self._grip = self.place_of(points[self._current]) - at if on_point else QPointF()
            if not on_point:
                self._add(self._point_at(at))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._move(self._point_at(event.position() + self._grip))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._finish(keep=True)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            cancels = event.key() == Qt.Key.Key_Escape and self._grip is not None
            if cancels or event.key() in (*_ARROWS, *DELETE_KEYS, Qt.Key.Key_Space):
                event.accept()
        elif event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._finish(keep=False)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self._grip is not None:
            if key == Qt.Key.Key_Escape:
                self._finish(keep=False)
        elif key in _ARROWS:
            (x, y), (right, up) = self.points[self._current], _ARROWS[key]
            self._move((x + right, y + up), typing=True)
        elif key in DELETE_KEYS:
            self._remove()
        elif key == Qt.Key.Key_Space:
            self._current = (self._current + 1) % len(self.points)
            self.update()
        else:
            super().keyPressEvent(event)

    def _paint_curve(self, painter: QPainter) -> None:
        name = self.spec.name
        color = QColor(_CHANNELS[name]) if name in _CHANNELS else theme.color("text")
        across = np.linspace(0, 1, max(self.width(), 2))
        places = map(self.place_of, zip(across, spline_at(self.value, across), strict=True))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(color, 1.5))
        painter.drawPolyline(polygon((place.x(), place.y()) for place in places))
        for index, point in enumerate(self.points):
            current = index == self._current and self.hasFocus()
            painter.setBrush(color if current else theme.color("base"))
            painter.drawEllipse(self.place_of(point), 3.5, 3.5)
        if self.hasFocus():
            painter.setPen(theme.color("muted"))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            text = "{:.0%} → {:.0%}".format(*self.points[self._current])
            painter.drawText(self._plot(), corner, text)

    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)

    def _point_at(self, place: QPointF) -> Point:
        plot = self._plot()
        x, y = (place.x() - plot.left()) / plot.width(), (plot.bottom() - place.y()) / plot.height()
        return _within(x, 0, 1), _within(y, 0, 1)

    def _add(self, point: Point) -> None:
        """Straight above or below another point, it moves that one instead."""
        points = self.points
        gaps = [abs(x - point[0]) for x, _ in points]
        if min(gaps) < _STEP or len(points) == MAX_POINTS:
            self._current = int(np.argmin(gaps))
            self._move(point)
        else:
            points = sorted([*points, point])
            self.link.set(tuple(points))
            self._current = min(points.index(point), len(self.points) - 1)

    def _move(self, to: Point, typing: bool = False) -> None:
        points, index = self.points, self._current
        low = min(points[index - 1][0] + _STEP, points[index][0]) if index else 0
        high = max(points[index + 1][0] - _STEP, points[index][0]) if points[index + 1 :] else 1
        points[index] = _within(to[0], low, high), _within(to[1], 0, 1)
        self.link.set(tuple(points), typing)

    def _remove(self) -> None:
        points = self.points
        if len(points) > 2:
            del points[self._current]
            self.link.set(tuple(points))

    def _finish(self, keep: bool) -> None:
        if self._grip is not None:
            self._grip = None
            self.link.form.end(keep)


def _within(value: float, low: float, high: float) -> float:
    return round(float(min(max(value, low), high)), 3)
