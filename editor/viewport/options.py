"""The user's viewport preferences."""

from typing import Annotated

import msgspec
from PySide6.QtCore import QSettings

from editor.preferences import recall, remember
from render.scene.fields import between


class ViewportOptions(msgspec.Struct):
    """Snapping, wheel and overlay preferences, kept in `QSettings`. `grid` is in layer pixels."""

    snap_pixels: bool = True
    snap_grid: bool = False
    snap_guides: bool = True
    snap_objects: bool = False
    grid: Annotated[int, between(1, 100_000)] = 32
    wheel_pans: bool = False
    through_camera: bool = False
    drafts: bool = True
    overlays: dict[str, bool] = {}
    """By id, where the user has chosen."""

    @classmethod
    def load(cls, settings: QSettings) -> "ViewportOptions":
        return recall(settings, "viewport", cls, cls())

    def save(self, settings: QSettings) -> None:
        remember(settings, "viewport", self)
