"""A list whose owner paints the rows and holds the selection.

It is a one-column table, since Qt's tree and list views visit every row on each change. Qt's own
selection is not used either: 10,000 separate rows take it over 100 ms.
"""

from collections.abc import Sequence
from typing import Any, Literal

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    Qt,
)
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
)

from editor import theme
from editor.widgets.controls import ROW_HEIGHT
from editor.widgets.keyboard import is_enter

Index = QModelIndex | QPersistentModelIndex
SelectMode = Literal["only", "toggle", "add"]
_Key, _Held = Qt.Key, Qt.KeyboardModifier
_ROOT = QModelIndex()


class RowList(QTableView):
    """A list of any length whose subclass paints the rows and holds the selection."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.empty_text = ""
        """Shown below the rows while it is set."""
        self.count = self._anchor = 0
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setAutoScroll(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalScrollBar().setSingleStep(ROW_HEIGHT)

    # For subclasses

    def text_of(self, row: int) -> str:
        """Also what a screen reader says."""
        return ""

    def tip_at(self, row: int, x: int) -> str:
        return self.text_of(row)

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None: ...

    def is_selected(self, row: int) -> bool:
        return row == self.current

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        """The user selects."""

    def press_control(self, row: int, point: QPoint) -> bool:
        """Return True if a button in the row took the press."""
        return False

    def activate(self, row: int) -> None:
        """A double click, or Enter."""

    # For owners

    def set_count(self, count: int) -> None:
        """It also repaints. The scroll position stays."""
        model, old = self._rows, self.count
        if count > old:
            model.beginInsertRows(_ROOT, old, count - 1)
            self.count = count
            model.endInsertRows()
        elif count < old:
            model.beginRemoveRows(_ROOT, count, old - 1)
            self.count = count
            model.endRemoveRows()
        self.viewport().update()

    @property
    def current(self) -> int:
        return self.currentIndex().row()

    def reveal(self, row: int, anchor: bool = True) -> None:
        """Make it the keyboard's row, and scroll to it."""
        self._anchor = row if anchor else self._anchor
        self.setCurrentIndex(self._rows.index(row))
        self.updateGeometries()
        self.scrollTo(self._rows.index(row))

    def area_of(self, row: int) -> QRect:
        return QRect(0, self.rowViewportPosition(row), self.viewport().width(), self.rowHeight(row))

    # Events

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.rowAt(point.y())
        if row < 0:
            self.choose((), "only")
        elif event.button() != Qt.MouseButton.LeftButton:
            if not self.is_selected(row):
                self.pick(row, _Held.NoModifier)
        elif not self.press_control(row, point):
            self.press_row(row, event)

    def press_row(self, row: int, event: QMouseEvent) -> None:
        self.pick(row, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None: ...

    def mouseReleaseEvent(self, event: QMouseEvent) -> None: ...

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.rowAt(point.y())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if row >= 0 and is_left and not self.press_control(row, point):
            self.activate(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last, row = self.count - 1, self.current
        page = max(self.viewport().height() // ROW_HEIGHT, 1)
        moves: dict[int, int] = {
            _Key.Key_Up: row - 1,
            _Key.Key_Down: row + 1,
            _Key.Key_Home: 0,
            _Key.Key_End: last,
            _Key.Key_PageUp: row - page,
            _Key.Key_PageDown: row + page,
        }
        if event.key() in moves and self.count:
            self.pick(
                min(max(moves[event.key()], 0), last), event.modifiers() & _Held.ShiftModifier
            )
        elif is_enter(event) and row >= 0:
            self.activate(row)
        else:
            event.ignore()

    def pick(self, row: int, held: Qt.KeyboardModifier) -> None:
        toggles, extends = bool(held & _Held.ControlModifier), bool(held & _Held.ShiftModifier)
        self.reveal(row, anchor=not extends)
        if extends:
            anchor = min(self._anchor, self.count - 1)
            step = 1 if row >= anchor else -1
            self.choose(range(anchor, row + step, step), "add" if toggles else "only")
        else:
            self.choose([row], "toggle" if toggles else "only")
        self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            row = self.rowAt(event.y())
            tip = self.tip_at(row, event.x()) if row >= 0 else ""
            QToolTip.showText(event.globalPos(), theme.plain_tip(tip), self)
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.empty_text:
            top = self.area_of(self.count - 1).bottom() if self.count else 0
            paint_empty(self, self.empty_text, top)


def paint_empty(view: QAbstractScrollArea, text: str, top: int = 0) -> None:
    with QPainter(view.viewport()) as painter:
        painter.setPen(theme.color("muted"))
        flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
        painter.drawText(view.viewport().rect().adjusted(16, top, -16, 0), flags, text)


class _Rows(QAbstractListModel):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._view.count

    def data(self, index: Index, role: int = 0) -> Any:
        asked = role == Qt.ItemDataRole.AccessibleTextRole and self._view.isVisible()
        return self._view.text_of(index.row()) if asked else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, row = self._view, index.row()
        area = view.area_of(row)
        if view.is_selected(row):
            painter.fillRect(area, theme.color("selection"))
        painter.save()
        try:
            view.paint_row(painter, area, row)
        finally:
            painter.restore()
