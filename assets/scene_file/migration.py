"""Brings what an earlier format version saved up to the present one, keeping its picture."""

from typing import Any

from msgspec.structs import replace

from render.scene import Light, Sprite, TileMap


def migrated_component(value: Any, version: int) -> Any:
    return _from_version_1(value) if version == 1 else value


def _from_version_1(value: Any) -> Any:
    if isinstance(value, Light):
        return replace(value, layers="all")  # every light reached every layer
    if isinstance(value, TileMap) and value.orientation == "hexagonal" and value.hex_side % 2:
        return _with_even_hexagons(value)
    book = value.flipbook if isinstance(value, Sprite) else None
    if book and book.animation and not book.loop:  # a tag's repeat count was not read
        return replace(value, flipbook=replace(book, loop="repeat"))
    return value


def _with_even_hexagons(tile_map: TileMap) -> TileMap:
    """Cells were cut to even sizes, where an odd side now makes them odd."""
    width, height = (max(length & ~1, 2) for length in tile_map.tile_size)
    return replace(tile_map, tile_size=(width, height), hex_side=tile_map.hex_side - 1)
