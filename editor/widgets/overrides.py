"""Which fields of the selected parts are overridden, and the menu that reverts or applies one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from editor.commands.parts import owner_of
from editor.context import Editor
from editor.document import Document
from editor.edits import prefabs
from editor.target import EditTarget
from editor.widgets.keyed import live_rows
from render.scene import MultiplaneError
from render.scene.overrides import is_within

Edit = Callable[[Document, Sequence[str], prefabs.Choice], None]


class Overrides:
    """Some overrides, each as its instance's id, its part's key and its field's path."""

    def __init__(self, each: Sequence[tuple[str, str, str]] = ()) -> None:
        self.each = each

    @classmethod
    def of_parts(cls, document: Document, target: EditTarget | None) -> "Overrides":
        world, found = document.world, []
        if target and target.kind == "entities" and "instance" in world.stores:
            rows = live_rows(document, target)
            for row in rows[world.part_level[rows] > 0].tolist():
                owner, key = owner_of(world, row)
                fields = world.authored_component(owner, "instance").overrides.get(key, ())
                found += [(world.ids[owner], key, path) for path in fields]
        return cls(found)

    def at(self, path: Sequence[str | int]) -> "Overrides":
        """Those of this field, of something in it, or of something that it is in."""
        field = ".".join(map(str, path))
        return Overrides([o for o in self.each if is_within(o[2], field) or is_within(field, o[2])])

    def menu(self, parent: QWidget, editor: Editor) -> QMenu:
        menu = QMenu(parent)
        menu.addAction("Revert to Prefab", partial(self.run, editor, prefabs.revert))
        menu.addAction("Apply to Prefab", partial(self.run, editor, prefabs.apply))
        return menu

    def run(self, editor: Editor, edit: Edit) -> None:
        by_instance: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for instance_id, key, path in self.each:
            by_instance[instance_id].add((key, path))
        label = "Revert to prefab" if edit is prefabs.revert else "Apply to prefab"
        try:
            with editor.document.transaction(label):
                for instance_id, chosen in by_instance.items():
                    edit(editor.document, [instance_id], chosen.__contains__)
        except MultiplaneError as error:
            editor.warn(str(error))
