"""Labelled rows, and a struct as a column of them."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from editor import theme
from editor.widgets.controls import (
    ROW_HEIGHT,
    ElidedLabel,
    box_of,
    hbox,
    icon_button,
    menu_button,
    squeezable,
    vbox,
)
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.numbers import Scrubber
from editor.widgets.relevance import is_relevant
from editor.widgets.spec import REQUIRED, FieldSpec, fields_of

INDENT = 9
BUTTON = 18


class FormRow(QWidget):
    """A label, a field and one button, which by default resets the value.

    A field that an instance overrides is marked, and its button reverts or applies that instead.
    """

    def __init__(self, field: FieldEditor, label: str = "", button: QWidget | None = None) -> None:
        super().__init__()
        self.field, spec, link = field, field.spec, field.link
        self.label = ElidedLabel(label or spec.label, "muted")
        self.label.setFixedHeight(ROW_HEIGHT)
        self.label.setContentsMargins(INDENT * link.depth, 0, 2, 0)
        self.label.setToolTip(theme.plain_tip(f"{self.label.text()}\n{spec.help}".strip()))
        field.setToolTip(theme.plain_tip(spec.help))
        field.setAccessibleDescription(spec.help)
        squeezable(self.label, 37)
        squeezable(field, 63)
        if field.number_boxes():
            self.label.setCursor(Qt.CursorShape.SizeHorCursor)
            Scrubber(self.label, field.number_boxes)
        self._resets = button is None
        self.button = button or icon_button(
            "mdi6.restore", f"Reset {spec.label.lower()}", lambda: link.set(spec.default), BUTTON
        )
        policy = self.button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.button.setSizePolicy(policy)
        self.override_button: QWidget | None = None
        line = self._line = hbox(self.label, field, self.button)
        box_of(line).setAlignment(self.label, Qt.AlignmentFlag.AlignTop)
        vbox(line, *filter(None, [field.below]), on=self)

    def show_values(self, values: Sequence[Any]) -> None:
        field = self.field
        field.show_values(values)
        if self._resets:
            default = field.spec.default
            differs = default is not REQUIRED and (field.mixed or field.value != default)
            self.button.setVisible(differs)
            role = "text" if differs or default is REQUIRED else "muted"
            overridden = bool(field.link.form.overrides_at(field.link.path).each)
            if overridden or self.override_button:
                self._mark(overridden)
                role = "accent" if overridden else role
            if role != self.label.role:
                self.label.role = role
                self.label.update()

    def _mark(self, overridden: bool) -> None:
        form, path = self.field.link.form, self.field.link.path
        if self.override_button is None:
            self.override_button = button = menu_button(
                "mdi6.cube",
                f"{self.label.text()} is overridden: revert or apply",
                lambda: form.overrides_at(path).menu(self, form.editor),
                BUTTON,
            )
            button.setIcon(theme.icon("mdi6.cube", "accent"))
        buttons = self.button, self.override_button
        old, new = buttons if overridden else buttons[::-1]
        box_of(self._line).replaceWidget(old, new)
        old.hide()
        if overridden:
            new.show()


class StructRows(QWidget):
    """A row for each field of a struct that is not hidden. `only` chooses and orders them."""

    def __init__(
        self, kind: type, link: FieldBinding, only: Sequence[str] = (), skip: Collection[str] = ()
    ) -> None:
        super().__init__()
        specs = fields_of(kind)
        names = only or [name for name, spec in specs.items() if spec.editor != "hidden"]
        self.rows = {
            name: FormRow(link.child(name).field(specs[name])) for name in names if name not in skip
        }
        vbox(*self.rows.values(), on=self)

    def show_values(self, values: Sequence[Any]) -> None:
        for name, row in self.rows.items():
            relevant = is_relevant(name, values)
            row.setVisible(relevant)
            if relevant:
                row.show_values(list(map(attrgetter(name), values)))


class StructField(FieldEditor):
    """Edits a nested struct as indented rows."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, kind: type) -> None:
        super().__init__(spec, link)
        self.below = self.body = StructRows(kind, link.indented())

    def display(self) -> None:
        self.body.show_values(self.values)
