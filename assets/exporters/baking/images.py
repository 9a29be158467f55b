"""Baked images with their positions on the stage."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image

from render.geometry import Rect
from render.scene import Rgba8

MAX_IMAGE_SIDE = 4096
"""Any GPU loads a picture of this side. Larger ones are cut up."""
_NEAR = 256
"""Rectangles share a capture within squares of this side, since it also lights the gaps."""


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
        pixels = np.zeros((*rect.size[::-1], 4), np.uint8)
        if not (both := rect.intersect(self.rect)).empty:
            x0, y0, x1, y1 = both.shifted(-self.x, -self.y)
            left, top, right, bottom = both.shifted(-rect.x0, -rect.y0)
            pixels[top:bottom, left:right] = self.pixels[y0:y1, x0:x1]
        return BakedImage(pixels, rect.x0, rect.y0)


def trimmed(images: Iterable[BakedImage]) -> list[BakedImage]:
    """Drops empty images, and crops the rest to one clear pixel of border, for smooth sampling."""
    found = []
    for pixels, x, y in images:
        if box := Image.fromarray(np.ascontiguousarray(pixels[..., 3])).getbbox():
            left, top = max(box[0] - 1, 0), max(box[1] - 1, 0)
            found.append(BakedImage(pixels[top : box[3] + 1, left : box[2] + 1], x + left, y + top))
    return found


def apart(rects: Mapping[int, Rect]) -> list[list[int]]:
    """The keys of the small ones, in groups that lie near one another and do not overlap."""
    squares: dict[tuple[int, int], list[list[int]]] = defaultdict(list)
    for key, rect in rects.items():
        if rect.empty or max(rect.size) > _NEAR:
            continue
        groups = squares[rect.x0 // _NEAR, rect.y0 // _NEAR]
        for group in groups:
            if all(rect.intersect(rects[other]).empty for other in group):
                group.append(key)
                break
        else:
            groups.append([key])
    return [group for groups in squares.values() for group in groups]


def pieces(rect: Rect, side: int = MAX_IMAGE_SIDE) -> list[Rect]:
    return [
        Rect(x, y, x + side, y + side).intersect(rect)
        for y in range(rect.y0, rect.y1, side)
        for x in range(rect.x0, rect.x1, side)
    ]
