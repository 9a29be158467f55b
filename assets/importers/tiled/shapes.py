"""The outlines of Tiled's shape objects, on maps and on tiles."""

import math
from typing import Literal

from msgspec.structs import replace

from assets.importers.job import ImportJob
from assets.importers.tiled import model
from render.scene import Tileset
from render.scene.tile_grid import shape_matrix
from render.scene.tiles import TileShape

Points = tuple[tuple[float, float], ...]
Kind = Literal["point", "rect", "ellipse", "polygon", "polyline"]
_TURN = [(math.cos(step * math.pi / 12), math.sin(step * math.pi / 12)) for step in range(24)]


def form_of(source: model.TiledObject, job: ImportJob) -> tuple[Kind, Points]:
    """Its kind, and its corners if it is a polygon or a polyline."""
    width, height = abs(source.width), abs(source.height)
    if outline := source.polygon or source.polyline:
        return "polygon" if source.polygon else "polyline", tuple((p.x, p.y) for p in outline)
    if source.point or not (width or height):
        return "point", ()
    if source.capsule:
        job.note(f"Approximated: the capsule of object {source.id} is a polygon.")
        return "polygon", _rounded(width, height, min(width, height) / 2, min(width, height) / 2)
    return "ellipse" if source.ellipse else "rect", ()


def on_ground(kind: Kind, size: tuple[float, float], points: Points) -> tuple[Kind, Points]:
    """On isometric ground, a rectangle or an ellipse is a polygon."""
    width, height = size
    if kind == "ellipse":
        return "polygon", _rounded(width, height, width / 2, height / 2)
    if kind == "rect":
        return "polygon", ((0, 0), (width, 0), (width, height), (0, height))
    return kind, points


def in_tile_pixels(shape: TileShape, tileset: Tileset, tile_height: int) -> TileShape:
    """The same shape, without need of its tileset's isometric grid."""
    if not tileset.isometric_grid:
        return shape
    matrix = shape_matrix(shape, tileset, tile_height)
    kind, points = on_ground(shape.kind, shape.size, shape.points)
    points = tuple(matrix._replace(tx=0, ty=0).point(x, y) for x, y in points)
    return replace(shape, kind=kind, position=matrix[4:], size=(0, 0), points=points, rotation=0)


def _rounded(width: float, height: float, rx: float, ry: float) -> Points:
    """The outline of a box whose corners have these radii."""
    return tuple(
        ((width - rx if x > 0 else rx) + rx * x, (height - ry if y > 0 else ry) + ry * y)
        for x, y in _TURN
    )
