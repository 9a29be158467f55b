"""A chain as a plain list, first filter on top."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QRectF, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from editor import theme
from editor.panels.filter_graph.catalog import title_of
from editor.panels.filter_graph.painting import paint_thumbnail, time_text
from editor.panels.filter_graph.previews import Previews
from editor.panels.filter_graph.session import FilterGraphModel
from editor.widgets.controls import paint_text
from editor.widgets.icons import paint_icon
from editor.widgets.row_list import RowList, SelectMode

_HEIGHT, _TICK, _PICTURE = 36, 26, (56, 32)


class FilterListView(RowList):
    """Shows a chain without branches as a list. A node's key is its row."""

    menu_requested = Signal(QPoint)

    def __init__(self, session: FilterGraphModel, previews: Previews) -> None:
        super().__init__("Filter stack")
        self._session, self._previews = session, previews
        self._pressed: tuple[int, int] | None = None
        """The row, and the pointer's y."""
        self._gap: int | None = None
        self.verticalHeader().setDefaultSectionSize(_HEIGHT)
        session.changed.connect(self._chain_changed)
        for signal in (session.selected, previews.updated):
            signal.connect(self.viewport().update)
        session.editor.interrupted.connect(self._cancel)

    def text_of(self, row: int) -> str:
        return title_of(self._session.graph.nodes[row].filter)

    def tip_at(self, row: int, x: int) -> str:
        fault = self._previews.faults.get(row)
        return "Mute" if x < _TICK else fault.message if fault else ""

    def is_selected(self, row: int) -> bool:
        return row in self._session.selection

    def choose(self, rows: Sequence[int], how: SelectMode) -> None:
        old, new = self._session.selection, set(rows)
        self._session.select({"only": new, "add": old | new, "toggle": old ^ new}[how])

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        previews, enabled = self._previews, self._session.graph.nodes[row].filter.enabled
        tick = "mdi6.checkbox-marked" if enabled else "mdi6.checkbox-blank-outline"
        paint_icon(painter, 5, area, tick, "accent" if enabled else "muted")
        paint_thumbnail(
            painter, QRectF(_TICK, area.top() + 2, *_PICTURE), previews.pictures.get(row)
        )
        role = "error" if row in previews.faults else "text" if enabled else "muted"
        paint_text(
            painter, area.adjusted(_TICK + _PICTURE[0] + 8, 0, -90, 0), self.text_of(row), role
        )
        if previews.shown == row:
            paint_icon(painter, area.right() - 86, area, "mdi6.eye-outline", "handle")
        time = area.adjusted(area.width() - 64, 0, 0, 0)
        paint_text(painter, time, time_text(previews.seconds.get(row)), "muted")

    def press_control(self, row: int, point: QPoint) -> bool:
        if point.x() < _TICK:
            self._session.toggle_mute([row])
        return point.x() < _TICK

    def press_row(self, row: int, event: QMouseEvent) -> None:
        super().press_row(row, event)
        self._pressed = row, round(event.position().y())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y = round(event.position().y())
        if self._pressed and abs(y - self._pressed[1]) >= QApplication.startDragDistance():
            self._gap = min(max(round((y - self.rowViewportPosition(0)) / _HEIGHT), 0), self.count)
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, gap = self._pressed, self._gap
        self._cancel()
        if pressed and gap is not None:
            self._session.reorder(pressed[0], gap - (gap > pressed[0]))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._cancel()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            y = self.rowViewportPosition(0) + self._gap * _HEIGHT
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y - 1, self.width(), 2, theme.color("accent"))

    def _cancel(self) -> None:
        self._pressed = self._gap = None
        self.viewport().update()

    def _chain_changed(self) -> None:
        self._cancel()
        self.empty_text = "" if self._session.graph.nodes else "No filters yet. Press Add."
        self.set_count(len(self._session.graph.nodes))
