"""Decides what each unit of a scene becomes in a Tiled map."""

import re
from collections.abc import Set
from enum import Enum, auto

import numpy as np

from assets.exporters.baking import Baker, BakeUnit
from assets.exporters.tiled.shapes import fits_text_object, is_rectangle
from render.draw.pipes import PIPES
from render.ecs.rows import as_rows
from render.geometry import Affine
from render.scene import Layer, TileMap, parse_color
from render.scene.tile_grid import filled_cells


class TiledForm(Enum):
    """What a unit becomes."""

    TILES = auto()
    OBJECT = auto()
    IMAGE = auto()
    BAKED = auto()
    OVERLAY = auto()


def is_object(baker: Baker, layer: Layer, row: int) -> bool:
    """Whether a game may look for this entity among the map's objects."""
    return layer.type == "objectgroup" or bool(re.match(r"object-\d", baker.world.ids[row]))


def natural_form(baker: Baker, layer: Layer, unit: BakeUnit) -> TiledForm:
    """Whatever its blend mode and its layer's effects. `TILES` still need the map's grid."""
    as_object = is_object(baker, layer, unit.row)
    if unit.parts == {"tileMap"}:
        matrix = baker.matrix(layer, unit.row)
        tile_map: TileMap = baker.component(unit.row, "tileMap")
        if any(each.image and any(t.image for t in each.tiles) for each in tile_map.tilesets):
            return TiledForm.BAKED
        if as_object and is_rectangle(matrix) and _is_one_tile(tile_map):
            return TiledForm.OBJECT
        return TiledForm.TILES if np.allclose(matrix[:4], (1, 0, 0, 1)) else TiledForm.BAKED
    if unit.parts == {"text"} and as_object:
        fits = fits_text_object(baker.component(unit.row, "text"), baker.matrix(layer, unit.row))
        return TiledForm.OBJECT if fits else TiledForm.BAKED
    if not unit.plain or not is_rectangle(quad := quad_of(baker, layer, unit)):
        return TiledForm.BAKED
    if layer.type != "imagelayer" or as_object:
        return TiledForm.OBJECT
    width, height = unit.bitmap.box.size
    as_it_is = (
        np.allclose(quad[:4], (width, 0, 0, height))
        and not baker.component(unit.row, "sprite").flipbook
    )
    repeats_itself = layer.repeat[0] in (0, width) and layer.repeat[1] in (0, height)
    return TiledForm.IMAGE if as_it_is and repeats_itself else TiledForm.OBJECT


def shown_form(baker: Baker, layer: Layer, unit: BakeUnit) -> TiledForm:
    """How its picture gets into the map."""
    if unit.blend != "alpha" or unit.mixed:
        return TiledForm.OVERLAY
    form = natural_form(baker, layer, unit)
    if is_filtered(layer) or (any(layer.repeat) and form != TiledForm.IMAGE):
        return TiledForm.BAKED
    if unit.parts == {"tileMap"} and form == TiledForm.OBJECT:  # Tiled cannot tint one object
        return form if min(color_of(baker, layer, unit.row)) == 1 else TiledForm.BAKED
    tilesets = baker.component(unit.row, "tileMap").tilesets if form == TiledForm.TILES else ()
    return TiledForm.BAKED if any(tileset.draw_size for tileset in tilesets) else form


def is_filtered(layer: Layer) -> bool:
    return any(step.enabled for step in layer.filters)


def data_units(baker: Baker, layer: Layer, done: Set[int]) -> list[BakeUnit]:
    """The tile maps and objects that a game needs even if they are hidden or baked, each bare."""
    units = []
    for row in (row for row in baker.world.tree.order(layer.id).tolist() if row not in done):
        names = ["sprite", "text", "tileMap"] if is_object(baker, layer, row) else []
        names += ["tileMap"] * (layer.type == "tilelayer")
        if name := next((name for name in names if baker.component(row, name)), None):
            drawable = PIPES[name](baker.component(row, name), baker.renderer.resources)
            units.append(BakeUnit(row, as_rows(row), "alpha", drawable, frozenset({name})))
    return units


def quad_of(baker: Baker, layer: Layer, unit: BakeUnit) -> Affine:
    """From a plain sprite's unit square to the stage."""
    assert unit.drawable and unit.drawable.stamp
    return baker.matrix(layer, unit.row) @ unit.drawable.stamp.placement


def color_of(baker: Baker, layer: Layer, row: int) -> tuple[float, ...]:
    """An entity's straight tint and opacity, with its layer's."""
    *color, alpha = baker.world.placement().color[row].tolist()
    own = *(lane / alpha if alpha else 1 for lane in color), alpha * layer.alpha
    return tuple(round(a * b, 4) for a, b in zip(own, parse_color(layer.tint), strict=True))


def _is_one_tile(tile_map: TileMap) -> bool:
    """As the importer makes of an animated tile object, whose frames are separate images."""
    if len(tile_map.tilesets) != 1 or len(tile_map.chunks) != 1:
        return False
    columns, rows, _ = filled_cells(tile_map.chunks)
    return bool(tile_map.tilesets[0].draw_size) and (*columns, *rows) == (0, 0)
