"""Windows without a GPU driver.

Qt then makes its contexts with `opengl32sw.dll`, a build of Mesa that it brings along. PyOpenGL
calls the system's `opengl32.dll`, in which no context is current.
"""

import ctypes
import os
import sys
from typing import Any


def prepare() -> None:
    """Call it before Qt's application is made."""
    if sys.platform == "win32":
        # Qt asks for no newer version than a legacy context has, and in that Mesa this is 3.0.
        os.environ.setdefault("MESA_GL_VERSION_OVERRIDE", "3.3")


def follow() -> None:
    """Call it once Qt has made a context, and before the first call to OpenGL."""
    if sys.platform == "win32":
        find_loaded = ctypes.WinDLL("kernel32").GetModuleHandleW
        find_loaded.restype = ctypes.c_void_p
        if find_loaded("opengl32sw.dll"):
            take_functions_from_qt()


def take_functions_from_qt() -> None:
    """PyOpenGL looks a function up at its first call. From now on it asks Qt's current context."""
    from OpenGL import platform
    from OpenGL.platform.baseplatform import BasePlatform
    from PySide6.QtGui import QOpenGLContext
    from shiboken6 import getCppPointer

    def address(name: bytes) -> int:
        context = QOpenGLContext.currentContext()
        return context.getProcAddress(name) if context else 0

    def current_context() -> int:
        context = QOpenGLContext.currentContext()
        return getCppPointer(context)[0] if context else 0

    def construct(*arguments: Any, **named: Any) -> Any:
        by_address = named | {"force_extension": True, "force_base": False}
        return BasePlatform.constructFunction(system, *arguments, **by_address)

    system = platform.PLATFORM
    system.getExtensionProcedure, system.constructFunction = address, construct
    system.GetCurrentContext = platform.GetCurrentContext = current_context
