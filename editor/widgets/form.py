"""Forms for any struct, made from its declaration."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from editor.commands.values import parts_of
from editor.context import Editor
from editor.document import PANEL_INTERVAL_MS, Document
from editor.edits import FieldPath
from editor.target import EditTarget
from editor.throttle import Throttle
from editor.widgets.controls import LineEdit, descendants, vbox
from editor.widgets.factory import field_for
from editor.widgets.field import FieldBinding, FieldEdit, FieldEditor, Path, with_edit
from editor.widgets.keyboard import is_escape
from editor.widgets.keyed import KeyedTarget, KeyedTargets, KeyState, live_rows
from editor.widgets.overrides import Overrides
from editor.widgets.rows import FormRow, StructRows
from editor.widgets.spec import FieldSpec
from history import Gesture
from render.scene import COMPONENTS, MultiplaneError


class Form(QWidget):
    """Shows values of one struct type and reports edits. It changes nothing itself.

    A drag is `began`, any number of `changed`, and `ended`. All else is a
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

    def insert_after(self, name: str, widget: QWidget) -> None:
        """Put a control of your own below a field's row."""
        self._body.insert_after(name, widget)

    def show_value(self, value: Any) -> None:
        self.show_values([value])

    def show_values(self, values: Sequence[Any]) -> None:
        """Where they differ, fields show as mixed."""
        self.values = list({id(value): value for value in values}.values())
        self._body.show_values(self.values)

    def applied(self, edit: FieldEdit) -> Any:
        """The value shown, with the edit made."""
        return with_edit(self.value, edit.path, edit.value)

    def drop_typing(self) -> None:
        """Forget uncommitted text, which was meant for what was shown before."""
        for entry in descendants(self, LineEdit):
            if entry.isModified():
                entry.revert()
        for paragraph in descendants(self, QPlainTextEdit):
            paragraph.document().setModified(False)

    def event(self, event: QEvent) -> bool:
        """Esc leaves a field, and no more: the window's own Esc would drop the selection."""
        if is_escape(event) and self.editor.viewport.window() is self.window():
            if event.type() == QEvent.Type.KeyPress:
                self.editor.viewport.setFocus()
            event.accept()
            return True
        return super().event(event)

    # For the fields

    def make_field(self, spec: FieldSpec, link: FieldBinding) -> FieldEditor:
        return field_for(spec, link)

    def overrides_at(self, path: Path) -> Overrides:
        """Where it shows parts of instances, those of a field."""
        return Overrides()

    def key_state(self, path: Path) -> KeyState:
        return "none"

    def can_key(self, path: Path) -> bool:
        return False

    def toggle_key(self, path: Path) -> None:
        """Key a field at the editor's time, or delete the key that is there."""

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

    Call `bind` to aim it, and `refresh` from your panel's `on_changes`. A field that has a track
    shows its value at the editor's time, and an edit of it sets a key there.
    """

    target: EditTarget | None = None
    path: Path = ()
    _gesture: Gesture | None = None
    _overrides = Overrides()
    _animated = False
    _time_throttle: Throttle | None = None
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
        self._animated = bool((keyed := self._keyed) and keyed.animated)
        if self._animated and self._time_throttle is None:
            self._time_throttle = Throttle(self, PANEL_INTERVAL_MS, self._follow_time)
            self.editor.time_changed.connect(self._time_throttle.request)
        self.read()

    def show_values(self, values: Sequence[Any]) -> None:
        """One for each member of the target, as saved."""
        if self._animated and (keyed := self._keyed):
            values = keyed.shown(values, self.path)
        distinct = dict(zip(map(id, values), values, strict=True)).values()
        values = [value for value in distinct if isinstance(value, self.kind)]
        self.setEnabled(bool(values))
        if values:
            super().show_values(values)

    def key_state(self, path: Path) -> KeyState:
        keyed = self._keyed if self._animated else None
        return keyed.state((*self.path, *path)) if keyed else "none"

    def can_key(self, path: Path) -> bool:
        return bool((keyed := self._keyed) and keyed.can_key((*self.path, *path)))

    def toggle_key(self, path: Path) -> None:
        self.editor.finish_typing()
        if keyed := self._keyed:
            try:
                keyed.toggle((*self.path, *path))
            except MultiplaneError as error:
                self.refuse(str(error))
        self.refresh()

    def overrides_at(self, path: Path) -> Overrides:
        return self._overrides.at((*self.path, *path)) if self._overrides.each else self._overrides

    def read(self) -> None:
        target = self.target if self.aimed else None
        self.show_values(_saved_values(self.document, target, self.path) if target else [])

    @property
    def aimed(self) -> bool:
        return self.target is not None and self.document.has(self.target)

    def begin(self) -> None:
        self._gesture = self.document.begin()
        super().begin()

    def submit(self, edit: FieldEdit) -> None:
        interrupted = self._gesture is not None and not self._gesture.open
        outdated = self._shown_document != id(self.document) or not self.aimed
        if interrupted or outdated or (keyed := self._keyed) is None:
            return
        path = (*self.path, *edit.path)
        merge = (self.target, path) if edit.typing else None
        try:
            keyed.edit(path, edit, merge, lambda target: self.write(target, path, edit))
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
        if gesture is not None:
            gesture.end(keep)
        self.refresh()
        super().end(keep)

    @property
    def _keyed(self) -> KeyedTarget | None:
        tracks: KeyedTargets = self.editor.service(KeyedTargets)
        return tracks.of(self.target) if self.target and self.aimed else None

    def _follow_time(self) -> None:
        if self._animated and self.isVisible():
            self.refresh()


def _saved_values(document: Document, target: EditTarget, path: Path) -> list[Any]:
    """As `get_all`, but a whole component of the selection is read as one column."""
    world, name = document.world, str(path[0]) if len(path) == 1 else ""
    if target.kind == "entities" and name in COMPONENTS and name in world.stores:
        values: list[Any] = world.stores[name].authored[live_rows(document, target)].tolist()
        return values
    return document.get_all(target, path)
