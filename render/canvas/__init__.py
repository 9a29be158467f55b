"""Drawing in pixel grids: canvases, images, and the surfaces that cache them."""

from render.canvas.canvas import CLEAR, FULL_SCALE, WHITE, Canvas, Image, Scale
from render.canvas.encoder import DEEP, Encoder
from render.canvas.routine import Routine
from render.canvas.shaders import ShaderSource, build, shader, source
from render.canvas.surface import Paint, Surface

__all__ = [
    "CLEAR",
    "DEEP",
    "FULL_SCALE",
    "WHITE",
    "Canvas",
    "Encoder",
    "Image",
    "Paint",
    "Routine",
    "Scale",
    "ShaderSource",
    "Surface",
    "build",
    "shader",
    "source",
]
