"""An OpenGL 3.3 core context without a window."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

import OpenGL

from render.gpu import software_fallback
from render.gpu.errors import GpuError

# The device asks for errors once a submission, since asking after each call stalls a driver. These
# must be set before any of its functions is imported.
OpenGL.ERROR_CHECKING = OpenGL.ERROR_DEBUG_OUTPUT = False

_SURFACELESS_MESA = 0x31DD
_applications: list[object] = []


def offscreen_context() -> AbstractContextManager[None]:
    """Current while the block runs. It needs no display on Linux."""
    if sys.platform == "linux" and not _windowing_is_up():
        return _egl_context()
    return _qt_context()


def gui_application() -> Any:
    """Qt's application, which fonts need. Without one, make one that opens no window."""
    from PySide6.QtGui import QGuiApplication

    if QGuiApplication.instance() is None:
        software_fallback.prepare()
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        _applications.append(QGuiApplication(["multiplane", *platform]))
    return QGuiApplication.instance()


def _windowing_is_up() -> bool:
    gui = sys.modules.get("PySide6.QtGui")  # importing it only to ask would slow every start
    application = gui and gui.QGuiApplication.instance()
    return bool(application) and application.platformName() not in ("offscreen", "minimal")  # type: ignore[union-attr]


@contextmanager
def _qt_context() -> Iterator[None]:
    from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QSurfaceFormat

    gui_application()
    wanted = QSurfaceFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setOption(QSurfaceFormat.FormatOption.ResetNotification)
    surface, context = QOffscreenSurface(), QOpenGLContext()
    surface.setFormat(wanted)
    surface.create()
    context.setFormat(wanted)
    previous = QOpenGLContext.currentContext()
    previous_surface = previous.surface() if previous else None
    if not (context.create() and context.makeCurrent(surface)):
        raise GpuError("Multiplane needs OpenGL 3.3, and this machine gives no such context")
    software_fallback.follow()
    try:
        yield
    finally:
        context.doneCurrent()
        if previous_surface is not None:
            previous.makeCurrent(previous_surface)


@contextmanager
def _egl_context() -> Iterator[None]:
    try:
        from OpenGL import EGL

        display, context = _open_egl(EGL)
    except (ImportError, AttributeError, OSError) as error:
        raise GpuError(f"Multiplane needs OpenGL 3.3 through EGL (libegl1): {error}") from None
    previous = EGL.eglGetCurrentContext()
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    try:
        yield
    finally:
        restored = previous or EGL.EGL_NO_CONTEXT
        EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, restored)
        EGL.eglDestroyContext(display, context)


def _open_egl(egl: Any) -> tuple[Any, Any]:
    def attributes(*values: int) -> Any:
        return (egl.EGLint * (len(values) + 1))(*values, egl.EGL_NONE)

    wanted = attributes(
        egl.EGL_SURFACE_TYPE, egl.EGL_PBUFFER_BIT, egl.EGL_RENDERABLE_TYPE, egl.EGL_OPENGL_BIT
    )
    core_33 = (
        egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3,
        egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
    )  # fmt: skip
    told_of_resets = (
        egl.EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, egl.EGL_LOSE_CONTEXT_ON_RESET,
    )  # fmt: skip
    # Drivers other than Mesa may lack its surfaceless platform, and answer on the default display.
    for open_display in (
        partial(egl.eglGetPlatformDisplay, _SURFACELESS_MESA, egl.EGL_DEFAULT_DISPLAY, None),
        partial(egl.eglGetDisplay, egl.EGL_DEFAULT_DISPLAY),
    ):
        display = open_display()
        if display and egl.eglInitialize(display, None, None):
            egl.eglBindAPI(egl.EGL_OPENGL_API)
            config, count = egl.EGLConfig(), egl.EGLint()
            egl.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(count))
            for asked in (attributes(*core_33, *told_of_resets), attributes(*core_33)):
                if context := egl.eglCreateContext(display, config, egl.EGL_NO_CONTEXT, asked):
                    return display, context
    raise GpuError("Multiplane needs OpenGL 3.3, and EGL gives no such context")
