"""The engine, its frame order, and the renderer that draws its views."""

from render.pipeline.engine import Engine
from render.pipeline.renderer import Renderer
from render.projection import Projection
from render.view import View, Window

__all__ = ["Engine", "Projection", "Renderer", "View", "Window"]
