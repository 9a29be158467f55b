"""Tile maps. A frame reads only the chunks in view, and an edit only those that it changed."""

import math
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import chain, repeat
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from render.art.drawable import Drawable, Floats, Host, Part, Quads
from render.art.pictures import Bitmap
from render.art.resources import Resources
from render.canvas.regions import bounding
from render.draw.pipes.fixed import meeting
from render.draw.pipes.tile_lookup import TileArt
from render.ecs.rows import distinct
from render.geometry import Affine, Box
from render.scene import Chunk, TileGrid, TileMap
from render.scene.tile_grid import Numbers, cells_of, filled_cells
from render.scene.tiles import CHUNK, TILE_ID

OVERVIEW_CHUNKS = 64
"""A map with more is drawn as one pixel for each cell, once cells are tiny on the screen."""
_OVERVIEW_CELL, _OVERVIEW_TILE = 3.0, 12.0
"""In pixels: the largest cell, and the largest tile on it, that an overview stands in for."""
_BLOCK = 8
"""Chunks along one side of an overview's picture."""
_MAX_DETAILED = 16
"""Damage in more chunks than this is reported by the chunk."""
_arts: WeakValueDictionary[Any, TileArt] = WeakValueDictionary()


def tile_map_pipe(tile_map: TileMap, resources: Resources) -> Drawable:
    grid = TileGrid.of(tile_map)
    # An art holds both objects, so their identities stay unique for as long as it is found.
    key = id(resources), id(tile_map.tilesets), grid, resources.revision
    art = _arts.get(key) or _arts.setdefault(key, TileArt(grid, tile_map.tilesets, resources))
    return TileMapDrawable(tile_map.chunks, art)


@lru_cache(maxsize=8192)
def _values_in(chunk: Chunk) -> frozenset[int]:
    values = distinct(cells_of(chunk).ravel())
    return frozenset(values[values & TILE_ID > 0].tolist())


class TileMapDrawable(Drawable):
    """A tile map, drawn by the chunks that are in view."""

    def __init__(self, chunks: tuple[Chunk, ...], art: TileArt) -> None:
        self._by_place = {(chunk.x, chunk.y): chunk for chunk in chunks}
        self._chunks, self._art, self._grid = list(self._by_place.values()), art, art.grid
        self._values = list(map(_values_in, self._chunks))
        values: frozenset[int] = frozenset().union(*self._values)
        self._palette = palette = art.palette(values)
        self._places = _columns(self._by_place, 2, np.int64)
        filled = _columns(map(_filled_box, self._chunks, repeat(art.grid)), 4, float)
        cell = Box(0, 0, art.grid.width, art.grid.height)
        self._overhang = np.subtract(palette.reach, cell)[:, None]
        self._boxes = filled + self._overhang
        self.bounds, self.layout = bounding(self._boxes), bounding(filled) if values else cell
        self._animated = values & palette.animated.keys()
        self.timed = bool(self._animated)
        self._time, self._frames = 0.0, palette.frames_at(self._animated, 0)
        self._shown = palette.shown(self._frames)
        self._overviews: dict[tuple[int, int], Bitmap] = {}
        errors = {error for value, error in palette.errors.items() if value in values}
        self.error = "; ".join(sorted(errors | art.errors))
        self.normals = art.normals if art.has_relief else None
        if unknown := values & palette.unknown:
            self.warning = f"no tileset has the tile {min(v & TILE_ID for v in unknown)}"

    def parts(self, area: Box) -> Iterable[Part]:
        chunks = [self._chunks[index] for index in meeting(self._boxes, area).tolist()]
        columns, rows, cells = filled_cells(chunks)
        x, y = self._grid.origins(columns, rows)
        reach = self._palette.reach
        seen = meeting(np.array([x + reach.x0, y + reach.y0, x + reach.x1, y + reach.y1]), area)
        if self._palette.overlapping:
            seen = seen[self._grid.order(columns[seen], rows[seen])]
        entries = self._palette.indices(cells[seen])
        placement = self._shown[0].take(entries, axis=1)
        placement[4] += x[seen]
        placement[5] += y[seen]
        yield Quads(placement, self._shown[1][entries], alone=True)

    def parts_at(self, area: Box, scale: float) -> Iterable[Part]:
        steps = Affine(*self._grid.steps)
        if (
            len(self._chunks) <= OVERVIEW_CHUNKS
            or math.sqrt(abs(steps.determinant)) * scale > _OVERVIEW_CELL
            or max(self._palette.reach.size) * scale > _OVERVIEW_TILE
        ):
            return self.parts(area)
        places = self._places[:, meeting(self._boxes, area.grown(3 / scale))] // _BLOCK
        blocks = sorted(set(map(tuple, places.T.tolist())))
        side = _BLOCK * CHUNK
        # The middle of each pixel lies on the middle of its cell.
        to_cells = steps.shifted(self._grid.width / 2, self._grid.height / 2)
        placements = [
            to_cells @ Affine(side, 0, 0, side, x * side - 0.5, y * side - 0.5) for x, y in blocks
        ]
        pictures = np.array([self._overview(block).id for block in blocks], np.intp)
        return (Quads(np.reshape(placements, (-1, 6)).T, pictures, alone=True),)

    def advance(self, time: float, host: Host) -> Sequence[Box]:
        changed = self._show(time)
        if not changed:
            return []
        indices = [i for i, values in enumerate(self._values) if not changed.isdisjoint(values)]
        if len(indices) > _MAX_DETAILED:
            return _listed(self._boxes[:, indices])
        columns, rows, cells = filled_cells([self._chunks[index] for index in indices])
        moving = np.isin(cells, list(changed))
        return _listed(self._reach(columns[moving], rows[moving]))

    def differences(self, old: Drawable) -> Sequence[Box] | None:
        if not isinstance(old, TileMapDrawable) or old._art is not self._art:
            return None
        large = [len(tiles._chunks) > OVERVIEW_CHUNKS for tiles in (old, self)]
        if large[0] != large[1] or old._palette.reach != self._palette.reach:
            return None
        self._show(old._time)
        boxes, stale = [], set()
        for x, y in {place for place, _ in self._by_place.items() ^ old._by_place.items()}:
            chunks = old._by_place.get((x, y)), self._by_place.get((x, y))
            grids = [cells_of(chunk) if chunk else 0 for chunk in chunks]
            rows, columns = np.nonzero(np.not_equal(grids[0], grids[1]))
            boxes.append(bounding(self._reach(columns + x * CHUNK, rows + y * CHUNK)))
            stale.add((x // _BLOCK, y // _BLOCK))
        self._overviews = {at: kept for at, kept in old._overviews.items() if at not in stale}
        return [box for box in boxes if not box.empty]

    def _show(self, time: float) -> Set[int]:
        """Returns the cell values that now look different."""
        frames = self._palette.frames_at(self._animated, time)
        changed = {value for value, frame in frames.items() if frame != self._frames[value]}
        self._time, self._frames = time, frames
        if changed:
            self._shown = self._palette.shown(frames)
        return changed

    def _reach(self, columns: Numbers, rows: Numbers) -> Floats:
        """[edge, cell]: where tiles on these cells may draw."""
        return self._grid.boxes(columns, rows) + self._overhang

    def _overview(self, block: tuple[int, int]) -> Bitmap:
        if block not in self._overviews:
            pixels = np.zeros((_BLOCK, CHUNK, _BLOCK, CHUNK), np.uint32)
            colors = self._palette.colors.view(np.uint32).ravel()
            for row, column in np.ndindex(_BLOCK, _BLOCK):
                if chunk := self._by_place.get(
                    (block[0] * _BLOCK + column, block[1] * _BLOCK + row)
                ):
                    cells = cells_of(chunk)
                    filled = cells & np.uint32(TILE_ID) > 0
                    pixels[row, :, column][filled] = colors[self._palette.indices(cells[filled])]
            side = _BLOCK * CHUNK
            picture = Bitmap(pixels.view(np.uint8).reshape(side, side, 4), "linear")
            self._overviews[block] = self._art.resources.register(picture)
        return self._overviews[block]


@lru_cache(maxsize=8192)
def _filled_box(chunk: Chunk, grid: TileGrid) -> Box:
    if (cells_of(chunk) & np.uint32(TILE_ID)).all() and grid.orientation == "orthogonal":
        across, down = float(grid.width * CHUNK), float(grid.height * CHUNK)
        return Box(chunk.x * across, chunk.y * down, (chunk.x + 1) * across, (chunk.y + 1) * down)
    return bounding(grid.boxes(*filled_cells([chunk])[:2]))


def _columns(records: Iterable[Iterable[float]], fields: int, kind: type) -> Any:
    """[field, record]. `np.array` takes several times as long over tuples."""
    return np.fromiter(chain.from_iterable(records), kind).reshape(-1, fields).T


def _listed(boxes: Floats) -> list[Box]:
    return [Box(*box) for box in boxes.T.tolist()]
