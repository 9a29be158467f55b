"""A dock, and what its content is."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from editor.context import Editor
from editor.document import Document
from render.ecs import Changes

Area = Literal["left-top", "left-bottom", "right-top", "right-bottom", "bottom"]


class Panel(QWidget):
    """The content of a dock. Subclass it, and add a `Dock` for it to `app.registry.PANELS`.

    Build widgets in `__init__`. The hooks run only while the panel is visible. One that missed
    anything gets `on_document` when it is shown, as it does the first time. To keep a key such as
    Delete from the window's actions, accept its `ShortcutOverride` event.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self._stale = True
        editor.document_changed.connect(self._document_changed)
        editor.refreshed.connect(self._refreshed)
        editor.selection_changed.connect(self._selection_changed)

    @property
    def document(self) -> Document:
        return self.editor.document

    def on_document(self) -> None:
        """Read everything afresh, the selection too."""

    def on_changes(self, changes: Changes) -> None:
        """Authored values changed. At most ten calls a second, so ids shown may be gone by now."""

    def on_selection(self) -> None:
        """The selection or the current layer changed. Waiting changes are delivered first."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.on_document()

    def is_watched(self) -> bool:
        """Ask before following a signal of your own. If not, `on_document` comes when it shows."""
        self._stale |= not self.isVisible()
        return not self._stale

    def _document_changed(self) -> None:
        if self.is_watched():
            self.on_document()

    def _refreshed(self, changes: Changes) -> None:
        if self.is_watched():
            self.on_changes(changes)

    def _selection_changed(self) -> None:
        if self.is_watched():
            self.on_selection()


class Dock(NamedTuple):
    """A panel's name and place in the window."""

    id: str
    title: str
    icon: str
    area: Area
    """Docks of one area are tabs, and the first registered is on top."""
    make_panel: Callable[[Editor], Panel]
    """Called once, when the dock is first open."""
    open_at_start: bool = True
    shortcut: str = ""
