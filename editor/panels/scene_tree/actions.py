"""Renaming, in whichever list shows the selection."""

from editor.actions import Action
from editor.context import Editor
from editor.widgets.controls import descendants


def _rename(editor: Editor) -> None:
    from editor.panels.scene_tree.view import SceneTreeView
    from editor.widgets.outline_list import OutlinerList

    lists = [each for each in descendants(editor.window, OutlinerList) if each.isVisible()]
    lists.sort(key=lambda each: not each.hasFocus())
    if not any(each.rename_selection() for each in lists):
        editor.show_panel("scene_tree")
        for tree in descendants(editor.window, SceneTreeView):
            tree.rename_selection()


ACTIONS = [
    Action(
        "edit.rename",
        "Rename",
        _rename,
        "Edit",
        "F2",
        "mdi6.form-textbox",
        section="change",
        enabled=lambda editor: editor.document.target.ids,
    ),
]
