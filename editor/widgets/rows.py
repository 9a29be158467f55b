"""Labelled rows, and a struct as a column of them."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from editor import theme
from editor.widgets.controls import (
    ROW_HEIGHT,
    ElidedLabel,
    box_of,
    hbox,
    icon_button,
    menu_button,
    squeezable,
    tab_after,
    vbox,
)
from editor.widgets.field import FieldBinding, FieldEditor
from editor.widgets.folds import FormFolds
from editor.widgets.grouping import OPEN_AT_FIRST, TOP, grouped
from editor.widgets.keyed import KeyState
from editor.widgets.numbers import NumberField, Scrubber
from editor.widgets.relevance import is_relevant
from editor.widgets.section import RowGroup
from editor.widgets.spec import REQUIRED, FieldSpec, fields_of

INDENT = 9
BUTTON = 18
KEY_ROLE = "live"
_KEY = 15
_WIDEST_LABEL = 130
_KEY_ICONS = {
    "none": "mdi6.rhombus-outline",
    "between": "mdi6.rhombus-outline",
    "on": "mdi6.rhombus",
}


class FormRow(QWidget):
    """A label, a field and one button, which by default resets the value.

    A field that an instance overrides is marked, and its button reverts or applies that instead.
    A key button stands at the label's end while the field has a track or the pointer is on it.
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
        if len(field.number_boxes()) < 2:  # one box can spare room for a long label
            needed = self.label.fontMetrics().horizontalAdvance(self.label.text())
            self.label.setMinimumWidth(min(needed + INDENT * link.depth + 4, _WIDEST_LABEL))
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
        self.key_button: QToolButton | None = None
        self._key_state: KeyState = "none"
        self._offers_key = False
        line = self._line = hbox(self.label, field, self.button)
        box_of(line).setAlignment(self.label, Qt.AlignmentFlag.AlignTop)
        vbox(line, *filter(None, [field.below]), on=self)

    def show_values(self, values: Sequence[Any]) -> None:
        field = self.field
        field.show_values(values)
        if (state := field.link.form.key_state(field.link.path)) != self._key_state:
            self._key_state = state
            self._show_key()
        if self._resets:
            default = field.spec.default
            differs = default is not REQUIRED and (field.mixed or field.value != default)
            self.button.setVisible(differs)
            role = "text" if differs or default is REQUIRED else "muted"
            overridden = bool(field.link.form.overrides_at(field.link.path).each)
            if overridden or self.override_button:
                self._mark(overridden)
                role = "accent" if overridden else role
            role = role if self._key_state == "none" else KEY_ROLE
            if role != self.label.role:
                self.label.role = role
                self.label.update()

    def share_line(self, other: "FormRow") -> None:
        """Take in the row of this value's variance."""
        other.label.setText("±")
        other.label.setContentsMargins(3, 0, 0, 0)
        other.label.setFixedWidth(_KEY + 2)
        other.label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        other.button.setFixedWidth(0)
        squeezable(self.field, 32)
        squeezable(other, 31)
        box_of(self._line).insertWidget(2, other)

    def enterEvent(self, event: QEnterEvent) -> None:
        self._offers_key = self.field.link.form.can_key(self.field.link.path)
        self._show_key()

    def leaveEvent(self, event: QEvent) -> None:
        self._offers_key = False
        self._show_key()

    def _show_key(self) -> None:
        link, state = self.field.link, self._key_state
        shown = self._offers_key or state != "none"
        if self.key_button is None:
            if not shown:
                return
            name, toggle = f"Key {self.field.spec.label.lower()}", link.form.toggle_key
            self.key_button = icon_button(_KEY_ICONS[state], name, lambda: toggle(link.path), _KEY)
            self.key_button.setIconSize(QSize(_KEY - 2, _KEY - 2))
            self.key_button.setCursor(Qt.CursorShape.ArrowCursor)
            hbox(1, self.key_button, on=self.label)
        role = "muted" if state == "none" else KEY_ROLE
        self.key_button.setIcon(theme.icon(_KEY_ICONS[state], role))
        self.key_button.setToolTip("Delete the key here" if state == "on" else "Set a key here")
        self.key_button.setVisible(shown)
        self.label.reserved = _KEY * shown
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


class _Part(NamedTuple):
    """The rows above all groups, or those of one group."""

    group: RowGroup | None
    body: QWidget
    members: list[FieldSpec]


class StructRows(QWidget):
    """A row for each field of a struct that is not hidden. `only` chooses and orders them.

    Otherwise a long struct is cut into groups that fold. A group's rows are made when it opens.
    """

    def __init__(
        self, kind: type, link: FieldBinding, only: Sequence[str] = (), skip: Collection[str] = ()
    ) -> None:
        super().__init__()
        specs = fields_of(kind)
        names = only or [name for name, spec in specs.items() if spec.editor != "hidden"]
        self._link = link
        self._rows: dict[str, FormRow] = {}
        self._values: Sequence[Any] = ()
        self._parts: list[_Part] = []
        chosen, column = [specs[name] for name in names if name not in skip], box_of(vbox(on=self))
        for title, members in ({TOP: chosen} if only else grouped(kind, chosen)).items():
            body, group = vbox(), None
            if title != TOP:
                group = RowGroup(title, body, INDENT * link.depth)
                folds: FormFolds = link.form.editor.service(FormFolds)
                folds.follow(group.header, f"{kind.__name__}/{title}", title in OPEN_AT_FIRST)
                group.header.toggled.connect(self._display)
            column.addWidget(group or body)
            self._parts.append(_Part(group, body, members))
        self._display()

    @property
    def rows(self) -> dict[str, FormRow]:
        """By the field's name. Those of folded groups are made for it."""
        for part in self._parts:
            self._fill(part)
        return self._rows

    def insert_after(self, name: str, widget: QWidget) -> None:
        row = self._rows.get(name) or self.rows[name]
        column = box_of(row.parentWidget())
        column.insertWidget(column.indexOf(row) + 1, widget)

    def show_values(self, values: Sequence[Any]) -> None:
        self._values = values
        self._display()

    def _display(self) -> None:
        values = self._values
        for part in self._parts:
            is_open = part.group is None or part.group.header.isChecked()
            if is_open:
                self._fill(part)
            if not values:
                continue
            relevant = [spec for spec in part.members if is_relevant(spec.name, values)]
            if part.group:
                part.group.setVisible(bool(relevant))
                part.group.show_changed([s.label for s in relevant if self._is_changed(s)])
            for spec in part.members if is_open else ():
                self._rows[spec.name].setVisible(spec in relevant)
                if spec in relevant:
                    self._rows[spec.name].show_values(list(map(attrgetter(spec.name), values)))

    def _is_changed(self, spec: FieldSpec) -> bool:
        link = self._link.child(spec.name)
        changed: bool = getattr(self._values[0], spec.name) != spec.default
        return changed or link.form.key_state(link.path) != "none"

    def _fill(self, part: _Part) -> None:
        if all(spec.name in self._rows for spec in part.members):
            return
        lines = {s.name: FormRow(self._link.child(s.name).field(s)) for s in part.members}
        self._rows |= lines
        for name, row in list(lines.items()):
            if isinstance(row.field, NumberField) and f"{name}_variance" in lines:
                row.share_line(lines.pop(f"{name}_variance"))
        for row in lines.values():
            box_of(part.body).addWidget(row)
        if part.group:
            tab_after(part.group.header, part.body)


class StructField(FieldEditor):
    """Edits a nested struct as indented rows."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, kind: type) -> None:
        super().__init__(spec, link)
        self.below = self.body = StructRows(kind, link.indented())

    def display(self) -> None:
        self.body.show_values(self.values)
