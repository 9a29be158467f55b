"""A gradient's stops as a bar: drag one, click for another, and edit the chosen one below."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent

from editor import theme
from editor.widgets.color_pads import ARROWS, DraggedControl, paint_colors, ramp
from editor.widgets.color_picker import PREVIEWS_COLOR
from editor.widgets.controls import box_of, descendants, hbox, icon_button, vbox
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.keyboard import DELETE_KEYS
from editor.widgets.rows import BUTTON, INDENT, StructRows
from editor.widgets.simple import ColorField
from editor.widgets.spec import FieldSpec
from render.draw.pipes.painted import qt_color
from render.scene import Stop, format_color, parse_color

_GRIP, _BAR = 7, 20
"""Half the width of a stop, and the height of the bar above it."""


def stop_at(stops: Sequence[Stop], offset: float) -> Stop:
    """One that leaves the gradient as it looks."""
    stops = sorted(stops, key=lambda stop: stop.offset) or [Stop(0, "#ffffff")]
    offsets, colors = [stop.offset for stop in stops], [parse_color(stop.color) for stop in stops]
    channels = [float(np.interp(offset, offsets, each)) for each in zip(*colors, strict=True)]
    return Stop(offset, format_color(channels))


class StopsField(FieldEditor):
    """Edits a list of stops. Of several gradients, it shows the first and edits like places."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.current = 0
        self._least = getattr(spec.type, "min_length", None) or 0
        self._rows: dict[int, StructRows] = {}
        self.bar = GradientBar(self)
        self.bar.began.connect(link.form.begin)
        self.bar.ended.connect(link.form.end)
        self.remove_button = icon_button("mdi6.minus", "Remove the stop", self.remove)
        reverse = icon_button("mdi6.swap-horizontal", "Reverse the stops", self._reverse)
        hbox(1, reverse, self.remove_button, on=self)
        inset = vbox(self.bar)
        inset.setContentsMargins(INDENT * link.depth, 0, BUTTON + 2, 0)
        self.below = self._holder = vbox(inset)
        self._holder.setProperty(PREVIEWS_COLOR, True)

    @property
    def stops(self) -> tuple[Stop, ...]:
        return self.value or ()

    def display(self) -> None:
        count = min(map(len, self.values))
        self.current = max(min(self.current, count - 1), 0)
        if count and self.current not in self._rows:
            link = self.link.child(self.current).indented()
            self._rows[self.current] = StructRows(Stop, link)
            box_of(self._holder).addWidget(self._rows[self.current])
        for index, rows in self._rows.items():
            rows.setVisible(index == self.current < count)
        if count:
            self._rows[self.current].show_values([stops[self.current] for stops in self.values])
        self.remove_button.setEnabled(count > self._least)
        self.bar.update()

    def choose(self, index: int) -> None:
        self.current = index
        self.display()

    def add(self, offset: float) -> None:
        self.alter(lambda old: (*old, stop_at(old, offset)))
        self.choose(len(self.stops) - 1)

    def slide(self, offset: float, stepping: bool = False) -> None:
        if self.stops:
            self.link.child(self.current).child("offset").set(_held(offset), stepping)

    def remove(self) -> None:
        if self.remove_button.isEnabled():
            at = self.current
            self.alter(lambda old: (*old[:at], *old[at + 1 :]))

    def pick_color(self) -> None:
        if self.stops:
            descendants(self._rows[self.current], ColorField)[0].toggle_picker()

    def _reverse(self) -> None:
        self.alter(lambda old: tuple(Stop(round(1 - s.offset, 6), s.color) for s in old[::-1]))


class GradientBar(DraggedControl):
    """The gradient, with a grip under each stop."""

    def __init__(self, field: StopsField) -> None:
        super().__init__(f"{field.spec.label} bar")
        self._field = field
        self._grabbed = 0.0
        """From the pointer to the stop's middle, as an offset."""
        self.setFixedHeight(_BAR + 2 * _GRIP + 2)
        self.setToolTip("Click to add a stop. Drag one, double-click for its colour, or delete it.")

    def x_of(self, offset: float) -> float:
        return _GRIP + offset * (self.width() - 2 * _GRIP)

    def press(self, point: QPointF) -> None:
        field = self._field
        away = [abs(self.x_of(stop.offset) - point.x()) for stop in field.stops]
        if away and min(away) <= _GRIP:
            field.choose(
                field.current if away[field.current] == min(away) else away.index(min(away))
            )
            self._grabbed = field.stops[field.current].offset - self._offset(point)
        else:
            self._grabbed = 0.0
            field.add(_held(self._offset(point)))

    def drag(self, point: QPointF) -> None:
        self._field.slide(self._offset(point) + self._grabbed)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._field.pick_color()

    def takes_key(self, key: int) -> bool:
        return key in ARROWS or key in DELETE_KEYS

    def keyPressEvent(self, event: QKeyEvent) -> None:
        field = self._field
        if event.key() in DELETE_KEYS:
            field.remove()
        elif event.key() in ARROWS and field.stops:
            right, up = ARROWS[event.key()]
            if right:
                field.slide(field.stops[field.current].offset + right / 100, stepping=True)
            field.choose((field.current + up) % len(field.stops))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        field = self._field
        stops = [(stop.offset, qt_color(stop.color)) for stop in field.stops]
        with QPainter(self) as painter:
            bar = QRectF(_GRIP, 0, self.width() - 2 * _GRIP, _BAR)
            fills = [ramp(stops)] if stops else []
            paint_colors(painter, bar, *fills, edge="accent" if self.hasFocus() else "border")
            for index in sorted(range(len(stops)), key=field.current.__eq__):
                offset, color = stops[index]
                grip = QRectF(self.x_of(offset) - _GRIP, _BAR + 1, 2 * _GRIP, 2 * _GRIP)
                frame = theme.color("accent" if index == field.current else "disabled")
                painter.fillRect(QRectF(grip.center().x() - 1, _BAR - 5, 2, 7), frame)
                paint_colors(painter, grip, frame)
                paint_colors(painter, grip.adjusted(2, 2, -2, -2), color, edge="base")

    def _offset(self, point: QPointF) -> float:
        return (point.x() - _GRIP) / (self.width() - 2 * _GRIP)


def _held(offset: float) -> float:
    return round(min(max(offset, 0.0), 1.0), 3)
