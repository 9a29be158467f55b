"""How a document is being looked at. None of it is in the scene's file."""

from typing import Annotated

import msgspec

from render.geometry import Affine, Box
from render.scene.fields import Number, Point, between

MIN_ZOOM, MAX_ZOOM = 1 / 256, 256.0
MARGIN = 46
"""Around what is framed: room for the rulers and the camera's label."""


class ViewState(msgspec.Struct):
    """A document's pan, zoom, previewed camera and guides. It is not saved in the scene's file."""

    center: Point | None = None
    """The point of the stage plane in the middle of the viewport. None fits the stage."""
    zoom: Annotated[float, between(MIN_ZOOM, MAX_ZOOM)] = 1.0
    """Logical pixels for each pixel of the stage."""
    camera: Point | None = None
    """Where the game camera's frame has been dragged to, to preview parallax."""
    guides: tuple[list[Number], list[Number]] = msgspec.field(default_factory=lambda: ([], []))
    """The x of each vertical guide and the y of each horizontal one, in world pixels."""
    fitted_to: tuple[int, int] | None = None
    """The viewport's size when the stage was fitted to it. None once the user has moved."""

    def matrix(self, size: tuple[float, float], ratio: float = 1.0) -> Affine:
        """From the stage plane to device pixels, shifted by whole ones so that caches can pan."""
        x, y = self.center or (0, 0)
        zoom = self.zoom * ratio
        left, top = size[0] * ratio / 2 - x * zoom, size[1] * ratio / 2 - y * zoom
        return Affine(zoom, 0.0, 0.0, zoom, round(left), round(top))

    def pan(self, right: float, down: float) -> None:
        """Move the picture right and down by so many logical pixels."""
        x, y = self.center or (0, 0)
        self.fitted_to = None
        self.center = x - right / self.zoom, y - down / self.zoom

    def zoom_to(self, zoom: float, offset: tuple[float, float] = (0, 0)) -> None:
        """The point `offset` from the viewport's middle stays where it is."""
        self.pan(-offset[0], -offset[1])
        self.zoom = min(max(zoom, MIN_ZOOM), MAX_ZOOM)
        self.pan(*offset)

    def fit(self, box: Box, size: tuple[float, float], max_zoom: float = MAX_ZOOM) -> None:
        width, height = (max(side, 1e-6) for side in box.size)
        across, down = (max(side - 2 * MARGIN, side / 2) for side in size)
        self.center = (box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2
        self.zoom_to(min(across / width, down / height, max_zoom))
