"""The map's tilesets: the scene's own, and a collection of pictures for tile objects."""

from collections.abc import Hashable, Iterable, Sequence
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np
from msgspec import json
from msgspec.structs import replace

from assets.exporters.baking import png
from assets.exporters.output import OutputFolder
from assets.exporters.tiled.elements import document, element, set_attributes
from assets.exporters.tiled.properties import PropertyWriter
from assets.exporters.tiled.shapes import collision_object
from render.art.pictures import Bitmap
from render.art.resources import Resources
from render.scene import Rgba8, Tile, Tileset
from render.scene.tiles import TILE_ID

_MAX_KEPT_NUMBER = TILE_ID // 2


class TilesetWriter:
    """Makes the map's tilesets, numbers their tiles, and writes their PNG files.

    Add all tile maps before the first picture, whose tiles are numbered after theirs.
    """

    def __init__(
        self, resources: Resources, output: OutputFolder, properties: PropertyWriter
    ) -> None:
        self._resources, self._output, self._properties = resources, output, properties
        self._elements: dict[Element, bool] = {}
        """Each with whether it stays in the map if it has collision shapes."""
        self._known: dict[bytes, tuple[int, np.ndarray]] = {}
        self._next = 1
        self._pictures: dict[Hashable, int] = {}
        self._collection = Element("tileset")

    def add_all(self, tilesets: Iterable[Tileset]) -> None:
        """In the order of their numbers, so that they keep those where they do not clash."""
        for tileset in sorted(tilesets, key=lambda tileset: tileset.first_id):
            self._add(tileset)

    def renumbered(self, values: np.ndarray, tilesets: Sequence[Tileset]) -> np.ndarray:
        """Cell values with the map's numbers; 0 where no tileset has the tile."""
        tiles, result = (values & TILE_ID).astype(np.int64), np.zeros_like(values)
        ordered = sorted(tilesets, key=lambda tileset: tileset.first_id)
        owners = np.searchsorted([tileset.first_id for tileset in ordered], tiles, "right") - 1
        for index, tileset in enumerate(ordered):
            first, ids = self._add(tileset)
            own = tiles - tileset.first_id
            at = (owners == index) & np.isin(own, ids)
            result[at] = (own[at] + first) | (values[at] & ~np.uint32(TILE_ID))
        return result

    def known(self, key: Hashable) -> int | None:
        return self._pictures.get(key)

    def picture(self, key: Hashable, name: str, pixels: Rgba8, data: Tile | None = None) -> int:
        """The number of a tile that shows these pixels. Equal keys share a tile."""
        if key not in self._pictures:
            if not self._pictures:
                set_attributes(
                    self._collection,
                    firstgid=self._next,
                    name="Sprites",
                    tilewidth=1,
                    tileheight=1,
                    columns=0,
                    objectalignment="bottomleft",
                )
                self._elements[self._collection] = False
            number = len(self._pictures)
            self._pictures[key] = self._next + number
            self._image(holder := element(self._collection, "tile", id=number), name, pixels)
            self._describe(holder, data or Tile(number), pixels.shape[1::-1])
            _fit(self._collection, pixels, number + 1)
        return self._pictures[key]

    def animate(self, tile: int, frames: Sequence[tuple[int, float]]) -> None:
        """`frames` are pairs of a tile number from `picture` and a duration in seconds."""
        holder = self._collection[tile - self._next]
        if holder.find("animation") is None:
            _add_animation(holder, [(number - self._next, seconds) for number, seconds in frames])

    def finished(self) -> list[Element]:
        """The map's elements for them, once their properties are written.

        PyTMX takes collision shapes in the map's file for objects, so those tilesets get files.
        """
        elements = []
        for made, embedded in self._elements.items():
            if not embedded and made.find("tile/objectgroup") is not None:
                file = self._output.unique("", made.attrib["name"].lower(), ".tsx").lstrip("/")
                elements.append(
                    element(None, "tileset", firstgid=made.attrib.pop("firstgid"), source=file)
                )
                self._output.write(file, document(made))
            else:
                elements.append(made)
        return elements

    def _describe(self, holder: Element, tile: Tile, size: Sequence[int]) -> None:
        """Adds the properties and collision shapes of a tile whose picture has this size."""
        self._properties.add(holder, tile.properties)
        group = element(holder, "objectgroup", draworder="index") if tile.shapes else holder
        across, down = np.divide(size, tile.size or size).tolist()
        for shape in tile.shapes:
            group.append(made := collision_object(shape, across, down))
            self._properties.add(made, shape.properties)

    def _add(self, tileset: Tileset) -> tuple[int, np.ndarray]:
        """Its first number in the map, and the ids of its tiles."""
        key = json.encode(replace(tileset, first_id=1))
        if key in self._known:
            return self._known[key]
        if tileset.first_id < _MAX_KEPT_NUMBER:
            self._next = max(self._next, tileset.first_id)
        (width, height), name = tileset.tile_size, tileset.name or PurePosixPath(tileset.image).stem
        made = element(
            None,
            "tileset",
            firstgid=self._next,
            name=name or "Tiles",
            tilewidth=width,
            tileheight=height,
            spacing=tileset.spacing or None,
            margin=tileset.margin or None,
            objectalignment="bottomleft",
        )
        self._properties.add(made, tileset.properties)
        if any(tileset.offset):
            element(made, "tileoffset", x=round(tileset.offset[0]), y=round(tileset.offset[1]))
        if grid := tileset.isometric_grid:
            element(made, "grid", orientation="isometric", width=grid[0], height=grid[1])
        if tileset.image:
            pixels, columns, rows = self._sheet(tileset)
            ids = np.arange(columns * rows)
            self._image(made, name, pixels)
        else:
            columns, ids = 0, np.array([tile.id for tile in tileset.tiles if tile.image], int)
        set_attributes(made, tilecount=len(ids), columns=columns)
        existing = set(ids.tolist())
        for tile in (tile for tile in tileset.tiles if tile.id in existing):
            holder = element(made, "tile", id=tile.id)
            size: Sequence[int] = tileset.tile_size
            if tile.image:
                pixels = self._pixels(tileset, tile.image, tile.region)
                self._image(holder, PurePosixPath(tile.image).stem, pixels)
                _fit(made, pixels, len(ids))
                size = pixels.shape[1::-1]
            self._describe(holder, tile, size)
            _add_animation(
                holder, [(f.tile, f.duration) for f in tile.frames if f.tile in existing]
            )
        if len(ids):  # arcade finds no tile after an empty tileset
            self._elements[made] = tileset.embedded
        self._known[key] = self._next, ids
        self._next += int(ids.max(initial=0)) + 1
        return self._known[key]

    def _sheet(self, tileset: Tileset) -> tuple[Rgba8, int, int]:
        """Tiled counts the tiles by the image's size, so the image is cut or padded to fit them."""
        pixels, margin = self._pixels(tileset, tileset.image, None), tileset.margin
        across, down = (side + tileset.spacing for side in tileset.tile_size)
        columns = tileset.columns or max((pixels.shape[1] - margin + tileset.spacing) // across, 1)
        rows = max(-((2 * margin - pixels.shape[0]) // down), 1)
        width, height = (margin + n - tileset.spacing for n in (columns * across, rows * down))
        return self._pixels(tileset, tileset.image, (0, 0, width, height)), columns, rows

    def _pixels(
        self, tileset: Tileset, path: str, region: tuple[int, int, int, int] | None
    ) -> Rgba8:
        picture = self._resources.picture(path, region, None, tileset.color_key)
        assert isinstance(picture, Bitmap)
        return picture.straight

    def _image(self, parent: Element, name: str, pixels: Rgba8) -> None:
        add_image(parent, self._output, "tiles", name, pixels)


def add_image(parent: Element, output: OutputFolder, folder: str, name: str, pixels: Rgba8) -> None:
    file = output.unique(folder, name.lower(), ".png")
    output.write(file, png(pixels))
    element(parent, "image", source=file, width=pixels.shape[1], height=pixels.shape[0])


def _fit(collection: Element, pixels: Rgba8, count: int) -> None:
    width = max(int(collection.attrib["tilewidth"]), pixels.shape[1])
    height = max(int(collection.attrib["tileheight"]), pixels.shape[0])
    set_attributes(collection, tilewidth=width, tileheight=height, tilecount=count)


def _add_animation(tile: Element, frames: Sequence[tuple[int, float]]) -> None:
    animation = element(tile, "animation") if frames else tile
    for number, seconds in frames:
        element(animation, "frame", tileid=number, duration=max(round(seconds * 1000), 1))
