"""Drawables that are one part, made once."""

from collections.abc import Iterable, Sequence

import numpy as np

from render.draw.drawable import Drawable, Floats, Part, Quads, Triangles
from render.draw.pictures import Picture
from render.geometry import Box


class Fixed(Drawable):
    def __init__(self, part: Quads | Triangles, pictures: Sequence[Picture] = ()) -> None:
        self._part, self._pictures = part, pictures
        if isinstance(part, Triangles):
            self.bounds = around(np.vstack([part.positions.T] * 2))
        else:
            self.bounds = around(quad_boxes(part.placement))

    def parts(self, area: Box) -> Iterable[Part]:
        return (self._part,)


def upright_quads(rects: Floats, pictures: Sequence[Picture]) -> Quads:
    """From [x, y, width and height; quad]."""
    placement = np.zeros((6, rects.shape[1]))
    placement[[4, 5, 0, 3]] = rects
    return Quads(placement, np.array([picture.id for picture in pictures], np.intp))


def quad_boxes(placement: Floats) -> Floats:
    """[edge, quad]"""
    start = placement[4:] + np.minimum(placement[:2], 0) + np.minimum(placement[2:4], 0)
    return np.vstack([start, start + np.abs(placement[:2]) + np.abs(placement[2:4])])


def around(boxes: Floats) -> Box:
    """What holds all of [edge, box]."""
    return Box(
        *boxes[:2].min(axis=1, initial=np.inf).tolist(),
        *boxes[2:].max(axis=1, initial=-np.inf).tolist(),
    )


def meeting(boxes: Floats, area: Box) -> np.ndarray:
    """Which of [edge, box] reach into an area."""
    x0, y0, x1, y1 = boxes
    return np.flatnonzero((x0 <= area.x1) & (x1 >= area.x0) & (y0 <= area.y1) & (y1 >= area.y0))
