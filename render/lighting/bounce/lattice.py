"""The points of a plane at which bounced light is worked out."""

import math
from typing import NamedTuple

from render.geometry import Affine, Box, Rect

LIGHT_TEXELS, ART_TEXELS = 2, 4
"""Along a cell, in the pictures of the direct light and of the art."""
PATCH = 2
"""In cells: the longest piece of wall, and the side of a square of emission, that is one source."""
_CELLS_IN_REACH, _MIN_CELLS_IN_REACH = 32, 4
_MIN_CELL_PIXELS = 4
"""In output pixels. Further out the lattice gets coarser, so the work stays that of one screen."""
_AREA_STEP = 16


class Lattice(NamedTuple):
    """Square cells from the plane's origin on, each with a probe in its middle.

    All of this package measures in cells, so nothing but the zoom depends on the camera.
    """

    cell: float
    """In the plane's pixels."""
    reach: int
    """How far light bounces. 0 if that is too little to be seen."""

    @classmethod
    def of(cls, reach: float, zoom: float) -> "Lattice":
        """`reach` is in the plane's pixels, each of which is `zoom` output pixels."""
        cells = _CELLS_IN_REACH
        while cells >= _MIN_CELLS_IN_REACH and reach * zoom + 1e-6 < _MIN_CELL_PIXELS * cells:
            cells //= 2
        return cls(reach / cells, cells if cells >= _MIN_CELLS_IN_REACH else 0)

    def from_plane(self, texels: int = 1) -> Affine:
        return Affine.of(scale=(texels / self.cell,) * 2)

    def in_plane(self, area: Rect | Box) -> Box:
        return Box(*(edge * self.cell for edge in area))


def snapped(area: Rect) -> Rect:
    """Grown to whole steps, so that most frames of a pan need no new area."""
    rounding = math.floor, math.floor, math.ceil, math.ceil
    return Rect(*(to(x / _AREA_STEP) * _AREA_STEP for to, x in zip(rounding, area, strict=True)))
