"""Tile objects, each as an entity that stands where Tiled's own coordinates say."""

from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from assets.importers.job import chunks_of
from assets.importers.tiled import model
from assets.importers.tiled.tilesets import LoadedTileset
from render.scene import Flipbook, Grid, Sprite, TileMap, Tileset
from render.scene.tiles import FLIP_DIAGONAL, FLIP_X, FLIP_Y

Pair = tuple[float, float]
_ANCHORS = {
    "topleft": (0, 0), "top": (0.5, 0), "topright": (1, 0),
    "left": (0, 0.5), "center": (0.5, 0.5), "right": (1, 0.5),
    "bottomleft": (0, 1), "bottom": (0.5, 1), "bottomright": (1, 1),
}  # fmt: skip


class _Pose(NamedTuple):
    size: Pair
    anchor: Pair
    flips: Pair
    turn: float


class TileLook(NamedTuple):
    """What an entity needs to show a tile."""

    turn: float
    scale: Pair
    components: dict[str, Any]


def tile_look(
    source: model.TiledObject, tileset: LoadedTileset, tile_id: int, tiled: model.TiledMap
) -> TileLook | None:
    """It follows from the object's gid and size alone. None if there is no such tile."""
    frames = tileset.special[tile_id].frames if tile_id in tileset.special else ()
    if not (picture := tileset.picture(frames[0].tile if frames else tile_id)):
        return None
    natural, converted = tileset.size(tile_id), tileset.converted
    pose = _pose(source, tileset.source, natural, tiled)
    if frames and not converted.image:
        x, y = np.multiply(pose.flips, pose.size) / natural
        wanted = {tile_id, *(frame.tile for frame in frames)}
        own = replace(converted, tiles=tuple(tile for tile in converted.tiles if tile.id in wanted))
        tile_map = _single_cell(own, tile_id, natural, pose.anchor)
        return TileLook(pose.turn, (x, y), {"tileMap": tile_map})
    sprite = Sprite(
        picture[0],
        anchor=pose.anchor,
        size=None if pose.size == natural else pose.size,
        region=picture[1],
        color_key=converted.color_key,
    )
    if frames:
        names = tuple(str(frame.tile) for frame in frames)
        sprite = replace(
            sprite,
            frame=names[0],
            region=None,
            grid=Grid(converted.tile_size, converted.margin, converted.spacing),
            flipbook=Flipbook(frames=names, durations=tuple(frame.duration for frame in frames)),
        )
    return TileLook(pose.turn, pose.flips, {"sprite": sprite})


def _pose(
    source: model.TiledObject, tileset: model.TiledTileset, natural: Pair, tiled: model.TiledMap
) -> _Pose:
    """Flips turn the picture about its middle, and leave its box and its offset as they are."""
    width, height = box = abs(source.width) or natural[0], abs(source.height) or natural[1]
    if tileset.fillmode != "stretch":
        fit = min(width / natural[0], height / natural[1])
        width, height = natural[0] * fit, natural[1] * fit
    default = "bottom" if tiled.orientation == "isometric" else "bottomleft"
    alignment = _ANCHORS.get(tileset.objectalignment, _ANCHORS[default])
    x = (0.5 - alignment[0]) * box[0] + tileset.tileoffset.x * width / natural[0]
    y = (0.5 - alignment[1]) * box[1] + tileset.tileoffset.y * height / natural[1]
    across, down = (-1 if source.gid & flag else 1 for flag in (FLIP_X, FLIP_Y))
    turn = 0
    if source.gid & FLIP_DIAGONAL:  # a quarter turn and a flip, on the same bottom left corner
        shift = (height - width) / 2
        x, y, across, down, turn = y + shift, -x - shift, down, -across, 90
    anchor = 0.5 - across * x / (width or 1), 0.5 - down * y / (height or 1)
    return _Pose((width, height), anchor, (across, down), turn)


def _single_cell(tileset: Tileset, tile_id: int, size: tuple[int, int], anchor: Pair) -> TileMap:
    """A flipbook keeps to one image, but a map of one cell can play a collection."""
    offset = -anchor[0] * size[0], -anchor[1] * size[1]
    return TileMap(
        size,
        tilesets=(replace(tileset, first_id=1, offset=offset, draw_size=size),),
        chunks=chunks_of([(0, 0, np.array([[tile_id + 1]]).astype(np.uint32))]),
    )
