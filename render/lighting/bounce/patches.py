"""Walls as sources: short patches that throw back the light in front of them."""

from typing import Any

import numpy as np

from render.canvas import shader
from render.canvas.regions import Boxes
from render.ecs.rows import Column, Rows, ranges
from render.geometry import Rect
from render.lighting.bounce.lattice import LIGHT_TEXELS, PATCH, Lattice
from render.lighting.bounce.sight import clear_of, in_sight
from render.lighting.bounce.sources import Sources, pairs
from render.lighting.bounce.walls import Walls
from render.lighting.edges import Edges, Points

_FIELDS = [("aSpan", "2f4"), ("aArt", "2f4"), ("aX", "4f4"), ("aY", "4f4"), ("aWeights", "4f4")]
_ALONG = np.array([-3, -1, 1, 3]) / 8
_EYE_AHEAD, _LIGHT_AHEAD, _ART_BEHIND = 1 / 32, 0.75, 0.375
"""In cells, from the wall."""
_EYE_STEPS = 256
"""In a cell. Such places are exact as 32-bit floats."""


class WallPatches(Sources):
    """The patches of the walls in an area."""

    def __init__(self, lattice: Lattice) -> None:
        super().__init__(shader("bounce/patch.frag", "bounce/patch.vert"), _FIELDS, lattice.reach)

    def update(self, walls: Walls, two_sided: Column, area: Rect, moved_walls: Boxes) -> Boxes:
        """Returns where their light changed."""
        edges = np.concatenate([walls.edges, walls.edges[two_sided, ::-1]])
        line = walls.lines
        edge, middles, spans = _joined(*_cut(edges, area))
        normals = spans * -1j / np.abs(spans)
        art = middles - normals * _ART_BEHIND * ~np.append(line, line[two_sided])[edge]
        eyes = np.round((middles + normals * _EYE_AHEAD) * _EYE_STEPS) / _EYE_STEPS
        keys, distinct = np.unique(eyes, return_index=True)

        def make(index: Rows) -> tuple[Rows, Points, Points, dict[str, Any]]:
            own = distinct[index]
            ahead = (middles[own] + normals[own] * _LIGHT_AHEAD)[:, None]
            texels = np.floor(pairs(ahead + spans[own, None] * _ALONG) * LIGHT_TEXELS) + 0.5
            x, y = np.moveaxis(texels / LIGHT_TEXELS, 2, 0)
            usable = in_sight(eyes[own], x + 1j * y, walls.edges)
            usable &= clear_of(eyes[own], x + 1j * y, walls.edges)
            weights = usable / np.maximum(usable.sum(1, keepdims=True), 1)
            fields = {"aSpan": pairs(spans[own]), "aArt": pairs(art[own]), "aWeights": weights}
            return index, eyes[own], normals[own], fields | {"aX": x, "aY": y}

        return self.follow(keys, moved_walls, walls.blockers(), make)


def _cut(edges: Edges, area: Rect) -> tuple[Rows, Points, Points]:
    """The edge, middle and span of each equal piece that lies in the area."""
    start, step = edges[:, 0], edges[:, 1] - edges[:, 0]
    counts = np.ceil(np.abs(step) / PATCH - 1e-9).clip(1)
    # An edge may be endless, so only the pieces in the circle around the area are made.
    centre, radius = complex(area.x0 + area.x1, area.y0 + area.y1) / 2, abs(complex(*area.size)) / 2
    nearest, spread = ((centre - start) / step).real, radius / np.abs(step)
    first = np.floor((nearest - spread).clip(0, 1) * counts).astype(np.intp)
    made = np.ceil((nearest + spread).clip(0, 1) * counts).astype(np.intp) - first
    edge = np.arange(len(edges)).repeat(made)
    spans = (step / counts)[edge]
    middles = start[edge] + spans * (ranges(first, made) + 0.5)
    x, y = middles.real, middles.imag
    inside = (area.x0 <= x) & (x < area.x1) & (area.y0 <= y) & (y < area.y1)
    return edge[inside], middles[inside], spans[inside]


def _joined(edge: Rows, middles: Points, spans: Points) -> tuple[Rows, Points, Points]:
    """Short pieces in one cell that face alike become one, at the longest of them."""
    length = np.abs(spans)
    quarter = np.round(np.angle(spans) / (np.pi / 2)) % 4
    groups = np.floor(middles.real) + quarter / 4 + 1j * np.floor(middles.imag)
    short, long = np.flatnonzero(length < 0.5), np.flatnonzero(length >= 0.5)
    short = short[np.lexsort((middles[short].real, middles[short].imag, -length[short]))]
    _, leaders, group = np.unique(groups[short], return_index=True, return_inverse=True)
    sums = np.zeros(len(leaders), complex)
    np.add.at(sums, group, spans[short])
    kept = np.append(long, short[leaders])
    return edge[kept], middles[kept], np.append(spans[long], sums)
