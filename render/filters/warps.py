"""Reads that go far from their pixel. Boxes are on the full-size grid."""

import math
from typing import NamedTuple

from render.geometry import NO_BOX, NO_RECT, Affine, Box, Rect


class Mirror(NamedTuple):
    """Pixels below a line read those as far above it."""

    matrix: Affine
    """From the space in which the line is y = 0."""

    def dry_rows(self, rect: Rect, scale: float) -> Rect:
        """The part of a rectangle that lies wholly above the line, if that is level."""
        if self.matrix.b or self.matrix.d <= 0:
            return NO_RECT
        return rect._replace(y1=min(rect.y1, math.floor((self.matrix.ty - 1) * scale)))

    def sources(self, box: Box) -> Box:
        x0, y0, x1, y1 = self.matrix.inverted().box(box)
        return self.matrix.box(Box(x0, -y1, x1, min(-y0, 0))) if y1 > 0 else NO_BOX

    def readers(self, box: Box) -> Box:
        x0, y0, x1, y1 = self.matrix.inverted().box(box)
        return self.matrix.box(Box(x0, max(-y1, 0), x1, -y0)) if y0 < 0 else NO_BOX


class Rays(NamedTuple):
    """Pixels in an area read those on their way to its middle."""

    area: Box

    def sources(self, box: Box) -> Box:
        (x0, y0, x1, y1), inside = self.area, box.intersect(self.area)
        return NO_BOX if inside.empty else inside.union(Box(*((x0 + x1) / 2, (y0 + y1) / 2) * 2))

    def readers(self, box: Box) -> Box:
        return NO_BOX if box.intersect(self.area).empty else self.area


Warp = Mirror | Rays
