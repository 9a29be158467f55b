"""Files that the Finder or the Dock hands over. macOS sends them as events, not as arguments."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class FileRequests:
    """Keeps the files that are asked for until there is a window to open them."""

    def __init__(self) -> None:
        self._waiting: list[Path] = []
        self._open: Callable[[Path], object] = self._waiting.append

    def take(self, event: QEvent) -> bool:
        """Whether the event asked for a file."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(Path(event.file()))
            return True
        return False

    def open_with(self, opener: Callable[[Path], object]) -> None:
        self._open = opener
        while self._waiting:
            opener(self._waiting.pop(0))


class Application(QApplication):
    """It sees only its own events. A filter on it would run Python for those of every widget."""

    def __init__(self, arguments: list[str]) -> None:
        self.files = FileRequests()
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        return self.files.take(event) or super().event(event)
