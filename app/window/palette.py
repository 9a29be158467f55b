"""The command palette, and the list of actions that it shares with the shortcut editor."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from app.window.action_set import ActionSet
from app.window.reasons import reason_for
from editor import theme
from editor.actions import Action

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class ActionSearch(QWidget):
    """A search field over a list of actions. The arrow keys move in the list.

    If it `explains`, disabled actions come last, dimmed, with the reason in place of their menu.
    """

    def __init__(self, actions: ActionSet, explains: bool) -> None:
        super().__init__()
        self._actions, self._explains = actions, explains
        self.field = QLineEdit()
        self.field.setPlaceholderText("Search commands")
        self.field.setAccessibleName("Search commands")
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self.fill)
        self.list = QTreeWidget()
        self.list.setAccessibleName("Commands")
        self.list.setColumnCount(3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.field)
        layout.addWidget(self.list)

    @property
    def current(self) -> str | None:
        item = self.list.currentItem()
        return item.data(0, Qt.ItemDataRole.UserRole) if item else None

    def fill(self) -> None:
        words, actions = self.field.text().casefold().split(), self._actions
        found = [
            action
            for action in actions.declared.values()
            if all(word in f"{action.menu} {action.title}".casefold() for word in words)
        ]
        barred = {a.id for a in found if self._explains and not actions.is_enabled(a)}
        self.list.clear()
        for action in sorted(found, key=lambda a: (a.id in barred, _distance(a, words))):
            texts = [action.title, action.menu.replace("/", " › "), actions.keys_text(action.id)]
            item = QTreeWidgetItem(self.list, texts)
            item.setIcon(0, theme.icon(action.icon) if action.icon else _blank())
            item.setData(0, Qt.ItemDataRole.UserRole, action.id)
            item.setForeground(1, theme.color("muted"))
            if action.id in barred:
                item.setText(1, reason_for(action))
                item.setForeground(0, theme.color("disabled"))
                item.setForeground(1, theme.color("warning"))
        self.list.setCurrentItem(self.list.topLevelItem(0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.list, event)
        return False


class CommandPalette(QFrame):
    """A popup that finds an action by its title, and runs it."""

    def __init__(self, window: QWidget, actions: ActionSet) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setObjectName("palette")
        self._window, self._actions = window, actions
        self.search = ActionSearch(actions, explains=True)
        self.search.field.returnPressed.connect(self._run)
        self.search.list.itemClicked.connect(self._run)
        QVBoxLayout(self).addWidget(self.search)

    def pop_up(self) -> None:
        area = self._window.geometry()
        self.setGeometry(area.center().x() - 280, area.top() + 70, 560, 400)
        self.search.field.clear()
        self.search.fill()
        self.show()
        self.search.field.setFocus()

    def _run(self) -> None:
        action_id = self.search.current
        if action_id and self._actions.is_enabled(self._actions.declared[action_id]):
            self.close()
            self._actions.trigger(action_id)


def _distance(action: Action, words: list[str]) -> int:
    """Whole titles first, then titles that begin with the search, then titles that hold it."""
    title, search = action.title.rstrip("…").casefold(), " ".join(words)
    named = search in (title, f"{action.menu.casefold()} {title}")
    return [named, title.startswith(search), search in title, True].index(True)


def _blank() -> QIcon:
    pixmap = QPixmap(16, 16)
    pixmap.fill(Qt.GlobalColor.transparent)
    return QIcon(pixmap)
