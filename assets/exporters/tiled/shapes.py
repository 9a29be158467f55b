"""Markers and collision shapes as shape objects, and text as text objects."""

import math
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from assets.exporters.entities import unit_outline
from assets.exporters.tiled.elements import element, set_attributes, tiled_color, xml_text
from assets.exporters.tiled.grid import MapGrid
from render.geometry import Affine, Box
from render.scene import Marker, Text, format_color, parse_color
from render.scene.tiles import TileShape


def is_rectangle(box: Affine) -> bool:
    shear = abs(box.a * box.c + box.b * box.d)
    return abs(box.determinant) > 1e-9 and shear < 1e-6 * abs(box.determinant)


def placed_object(grid: MapGrid, matrix: Affine, corner: tuple[float, float] = (0, 0)) -> Element:
    """An object at a point of this space, and turned like it."""
    x, y = grid.object_point(*matrix.point(*corner))
    rotation = round(_angle(matrix), 6) or None
    return element(None, "object", x=float(x), y=float(y), rotation=rotation)


def box_object(grid: MapGrid, box: Affine, corner: tuple[float, float] = (0, 0)) -> Element:
    """An object that fills the unit square of `box`."""
    made = placed_object(grid, box, corner)
    set_attributes(made, width=box.stretch[0], height=box.stretch[1])
    return made


def marker_object(grid: MapGrid, marker: Marker, matrix: Affine) -> Element:
    width, height = marker.size
    box = Affine(width, 0, 0, height) @ Affine(1, 0, 0, 1, *np.negative(marker.anchor))
    boxed, placed = marker.kind in ("rect", "ellipse"), matrix @ box
    if boxed and is_rectangle(placed) and not grid.is_isometric:
        unflipped = placed if placed.determinant > 0 else placed @ Affine(-1, 0, 0, 1, 1, 0)
        made = box_object(grid, unflipped)
        made.extend([Element("ellipse")] * (marker.kind == "ellipse"))
    else:
        made = placed_object(grid, matrix)
        own = box.points(unit_outline(marker.kind)) if boxed else np.reshape(marker.points, (-1, 2))
        unturned = Affine.of(rotation=-_angle(matrix)) @ Affine(*matrix[:4])
        steps = [
            np.subtract(grid.object_point(*p), grid.object_point(0, 0))
            for p in unturned.points(own)
        ]
        kind = "polygon" if boxed else marker.kind if steps else "point"
        was_box = boxed or grid.is_isometric
        if was_box and kind == "polygon" and (size := _box_size(steps)):
            set_attributes(made, width=size[0], height=size[1])
        else:
            _add_form(made, kind, steps)
    set_attributes(made, type=marker.type or None)
    return made


def collision_object(shape: TileShape, across: float, down: float) -> Element:
    """For a tile whose picture is scaled by these factors."""
    (x, y), size = shape.position, np.multiply(shape.size, (across, down)).tolist()
    made = element(None, "object", id=shape.id, name=shape.name or None, type=shape.type or None)
    set_attributes(made, x=x * across, y=y * down, rotation=shape.rotation or None)
    if any(size):
        set_attributes(made, width=size[0], height=size[1])
    _add_form(made, shape.kind, [(x * across, y * down) for x, y in shape.points])
    return made


def fits_text_object(text: Text, matrix: Affine) -> bool:
    styled = text.runs or text.outline or text.font_file or text.line_spacing != 1
    unscaled = np.allclose(matrix.stretch, 1) and matrix.determinant > 0 and is_rectangle(matrix)
    return unscaled and not styled and text.font_size % 1 == 0


def text_object(
    grid: MapGrid, text: Text, matrix: Affine, layout: Box, tint: tuple[float, ...]
) -> Element:
    made = box_object(grid, matrix @ Affine.onto(layout))
    switches = {name: getattr(text, name) or None for name in ("bold", "italic", "underline")}
    words = element(
        made,
        "text",
        fontfamily=text.font or None,
        pixelsize=int(text.font_size),
        wrap=bool(text.width) or None,
        color=tiled_color(format_color(np.multiply(parse_color(text.color), tint).tolist())),
        halign=text.align,
        valign={0.5: "center", 1: "bottom"}.get(text.anchor[1]),
        **switches,
    )
    words.text = xml_text(text.text)
    return made


def _angle(matrix: Affine) -> float:
    return math.degrees(math.atan2(matrix.b, matrix.a))


def _add_form(made: Element, kind: str, corners: Iterable[Any]) -> None:
    points = " ".join(f"{round(x, 4) + 0:.10g},{round(y, 4) + 0:.10g}" for x, y in corners)
    if kind in ("polygon", "polyline"):
        element(made, kind if points else "point", points=points or None)
    elif kind != "rect":
        element(made, kind)


def _box_size(corners: list[Any]) -> list[float] | None:
    """The size of the rectangle object that has these corners, if there is one."""
    fits = len(corners) == 4 and np.allclose(corners, unit_outline("rect") * corners[2])
    return corners[2].tolist() if fits and min(corners[2]) >= 0 else None
