"""Numbers: type a sum, press Up or Down, or drag the box or its label."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import inspect as types
from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QWidget

from editor import theme
from editor.widgets.arithmetic import Formula
from editor.widgets.controls import LineEdit, hbox
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.keyboard import is_enter
from editor.widgets.spec import FieldSpec, starting_value
from render.scene.fields import LARGEST

SLIDER_PIXELS = 200
"""A drag this long crosses a slider's range."""
WIDEST_SLIDER = 1000
_ABOVE_ZERO = 0.001
_COARSE_UNITS = ("px", "°", "px/s", "px/s²")


def number_text(value: float) -> str:
    text = f"{value:.4f}".rstrip("0").rstrip(".") if abs(value) >= 0.01 else f"{value:.3g}"
    return "0" if text == "-0" else text


class NumberRange:
    """A number field's limits, slider range and step sizes, derived from its declaration."""

    def __init__(self, spec: FieldSpec) -> None:
        kind = spec.type
        assert isinstance(kind, types.IntType | types.FloatType)
        self.whole = isinstance(kind, types.IntType)
        self.open_below = kind.gt is not None
        self.low = next(x for x in (kind.gt, kind.ge, -LARGEST) if x is not None)
        self.high = LARGEST if kind.le is None else kind.le
        narrow = (self.low, self.high) if self.high - self.low <= WIDEST_SLIDER else None
        self.slider: tuple[float, float] | None = spec.hints.get("soft", narrow)
        coarse = self.whole or spec.hints.get("unit") in _COARSE_UNITS
        self.per_pixel = 1.0 if coarse else 0.01
        if self.slider:
            self.per_pixel = (self.slider[1] - self.slider[0]) / SLIDER_PIXELS
        self.step = max(min(10.0 ** np.ceil(np.log10(self.per_pixel)), 1.0), float(self.whole))

    def held(self, value: Any) -> Any:
        """A number, or an array, clamped to the limits and rounded if the field is an integer."""
        value = np.clip(value, self.low, self.high) + 0.0
        if self.open_below:
            value = np.where(value > self.low, value, self.low + _ABOVE_ZERO)
        if np.ndim(value):
            return np.round(value) if self.whole else value
        return round(float(value)) if self.whole else float(value)


class NumberBox(LineEdit):
    """The text box of a number field, with its unit and slider bar. Dragging it scrubs."""

    def __init__(self, field: "NumberField", name: str, prefix: str) -> None:
        super().__init__(name)
        self.field, self._prefix = field, prefix
        self._unit = "" if prefix else field.spec.hints.get("unit", "")
        self.setTextMargins(12 * bool(prefix), 0, 0, 0)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self._typing = False
        Scrubber(self, lambda: [] if self._typing else [self])

    def start_typing(self) -> None:
        self.setFocus()
        self.selectAll()
        self._set_typing(True)

    def _set_typing(self, typing: bool) -> None:
        """Until Enter, the mouse selects text. Otherwise it scrubs."""
        self._typing = typing
        self.setCursor(Qt.CursorShape.IBeamCursor if typing else Qt.CursorShape.SizeHorCursor)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._set_typing(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._set_typing(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            steps = _step_multiplier(event.modifiers()) * (
                1 if event.key() == Qt.Key.Key_Up else -1
            )
            self.revert()
            self.field.shift(self.field.range.step * steps, typing=True)
            self.selectAll()
        else:
            super().keyPressEvent(event)
            entered = is_enter(event)
            self._set_typing(self.hasFocus() and not entered)
            if entered:
                self.selectAll()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        field, area = self.field, QRectF(self.rect())
        with QPainter(self) as painter:
            if field.range.slider and not field.mixed and self.isEnabled():
                low, high = field.range.slider
                share = min(max((field.number - low) / (high - low), 0), 1)
                bar = QRectF(2, area.height() - 3, (area.width() - 4) * share, 2)
                painter.fillRect(bar, theme.color("disabled" if field.value is None else "accent"))
            painter.setPen(theme.color("muted"))
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            area.adjust(4, 0, -4, 0)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, self._prefix)
            shown = self.text() or self.placeholderText()
            if self.fontMetrics().horizontalAdvance(shown + self._unit) + 6 < area.width():
                right = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
                painter.drawText(area, right, self._unit)


class NumberField(FieldEditor):
    """Edits one number within its declared limits. It accepts arithmetic such as `*2`."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, prefix: str = "") -> None:
        super().__init__(spec, link)
        self.range = NumberRange(spec)
        self.box = NumberBox(self, f"{spec.label} {prefix}".strip(), prefix)
        self.box.committed.connect(self._typed)
        hbox(self.box, on=self)

    @property
    def number(self) -> float:
        return float(self._or_inherited(self.value))

    def display(self) -> None:
        inherited = self.link.form.inherited(self.link.path) if self.values == [None] else None
        text = "" if self.mixed or self.value is None else number_text(self.value)
        self.box.show_text(
            text, self.placeholder() if inherited is None else number_text(inherited)
        )

    def number_boxes(self) -> list[NumberBox]:
        return [self.box]

    def shift(self, by: float, typing: bool = False) -> None:
        self._change(lambda old: np.round(old + by, 9), typing)

    def _change(self, change: Callable[[Any], Any], typing: bool = False) -> None:
        def changed(old: Any) -> Any:
            return self.range.held(change(self._or_inherited(old)))

        self.link.set(changed if self.mixed else changed(self.value), typing)

    def _or_inherited(self, value: Any) -> Any:
        if value is None:
            value = self.link.form.inherited(self.link.path)
        return starting_value(self.spec) if value is None else value

    def _typed(self, text: str) -> None:
        text = text.strip().removesuffix(self.spec.hints.get("unit", ""))
        try:
            if not text:
                if self.spec.optional:
                    self.link.set(None)
            elif (formula := Formula(text)).relative:
                self._change(formula)
            else:
                self.link.set(self.range.held(formula()))
        except ValueError as error:
            self.link.form.refuse(f"{self.spec.label}: {error}")


class VectorField(FieldEditor):
    """Edits a fixed count of numbers, such as a position, with a box for each."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, items: list[FieldSpec]) -> None:
        super().__init__(spec, link)
        names = _axis_names(spec, items)
        self.parts = [NumberField(s, self.link_of(at), names[at]) for at, s in enumerate(items)]
        columns = spec.hints.get("columns", 2 if len(items) == 4 else min(len(items), 3))
        if columns > 3:
            self.below = QWidget()
        grid = self.grid = QGridLayout(self.below or self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for at, part in enumerate(self.parts):
            grid.addWidget(part, at // columns, at % columns)
            if not names[at]:
                part.box.setAccessibleName(f"{spec.label} {at + 1}")

    def link_of(self, at: int) -> FieldBinding:
        return self.link.child(at)

    def display(self) -> None:
        for at, part in enumerate(self.parts):
            part.show_values([value[at] for value in self.values])

    def number_boxes(self) -> list[NumberBox]:
        return [part.box for part in self.parts] if len(self.parts) <= 4 else []


def _axis_names(spec: FieldSpec, items: list[FieldSpec]) -> list[str]:
    named = {"slices": "LTRB", "angles": "", "tint": "RGB", "rotation": "XYZ"}.get(spec.name)
    if named is None:
        is_size = spec.name in ("size", "cell", "area", "content") or spec.name.endswith("_size")
        named = {2: "WH" if is_size else "XY", 4: "XYWH"}.get(len(items), "")
    return list(named) if len(named) == len(items) else [""] * len(items)


def _step_multiplier(modifiers: Qt.KeyboardModifier) -> float:
    if modifiers & Qt.KeyboardModifier.ShiftModifier:
        return 10
    return 0.1 if modifiers & Qt.KeyboardModifier.ControlModifier else 1


class Scrubber(QObject):
    """An event filter that changes numbers as the mouse drags over `handle`.

    Esc cancels the drag, and a click starts typing.
    """

    def __init__(self, handle: QWidget, boxes: Callable[[], list[NumberBox]]) -> None:
        super().__init__(handle)
        self._handle, self._boxes = handle, boxes
        self._fields: list[NumberField] = []
        self._dragging = False
        self._x = self._travel = self._applied = 0.0
        handle.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QMouseEvent):
            if kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
                return self._press(event)
            if self._fields and kind == QEvent.Type.MouseMove:
                self._move(event)
                return True
            if self._fields and kind == QEvent.Type.MouseButtonRelease:
                if not self._dragging:
                    self._fields[0].box.start_typing()
                self._end(keep=True)
                return True
        elif kind == QEvent.Type.Hide:
            self._end(keep=False)
        elif self._dragging and isinstance(event, QKeyEvent):
            if kind == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
                self._end(keep=False)
            event.accept()
            return True
        return False

    def _press(self, event: QMouseEvent) -> bool:
        self._end(keep=False)
        if event.button() == Qt.MouseButton.LeftButton:
            self._fields = [box.field for box in self._boxes() if box.isEnabled()]
            self._x, self._travel, self._applied = event.position().x(), 0.0, 0.0
        return bool(self._fields)

    def _move(self, event: QMouseEvent) -> None:
        first, moved = self._fields[0], event.position().x() - self._x
        if not self._dragging:
            if abs(moved) < QApplication.startDragDistance() / 2:
                return
            if typing := QApplication.focusWidget():
                typing.clearFocus()
            self._dragging = True
            self._handle.grabKeyboard()
            first.link.form.begin()
        gearing = _step_multiplier(event.modifiers())
        self._x += moved
        self._travel += moved * first.range.per_pixel * gearing
        step = first.range.step * (1 if first.range.whole else min(gearing, 1))
        by = round((self._travel - self._applied) / step) * step
        if by:
            self._applied += by
            for field in self._fields:
                field.shift(by)

    def _end(self, keep: bool) -> None:
        fields, dragging, self._fields, self._dragging = self._fields, self._dragging, [], False
        if dragging:
            self._handle.releaseKeyboard()
            fields[0].link.form.end(keep)
