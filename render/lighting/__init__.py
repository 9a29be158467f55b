"""Lights, shadows and fog."""

from render.lighting.lit_run import LitRun
from render.lighting.view_lighting import ViewLighting
from render.lighting.world_lights import WorldLights

__all__ = ["LitRun", "ViewLighting", "WorldLights"]
