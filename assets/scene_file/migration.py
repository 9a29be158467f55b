"""Brings what an earlier format version saved up to the present one, keeping its picture."""

from typing import Any

from msgspec.structs import replace

from render.scene import Light, TileMap


def migrated_component(value: Any, version: int) -> Any:
    if version < 2 and isinstance(value, Light):
        return replace(value, layers="all")  # every light reached every layer
    if version < 2 and isinstance(value, TileMap) and value.orientation == "hexagonal":
        return _with_even_hexagons(value) if value.hex_side % 2 else value
    return value


def _with_even_hexagons(tile_map: TileMap) -> TileMap:
    """Cells were cut to even sizes, where an odd side now makes them odd."""
    width, height = (max(length & ~1, 2) for length in tile_map.tile_size)
    return replace(tile_map, tile_size=(width, height), hex_side=tile_map.hex_side - 1)
