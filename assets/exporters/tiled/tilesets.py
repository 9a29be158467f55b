"""The map's tilesets: the scene's own, and a collection of pictures for tile objects."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

import numpy as np
from msgspec import json
from msgspec.structs import replace

from assets.exporters.baking import png
from assets.exporters.output import OutputFolder
from assets.exporters.tiled.elements import add_properties, element, set_attributes
from render.art.pictures import Bitmap
from render.art.resources import Resources
from render.scene import Property, Rgba8, Tileset
from render.scene.tiles import TILE_ID


def expressible(tileset: Tileset) -> bool:
    mixed = tileset.image and any(tile.image for tile in tileset.tiles)
    return not (tileset.draw_size or mixed)


class TilesetWriter:
    """Makes the map's tilesets, numbers their tiles, and writes their PNG files.

    Add all tile maps before the first picture, whose tiles are numbered after theirs.
    """

    def __init__(self, resources: Resources, output: OutputFolder) -> None:
        self._resources, self._output = resources, output
        self.elements: list[Element] = []
        self._known: dict[bytes, tuple[int, np.ndarray]] = {}
        self._next = 1
        self._pictures: dict[Hashable, int] = {}
        self._collection = Element("tileset")
        self._properties: list[tuple[Element, Sequence[Property]]] = []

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

    def picture(self, key: Hashable, name: str, pixels: Rgba8) -> int:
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
                self.elements.append(self._collection)
            number = len(self._pictures)
            self._pictures[key] = self._next + number
            self._image(element(self._collection, "tile", id=number), name, pixels)
            _fit(self._collection, pixels, number + 1)
        return self._pictures[key]

    def animate(self, tile: int, frames: Sequence[tuple[int, float]]) -> None:
        """`frames` are pairs of a tile number from `picture` and a duration in seconds."""
        holder = self._collection[tile - self._next]
        if holder.find("animation") is None:
            _add_animation(holder, [(number - self._next, seconds) for number, seconds in frames])

    def add_properties(self, objects: Mapping[str, int]) -> None:
        for holder, properties in self._properties:
            add_properties(holder, properties, objects)

    def _add(self, tileset: Tileset) -> tuple[int, np.ndarray]:
        """Its first number in the map, and the ids of its tiles."""
        key = json.encode(replace(tileset, first_id=1))
        if key in self._known:
            return self._known[key]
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
        )
        if any(tileset.offset):
            element(made, "tileoffset", x=round(tileset.offset[0]), y=round(tileset.offset[1]))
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
            self._properties.append((holder, tile.properties))
            if tile.image:
                pixels = self._pixels(tileset, tile.image, tile.region)
                self._image(holder, PurePosixPath(tile.image).stem, pixels)
                _fit(made, pixels, len(ids))
            _add_animation(
                holder, [(f.tile, f.duration) for f in tile.frames if f.tile in existing]
            )
        self.elements.append(made)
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
