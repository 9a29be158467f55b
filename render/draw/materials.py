"""Sprite shaders."""

from render.draw.drawable import Material
from render.draw.resources import Resources
from render.scene.sprites import Shader


def material_for(shader: Shader, resources: Resources) -> Material:
    """Raises `ShaderError`, or another `MultiplaneError`, if it cannot be drawn with."""
    raise NotImplementedError
