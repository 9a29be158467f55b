"""Small controls that every panel shares."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from editor import theme
from editor.context import Editor
from editor.widgets.keyboard import is_enter, is_history_key

W = TypeVar("W", bound=QWidget)
ROW_HEIGHT = 22


def hbox(*parts: QWidget | int, on: QWidget | None = None, margin: int = 0) -> QWidget:
    """A widget that lays out `parts` in a row, or `on` with that layout. A number is a stretch."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, on or QWidget(), margin, 2)


def vbox(
    *parts: QWidget | int, on: QWidget | None = None, margin: int = 0, gap: int = 2
) -> QWidget:
    """A widget that lays out `parts` in a column, or `on` with that layout."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, on or QWidget(), margin, gap)


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[QWidget | int, ...],
    holder: QWidget,
    margin: int,
    gap: int,
) -> QWidget:
    layout = QBoxLayout(direction, holder)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if isinstance(part, int):
            layout.addStretch(part)
        else:
            layout.addWidget(part)
    return holder


def box_of(holder: QWidget) -> QBoxLayout:
    layout = holder.layout()
    assert isinstance(layout, QBoxLayout)
    return layout


def descendants(parent: QWidget, kind: type[W]) -> list[W]:
    return list(parent.findChildren(kind))


def tab_after(previous: QWidget, holder: QWidget) -> None:
    """Have Tab go from `previous` into `holder`. Qt puts what is made later at the very end."""
    for widget in descendants(holder, QWidget):
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is previous.window():
            QWidget.setTabOrder(previous, widget)
            previous = widget


def discard(widget: QWidget) -> None:
    """Hide and delete a widget. It is safe within the widget's own signal."""
    widget.hide()
    widget.deleteLater()


def squeezable(widget: QWidget, stretch: int = 1) -> None:
    """Let a layout size the widget by `stretch` alone, ignoring its content's width."""
    policy = QSizePolicy(QSizePolicy.Policy.Ignored, widget.sizePolicy().verticalPolicy())
    policy.setHorizontalStretch(stretch)
    widget.setSizePolicy(policy)


def icon_button(
    icon: str, name: str, run: Callable[[], object] | None = None, size: int = ROW_HEIGHT
) -> QToolButton:
    button = QToolButton()
    button.setIcon(theme.icon(icon, "muted"))
    button.setIconSize(QSize(size - 6, size - 6))
    button.setFixedSize(size, size)
    button.setAccessibleName(name)
    button.setToolTip(theme.plain_tip(name))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if run is not None:
        button.clicked.connect(lambda: run())
    return button


def action_menu(parent: QWidget, editor: Editor, ids: Iterable[str]) -> QMenu:
    """The window's own actions, with their shortcuts and state. An empty id is a line."""
    menu = QMenu(parent)
    bound = {action.objectName(): action for action in editor.window.actions()}
    for action_id in ids:
        if not action_id:
            menu.addSeparator()
        elif action_id in bound:
            menu.addAction(bound[action_id])
    return menu


def pop_up(menu: QMenu, at: QPoint) -> None:
    """Show a menu once, at a place on the screen."""
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at)


def scroll_column(content: QWidget, on: QScrollArea | None = None) -> QScrollArea:
    """A frameless area, or `on`, in which `content` scrolls up and down only."""
    area = on or QScrollArea()
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def note(text: str = "") -> QLabel:
    """Dim, wrapped, plain text."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    label.setProperty("muted", True)
    return label


def menu_button(
    icon: str, name: str, make: Callable[[], QMenu], size: int = ROW_HEIGHT
) -> QToolButton:
    """Its menu is made afresh each time that it opens."""
    button = icon_button(icon, name, size=size)
    button.clicked.connect(lambda: pop_up(make(), button.mapToGlobal(button.rect().bottomLeft())))
    return button


def search_box(name: str) -> QLineEdit:
    box = QLineEdit()
    box.setPlaceholderText(name)
    box.setAccessibleName(name)
    box.setClearButtonEnabled(True)
    box.setFixedHeight(ROW_HEIGHT + 2)
    box.addAction(theme.icon("mdi6.magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    return box


class ElidedLabel(QLabel):
    """A label of one line of plain text, elided to fit."""

    def __init__(self, text: str = "", role: str = "text") -> None:
        super().__init__(text)
        self.role = role
        self.reserved = 0
        """Pixels at its right end that a child takes."""
        self.setTextFormat(Qt.TextFormat.PlainText)
        squeezable(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            role = self.role if self.isEnabled() else "disabled"
            paint_text(
                painter, self.contentsRect().adjusted(0, 0, -self.reserved, 0), self.text(), role
            )


class LineEdit(QLineEdit):
    """A line edit that commits on Enter or on losing focus, and reverts on Esc."""

    committed = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._shown = ""
        self.setAccessibleName(name)
        self.setFixedHeight(ROW_HEIGHT)
        self.setMaxLength(2**30)
        squeezable(self)
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str, placeholder: str = "") -> None:
        """Show a value, unless the user has typed something that is not yet committed."""
        self._shown = text
        self.setPlaceholderText(placeholder)
        if not self.isModified() and text != self.text():
            self.revert()

    def revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if self.isModified() and event.key() == Qt.Key.Key_Escape:
                event.accept()
                return True
            if not self.isModified() and is_history_key(event):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.revert()
            event.ignore()
        else:
            super().keyPressEvent(event)
            if is_enter(event):
                event.accept()  # a list or dialog around it would act on Enter too

    def _finish(self) -> None:
        if self.isModified():
            text = self.text()
            self.revert()
            self.committed.emit(text)


def raw_text(box: QPlainTextEdit) -> str:
    """`toPlainText` would turn no-break spaces into plain ones."""
    return box.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")


class ComboBox(QComboBox):
    """A compact combo box that ignores the wheel, and shows "Mixed" when nothing is chosen."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(ROW_HEIGHT)
        self.setMaxVisibleItems(24)
        self.setPlaceholderText("Mixed")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        squeezable(self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change what passes under the pointer."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        chosen, area = self.currentIndex() >= 0, self.rect().adjusted(5, 0, -18, 0)
        with QPainter(self) as painter:
            paint_box(painter, self.rect(), "raised", "accent" if self.hasFocus() else "border")
            arrow = QRect(area.right(), 0, 16, self.height())
            theme.icon("mdi6.menu-down", "muted").paint(painter, arrow)
            text = self.currentText() if chosen else self.placeholderText()
            paint_text(painter, area, text, "text" if chosen and self.isEnabled() else "muted")


def paint_box(painter: QPainter, area: QRect, ground: str, edge: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.color(edge))
    painter.setBrush(theme.color(ground))
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)


def paint_text(painter: QPainter, area: QRect, text: str, role: str = "text") -> int:
    """One line, shortened to fit. Returns its width."""
    metrics = painter.fontMetrics()
    text = metrics.elidedText(
        text[:400].replace("\n", " "), Qt.TextElideMode.ElideRight, area.width()
    )
    painter.setPen(theme.color(role))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)
    return metrics.horizontalAdvance(text)
