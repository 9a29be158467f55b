"""The occluders in a part of a plane, as bounced light meets them."""

from typing import NamedTuple

import numpy as np

from render.canvas.regions import Boxes
from render.draw.culling import Culler
from render.ecs.rows import NO_ROWS, Column, Rows
from render.lighting.edges import NO_EDGES, Edges, Points, cross
from render.lighting.occluders import meeting_pairs
from render.lighting.sweep import Rule


class Walls(NamedTuple):
    """Edges in cells, and what is known of each."""

    edges: Edges
    rule: Column
    outline: Rows
    """Equal for the edges of one outline, which are neighbours."""
    closed: Column
    """Its outline is whole, and has an inside."""
    emissive: Column

    def with_length(self) -> "Walls":
        """Without the edges that a scale of 0 has shrunk to a point."""
        kept = np.abs(self.edges[:, 1] - self.edges[:, 0]) > 1e-6
        return Walls._make(column[kept] for column in self)

    def blockers(self) -> Edges:
        """Each stops the light that comes from its right. So a face is lit up to its far side."""
        return np.concatenate([self.edges, self.edges[self.rule == Rule.WALL, ::-1]])

    def emission_blockers(self) -> Edges:
        """The same, but emission gets out of the occluder that it belongs to."""
        own = self.shining
        return np.concatenate([self.edges[~own], self.edges[own | (self.rule == Rule.WALL), ::-1]])

    @property
    def shining(self) -> Column:
        return np.asarray(self.emissive & ~self.lines)

    @property
    def lines(self) -> Column:
        """Whether each is a wall of two points, which has no thickness."""
        return np.asarray((np.bincount(self.outline)[self.outline] == 1) & (self.rule == Rule.WALL))

    def two_sided(self, lights: Points) -> Column:
        """Whether the inner side throws light back too: in a room with a light, or of a line."""
        inner = np.asarray((self.rule == Rule.WALL) & ~self.closed)
        rooms = np.flatnonzero(self.closed & (self.rule <= Rule.CONCAVE))
        if len(rooms) and len(lights):
            edges = self.edges[rooms]
            ys = edges.imag
            light, edge = np.nonzero(
                (ys[:, 0] > lights.imag[:, None]) != (ys[:, 1] > lights.imag[:, None])
            )
            start, end = (edges[edge] - lights[light, None]).T
            to_the_right = (cross(start, end) > 0) == (end.imag > 0)
            pairs = (self.outline[rooms[edge]] * len(lights) + light)[to_the_right]
            pairs, crossings = np.unique(pairs, return_counts=True)
            inner |= np.isin(self.outline, pairs[crossings % 2 == 1] // len(lights))
        return inner

    def differences(self, old: "Walls") -> Boxes:
        """Around the edges that only one of the two has."""
        mine, theirs = self._identities(), old._identities()
        if np.array_equal(mine, theirs):
            return np.empty((4, 0))
        new, gone = ~np.isin(mine, theirs), ~np.isin(theirs, mine)
        return boxes_of(np.concatenate([self.edges[new], old.edges[gone]]))

    def _identities(self) -> Column:
        numbers = np.column_stack([self.edges.real, self.edges.imag, self.rule, self.emissive])
        return numbers.view(np.dtype((np.void, numbers.shape[1] * numbers.itemsize)))[:, 0]


NO_WALLS = Walls(NO_EDGES, NO_ROWS, NO_ROWS, np.empty(0, bool), np.empty(0, bool))


def boxes_of(points: Points, margin: float = 1e-6) -> Boxes:
    """Around each row of points."""
    x, y = points.real, points.imag
    return np.array([x.min(1) - margin, y.min(1) - margin, x.max(1) + margin, y.max(1) + margin])


def touching(boxes: Boxes, others: Boxes) -> Column:
    """Whether each box meets any of the others."""
    found = np.zeros(boxes.shape[1], bool)
    if boxes.size and others.size:
        found[meeting_pairs(others, Culler(boxes))[1]] = True
    return found
