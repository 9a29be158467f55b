"""OpenGL's constants and functions, as C declares them.

`OpenGL.GL` would wrap them for Python, but takes three times as long to import.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from OpenGL.raw.GL.VERSION import (
    GL_1_1,
    GL_1_2,
    GL_1_3,
    GL_1_4,
    GL_1_5,
    GL_2_0,
    GL_3_0,
    GL_3_1,
    GL_3_2,
    GL_3_3,
    GL_4_2,
    GL_4_3,
    GL_4_4,
)

_VERSIONS = (
    *(GL_1_1, GL_1_2, GL_1_3, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_2, GL_3_3),
    *(GL_4_2, GL_4_3, GL_4_4),  # for llvmpipe's short cuts
)


def __getattr__(name: str) -> Any:
    for version in _VERSIONS if name.startswith(("gl", "GL_")) else ():
        if hasattr(version, name):
            return globals().setdefault(name, getattr(version, name))
    raise AttributeError(name)


def ask(
    function: Callable[..., None], *arguments: int, kind: Any = ctypes.c_int, count: int = 1
) -> list[Any]:
    """The numbers that `function` writes to its last argument."""
    answer = (kind * count)()
    function(*arguments, answer)
    return list(answer)
