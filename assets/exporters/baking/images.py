"""Baked images with their positions on the stage."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL import Image

from render.geometry import Rect
from render.scene import Rgba8

MAX_IMAGE_SIDE = 4096
"""Any GPU loads a picture of this side. Larger ones are cut up."""


class BakedImage(NamedTuple):
    """Pixels with straight alpha, and the stage position of their top left corner."""

    pixels: Rgba8
    x: int
    y: int

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, *self.pixels.shape[1::-1]).shifted(self.x, self.y)

    def cut(self, rect: Rect) -> "BakedImage":
        """The image of another rectangle of the stage, transparent outside this one."""
        image = Image.fromarray(np.ascontiguousarray(self.pixels))
        return BakedImage(np.asarray(image.crop(rect.shifted(-self.x, -self.y))), rect.x0, rect.y0)


def trimmed(images: Iterable[BakedImage]) -> list[BakedImage]:
    """Drops empty images, and crops the rest to one clear pixel of border, for smooth sampling."""
    found = []
    for pixels, x, y in images:
        if box := Image.fromarray(np.ascontiguousarray(pixels[..., 3])).getbbox():
            left, top = max(box[0] - 1, 0), max(box[1] - 1, 0)
            found.append(BakedImage(pixels[top : box[3] + 1, left : box[2] + 1], x + left, y + top))
    return found


def pieces(rect: Rect, side: int = MAX_IMAGE_SIDE) -> list[Rect]:
    return [
        Rect(x, y, x + side, y + side).intersect(rect)
        for y in range(rect.y0, rect.y1, side)
        for x in range(rect.x0, rect.x1, side)
    ]
