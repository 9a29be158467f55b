"""Forms for any struct, made from its declaration."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from editor.commands.values import parts_of
from editor.context import Editor
from editor.document import Document
from editor.edits import FieldPath
from editor.target import EditTarget
from editor.widgets.controls import STYLE, LineEdit, descendants, vbox
from editor.widgets.factory import field_for
from editor.widgets.field import FieldBinding, FieldEdit, FieldEditor, Path
from editor.widgets.overrides import Overrides
from editor.widgets.rows import FormRow, StructRows
from editor.widgets.spec import FieldSpec
from history import Gesture
from render.scene import MultiplaneError


class Form(QWidget):
    """Shows values of one struct type and reports edits. It changes nothing itself.

    A drag or a colour dialog is `began`, any number of `changed`, and `ended`. All else is a
    single `changed`. `inherited(path)` may say what applies while an optional field is not set.
    """

    began = Signal()
    changed = Signal(object)
    """An `FieldEdit`. Answer with `show_value(form.applied(edit))`, or with the value kept."""
    ended = Signal(bool)
    """Whether to keep the changes since `began`."""

    def __init__(
        self,
        editor: Editor,
        kind: type,
        only: Sequence[str] = (),
        skip: Collection[str] = (),
        inherited: Callable[[Path], Any] = lambda path: None,
    ) -> None:
        super().__init__()
        self.editor, self.kind, self.inherited = editor, kind, inherited
        self.values: Sequence[Any] = (None,)
        self.setStyleSheet(STYLE)
        self._body = StructRows(kind, FieldBinding(self), only, skip)
        vbox(self._body, on=self)

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def value(self) -> Any:
        return self.values[0]

    @property
    def rows(self) -> dict[str, FormRow]:
        """By the field's name in Python. Each has its `label`, `field` and reset `button`."""
        return self._body.rows

    def show_value(self, value: Any) -> None:
        self.show_values([value])

    def show_values(self, values: Sequence[Any]) -> None:
        """Where they differ, fields show as mixed."""
        self.values = list({id(value): value for value in values}.values())
        self._body.show_values(self.values)

    def applied(self, edit: FieldEdit) -> Any:
        """The value shown, with the edit made."""
        return _with_edit(self.value, edit.path, edit.value)

    def drop_typing(self) -> None:
        """Forget uncommitted text, which was meant for what was shown before."""
        for entry in descendants(self, LineEdit):
            if entry.isModified():
                entry.revert()
        for paragraph in descendants(self, QPlainTextEdit):
            paragraph.document().setModified(False)

    # For the fields

    def make_field(self, spec: FieldSpec, link: FieldBinding) -> FieldEditor:
        return field_for(spec, link)

    def overrides_at(self, path: Path) -> Overrides:
        """Where it shows parts of instances, those of a field."""
        return Overrides()

    def begin(self) -> None:
        self.began.emit()

    def submit(self, edit: FieldEdit) -> None:
        self.changed.emit(edit)

    def end(self, keep: bool) -> None:
        self.ended.emit(keep)

    def refuse(self, reason: str) -> None:
        self.editor.warn(reason)


class BoundForm(Form):
    """A form that edits a path of the current document, one undo step for each gesture.

    Call `bind` to aim it, and `refresh` from your panel's `on_changes`.
    """

    target: EditTarget | None = None
    path: Path = ()
    _gesture: Gesture | None = None
    _overrides = Overrides()
    _shown_document = 0
    """Its `id`, so that a form does not keep a closed document alive."""

    def bind(self, target: EditTarget | None, path: FieldPath = ()) -> None:
        if (target, parts_of(path)) != (self.target, self.path):
            if self._gesture is not None:
                self._gesture.cancel()
            self.drop_typing()
        self.target, self.path = target, parts_of(path)
        self.refresh()

    def refresh(self) -> None:
        """It is disabled while its path leads to no value of its type."""
        if self._shown_document != id(self.document):
            self._shown_document = id(self.document)
            self.drop_typing()
        self._overrides = Overrides.of_parts(self.document, self.target)
        self.read()

    def overrides_at(self, path: Path) -> Overrides:
        return self._overrides.at((*self.path, *path)) if self._overrides.each else self._overrides

    def read(self) -> None:
        values = self.document.get_all(self.target, self.path) if self.target and self.aimed else []
        values = [value for value in values if isinstance(value, self.kind)]
        self.setEnabled(bool(values))
        if values:
            self.show_values(values)

    @property
    def aimed(self) -> bool:
        return self.target is not None and exists(self.document, self.target)

    def begin(self) -> None:
        self._gesture = self.document.begin()
        super().begin()

    def submit(self, edit: FieldEdit) -> None:
        interrupted = self._gesture is not None and not self._gesture.open
        outdated = self._shown_document != id(self.document) or not self.aimed
        if self.target is None or interrupted or outdated:
            return
        try:
            self.write(self.target, (*self.path, *edit.path), edit)
        except (MultiplaneError, ValueError) as error:
            self.refuse(str(error))
        else:
            super().submit(edit)
        self.refresh()

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        write = self.document.update if callable(edit.value) else self.document.set
        write(target, path, edit.value, merge=(target, path) if edit.typing else None)

    def end(self, keep: bool) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is not None and keep:
            gesture.commit()
        elif gesture is not None:
            gesture.cancel()
        self.refresh()
        super().end(keep)


def exists(document: Document, target: EditTarget) -> bool:
    """Whether all of the target is still there."""
    world = document.world
    return all(map(world.has_layer if target.kind == "layers" else world.__contains__, target.ids))


def _with_edit(value: Any, path: Path, new: Any) -> Any:
    if not path:
        return new(value) if callable(new) else new
    key, rest = path[0], path[1:]
    if isinstance(key, int):
        return (*value[:key], _with_edit(value[key], rest, new), *value[key + 1 :])
    if isinstance(value, dict):
        return value | {key: _with_edit(value.get(key), rest, new)}
    return msgspec.structs.replace(value, **{key: _with_edit(getattr(value, key), rest, new)})
