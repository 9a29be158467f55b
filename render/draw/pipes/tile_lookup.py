"""What each cell value of a tile map shows, and where."""

import math
from bisect import bisect_right
from collections.abc import Set
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from render.art.drawable import Floats, Stamp
from render.art.normal_maps import flat_pixels, normal_twins
from render.art.pictures import Bitmap, Picture
from render.art.placeholder import placeholder
from render.art.resources import Resources
from render.art.twins import Twins
from render.canvas.regions import bounding, quad_bounds
from render.draw.pipes.sprite import frame_at
from render.geometry import Affine, Box
from render.scene import AssetError, AssetPending, Tile, TileGrid, Tileset
from render.scene.sprites import AUTO
from render.scene.tile_grid import Numbers
from render.scene.tiles import TILE_ID, Cells, tile_region

Shown = tuple[Floats, Numbers]
"""For each entry of a palette: [coefficient, entry] from the cell's origin, and a picture id."""


class _Entry(NamedTuple):
    frames: list[Stamp]
    ends: list[float]
    error: str = ""
    unknown: bool = False


class TileArt:
    """Finds the pictures of cell values. It lives as long as the grid, tilesets and files do."""

    def __init__(self, grid: TileGrid, tilesets: tuple[Tileset, ...], resources: Resources) -> None:
        self.grid, self.tilesets, self.resources = grid, tilesets, resources
        self.paths: set[str] = set()
        self._ordered = sorted(tilesets, key=lambda tileset: tileset.first_id)
        self._special = [{tile.id: tile for tile in tileset.tiles} for tileset in self._ordered]
        self._entries: dict[int, _Entry] = {}
        self._palette: TileLookup | None = None
        maps = {
            id(each): normal_twins(resources, each.normal_map, each.relief, outlined=False)
            for each in tilesets
        }
        self.paths.update({each.normal_map or AUTO for each in tilesets} - {AUTO})
        self._normals = {key: twins for key, (twins, _) in maps.items() if twins}
        self._normals_of: dict[Picture, Twins] = {}
        self._flat = Twins(resources, flat_pixels, None)
        self.has_relief = bool(self._normals)
        self.errors = {error for _, error in maps.values() if error}
        """Of the normal maps."""

    def normals(self, picture: Picture) -> Picture:
        return self._normals_of.get(picture, self._flat)(picture)

    def palette(self, values: Set[int]) -> "TileLookup":
        """One that has these cell values, and those asked for before."""
        pending = None
        for value in values - self._entries.keys():
            self._palette = None
            try:
                self._entries[value] = self.entry(value)
            except AssetPending as waiting:  # go on, so that all images load at once
                pending = waiting
        for path in self.paths:
            self.resources.read(path)
        if pending:
            raise pending
        if self._palette is None:
            self._palette = TileLookup(self._entries, self.grid)
        return self._palette

    def entry(self, value: int) -> _Entry:
        tile_id = value & TILE_ID
        index = bisect_right(self._ordered, tile_id, key=lambda tileset: tileset.first_id) - 1
        nothing = _Entry([Stamp(self.resources.white, Affine(0, 0, 0, 0))], [1], unknown=True)
        if index < 0:
            return nothing
        tileset, special = self._ordered[index], self._special[index]
        tile = special.get(tile_id - tileset.first_id) or Tile(tile_id - tileset.first_id)
        numbers = [frame.tile for frame in tile.frames] or [tile.id]
        try:
            pictures = [self._picture(tileset, special.get(n) or Tile(n)) for n in numbers]
        except AssetError as error:
            stamp = placeholder(None, self.resources).stamp
            assert stamp is not None
            cell = Affine(self.grid.width, 0, 0, self.grid.height)
            return _Entry([Stamp(stamp.picture, cell)], [1], str(error))
        frames = [Stamp(p, self.grid.placement(tileset, p.box.size, value)) for p in pictures if p]
        if len(frames) < len(pictures):
            return nothing
        return _Entry(frames, list(accumulate(frame.duration for frame in tile.frames)) or [1])

    def _picture(self, tileset: Tileset, tile: Tile) -> Picture | None:
        path, region = tile.image or tileset.image, tile.region
        if not path:
            return None
        self.paths.add(path)
        if not tile.image:
            height, width = self.resources.source.image(path).shape[:2]
            region = tile_region(tileset, tile.id, width)
            if region[0] >= width or region[1] >= height:
                return None
        picture = self.resources.picture(path, region, None, tileset.color_key)
        # A map from a file goes with the tileset's image, and says nothing of a tile's own.
        if id(tileset) in self._normals and (tileset.normal_map == AUTO or not tile.image):
            self._normals_of[picture] = self._normals[id(tileset)]
        return picture


class TileLookup:
    """Cell values as tables, so that numpy turns cells into quads."""

    def __init__(self, entries: dict[int, _Entry], grid: TileGrid) -> None:
        values = sorted(entries)
        self._grid, self._values = grid, np.array(values, np.uint32)
        self._entries = [entries[value] for value in values]
        self.errors = {value: entry.error for value, entry in entries.items() if entry.error}
        self.unknown = {value for value, entry in entries.items() if entry.unknown}
        self.animated = {
            value: index for index, value in enumerate(values) if len(entries[value].frames) > 1
        }
        every = [stamp.placement for entry in self._entries for stamp in entry.frames]
        cell = Box(0, 0, grid.width, grid.height)
        self.reach = cell.union(bounding(quad_bounds(np.reshape(every, (-1, 6)).T)))
        """Holds a cell and any tile on it, from the cell's origin."""
        self.overlapping = self.reach != cell or grid.orientation != "orthogonal"
        first = [entry.frames[0] for entry in self._entries]
        self._first: Shown = (
            np.reshape([stamp.placement for stamp in first], (-1, 6)).T,
            np.array([stamp.picture.id for stamp in first], np.intp),
        )

    def indices(self, cells: Cells) -> Numbers:
        return np.searchsorted(self._values, cells)

    def frames_at(self, values: Set[int], time: float) -> dict[int, int]:
        """Of animated values."""
        return {value: frame_at(self._entries[self.animated[value]].ends, time) for value in values}

    def shown(self, frames: dict[int, int]) -> Shown:
        placements, pictures = (table.copy() for table in self._first) if frames else self._first
        for value, frame in frames.items():
            index = self.animated[value]
            picture, placement = self._entries[index].frames[frame]
            placements[:, index], pictures[index] = placement, picture.id
        return placements, pictures

    @cached_property
    def colors(self) -> Numbers:
        """[entry, channel]: each tile's colour, spread over one cell, as straight bytes."""
        cell = abs(Affine(*self._grid.steps).determinant)
        colors = np.zeros((len(self._entries), 4))
        for color, entry in zip(colors, self._entries, strict=True):
            picture, placement = entry.frames[0]
            if isinstance(picture, Bitmap):
                pixels = picture.straight.reshape(-1, 4).astype(np.float32)
                alpha = float(pixels[:, 3].sum())
                color[:3] = pixels[:, 3] @ pixels[:, :3] / max(alpha, 1)
                color[3] = alpha / math.prod(picture.box.size) * abs(placement.determinant) / cell
        return colors.round().clip(0, 255).astype(np.uint8)
