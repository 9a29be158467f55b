"""The window of `multiplane play`."""

import signal
import sys

from PySide6.QtCore import QEvent, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtOpenGL import QOpenGLWindow

from app.graphics import missing_display, missing_opengl, prepare_opengl
from app.player import Player
from editor.viewport.screens import FramebufferScreen
from render import Engine, MultiplaneError

_Type = QEvent.Type


class PlayWindow(QOpenGLWindow):
    """A window that plays a scene without the editor."""

    def __init__(self, engine: Engine, title: str) -> None:
        self._open = False
        super().__init__()
        self.errors: list[str] = []
        self.player = Player(self, engine, self.update)
        self.player.failed.connect(self._report)
        self._open = True
        self._checked = False
        self.setTitle(title)
        size, room = QSize(*engine.world.settings.stage.size), self.screen().availableSize() * 0.9
        fits = size.boundedTo(room) == size
        self.resize(size if fits else size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio))

    def initializeGL(self) -> None:
        self.player.engine.context_lost()

    def paintGL(self) -> None:
        if not self._open:
            return
        size = self.size() * self.devicePixelRatio()
        framebuffer = self.defaultFramebufferObject()
        self.player.draw(FramebufferScreen(self, (size.width(), size.height()), framebuffer))
        if not self._checked:
            self._checked = True
            for problem in self.player.engine.problems():
                if problem.message not in self.errors:
                    print(f"Warning: {problem.message}", file=sys.stderr)
        if self.player.paused:
            with QPainter(self) as painter:
                self.player.paint_notice(painter, QRect(0, 0, self.width(), self.height()))

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if not self._open:
            return super().event(event)
        if kind == _Type.Close:
            self._open = False
            self.makeCurrent()
            self.player.close()
        elif kind == _Type.Expose and not self.isExposed():
            self.player.engine.clock.hidden = True
        # A window, unlike a widget, also gets the press that a double click repeats.
        elif kind != _Type.MouseButtonDblClick and self.player.input(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, player = QKeySequence(event.keyCombination()).toString(), self.player
        if keys in ("Esc", "F8", "Ctrl+Q", "Ctrl+W"):
            QTimer.singleShot(0, self, self.close)
        elif keys in ("F5", "F6"):
            player.pause(keys == "F6" and not player.paused)
        elif keys == "F7":
            player.step()
        elif keys == "F11":
            self.setWindowStates(self.windowStates() ^ Qt.WindowState.WindowFullScreen)

    def _report(self, message: str) -> None:
        self.errors.append(message)
        print(f"Error: {message}", file=sys.stderr, flush=True)


def run_player(engine: Engine, title: str) -> int:
    """Returns the exit code: 1 if a script failed."""
    prepare_opengl()
    if reason := missing_display():
        raise MultiplaneError(reason)
    application = QGuiApplication(["multiplane"])
    if reason := missing_opengl(application):
        raise MultiplaneError(reason)
    window = PlayWindow(engine, title)
    # A still scene runs no Python, so a handler of ours would never get its turn.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    application.exec()
    return 1 if window.errors else 0
