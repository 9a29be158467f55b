"""The outlines of cells whose tiles have collision shapes."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, starmap

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from render.geometry import Affine
from render.lighting.edges import NO_EDGES, Edges, around, as_points, cross, placed, polygon_edges
from render.scene.tile_grid import TileGrid, shape_matrix
from render.scene.tiles import TILE_ID, Cells, Tileset, TileShape

PLAIN = TILE_ID
"""Stands for any cell value whose shadow is that of the whole cell."""
UNIT_CORNERS = {
    "rect": np.array([(0, 0), (1, 0), (1, 1), (0, 1)]),
    "ellipse": np.exp(2j * np.pi * np.arange(16) / 16).view(float).reshape(-1, 2) / 2 + 0.5,
}
_NEAR_BORDER = 1 / 48
"""Of a tile's size."""
_HALF_A_LINE = 0.25
"""In pixels. A polyline is a thin wall, since an outline needs an inside."""
_AROUND = np.indices((3, 3)).reshape(2, -1).T - 1


class ShapedCells:
    """Works out the edges of one map's cells, once for each arrangement of neighbours."""

    def __init__(self, grid: TileGrid, tilesets: tuple[Tileset, ...]) -> None:
        self._grid = grid
        self._tiles = {
            tileset.first_id + tile.id: (tileset, tile)
            for tileset in tilesets
            for tile in tileset.tiles
            if tile.shapes
        }
        self._whole = around(as_points(grid.outline))
        self._own = lru_cache(maxsize=None)(self._own_edges)
        self._exposed = lru_cache(maxsize=16384)(self._exposed_edges)

    def simplified(self, values: Cells) -> Cells:
        """These solid cells' values, with `PLAIN` for those that need no shapes."""
        kinds, index = np.unique(values, return_inverse=True)
        shaped = [self._own(value) is not self._whole for value in kinds.tolist()]
        return np.where(shaped, kinds, PLAIN).astype(np.uint32)[index]

    def edges(self, padded: Cells, left: int, top: int) -> Edges:
        """Of a block of cells from this column and row. Its border only tells what lies beyond."""
        rows, columns = np.nonzero(padded[1:-1, 1:-1])
        blocks = sliding_window_view(padded, (3, 3))[rows, columns].reshape(-1, 9).tolist()
        columns, rows, parity = columns + left, rows + top, int(self._grid.staggered)
        cells = zip(
            map(tuple, blocks), (columns & parity).tolist(), (rows & parity).tolist(), strict=True
        )
        found = list(starmap(self._exposed, cells))
        x, y = self._grid.origins(columns, rows)
        origins = np.repeat(x + 1j * y, list(map(len, found)))
        return np.asarray(np.concatenate([NO_EDGES, *found]) + origins[:, None])

    def _own_edges(self, value: int) -> Edges:
        """From the corner of the cell's box."""
        if value & TILE_ID not in self._tiles:
            return self._whole
        tileset, tile = self._tiles[value & TILE_ID]
        width, height = size = tile.size or tileset.tile_size
        to_cell = self._grid.placement(tileset, size, value) @ Affine(1 / width, 0, 0, 1 / height)
        outlines = [
            each
            for shape in tile.shapes
            for each in _outlines(shape, shape_matrix(shape, tileset, height), size)
        ]
        edges = np.round(placed(np.concatenate([NO_EDGES, *outlines]), to_cell), 6)
        is_plain = not len(edges) or _unordered(edges) == _unordered(self._whole)
        return self._whole if is_plain else edges

    def _exposed_edges(self, block: tuple[int, ...], column: int, row: int) -> Edges:
        """What the middle one of 3×3 cells adds to the outline of them all."""
        middle = complex(*self._grid.origins(column, row))
        every = [
            self._own(value) + complex(*self._grid.origins(column + across, row + down)) - middle
            for value, (down, across) in zip(block, _AROUND.tolist(), strict=True)
            if value
        ]
        return _uncovered(self._own(block[4]), np.concatenate(every))


def _outlines(shape: TileShape, to_tile: Affine, size: tuple[int, int]) -> Iterator[Edges]:
    """In the pixels of a tile of this size."""
    own = UNIT_CORNERS[shape.kind] * shape.size if shape.kind in UNIT_CORNERS else shape.points
    points = to_tile.points(np.reshape(own, (-1, 2)))
    # Shapes are drawn by hand, and a corner just short of the border would leave a crack.
    for border in (np.zeros(2), np.array(size)):
        points = np.where(np.abs(points - border) <= max(size) * _NEAR_BORDER, border, points)
    corners = as_points(points)
    if shape.kind == "polyline":
        for start, end in (pair for pair in pairwise(corners) if pair[0] != pair[1]):
            aside = 1j * _HALF_A_LINE * np.sign(end - start)
            yield polygon_edges(np.array([start - aside, end - aside, end + aside, start + aside]))
    elif len(np.unique(corners)) > 2:
        yield polygon_edges(corners)


def _unordered(edges: Edges) -> set[tuple[complex, ...]]:
    return set(map(tuple, edges.tolist()))


def _uncovered(own: Edges, every: Edges) -> Edges:
    """The parts of `own` edges that have none of `every` outline on their outer side."""
    starts, steps, others = own[:, :1], np.diff(own), every[:, 1] - every[:, 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        turns, apart = cross(steps, others), every[:, 0] - starts
        along, across = cross(apart, others) / turns, cross(apart, steps) / turns
    cutting = (np.abs(along - 0.5) < 0.5) & (np.abs(across - 0.5) < 0.5 + 1e-6)
    cuts = np.sort(np.hstack([np.where(cutting, along, 1), np.tile((0, 1), (len(own), 1))]))
    edge, cut = np.nonzero(np.diff(cuts) > 1e-9)
    pieces = starts[edge] + steps[edge] * np.stack([cuts[edge, cut], cuts[edge, cut + 1]], axis=1)
    outside = pieces.mean(axis=1) - 1e-4j * np.sign(steps[edge, 0])
    seen = every - outside[:, None, None]
    winding = np.angle(seen[..., 1] * seen[..., 0].conj()).sum(axis=1)
    # Where two shapes share a stretch of their border, it is there twice.
    kept = dict.fromkeys(map(tuple, np.round(pieces[winding < np.pi], 6).tolist()))
    return np.array(list(kept), complex).reshape(-1, 2)
