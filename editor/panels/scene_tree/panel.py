"""The tree's dock."""

from PySide6.QtCore import QEvent

from editor.context import Editor
from editor.panel import Panel
from editor.panels.scene_tree.view import SceneTreeView
from editor.widgets import hbox, icon_button, search_box, vbox
from editor.widgets.controls import action_menu, menu_button
from editor.widgets.keyboard import is_escape
from render.ecs import ChangeKind, Changes

_SHOWN_FIELDS = {"name", "visible", "locked"}
_ADDING = ("layer", "image", "light", "rectangle", "ellipse", "text", "particles", "group")


class SceneTreePanel(Panel):
    """The dock with the tree of layers and entities, its search box and its Add menu."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.tree = SceneTreeView(editor)
        self.search = search_box("Search by name or kind")
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._select_matches)
        adding = ["layer.add" if name == "layer" else f"add.{name}" for name in _ADDING]
        add = menu_button("mdi6.plus", "Add", lambda: action_menu(self, editor, adding))
        fold = icon_button("mdi6.unfold-less-horizontal", "Fold or unfold all", self.tree.fold_all)
        vbox(hbox(self.search, add, fold, margin=4), self.tree, on=self, gap=0)
        editor.changed.connect(self._follow_structure)

    def on_document(self) -> None:
        self.tree.refill()
        self.tree.show_selection()

    def on_selection(self) -> None:
        self.tree.show_selection()

    def on_changes(self, changes: Changes) -> None:
        fields = changes.keys(ChangeKind.FIELD)
        if self.tree.search and ("name" in fields or ChangeKind.COMPONENT in changes):
            self.tree.refill()
        elif (
            fields & _SHOWN_FIELDS or ChangeKind.LAYER in changes or ChangeKind.COMPONENT in changes
        ):
            self.tree.viewport().update()

    def _follow_structure(self, changes: Changes) -> None:
        """At once, since the rows shown must exist."""
        if (
            changes.everything
            or ChangeKind.STRUCTURE in changes
            or ChangeKind.LAYER_ORDER in changes
        ) and self.is_watched():
            self.tree.refill()

    def event(self, event: QEvent) -> bool:
        """Esc in the search box empties it, and keeps the selection."""
        if not (is_escape(event) and self.search.hasFocus()):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.search.clear()
            self.tree.setFocus()
        event.accept()
        return True

    def _select_matches(self) -> None:
        if self.tree.search.strip():
            self.tree.select_matches()
            self.tree.setFocus()

    def _search(self, text: str) -> None:
        self.tree.search = text
        self.on_document()
