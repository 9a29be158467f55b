"""LDtk's tiles, which may be stacked, translucent and off the grid, as tile maps and sprites."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from assets.importers.job import ImportJob
from assets.importers.ldtk import model
from render.scene import EntityData, Property, Sprite, Tile, TileMap, Tileset, with_cells
from render.scene.tiles import FLIP_X, FLIP_Y, TILE_ID

_MIN_FOR_A_MAP = 16
"""Tiles scattered by a rule's random offsets are handier as sprites."""


class _Sheet(NamedTuple):
    """Tiles that can be one tile map: on one grid, equally opaque and not overlapping."""

    height: int
    """In the stack."""
    shift: tuple[int, int]
    alpha: float


def converted_tileset(source: model.LdtkTileset, image: str) -> Tileset:
    properties: dict[int, list[Property]] = defaultdict(list)
    for entry in source.custom_data:
        properties[entry.tile_id].append(Property("data", value=entry.data))
    for tag in source.enum_tags:
        for tile_id in tag.tile_ids:
            properties[tile_id].append(Property(tag.enum_value_id, "bool", True))
    size, step = source.tile_grid_size, source.tile_grid_size + source.spacing
    return Tileset(
        name=source.identifier,
        image=image,
        tile_size=(size, size),
        margin=source.padding,
        spacing=source.spacing,
        columns=max(-(-(source.px_wid - 2 * source.padding) // step), 1),
        tiles=tuple(Tile(i, properties=tuple(properties[i])) for i in sorted(properties)),
    )


def tile_entities(
    tiles: list[model.LdtkTile],
    tileset: Tileset,
    origin: tuple[float, float],
    name: str,
    job: ImportJob,
) -> Iterator[EntityData]:
    """Back to front. `tiles` are in LDtk's drawing order, which is kept wherever two overlap."""
    size = tileset.tile_size[0]
    for sheet, members in sorted(_sheets(tiles, size).items()):
        alpha = min(max(sheet.alpha, 0), 1)
        if sheet.shift != (0, 0) and len(members) < _MIN_FOR_A_MAP:
            for tile in members:
                yield EntityData(
                    job.entity_ids.claim(name),
                    position=(origin[0] + tile.px[0] + size / 2, origin[1] + tile.px[1] + size / 2),
                    scale=(-1 if tile.f & 1 else 1, -1 if tile.f & 2 else 1),
                    alpha=alpha,
                    components={"sprite": Sprite(tileset.image, region=(*tile.src, size, size))},
                )
        else:
            yield EntityData(
                job.entity_ids.claim(name),
                name,
                (origin[0] + sheet.shift[0], origin[1] + sheet.shift[1]),
                alpha=alpha,
                components={"tileMap": _tile_map(members, tileset)},
            )


def _sheets(tiles: list[model.LdtkTile], size: int) -> dict[_Sheet, list[model.LdtkTile]]:
    sheets: dict[_Sheet, list[model.LdtkTile]] = defaultdict(list)
    top_in_cell: dict[tuple[int, int], _Sheet] = {}
    height_at: dict[tuple[int, int], int] = {}
    for tile in tiles:
        (column, x), (row, y) = divmod(tile.px[0], size), divmod(tile.px[1], size)
        cells = {(column + i, row + j) for i in (0, x > 0) for j in (0, y > 0)}
        height = height_at.get(tile.px, -1) + 1
        for cell in cells:
            if below := top_in_cell.get(cell):
                height = max(height, below.height + (below[1:] != ((x, y), tile.a)))
        sheet = _Sheet(height, (x, y), tile.a)
        sheets[sheet].append(tile)
        height_at[tile.px] = height
        top_in_cell.update(dict.fromkeys(cells, sheet))
    return sheets


def _tile_map(tiles: list[model.LdtkTile], tileset: Tileset) -> TileMap:
    size = tileset.tile_size[0]
    x, y, left, top, flips = np.array([(*tile.px, *tile.src, tile.f) for tile in tiles], np.int64).T
    column, row = ((at - tileset.margin) // (size + tileset.spacing) for at in (left, top))
    ids = (row * tileset.columns + column + 1).clip(0, TILE_ID)
    cells = (ids | (flips & 1) * FLIP_X | (flips >> 1 & 1) * FLIP_Y).astype(np.uint32)
    chunks = with_cells((), x // size, y // size, cells)
    return TileMap((size, size), tilesets=(tileset,), chunks=chunks)
