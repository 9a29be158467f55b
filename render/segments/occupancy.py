"""Which parts of a picture hold anything, so that compositing can skip the rest."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from render.canvas.regions import TILE, mark_tiles, tile_rects
from render.draw.batching import rect_instances
from render.geometry import NO_RECT, Rect
from render.gpu import Buffer

Tiles = NDArray[np.bool_]
_FILLED = Buffer(rect_instances([]))


class Occupancy:
    """Damage only adds tiles. They are measured anew once it has covered `patience` pictures."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._extent, self._damaged = NO_RECT, 0
        self._tiles: Tiles = np.zeros((0, 0), bool)
        self._rects: Buffer | None = None

    def forget(self) -> None:
        self._extent = NO_RECT

    def damage(self, rects: list[Rect]) -> None:
        extent = self._extent
        if extent is NO_RECT:
            return
        inside = [part for rect in rects if (part := extent.intersect(rect.grown(1))).pixels]
        self._damaged += sum(part.pixels for part in inside)
        if self._damaged > self._patience * extent.pixels:
            self.forget()
        elif sum(mark_tiles(self._tiles, part, extent) for part in inside):
            self._rects = None

    def area(self, extent: Rect, measure: Callable[[Rect], Tiles]) -> int:
        self._follow(extent, measure)
        return TILE * TILE * int(np.count_nonzero(self._tiles))

    def rects(self, extent: Rect, measure: Callable[[Rect], Tiles], bounds: Rect) -> Buffer | None:
        """For rects.vert. None if they would be most of what lies within `bounds`."""
        self._follow(extent, measure)
        if self._rects is None:
            rects = tile_rects(self._tiles, extent)
            filled = sum(rect.pixels for rect in rects) > 0.85 * bounds.intersect(extent).pixels
            self._rects = _FILLED if filled else Buffer(rect_instances(rects))
        return None if self._rects is _FILLED else self._rects

    def _follow(self, extent: Rect, measure: Callable[[Rect], Tiles]) -> None:
        if extent != self._extent:
            self._extent, self._tiles, self._rects, self._damaged = extent, measure(extent), None, 0
