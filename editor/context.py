"""The `Editor`, which panels and actions are given: the shared state together with the viewport."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings, SignalInstance
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

from editor.document import Document
from editor.state import EditorState
from editor.viewport.tool import Overlay, Tool
from editor.viewport.widget import Viewport
from render.runtime import Engine


class Editor(EditorState):
    """The editor's shared state together with its viewport. Panels and actions receive one.

    It owns the viewport, and opens, switches and closes documents. The current document's signals
    are relayed, so listeners connect once. Switching cancels any gesture under way.
    """

    def __init__(
        self,
        settings: QSettings,
        data_folder: Path,
        tools: Sequence[type[Tool]] = (),
        overlays: Sequence[type[Overlay]] = (),
    ) -> None:
        super().__init__(settings, data_folder)
        self.viewport = Viewport(self, tools, overlays)
        for source, relay in self._relays():
            source.connect(relay)
        self.engines_outdated.connect(self._release_engines)

    @property
    def window(self) -> QWidget:
        """The parent for dialogs."""
        return self.viewport.window()

    def drawing(self) -> AbstractContextManager[Engine | None]:
        """The current document's engine, with the viewport's OpenGL context current.

        It is None until the viewport has been shown. Engines of your own may be made, used and
        disposed inside too. `engine.view` is the viewport's: draw a copy of it.
        """
        return self.viewport.drawing()

    def interrupt(self) -> None:
        """Cancel any gesture under way, leaving no half edit."""
        self.viewport.cancel_gesture()
        self.document.history.end_gesture(keep=False)
        self.interrupted.emit()

    def _release_engines(self) -> None:
        self.interrupt()
        self.viewport.take_over(None)
        for document in self.documents:
            self.viewport.pictures.release(document)
        self.viewport.redraw()

    def finish_typing(self) -> None:
        """Commit the focused field's text now, before the selection or the document changes."""
        focused = QApplication.focusWidget()
        if isinstance(focused, QLineEdit | QPlainTextEdit | QAbstractSpinBox):
            focused.clearFocus()
            if focused.isVisible():
                focused.setFocus()

    # Documents

    def add_document(self, document: Document, in_place_of: Document | None = None) -> None:
        """Open it in a new tab, or in place of another document, and make it current."""
        at = self.documents.index(in_place_of) if in_place_of else len(self.documents)
        self.documents.insert(at, document)
        self.activate(document)
        if in_place_of:
            self.remove_document(in_place_of)
        else:
            self.documents_changed.emit()

    def relocate(self, document: Document, folder: Path) -> None:
        """Make a document's paths relative to `folder`, as when it is saved elsewhere."""
        if folder != document.folder:
            document.relocate(folder)
            if document is self.document:
                document.flush()
                self.document_changed.emit()

    def activate(self, document: Document) -> None:
        """Make an open document the current one. Gestures are cancelled and play stops."""
        if document is self.document:
            return
        self.interrupt()
        self.viewport.take_over(None)
        self.document.flush()
        for source, relay in self._relays():
            source.disconnect(relay)
        document.flush()
        self.document = document
        for source, relay in self._relays():
            source.connect(relay)
        self.document_changed.emit()

    def remove_document(self, document: Document) -> None:
        """Close it without asking. Closing the last leaves an empty one."""
        at = self.documents.index(document)
        self.documents.remove(document)
        if not self.documents:
            self.documents.append(Document())
        if document is self.document:
            self.activate(self.documents[min(at, len(self.documents) - 1)])
        self.viewport.pictures.release(document)
        document.close()
        self.documents_changed.emit()

    def close(self) -> None:
        """Free everything. The viewport's context must still exist."""
        self.interrupt()
        self.viewport.take_over(None)
        for document in self.documents:
            self.viewport.pictures.release(document)
            document.close()

    def _relays(self) -> list[tuple[SignalInstance, Any]]:
        document = self.document
        return [
            (document.changed, self.changed),
            (document.refreshed, self.refreshed),
            (document.selection_changed, self.selection_changed),
            (document.history_changed, self.history_changed),
            (document.time_changed, self.time_changed),
            (document.assets_changed, self.assets_changed),
            (document.redraw_requested, self.viewport.redraw),
        ]
