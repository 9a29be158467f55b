"""Emissive art as sources: squares of the lattice, which shine with what is drawn in them."""

from typing import Any

import numpy as np

from render.canvas import shader
from render.canvas.regions import TILE, Boxes, tile_mask
from render.ecs.rows import NO_ROWS, Rows
from render.geometry import Rect
from render.lighting.bounce.lattice import PATCH, Lattice
from render.lighting.bounce.sight import clear_of, in_sight
from render.lighting.bounce.sources import Sources, pairs
from render.lighting.bounce.walls import Walls
from render.lighting.edges import Points

_FIELDS = [("aCorner", "2f4"), ("aSamples", "f4")]
_STEPS = (np.arange(4) + 0.5) * PATCH / 4
_SAMPLES = (_STEPS + 1j * _STEPS[:, None]).ravel()
"""From a square's corner, as in bounce/emitter.vert."""
_CENTRAL_FIRST = np.abs(_SAMPLES - PATCH * (0.5 + 0.5j)).argsort(kind="stable")
_MAX_PARTS = 4


class EmissiveSquares(Sources):
    """The squares in an area that emissive entities reach into."""

    def __init__(self, lattice: Lattice) -> None:
        program = shader("bounce/emitter.frag", "bounce/emitter.vert")
        super().__init__(program, _FIELDS, lattice.reach)
        self._corners: Points = np.empty(0, complex)

    def update(self, walls: Walls, emissive: Boxes, area: Rect, moved_walls: Boxes) -> Boxes:
        """`emissive` holds all that emits. Returns where their light changed."""
        scale = TILE // PATCH
        rows, columns = np.nonzero(tile_mask(emissive * scale, area.scaled(scale, scale)))
        corners = (columns + 1j * rows) * PATCH + complex(area.x0, area.y0)
        before, self._corners = self._corners, corners
        if not (len(corners) and moved_walls.size) and np.array_equal(corners, before):
            return np.empty((4, 0))

        def make(index: Rows) -> tuple[Rows, Points, Points, dict[str, Any]]:
            """A square that walls divide has a source in each part."""
            corner = corners[index]
            left = clear_of(corner, corner[:, None] + _SAMPLES, walls.edges[~walls.shining])
            parts = [(NO_ROWS, corner[:0], NO_ROWS)]
            for _ in range(_MAX_PARTS):
                if not len(index := index[(more := left.any(1))]):
                    break
                left, samples = left[more], corners[index, None] + _SAMPLES
                eyes = corners[index] + _SAMPLES[_CENTRAL_FIRST[left[:, _CENTRAL_FIRST].argmax(1)]]
                seen = left & in_sight(eyes, samples, walls.edges)
                parts.append((index, eyes, seen @ (1 << np.arange(len(_SAMPLES)))))
                left &= ~seen
            index, eyes, bits = map(np.concatenate, zip(*parts, strict=True))
            return index, eyes, eyes * 0, {"aCorner": pairs(corners[index]), "aSamples": bits}

        return self.follow(corners, moved_walls, walls.emission_blockers(), make)
