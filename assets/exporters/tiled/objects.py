"""Sprites, baked pictures and markers, as Tiled's objects."""

import math
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from assets.exporters.baking import BakedImage, Baker, BakeUnit
from assets.exporters.tiled.elements import add_properties, element, set_attributes
from assets.exporters.tiled.grid import MapGrid
from assets.exporters.tiled.tilesets import TilesetWriter
from render.draw.pipes.sprite import FlipbookDrawable
from render.geometry import Affine, Rect
from render.scene import Layer, Marker, Property, parse_color
from render.scene.tiles import FLIP_X, FLIP_Y

_MAX_RESAMPLED_PIXELS = 1 << 24
_ELLIPSE_CORNERS = 32


def quad_of(baker: Baker, layer: Layer, unit: BakeUnit) -> Affine | None:
    """From a plain sprite's unit square to the stage, if a tile object can stand so."""
    if not (unit.plain and unit.drawable and unit.drawable.stamp):
        return None
    quad = baker.matrix(layer, unit.row) @ unit.drawable.stamp.placement
    return quad if _is_rectangle(quad) else None


class ObjectWriter:
    """Adds sprites, baked images and markers to object layers, and numbers the objects."""

    def __init__(self, baker: Baker, grid: MapGrid, tilesets: TilesetWriter) -> None:
        self._baker, self._grid, self._tilesets = baker, grid, tilesets
        self.count = 0
        self.ids: dict[str, int] = {}
        """Tiled's object ids, by entity id."""
        self._of_row: dict[int, Element] = {}

    def add_sprite(self, group: Element, layer: Layer, unit: BakeUnit, quad: Affine) -> bool:
        """Returns whether it keeps its flipbook."""
        baker, drawable = self._baker, unit.drawable
        assert drawable and drawable.stamp
        color = color_of(baker, layer, unit.row)
        name = PurePosixPath(baker.component(unit.row, "sprite").image).stem

        def tile(picture: Any, variant: Any = None) -> int:
            size = self._resampled_size(picture, quad)
            key = picture, color, size, variant
            return self._tilesets.known(key) or self._tilesets.picture(
                key, name, _recolored(picture, color, size, baker.settings.stage.sampling)
            )

        plays = isinstance(drawable, FlipbookDrawable) and _fits_tiles(drawable)
        number = tile(drawable.stamp.picture, drawable if plays else None)
        if isinstance(drawable, FlipbookDrawable) and plays:
            lengths = [end - start for start, end in pairwise([0, *drawable.ends])]
            numbers = [tile(still.stamp and still.stamp.picture) for still in drawable.stills]
            self._tilesets.animate(number, list(zip(numbers, lengths, strict=True)))
        self._remember(unit.row, self._tile_object(group, number, quad))
        return plays

    def add_baked(
        self, group: Element, name: str, baked: BakedImage, rect: Rect | None = None
    ) -> None:
        """Adds a baked image as a tile object, stretched to `rect` if that is given."""
        number = self._tilesets.picture(self.count, name, baked.pixels)
        self._tile_object(group, number, Affine.onto(rect or baked.rect)).set("name", "Baked")

    def add_marker(self, group: Element, layer: Layer, row: int) -> None:
        """An entity that only carries properties becomes a point, unless it is an object."""
        marker: Marker | None = self._baker.world.component(row, "marker")
        if marker is None and row in self._of_row:
            return
        marker, matrix = marker or Marker(), self._baker.matrix(layer, row)
        width, height = marker.size
        box = matrix @ Affine(width, 0, 0, height) @ Affine(1, 0, 0, 1, *np.negative(marker.anchor))
        boxed = marker.kind in ("rect", "ellipse")
        if boxed and _is_rectangle(box) and not self._grid.is_isometric:
            box = box if box.determinant > 0 else box @ Affine(-1, 0, 0, 1, 1, 0)
            made = self._object(group, box, box.point(0, 0))
            made.extend([Element("ellipse")] * (marker.kind == "ellipse"))
        else:
            x, y = self._grid.object_point(matrix.tx, matrix.ty)
            made = element(group, "object", id=self._new_id(), x=x, y=y)
            corners = (
                box.points(_outline(marker.kind))
                if boxed
                else matrix.points(np.reshape(marker.points, (-1, 2)))
            )
            steps = [np.subtract(self._grid.object_point(*each), (x, y)) for each in corners]
            points = " ".join(f"{right:.10g},{down:.10g}" for right, down in np.round(steps, 4))
            kind = "polygon" if boxed else marker.kind if points else "point"
            element(made, kind, points=None if kind == "point" else points)
        set_attributes(made, type=marker.type or None)
        self._remember(row, made)

    def add_properties(self) -> None:
        """Call it after all objects are added, since a property may name any of them."""
        for row, made in self._of_row.items():
            own = self._baker.world.component(row, "properties")
            game_components = [
                Property(n, "json", value) for n, value in self._baker.game_components(row).items()
            ]
            add_properties(made, [*(own.items if own else ()), *game_components], self.ids)

    def _remember(self, row: int, made: Element) -> None:
        world = self._baker.world
        set_attributes(made, name=world.evaluated["name"][row] or None)
        self.ids[world.ids[row]], self._of_row[row] = self.count, made

    def _tile_object(self, group: Element, tile: int, quad: Affine) -> Element:
        if quad.determinant < 0 and quad.a > 0:
            tile, quad = tile | FLIP_Y, quad @ Affine(1, 0, 0, -1, 0, 1)
        elif quad.determinant < 0:
            tile, quad = tile | FLIP_X, quad @ Affine(-1, 0, 0, 1, 1, 0)
        return self._object(group, quad, quad.point(0, 1), gid=tile)

    def _object(
        self, group: Element, box: Affine, corner: tuple[float, float], **more: int
    ) -> Element:
        (x, y), (width, height) = self._grid.object_point(*corner), box.stretch
        rotation = round(math.degrees(math.atan2(box.b, box.a)), 6) or None
        return element(
            group,
            "object",
            id=self._new_id(),
            **more,
            x=float(x),
            y=float(y),
            width=width,
            height=height,
            rotation=rotation,
        )

    def _new_id(self) -> int:
        self.count += 1
        return self.count

    def _resampled_size(self, picture: Any, quad: Affine) -> tuple[int, int] | None:
        """Tiled smooths enlarged art and has no mipmaps, so such sprites are resampled here."""
        stage = self._baker.settings.stage
        width, height = size = tuple(max(round(side), 1) for side in quad.stretch)
        shrunk = min(np.divide(size, picture.box.size)) < 0.5 and stage.mipmaps
        needed = shrunk or (picture.sampling or stage.sampling) == "nearest"
        fits = width * height <= _MAX_RESAMPLED_PIXELS and size != picture.box.size
        return (width, height) if needed and fits else None


def color_of(baker: Baker, layer: Layer, row: int) -> tuple[float, ...]:
    """An entity's straight tint and opacity, with its layer's."""
    *color, alpha = baker.world.placement().color[row].tolist()
    own = *(lane / alpha if alpha else 1 for lane in color), alpha * layer.alpha
    return tuple(round(a * b, 4) for a, b in zip(own, parse_color(layer.tint), strict=True))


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


def _is_rectangle(box: Affine) -> bool:
    shear = abs(box.a * box.c + box.b * box.d)
    return abs(box.determinant) > 1e-9 and shear < 1e-6 * abs(box.determinant)


def _outline(kind: str) -> Any:
    """The corners of a rectangle or an ellipse that fills the unit square."""
    if kind == "rect":
        return (0, 0), (1, 0), (1, 1), (0, 1)
    turns = np.linspace(0, 2 * np.pi, _ELLIPSE_CORNERS, endpoint=False)
    return 0.5 + np.column_stack([np.cos(turns), np.sin(turns)]) / 2
