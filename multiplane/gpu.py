"""Plain-data submissions to OpenGL 3.3 core. They can be used without the engine."""

from render.gpu import (
    Buffer,
    Copy,
    Device,
    Draw,
    GpuError,
    Pass,
    Program,
    Sampled,
    ShaderError,
    Stencil,
    Submission,
    Texture,
    offscreen_context,
    program,
)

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
    "Submission",
    "Texture",
    "offscreen_context",
    "program",
]
