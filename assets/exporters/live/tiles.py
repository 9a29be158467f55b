"""Tile maps: what each value shows and means, and where the cells lie."""

from bisect import bisect_right
from collections.abc import Callable
from typing import Any

import numpy as np

from assets.exporters.live import model
from assets.exporters.live.rasters import Rasteriser, Usage
from assets.exporters.records import by_name
from render.art.drawable import Stamp
from render.art.resources import Resources
from render.draw.pipes.tile_lookup import TileArt
from render.geometry import Affine
from render.lighting.tile_shapes import UNIT_CORNERS
from render.scene import Tile, TileGrid, TileMap, Tileset, TileShape
from render.scene.tile_grid import filled_cells, shape_matrix
from render.scene.tiles import TILE_ID

_FLAG_SHIFT = 28


def tiles_of(
    tile_map: TileMap, resources: Resources, rasteriser: Rasteriser, usage: Usage
) -> model.Tiles:
    grid = TileGrid.of(tile_map)
    art = TileArt(grid, tile_map.tilesets, resources)
    columns, rows, cells = filled_cells(tile_map.chunks)
    entries = {value: art.entry(value) for value in np.unique(cells).tolist()}
    values = [value for value, entry in entries.items() if not entry.unknown]
    order = grid.order(columns, rows)
    order = order[np.isin(cells[order], values)]
    columns, rows, cells = columns[order], rows[order], cells[order]
    # Tiles keep their size, since a game may zoom in, and an engine wants them all alike.
    usage = usage._replace(
        scale=max(usage.scale, 1), normals=art.normals if art.has_relief else None
    )

    def frame(stamp: Stamp, until: float) -> model.Frame:
        made = next(rasteriser.frames(stamp, usage))
        made.until = until
        return made

    tile_of = _finder(tile_map.tilesets)
    tiles = [
        _tile(grid, value, *tile_of(value), list(map(frame, *entries[value][:2])))
        for value in values
    ]
    x, y = grid.origins(columns, rows)
    return model.Tiles(
        tile_size=tile_map.tile_size,
        orientation=tile_map.orientation,
        stagger_axis=tile_map.stagger_axis,
        stagger_index=tile_map.stagger_index,
        hex_side=tile_map.hex_side,
        tiles=tiles,
        cells=np.searchsorted(values, cells).tolist(),
        columns=columns.tolist(),
        rows=rows.tolist(),
        x=x.tolist(),
        y=y.tolist(),
    )


def _finder(tilesets: tuple[Tileset, ...]) -> Callable[[int], tuple[Tileset, Tile]]:
    ordered = sorted(tilesets, key=lambda tileset: tileset.first_id)
    special = {each.first_id + tile.id: tile for each in ordered for tile in each.tiles}

    def find(value: int) -> tuple[Tileset, Tile]:
        own = ordered[bisect_right(ordered, value & TILE_ID, key=lambda each: each.first_id) - 1]
        return own, special.get(value & TILE_ID) or Tile((value & TILE_ID) - own.first_id)

    return find


def _tile(
    grid: TileGrid, value: int, tileset: Tileset, tile: Tile, frames: list[model.Frame]
) -> model.Tile:
    width, height = size = tile.size or tileset.tile_size
    to_cell = grid.placement(tileset, size, value) @ Affine(1 / width, 0, 0, 1 / height)
    return model.Tile(
        tileset=tileset.name,
        id=tile.id,
        flips=value >> _FLAG_SHIFT,
        frames=frames,
        solid=tile.solid is not False,
        properties=by_name((*tileset.properties, *tile.properties)),
        shapes=[_shape(s, to_cell @ shape_matrix(s, tileset, height)) for s in tile.shapes],
    )


def _shape(shape: TileShape, matrix: Affine) -> model.Shape:
    kind: Any = "polygon" if shape.kind in UNIT_CORNERS else shape.kind
    own = UNIT_CORNERS[shape.kind] * shape.size if shape.kind in UNIT_CORNERS else shape.points
    points = matrix.points(np.reshape(own if len(own) else (0, 0), (-1, 2))).round(4) + 0
    return model.Shape(
        kind=kind,
        points=list(map(tuple, points.tolist())),
        id=shape.id,
        name=shape.name,
        type=shape.type,
        properties=by_name(shape.properties),
    )
