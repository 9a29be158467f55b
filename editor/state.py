"""The part of the editor that the viewport and its tools depend on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal

from editor.document import Document


class EditorState(QObject):
    """The open documents, preferences, shared services, and requests to the main window.

    There is always a current `document`. The subclass `Editor` switches it and relays its signals
    here, so listeners connect once. This class knows no widgets.
    """

    document_changed = Signal()
    """Another document is current, or this one was saved into another folder."""
    documents_changed = Signal()
    """One was opened, closed or renamed."""
    changed = Signal(object)
    refreshed = Signal(object)
    selection_changed = Signal()
    history_changed = Signal()
    time_changed = Signal(float)
    assets_changed = Signal()
    frame_drawn = Signal()
    """The viewport drew the scene. Throttle what you do on it."""
    engines_outdated = Signal()
    """Plugins are about to change, so every engine that has them must go."""
    interrupted = Signal()
    """Gestures were cancelled: drop any drag of your own."""

    # The main window answers these.
    message = Signal(str, bool)
    report_requested = Signal(str, object)
    panel_requested = Signal(str)
    action_requested = Signal(str)
    open_requested = Signal(object)
    actions_stale = Signal()
    problems_counted = Signal(int)

    def __init__(self, settings: QSettings, data_folder: Path) -> None:
        super().__init__()
        self.settings = settings
        """The user's preferences."""
        self.data_folder = data_folder
        """For the user's own presets, recovery data and the log. It may not exist yet."""
        self.documents = [Document()]
        self.document = self.documents[0]
        self._services: dict[type, Any] = {}

    def service(self, kind: type) -> Any:
        """The one shared instance of `kind`, made as `kind(editor)` on first use."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        return self._services[kind]

    # Requests to the main window

    def say(self, text: str) -> None:
        """Show a message in the status bar for a few seconds. An empty one ends the last."""
        self.message.emit(text, False)

    def warn(self, text: str) -> None:
        """Show a warning in the status bar."""
        self.message.emit(text, True)

    def report(self, title: str, lines: Sequence[str]) -> None:
        """Show a list that stays until it is dismissed, as after an export. It is not modal."""
        self.report_requested.emit(title, list(lines))

    def show_panel(self, panel_id: str) -> None:
        self.panel_requested.emit(panel_id)

    def trigger(self, action_id: str) -> None:
        """Run a registered action, if it is enabled."""
        self.action_requested.emit(action_id)

    def refresh_actions(self) -> None:
        """Ask actions again whether they are enabled and checked."""
        self.actions_stale.emit()

    def open(self, path: Path) -> None:
        """Open a scene, or any file that can be imported, in a tab."""
        self.open_requested.emit(path)
