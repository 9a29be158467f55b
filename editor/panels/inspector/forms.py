"""Forms that need more than a declaration."""

from typing import Any

import msgspec
import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from editor.commands.rows import rows_of
from editor.context import Editor
from editor.edits import MIXED
from editor.target import EditTarget
from editor.widgets import hbox, note, vbox
from editor.widgets.field import FieldEdit, Path
from editor.widgets.form import BoundForm, Form
from render.ecs.columns import FIELDS
from render.scene import EntityData, MultiplaneError

MAX_JSON_LENGTH = 100_000


class EntityForm(BoundForm):
    """The entities' own fields, as animation leaves them, a column at a time."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, EntityData)

    def read(self) -> None:
        selection = self.document.selection
        if not selection or selection.target != self.target:
            return
        # Two entities that differ wherever any two do stand for them all.
        ends: dict[str, list[Any]] = {}
        for name in FIELDS:
            cells = self.document.world.evaluated[name].take(selection.rows, axis=0)
            lanes = cells.reshape(len(cells), -1).T
            pairs = [lane[[0, (lane != lane[0]).argmax()]] for lane in lanes]
            pair = np.stack(pairs, axis=1).reshape(2, *cells.shape[1:])
            ends[name] = FIELDS[name].values(pair)
        Form.show_values(
            self, [EntityData("any", **{n: v[at] for n, v in ends.items()}) for at in (0, 1)]
        )

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        if callable(edit.value):
            world = self.document.world
            cells = world.authored[str(path[0])][rows_of(world, target.ids)]
            changed = edit.value(cells[:, int(path[1])] if len(path) > 1 else cells)
            edit = FieldEdit(edit.path, changed, edit.typing)
        super().write(target, path, edit)


class JsonComponentForm(QWidget):
    """Edits a component of an unknown type as JSON."""

    def __init__(self, editor: Editor, name: str) -> None:
        super().__init__()
        self._editor, self._name = editor, name
        self._shown: Any = None
        self.text = QPlainTextEdit()
        self.text.setAccessibleName(f"{name} as JSON")
        self.text.setFixedHeight(96)
        self.text.setTabChangesFocus(True)
        self.apply = QPushButton("Apply")
        self.apply.setEnabled(False)
        self.apply.clicked.connect(self._apply)
        self.text.modificationChanged.connect(self.apply.setEnabled)
        vbox(self.text, hbox(note("Kept as it is, for your game."), self.apply), on=self)

    def refresh(self) -> None:
        document = self._editor.document
        value = document.get(document.target, (self._name,))
        if (document.target, value) == self._shown:
            return
        self._shown = document.target, value
        text = "" if value is MIXED else msgspec.json.format(msgspec.json.encode(value)).decode()
        self.text.setPlaceholderText("Mixed" if value is MIXED else "Too long to show")
        self.text.setPlainText(text if len(text) <= MAX_JSON_LENGTH else "")

    def _apply(self) -> None:
        document = self._editor.document
        try:
            value = msgspec.json.decode(self.text.toPlainText())
            document.set(document.target, (self._name,), value)
        except (msgspec.DecodeError, RecursionError, MultiplaneError) as error:
            self._editor.warn(f"{self._name}: {error}")
        else:
            self.text.document().setModified(False)
