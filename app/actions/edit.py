"""The Edit menu."""

from functools import partial

import numpy as np

from app.actions import clipboard
from editor.actions import Action
from editor.context import Editor
from editor.edits import copies, entities, layers
from editor.widgets.controls import descendants


def has_entities(editor: Editor) -> bool:
    return bool(editor.document.selection)


def has_selection(editor: Editor) -> bool:
    """Of entities or of layers."""
    return bool(editor.document.target.ids)


def _undo(editor: Editor) -> None:
    history = editor.document.history
    editor.say(f"Undid: {history.undo_labels[-1]}")
    history.undo()


def _redo(editor: Editor) -> None:
    history = editor.document.history
    editor.say(f"Redid: {history.redo_labels[0]}")
    history.redo()


def _delete(editor: Editor) -> None:
    target = editor.document.target
    (layers.delete if target.kind == "layers" else entities.delete)(editor.document, target.ids)


def _duplicate(editor: Editor) -> None:
    target = editor.document.target
    duplicate = layers.duplicate if target.kind == "layers" else copies.duplicate
    duplicate(editor.document, target.ids)


def _cut(editor: Editor) -> None:
    clipboard.copy(editor)
    _delete(editor)


def _select_all(editor: Editor) -> None:
    """While the tree is being searched, the matches."""
    from editor.panels.scene_tree.view import SceneTreeView

    for tree in descendants(editor.window, SceneTreeView):
        if tree.isVisible() and tree.search.strip():
            tree.select_matches()
            return
    world = editor.document.world
    roots = np.flatnonzero(world.alive & (world.tree.depth == 0))
    for prefab in editor.document.open_prefabs[-1:]:
        roots = world.topmost(prefab.rows())
    editor.document.select_rows(editor.viewport.picker.pickable(roots))


def _select_none(editor: Editor) -> None:
    """With nothing selected, it leaves the prefab that is being edited."""
    if editor.document.open_prefabs and not has_selection(editor):
        editor.trigger("prefab.close")
    else:
        editor.document.select()


_steps = partial(Action, menu="Edit", section="steps", toolbar=True, stops_at_gesture=True)
_changing = partial(Action, menu="Edit", section="change", enabled=has_selection)
_selecting = partial(Action, menu="Edit", section="select")

ACTIONS = [
    _steps("edit.undo", "Undo", _undo, shortcut="Ctrl+Z", icon="mdi6.undo",
           enabled=lambda e: e.document.history.can_undo),
    _steps("edit.redo", "Redo", _redo, shortcut=("Ctrl+Shift+Z", "Ctrl+Y"), icon="mdi6.redo",
           enabled=lambda e: e.document.history.can_redo),
    _changing("edit.cut", "Cut", _cut, shortcut="Ctrl+X", icon="mdi6.content-cut"),
    _changing("edit.copy", "Copy", clipboard.copy, shortcut="Ctrl+C", icon="mdi6.content-copy"),
    _changing("edit.paste", "Paste", clipboard.paste, shortcut="Ctrl+V", icon="mdi6.content-paste",
              enabled=None),
    _changing("edit.duplicate", "Duplicate", _duplicate, shortcut="Ctrl+D",
              icon="mdi6.content-duplicate"),
    _changing("edit.delete", "Delete", _delete, shortcut=("Del", "Backspace"),
              icon="mdi6.trash-can-outline"),
    _selecting("edit.select_all", "Select All", _select_all, shortcut="Ctrl+A"),
    _selecting("edit.select_none", "Select Nothing", _select_none, shortcut="Esc",
               stops_at_gesture=True),
]  # fmt: skip
