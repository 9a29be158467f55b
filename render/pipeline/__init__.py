"""The renderer: it draws views of worlds, and puts views, targets and passes together."""

from render.pipeline.renderer import Renderer
from render.projection import Projection
from render.view import View, Window

__all__ = ["Projection", "Renderer", "View", "Window"]
