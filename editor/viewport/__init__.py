"""The widget that shows the scene, and the base classes of its tools and overlays."""

from editor.viewport.tool import Handle, Overlay, PointerEvent, Takeover, Tool
from editor.viewport.widget import Viewport
from editor.viewport.wipe import Wipe

__all__ = ["Handle", "Overlay", "PointerEvent", "Takeover", "Tool", "Viewport", "Wipe"]
