"""Why a command cannot run just now."""

from fnmatch import fnmatchcase

from editor.actions import Action

UNKNOWN = "Not available now"
_BY_ID = {
    "edit.undo": "Nothing to undo",
    "edit.redo": "Nothing to redo",
    "file.reload": "The scene is not saved yet",
    "file.update": "The scene has no source",
    "file.link": "The scene has no layers",
    "layer.*": "The scene has no layers",
    "prefab.make": "Select an entity",
    "prefab.close": "No prefab is being edited",
    "prefab.*": "Select a prefab's instance",
    "play.distrust": "The scene has no scripts",
    "play.*": "The scene is not playing",
    "view.reset_camera": "The camera is in its place",
    "window.*_tab": "Only one scene is open",
    "*look*": "The scene has no looks",
    "add.sway": "Select a sprite",
    "arrange.*": "Select an entity",
    "*scatter*": "Select an entity",
    "edit.*": "Select an entity or a layer",
}
"""Patterns of ids, for the families of actions that share a reason. The first match counts."""


def reason_for(action: Action) -> str:
    found = (reason for pattern, reason in _BY_ID.items() if fnmatchcase(action.id, pattern))
    return action.needs or next(found, UNKNOWN)
