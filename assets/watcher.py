"""Hot reload: keeps an asset library in step with the disk."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, QTimer, Signal

from assets.files import real_path
from assets.library import AssetLibrary

SETTLE_MS = 80
"""Long enough for a program to finish a save by delete and rename."""


class AssetWatcher(QObject):
    """Reloads a library's files when they change on disk.

    It takes over the library's two callbacks, so listen to `changed` instead.
    """

    changed = Signal()
    """The library's revision has grown. Always emitted on this object's own thread."""
    _revised = Signal()

    def __init__(self, library: AssetLibrary, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._library = library
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self)
        self._settle.setSingleShot(True)
        self._settle.setInterval(SETTLE_MS)
        self._settle.timeout.connect(self._catch_up)
        self._watcher.fileChanged.connect(self._file_changed)
        self._watcher.directoryChanged.connect(self._schedule)
        self._revised.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        self.changed.connect(self._schedule)  # a model names more files once it has loaded
        library.on_change, library.on_new_file = self._pass_on, self._schedule
        self._schedule()

    def close(self) -> None:
        self._library.on_change = self._library.on_new_file = None
        self._settle.stop()
        self._watch(set())

    def _pass_on(self) -> None:
        with suppress(RuntimeError):  # an image may finish loading after its window has gone
            self._revised.emit()

    def _schedule(self) -> None:
        # Not restarted, so that a busy folder cannot put the reload off for ever.
        with suppress(RuntimeError):
            if not self._settle.isActive():
                self._settle.start()

    def _file_changed(self, path: str) -> None:
        # After a save by rename the watch is on the old file. `_catch_up` adds the new one.
        self._watcher.removePath(path)
        self._schedule()

    def _catch_up(self) -> None:
        # A file's watch misses its return, and a folder's misses a write in place: so both.
        files = {each for file in self._library.files() for each in (file, real_path(file))}
        folders = {_nearest_folder(folder) for folder in {file.parent for file in files}}
        self._watch({str(path) for path in files | folders if os.path.exists(path)})  # noqa: PTH110
        self._library.refresh()

    def _watch(self, wanted: set[str]) -> None:
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if stale := watched - wanted:
            self._watcher.removePaths(list(stale))
        if new := wanted - watched:
            self._watcher.addPaths(list(new))


def _nearest_folder(folder: Path) -> Path:
    return next((each for each in (folder, *folder.parents) if os.path.isdir(each)), folder)  # noqa: PTH112
