"""What stands in for art that cannot be loaded."""

from typing import Any

import numpy as np

from render.art.drawable import Drawable, Stamp
from render.art.pictures import Bitmap
from render.art.resources import Resources
from render.geometry import Affine

_SIDE = 64.0


def placeholder(component: Any, resources: Resources) -> Drawable:
    """A chequered box, of the component's size where it has one."""
    dark = (np.indices((4, 4)).sum(axis=0) % 2)[..., None]
    pixels = np.where(dark, [60, 20, 60, 200], [230, 40, 200, 200]).astype(np.uint8)
    width, height = getattr(component, "size", None) or (_SIDE, _SIDE)
    across, down = getattr(component, "anchor", None) or (0.5, 0.5)
    placement = Affine(width, 0, 0, height, -across * width, -down * height)
    return Drawable(Stamp(resources.register(Bitmap(pixels, "nearest")), placement))
