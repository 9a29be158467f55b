"""OpenGL's functions without PyOpenGL's conversions, which cost three times what a call does."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from render.gpu import gl


@cache
def direct(name: str, *argument_types: Any, waits: bool = False) -> Callable[..., None]:
    """Without `argument_types` it takes only `int` and `bytes`, three times as quickly.

    Other threads run during a call that `waits` for the driver. A context must be current.
    """
    address = ctypes.cast(getattr(gl, name).load(), ctypes.c_void_p).value
    kind = ctypes.CFUNCTYPE if waits else ctypes.PYFUNCTYPE
    return kind(None, *argument_types)(address)  # type: ignore[arg-type]


class DirectCalls:
    """Those that every frame makes many of."""

    def __init__(self) -> None:
        self.enable, self.disable = direct("glEnable"), direct("glDisable")
        self.use_program = direct("glUseProgram")
        self.bind_framebuffer = direct("glBindFramebuffer", waits=True)
        self.bind_vertex_array = direct("glBindVertexArray")
        self.active_texture = direct("glActiveTexture")
        self.bind_texture, self.bind_sampler = direct("glBindTexture"), direct("glBindSampler")
        self.blend_function = direct("glBlendFuncSeparate")
        self.bind_buffer, self.color_mask = direct("glBindBuffer"), direct("glColorMask")
        self.scissor, self.viewport = direct("glScissor"), direct("glViewport")
        self.clear_color = direct("glClearColor", *[ctypes.c_float] * 4)
        self.clear = direct("glClear", waits=True)
        self.blit = direct("glBlitFramebuffer", waits=True)
        self.draw = direct("glDrawArrays", waits=True)
        self.draw_instances = direct("glDrawArraysInstanced", waits=True)
        self.buffer_data = direct("glBufferData", waits=True)
