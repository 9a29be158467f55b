"""What the editor remembers of files from one run to the next."""

import sys
from collections.abc import Iterable
from os.path import isdir, isfile
from pathlib import Path

from PySide6.QtCore import QSettings

from editor.document import Document
from editor.preferences import recall, remember
from editor.view_state import ViewState

MAX_RECENT, MAX_VIEWS = 10, 100


class RecentFiles:
    """Recent files, the last session's tabs and each file's view, kept in `QSettings`."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    @property
    def folder(self) -> Path:
        """Where the user last worked."""
        folder = recall(self._settings, "files/folder", str, "")
        if isdir(folder):  # noqa: PTH112
            return Path(folder).absolute()
        # An app that is started by its icon runs in its own folder, or in one of the system's.
        return Path.home() if getattr(sys, "frozen", False) else Path.cwd()

    @folder.setter
    def folder(self, folder: Path) -> None:
        remember(self._settings, "files/folder", str(folder))

    @property
    def recent(self) -> list[Path]:
        """Newest first, and only those that still exist."""
        return self._existing("files/recent")

    def note_file(self, path: Path) -> None:
        self.folder = path.parent
        self._keep("files/recent", list(dict.fromkeys([path, *self.recent]))[:MAX_RECENT])

    @property
    def session(self) -> list[Path]:
        """What was open at the last exit; the current one is last."""
        return self._existing("files/session")

    def keep_session(self, documents: Iterable[Document]) -> None:
        documents = list(documents)
        self._keep("files/session", [document.path for document in documents if document.path])
        for document in documents:
            self.keep_view(document)

    def view_of(self, path: Path) -> ViewState:
        return self._views().get(str(path)) or ViewState()

    def keep_view(self, document: Document) -> None:
        if document.path:
            others = [item for item in self._views().items() if item[0] != str(document.path)]
            views = dict([*others[1 - MAX_VIEWS :], (str(document.path), document.view)])
            remember(self._settings, "files/views", views)

    def _views(self) -> dict[str, ViewState]:
        return recall(self._settings, "files/views", dict[str, ViewState], {})

    def _existing(self, key: str) -> list[Path]:
        names: list[str] = recall(self._settings, key, list[str], [])
        return list(filter(isfile, map(Path, names)))

    def _keep(self, key: str, paths: Iterable[Path]) -> None:
        remember(self._settings, key, list(map(str, paths)))
