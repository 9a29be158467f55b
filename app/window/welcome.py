"""The welcome page: ways to start, examples and recent files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from app.dialogs import plain_label
from app.documents.files import DocumentFiles, examples, stem_of
from editor import theme
from editor.actions import with_native_keys
from editor.context import Editor

STARTS = (
    ("New scene", "mdi6.file-plus-outline", "file.new"),
    ("Open…", "mdi6.folder-open-outline", "file.open"),
    ("Import Tiled or LDtk…", "mdi6.import", "file.import"),
)
TIP = (
    "Drop images on the viewport to place them. Give a layer parallax or a blur, add a light, pick "
    "a post preset, and export. Ctrl+Shift+P finds any command."
)


class Welcome(QFrame):
    """The start page, with buttons to begin, the examples and recent files."""

    def __init__(self, editor: Editor, files: DocumentFiles) -> None:
        super().__init__()
        self.setObjectName("welcome")
        self._files = files
        page = QWidget()
        page.setMaximumWidth(720)
        column = QVBoxLayout(page)
        column.setSpacing(14)
        title = plain_label("Multiplane")
        title.setStyleSheet("font-size: 30px; font-weight: 600")
        column.addWidget(title)
        column.addWidget(plain_label("Layered 2D scenes with parallax, light and filters.", True))
        buttons = QHBoxLayout()
        for text, icon, action_id in STARTS:
            button = QPushButton(theme.icon(icon), text)
            button.clicked.connect(lambda _=False, chosen=action_id: editor.trigger(chosen))
            buttons.addWidget(button)
        buttons.addStretch()
        column.addLayout(buttons)
        lists = QGridLayout()
        self.examples = self._list(lists, 0, "Examples", files.open_copy)
        self.recent = self._list(lists, 1, "Recent", files.open)
        column.addLayout(lists)
        tip = plain_label(with_native_keys(TIP), True)
        tip.setWordWrap(True)
        column.addWidget(tip)
        around = QGridLayout(self)
        around.addWidget(page, 1, 1)
        for at, stretch in enumerate((1, 100, 1)):
            around.setColumnStretch(at, stretch)
            around.setRowStretch(at, int(at != 1))

    def showEvent(self, event: QShowEvent) -> None:
        self.examples.clear()
        self.recent.clear()
        for path in examples():
            name = stem_of(path.name).replace("_", " ").replace("-", " ").capitalize()
            _add(self.examples, name, "mdi6.image-filter-hdr", path)
        for path in self._files.memory.recent:
            _add(self.recent, path.name, "mdi6.file-outline", path)
        if not self.recent.count():
            QListWidgetItem("Scenes that you open appear here", self.recent).setFlags(
                Qt.ItemFlag.NoItemFlags
            )

    def _list(
        self, grid: QGridLayout, column: int, title: str, choose: Callable[[Path], object]
    ) -> QListWidget:
        def chosen(item: QListWidgetItem) -> None:
            if self.isVisible() and (name := item.data(Qt.ItemDataRole.UserRole)):
                choose(Path(name))

        entries = QListWidget()
        entries.setAccessibleName(title)
        entries.setIconSize(QSize(20, 20))
        entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        entries.itemClicked.connect(chosen)
        entries.itemActivated.connect(chosen)
        heading = plain_label(title)
        heading.setStyleSheet("font-weight: 600; margin-top: 10px")
        grid.addWidget(heading, 0, column)
        grid.addWidget(entries, 1, column)
        return entries


def _add(entries: QListWidget, text: str, icon: str, path: Path) -> None:
    item = QListWidgetItem(theme.icon(icon, "accent"), text, entries)
    item.setData(Qt.ItemDataRole.UserRole, str(path))
    item.setToolTip(theme.plain_tip(str(path)))
