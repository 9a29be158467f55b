"""Tilesets, embedded or external, and finding the one that a global tile id belongs to."""

from bisect import bisect_right
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from assets.files import locate
from assets.importers.job import ImportJob
from assets.importers.tiled import model
from assets.importers.tiled.documents import read_document
from assets.importers.tiled.properties import PropertyReader
from assets.importers.tiled.shapes import form_of
from assets.xml_input import typed
from render.scene import MultiplaneError, Tile, TileFrame, Tileset
from render.scene.tiles import TILE_ID, Cells, TileShape

_FOREVER = 1e6
"""Tiled stops an animation on a frame that lasts no time."""


class LoadedTileset:
    """A Tiled tileset, read from its file if it is external, with its scene form in `converted`."""

    def __init__(
        self,
        reference: model.TiledTileset,
        folder: Path,
        job: ImportJob,
        properties: PropertyReader,
    ) -> None:
        source = reference
        if reference.source:
            file = locate(folder, reference.source)
            source, folder = read_document(file, model.TiledTileset), file.parent
        self.source, self.folder, self.first_id = source, folder, reference.firstgid
        self.tiles = _tiles_by_id(source)
        self._job, self._properties, grid = job, properties, source.grid
        is_isometric = grid.orientation == "isometric" and grid.width and grid.height
        tiles = tuple(
            tile for tile in map(self._tile, self.tiles.values()) if tile != Tile(tile.id)
        )
        self.converted = Tileset(
            self.first_id,
            source.name,
            job.path(folder, source.image),
            (max(source.tilewidth, 1), max(source.tileheight, 1)),
            source.margin,
            source.spacing,
            self._columns() if source.image else 0,
            (source.tileoffset.x, source.tileoffset.y),
            color_key=model.color(source.transparentcolor, "")[:7] or None,
            tiles=tiles,
            properties=tuple(properties.of(source, folder, "tileset").values()),
            isometric_grid=(grid.width, grid.height) if is_isometric else None,
            embedded=not reference.source and any(tile.shapes for tile in tiles),
        )
        self.special = {tile.id: tile for tile in self.converted.tiles}
        self._report()

    def picture(self, tile_id: int) -> tuple[str, tuple[int, int, int, int] | None] | None:
        """The tile's image and its part of it, unless there is no such tile."""
        tileset, tile = self.converted, self.special.get(tile_id)
        if tile and tile.image:
            return tile.image, tile.region
        if not tileset.image:
            return None
        row, column = divmod(tile_id, tileset.columns or 1)
        width, height = tileset.tile_size
        x, y = column * (width + tileset.spacing), row * (height + tileset.spacing)
        return tileset.image, (tileset.margin + x, tileset.margin + y, width, height)

    def size(self, tile_id: int) -> tuple[int, int]:
        tile = self.tiles.get(tile_id)
        if tile is None or not tile.image:
            return max(self.source.tilewidth, 1), max(self.source.tileheight, 1)
        whole = self._job.image_size(self.folder, tile.image) or (tile.imagewidth, tile.imageheight)
        return tile.width or whole[0] or 1, tile.height or whole[1] or 1

    def on_grid(self, cell: tuple[int, int]) -> Tileset:
        """As a tile layer draws it."""
        tileset = self.converted
        if self.source.tilerendersize == "tile":
            return tileset
        across, down = cell[0] / tileset.tile_size[0], cell[1] / tileset.tile_size[1]
        if self.source.fillmode != "stretch" and tileset.image:
            across = down = min(across, down)
        elif self.source.fillmode != "stretch":
            self._job.note(f'Approximated: the tiles of "{tileset.name}" stretch to the grid.')
        width, height = tileset.tile_size[0] * across, tileset.tile_size[1] * down
        x, y = tileset.offset[0] * across, tileset.offset[1] * down
        offset = x + (cell[0] - width) / 2, y - (cell[1] - height) / 2
        return replace(tileset, draw_size=(width, height), offset=offset)

    def _columns(self) -> int:
        """Tiled counts them anew from the image, which may have changed since the map's saving."""
        source = self.source
        if not source.tilewidth or not source.tileheight:
            raise MultiplaneError(f'the tileset "{source.name}" lacks tilewidth or tileheight')
        size = self._job.image_size(self.folder, source.image)
        room = (size[0] if size else source.imagewidth) - source.margin + source.spacing
        return max(room // (source.tilewidth + source.spacing), 0) or source.columns

    def _tile(self, tile: model.TiledTile) -> Tile:
        whole = self._job.image_size(self.folder, tile.image) if tile.image else None
        region = (tile.x, tile.y, *self.size(tile.id))
        is_part = tile.image and (tile.width or tile.height) and region != (0, 0, *(whole or ()))
        properties = self._properties.of(tile, self.folder, "tile", tile.type)
        shapes = tuple(map(self._shape, tile.objectgroup.objects if tile.objectgroup else ()))
        return Tile(
            tile.id,
            self._job.path(self.folder, tile.image),
            region if is_part else None,
            tuple(TileFrame(f.tileid, f.duration / 1000 or _FOREVER) for f in tile.animation),
            properties=tuple(properties.values()),
            shapes=shapes,
            size=self.size(tile.id) if shapes and tile.image else None,
        )

    def _shape(self, values: dict[str, Any]) -> TileShape:
        own = typed(values, model.TiledObject, "collision shape")
        source, properties = own, self._properties.own(own, self.folder)
        if path := values.get("template"):
            file = locate(self.folder, str(path))
            inherited = read_document(file, model.TiledTemplate).object
            template = typed(inherited, model.TiledObject, f"object of {file}")
            source = typed(inherited | values, model.TiledObject, "collision shape")
            properties = self._properties.own(template, file.parent) | properties
        class_name, (kind, points) = source.type or source.class_name, form_of(source, self._job)
        return TileShape(
            kind,
            (source.x, source.y),
            (0, 0) if points else (abs(source.width), abs(source.height)),
            points,
            source.rotation,
            source.id,
            source.name,
            class_name,
            tuple((self._properties.defaults(class_name, "object") | properties).values()),
        )

    def _report(self) -> None:
        source, tiles = self.source, self.tiles.values()
        dropped = {
            "terrains": source.wangsets or source.terrains,
            "embedded images": source.embedded or any(tile.embedded for tile in tiles),
        }
        if names := [name for name, present in dropped.items() if present]:
            self._job.note(f'Dropped: the {" and ".join(names)} of the tileset "{source.name}".')


def _tiles_by_id(source: model.TiledTileset) -> dict[int, model.TiledTile]:
    if isinstance(source.tiles, dict):
        tiles = {number: replace(tile, id=number) for number, tile in source.tiles.items()}
    else:
        tiles = {tile.id: tile for tile in source.tiles}
    for number, values in source.tileproperties.items():
        types = source.tilepropertytypes.get(number, {})
        tile = tiles.get(number) or model.TiledTile(id=number)
        tiles[number] = replace(tile, properties=values, propertytypes=types)
    return tiles


class TilesetIndex:
    """The tilesets of a map or a template, looked up by global tile id."""

    def __init__(
        self,
        references: list[model.TiledTileset],
        folder: Path,
        job: ImportJob,
        properties: PropertyReader,
    ) -> None:
        ordered = sorted(references, key=lambda reference: reference.firstgid)
        self.all = [LoadedTileset(reference, folder, job, properties) for reference in ordered]
        self._first_ids = [reference.firstgid for reference in ordered]

    def find(self, gid: int) -> tuple[LoadedTileset, int] | None:
        """The tileset, and the tile's id within it."""
        index = bisect_right(self._first_ids, gid & TILE_ID) - 1
        return (self.all[index], (gid & TILE_ID) - self._first_ids[index]) if index >= 0 else None

    def used_by(self, cells: Cells) -> set[int]:
        """Indices into `all`; -1 stands for tiles that come before every tileset."""
        ids = cells & np.uint32(TILE_ID)
        places = np.array(self._first_ids, np.uint32).searchsorted(ids[ids > 0], "right")
        return set((np.flatnonzero(np.bincount(places)) - 1).tolist())
