"""Plain-data submissions to OpenGL 3.3 core. Nothing else imports OpenGL."""

from render.gpu.context import gui_application, offscreen_context
from render.gpu.data import (
    Buffer,
    Copy,
    Draw,
    Pass,
    Program,
    Sampled,
    Stencil,
    Stopwatch,
    Submission,
    Texture,
    program,
)
from render.gpu.device import Device
from render.gpu.errors import GpuError, ShaderError

__all__ = [
    "Buffer",
    "Copy",
    "Device",
    "Draw",
    "GpuError",
    "Pass",
    "Program",
    "Sampled",
    "ShaderError",
    "Stencil",
    "Stopwatch",
    "Submission",
    "Texture",
    "gui_application",
    "offscreen_context",
    "program",
]
