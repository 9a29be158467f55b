"""Files that the Finder or the Dock hands over. macOS sends them as events, not as arguments."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

RETRY_MS = 200


class FileRequests:
    """Keeps the files that are asked for until there is a window, and no dialog holds it."""

    def __init__(self) -> None:
        self._waiting: list[Path] = []
        self._open: Callable[[Path], object] | None = None

    def take(self, event: QEvent) -> bool:
        """Whether the event asked for a file."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self._waiting.append(Path(event.file()))
            self._open_waiting()
            return True
        return False

    def open_with(self, opener: Callable[[Path], object]) -> None:
        self._open = opener
        self._open_waiting()

    def _open_waiting(self) -> None:
        while self._open and self._waiting:
            if QApplication.activeModalWidget():  # its answer is about the current scene
                QTimer.singleShot(RETRY_MS, self._open_waiting)
                return
            self._open(self._waiting.pop(0))


def qt_arguments() -> list[str]:
    """macOS sends each argument as a request too, even `main.py`. Qt drops those that it knows.

    It gets no options, since it would take `--plugin` for its own.
    """
    return ["multiplane", *(word for word in sys.orig_argv[1:] if not word.startswith("-"))]


class Application(QApplication):
    """It sees only its own events. A filter on it would run Python for those of every widget."""

    def __init__(self) -> None:
        self.files = FileRequests()
        super().__init__(qt_arguments())
        self.setApplicationName("Multiplane")

    def event(self, event: QEvent) -> bool:
        return self.files.take(event) or super().event(event)
