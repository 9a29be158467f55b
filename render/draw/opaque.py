"""Where a quad is opaque, so that what it hides need not be drawn."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from render.art.pictures import Bitmap, Picture
from render.draw.batching import UNIT
from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import EDGE, InstructionSet
from render.draw.kinds import ALPHA, DrawKind
from render.geometry import NO_BOX, Affine, Box, Rect

FAR = 1e9
"""Stands for an edge that is not there."""
_cores: WeakKeyDictionary[Picture, Box] = WeakKeyDictionary()


class OpaquePart(NamedTuple):
    """Where a picture is opaque, in its layer: the overlap of two boxes."""

    quad: Box
    core: Box
    """Its edges are within the art, so a smaller copy of that blurs them."""

    def on_grid(self, matrix: Affine, margin: float) -> Rect:
        """Under an upright matrix. `margin` is how far the layer's filters reach, in pixels."""
        quad, core = matrix.box(self.quad), matrix.box(self.core)
        x0, y0, x1, y1 = quad.grown(0.45 - margin).intersect(core.grown(-margin - EDGE))
        return Rect(math.ceil(x0), math.ceil(y0), math.floor(x1), math.floor(y1))


def opaque_part(tracker: DamageTracker, content: InstructionSet, slot: int) -> OpaquePart | None:
    """Of one entry of a set. None unless it is an upright quad that is blended plainly."""
    items, row = tracker.items, content.rows.item(slot)
    if (
        slot in content.groups
        or content.blends.item(slot) != ALPHA
        or items.kind.item(row) not in (DrawKind.QUAD, DrawKind.OPAQUE_QUAD)
        or tracker.world.placement().color.item(row, 3) < 1
        or not math.isfinite(sum(items.bounds[:, row].tolist()))
    ):
        return None
    placement = Affine(*items.quad[:, row].tolist())
    picture = tracker.resources.atlas.pictures[items.picture.item(row)]
    if not placement.upright or (core := _core_of(picture)).empty:
        return None
    return OpaquePart(placement.box(UNIT), placement.box(core))


def _core_of(picture: Picture) -> Box:
    """In its unit square: the tallest band of opaque rows. It has no end where the picture has."""
    if picture not in _cores:
        core = NO_BOX
        if picture.opaque and picture.soft:
            core = Box(0, 0, 1, 1)
        elif picture.opaque:
            core = Box(-FAR, -FAR, FAR, FAR)
        elif isinstance(picture, Bitmap) and not picture.soft:
            solid = picture.straight[..., 3].min(axis=1) == 255
            bands = np.flatnonzero(np.diff(solid, prepend=False, append=False)).reshape(-1, 2)
            if len(bands):
                (top, bottom), height = bands[np.argmax(np.diff(bands))].tolist(), len(solid)
                first = (top + 1) / height if top else -FAR
                last = (bottom - 1) / height if bottom < height else FAR
                core = Box(-FAR, first, FAR, last)
        _cores[picture] = core
    return _cores[picture]
