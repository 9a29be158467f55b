"""The keys of the selection over time, under the mouse and keyboard."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QMenu

from editor import theme
from editor.context import Editor
from editor.edits import EditError, keys
from editor.edits.key_shapes import eased
from editor.edits.keys import KeyRef
from editor.panels.timeline import loop_bar
from editor.panels.timeline.curve_graph import CurveGraph, EaseHandle, ease_with
from editor.panels.timeline.key_clipboard import KeyClipboard
from editor.panels.timeline.lanes import INSET, LABELS, ROW, RULER, Lane, Lanes
from editor.panels.timeline.preview import AnimationPreview
from editor.viewport.painting import pen
from editor.widgets import words
from history import Gesture
from render.scene import Key, Timeline
from render.scene.animation import Ease

_Modifier = Qt.KeyboardModifier
EMPTY = "No tracks. Add one, or turn on Record, move the playhead and edit."


class DopeSheet(QAbstractScrollArea):
    """Shows keys over time, in rows or on one track's curve, and selects, moves and eases them."""

    selection_changed = Signal()
    edited = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self.lanes = editor, Lanes()
        self._preview: AnimationPreview = editor.service(AnimationPreview)
        self._clipboard: KeyClipboard = editor.service(KeyClipboard)
        self.graph: CurveGraph | None = None
        self._shows_curves = False
        self.echo: Callable[[float], float] = float
        self._drag: Callable[[QMouseEvent], None] | None = None
        self._gesture: Gesture | None = None
        self._band: QRectF | None = None
        self._zoomed_by_hand = False
        self.setAccessibleName("Keys")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(self.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(LABELS + 120, RULER + 2 * ROW)
        self.viewport().setMouseTracking(True)
        editor.interrupted.connect(self._end_drag)

    def show_lanes(self, rows: list[Lane]) -> None:
        others = {lane.target for lane in rows} != {lane.target for lane in self.lanes.rows}
        self.lanes.rows = rows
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
        """Show all keys, with room for more."""
        end = max((ref.time for ref in self.lanes.all_keys()), default=0)
        end = max(end, self._editor.document.time)
        length = self._timeline.length
        shown = max(end, length) * 1.08 if length else max(end * 1.25, 4)
        self._zoom(max(self.viewport().width() - LABELS - INSET, 100) / shown, 0)

    # Edits

    def set_key(self, lane: Lane, time: float | None = None) -> None:
        if time is not None:
            self._preview.seek(time)
        if lane.field:
            ref = keys.set_key(self._editor.document, lane.target, lane.field)
            self._finish({ref})

    def delete_selected(self) -> None:
        keys.change_keys(self._editor.document, self.lanes.selected, lambda _: None, "Delete keys")
        self._finish(set())

    def set_ease(self, ease: Ease) -> None:
        selected = self.lanes.selected
        keys.change_keys(self._editor.document, selected, partial(replace, ease=ease), "Set easing")
        self._finish(selected)

    def easy_ease(self) -> None:
        document, selected = self._editor.document, self.lanes.selected
        with document.transaction("Easy ease"):
            for track in {ref[:2] for ref in selected}:
                times = {ref.time for ref in selected if ref[:2] == track}
                keys.change_track(document, *track, partial(eased, times=times), "Easy ease")
        self._finish(selected)

    def cut(self) -> None:
        self._clipboard.copy(self.lanes)
        self.delete_selected()

    def paste(self) -> None:
        try:
            self._finish(self._clipboard.paste())
        except EditError as error:
            self._editor.warn(str(error))

    def remove_track(self, lane: Lane) -> None:
        keys.remove_track(self._editor.document, lane.target, lane.place)
        self._finish(set())

    def mover(self) -> Callable[..., None]:
        """Puts the selected keys so many seconds from where they are now, again and again.

        A second argument changes each key besides.
        """
        document, refs = self._editor.document, self.lanes.selected
        start = {ref.target: keys.animation_of(document, ref.target) for ref in refs}

        def move(by: float, change: Callable[[Key], Key] = lambda key: key) -> None:
            by = max(by, -min((ref.time for ref in refs), default=0))
            later = {ref.time: round(ref.time + by, keys.DIGITS) for ref in refs}
            keys.change_keys(
                document, refs, lambda k: replace(change(k), time=later[k.time]), "Move keys", start
            )
            self._finish({ref._replace(time=later[ref.time]) for ref in refs})

        return move

    def _finish(self, selected: set[KeyRef]) -> None:
        self.lanes.selected = selected
        self.edited.emit()

    # Mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._cancel()
        self._editor.document.flush()
        if event.button() != Qt.MouseButton.LeftButton:
            return
        lanes, at, adding = (
            self.lanes,
            event.position(),
            event.modifiers() & _Modifier.ShiftModifier,
        )
        lane, ref, document = self._lane_at(at), self._key_at(at), self._editor.document
        if at.x() < LABELS:
            if lane and at.x() > LABELS - ROW:
                self.set_key(lane)
            elif lane:
                self.select(
                    set(map(lane.ref, lane.track.keys)) | (lanes.selected if adding else set())
                )
        elif end := loop_bar.end_at(at, lanes, self._timeline):
            self._gesture, self._drag = document.begin(), partial(self._move_loop_end, end)
        elif at.y() < RULER:
            self._drag = self._scrub
            self._scrub(event)
        elif self.graph and (handle := self.graph.handle_at(at)):
            self.select({self.graph.lane.ref(handle.key)})
            self._gesture, self._drag = document.begin(), partial(self._move_handle, handle)
        elif ref is None:
            self.select(lanes.selected if adding else set())
            self._drag = partial(self._stretch_band, at, lanes.selected)
        elif adding:
            self.select(lanes.selected ^ {ref})
        else:
            chosen = lanes.selected if ref in lanes.selected else {ref}
            self.select({each for each in chosen if not self.graph or each[:2] == ref[:2]})
            raised = self.graph and self.graph.raiser(at)
            self._gesture = document.begin()
            self._drag = partial(self._move_keys, at, ref, self.mover(), raised)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture and not self._gesture.open:
            self._end_drag()
        if self._drag:
            self._drag(event)
        elif loop_bar.end_at(event.position(), self.lanes, self._timeline):
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.viewport().unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.commit()
        self._end_drag()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if ref := self._key_at(at):
            self._preview.seek(ref.time)
        elif (lane := self._lane_at(at)) and at.x() >= LABELS:
            self.set_key(lane, self.lanes.snapped(self.lanes.time(at.x())))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._editor.document.flush()
        at, menu = QPointF(event.pos()), QMenu(self)
        lane, ref = self._lane_at(at), self._key_at(at)
        if ref and ref not in self.lanes.selected:
            self.select({ref})
        if self.lanes.selected:
            menu.addAction("Easy Ease\tF9", self.easy_ease)
            eases = menu.addMenu("Easing")
            for ease in get_args(Ease):
                eases.addAction(words(ease), partial(self.set_ease, ease))
            menu.addAction("Copy Keys", partial(self._clipboard.copy, self.lanes))
            menu.addAction("Delete Keys", self.delete_selected)
        if self._clipboard.copied:
            menu.addAction("Paste Keys at Playhead", self.paste)
        if lane:
            menu.addAction("Set Key at Playhead", lambda: self.set_key(lane))
            menu.addAction("Remove Track", lambda: self.remove_track(lane))
        menu.addSeparator()
        menu.addAction("Start Loop at Playhead\tB", partial(self._loop_here, "loop_start"))
        menu.addAction("End Loop at Playhead\tN", partial(self._loop_here, "loop_end"))
        menu.addAction("Clear Loop Range", partial(loop_bar.clear, self._editor.document))
        menu.addAction("Show All Keys\tF", self.fit)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & _Modifier.ControlModifier:
            lanes, factor = self.lanes, 2 ** (event.angleDelta().y() / 480)
            self._zoomed_by_hand = True
            under = lanes.time(event.position().x())
            self._zoom(lanes.zoom * factor, under - (under - lanes.start) / factor)
        else:
            super().wheelEvent(event)

    def _scrub(self, event: QMouseEvent) -> None:
        x, free = event.position().x(), bool(event.modifiers() & _Modifier.ControlModifier)
        near = (ref.time for ref in self.lanes.all_keys() if abs(self.lanes.x(ref.time) - x) < 4)
        time = self.lanes.snapped(self.lanes.time(x), free)
        self._preview.seek(time if free else next(near, time))

    def _move_keys(
        self,
        pressed: QPointF,
        ref: KeyRef,
        move: Callable[..., None],
        raised: Callable[[Key, float], Key] | None,
        event: QMouseEvent,
    ) -> None:
        way = event.position() - pressed
        across, down = way.x(), way.y()
        if raised and event.modifiers() & _Modifier.ShiftModifier:
            across, down = (across, 0) if abs(across) > abs(down) else (0, down)
        by = self._time_at(self.lanes.x(ref.time) + across, event) - ref.time
        lifted = raised if abs(down) >= 3 else None
        move(by if abs(across) >= 3 else 0, lambda key: lifted(key, down) if lifted else key)

    def _move_handle(self, handle: EaseHandle, event: QMouseEvent) -> None:
        level = bool(event.modifiers() & _Modifier.ShiftModifier)
        change = partial(replace, ease=ease_with(handle, event.position(), level))
        keys.change_keys(self._editor.document, self.lanes.selected, change, "Shape easing")
        self.edited.emit()

    def _move_loop_end(self, end: loop_bar.End, event: QMouseEvent) -> None:
        loop_bar.set_end(self._editor.document, end, self._time_at(event.position().x(), event))
        self.viewport().update()

    def _loop_here(self, end: loop_bar.End) -> None:
        loop_bar.set_end(self._editor.document, end, self._editor.document.time)

    def _time_at(self, x: float, event: QMouseEvent) -> float:
        free = bool(event.modifiers() & _Modifier.ControlModifier)
        return self.lanes.snapped(self.lanes.time(x), free)

    def _stretch_band(self, pressed: QPointF, kept: set[KeyRef], event: QMouseEvent) -> None:
        self._band = QRectF(pressed, event.position()).normalized()
        self.select(kept | (self.graph or self.lanes).keys_in(self._band))

    def _cancel(self) -> None:
        if self._gesture:
            self._gesture.cancel()
        self._end_drag()

    def _end_drag(self) -> None:
        self._drag = self._gesture = self._band = None
        self._draw_graph()

    # Keyboard

    def event(self, event: QEvent) -> bool:
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and self._command(event):
            event.accept()
            return True
        if event.type() in (QEvent.Type.Hide, QEvent.Type.WindowDeactivate):
            self._cancel()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if command := self._command(event):
            self._cancel()
            self._editor.document.flush()
            command()
        else:
            super().keyPressEvent(event)

    def _command(self, event: QKeyEvent) -> Callable[[], object] | None:
        lanes, time = self.lanes, self._editor.document.time
        step, times = lanes.mark / 10, [ref.time for ref in lanes.all_keys()]
        seek = self._preview.seek
        commands: dict[str, Callable[[], object]] = {
            "Del": self.delete_selected,
            "Backspace": self.delete_selected,
            "Esc": lambda: self.select(set()),
            "Ctrl+A": lambda: self.select(set(lanes.all_keys())),
            "Ctrl+C": lambda: self._clipboard.copy(lanes),
            "Ctrl+X": self.cut,
            "Ctrl+V": self.paste,
            "F9": self.easy_ease,
            "B": lambda: self._loop_here("loop_start"),
            "N": lambda: self._loop_here("loop_end"),
            "End": lambda: seek(self._timeline.length or max(times, default=0)),
            "Space": self._preview.toggle,
            "F": self.fit,
            "Home": lambda: seek(0),
            "Left": lambda: seek(lanes.snapped(time - step)),
            "Right": lambda: seek(lanes.snapped(time + step)),
            "Ctrl+Left": lambda: seek(max((t for t in times if t < time), default=0)),
            "Ctrl+Right": lambda: seek(min((t for t in times if t > time), default=time)),
            "Shift+Left": lambda: self.mover()(-step),
            "Shift+Right": lambda: self.mover()(step),
        }
        modifiers = event.modifiers() & ~_Modifier.KeypadModifier
        return commands.get(QKeySequence(event.key() | modifiers.value).toString())

    # View

    def paintEvent(self, event: QPaintEvent) -> None:
        area, time = self.viewport().rect(), self._editor.document.time
        with QPainter(self.viewport()) as painter:
            self.lanes.paint(painter, area, time, self.graph and self.graph.lane)
            loop_bar.paint(painter, area, self.lanes, self._timeline)
            if self.graph:
                painter.setClipRect(area.adjusted(LABELS, RULER, 0, 0))
                self.graph.paint(painter, area)
            self.lanes.paint_playhead(painter, area, time, self.echo(time))
            if not self.lanes.rows:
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

    def _zoom(self, zoom: float, start: float) -> None:
        self.lanes.zoom = min(max(zoom, 0.01), 5000)
        self._scroll_to(start)

    def _scroll_to(self, start: float) -> None:
        self._fit_scroll_bars(start)
        self.horizontalScrollBar().setValue(int(min(max(start * self.lanes.zoom, 0), 2**30)))
        self.scrollContentsBy(0, 0)

    def _fit_scroll_bars(self, start: float | None = None) -> None:
        lanes, width, height = self.lanes, self.viewport().width(), self.viewport().height()
        last = max([self._timeline.length or 0, *(ref.time for ref in lanes.all_keys())])
        end = max(
            last * lanes.zoom - (width - LABELS) * 0.93, (start or lanes.start) * lanes.zoom, 0
        )
        for bar, most, page in (
            (self.horizontalScrollBar(), end, width - LABELS),
            (self.verticalScrollBar(), len(lanes.rows) * ROW + RULER - height, height),
        ):
            bar.setRange(0, int(min(max(most, 0), 2**30)))
            bar.setPageStep(page)
            bar.setSingleStep(ROW)
