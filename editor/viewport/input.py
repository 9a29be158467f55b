"""Turns the viewport's mouse, wheel and key events into pans, zooms and tool gestures."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from editor.edits import EditError
from editor.viewport.tool import Handle, Point, PointerEvent
from editor.viewport.trackpad import is_trackpad, pinch_of, scrolled
from history import Gesture

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

HANDLE_GRAB_RADIUS = 8
"""How near the pointer must be to a handle."""
NOTCH, ZOOM_PER_NOTCH = 120, 2**0.25
_Button, _Modifier, _Type = Qt.MouseButton, Qt.KeyboardModifier, QEvent.Type


@dataclass
class _Drag:
    button: Qt.MouseButton
    move: Callable[[PointerEvent], object]
    finish: Callable[[PointerEvent], object] | None = None
    cancel: Callable[[], object] | None = None
    gesture: Gesture | None = None
    """None for a pan, which edits nothing."""


class InputRouter:
    """Routes the viewport's events to navigation, handles or the active tool.

    It owns the one drag under way. A drag that edits is one undo step, which is committed on
    release and rolled back on Esc, loss of focus or an error.
    """

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport, self._editor = viewport, viewport.editor
        self._drag: _Drag | None = None
        self._space_held = False
        self._taken_key: int | None = None
        self._handlers: dict[QEvent.Type, Callable[[Any], bool | None]] = {
            _Type.MouseButtonPress: self._press,
            _Type.MouseButtonDblClick: self._press,
            _Type.MouseMove: self._move,
            _Type.MouseButtonRelease: self._release,
            _Type.Wheel: self._wheel,
            _Type.NativeGesture: self._pinch,
            _Type.ShortcutOverride: self._offer_key,
            _Type.KeyPress: self._key_press,
            _Type.KeyRelease: self._key_release,
            _Type.FocusOut: self._lose_focus,
            _Type.Hide: self._lose_focus,
        }

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def takes(self, event: QEvent) -> bool:
        return event.type() in self._handlers

    def handle(self, event: QEvent) -> bool:
        """Handle an event, and return whether it was consumed."""
        try:
            return self._handlers[event.type()](event) is not False
        except EditError as error:  # such as a drag past the largest number: it stays where it was
            self._editor.warn(str(error))
            return True
        except Exception:
            self.cancel()
            raise

    def cancel(self) -> None:
        drag, self._drag = self._drag, None
        if drag:
            if drag.gesture:
                drag.gesture.cancel()
            if drag.cancel:
                drag.cancel()
            self._settle()

    def _press(self, event: QMouseEvent) -> None:
        viewport, pointer, button = self._viewport, _pointer(event), event.button()
        viewport.setFocus(Qt.FocusReason.MouseFocusReason)
        if self._drag and self._drag.button != button:
            if pointer.right:
                self.cancel()
            return
        self.cancel()
        viewport.pressed_at = pointer.position
        tool, double = viewport.tool, event.type() == _Type.MouseButtonDblClick
        if button == _Button.MiddleButton or (self._space_held and button == _Button.LeftButton):
            self._drag = _Drag(button, self._panner(pointer.position))
            viewport.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif pointer.right and not tool.takes_right_button:
            viewport.open_context_menu(pointer.position)
        elif button in (_Button.LeftButton, _Button.RightButton):
            handle = None if pointer.right else self._handle_at(pointer.position)
            gesture = self._editor.document.begin()
            if handle is None:
                self._drag = _Drag(button, tool.drag, tool.release, tool.cancel, gesture)
                (tool.double_click if double else tool.press)(pointer)
            else:
                self._drag = _Drag(button, _offset_drag(handle, pointer), gesture=gesture)
                self._drag.finish, self._drag.cancel = handle.release, handle.cancel
                if double and handle.double_click:
                    self._drag.move = lambda _: None
                    handle.double_click()
            viewport.update()

    def _move(self, event: QMouseEvent) -> None:
        viewport, pointer, drag = self._viewport, _pointer(event), self._drag
        viewport.pointer_moved.emit(pointer.position)
        if drag is None:
            self._hover(pointer)
        elif (drag.gesture and not drag.gesture.open) or not event.buttons() & drag.button:
            self.cancel()
        else:
            drag.move(pointer)
            viewport.update()

    def _release(self, event: QMouseEvent) -> None:
        drag = self._drag
        if drag is None or event.button() != drag.button:
            return
        if drag.gesture and not drag.gesture.open:
            self.cancel()
            return
        try:
            if drag.finish:
                drag.finish(_pointer(event))
        except EditError:
            self.cancel()
            raise
        self._drag = None
        if drag.gesture:
            drag.gesture.commit()
        self._settle()

    def _hover(self, pointer: PointerEvent) -> None:
        viewport = self._viewport
        handle = None if self._space_held else self._handle_at(pointer.position)
        viewport.setCursor(handle.cursor if handle else self._resting_cursor())
        viewport.show_hint(handle.hint if handle else "")
        if viewport.tool.hover(pointer):
            viewport.update()

    def _settle(self) -> None:
        self._viewport.snapper.clear()
        self._viewport.setCursor(self._resting_cursor())
        self._viewport.update()

    def _resting_cursor(self) -> Qt.CursorShape:
        return Qt.CursorShape.OpenHandCursor if self._space_held else self._viewport.tool.cursor

    def _handle_at(self, position: Point) -> Handle | None:
        """The nearest point handle, or else one that spans an area."""
        handles = self._viewport.handles()
        points = [handle for handle in handles if handle.covers is None]
        nearest = min(points, key=lambda handle: math.dist(handle.position, position), default=None)
        if nearest and math.dist(nearest.position, position) <= HANDLE_GRAB_RADIUS:
            return nearest
        return next((h for h in handles if h.covers and h.covers(position)), None)

    def _panner(self, last: Point) -> Callable[[PointerEvent], None]:
        def pan(pointer: PointerEvent) -> None:
            nonlocal last
            self._viewport.pan(pointer.position[0] - last[0], pointer.position[1] - last[1])
            last = pointer.position

        return pan

    def _wheel(self, event: QWheelEvent) -> None:
        viewport, modifiers = self._viewport, event.modifiers()
        turned = event.angleDelta()
        pans = is_trackpad(event) or viewport.options.wheel_pans or not turned.y()
        if modifiers & _Modifier.ControlModifier or not pans:
            zoom = viewport.state.zoom * ZOOM_PER_NOTCH ** (turned.y() / NOTCH)
            viewport.zoom_to(zoom, _pointer(event).position)
            return
        x, y = scrolled(event).x(), scrolled(event).y()
        viewport.pan(*((y, 0) if modifiers & _Modifier.ShiftModifier and not x else (x, y)))

    def _pinch(self, event: QEvent) -> bool:
        if pinch := pinch_of(event):
            factor, at = pinch
            self._viewport.zoom_to(self._viewport.state.zoom * factor, (at.x(), at.y()))
        return pinch is not None

    def _offer_key(self, event: QKeyEvent) -> bool:
        """Qt asks this before it looks for a shortcut."""
        self._taken_key = event.key() if self._use_key(event) else None
        event.setAccepted(self._taken_key is not None)
        return self._taken_key is not None

    def _key_press(self, event: QKeyEvent) -> bool:
        taken, self._taken_key = self._taken_key, None
        return taken == event.key() or self._use_key(event)

    def _use_key(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape and self._drag:
            self.cancel()
        elif event.key() == Qt.Key.Key_Space:
            self._hold_space(True)
        elif self._viewport.tool.key(event):
            self._viewport.update()
        else:
            return False
        return True

    def _key_release(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._hold_space(False)
        return False

    def _hold_space(self, held: bool) -> None:
        self._space_held = held
        if not self._drag:
            self._viewport.setCursor(self._resting_cursor())

    def _lose_focus(self, _event: QEvent) -> bool:
        self.cancel()
        self._hold_space(False)
        return False


def _pointer(event: QMouseEvent | QWheelEvent) -> PointerEvent:
    modifiers = event.modifiers()
    return PointerEvent(
        (event.position().x(), event.position().y()),
        bool(modifiers & _Modifier.ShiftModifier),
        bool(modifiers & _Modifier.ControlModifier),
        bool(modifiers & _Modifier.AltModifier),
        _Button.RightButton in (event.button(), event.buttons()),
    )


def _offset_drag(handle: Handle, press: PointerEvent) -> Callable[[PointerEvent], object]:
    """The handle's drag callback, offset so that a press off its centre does not make it jump."""
    x, y = press.position if handle.covers else handle.position
    right, down = x - press.position[0], y - press.position[1]
    return lambda to: handle.drag(
        to._replace(position=(to.position[0] + right, to.position[1] + down))
    )
