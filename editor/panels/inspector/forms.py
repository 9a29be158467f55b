"""Forms that need more than a declaration."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QWidget

from editor.context import Editor
from editor.edits import MIXED
from editor.target import EditTarget
from editor.widgets import BoundForm, ElidedLabel, FieldEdit, hbox, note, vbox
from editor.widgets.controls import squeezable
from editor.widgets.field import Path
from editor.widgets.rows import BUTTON
from editor.widgets.simple import CheckBox
from render.canvas.regions import bounding
from render.ecs.columns import FIELDS
from render.scene import EntityData, MultiplaneError

MAX_JSON_LENGTH = 100_000


class EntityForm(BoundForm):
    """The entities' own fields, read and written a column at a time."""

    def __init__(self, editor: Editor, only: Sequence[str]) -> None:
        super().__init__(editor, EntityData, only)

    def read(self) -> None:
        selection = self.document.selection
        if not selection or selection.target != self.target:
            return
        # Two entities that differ wherever any two do stand for them all.
        ends: dict[str, list[Any]] = {}
        for name in self.rows:
            cells = self.document.world.authored[name][selection.rows]
            if cells.dtype == object:
                pair = cells[[0, (cells != cells[0]).argmax()]]
            else:
                pair = np.stack([cells.min(axis=0), cells.max(axis=0)])
            ends[name] = FIELDS[name].values(pair)
        self.show_values(
            [EntityData("any", **{n: v[at] for n, v in ends.items()}) for at in (0, 1)]
        )

    def write(self, target: EditTarget, path: Path, edit: FieldEdit) -> None:
        if callable(edit.value):
            world = self.document.world
            cells = world.authored[str(path[0])][world.rows(target.ids)]
            changed = edit.value(cells[:, int(path[1])] if len(path) > 1 else cells)
            edit = FieldEdit(edit.path, changed, edit.typing)
        super().write(target, path, edit)


class RepeatCheckBoxes(QWidget):
    """Check boxes that make a layer repeat, at the size of its content."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.ticks = [CheckBox(f"Repeat {way}") for way in ("across", "down")]
        label = ElidedLabel("Endless", "muted")
        choices = hbox(self.ticks[0], ElidedLabel("Across"), self.ticks[1], ElidedLabel("Down"))
        squeezable(label, 37)
        squeezable(choices, 63)
        hbox(label, choices, on=self).setContentsMargins(0, 0, BUTTON + 2, 0)
        self.setToolTip("Repeat the layer without end, at the size of its contents.")
        for axis, tick in enumerate(self.ticks):
            tick.clicked.connect(lambda on, axis=axis: self._repeat(axis, on))

    def refresh(self) -> None:
        document = self._editor.document
        for axis, tick in enumerate(self.ticks):
            steps = document.get_all(document.target, ("repeat", axis))
            tick.show_state(any(steps), mixed=any(steps) and not all(steps))

    def _repeat(self, axis: int, on: bool) -> None:
        document = self._editor.document
        with (
            self._editor.drawing() as engine,
            document.transaction("Repeat" if on else "Stop repeating"),
        ):
            for key in document.selection.layers:
                step = float(document.world.settings.stage.size[axis])
                if engine is not None:
                    rows = document.world.tree.order(key)
                    box = bounding(engine.renderer.bounds(document.world)[:, rows])
                    step = step if box.empty else round(box.size[axis], 2)
                document.set(EditTarget.layers(key), ("repeat", axis), step * on)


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
