"""The tree's dock."""

from editor.context import Editor
from editor.panel import Panel
from editor.panels.scene_tree.view import TreeView
from editor.widgets import STYLE, across, down, icon_button, search_box
from editor.widgets.controls import action_menu, menu_button
from render.ecs import Changes, Kind

_SHOWN_FIELDS = {"name", "visible", "locked"}
_ADDING = ("layer", "image", "light", "rectangle", "ellipse", "text", "particles", "group")


class SceneTreePanel(Panel):
    """The dock with the tree of layers and entities, its search box and its Add menu."""

    id = "scene_tree"
    title = "Scene"
    icon = "mdi6.file-tree"
    area = "left-top"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setStyleSheet(STYLE)
        self.tree = TreeView(editor)
        self.search = search_box("Search by name or kind")
        self.search.textChanged.connect(self._search)
        adding = ["layer.add" if name == "layer" else f"add.{name}" for name in _ADDING]
        add = menu_button("mdi6.plus", "Add", lambda: action_menu(self, editor, adding))
        fold = icon_button("mdi6.unfold-less-horizontal", "Fold or unfold all", self.tree.fold_all)
        down(across(self.search, add, fold, margin=4), self.tree, on=self, gap=0)
        editor.changed.connect(self._follow_structure)

    def on_document(self) -> None:
        self.tree.refill()
        self.tree.show_selection()

    def on_selection(self) -> None:
        self.tree.show_selection()

    def on_changes(self, changes: Changes) -> None:
        fields = changes.keys(Kind.FIELD)
        if self.tree.search and ("name" in fields or Kind.COMPONENT in changes):
            self.tree.refill()
        elif fields & _SHOWN_FIELDS or Kind.LAYER in changes or Kind.COMPONENT in changes:
            self.tree.viewport().update()

    def _follow_structure(self, changes: Changes) -> None:
        """At once, since the rows shown must exist."""
        if changes.everything or Kind.STRUCTURE in changes or Kind.LAYER_ORDER in changes:
            if self.isVisible():
                self.tree.refill()
            else:
                self._stale = True

    def _search(self, text: str) -> None:
        self.tree.search = text
        self.on_document()
