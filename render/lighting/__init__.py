"""Lights, shadows and fog."""

from render.lighting.view_lighting import Lighting, ViewLighting, past_white
from render.lighting.world_lights import WorldLights

__all__ = ["Lighting", "ViewLighting", "WorldLights", "past_white"]
