"""Lists and dictionaries."""

from typing import Any

from msgspec import inspect as types
from PySide6.QtWidgets import QMenu, QToolButton

from editor.widgets.alternatives import UniformField
from editor.widgets.controls import (
    ElidedLabel,
    LineEdit,
    box_of,
    discard,
    hbox,
    icon_button,
    menu_button,
    vbox,
)
from editor.widgets.field import FieldBinding, FieldEdit, FieldEditor
from editor.widgets.rows import BUTTON, FormRow
from editor.widgets.spec import FieldSpec, starting_value

PAGE = 12
"""Rows are made this many at a time, so that a list of thousands costs no more than a short one."""
_UNIFORMS: dict[str, Any] = {
    "Number": 0.0,
    "Switch": False,
    **{f"Vector of {count}": (0.0,) * count for count in (2, 3, 4)},
}


class CollectionField(FieldEditor):
    """The base of list and dict editors. With several values, their keys must agree."""

    def __init__(self, spec: FieldSpec, link: FieldBinding, item: FieldSpec) -> None:
        super().__init__(spec, link)
        self.item = item
        self.rows: dict[Any, FormRow] = {}
        self._max_rows = 0 if spec.editor == "points" or spec.name in ("uvs", "colors") else PAGE
        self.summary = ElidedLabel(role="muted")
        self.add_button = icon_button("mdi6.plus", f"Add to {spec.label.lower()}")
        hbox(self.summary, self.add_button, on=self)
        self.more = QToolButton()
        self.more.clicked.connect(self._show_more)
        self._items = vbox()
        self.below = self._holder = vbox(self._items, hbox(1, self.more, 1))

    def keys_of(self, value: Any) -> Any:
        raise NotImplementedError

    def make_row(self, key: Any) -> FormRow:
        raise NotImplementedError

    def display(self) -> None:
        keys = self.keys_of(self.value)
        alike = all(self.keys_of(value) == keys for value in self.values[1:])
        count = len(keys) if alike else 0
        plain = f"{count:,} item{'s' * (count != 1)}" if count else "None"
        self.summary.setText(plain if alike else "Mixed")
        shown = list(keys[: min(count, self._max_rows)])
        for key in self.rows.keys() - shown:
            discard(self.rows.pop(key))
        for key in shown:
            if key not in self.rows:
                self.rows[key] = self.make_row(key)
                box_of(self._items).addWidget(self.rows[key])
                self.rows[key].show()
            self.rows[key].show_values([value[key] for value in self.values])
        self.more.setText(f"Show {min(count - len(shown), PAGE)} of {count - len(shown):,} more")
        self.more.setVisible(count > len(shown))
        self._holder.setVisible(count > 0)

    def _show_more(self) -> None:
        self._max_rows += PAGE
        self.display()


class ListField(CollectionField):
    """Edits a list, a row for each item, with buttons to add, reorder and remove."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        assert isinstance(spec.type, types.VarTupleType)
        super().__init__(spec, link, spec.part(spec.type.item_type))
        self.add_button.clicked.connect(self._add)

    def keys_of(self, value: Any) -> range:
        return range(len(value))

    def make_row(self, key: int) -> FormRow:
        name = f"{self.spec.label} {key + 1} options"
        button = menu_button("mdi6.dots-vertical", name, lambda: self._menu(key), BUTTON)
        return FormRow(self.link.indented().child(key).field(self.item), str(key + 1), button)

    def _menu(self, at: int) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Move Up", lambda: self._swap(at - 1)).setEnabled(at > 0)
        menu.addAction("Move Down", lambda: self._swap(at)).setEnabled(at < len(self.value) - 1)
        menu.addAction("Duplicate", lambda: self._splice(at, 1, at, at))
        menu.addAction("Remove", lambda: self._splice(at, 1))
        return menu

    def _add(self) -> None:
        self._max_rows = max(self._max_rows, min(len(self.value) + 1, 4 * PAGE))
        self.alter(lambda old: (*old, starting_value(self.item)))

    def _swap(self, at: int) -> None:
        self._splice(at, 2, at + 1, at)

    def _splice(self, at: int, count: int, *places: int) -> None:
        """The items at `places` take the place of `count` from `at` on."""
        order = *range(at), *places, *range(at + count, len(self.value))

        def arranged(old: Any) -> Any:
            return tuple(old[place] for place in order)

        self.link.form.submit(FieldEdit(self.link.path, arranged, order=order))


class DictField(CollectionField):
    """Edits a dict. Typing a name adds an entry; for uniforms, the plus button offers types."""

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        assert isinstance(spec.type, types.DictType)
        super().__init__(spec, link, spec.part(spec.type.value_type))
        self._uniforms = spec.name == "uniforms"
        self.name = LineEdit(f"New name in {spec.label.lower()}")
        self.name.setPlaceholderText("New name")
        self.summary.hide()
        box_of(self).insertWidget(0, self.name)
        self.name.editingFinished.disconnect()
        start = 0.0 if self._uniforms else starting_value(self.item)
        self.name.returnPressed.connect(lambda: self._add(start))
        if self._uniforms:
            menu = QMenu(self)
            for title, value in _UNIFORMS.items():
                menu.addAction(title, lambda value=value: self._add(value))
            self.add_button.setMenu(menu)
            self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        else:
            self.add_button.clicked.connect(lambda: self._add(start))

    def keys_of(self, value: Any) -> list[str]:
        return list(value)

    def make_row(self, key: str) -> FormRow:
        def remove() -> None:
            self.alter(lambda old: {name: value for name, value in old.items() if name != key})

        link = self.link.indented().child(key)
        field = UniformField(self.item, link) if self._uniforms else link.field(self.item)
        return FormRow(field, key, icon_button("mdi6.close", f"Remove {key}", remove, BUTTON))

    def _add(self, start: Any) -> None:
        name = self.name.text().strip()
        if not name:
            self.link.form.refuse(f"{self.spec.label}: type a name first")
            return
        self.name.revert()
        self._max_rows = max(self._max_rows, len(self.value) + 1)
        self.alter(lambda old: old if name in old else old | {name: start})
