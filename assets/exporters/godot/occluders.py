"""Occluders, with what the shadow masks need to know of them as metadata."""

import math
from functools import partial
from typing import Any

import numpy as np

from assets.exporters.godot.animations import stepped
from assets.exporters.godot.masks import is_tiled
from assets.exporters.godot.tscn import (
    File,
    Node,
    Raw,
    Resource,
    built,
    digest,
    points,
    rect,
    script,
)
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from assets.exporters.records import Pair

_CULL_NONE, _CULL_CLOCKWISE, _CULL_COUNTERCLOCKWISE = range(3)
_FINEST, _LONGEST_SIDE, _MOST_TEXELS, _LINES = 4, 4000, 1 << 22, 4
"""Of a face's picture: texels for each pixel, its size, and scan lines for each texel."""


def add_occluders(shop: Workshop, parent: Node, node: model.Node, layer: model.Layer) -> None:
    if layer.space == "screen":
        return
    for number, occluder in enumerate(node.light.occluders if node.light else ()):
        _add_outlines(shop, parent, node, occluder, shop.masks.private(node), f"own {number}")
    if node.occluder is None:
        return
    enclosing = node.id in shop.masks.enclosing
    mask = shop.masks.occluder(layer.plane, inner=not enclosing)
    _add_outlines(shop, parent, node, node.occluder, mask, "")
    if enclosing:
        # A light that starts inside gets out, so its shadows begin where a ray enters.
        mask = shop.masks.occluder(layer.plane, outer=False)
        _add_outlines(shop, parent, node, node.occluder, mask, "entered")


def _add_outlines(
    shop: Workshop, parent: Node, node: model.Node, occluder: model.Occluder, mask: int, role: str
) -> None:
    mirrored = shop.masks.matrices[node.id].determinant < 0
    cull = _CULL_CLOCKWISE if mirrored != (role == "entered") else _CULL_COUNTERCLOCKWISE
    traced = occluder.rule == "traced" and not is_tiled(node)
    values: dict[str, Any] = {
        "script": script("outline") if traced else None,
        "occluder_light_mask": mask,
        "metadata/rule": occluder.rule,
        "metadata/repeats": None if occluder.repeats else False,
        "metadata/family": digest((node.id, role)) if len(occluder.outlines) > 1 else None,
    }
    bending = occluder.tracks.get("outlines")
    faces: dict[str, list[Any]] = {}
    if occluder.rule in ("concave", "traced") and occluder.outlines:
        starts, rows, timing = stepped([bending]) if bending else ([0.0], [], (0.0, None))
        shapes = [np.reshape(row, (1, -1, 2)).tolist() for row in rows] or [occluder.outlines]
        drawn = [_written_face(shop, shape) for shape in shapes]
        faces = {"face": [file for file, _ in drawn], "face_area": [area for _, area in drawn]}
    for index, outline in enumerate(occluder.outlines):
        shape = {
            "resource_local_to_scene": bool(traced or bending) or None,
            "polygon": points(outline),
            "closed": len(outline) > 2,
            "cull_mode": _CULL_NONE if occluder.rule == "wall" or len(outline) == 2 else cull,
        }
        polygon = Resource("OccluderPolygon2D", ascii((node.id, role, index)), shape)
        own = parent.add("LightOccluder2D", "Occluder", occluder=polygon, **values)
        if occluder.height is not None:
            shop.animations.bind(own, "metadata/height", occluder, "height")
        if bending:
            corners = partial(built, "PackedVector2Array")
            shop.animations.key(own, "occluder:polygon", [bending], corners)
        for name, steps in faces.items():
            shop.animations.switch(own, f"metadata/{name}", starts, steps, timing)


def _written_face(shop: Workshop, outlines: list[list[Pair]]) -> tuple[File, Raw]:
    if (name := f"face-{digest(outlines)}") not in shop.faces:
        pixels, box = _face(outlines)
        shop.faces[name] = shop.textures.file(name, pixels, data=True), rect(*box)
    return shop.faces[name]


def _face(outlines: list[list[Pair]]) -> tuple[Any, Any]:
    """How much of each texel the outlines enclose, within a clear border; and the box of those."""
    starts = np.concatenate(outlines)
    ends = np.concatenate([np.roll(each, -1, axis=0) for each in outlines])
    sides = np.ptp(starts, axis=0) + 1
    fitting = min(_FINEST, _LONGEST_SIDE / sides.max(), math.sqrt(_MOST_TEXELS / sides.prod()))
    scale = 2.0 ** math.floor(math.log2(fitting))
    low, high = np.floor(starts.min(0) * scale) - 1, np.ceil(starts.max(0) * scale) + 2
    (x0, y0), (x1, y1) = ((each * scale - low).T * [[1], [_LINES]] for each in (starts, ends))
    first, last = (np.ceil(each - 0.5).astype(int) for each in np.sort([y0, y1], axis=0))
    edge = np.arange(len(first)).repeat(last - first)
    line = np.arange(len(edge)) + (last - np.cumsum(last - first))[edge]
    x = x0[edge] + (x1 - x0)[edge] * (line + 0.5 - y0[edge]) / (y1 - y0)[edge]
    steps = np.zeros((high - low)[::-1].astype(int), np.float32)
    for column, share in (x, 1 - x % 1), (x + 1, x % 1):
        np.add.at(steps, (line // _LINES, column.astype(int)), np.sign(y0 - y1)[edge] * share)
    covered = np.rint(255 * (steps.cumsum(axis=1) / _LINES).clip(0, 1)).astype(np.uint8)
    return covered, np.append(low, high) / scale
