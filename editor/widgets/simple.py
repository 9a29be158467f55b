"""Switches, choices, text and colours."""

import re
from typing import Any

import msgspec
from msgspec import inspect as types
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFontDatabase,
    QKeyEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QToolButton

from editor import theme
from editor.widgets.arithmetic import Formula
from editor.widgets.color_pads import paint_colors, written_color
from editor.widgets.color_picker import ColorPicker
from editor.widgets.controls import (
    ROW_HEIGHT,
    ComboBox,
    LineEdit,
    box_of,
    descendants,
    hbox,
    paint_box,
    raw_text,
)
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.keyboard import is_enter, is_history_key, native_name
from editor.widgets.numbers import NumberRange, number_text
from editor.widgets.spec import FieldSpec, choices_of, words
from render.draw.pipes.painted import qt_color
from render.scene import format_color, parse_color


class CheckBox(QCheckBox):
    """A check box that can show a mixed state. A click always gives on or off."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(18, ROW_HEIGHT)

    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRect(0, 3, 16, 16)
        with QPainter(self) as painter:
            paint_box(painter, area, "base", "accent" if self.hasFocus() else "disabled")
            if self.isChecked():
                whole = self.checkState() == Qt.CheckState.Checked
                mark = "mdi6.check-bold" if whole else "mdi6.minus-thick"
                role = "accent" if self.isEnabled() else "disabled"
                theme.icon(mark, role).paint(painter, area.adjusted(1, 1, -1, -1))

    def show_state(self, on: bool, mixed: bool) -> None:
        states = Qt.CheckState
        whole = states.Checked if on else states.Unchecked
        self.setCheckState(states.PartiallyChecked if mixed else whole)

    def nextCheckState(self) -> None:
        self.show_state(self.checkState() != Qt.CheckState.Checked, mixed=False)


class BoolField(FieldEditor):
    """Edits a boolean with a check box."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.box = CheckBox(spec.label)
        self.box.clicked.connect(link.set)
        hbox(self.box, 1, on=self)

    def display(self) -> None:
        self.box.show_state(bool(self.value), self.mixed)


class ChoiceField(FieldEditor):
    """Edits a literal, or an optional boolean, with a combo box."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        is_bool = isinstance(spec.type, types.BoolType)
        self.choices = [None] * spec.optional + ([True, False] if is_bool else choices_of(spec))
        self.box = ComboBox(spec.label)
        names = {None: "Default", True: "On", False: "Off"}
        self.box.addItems([names.get(choice) or words(str(choice)) for choice in self.choices])
        self.box.activated.connect(lambda index: link.set(self.choices[index]))
        hbox(self.box, on=self)

    def display(self) -> None:
        self.box.setCurrentIndex(-1 if self.mixed else self.choices.index(self.value))


class TextField(FieldEditor):
    """Edits a value as one line of text.

    Subclasses convert it with `written` and `read`, which raises `ValueError` for bad text.
    """

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.box = LineEdit(spec.label)
        self.box.committed.connect(self._typed)
        hbox(self.box, on=self)

    def written(self, value: Any) -> str:
        return str(value)

    def read(self, text: str) -> Any:
        return text or (None if self.spec.optional else "")

    def display(self) -> None:
        blank = self.mixed or self.value is None
        self.box.show_text("" if blank else self.written(self.value), self.placeholder())

    def _typed(self, text: str) -> None:
        try:
            value = self.read(text)
        except ValueError as error:
            self.link.form.refuse(f"{self.spec.label}: {error}")
        else:
            self.link.set(value)


class JsonField(TextField):
    """Edits a value of any type as one line of JSON."""

    def written(self, value: Any) -> str:
        return msgspec.json.encode(value).decode()

    def read(self, text: str) -> Any:
        return msgspec.json.decode(text or "null")

    def placeholder(self) -> str:
        return "Mixed" if self.mixed else "null"


class NumberListField(TextField):
    """Edits any count of numbers, separated by commas or spaces."""

    def written(self, value: Any) -> str:
        return ", ".join(map(number_text, value))

    def read(self, text: str) -> Any:
        assert isinstance(self.spec.type, types.VarTupleType)
        limits = NumberRange(self.spec.part(self.spec.type.item_type))
        return tuple(limits.held(Formula(word)()) for word in text.replace(",", " ").split())

    def placeholder(self) -> str:
        return "Mixed" if self.mixed else "None"


class ColorField(TextField):
    """Edits a colour as hex text, or in a picker that previews each change."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.swatch = _Swatch(self)
        self.swatch.clicked.connect(self.toggle_picker)
        self.picker: ColorPicker | None = None
        box_of(self).insertWidget(0, self.swatch)

    def read(self, text: str) -> Any:
        """Also without the hash, in three digits, or by a name such as "teal"."""
        digits = text.strip().removeprefix("#")
        if re.fullmatch("[0-9a-fA-F]{3,4}", digits):
            digits = "".join(digit * 2 for digit in digits)
        if re.fullmatch("[0-9a-fA-F]{6}([0-9a-fA-F]{2})?", digits):
            return format_color(parse_color(f"#{digits}"))
        if digits.isalpha() and QColor.isValidColorName(digits):
            return written_color(QColor.fromString(digits))
        raise ValueError(f'"{text}" is not a colour such as #ff8800')

    def display(self) -> None:
        before = self.box.text()
        super().display()
        if self.box.text() != before or self.box.isModified():
            self.swatch.update()
        if self.picker:
            self.picker.follow()

    def toggle_picker(self) -> None:
        if self.picker:
            self.picker.dismiss()
        else:
            for other in descendants(self.window(), ColorPicker):
                other.dismiss()
            self.picker = ColorPicker(self)


class _Swatch(QToolButton):
    def __init__(self, field: ColorField) -> None:
        super().__init__()
        self._field = field
        self.setFixedSize(ROW_HEIGHT + 8, ROW_HEIGHT)
        self.setAccessibleName(f"Pick {field.spec.label.lower()}")

    def paintEvent(self, event: QPaintEvent) -> None:
        field = self._field
        fills = [qt_color(field.value)] if field.value and not field.mixed else []
        with QPainter(self) as painter:
            edge = "accent" if self.hasFocus() else "border"
            paint_colors(painter, QRectF(self.rect()), *fills * self.isEnabled(), edge=edge)


class ParagraphField(FieldEditor):
    """Edits several lines. Prose applies as it is typed; code on Ctrl+Enter or losing focus."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__(spec, link)
        self.below = self.box = _Paragraph(self, is_code=spec.editor == "glsl")

    def display(self) -> None:
        text = "" if self.mixed else self.value or ""
        hint = f"GLSL 330. {native_name('Ctrl+Enter')} applies it." if self.box.is_code else ""
        self.box.setPlaceholderText("Mixed" if self.mixed else hint)
        if not self.box.document().isModified() and text != raw_text(self.box):
            self.box.setPlainText(text)


class _Paragraph(QPlainTextEdit):
    def __init__(self, field: ParagraphField, is_code: bool) -> None:
        super().__init__()
        self._field, self.is_code = field, is_code
        self.setAccessibleName(field.spec.label)
        self.setTabChangesFocus(not is_code)
        self.setFixedHeight(150 if is_code else 58)
        if is_code:
            self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        else:
            self.textChanged.connect(self._commit, Qt.ConnectionType.QueuedConnection)

    def event(self, event: QEvent) -> bool:
        asked = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        if asked and is_history_key(event) and not self.document().isModified():  # type: ignore[arg-type]
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        applies = is_enter(event) and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if not applies:
            super().keyPressEvent(event)
        if applies or not self.is_code:
            self._commit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._commit()

    def _commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._field.link.set(raw_text(self), typing=not self.is_code)
