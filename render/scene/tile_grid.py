"""Where a tile map's cells lie in its entity's space, and what they hold."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.geometry import Affine, Rect
from render.scene.tiles import (
    CHUNK,
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TILE_ID,
    TURN_120,
    Cells,
    Chunk,
    TileMap,
    Tileset,
    TileShape,
)

Numbers = NDArray[Any]


def whole_slopes(length: int, side: int) -> int:
    """A staggered cell's length, cut as in Tiled so that the slopes beside its side are whole."""
    return max(length - (length - side) % 2, 2)


class TileGrid(NamedTuple):
    """Columns, rows and coordinates may be numbers or arrays."""

    orientation: str
    width: int
    height: int
    """Of the box around one cell."""
    stagger_x: bool
    shifted: int
    """The parity of the rows or columns that are shifted."""
    side: int
    render_order: str

    @classmethod
    def of(cls, tile_map: TileMap) -> "TileGrid":
        (width, height), kind = tile_map.tile_size, tile_map.orientation
        side = tile_map.hex_side if kind == "hexagonal" else 0
        stagger_x = tile_map.stagger_axis == "x"
        if kind in ("staggered", "hexagonal"):
            width = whole_slopes(width, side if stagger_x else 0)
            height = whole_slopes(height, 0 if stagger_x else side)
        shifted = int(tile_map.stagger_index == "odd")
        return cls(kind, width, height, stagger_x, shifted, side, tile_map.render_order)

    @property
    def staggered(self) -> bool:
        return self.orientation in ("staggered", "hexagonal")

    @property
    def steps(self) -> tuple[float, float, float, float]:
        """x and y of one column on, and of one row on, leaving the stagger out."""
        width, height = self.width, self.height
        if self.orientation == "isometric":
            return width / 2, height / 2, -width / 2, height / 2
        if not self.staggered:
            return width, 0, 0, height
        if self.stagger_x:
            return (width + self.side) // 2, 0, 0, height
        return width, 0, 0, (height + self.side) // 2

    @property
    def outline(self) -> Numbers:
        """[corner, axis]: one cell, clockwise, from the top left corner of its box."""
        width, height = self.width, self.height
        if self.orientation == "orthogonal":
            return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        across, down = (self.side, 0) if self.stagger_x else (0, self.side)
        x, y = (width - across) / 2, (height - down) / 2
        top = [(x, 0), (width - x, 0), (width, y), (width, height - y)]
        bottom = [(width - left, height - up) for left, up in top]
        return np.array(list(dict.fromkeys(top + bottom)), float)

    def origins(self, columns: Any, rows: Any) -> tuple[Any, Any]:
        """The top left corners of the cells' boxes."""
        a, b, c, d = self.steps
        x, y = a * columns + c * rows, b * columns + d * rows
        if self.staggered and self.stagger_x:
            y = y + (columns & 1 == self.shifted) * (self.height // 2)
        elif self.staggered:
            x = x + (rows & 1 == self.shifted) * (self.width // 2)
        return x, y

    def boxes(self, columns: Numbers, rows: Numbers) -> Numbers:
        """[edge, cell]"""
        x, y = self.origins(columns, rows)
        return np.array([x, y, x + self.width, y + self.height], float)

    def placement(self, tileset: Tileset, size: tuple[float, float], value: int) -> Affine:
        """From a tile's unit square to its cell's box.

        It stands on the bottom left corner, and its flags turn it about its middle.
        """
        width, height = room = tileset.draw_size or size
        turn = Affine.of(scale=(-1 if value & FLIP_X else 1, -1 if value & FLIP_Y else 1))
        if self.orientation == "hexagonal":
            angle = 60 * bool(value & FLIP_DIAGONAL) + 120 * bool(value & TURN_120)
            turn = Affine.of(rotation=angle) @ turn
        elif value & FLIP_DIAGONAL:
            turn, room = turn @ Affine(0, 1, 1, 0), (height, width)
        x, y = tileset.offset
        placement = turn @ Affine(width, 0, 0, height, -width / 2, -height / 2)
        return placement.shifted(x + room[0] / 2, y + self.height - room[1] / 2)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """The column and row of the cell that holds a point."""
        a, b, c, d = self.steps
        x, y = x - self.width / 2, y - self.height / 2
        column = int(((d * x - c * y) / (a * d - b * c) + 0.5) // 1)
        row = int(((a * y - b * x) / (a * d - b * c) + 0.5) // 1)
        if not self.staggered:
            return column, row
        columns, rows = np.indices((3, 3)).reshape(2, -1) + np.array([[column - 1], [row - 1]])
        left, top = self.origins(columns, rows)
        corners = self.outline - (self.width / 2, self.height / 2)
        sides = np.roll(corners, -1, axis=0) - corners
        normals = np.stack([sides[:, 1], -sides[:, 0]], axis=1)
        normals /= (normals * corners).sum(axis=1, keepdims=True)
        nearest = (normals @ np.array([x - left, y - top])).max(axis=0).argmin()
        return int(columns[nearest]), int(rows[nearest])

    def neighbours(self, column: Any, row: Any) -> list[tuple[Any, Any]]:
        """The cells that share a side with this one."""
        if not self.staggered:
            return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]
        line, place = (column, row) if self.stagger_x else (row, column)
        other = place + (line & 1 == self.shifted) * 2 - 1
        found = [(line + step, at) for step in (-1, 1) for at in (place, other)]
        found += [(line, place - 1), (line, place + 1)] if self.side else []
        return found if self.stagger_x else [(at, on) for on, at in found]

    def order(self, columns: Numbers, rows: Numbers) -> Numbers:
        """The indices of these cells, back to front."""
        x, y = self.origins(columns, rows)
        if self.orientation == "orthogonal":
            x = -x if self.render_order.startswith("left") else x
            y = -y if self.render_order.endswith("up") else y
        return np.lexsort((x, y))


def shape_matrix(shape: TileShape, tileset: Tileset, tile_height: int) -> Affine:
    """From a collision shape's own corner and points to its tile's pixels."""
    ground = Affine()
    if tileset.isometric_grid:
        width, height = tileset.isometric_grid
        across = width / height / 2
        ground = Affine(across, 0.5, -across, 0.5, width // 2, tile_height - height)
    return Affine.of(ground.point(*shape.position), shape.rotation) @ Affine(*ground[:4])


@lru_cache(maxsize=8192)
def cells_of(chunk: Chunk) -> Cells:
    return chunk.cells()


def filled_cells(chunks: Sequence[Chunk]) -> tuple[Numbers, Numbers, Cells]:
    """The column, row and value of each cell that holds a tile."""
    cells = np.array([cells_of(chunk) for chunk in chunks], np.uint32).reshape(-1)
    starts = np.array([(chunk.x, chunk.y) for chunk in chunks], np.int64).reshape(-1, 2).T * CHUNK
    at = np.flatnonzero(cells & np.uint32(TILE_ID))
    chunk = at // CHUNK**2
    return starts[0][chunk] + at % CHUNK, starts[1][chunk] + at // CHUNK % CHUNK, cells[at]


def cells_within(chunks: Sequence[Chunk], rect: Rect) -> Cells:
    """[row, column] of a rectangle of cells."""
    cells = np.zeros(rect.size[::-1], np.uint32)
    for chunk in chunks:
        x, y = chunk.x * CHUNK, chunk.y * CHUNK
        if not (part := rect.intersect(Rect(x, y, x + CHUNK, y + CHUNK))).empty:
            to, source = part.shifted(-rect.x0, -rect.y0), part.shifted(-x, -y)
            piece = cells_of(chunk)[source.y0 : source.y1, source.x0 : source.x1]
            cells[to.y0 : to.y1, to.x0 : to.x1] = piece
    return cells


def solid_cells(tile_map: TileMap) -> tuple[Numbers, Numbers, Cells]:
    """The columns, rows and values of the cells that cast shadow."""
    columns, rows, cells = filled_cells(tile_map.chunks)
    tilesets = tile_map.tilesets
    clear = [s.first_id + tile.id for s in tilesets for tile in s.tiles if tile.solid is False]
    solid = ~np.isin(cells & np.uint32(TILE_ID), clear)
    return columns[solid], rows[solid], cells[solid]
