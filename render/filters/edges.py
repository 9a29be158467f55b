"""Filtering a picture as if its edges went on, so that they do not fade."""

import math
from collections.abc import Callable
from typing import Any

from render.canvas import Scale
from render.filters.glsl import step_code
from render.filters.plan import OPEN, Edges, FilterPlan
from render.filters.steps import Read, Step, around, texels
from render.geometry import IDENTITY, Affine, Box, Rect

_ROUNDING = 1e-2
_GRID_STRAY = 2.2
"""In paddings: how far from an edge a coarse texel that is shown may read."""


def with_edges_repeated(
    plan: FilterPlan, source: Step, effect: Callable[[Step], Step], padding: float, always: bool
) -> Step:
    """Repeats the edges that lie at the stage's, or `always` all four of the content's."""
    edges, matrix = _own_edges(plan) if always else _stage_edges(plan)
    if edges.box == OPEN or abs(matrix.determinant) < 1e-12:
        return effect(source)
    box, turned = edges.box, not matrix.upright
    if turned:
        centres = _grown(box, matrix, *(-1.5 / each for each in source.scale))
    else:
        box, matrix = matrix.box(box), IDENTITY
        centres = _whole_texels(box, source.scale)
    if centres.x0 > centres.x1 or centres.y0 > centres.y1:
        return effect(source)
    far = _GRID_STRAY * padding * max(plan.context.matrix.stretch) + 4 / min(source.scale)
    within = texels(matrix.box(centres).grown(0.25), source.scale)
    if turned:  # an edge may then lie anywhere in `within`
        read = Read(source, around(far, far), within=within)
    else:
        held_for = math.ceil(far * max(source.scale))
        read = Read(source, around(1e-3, 1e-3), within=within, held_for=held_for)
    uniforms = _box_uniforms(centres, matrix) | {"uFromBox": matrix[:4]}
    code = step_code("held", TURNED=str(turned).lower())
    held = plan.step(code, uniforms, {"source": read}, source.scale, source.format)
    inside = effect(held)
    if inside is held:
        return source
    scale = plan.scale
    if not always:
        # The cut stays on a coarse grid, far enough out that enlarging does not show it.
        scale = inside.scale
        box = _grown(box, matrix, *(1.05 / each if each < 1 else 0 for each in scale))
    reads: dict[str, Step | Read] = {"source": inside}
    if edges.overhung:
        beyond = effect(source)
        unseen = None
        if not turned and beyond.scale == scale:
            unseen = _centred_in(box, scale).grown(1)
        reads["beyond"] = Read(beyond, around(1e-3, 1e-3), unseen=unseen)
    code = step_code("boxed", BEYOND="beyond()" if edges.overhung else "vec4(0.0)")
    return plan.step(code, _box_uniforms(box, matrix), reads, scale, inside.format)


def _own_edges(plan: FilterPlan) -> tuple[Edges, Affine]:
    context = plan.context
    plan.cropped = True
    if plan.shaded or context.extent is None:
        return Edges(plan.shaded or context.frame, not context.entity), IDENTITY
    return Edges(context.extent.intersect(OPEN)), context.matrix


def _stage_edges(plan: FilterPlan) -> tuple[Edges, Affine]:
    context = plan.context
    plan.edged = True
    if plan.shaded is None or context.entity:
        return context.edges, context.matrix
    # A shader's picture ends with the camera's frame, which is upright on the grid.
    box = context.matrix.box(context.edges.box) if context.matrix.upright else OPEN
    return Edges(box.intersect(plan.shaded), overhung=True), IDENTITY


def _whole_texels(box: Box, scale: Scale) -> Box:
    """The centres of the outermost texels that lie wholly in a box of the full-size grid."""
    (x0, y0, x1, y1), (across, down) = box, scale
    return Box(
        (math.ceil(x0 * across - _ROUNDING) + 0.5) / across,
        (math.ceil(y0 * down - _ROUNDING) + 0.5) / down,
        (math.floor(x1 * across + _ROUNDING) - 0.5) / across,
        (math.floor(y1 * down + _ROUNDING) - 0.5) / down,
    )


def _centred_in(box: Box, scale: Scale) -> Rect:
    """The texels whose centres surely lie in a box of the full-size grid."""
    x0, y0, x1, y1 = (edge * each - 0.5 for edge, each in zip(box, scale * 2, strict=True))
    first = math.ceil(x0 + _ROUNDING), math.ceil(y0 + _ROUNDING)
    return Rect(*first, math.ceil(x1 - _ROUNDING), math.ceil(y1 - _ROUNDING))


def _grown(box: Box, matrix: Affine, across: float, down: float) -> Box:
    """By pixels of the grid, both of one sign."""
    a, b, c, d = map(abs, matrix.inverted()[:4])
    x, y = a * across + c * down, b * across + d * down
    return Box(box.x0 - x, box.y0 - y, box.x1 + x, box.y1 + y)


def _box_uniforms(box: Box, matrix: Affine) -> dict[str, Any]:
    return {"uBox": tuple(box), "uToBox": matrix.inverted()[:4], "uBoxOrigin": matrix[4:]}
