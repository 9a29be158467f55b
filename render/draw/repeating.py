"""Layers that repeat without end: where their copies lie."""

import math
from collections.abc import Iterator

import numpy as np

from render.art.drawable import Floats
from render.canvas.regions import Boxes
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
        found = entry_copies(content.culler.boxes, steps, area)[1]
        return found[:, np.diff(found, prepend=np.inf).any(axis=0)]
    extent, along = content.extent, []
    for axis, step in enumerate(steps):
        first = math.ceil((area[axis] - extent[axis + 2]) / step) if step else 0
        last = math.floor((area[axis + 2] - extent[axis]) / step) if step else 0
        along.append(np.arange(first, last + 1) * step)
    return np.array(np.meshgrid(*along)).reshape(2, -1)


def entry_copies(boxes: Boxes, steps: Steps, area: Box) -> tuple[Rows, Floats]:
    """Each copy of a box that reaches into an area, in drawing order: its index, and its shift."""
    if boxes.shape[1] <= _FEW and (few := _few_copies(boxes.T.tolist(), steps, area)) is not None:
        table = np.array(sorted(few), float).reshape(-1, 3).T
        return table[2].astype(np.intp), table[1::-1]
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


def _few_copies(boxes: list[Box], steps: Steps, area: Box) -> list[tuple[float, float, int]] | None:
    """The y, x and index of each copy. None where they are many, and numpy is quicker."""
    found: list[tuple[float, float, int]] = []
    for index, box in enumerate(boxes):
        along = []
        for axis, step in enumerate(steps):
            low, high = area[axis] - box[axis + 2], area[axis + 2] - box[axis]
            if not step:
                along.append([0.0] * (low <= 0 <= high))
            elif abs(high - low) <= _FEW * step:
                turns = range(math.ceil(low / step), math.floor(high / step) + 1)
                along.append([turn * step for turn in turns])
            else:
                return None
        found += [(y, x, index) for y in along[1] for x in along[0]]
    return found


def _periods(size: tuple[float, float], steps: Steps) -> int:
    count = 1
    for side, step in zip(size, steps, strict=True):
        count *= (step and math.ceil(min(side, 1e30) / step)) or 1
    return int(count)


def _too_dense(content: InstructionSet, steps: Steps) -> bool:
    if content.extent.empty or (spanned := _periods(content.extent.size, steps)) <= MAX_DEPTH:
        return False
    boxes, period = content.culler.boxes.astype(float), [[step or np.inf] for step in steps]
    with np.errstate(invalid="ignore"):
        sizes = np.nan_to_num(boxes[2:] - boxes[:2], posinf=1e30)
    depths = np.maximum(np.ceil(sizes / period), 1).prod(axis=0)
    return bool(depths.max() > MAX_DEPTH or min(depths.sum(), spanned) > MAX_REACHING)
