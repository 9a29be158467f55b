"""Runs a scene by the wall clock in someone's window, with that window's input."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QMargins, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QInputMethodQueryEvent, QPainter

from app.play_input import PlayInput
from editor.viewport.pacing import FramePacer
from editor.viewport.screens import Screen
from render import Engine, MultiplaneError
from render.geometry import Rect
from render.gpu.errors import ContextLostError
from render.sound import Speaker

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
        self._input = PlayInput(engine)
        self._caret: tuple[object, object] = None, None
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

    def draw(self, screen: Screen) -> None:
        """The context must be current."""
        try:
            self._draw(screen)
        except ContextLostError as error:
            self.engine.context_lost()
            self._fail(error)

    def _draw(self, screen: Screen) -> None:
        engine, size = self.engine, screen.size
        pixel_ratio = screen.paint_device.devicePixelRatioF()
        engine.clock.hidden = False
        engine.resize((size[0] / pixel_ratio, size[1] / pixel_ratio), pixel_ratio)
        steps, self._steps = self._steps, 0
        try:
            for _ in range(steps):
                engine.step()
            # A draft would make a menu hard to read.
            running = not self.paused and engine.timed and not engine.controls.focused
            with self.pacer.frame(engine, {"play": object()} if running else {}):
                image = engine.tick()
        except ContextLostError:
            raise
        except MultiplaneError as error:
            self._fail(error)
            image = engine.tick()
        except BaseException:
            self._timer.stop()  # or it would be raised again sixty times a second
            raise
        screen.show(engine.renderer.device, image, Rect(0, 0, *size))
        self._follow_caret()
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
        """Whether the event was the game's. Esc and function keys never are."""
        if isinstance(event, QInputMethodQueryEvent):
            self._input.describe_caret(event)
            return True
        taken = self._input.handle(event)
        if taken is not None:
            self._wake()
        return bool(taken)

    def close(self) -> None:
        """The context must be current. An error in a script's `stop` is reported like any other."""
        self._timer.stop()
        self._speaker.stop()
        try:
            self.engine.dispose()
        except* MultiplaneError as errors:
            self.failed.emit("\n".join(map(str, errors.exceptions)))

    def _follow_caret(self) -> None:
        """An input method asks about the caret only when it is told that something changed."""
        controls = self.engine.controls
        old, self._caret = self._caret, (controls.editor, controls.caret)
        if old != self._caret:
            method = QGuiApplication.inputMethod()
            if old[0] is not controls.editor:
                method.reset()
            method.update(Qt.InputMethodQuery.ImQueryAll)

    def _wake(self) -> None:
        if not (self.paused or self._timer.isActive()):
            self._request_frame()
