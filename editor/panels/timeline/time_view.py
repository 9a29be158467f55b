"""The timeline's picture: its rows or one curve, scrolled and zoomed in time."""

from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from editor import theme
from editor.context import Editor
from editor.edits import keys
from editor.edits.keys import KeyRef
from editor.panels.timeline import loop_bar, media_lanes
from editor.panels.timeline.curve_graph import CurveGraph
from editor.panels.timeline.lanes import INSET, LABELS, ROW, RULER, Lane, Lanes
from editor.viewport.painting import pen
from editor.viewport.trackpad import pinch_of
from render.scene import Timeline

EMPTY = "No tracks. Add one, or turn on Record, move the playhead and edit."


class TimeView(QAbstractScrollArea):
    """Shows lanes with their selected keys, the loop range and the playhead. It edits nothing."""

    selection_changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.lanes = editor, Lanes()
        self.media: list[media_lanes.MediaLane] = []
        self.graph: CurveGraph | None = None
        self.echo: Callable[[float], float] = float
        self._drag: Callable[[QMouseEvent], None] | None = None
        """While there is one, the curve keeps its scale."""
        self._band: QRectF | None = None
        self._shows_curves = self._zoomed_by_hand = False
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(self.Shape.NoFrame)
        self.setMinimumSize(LABELS + 120, RULER + 2 * ROW)

    def show_lanes(self, rows: list[Lane]) -> None:
        others = {lane.target for lane in rows} != {lane.target for lane in self.lanes.rows}
        ends = [lane.duration for lane in self.media]
        self.lanes.rows, self.media = rows, media_lanes.media_lanes(self._editor.document)
        others |= ends != [lane.duration for lane in self.media]
        self._fit_scroll_bars()
        if others and not self._zoomed_by_hand:
            self.fit()
        self.select(self.lanes.selected)

    def select(self, refs: set[KeyRef]) -> None:
        self.lanes.selected = refs & self.lanes.all_keys().keys()
        self._draw_graph()
        self.selection_changed.emit()

    def show_curves(self, shown: bool) -> None:
        self._shows_curves = shown
        self._draw_graph()

    def _draw_graph(self) -> None:
        """Of a lane with selected keys, and by preference the one that it was."""
        old, lanes, document = self.graph, self.lanes, self._editor.document
        chosen, self.graph = {ref[:2] for ref in lanes.selected}, None
        lane = max(
            (lane for lane in lanes.rows if lane.field and self._shows_curves),
            key=lambda lane: (lane[:2] in chosen, bool(old and lane[:2] == old.lane[:2])),
            default=None,
        )
        with suppress(ValueError, LookupError):  # its keys are broken, or its owner has just gone
            self.graph = lane and CurveGraph(lanes, lane, keys.root(document, lane.target))
        if self.graph and old and self._drag:
            self.graph.scale = old.scale
        elif self.graph:
            self.graph.fit(self.viewport().height())
        self.viewport().update()

    @property
    def _timeline(self) -> Timeline:
        return self._editor.document.world.authored_settings.timeline

    def _key_at(self, point: QPointF) -> KeyRef | None:
        return (self.graph or self.lanes).key_at(point)

    def _lane_at(self, point: QPointF) -> Lane | None:
        on_graph = self.graph and point.x() >= LABELS and point.y() >= RULER
        return self.graph.lane if self.graph and on_graph else self.lanes.lane_at(point.y())

    def reveal(self, time: float) -> None:
        lanes, width = self.lanes, self.viewport().width()
        if not LABELS <= lanes.x(time) <= width:
            self._scroll_to(time - (width - LABELS) / 2 / lanes.zoom)

    def fit(self) -> None:
        """Show all keys and clips, with room for more."""
        end = max(self._last_time(), self._editor.document.time)
        length = self._timeline.length
        shown = max(end, length) * 1.08 if length else max(end * 1.25, 4)
        self._zoom(max(self.viewport().width() - LABELS - INSET, 100) / shown, 0)

    def _last_time(self) -> float:
        times = *(ref.time for ref in self.lanes.all_keys()), *(lane.end for lane in self.media)
        return max(times, default=0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom_by(2 ** (event.angleDelta().y() / 480), event.position())
        else:
            super().wheelEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if pinch := pinch_of(event):
            self._zoom_by(*pinch)
        return pinch is not None or super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, time = self.viewport().rect(), self._editor.document.time
        with QPainter(self.viewport()) as painter:
            self.lanes.paint(painter, area, time, self.graph.lane if self.graph else None)
            media_lanes.paint(painter, area, self.lanes, self.media, bars=not self.graph)
            loop_bar.paint(painter, area, self.lanes, self._timeline)
            if self.graph:
                painter.setClipRect(area.adjusted(LABELS, RULER, 0, 0))
                self.graph.paint(painter, area)
            self.lanes.paint_playhead(painter, area, time, self.echo(time))
            if not (self.lanes.rows or self.media):
                painter.setPen(theme.color("muted"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(area.adjusted(LABELS + INSET, RULER, -INSET, 0), flags, EMPTY)
            if self._band:
                painter.setPen(pen("accent"))
                painter.setBrush(theme.color("accent", 0.15))
                painter.drawRect(self._band)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bars()
        self._draw_graph()
        if not self._zoomed_by_hand and event.size().width() != event.oldSize().width():
            self.fit()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.lanes.start = self.horizontalScrollBar().value() / self.lanes.zoom
        self.lanes.scroll = self.verticalScrollBar().value()
        self.viewport().update()

    def _zoom_by(self, factor: float, at: QPointF) -> None:
        lanes, self._zoomed_by_hand = self.lanes, True
        under = lanes.time(at.x())
        self._zoom(lanes.zoom * factor, under - (under - lanes.start) / factor)

    def _zoom(self, zoom: float, start: float) -> None:
        self.lanes.zoom = min(max(zoom, 0.01), 5000)
        self._scroll_to(start)

    def _scroll_to(self, start: float) -> None:
        self._fit_scroll_bars(start)
        self.horizontalScrollBar().setValue(int(min(max(start * self.lanes.zoom, 0), 2**30)))
        self.scrollContentsBy(0, 0)

    def _fit_scroll_bars(self, start: float | None = None) -> None:
        lanes, width, height = self.lanes, self.viewport().width(), self.viewport().height()
        last = max(self._timeline.length or 0, self._last_time())
        rows = len(lanes.rows) + len(self.media)
        end = max(
            last * lanes.zoom - (width - LABELS) * 0.93, (start or lanes.start) * lanes.zoom, 0
        )
        for bar, most, page in (
            (self.horizontalScrollBar(), end, width - LABELS),
            (self.verticalScrollBar(), rows * ROW + RULER - height, height),
        ):
            bar.setRange(0, int(min(max(most, 0), 2**30)))
            bar.setPageStep(page)
            bar.setSingleStep(ROW)
