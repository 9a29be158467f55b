"""What every dock's content is."""

from typing import ClassVar, Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from editor.context import Editor
from editor.document import Document
from render.ecs import Changes

Area = Literal["left-top", "left-bottom", "right-top", "right-bottom", "bottom"]


class Panel(QWidget):
    """The content of a dock. Subclass it, and add the class to `app.registry.PANELS`.

    Build widgets in `__init__`. The hooks run only while the panel is visible. One that missed
    anything gets `on_document` when it is shown, as it does the first time. To keep a key such as
    Delete from the window's actions, accept its `ShortcutOverride` event.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    icon: ClassVar[str] = ""
    area: ClassVar[Area] = "right-bottom"
    """Panels of one area are tabs, and the first registered is on top."""
    open_at_start: ClassVar[bool] = True
    shortcut: ClassVar[str] = ""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor
        self._stale = True
        self.setAccessibleName(self.title)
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
