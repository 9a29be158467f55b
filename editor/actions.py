"""Actions, declared once. Menus, the toolbar, the command palette and shortcuts follow."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass

from editor.context import Editor

_MAC_NAMES = {"Ctrl": "Cmd", "Alt": "Option"}
_MAC_KEYS = {
    "Ctrl+H": "Ctrl+Shift+H",
    "Ctrl+Alt+H": "Ctrl+Alt+S",
    "Ctrl+Tab": "Meta+Tab",
    "Ctrl+Shift+Tab": "Meta+Shift+Tab",
}
"""macOS keeps these to hide and switch applications. Qt's Meta is its Control key."""


@dataclass(frozen=True)
class Action:
    """A user command with its menu entry, shortcut and toolbar button.

    A module lists its actions, and `app.registry` names the list.
    """

    id: str
    """Such as `layer.split`. Rebound shortcuts are stored under it."""
    title: str
    run: Callable[[Editor], object]
    """An open gesture is cancelled first. A `MultiplaneError` is shown to the user."""
    menu: str = ""
    """File, Edit, Add, Arrange, Layer, View, Play, Window or Help; `File/Export` is a submenu."""
    shortcut: str | tuple[str, ...] = ()
    """In Qt's notation, where Ctrl is Cmd on macOS. Plain keys never fire from a text field."""
    icon: str = ""
    """A qtawesome name, such as `mdi6.folder-open-outline`."""
    enabled: Callable[[Editor], object] | None = None
    """Asked after each step and selection, and on `Editor.refresh_actions`. Keep it cheap."""
    checked: Callable[[Editor], object] | None = None
    """Makes it a toggle; `run` flips the state."""
    toolbar: bool = False
    section: str = ""
    """Within a menu or the toolbar, a line parts one section from the next."""
    help: str = ""
    viewport_only: bool = False
    """Its shortcut needs the viewport's focus, since panels use that key too."""
    stops_at_gesture: bool = False
    """If there was a gesture to cancel, that is all it does."""
    needs: str = ""
    """What the palette says while it is not enabled, such as "Select a light"."""

    @property
    def shortcuts(self) -> tuple[str, ...]:
        """Its default keys on this system."""
        names = (self.shortcut,) if isinstance(self.shortcut, str) else self.shortcut
        return tuple(_MAC_KEYS.get(n, n) for n in names) if sys.platform == "darwin" else names


def with_native_keys(hint: str) -> str:
    """A hint that names Ctrl or Alt, in the words of this system's keyboard."""
    if sys.platform == "darwin":
        return re.sub(r"\b(Ctrl|Alt)\b", lambda key: _MAC_NAMES[key[0]], hint)
    return hint
