"""What the camera's dolly, focus and aperture do to a layer at its depth."""

from typing import NamedTuple

from render.scene.stage import Camera
from render.scene.tree import Layer

FADE_START, FADE_END = 0.8, 0.95
"""Of parallax × dolly, which is 1 where the camera reaches the layer."""
MAX_BLUR = 1000.0
_FARTHEST = -1e3


class Lens(NamedTuple):
    """How the camera sees one plane. The default changes nothing."""

    scale: float = 1.0
    """About the middle of the frame, on top of the zoom."""
    opacity: float = 1.0
    blur: float = 0.0
    """A radius, in the layer's pixels."""


PLAIN_LENS = Lens()


def lens_for(camera: Camera, layer: Layer) -> Lens:
    if layer.space == "screen" or not (camera.dolly or camera.aperture):
        return PLAIN_LENS
    depth = layer.parallax[0]
    approach = min(max(depth * camera.dolly, _FARTHEST), FADE_END)
    return Lens(
        1 / (1 - approach),
        min((FADE_END - approach) / (FADE_END - FADE_START), 1.0),
        min(round(camera.aperture * abs(depth - camera.focus), 3), MAX_BLUR),
    )
