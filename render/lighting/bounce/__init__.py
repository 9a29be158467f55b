"""Light that walls throw back, and that emissive art gives off. See docs/bounced-light.md."""

from render.lighting.bounce.view_bounce import ViewBounce

__all__ = ["ViewBounce"]
