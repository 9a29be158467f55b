"""Painting the cells of a tile map."""

import numpy as np

from editor.document import Document
from editor.target import EditTarget
from render.geometry import NO_RECT, Box, Rect
from render.scene import TileMap, Tileset
from render.scene.tile_grid import Numbers, TileGrid, cells_within, filled_cells
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_ID, TURN_120, Cells, with_cells

Cell = tuple[int, int]
FILL_REACH = 1024
"""A fill goes at most this many cells from the click, in each direction."""
_ID_GAP = 100_000
"""Between the first ids of added tilesets, so that each can be cut finer or grow."""


def paint(
    document: Document, entity: str, columns: Numbers, rows: Numbers, stamp: Cells, start: Cell
) -> None:
    """Set these cells from the stamp, repeated without end from the cell `start` on."""
    target = EditTarget.entities(entity)
    cells = stamp[(rows - start[1]) % stamp.shape[0], (columns - start[0]) % stamp.shape[1]]
    # The gaps of a picked stamp leave what is there; only a wholly empty one erases.
    kept = cells > 0 if stamp.any() else slice(None)
    chunks = with_cells(
        document.get(target, "tileMap.chunks"), columns[kept], rows[kept], cells[kept]
    )
    document.set(target, "tileMap.chunks", chunks, "Paint tiles" if stamp.any() else "Erase tiles")


def region(tile_map: TileMap, start: Cell, frame: Box) -> tuple[Numbers, Numbers]:
    """The columns and rows of the equal cells that join `start`.

    A map has no edge, so an empty region ends at the box around `frame` and all tiles.
    """
    grid, (column, row) = TileGrid.of(tile_map), start
    boxes = grid.boxes(*filled_cells(tile_map.chunks)[:2])
    if boxes.size:
        frame = frame.union(Box(*boxes[:2].min(axis=1), *boxes[2:].max(axis=1)))
    window = NO_RECT
    for x, y in ((x, y) for x in frame[::2] for y in frame[1::2]):
        at = grid.cell_at(x, y)
        window = window.union(Rect(*at, at[0] + 1, at[1] + 1).grown(1))
    own = Rect(column, row, column + 1, row + 1)
    window = window.union(own).intersect(own.grown(FILL_REACH)).grown(1)
    cells = cells_within(tile_map.chunks, window)
    x, y = grid.origins(np.arange(window.x0, window.x1), np.arange(window.y0, window.y1)[:, None])
    x, y = x + grid.width / 2, y + grid.height / 2
    free = cells == cells[row - window.y0, column - window.x0]
    free &= (x >= frame.x0) & (x <= frame.x1) & (y >= frame.y0) & (y <= frame.y1)
    free[[0, -1]] = free[:, [0, -1]] = False
    width, flat = window.size[0], free.ravel()
    found = [np.array([(row - window.y0) * width + column - window.x0])]
    flat[found[0]] = False
    while len(found[-1]):
        rows, columns = np.divmod(found[-1], width)
        front = []
        for across, down in grid.neighbours(columns + window.x0, rows + window.y0):
            at = (down - window.y0) * width + across - window.x0
            front.append(at[flat[at]])
            flat[front[-1]] = False
        found.append(np.concatenate(front))
    rows, columns = np.divmod(np.concatenate(found), width)
    return columns + window.x0, rows + window.y0


def flipped(stamp: Cells, axis: int) -> Cells:
    """The stamp mirrored horizontally for axis 0, or vertically for axis 1."""
    return np.flip(_toggled(stamp, (FLIP_X, FLIP_Y)[axis]), 1 - axis)


def turned(stamp: Cells) -> Cells:
    """The stamp rotated 90° clockwise: transposed, then flipped horizontally."""
    # Transposing exchanges the two flips, which matters only where just one is set.
    one_flip = (stamp & np.uint32(FLIP_X) > 0) != (stamp & np.uint32(FLIP_Y) > 0)
    swapped = np.where(one_flip, stamp ^ np.uint32(FLIP_X | FLIP_Y), stamp)
    return flipped(_toggled(swapped, FLIP_DIAGONAL).T, 0)


def turned_on_hexagons(stamp: Cells) -> Cells:
    """The stamp with each tile rotated 60° in place. 180° is stored as both flips."""
    sixth, third = np.uint32(FLIP_DIAGONAL), np.uint32(TURN_120)
    count = (stamp & sixth > 0) + 2 * (stamp & third > 0) + 1
    flags = np.array([0, FLIP_DIAGONAL, TURN_120], np.uint32)[count % 3]
    halved = np.where(count >= 3, _toggled(stamp, FLIP_X | FLIP_Y), stamp)
    return np.where(stamp & np.uint32(TILE_ID), halved & ~(sixth | third) | flags, stamp)


def _toggled(stamp: Cells, flag: int) -> Cells:
    return np.where(stamp & np.uint32(TILE_ID), stamp ^ np.uint32(flag), stamp)


def add_tileset(document: Document, entity: str, image: str, name: str) -> None:
    """Add a tileset that cuts `image` into tiles of the map's cell size."""
    target = EditTarget.entities(entity)
    tile_map: TileMap = document.get(target, "tileMap")
    first = max((tileset.first_id + _ID_GAP for tileset in tile_map.tilesets), default=1)
    added = Tileset(first, name, image, tile_map.tile_size)
    document.set(target, "tileMap.tilesets", (*tile_map.tilesets, added), "Add tileset")
