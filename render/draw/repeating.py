"""Layers that repeat without end: where their copies lie."""

import math
from collections.abc import Iterator

import numpy as np

from render.art.drawable import Floats
from render.canvas.regions import Boxes
from render.draw.culling import meeting_listed
from render.draw.instructions import Group, InstructionSet, LayerContent
from render.ecs.rows import Rows
from render.geometry import EVERYWHERE, Box
from render.scene.sources import Problem

Steps = tuple[float, float]
MIN_STEP = 1.0
MAX_DEPTH = 256
"""Copies of one entity that lie on one another."""
MAX_REACHING = 1024
"""Copies of the layer that reach into one period."""
_FEW = 16
"""Up to this many copies are not worth sifting entity by entity."""
_MAX_LISTED = 64
"""Python finds the copies of this many boxes quicker than numpy."""


def steps_of(layer: LayerContent) -> Steps:
    """The layer's `repeat`, or past the limits a multiple of it."""
    across, down = layer.layer.repeat
    across, down = across and max(across, MIN_STEP), down and max(down, MIN_STEP)
    while _too_dense(layer.content, (across, down)):
        across, down = 2 * across, 2 * down
    return across, down


def repeat_problems(layer: LayerContent) -> Iterator[Problem]:
    asked = layer.layer.repeat
    if any(asked) and (drawn := steps_of(layer)) != asked:
        yield Problem(
            f"its repeat of {asked[0]:g}×{asked[1]:g} is drawn as {drawn[0]:g}×{drawn[1]:g}: "
            f"copies may lie at most {MAX_DEPTH} deep and no closer than {MIN_STEP:g} px, "
            f"and at most {MAX_REACHING:,} may reach into one period",
            layer=layer.layer.id,
            warning=True,
        )


def shifts(layer: LayerContent, area: Box) -> Floats:
    """[axis, copy]: the layer's copies that reach into an area, in drawing order."""
    if not any(layer.layer.repeat):
        return np.zeros((2, 1))
    return copies_of(layer.content, steps_of(layer), area)


def copies_of(content: InstructionSet, steps: Steps, area: Box) -> Floats:
    """As `shifts`, for any set."""
    if content.extent.empty:
        return np.empty((2, 0))
    if spread_out(content, steps):
        found = entry_copies(content.culler.boxes, content.extent, steps, area)[1]
        return found[:, np.diff(found, prepend=np.inf).any(axis=0)]
    return np.array(_shifts_into(area, content.extent, steps), float).reshape(-1, 2).T


def entry_copies(boxes: Boxes, extent: Box, steps: Steps, area: Box) -> tuple[Rows, Floats]:
    """Each copy of a box that reaches into an area, in drawing order: its index, and its shift.

    `extent` holds all the boxes.
    """
    (x0, y0, x1, y1), (width, height) = area, extent.size
    reach = x1 - x0 + width, y1 - y0 + height
    if boxes.shape[1] > _MAX_LISTED or extent.empty or area.empty or _periods(reach, steps) > _FEW:
        return _counted_copies(boxes, steps, area)
    listed = boxes.T.tolist()
    found = [
        (x, y, index)
        for x, y in _shifts_into(area, extent, steps)
        for index in meeting_listed(listed, x0 - x, y0 - y, x1 - x, y1 - y)
    ]
    table = np.array(found, float).reshape(-1, 3).T
    return table[2].astype(np.intp), table[:2]


def spread_out(content: InstructionSet, steps: Steps) -> bool:
    """Whether the entries lie over many periods."""
    return _periods(content.extent.size, steps) > _FEW


def runs_into_copies(group: Group, steps: Steps) -> bool:
    """Whether a filter of the group, or inside it, must see the group's next copy.

    A frame, a clip and a mask belong to one copy, so those groups are drawn copy by copy.
    """
    if group.clip or group.mask or group.facts.framed or group.bounds.empty:
        return False
    if not any(0 < step < side for step, side in zip(steps, group.bounds.size, strict=True)):
        return False
    inner = group.content.groups.values()
    return group.facts.padding > 0 or any(runs_into_copies(each, steps) for each in inner)


def endless(box: Box, steps: Steps) -> Box:
    """What all copies of a box lie in."""
    return Box(*(EVERYWHERE[side] if steps[side % 2] else box[side] for side in range(4)))


def _shifts_into(area: Box, box: Box, steps: Steps) -> list[tuple[float, float]]:
    """Those that may bring a box into an area, in drawing order."""
    along = []
    for axis, step in enumerate(steps):
        first = math.ceil((area[axis] - box[axis + 2]) / step) if step else 0
        last = math.floor((area[axis + 2] - box[axis]) / step) if step else 0
        along.append(range(first, last + 1))
    return [(column * steps[0], row * steps[1]) for row in along[1] for column in along[0]]


def _counted_copies(boxes: Boxes, steps: Steps, area: Box) -> tuple[Rows, Floats]:
    """As `entry_copies`, for many boxes or many copies: it counts each box's own."""
    step = np.array(steps, float)[:, None]
    low, high = np.array(area[:2])[:, None] - boxes[2:], np.array(area[2:])[:, None] - boxes[:2]
    period = np.where(step, step, np.inf)
    with np.errstate(invalid="ignore"):
        first = np.ceil(low / period)
        counts = np.where(step, np.floor(high / period) - first + 1, (low <= 0) & (high >= 0))
        across, down = np.where(np.isfinite(counts + first), counts, 0).astype(np.intp)
    each = across * down
    index = np.repeat(np.arange(len(each)), each)
    row, column = np.divmod(np.arange(len(index)) - (each.cumsum() - each)[index], across[index])
    found = (first[:, index] + (column, row)) * step
    order = np.lexsort(found)
    return index[order], found[:, order]


def _periods(size: tuple[float, float], steps: Steps) -> int:
    (width, height), (across, down) = size, steps
    columns = math.ceil(min(width, 1e30) / across) if across else 1
    rows = math.ceil(min(height, 1e30) / down) if down else 1
    return (columns or 1) * (rows or 1)


def _too_dense(content: InstructionSet, steps: Steps) -> bool:
    if content.extent.empty or (spanned := _periods(content.extent.size, steps)) <= MAX_DEPTH:
        return False
    boxes, period = content.culler.boxes.astype(float), [[step or np.inf] for step in steps]
    with np.errstate(invalid="ignore"):
        sizes = np.nan_to_num(boxes[2:] - boxes[:2], posinf=1e30)
    depths = np.maximum(np.ceil(sizes / period), 1).prod(axis=0)
    return bool(depths.max() > MAX_DEPTH or min(depths.sum(), spanned) > MAX_REACHING)
