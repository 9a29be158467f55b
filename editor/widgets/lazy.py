"""A part of a panel that is not made until it is seen."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from editor.widgets.controls import ROW_HEIGHT, vbox


class LazyWidget(QWidget):
    """Builds its content once it is scrolled into view, so that the window opens sooner."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build: Callable[[], QWidget] | None = build
        self.setMinimumHeight(ROW_HEIGHT)

    def fill(self) -> None:
        build, self._build = self._build, None
        if build is not None:
            vbox(content := build(), on=self)
            content.show()
            self.setMinimumHeight(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._build is not None:
            QTimer.singleShot(0, self, self.fill)
