"""What the editor draws over every scene."""

from editor.viewport.overlays.camera import CameraFrame
from editor.viewport.overlays.empty import EmptyHint
from editor.viewport.overlays.grid import Grid
from editor.viewport.overlays.markers import Markers
from editor.viewport.overlays.rulers import Guides, Rulers
from editor.viewport.overlays.wipe_bar import WipeBar

__all__ = ["CameraFrame", "EmptyHint", "Grid", "Guides", "Markers", "Rulers", "WipeBar"]
