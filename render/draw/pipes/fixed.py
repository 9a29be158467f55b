"""Drawables that are one part, made once."""

from collections.abc import Iterable, Sequence

import numpy as np

from render.art.drawable import Drawable, Floats, Part, Quads, Triangles
from render.art.pictures import Picture
from render.canvas.regions import bounding, quad_bounds
from render.geometry import Box


class StaticDrawable(Drawable):
    """A drawable of one part that never changes."""

    def __init__(self, part: Quads | Triangles, pictures: Sequence[Picture] = ()) -> None:
        self._part, self._pictures = part, pictures
        if isinstance(part, Triangles):
            self.bounds = bounding(np.vstack([part.positions.T] * 2))
        else:
            self.bounds = bounding(quad_bounds(part.placement))

    def parts(self, area: Box) -> Iterable[Part]:
        return (self._part,)


def upright_quads(rects: Floats, pictures: Sequence[Picture]) -> Quads:
    """From [x, y, width and height; quad]."""
    placement = np.zeros((6, rects.shape[1]))
    placement[[4, 5, 0, 3]] = rects
    return Quads(placement, np.array([picture.id for picture in pictures], np.intp))


def meeting(boxes: Floats, area: Box) -> np.ndarray:
    """Which of [edge, box] reach into an area."""
    x0, y0, x1, y1 = boxes
    return np.flatnonzero((x0 <= area.x1) & (x1 >= area.x0) & (y0 <= area.y1) & (y1 >= area.y0))
