"""The outline of a tile map's solid cells, a chunk at a time."""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from render.geometry import Affine
from render.lighting.edges import Edges, around, as_points, mask_edges, placed
from render.lighting.tile_shapes import PLAIN, ShapedCells
from render.scene.tile_grid import TileGrid, solid_cells
from render.scene.tiles import CHUNK, Cells, Chunk, TileMap

Place = tuple[int, int]
_NEIGHBOURS = tuple(product((-1, 0, 1), repeat=2))
_EMPTY = np.zeros((CHUNK, CHUNK), np.uint32)


class TileOutlines:
    """For one entity. A chunk whose cells and neighbours are as before keeps the same array."""

    def __init__(self) -> None:
        self._setup: Any = None
        self._chunks: dict[Place, Chunk] = {}
        self._masks: dict[Place, Cells] = {}
        """0 where no shadow is cast, and `PLAIN` where the whole cell casts one."""
        self._edges: dict[Place, Edges] = {}

    def of(self, tile_map: TileMap) -> list[Edges]:
        grid = TileGrid.of(tile_map)
        if self._setup != (grid, tile_map.tilesets):
            self._setup = grid, tile_map.tilesets
            self._shaped = ShapedCells(grid, tile_map.tilesets)
            self._chunks, self._masks, self._edges = {}, {}, {}
        old, self._chunks = self._chunks, {(c.x, c.y): c for c in tile_map.chunks}
        changed = [
            place
            for place in old.keys() | self._chunks.keys()
            if old.get(place) != self._chunks.get(place)
        ]
        for place in changed:
            self._masks.pop(place, None)
            if place in self._chunks:
                self._masks[place] = self._solid(tile_map, self._chunks[place])
        for place in {(x + across, y + down) for x, y in changed for down, across in _NEIGHBOURS}:
            before = self._edges.pop(place, None)
            if place in self._masks and len(edges := self._outline(grid, place)):
                unchanged = before is not None and np.array_equal(before, edges)
                self._edges[place] = before if before is not None and unchanged else edges
        return list(self._edges.values())

    def _outline(self, grid: TileGrid, place: Place) -> Edges:
        x, y = place
        masks = [self._masks.get((x + across, y + down), _EMPTY) for down, across in _NEIGHBOURS]
        block = np.reshape(masks, (3, 3, CHUNK, CHUNK)).swapaxes(1, 2).reshape(3 * CHUNK, -1)
        cells = block[CHUNK - 1 : 1 - CHUNK, CHUNK - 1 : 1 - CHUNK]
        padded = cells == PLAIN
        if cells[~padded].any():
            return self._shaped.edges(cells, x * CHUNK, y * CHUNK)
        if not grid.staggered:
            corner = grid.outline[0] + grid.origins(x * CHUNK, y * CHUNK)
            return placed(mask_edges(padded), Affine(*grid.steps, *corner.tolist()))
        rows, columns = np.nonzero(padded[1:-1, 1:-1])
        across, down = _steps_across_sides(grid)[:, rows & 1, columns & 1]
        exposed = ~padded[rows[:, None] + down + 1, columns[:, None] + across + 1]
        left, top = grid.origins(columns + x * CHUNK, rows + y * CHUNK)
        sides = around(as_points(grid.outline)) + (left + 1j * top)[:, None, None]
        return np.asarray(sides[exposed])

    def _solid(self, tile_map: TileMap, chunk: Chunk) -> Cells:
        columns, rows, values = solid_cells(replace(tile_map, chunks=(chunk,)))
        mask = _EMPTY.copy()
        mask[rows % CHUNK, columns % CHUNK] = self._shaped.simplified(values)
        return mask


@lru_cache(maxsize=16)
def _steps_across_sides(grid: TileGrid) -> NDArray[np.intp]:
    """[axis, row parity, column parity, side]: from a cell to the one beyond each of its sides."""
    middles = around(as_points(grid.outline)).mean(axis=1)
    beyond = 2 * middles - complex(grid.width, grid.height) / 2
    steps = np.empty((2, 2, 2, len(beyond)), np.intp)
    for row, column in product((0, 1), repeat=2):
        points = beyond + complex(*grid.origins(column, row))
        cells = [grid.cell_at(point.real, point.imag) for point in points]
        steps[:, row, column] = np.transpose(cells) - [[column], [row]]
    return steps
