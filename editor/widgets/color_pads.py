"""What the colour picker and the gradient bar are made of."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QGradient,
    QKeyEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from editor import theme
from editor.widgets.controls import paint_text
from editor.widgets.keyboard import is_escape
from render.draw.pipes.painted import qt_color
from render.scene import format_color

Hsva = tuple[float, float, float, float]
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}  # fmt: skip
_SWATCH, _PER_ROW, _CAPTION = 22, 10, 18


def written_color(color: QColor) -> str:
    return format_color((color.redF(), color.greenF(), color.blueF(), color.alphaF()))


def ramp(stops: Sequence[tuple[float, QColor]], downward: bool = False) -> QLinearGradient:
    """Across whatever it fills. Two stops at one offset are a hard edge."""
    gradient = QLinearGradient(0, 0, int(not downward), int(downward))
    gradient.setCoordinateMode(QGradient.CoordinateMode.ObjectMode)
    for index, (offset, color) in enumerate(sorted(stops, key=lambda stop: stop[0])):
        gradient.setColorAt((offset + index * 1e-9) / (1 + len(stops) * 1e-9), color)
    return gradient


def paint_colors(
    painter: QPainter, area: QRectF, *fills: QColor | QLinearGradient, edge: str = "border"
) -> None:
    """A rounded box of these fills, over a hatching that shows through what is clear."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.color(edge))
    for brush in (QBrush(theme.color("muted"), Qt.BrushStyle.BDiagPattern), *map(QBrush, fills)):
        painter.setBrush(brush)
        painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)


class DraggedControl(QWidget):
    """A control whose drag is `began`, any edits, and `ended`. Esc takes the drag back."""

    began = Signal()
    ended = Signal(bool)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._dragging = False
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def press(self, point: QPointF) -> None:
        self.drag(point)

    def drag(self, point: QPointF) -> None:
        raise NotImplementedError

    def takes_key(self, key: int) -> bool:
        """Whether the key is for this control, and not for the window's shortcuts."""
        return key in ARROWS

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._dragging = True
            self.began.emit()
            self.press(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self.drag(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end(keep=True)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Hide:
            self._end(keep=False)
        elif is_escape(event) and self._dragging:
            if kind == QEvent.Type.KeyPress:
                self._end(keep=False)
            event.accept()
            return True
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.ShortcutOverride:
            event.setAccepted(self.takes_key(event.key()))
            return event.isAccepted()
        return super().event(event)

    def _end(self, keep: bool) -> None:
        if self._dragging:
            self._dragging = False
            self.ended.emit(keep)


class ColorPad(DraggedControl):
    """A strip or a square that sets one or two of hue, saturation, value and alpha, by index."""

    changed = Signal(object, bool)
    """The new `Hsva`, and whether it is a step by key."""

    def __init__(self, name: str, across: int, up: int | None = None) -> None:
        super().__init__(name)
        self._across, self._up = across, up
        self._hsva: Hsva = (0, 0, 0, 1)
        self.setFixedHeight(14 if up is None else 112)

    def show_color(self, hsva: Hsva) -> None:
        self._hsva = hsva
        self.update()

    def drag(self, point: QPointF) -> None:
        x, y = point.x() / (self.width() - 1), 1 - point.y() / (self.height() - 1)
        self.changed.emit(self._at(x, y), False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ARROWS:
            super().keyPressEvent(event)
            return
        step = 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 0.01
        (right, up), (x, y) = ARROWS[event.key()], self._place()
        self.changed.emit(self._at(x + right * step, y + up * step), True)

    def paintEvent(self, event: QPaintEvent) -> None:
        hue, saturation, value, _ = self._hsva
        if self._up is not None:
            fills = [
                ramp([(at, QColor.fromHsvF(hue, at, 1)) for at in (0, 1)]),
                ramp([(at, QColor.fromRgbF(0, 0, 0, at)) for at in (0, 1)], downward=True),
            ]
        elif self._across == 0:
            fills = [ramp([(at / 6, QColor.fromHsvF(at / 6, 1, 1)) for at in range(7)])]
        else:
            fills = [ramp([(at, QColor.fromHsvF(hue, saturation, value, at)) for at in (0, 1)])]
        x, y = self._place()
        ring = QRectF(self.rect()).adjusted(6, 6, -6, -6)
        at = QPointF(
            min(max(x * self.width(), ring.left()), ring.right()),
            min(max((1 - y) * self.height(), ring.top()), ring.bottom()),
        )
        with QPainter(self) as painter:
            edge = "accent" if self.hasFocus() else "border"
            paint_colors(painter, QRectF(self.rect()), *fills, edge=edge)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for color, width in ((Qt.GlobalColor.black, 3), (Qt.GlobalColor.white, 1.5)):
                painter.setPen(QPen(color, width))
                painter.drawEllipse(at, 4.5, 4.5)

    def _place(self) -> tuple[float, float]:
        return self._hsva[self._across], 0.5 if self._up is None else self._hsva[self._up]

    def _at(self, x: float, y: float) -> tuple[float, ...]:
        moved = {self._across: x, self._up: y}
        return tuple(min(max(moved.get(at, old), 0.0), 1.0) for at, old in enumerate(self._hsva))


class SwatchRow(QWidget):
    """A caption over colours to click."""

    picked = Signal(str)

    def __init__(self, title: str, colors: Sequence[str]) -> None:
        super().__init__()
        self.colors = colors
        self.setAccessibleName(title)
        self.setFixedHeight(self.area_of(len(colors) - 1).bottom() + 1)

    def area_of(self, index: int) -> QRect:
        row, column = divmod(index, _PER_ROW)
        return QRect(column * _SWATCH, _CAPTION + row * _SWATCH, _SWATCH - 2, _SWATCH - 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, color in enumerate(self.colors):
            if self.area_of(index).contains(event.position().toPoint()):
                self.picked.emit(color)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_text(painter, QRect(0, 0, self.width(), _CAPTION), self.accessibleName(), "muted")
            for index, color in enumerate(self.colors):
                paint_colors(painter, QRectF(self.area_of(index)), qt_color(color))
