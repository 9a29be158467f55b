"""The display and OpenGL, which every window needs."""

import os
import sys

from PySide6.QtCore import (
    QCoreApplication,
    QMessageLogContext,
    Qt,
    QtMsgType,
    qInstallMessageHandler,
)
from PySide6.QtGui import QGuiApplication, QOpenGLContext, QSurfaceFormat

NO_DISPLAY = (
    "there is no display to open a window on, or Qt's libraries for it are missing. "
    "The render, export, import and check commands need no display."
)
_NO_OPENGL = "Multiplane needs OpenGL 3.3, and this display's driver does not offer it."
_TRY_SOFTWARE = " Update the driver, or set the environment variable QT_OPENGL to software."


def prepare_opengl() -> None:
    """Call it before the application is made."""
    surface = QSurfaceFormat()
    surface.setVersion(3, 3)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setStencilBufferSize(8)
    surface.setOption(QSurfaceFormat.FormatOption.ResetNotification)
    QSurfaceFormat.setDefaultFormat(surface)
    # Without it, floating a dock can destroy the viewport's context.
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)
    if sys.platform == "win32":
        from render.gpu import software_fallback

        software_fallback.prepare()


def missing_display() -> str | None:
    """Why no window can open, as far as that is known before the application is made."""
    named = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform == "linux" and not named:
        return NO_DISPLAY
    qInstallMessageHandler(_exit_on_fatal)
    return None


def missing_opengl(application: QGuiApplication) -> str | None:
    """Why nothing can be drawn. Some builds of Qt fall back to a platform that shows nothing."""
    qInstallMessageHandler(None)
    if application.platformName() in ("offscreen", "minimal"):
        return NO_DISPLAY
    context = QOpenGLContext()
    if not context.create() or context.isOpenGLES() or context.format().version() < (3, 3):
        return _NO_OPENGL + (_TRY_SOFTWARE if sys.platform == "win32" else "")
    if sys.platform == "win32":
        from render.gpu import software_fallback

        software_fallback.follow()
    return None


def _exit_on_fatal(kind: QtMsgType, _context: QMessageLogContext, text: str) -> None:
    """Qt would abort when it cannot reach the display."""
    is_fatal = kind == QtMsgType.QtFatalMsg
    print(f"Error: {NO_DISPLAY}" if is_fatal else text, file=sys.stderr, flush=True)
    if is_fatal:
        os._exit(1)
