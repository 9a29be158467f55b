"""OpenGL's functions without PyOpenGL's conversions, which cost three times what a call does."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from OpenGL.raw.GL.VERSION import (
    GL_1_1,
    GL_1_3,
    GL_1_4,
    GL_1_5,
    GL_2_0,
    GL_3_0,
    GL_3_1,
    GL_3_3,
    GL_4_4,
)

_VERSIONS = GL_1_1, GL_1_3, GL_1_4, GL_1_5, GL_2_0, GL_3_0, GL_3_1, GL_3_3, GL_4_4


@cache
def direct(name: str, *argument_types: Any) -> Callable[..., None]:
    """Without `argument_types` it takes only `int` and `bytes`. A context must be current."""
    wrapped = next(getattr(version, name) for version in _VERSIONS if hasattr(version, name))
    address = ctypes.cast(wrapped.load(), ctypes.c_void_p).value
    return ctypes.CFUNCTYPE(None, *argument_types)(address)  # type: ignore[arg-type]


class DirectCalls:
    """Those that every frame makes many of."""

    def __init__(self) -> None:
        self.enable, self.disable = direct("glEnable"), direct("glDisable")
        self.use_program = direct("glUseProgram")
        self.bind_framebuffer = direct("glBindFramebuffer")
        self.bind_vertex_array = direct("glBindVertexArray")
        self.active_texture = direct("glActiveTexture")
        self.bind_texture, self.bind_sampler = direct("glBindTexture"), direct("glBindSampler")
        self.blend_function = direct("glBlendFuncSeparate")
        self.bind_buffer, self.blit = (
            direct("glBindBuffer"),
            direct("glBlitFramebuffer", *[ctypes.c_int] * 10),
        )
        self.clear, self.color_mask = direct("glClear"), direct("glColorMask")
        self.clear_color = direct("glClearColor", *[ctypes.c_float] * 4)
        self.scissor = direct("glScissor", *[ctypes.c_int] * 4)
        self.viewport = direct("glViewport", *[ctypes.c_int] * 4)
        self.draw = direct("glDrawArrays", *[ctypes.c_int] * 3)
        self.draw_instances = direct("glDrawArraysInstanced", *[ctypes.c_int] * 4)
        self.buffer_data = direct(
            "glBufferData", ctypes.c_uint, ctypes.c_ssize_t, ctypes.c_void_p, ctypes.c_uint
        )
