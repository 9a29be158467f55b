"""Sprites, text, baked pictures and markers, as Tiled's objects."""

from contextlib import suppress
from itertools import pairwise
from typing import Any
from xml.etree.ElementTree import Element

import msgspec
import numpy as np
from msgspec.structs import replace
from PIL import Image

from assets.exporters.baking import BakedImage, Baker, BakeUnit
from assets.exporters.entities import stem_of
from assets.exporters.tiled import rules
from assets.exporters.tiled.elements import set_attributes
from assets.exporters.tiled.forms import color_of, quad_of
from assets.exporters.tiled.grid import MapGrid
from assets.exporters.tiled.properties import PropertyWriter, origin_of, source_number
from assets.exporters.tiled.shapes import box_object, marker_object, text_object
from assets.exporters.tiled.tilesets import TilesetWriter
from render.draw.pipes.sprite import FlipbookDrawable
from render.geometry import Affine, Rect
from render.scene import Layer, Marker, Property, Tile, TileGrid, TileMap
from render.scene.tile_grid import filled_cells
from render.scene.tiles import FLIP_X, FLIP_Y, TILE_ID

_MAX_RESAMPLED_PIXELS = 1 << 24


class ObjectWriter:
    """Adds objects to object layers. Imported ones keep their ids, and others get higher ones."""

    def __init__(
        self, baker: Baker, grid: MapGrid, tilesets: TilesetWriter, properties: PropertyWriter
    ) -> None:
        self._baker, self._grid = baker, grid
        self._tilesets, self._properties = tilesets, properties
        self.last_id = max(map(source_number, baker.world.ids[baker.world.alive]), default=0)
        self.ids: dict[str, int] = {}
        """Tiled's object ids, by entity id."""

    def add_picture(self, group: Element, layer: Layer, unit: BakeUnit) -> Element:
        """Adds a unit whose form is `OBJECT`."""
        baker, row = self._baker, unit.row
        if unit.parts == {"text"}:
            assert unit.drawable and unit.drawable.layout
            text, color = baker.component(row, "text"), color_of(baker, layer, row)
            matrix = baker.matrix(layer, row)
            made = text_object(self._grid, text, matrix, unit.drawable.layout, color)
            kept = rules.TEXT
        elif unit.parts == {"tileMap"}:
            number, placement = self.one_tile(row)
            made = self._tile_object(number, baker.matrix(layer, row) @ placement)
            kept = rules.TILE_MAP
        else:
            quad = quad_of(baker, layer, unit)
            number, plays = self._sprite_tile(layer, unit, quad)
            made = self._tile_object(number, quad)
            kept = rules.PLAYING_SPRITE if plays else rules.SPRITE
        baker.report.add_entities(baker.ids(unit.rows), kept)
        return self._add(group, made, row)

    def one_tile(self, row: int) -> tuple[int, Affine]:
        """For a tile map of one cell: its tile's number, and its place in the entity."""
        tile_map: TileMap = self._baker.component(row, "tileMap")
        (tileset,), values = tile_map.tilesets, filled_cells(tile_map.chunks)[2]
        placement = TileGrid.of(tile_map).placement(tileset, (1, 1), int(values[0]))
        own, properties = int(values[0] & TILE_ID) - tileset.first_id, self._tile(row).properties
        tiles = (replace(t, properties=properties) if t.id == own else t for t in tileset.tiles)
        bare = replace(tileset, offset=(0, 0), draw_size=None, tiles=tuple(tiles))
        return int(self._tilesets.renumbered(values & TILE_ID, [bare])[0]), placement

    def add_baked(
        self, group: Element, name: str, baked: BakedImage, rect: Rect | None = None
    ) -> None:
        """Adds a baked image as a tile object, stretched to `rect` if that is given."""
        number = self._tilesets.picture(self.last_id, name, baked.pixels)
        made = self._tile_object(number, Affine.onto(rect or baked.rect))
        self._add(group, made).set("name", "Baked")

    def add_marker(self, group: Element, layer: Layer, row: int) -> None:
        """An entity that only carries properties becomes a point, unless it is an object."""
        baker = self._baker
        marker: Marker | None = baker.world.component(row, "marker")
        if marker or baker.world.ids[row] not in self.ids:
            made = marker_object(self._grid, marker or Marker(), baker.matrix(layer, row))
            set_attributes(made, visible=None if baker.world.placement().shown[row] else 0)
            self._add(group, made, row)

    def _add(self, group: Element, made: Element, row: int | None = None) -> Element:
        world, number = self._baker.world, 0
        if row is not None and world.ids[row] not in self.ids:
            number = source_number(world.ids[row])
        if not number:
            number = self.last_id = self.last_id + 1
        made.attrib = {"id": str(number)} | made.attrib
        group.append(made)
        if row is not None:
            self.ids.setdefault(world.ids[row], number)
            set_attributes(made, name=world.evaluated["name"][row] or None)
            on_tile = "gid" in made.attrib
            own = [x for x in self._items(row) if not (on_tile and origin_of(x).of_tile)]
            components = self._baker.game_components(row).items()
            self._properties.add(made, [*own, *(Property(n, "json", x) for n, x in components)])
        return made

    def _items(self, row: int) -> tuple[Property, ...]:
        properties = self._baker.world.component(row, "properties")
        return properties.items if properties else ()

    def _tile(self, row: int) -> Tile:
        """The properties and collision shapes that an imported object has from its tile."""
        tile, properties = Tile(0), []
        for each in (each for each in self._items(row) if origin_of(each).of_tile):
            with suppress(msgspec.ValidationError):  # edited into something else, it is a value
                if origin_of(each).role == "shapes":
                    tile = msgspec.convert(each.value, Tile)
                    continue
            properties.append(each)
        return replace(tile, properties=tuple(properties))

    def _sprite_tile(self, layer: Layer, unit: BakeUnit, quad: Affine) -> tuple[int, bool]:
        """The number of its tile, and whether that keeps its flipbook."""
        baker, drawable, data = self._baker, unit.drawable, self._tile(unit.row)
        color = color_of(baker, layer, unit.row)
        name = stem_of(baker.component(unit.row, "sprite").image)

        def tile(picture: Any, variant: Any = None) -> int:
            size = self._resampled_size(picture, quad)
            key = picture, color, size, variant, msgspec.json.encode(data)
            return self._tilesets.known(key) or self._tilesets.picture(
                key, name, _recolored(picture, color, size, baker.settings.stage.sampling), data
            )

        plays = isinstance(drawable, FlipbookDrawable) and _fits_tiles(drawable)
        number = tile(unit.bitmap, drawable if plays else None)
        if isinstance(drawable, FlipbookDrawable) and plays:
            lengths = [end - start for start, end in pairwise([0, *drawable.ends])]
            numbers = [tile(still.stamp and still.stamp.picture) for still in drawable.stills]
            self._tilesets.animate(number, list(zip(numbers, lengths, strict=True)))
        return number, plays

    def _tile_object(self, tile: int, quad: Affine) -> Element:
        if quad.determinant < 0 and quad.a > 0:
            tile, quad = tile | FLIP_Y, quad @ Affine(1, 0, 0, -1, 0, 1)
        elif quad.determinant < 0:
            tile, quad = tile | FLIP_X, quad @ Affine(-1, 0, 0, 1, 1, 0)
        made = box_object(self._grid, quad, (0, 1))
        set_attributes(made, gid=tile)
        return made

    def _resampled_size(self, picture: Any, quad: Affine) -> tuple[int, int] | None:
        """Tiled smooths enlarged art and has no mipmaps, so such sprites are resampled here."""
        stage = self._baker.settings.stage
        width, height = size = tuple(max(round(side), 1) for side in quad.stretch)
        across, down = picture.box.size
        shrunk = (2 * width < across or 2 * height < down) and stage.mipmaps
        needed = shrunk or (picture.sampling or stage.sampling) == "nearest"
        fits = width * height <= _MAX_RESAMPLED_PIXELS and size != picture.box.size
        return (width, height) if needed and fits else None


def _recolored(picture: Any, color: Any, size: tuple[int, int] | None, sampling: str) -> Any:
    pixels = picture.straight
    if size:
        nearest = (picture.sampling or sampling) == "nearest"
        method = Image.Resampling.NEAREST if nearest else Image.Resampling.BILINEAR
        pixels = np.asarray(Image.fromarray(np.ascontiguousarray(pixels)).resize(size, method))
    return np.rint(pixels * np.float32(color)).astype(np.uint8)


def _fits_tiles(flipping: FlipbookDrawable) -> bool:
    placements = {still.stamp and still.stamp.placement for still in flipping.stills}
    return len(placements) == 1 and not flipping.once
