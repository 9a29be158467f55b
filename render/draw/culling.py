"""Finds the boxes that meet an area."""

import math

import numpy as np

from render.canvas.regions import Boxes, bounding
from render.ecs.rows import NO_ROWS, Column, Rows, distinct
from render.geometry import Box

_FEW = 32
"""Python compares this many boxes quicker than numpy begins to."""
_MIN_INDEXED = 4096
_SCANS_BEFORE_INDEX = 20
"""An index costs about as much as this many scans, so it is built once they have been paid."""
_MAX_CELLS_ACROSS = 1024
_MAX_STRAYS = 1024


def meeting(boxes: Boxes, area: Box) -> Rows:
    if boxes.shape[1] <= _FEW:
        return np.array(meeting_listed(boxes.T.tolist(), *area), np.intp)
    x0, y0, x1, y1 = area
    hit: Column = (boxes[0] < x1) & (boxes[2] > x0) & (boxes[1] < y1) & (boxes[3] > y0)
    return hit.nonzero()[0]


def meeting_listed(boxes: list[Box], x0: float, y0: float, x1: float, y1: float) -> list[int]:
    return [n for n, (a, b, c, d) in enumerate(boxes) if a < x1 and c > x0 and b < y1 and d > y0]


class Culler:
    """Scans while boxes keep moving or are few; otherwise it looks them up in a grid."""

    def __init__(self, boxes: Boxes) -> None:
        self.boxes = boxes
        self.tested = 0
        """Boxes compared so far."""
        self._grid: _Grid | None = None
        self._wasted_scans = 0

    def moved(self, slots: Rows) -> None:
        if len(slots) > _MAX_STRAYS:
            self._grid, self._wasted_scans = None, 0
        elif self._grid is not None:
            self._grid.strays.update(slots.tolist())
            if len(self._grid.strays) > _MAX_STRAYS:
                self._grid, self._wasted_scans = None, 0

    def find(self, area: Box) -> Rows:
        """In ascending order."""
        count = self.boxes.shape[1]
        near = self._grid.near(area, most=count // 16) if self._grid else None
        if near is not None:
            self.tested += len(near)
            return distinct(near[meeting(self.boxes.take(near, axis=1), area)])
        self.tested += count
        found = meeting(self.boxes, area)
        if self._grid is None and count >= _MIN_INDEXED and len(found) < count // 32:
            self._wasted_scans += 1
            if self._wasted_scans >= _SCANS_BEFORE_INDEX and not bounding(self.boxes).empty:
                self._grid = _Grid(self.boxes)
        return found


class _Grid:
    """Each box is filed under the cell of its top left corner, and is no larger than a cell."""

    def __init__(self, boxes: Boxes) -> None:
        self.strays: set[int] = set()
        """Moved since they were filed."""
        self._whole = whole = bounding(boxes)
        sides = np.maximum(boxes[2] - boxes[0], boxes[3] - boxes[1])
        typical = float(np.nanpercentile(sides[:: 1 + len(sides) // 50_000], 99))
        least = max(whole.size) / _MAX_CELLS_ACROSS
        self._cell = max(least, typical * 1.1) if math.isfinite(typical) else least
        self._large = np.flatnonzero(sides > self._cell)
        filed = np.flatnonzero(sides <= self._cell)
        self._across, self._down = (int(side / self._cell) + 1 for side in whole.size)
        corners = (boxes[:2, filed].astype(np.float64) - [[whole.x0], [whole.y0]]) / self._cell
        cells = corners[1].astype(np.intp) * self._across + corners[0].astype(np.intp)
        self._slots = filed[np.argsort(cells)]
        self._starts = np.zeros(self._across * self._down + 1, np.intp)
        np.cumsum(np.bincount(cells, minlength=len(self._starts) - 1), out=self._starts[1:])

    def near(self, area: Box, most: int) -> Rows | None:
        """Candidates, perhaps with repeats; None if they are too many to be worth it."""
        x0, y0, x1, y1 = area
        left, top, cell = self._whole.x0, self._whole.y0, self._cell
        first, last = (
            max(int((x0 - left) // cell) - 1, 0),
            min(int((x1 - left) // cell), self._across - 1),
        )
        upper, lower = (
            max(int((y0 - top) // cell) - 1, 0),
            min(int((y1 - top) // cell), self._down - 1),
        )
        parts = [self._large, np.fromiter(self.strays, np.intp) if self.strays else NO_ROWS]
        if first <= last and upper <= lower:
            rows = slice(upper * self._across, lower * self._across + 1, self._across)
            starts, stops = (
                self._starts[first:][rows].tolist(),
                self._starts[last + 1 :][rows].tolist(),
            )
            if sum(stops) - sum(starts) > most:
                return None
            parts += [self._slots[start:stop] for start, stop in zip(starts, stops, strict=True)]
        return np.concatenate(parts)
