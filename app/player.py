"""Runs a scene by the wall clock in someone's window, with that window's input."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMargins, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QWheelEvent

from editor.viewport.pacing import FramePacer
from render import Engine, MultiplaneError
from render.gpu.errors import ContextLostError
from render.runtime.pointer import Button
from render.sound import Speaker

_Type, _Key, _Modifier = QEvent.Type, Qt.Key, Qt.KeyboardModifier
_BUTTONS: dict[Qt.MouseButton, Button] = {
    Qt.MouseButton.LeftButton: "left",
    Qt.MouseButton.MiddleButton: "middle",
    Qt.MouseButton.RightButton: "right",
}
_KEY_NAMES: dict[int, str] = {_Key.Key_Enter: "return", _Key.Key_Backtab: "tab"}
_NOTCH = 120
FRAME_MS = 16


class Player(QObject):
    """Advances an engine by the wall clock, and passes Qt input events to the scene.

    The window that owns it provides the OpenGL context, and calls `draw` for each frame requested.
    """

    failed = Signal(str)
    """Play has paused on this error."""

    def __init__(self, parent: QObject, engine: Engine, request_frame: Callable[[], None]) -> None:
        super().__init__(parent)
        self.engine, self._request_frame = engine, request_frame
        self.error = ""
        self.pacer = FramePacer(self, request_frame)
        self._speaker = Speaker()
        self._steps = 0
        self._keys: dict[int, str] = {}
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.setInterval(FRAME_MS)
        self._timer.timeout.connect(request_frame)

    @property
    def paused(self) -> bool:
        return self.engine.clock.paused

    def pause(self, paused: bool = True) -> None:
        self.engine.clock.paused, self.error = paused, ""
        self._request_frame()

    def step(self) -> None:
        """Pause, and advance by one fixed time step."""
        self._steps += 1
        self.pause()

    def draw(self, framebuffer: int, size: tuple[int, int], pixel_ratio: float) -> None:
        """`size` is in device pixels. The context must be current."""
        try:
            self._draw(framebuffer, size, pixel_ratio)
        except ContextLostError as error:
            self.engine.context_lost()
            self._fail(error)

    def _draw(self, framebuffer: int, size: tuple[int, int], pixel_ratio: float) -> None:
        engine = self.engine
        engine.clock.hidden = False
        engine.resize((size[0] / pixel_ratio, size[1] / pixel_ratio), pixel_ratio)
        steps, self._steps = self._steps, 0
        try:
            for _ in range(steps):
                engine.step()
            running = not self.paused and engine.timed
            with self.pacer.frame(engine, {"play": object()} if running else {}):
                engine.tick()
        except ContextLostError:
            raise
        except MultiplaneError as error:
            self._fail(error)
            engine.tick()
        except BaseException:
            self._timer.stop()  # or it would be raised again sixty times a second
            raise
        engine.present(framebuffer)
        if self.paused:
            self._speaker.stop()
        else:
            self._speaker.follow(engine.time, engine.sounds.voices())
        if self.paused or not engine.timed:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _fail(self, error: MultiplaneError) -> None:
        self._timer.stop()
        self.engine.clock.paused, self.error = True, str(error)
        self.failed.emit(self.error)

    def paint_notice(self, painter: QPainter, area: QRect) -> None:
        """The error, or that play is paused."""
        text = self.error[:2000] or f"Paused at {self.engine.time:.3f} s"
        flags, margins = Qt.TextFlag.TextWrapAnywhere, QMargins(10, 6, 10, 6)
        room = painter.boundingRect(area - margins * 2, flags, text)
        room.moveLeft(area.center().x() - room.width() // 2)
        painter.fillRect(room + margins, QColor("#e0a01c28" if self.error else "#c8101216"))
        painter.setPen(QColor("white"))
        painter.drawText(room, flags, text)

    def input(self, event: QEvent) -> bool:
        """Whether the event was the game's. Esc, function keys and Ctrl shortcuts never are."""
        engine, kind = self.engine, event.type()
        if isinstance(event, QKeyEvent):
            return self._key(event)
        if isinstance(event, QMouseEvent):
            self._mouse(event)
        elif isinstance(event, QWheelEvent):
            at, turn = event.position(), event.angleDelta()
            engine.pointer.wheel(at.x(), at.y(), (turn.x() / _NOTCH, turn.y() / _NOTCH))
        elif kind == _Type.Leave:
            engine.pointer.leave()
        elif kind in (_Type.FocusOut, _Type.Hide):
            engine.keyboard.release_all()
            engine.pointer.cancel()
            engine.clock.hidden |= kind == _Type.Hide
        else:
            return False
        self._wake()
        return isinstance(event, QMouseEvent | QWheelEvent)

    def close(self) -> None:
        """The context must be current. An error in a script's `stop` is reported like any other."""
        self._timer.stop()
        self._speaker.stop()
        try:
            self.engine.dispose()
        except* MultiplaneError as errors:
            self.failed.emit("\n".join(map(str, errors.exceptions)))

    def _mouse(self, event: QMouseEvent) -> None:
        pointer, x, y = self.engine.pointer, event.position().x(), event.position().y()
        button = _BUTTONS.get(event.button())
        if event.type() == _Type.MouseMove:
            pointer.move(x, y)
        elif button and event.type() == _Type.MouseButtonRelease:
            pointer.up(x, y, button)
        elif button:
            pointer.down(x, y, button)

    def _key(self, event: QKeyEvent) -> bool:
        key, keyboard = event.key(), self.engine.keyboard
        if event.type() != _Type.KeyRelease and (
            key == _Key.Key_Escape
            or _Key.Key_F1 <= key <= _Key.Key_F35
            or event.modifiers() & (_Modifier.ControlModifier | _Modifier.MetaModifier)
        ):
            return False
        # Shift may come or go while a key is down, and with it the key's name.
        code = event.nativeScanCode() or key
        name = _KEY_NAMES.get(key) or QKeySequence(key).toString().lower()
        if event.type() == _Type.KeyPress and not event.isAutoRepeat():
            self._keys[code] = name
            keyboard.press(name)
        elif event.type() == _Type.KeyRelease and not event.isAutoRepeat():
            keyboard.release(self._keys.pop(code, name))
        return True

    def _wake(self) -> None:
        if not (self.paused or self._timer.isActive()):
            self._request_frame()
