"""A planned chain is a graph of steps, each a small shader on a grid of its own.

All grids share the origin of the canvas's, so a pixel is the same whichever part is drawn.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from render.canvas import Scale
from render.filters.warps import Warp
from render.geometry import NO_RECT, Affine, Box, Rect
from render.gpu import Program
from render.gpu.data import Format

HERE = Box(0, 0, 0, 0)
ALPHA_ONLY: Format = "r32f"
_ROUNDING = 1e-3


def around(x: float, y: float) -> Box:
    return Box(-x, -y, x, y)


def texels(box: Box, scale: Scale) -> Rect:
    """What covers a box of the full-size grid. However small the box, that is a texel."""
    if box.empty:
        return NO_RECT
    x0, y0 = (math.floor(box[axis] * scale[axis] + _ROUNDING) for axis in (0, 1))
    x1, y1 = (math.ceil(box[axis + 2] * scale[axis] - _ROUNDING) for axis in (0, 1))
    return Rect(x0, y0, max(x1, x0 + 1), max(y1, y0 + 1))


class Read(NamedTuple):
    """How a step samples another. `scale` below is always the reader's."""

    step: "Step"
    reach: Box = HERE
    """The offsets at which it samples, in full-size pixels."""
    smooth: bool = True
    whole: Box | None = None
    """Any pixel in this box may read all of it."""
    computed: bool = False
    """The step is pointwise, and had better be worked out at each offset than stored."""
    within: Rect | None = None
    """A sample beyond these texels takes the nearest of them."""
    held_for: int = 0
    """In texels: how far beyond `within` such samples are of any use."""
    unseen: Rect | None = None
    """What it samples among these texels is not used."""
    warp: Warp | None = None
    """It samples around another place than its own."""
    whole_texels: tuple[bool, bool] = False, False
    """For each axis, whether all its offsets are whole texels of the reader's grid."""

    def exact(self, scale: Scale) -> bool:
        """Whether each pixel reads just its own texel."""
        return self.reach == HERE and scale == self.step.scale

    def footprint(self, rect: Rect, scale: Scale) -> Rect:
        """The texels that drawing `rect` samples."""
        if rect.empty:
            return NO_RECT
        if self.warp:
            return self._warped(self.warp.sources, rect, scale, self.step.scale)
        own, reach = self.step.scale, self.reach
        found = rect
        if not self.exact(scale):
            found = Rect(
                math.floor(((rect.x0 + 0.5) / scale[0] + reach.x0) * own[0] - 0.51),
                math.floor(((rect.y0 + 0.5) / scale[1] + reach.y0) * own[1] - 0.51),
                math.ceil(((rect.x1 - 0.5) / scale[0] + reach.x1) * own[0] + 0.51),
                math.ceil(((rect.y1 - 0.5) / scale[1] + reach.y1) * own[1] + 0.51),
            )
        if self.whole and not rect.intersect(texels(self.whole, scale)).empty:
            found = found.union(texels(self.whole, own))
        if self.unseen and self.unseen.contains(found):
            return NO_RECT
        if self.within:
            # With a texel more, for what a linear sample takes in at a weight of 0.
            x0, y0, x1, y1 = self.within
            found = Rect(
                min(max(found.x0, x0 - 1), x1 - 2),
                min(max(found.y0, y0 - 1), y1 - 2),
                max(min(found.x1, x1 + 1), x0 + 2),
                max(min(found.y1, y1 + 1), y0 + 2),
            )
        return found

    def influence(self, rect: Rect, scale: Scale) -> Rect:
        """The pixels that sample the texels `rect`."""
        if rect.empty:
            return NO_RECT
        if self.warp:
            return self._warped(self.warp.readers, rect, self.step.scale, scale)
        if self.within:
            (x0, y0, x1, y1), far = self.within, self.held_for
            rect = Rect(
                rect.x0 - far * (rect.x0 <= x0),
                rect.y0 - far * (rect.y0 <= y0),
                rect.x1 + far * (rect.x1 >= x1),
                rect.y1 + far * (rect.y1 >= y1),
            )
        own, reach = self.step.scale, self.reach
        found = rect
        if not self.exact(scale):
            found = Rect(
                math.ceil(((rect.x0 - 0.51) / own[0] - reach.x1) * scale[0] - 0.5),
                math.ceil(((rect.y0 - 0.51) / own[1] - reach.y1) * scale[1] - 0.5),
                math.floor(((rect.x1 + 0.51) / own[0] - reach.x0) * scale[0] + 0.5),
                math.floor(((rect.y1 + 0.51) / own[1] - reach.y0) * scale[1] + 0.5),
            )
        if self.whole and not rect.intersect(texels(self.whole, own)).empty:
            found = found.union(texels(self.whole, scale))
        return found

    def _warped(self, warp: Callable[[Box], Box], rect: Rect, start: Scale, end: Scale) -> Rect:
        """The reach counts on both sides of the warp, since fusing adds the reader's to it."""
        far = max(map(abs, self.reach)) + 1 / min(self.step.scale)
        box = Affine(1 / start[0], 0, 0, 1 / start[1]).box(Box(*rect))
        return texels(warp(box.grown(far)).grown(far), end)


@dataclass(slots=True, eq=False)
class Step:
    """Equal steps are one object, from plan to plan: that is how pictures outlive an edit.

    It is never changed. It is not `frozen` only because a zoom makes many in each frame.
    """

    scale: Scale
    """The grid that holds all of its detail."""
    nominal: Scale
    """The grid that the user asked for. It is finer after a blur."""
    code: str = ""
    """GLSL that defines `vec4 apply()`. Each read is a function of its name, with or without
    an offset. The chain's input has none."""
    reads: tuple[tuple[str, Read], ...] = ()
    uniforms: tuple[tuple[str, Any], ...] = ()
    format: Format = "rgba16"
    """With `ALPHA_ONLY`, its readers must use no other channel."""
    frame: Box | None = None
    """It may draw anywhere in here, even where its inputs are clear."""
    program: Program | None = None
    """In place of `code`: a user's shader, run as it is written."""
    twin: tuple[object, ...] = ()
    """Tells apart steps that give one picture, and keep different parts of it."""
    placed: bool = False
    """It depends on where its pixel is, so it may add detail to any input."""

    @property
    def holds_edges(self) -> bool:
        """It is a single linear sample that stays within a box, and so is never worth storing."""
        return bool(self.reads) and self.reads[0][1].within is not None

    @property
    def pointwise(self) -> bool:
        own_pixel = all(read.reach == HERE and read.smooth for _, read in self.reads)
        return bool(self.code) and own_pixel and not self.placed
