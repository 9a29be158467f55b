"""What the editor draws over every scene."""

from editor.overlays.camera import CameraFrame
from editor.overlays.empty import EmptyHint
from editor.overlays.grid import GridOverlay
from editor.overlays.markers import MarkersOverlay
from editor.overlays.rulers import Guides, Rulers
from editor.overlays.wipe_bar import WipeBar

__all__ = [
    "CameraFrame",
    "EmptyHint",
    "GridOverlay",
    "Guides",
    "MarkersOverlay",
    "Rulers",
    "WipeBar",
]
