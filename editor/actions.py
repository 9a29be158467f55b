"""Actions, declared once. Menus, the toolbar, the command palette and shortcuts follow."""

from collections.abc import Callable
from dataclasses import dataclass

from editor.context import Editor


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

    @property
    def shortcuts(self) -> tuple[str, ...]:
        return (self.shortcut,) if isinstance(self.shortcut, str) else self.shortcut
