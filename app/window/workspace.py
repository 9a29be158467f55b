"""The middle of the window: document tabs over the viewport or the welcome page."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from app.dialogs import plain_label
from app.documents import DocumentFiles
from app.source_link import SourceLink
from app.window.welcome import Welcome
from editor import theme
from editor.context import Editor
from editor.document import Document
from render.geometry import Box


class Notice(QFrame):
    """A bar that asks a question without blocking the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.text = plain_label()
        self.text.setWordWrap(True)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.buttons: dict[str, QPushButton] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 4, 6, 4)
        self._row.addWidget(self.text, 1)
        self.hide()

    def pose(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        for button in self.buttons.values():
            button.hide()
            button.deleteLater()
        self.text.setText(text)
        self.buttons = {label: QPushButton(label) for label in answers}
        for label, button in self.buttons.items():
            button.clicked.connect(lambda _=False, answer=answers[label]: answer())
            self._row.addWidget(button)
        self.show()


class Workspace(QFrame):
    """The central widget: document tabs, tool options, and the viewport or the welcome page."""

    def __init__(self, editor: Editor, files: DocumentFiles) -> None:
        super().__init__()
        self.setObjectName("strip")
        self._editor, self._files = editor, files
        self._tabbed: list[Document] = []
        self._options: dict[str, QWidget | None] = {}
        self._asked: object = None
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Documents")
        self.tabs.setExpanding(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.addTab(theme.icon("mdi6.home-outline"), "Welcome")
        self.notice = Notice()
        self.source_notice = Notice()
        self._source: SourceLink = editor.service(SourceLink)
        self.welcome = Welcome(editor, files)
        self._pages = QStackedWidget()
        self._pages.addWidget(editor.viewport)
        self._pages.addWidget(self.welcome)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(self.tabs)
        self._column.addWidget(self.notice)
        self._column.addWidget(self.source_notice)
        self._column.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self._tab_chosen)
        editor.documents_changed.connect(self.show_document)
        editor.document_changed.connect(self.show_document)
        editor.history_changed.connect(self.show_document)
        editor.viewport.tool_changed.connect(self._show_tool_options)
        files.outdated_changed.connect(self._ask_about_disk)
        self._source.changed.connect(self._ask_about_source)
        self._pages.currentChanged.connect(self._ask_about_source)
        self.show_document()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A stage that was whole in view stays so, as when the drawer opens."""
        viewport, view = self._editor.viewport, self._editor.document.view
        if view.center is None or view.fitted_to or not event.oldSize().isValid():
            return
        lost, now = event.oldSize() - event.size(), viewport.size()
        stage = Box(0, 0, *self._editor.document.world.settings.stage.size)

        def fits(size: QSize) -> bool:
            width, height = size.width(), size.height()
            left, top, right, bottom = view.matrix((width, height)).box(stage)
            return min(left, top) >= 0 and right <= width and bottom <= height

        if fits(now + lost) and not fits(now):
            view.center = None
            viewport.redraw_view()

    def show_welcome(self) -> None:
        self.tabs.setCurrentIndex(0)

    def show_document(self) -> None:
        editor, blank = self._editor, self._files.placeholder
        documents = [each for each in editor.documents if each is not blank or len(each.history)]
        with QSignalBlocker(self.tabs):
            if documents != self._tabbed:
                self._tabbed = documents
                while self.tabs.count() > 1:
                    self.tabs.removeTab(1)
                for at in range(1, len(documents) + 1):
                    self.tabs.addTab("")
                    self.tabs.setTabButton(at, QTabBar.ButtonPosition.RightSide, self._closer(at))
            for at, document in enumerate(documents, 1):
                text = document.name.replace("&", "&&") + (" •" if document.modified else "")
                if text != self.tabs.tabText(at):
                    self.tabs.setTabText(at, text)
                self.tabs.setTabToolTip(at, theme.plain_tip(str(document.path or "Not saved yet")))
            at = documents.index(editor.document) + 1 if editor.document in documents else 0
            self.tabs.setCurrentIndex(at)
        self._pages.setCurrentWidget(editor.viewport if at else self.welcome)
        if self._asked not in (None, editor.document) or not at:
            self.notice.hide()
            self._asked = None

    def pose(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """About the current document. It goes when another is shown."""
        self.notice.pose(text, answers)
        self._asked = self._editor.document

    def _closer(self, at: int) -> QToolButton:
        button = QToolButton(self.tabs)
        button.setAutoRaise(True)
        button.setFixedSize(18, 18)
        button.setIcon(theme.icon("mdi6.close", "muted"))
        button.setAccessibleName("Close tab")
        button.clicked.connect(lambda: self._files.close(self._tabbed[at - 1]))
        return button

    def _tab_chosen(self, at: int) -> None:
        if at:
            self._editor.activate(self._tabbed[at - 1])
            self.show_document()
            self._editor.viewport.setFocus()
        else:
            self._editor.viewport.take_over(None)
            self.notice.hide()
            self._pages.setCurrentWidget(self.welcome)

    def _show_tool_options(self) -> None:
        tool = self._editor.viewport.tool
        if tool.id not in self._options:
            self._options[tool.id] = tool.options()
            if made := self._options[tool.id]:
                self._column.insertWidget(self._column.count() - 1, made)
        for key, options in self._options.items():
            if options:
                options.setVisible(key == tool.id)

    def _ask_about_disk(self) -> None:
        files, document = self._files, self._editor.document
        if not files.outdated or document.path is None:
            self.notice.hide()
            return
        if document.path.exists():
            text = f"{document.name} was changed by another program."
            answers: dict[str, Callable[[], object]] = {"Reload": lambda: files.reload(document)}
        else:
            text = f"{document.name} is no longer on the disk."
            answers = {"Save": lambda: files.save(document)}
        if self.notice.isHidden() or text != self.notice.text.text():
            self.pose(text, answers | {"Keep Mine": lambda: files.keep_mine(document)})

    def _ask_about_source(self) -> None:
        name, notice = self._source.outdated, self.source_notice
        text = f"{name} has changed since this scene took it in."
        if name is None or self._pages.currentWidget() is self.welcome:
            notice.hide()
        elif notice.isHidden() or text != notice.text.text():
            update = partial(self._editor.trigger, "file.update")
            notice.pose(text, {"Update": update, "Not Now": self._source.put_off})
