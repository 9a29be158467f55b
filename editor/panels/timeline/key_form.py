"""The time, value and easing of the selected keys."""

from functools import cache, partial
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace
from PySide6.QtWidgets import QScrollArea, QWidget

from editor.context import Editor
from editor.edits import keys
from editor.edits.key_shapes import bezier_of, tidy
from editor.panels.timeline.sheet import DopeSheet
from editor.widgets import note, vbox
from editor.widgets.controls import box_of, scroll_column
from editor.widgets.field import FieldEdit
from editor.widgets.form import Form
from history import Gesture
from render.animation.easing import AS_BEZIER
from render.scene import Ease, Key, MultiplaneError, about
from render.scene.fields import Color, Data, Fraction, Length, Number

WIDTH = 230
_Kind = tuple[str | int, bool]
"""The form of the keys' values, and whether all have a Bézier ease."""
_Handle = tuple[Fraction, Number]


@cache
def _struct_for(form: str | int, bezier: bool) -> type:
    """A key whose value is a colour, a number, or a list of that many numbers."""
    kind: Any = Color if form == "color" else Number
    if isinstance(form, int):
        kind = tuple[(Number,) * form]  # type: ignore[misc]
    declared: dict[str, Any] = {
        "time": Annotated[Length, about("When the value is reached.", "s")],
        "value": Annotated[kind, about("The value at that time.")],
        "ease": Annotated[Literal[Ease, "bézier"], about("The pace to the next key.")],
    }
    for end in ("leave", "arrive") if bezier else ():
        declared[end] = Annotated[_Handle, about("A handle, in shares of the time and the change.")]
    return msgspec.defstruct("Key", list(declared.items()), bases=(Data,), frozen=True)


class KeyForm(QScrollArea):
    """Edits the time, value and easing of the selected keys."""

    def __init__(self, editor: Editor, sheet: DopeSheet) -> None:
        super().__init__()
        self._editor, self._sheet = editor, sheet
        self._forms: dict[_Kind, Form] = {}
        self._gesture: Gesture | None = None
        self._move: Any = None
        self.form: Form | None = None
        self._note = note()
        self.setFixedWidth(WIDTH)
        self._column: QWidget = vbox(self._note, 1, margin=6)
        scroll_column(self._column, on=self)
        sheet.selection_changed.connect(self._show)

    def _show(self) -> None:
        lanes = self._sheet.lanes
        chosen = [key for ref, key in lanes.all_keys().items() if ref in lanes.selected]
        forms = {_form_of(key.value) for key in chosen}
        bezier = all(isinstance(key.ease, tuple) for key in chosen)
        self.form = self._made((forms.pop(), bezier)) if len(forms) == 1 else None
        for form in self._forms.values():
            form.setVisible(form is self.form)
        self._note.setVisible(self.form is None)
        self._note.setText(
            "Right-click to set the easing of these keys."
            if chosen
            else "Select a key to edit it. Double-click a track to add one."
        )
        if self.form:
            self.form.show_values([self.form.kind(*_row(key, bezier)) for key in chosen])

    def _made(self, kind: _Kind) -> Form:
        if kind not in self._forms:
            form = self._forms[kind] = Form(self._editor, _struct_for(*kind))
            form.began.connect(self._begin)
            form.changed.connect(self._change)
            form.ended.connect(self._end)
            box_of(self._column).insertWidget(0, form)
        return self._forms[kind]

    def _begin(self) -> None:
        self._gesture, self._move = self._editor.document.begin(), self._mover()

    def _end(self, keep: bool) -> None:
        gesture, self._gesture, self._move = self._gesture, None, None
        if gesture:
            gesture.end(keep)

    def _mover(self) -> tuple[float, Any]:
        return min(ref.time for ref in self._sheet.lanes.selected), self._sheet.mover()

    def _change(self, edit: FieldEdit) -> None:
        form, selected = self.form, self._sheet.lanes.selected
        if form is None or (self._gesture and not self._gesture.open):
            return
        try:
            if edit.path[0] == "time":
                first, move = self._move or self._mover()
                now = min(ref.time for ref in selected)
                move((edit.value(now) if callable(edit.value) else edit.value) - first)
            else:
                change = partial(_edited, edit=edit)
                keys.change_keys(self._editor.document, selected, change, "Edit key")
                self._sheet.edited.emit()
        except MultiplaneError as error:
            self._editor.warn(str(error))


def _form_of(value: Any) -> str | int:
    return "color" if isinstance(value, str) else len(value) if isinstance(value, tuple) else "one"


def _row(key: Key, bezier: bool) -> tuple[Any, ...]:
    if not isinstance(key.ease, tuple):
        return key.time, key.value, key.ease
    return key.time, key.value, "bézier", *((key.ease[:2], key.ease[2:]) if bezier else ())


def _edited(key: Key, edit: FieldEdit) -> Key:
    name, *lane = edit.path
    handles = bezier_of(key) or AS_BEZIER["linear"]
    ends = {"leave": handles[:2], "arrive": handles[2:]}
    old: Any = ends[str(name)] if name in ends else getattr(key, str(name))
    part = old[lane[0]] if lane else old
    new = edit.value(part) if callable(edit.value) else edit.value
    if lane:
        new = tuple(new if index == lane[0] else item for index, item in enumerate(old))
    if name in ends or new == "bézier":
        ends[str(name)] = new
        return replace(key, ease=tidy((*ends["leave"], *ends["arrive"])))
    return replace(key, **{str(name): new})
