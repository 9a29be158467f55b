"""Choosing one of many by typing."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QWidget

from editor import theme
from editor.widgets.controls import note, search_box, vbox

MAX_SHOWN = 200
HEIGHT = 320
_SAMPLE_POINTS, _SAMPLE_HEIGHT = 12, 26


class Option(NamedTuple):
    """One choice in a `SearchPopup`. `value` is what picking it gives."""

    title: str
    value: Any
    help: str = ""
    icon: str = ""
    font: str = ""
    """A family in which its title is written."""


class SearchPopup(QFrame):
    """A searchable list that opens beside `anchor`, calls `pick` with a value, and closes.

    Options whose title matches come before those whose help does.
    """

    def __init__(
        self, anchor: QWidget, name: str, options: Iterable[Option], pick: Callable[[Any], object]
    ) -> None:
        super().__init__(anchor, Qt.WindowType.Popup)
        self._options, self._pick = list(options), pick
        self._shown: list[Option] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.search, self.list, self._help = search_box(name), QListWidget(), note()
        self.list.setAccessibleName("Matches")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setSpacing(1)
        vbox(self.search, self.list, self._help, on=self, margin=4, gap=4)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._choose)
        self.list.clicked.connect(self._choose)
        self.list.currentRowChanged.connect(self._explain)
        self._filter("")
        self.resize(max(anchor.width(), 240), HEIGHT)
        room, at = anchor.screen().availableGeometry(), anchor.mapToGlobal(QPoint(0, 0))
        below = at.y() + anchor.height()
        fits = below + HEIGHT <= min(room.bottom(), anchor.window().geometry().bottom())
        top = below if fits or at.y() - HEIGHT < room.top() else at.y() - HEIGHT
        right = min(room.right(), anchor.window().geometry().right())
        self.move(max(min(at.x(), right - self.width()), room.left()), top)
        self.show()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key
        if event.key() in (keys.Key_Up, keys.Key_Down, keys.Key_PageUp, keys.Key_PageDown):
            passed = QKeyEvent(event.type(), event.key(), event.modifiers())
            self.list.keyPressEvent(passed)
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        text = text.strip().casefold()
        found = (
            o for o in self._options if text in o.title.casefold() or text in o.help.casefold()
        )
        self._shown = list(islice(found, MAX_SHOWN))
        self._shown.sort(key=lambda option: _rank(option.title, text))
        self.list.clear()
        for option in self._shown:
            item = QListWidgetItem(option.title, self.list)
            if option.icon:
                item.setIcon(theme.icon(option.icon))
            if option.font:
                item.setFont(QFont(option.font, _SAMPLE_POINTS))
                item.setSizeHint(
                    QSize(0, _SAMPLE_HEIGHT)
                )  # or Qt would load every font to measure it
        self.list.setCurrentRow(0)
        self._explain(0)

    def _explain(self, row: int) -> None:
        text = self._shown[row].help if 0 <= row < len(self._shown) else "Nothing matches."
        self._help.setText(text)
        self._help.setVisible(bool(text))

    def _choose(self) -> None:
        if self._shown:
            value = self._shown[self.list.currentRow()].value
            # Picking may open a dialog, whose event loop must not delete this popup under us.
            self.hide()
            try:
                self._pick(value)
            finally:
                self.deleteLater()


def _rank(title: str, text: str) -> tuple[int, int]:
    """Titles that hold the text come first, earliest match first; then others, shortest first."""
    position = title.casefold().find(text)
    return (0, position) if position >= 0 else (1, len(title))
