"""Pictures that know their place on the stage."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from render.geometry import Rect
from render.scene import Rgba8

LARGEST_PICTURE = 4096
"""Any GPU loads a picture of this side. Larger ones are cut up."""


class Shot(NamedTuple):
    pixels: Rgba8
    x: int
    y: int

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, *self.pixels.shape[1::-1]).shifted(self.x, self.y)

    def cut(self, rect: Rect) -> "Shot":
        """Another part of the stage. It is clear where this shot is not."""
        image = Image.fromarray(np.ascontiguousarray(self.pixels))
        return Shot(np.asarray(image.crop(rect.shifted(-self.x, -self.y))), rect.x0, rect.y0)


def trimmed(shots: Iterable[Shot]) -> list[Shot]:
    """Those that show anything, with the one clear pixel around them that smooth sampling needs."""
    found = []
    for pixels, x, y in shots:
        if box := Image.fromarray(np.ascontiguousarray(pixels[..., 3])).getbbox():
            left, top = max(box[0] - 1, 0), max(box[1] - 1, 0)
            found.append(Shot(pixels[top : box[3] + 1, left : box[2] + 1], x + left, y + top))
    return found


def pieces(rect: Rect, side: int = LARGEST_PICTURE) -> list[Rect]:
    return [
        Rect(x, y, x + side, y + side).meet(rect)
        for y in range(rect.y0, rect.y1, side)
        for x in range(rect.x0, rect.x1, side)
    ]
