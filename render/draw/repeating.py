"""Layers that repeat without end."""

import math

import numpy as np

from render.art.drawable import Floats, Quads
from render.canvas.regions import quad_bounds
from render.draw.culling import meeting
from render.draw.instructions import LayerContent
from render.geometry import EVERYWHERE, Affine, Box

MAX_COPIES = 1 << 20
"""Of entities, in one repaint."""
_MAX_OVERLAP = 64
"""Where copies would lie deeper than this on one another, only some are drawn."""


def shifts(layer: LayerContent, area: Box) -> Floats:
    """[axis, copy]: the layer's copies that reach into an area, in drawing order."""
    if not any(layer.layer.repeat):
        return np.zeros((2, 1))
    extent, most = layer.content.extent, MAX_COPIES // max(len(layer.content.rows), 1)
    if extent.empty:
        return np.empty((2, 0))
    along, deepest = [], _MAX_OVERLAP ** (0.5 if all(layer.layer.repeat) else 1)
    for axis, step in enumerate(layer.layer.repeat):
        first = last = 0
        if step:
            step = max(step, 1.0)
            step *= math.ceil(min(extent.size[axis], EVERYWHERE.x1) / step / deepest)
            first = math.ceil((area[axis] - extent[axis + 2]) / step)
            last = min(math.floor((area[axis + 2] - extent[axis]) / step), first + most - 1)
        along.append(np.arange(first, last + 1) * step)
        most = max(most // max(last - first + 1, 1), 1)
    return np.array(np.meshgrid(*along)).reshape(2, -1)


def legible(layer: LayerContent, matrix: Affine, least: float) -> Affine:
    """The matrix, enlarged along an axis on which copies would lie closer than `least` pixels."""
    across, down = (
        max(1.0, least / (max(step, 1.0) * stretch)) if step else 1.0
        for step, stretch in zip(layer.layer.repeat, matrix.stretch, strict=True)
    )
    return matrix @ Affine(across, 0.0, 0.0, down)


def copied(quads: Quads, by: Floats, area: Box) -> Quads:
    """The quads once for each shift, without those that miss the area."""
    count = len(quads.pictures)
    placement = np.tile(quads.placement, by.shape[1])
    placement[4:] += by.repeat(count, axis=1)
    seen = meeting(quad_bounds(placement), area)
    colors = None if quads.colors is None else quads.colors[seen % count]
    return Quads(placement[:, seen], quads.pictures[seen % count], colors)
