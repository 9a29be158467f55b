"""The keys of the selection over time, under the mouse and keyboard."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from msgspec.structs import replace
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QMenu

from editor.context import Editor
from editor.edits import EditError, keys
from editor.edits.key_shapes import eased
from editor.edits.keys import KeyRef
from editor.panels.timeline import loop_bar, media_lanes
from editor.panels.timeline.curve_graph import EaseHandle, ease_with
from editor.panels.timeline.key_clipboard import KeyClipboard
from editor.panels.timeline.lanes import LABELS, ROW, RULER, Lane
from editor.panels.timeline.preview import AnimationPreview
from editor.panels.timeline.time_view import TimeView
from editor.widgets.controls import pop_up
from editor.widgets.keyboard import keys_of
from editor.widgets.spec import words
from history import Gesture
from render.scene import Key
from render.scene.animation import Ease

_Modifier = Qt.KeyboardModifier


class DopeSheet(TimeView):
    """Selects, moves, eases and deletes keys, in their rows or on one track's curve."""

    edited = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._preview: AnimationPreview = editor.service(AnimationPreview)
        self._clipboard: KeyClipboard = editor.service(KeyClipboard)
        self._gesture: Gesture | None = None
        self.setAccessibleName("Keys")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        editor.interrupted.connect(self._end_drag)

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
        media = media_lanes.lane_at(at, lanes, self.media)
        if at.x() < LABELS:
            if media:
                document.select_target(media.target)
            elif lane and at.x() > LABELS - ROW:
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
        elif media and self._is_on_bar(at, media):
            move = media_lanes.mover(document, media)
            self._gesture = document.begin()
            self._drag = partial(self._move_clip, at, media.clip.start, move)
        elif ref is None:
            self.select(lanes.selected if adding else set())
            self._drag = partial(self._stretch_band, at, lanes.selected)
        elif adding:
            self.select(lanes.selected ^ {ref})
        else:
            chosen = lanes.selected if ref in lanes.selected else {ref}
            self.select({each for each in chosen if not self.graph or each[:2] == ref[:2]})
            raised = self.graph.raiser(at) if self.graph else None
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
        pop_up(menu, event.globalPos())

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

    def _is_on_bar(self, at: QPointF, media: media_lanes.MediaLane) -> bool:
        left, right = media.span(self.lanes, self.viewport().width())
        return not self.graph and left <= at.x() <= right

    def _move_clip(
        self, pressed: QPointF, start: float, move: Callable[[float], None], event: QMouseEvent
    ) -> None:
        across = event.position().x() - pressed.x()
        move(self._time_at(self.lanes.x(start) + across, event) if abs(across) >= 3 else start)
        self.edited.emit()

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
        return commands.get(keys_of(event))
