"""The section of an instance or a part: its prefab, and a line for each override."""

from functools import partial

import msgspec
from PySide6.QtWidgets import QPushButton, QWidget

from editor import theme
from editor.commands.values import field_name
from editor.context import Editor
from editor.edits import prefabs
from editor.target import EditTarget, entity_title
from editor.widgets import ElidedLabel, hbox, icon_button, note, vbox
from editor.widgets.controls import box_of, discard
from editor.widgets.numbers import number_text
from editor.widgets.overrides import Overrides
from editor.widgets.rows import BUTTON

MAX_LISTED = 30


class OverrideList(QWidget):
    """Lists the overrides of the selected instance or parts, to be reverted or applied."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.summary = note()
        self.lines: list[QWidget] = []
        self._listed: list[tuple[tuple[str, str, str], str, str]] = []
        self._column = vbox(gap=0)
        self.buttons = {
            "edit": QPushButton("Edit Prefab"),
            "unpack": QPushButton("Unpack"),
            "revert": QPushButton("Revert All"),
            "apply": QPushButton("Apply All"),
        }
        for name, button in self.buttons.items():
            button.clicked.connect(lambda _=False, name=name: editor.trigger(f"prefab.{name}"))
        edit, unpack, revert, apply = self.buttons.values()
        self._whole = hbox(revert, apply)
        vbox(self.summary, self._column, self._whole, hbox(edit, unpack), on=self)

    def refresh(self) -> None:
        document, world = self._editor.document, self._editor.document.world
        rows = document.selection.rows[:MAX_LISTED]
        own = world.stores["instance"].among(rows[world.part_level[rows] == 0])
        found = list(Overrides.of_parts(document, EditTarget.entities(world.ids[rows])).each)
        for row in own.tolist():
            overrides = world.authored_component(row, "instance").overrides
            found += [(world.ids[row], key, path) for key in overrides for path in overrides[key]]
        found = list(dict.fromkeys(found))
        count = f"{len(found) or 'No'} override{'s' * (len(found) != 1)}."
        more = f" The first {MAX_LISTED} are listed." * (len(found) > MAX_LISTED)
        self.summary.setText("A part of a prefab. " * (not len(own)) + count + more)
        self._whole.setVisible(bool(len(own) and found))
        listed = [(each, *self._described(*each)) for each in found[:MAX_LISTED]]
        if listed != self._listed:
            self._listed = listed
            for line in self.lines:
                discard(line)
            self.lines = [self._line(*each) for each in listed]
            for line in self.lines:
                box_of(self._column).addWidget(line)

    def _described(self, instance_id: str, key: str, path: str) -> tuple[str, str]:
        """Its text, and the role of its colour."""
        world, part = self._editor.document.world, f"{instance_id}/{key}"
        value = world.authored_component(world.row(instance_id), "instance").overrides[key][path]
        shown = "removed" if value is None and "." not in path else _written(value)[:80]
        if part not in world:
            return f"{key} (gone): {path} {shown}", "warning"
        field = field_name(world, EditTarget.entities(part), path)
        return f"{entity_title(world, world.row(part))}: {field} {shown}", "accent"

    def _line(self, override: tuple[str, str, str], text: str, role: str) -> QWidget:
        label, run = ElidedLabel(text, role), partial(Overrides([override]).run, self._editor)
        label.setToolTip(theme.plain_tip(text))
        return hbox(
            label,
            icon_button("mdi6.restore", "Revert to prefab", partial(run, prefabs.revert), BUTTON),
            icon_button(
                "mdi6.upload-outline", "Apply to prefab", partial(run, prefabs.apply), BUTTON
            ),
        )


def _written(value: object) -> str:
    if isinstance(value, str):
        return value
    return number_text(value) if isinstance(value, float) else msgspec.json.encode(value).decode()
