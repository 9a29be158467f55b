"""What all field editors are: they show values, and report edits through a link."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
from PySide6.QtWidgets import QWidget

from editor.widgets.spec import FieldSpec

if TYPE_CHECKING:
    from editor.widgets.form import Form
    from editor.widgets.numbers import NumberBox

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class FieldEdit:
    """One change that a field reports to its form."""

    path: Path
    """From the form's value to the part that changed."""
    value: Any
    """The new part. Where several values are shown, it may be a function of each old part."""
    typing: bool = False
    """One keystroke of many, which should share an undo step."""
    order: Sequence[int] | None = None
    """If it rearranges a list: each item's former place."""


def with_edit(value: Any, path: Path, new: Any) -> Any:
    """A copy of `value` with the part at `path` changed, as a `FieldEdit` asks."""
    if not path:
        return new(value) if callable(new) else new
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return (*value[:key], with_edit(value[key], rest, new), *value[key + 1 :])
    if isinstance(value, dict):
        return value | {key: with_edit(value.get(key), rest, new)}
    return msgspec.structs.replace(value, **{key: with_edit(getattr(value, key), rest, new)})


@dataclass(frozen=True)
class FieldBinding:
    """Connects a field to its form, and gives the path of the value that it edits."""

    form: "Form"
    path: Path = ()
    depth: int = 0
    """How far its rows are indented."""

    def child(self, key: str | int) -> "FieldBinding":
        return FieldBinding(self.form, (*self.path, key), self.depth)

    def indented(self) -> "FieldBinding":
        return FieldBinding(self.form, self.path, self.depth + 1)

    def set(self, value: Any, typing: bool = False) -> None:
        self.form.submit(FieldEdit(self.path, value, typing))

    def field(self, spec: FieldSpec) -> "FieldEditor":
        return self.form.make_field(spec, self)


class FieldEditor(QWidget):
    """The base of all value editors. It shows `values`, and reports edits through `link`.

    The widget stands beside its label, and `below` takes the full width under both.
    """

    def __init__(self, spec: FieldSpec, link: FieldBinding) -> None:
        super().__init__()
        self.spec, self.link = spec, link
        self.below: QWidget | None = None
        self.values: Sequence[Any] = (None,)
        """One for each thing edited, or only one if they agree."""

    @property
    def mixed(self) -> bool:
        return len(self.values) > 1

    @property
    def value(self) -> Any:
        return self.values[0]

    def show_values(self, values: Sequence[Any]) -> None:
        self.values = values[:1] if values.count(values[0]) == len(values) else values
        self.display()

    def display(self) -> None:
        """Bring the widgets in line with `values`."""

    def alter(self, change: Callable[[Any], Any]) -> None:
        """Report an edit that depends on the old value, or on each of them."""
        self.link.set(change if self.mixed else change(self.value))

    def number_boxes(self) -> "list[NumberBox]":
        """What dragging the label scrubs."""
        return []

    def placeholder(self) -> str:
        return "Mixed" if self.mixed else "Default" if self.value is None else ""
