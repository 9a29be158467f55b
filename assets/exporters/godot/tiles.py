"""Tile maps, as TileMapLayers with tile sets of their own."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from assets.exporters.godot.tscn import (
    Node,
    Resource,
    built,
    digest,
    packed_bytes,
    points,
    script,
    vector,
)
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.geometry import Affine, Box
from render.scene import Rgba8

_SQUARE, _ISOMETRIC, _HALF_OFFSET = range(3)
_STACKED, _STACKED_OFFSET, _DIAMOND_DOWN = 0, 1, 5
_FARTHEST_CELL = 2**15 - 1
_VARIANT_TYPES: dict[type, int] = {bool: 1, int: 2, float: 3, str: 4, dict: 27, list: 28}


def add_tiles(shop: Workshop, parent: Node, node: model.Node, art: model.Tiles) -> Node:
    if max(map(abs, [0, *art.columns, *art.rows])) > _FARTHEST_CELL:
        raise shop.job.error(
            f'"{node.name or node.id}" has tiles more than {_FARTHEST_CELL:,} cells from its '
            "origin, which Godot cannot hold"
        )
    grid, shift = _grid(art)
    types = _data_types(art.tiles)
    tile_set: dict[str, Any] = grid | {"physics_layer_0/collision_layer": 1}
    for index, (name, kind) in enumerate(types.items()):
        layer = f"custom_data_layer_{index}"
        tile_set |= {f"{layer}/name": name, f"{layer}/type": _VARIANT_TYPES[kind]}
    alike = defaultdict(list)
    for index in sorted(range(len(art.tiles)), key=lambda i: (art.tiles[i].id, art.tiles[i].flips)):
        tile = art.tiles[index]
        alike[tile.tileset, _box(tile, art.tile_size)[1]].append(index)
    places = np.zeros((len(art.tiles), 4), int)
    for number, (key, indices) in enumerate(sorted(alike.items())):
        tiles = [art.tiles[index] for index in indices]
        source, cells = _source(shop, ascii((node.id, key)), tiles, art, types, bool(node.occluder))
        tile_set[f"sources/{number}"] = source
        places[indices] = [(number, *cell, 0) for cell in cells]
    records = np.column_stack([art.columns, art.rows, places[art.cells]]).astype("<i2")
    overlapping = art.orientation != "orthogonal" or any(k[1] != art.tile_size for k in alike)
    return parent.add(
        "TileMapLayer",
        "Tiles",
        script=script("tiles") if any(len(tile.frames) > 1 for tile in art.tiles) else None,
        position=vector(*shift),
        y_sort_enabled=overlapping or None,
        tile_map_data=packed_bytes(bytes(2) + records.tobytes()),
        tile_set=Resource("TileSet", node.id, tile_set),
    )


def _grid(art: model.Tiles) -> tuple[dict[str, Any], tuple[float, float]]:
    """The tile set's shape, and the shift that brings Godot's cells onto ours."""
    axis = int(art.stagger_axis == "y")
    size, cell = np.array(art.tile_size), np.array([*art.columns[:1], *art.rows[:1]] or [0, 0])
    shape, layout, place = _SQUARE, _STACKED, cell.astype(float)
    if art.orientation == "isometric":
        shape, layout = _ISOMETRIC, _DIAMOND_DOWN
        place, axis = np.array([cell[0] - cell[1], cell.sum()]) / 2, 1
    elif art.orientation != "orthogonal":
        layout = _STACKED if art.stagger_index == "odd" else _STACKED_OFFSET
        place[1 - axis] += (cell[axis] + layout) % 2 / 2
        if art.orientation == "staggered":
            shape, place[axis] = _ISOMETRIC, place[axis] / 2
        else:  # Godot's own hexagons have one proportion only
            shape, size[axis] = _HALF_OFFSET, (size[axis] + art.hex_side) // 2
    ours = np.array([*art.x[:1], *art.y[:1]] or [0, 0]) + np.array(art.tile_size) / 2
    values = {"tile_shape": shape, "tile_layout": layout, "tile_offset_axis": 1 - axis}
    x, y = ours - (place + 0.5) * size
    return values | {"tile_size": built("Vector2i", *size)}, (x, y)


def _box(tile: model.Tile, cell: tuple[int, int]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The corner and size that hold all frames. Its middle is whole pixels from the cell's."""
    boxes = np.array([Affine(*f.matrix).box(Box(0, 0, *f.region[2:])) for f in tile.frames])
    low, high = np.floor(boxes[:, :2].min(0) + 1e-6), np.ceil(boxes[:, 2:].max(0) - 1e-6)
    size = np.maximum(high - low, 1)
    size += (size - cell) % 2
    return (int(low[0]), int(low[1])), (int(size[0]), int(size[1]))


def _source(
    shop: Workshop,
    key: str,
    tiles: list[model.Tile],
    art: model.Tiles,
    types: dict[str, type],
    walls: bool,
) -> tuple[Resource, list[tuple[int, int]]]:
    """An atlas of tiles of one size, flipped as they are used, and each one's place in it."""
    width, height = size = _box(tiles[0], art.tile_size)[1]
    counts = [len(tile.frames) for tile in tiles]
    columns, cells, column, row = max(*counts, math.ceil(math.sqrt(sum(counts)))), [], 0, 0
    for count in counts:
        column, row = (column, row) if column + count <= columns else (0, row + 1)
        cells.append((column, row))
        column += count
    pages: dict[str, Rgba8] = {}
    values: dict[str, Any] = {"texture": None, "texture_region_size": built("Vector2i", *size)}
    for tile, (x, y) in zip(tiles, cells, strict=True):
        corner = _box(tile, art.tile_size)[0]
        for index, frame in enumerate(tile.frames):
            for role, pixels in _frame_pixels(shop, frame, corner, size).items():
                if role not in pages:
                    pages[role] = np.zeros(((row + 1) * height, columns * width, 4), np.uint8)
                pages[role][y * height :, (x + index) * width :][:height, :width] = pixels
        ends = [0.0, *(frame.until for frame in tile.frames)]
        for index, (start, end) in enumerate(pairwise(ends) if len(ends) > 2 else ()):
            values[f"{x}:{y}/animation_frame_{index}/duration"] = end - start
        origin = (np.array(art.tile_size) - size) / 2 - corner
        values |= {f"{x}:{y}/0": 0, f"{x}:{y}/0/texture_origin": built("Vector2i", *origin)}
        for index, outline in enumerate(_collision(tile, art, walls)):
            middled = np.array(outline) - np.array(art.tile_size) / 2
            values[f"{x}:{y}/0/physics_layer_0/polygon_{index}/points"] = points(middled)
        for name, value in _data_of(tile).items():
            values[f"{x}:{y}/0/custom_data_{[*types].index(name)}"] = types[name](value)
    values["texture"] = shop.textures.with_twins(
        f"tiles-{digest(key)}", pages["art"], pages.get("normals"), pages.get("emission")
    )
    return Resource("TileSetAtlasSource", key, values), cells


def _frame_pixels(
    shop: Workshop,
    frame: model.Frame,
    corner: tuple[int, int],
    size: tuple[int, int],
) -> dict[str, Rgba8]:
    picture = shop.scene.pictures[frame.picture]
    matrix = Affine(*frame.matrix).shifted(-corner[0], -corner[1])
    a, b, c, d, x, y = matrix.inverted()
    resampling = Image.Resampling.BILINEAR if picture.smooth else Image.Resampling.NEAREST

    def placed(index: int) -> Rgba8:
        image = Image.fromarray(shop.compiled.cut(frame, index))
        return np.array(
            image.transform(size, Image.Transform.AFFINE, (a, c, x, b, d, y), resampling)
        )

    found = {"art": placed(frame.picture)}
    if picture.emission is not None:
        found["emission"] = placed(picture.emission)
    if picture.normals is not None:
        found["normals"] = normals = placed(picture.normals)
        axes = np.reshape(matrix[:4], (2, 2))
        turned = (normals[..., :2] - 128.0) @ (axes / np.hypot(*axes.T)[:, None])
        normals[..., :2] = np.clip(np.rint(turned) + 128, 0, 255)
    return found


def _collision(tile: model.Tile, art: model.Tiles, walls: bool) -> list[Any]:
    """A solid tile without shapes, in a map that casts shadow, is a wall all over its cell."""
    if tile.shapes or not (walls and tile.solid):
        return [shape.points for shape in tile.shapes if shape.kind == "polygon"]
    corners = [(0.0, 0.0), (1, 0), (1, 1), (0, 1)]
    if art.orientation != "orthogonal":
        axis = int(art.stagger_axis == "y")
        side = art.hex_side / art.tile_size[axis] / 2 * (art.orientation == "hexagonal")
        corners = [(0.5, 0), (1, 0.5 - side), (1, 0.5 + side), (0.5, 1), (0, 0.5 + side)]
        corners = [*dict.fromkeys([*corners, (0, 0.5 - side)])]
        corners = corners if axis else [(y, x) for x, y in corners]
    return [np.array(corners) * art.tile_size]


def _data_of(tile: model.Tile) -> dict[str, Any]:
    shapes = [
        {"kind": s.kind, "points": points(s.points), "name": s.name, "type": s.type}
        | {"properties": s.properties}
        for s in tile.shapes
    ]
    found = ({"shapes": shapes} if shapes else {}) | tile.properties
    return {name: value for name, value in found.items() if name and value is not None}


def _data_types(tiles: list[model.Tile]) -> dict[str, type]:
    """Godot takes one type for each name, so values of several types become floats or text."""
    found = defaultdict(set)
    for tile in tiles:
        for name, value in _data_of(tile).items():
            found[name].add(type(value) if type(value) in _VARIANT_TYPES else list)
    return {
        name: kinds.pop() if len(kinds) == 1 else float if kinds <= {int, float} else str
        for name, kinds in sorted(found.items())
    }
