"""Pulls dragged points to guides, other objects, the grid and whole pixels, in that order."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from editor.viewport.painting import pen
from editor.viewport.tool import Point
from render.ecs.rows import NO_ROWS, Column, Rows
from render.geometry import Box

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

SNAP_DISTANCE = 6.0
"""Logical pixels within which a guide or an object's edge attracts."""
FINE_DIGITS = 2
"""A clicked position that is not snapped is still rounded to this many decimals."""


class Snapper:
    """Snaps points in a layer's space, and draws the lines that they snapped to."""

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self._lines: list[QLineF] = []
        self._edges: dict[str | None, tuple[Column, Column]] = {}

    def clear(self) -> None:
        """Forget the snap lines and cached edges, at the end of a gesture."""
        self._lines, self._edges = [], {}

    def point(
        self,
        point: Point,
        layer: str | None,
        invert: bool = False,
        box: Box | None = None,
        moving: Rows = NO_ROWS,
    ) -> Point:
        """Snap a point of a layer's space. `invert` is Ctrl: the grid if it is off, else nothing.

        The edges and middle of `box`, which moves with the point, are attracted too.
        """
        viewport, options = self._viewport, self._viewport.options
        self._lines = []
        if invert and options.snap_grid:
            return round(point[0], FINE_DIGITS), round(point[1], FINE_DIGITS)
        matrix = viewport.layer_matrix(layer)
        snapped = []
        for axis, value in enumerate(point):
            own = [value]
            if box is not None and not box.empty:
                own += [box[axis], (box[axis] + box[axis + 2]) / 2, box[axis + 2]]
            lines = self._attractors(layer, axis, moving)
            if found := _nearest(own, lines, SNAP_DISTANCE / matrix.stretch[axis]):
                snapped.append(round(value + found[0], 6))
                self._show(axis, found[1], layer)
            elif options.snap_grid or invert:
                snapped.append(float(math.floor(value / options.grid + 0.5) * options.grid))
            else:
                whole = options.snap_pixels
                snapped.append(
                    float(math.floor(value + 0.5)) if whole else round(value, FINE_DIGITS)
                )
        return snapped[0], snapped[1]

    def paint(self, painter: QPainter) -> None:
        if self._lines:
            painter.setPen(pen("error"))
            painter.drawLines(self._lines)

    def _attractors(self, layer: str | None, axis: int, moving: Rows) -> Column:
        viewport = self._viewport
        parts = [np.empty(0)]
        guides = viewport.state.guides[axis]
        if guides and viewport.options.snap_guides and viewport.shows("guides"):
            to_layer = viewport.layer_matrix(layer).inverted() @ viewport.layer_matrix(None)
            parts.append(to_layer.points([(at, at) for at in guides])[:, axis])
        if viewport.options.snap_objects:
            if layer not in self._edges:
                self._edges[layer] = self._object_edges(layer, moving)
            parts.append(self._edges[layer][axis])
        return np.concatenate(parts)

    def _object_edges(self, layer: str | None, moving: Rows) -> tuple[Column, Column]:
        """Of the stage and of all that is in view and stands still, in the layer's space."""
        viewport, world = self._viewport, self._viewport.document.world
        rows, boxes = viewport.picker.reaching(Box(0, 0, viewport.width(), viewport.height()))
        boxes = boxes[~np.isin(rows, world.tree.with_descendants(moving))]
        stage = viewport.layer_matrix(None).box(Box(0, 0, *world.settings.stage.size))
        starts, ends = np.vstack([boxes, stage]).reshape(-1, 2, 2).transpose(1, 0, 2)
        to_layer = viewport.layer_matrix(layer).inverted()
        points = to_layer.points(np.concatenate([starts, (starts + ends) / 2, ends]))
        return points[:, 0], points[:, 1]

    def _show(self, axis: int, at: float, layer: str | None) -> None:
        viewport = self._viewport
        matrix = viewport.layer_matrix(layer)
        x0, y0, x1, y1 = matrix.inverted().box(Box(0, 0, viewport.width(), viewport.height()))
        ends = ((x0, at), (x1, at)) if axis else ((at, y0), (at, y1))
        self._lines.append(QLineF(*matrix.point(*ends[0]), *matrix.point(*ends[1])))


def _nearest(own: Sequence[float], lines: Column, reach: float) -> tuple[float, float] | None:
    """The least move that puts one of `own` on a line, and that line."""
    if not len(lines):
        return None
    moves = lines[:, None] - np.array(own)
    line, which = np.unravel_index(np.abs(moves).argmin(), moves.shape)
    move = float(moves[line, which])
    return (move, float(lines[line])) if abs(move) <= reach else None
