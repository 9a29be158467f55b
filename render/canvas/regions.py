"""Turning many boxes into a few rectangles. Boxes are [edge, box] arrays; NaN means none."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.geometry import NO_BOX, Affine, Box, Rect

Boxes = NDArray[np.floating[Any]]
TILE = 32
MAX_RECTS = 12
_RECT_OVERHEAD = 128 * 128
"""One more rectangle costs about as much as repainting this many pixels."""


def bounding(boxes: Boxes) -> Box:
    if not boxes.size:
        return NO_BOX
    x0, y0 = np.fmin.reduce(boxes[:2], axis=1).tolist()
    x1, y1 = np.fmax.reduce(boxes[2:], axis=1).tolist()
    return Box(x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else NO_BOX


def quad_bounds(quads: Boxes) -> Boxes:
    """Of unit squares under [coefficient, quad] matrices."""
    bounds = np.empty((4, quads.shape[1]), quads.dtype)
    np.add(np.minimum(quads[:2], 0) + np.minimum(quads[2:4], 0), quads[4:], out=bounds[:2])
    np.add(np.abs(quads[:2]) + np.abs(quads[2:4]), bounds[:2], out=bounds[2:])
    return bounds


def transformed(boxes: Boxes, matrix: Affine, margin: float = 0) -> Boxes:
    linear = np.array([[matrix.a, matrix.c], [matrix.b, matrix.d]])
    centre = linear @ (boxes[:2] + boxes[2:]) / 2 + [[matrix.tx], [matrix.ty]]
    half = np.abs(linear) @ (boxes[2:] - boxes[:2]) / 2 + margin
    return np.concatenate([centre - half, centre + half])


def covering(boxes: Boxes, matrix: Affine, margin: float, focus: Rect) -> list[Rect]:
    """A few rectangles that hold the transformed boxes: closely in `focus`, loosely outside it."""
    if boxes.shape[1] <= MAX_RECTS:
        found = (Box(*edges) for edges in boxes.T.tolist() if edges[0] <= edges[2])
        return [matrix.box(box).grown(margin).rounded_out() for box in found]
    on_grid = transformed(boxes, matrix, margin)
    inside = _few(tile_runs(tile_mask(on_grid, focus), focus))
    return inside + bounding(on_grid).rounded_out().without(focus)


def merged(rects: Iterable[Rect]) -> list[Rect]:
    """The same area or a little more, in at most `MAX_RECTS` rectangles, which may overlap."""
    waiting = [rect for rect in rects if not rect.empty]
    if len(waiting) < 2:
        return waiting
    if len(waiting) > 4 * MAX_RECTS:
        within = reduce(Rect.union, waiting)
        return _few(tile_runs(tile_mask(np.array(waiting, float).T, within), within))
    kept: list[Rect] = []
    while waiting:
        rect = waiting.pop()
        for index, other in enumerate(kept):
            both = rect.union(other)
            if both.pixels <= rect.pixels + other.pixels + _RECT_OVERHEAD:
                del kept[index]
                waiting.append(both)
                break
        else:
            kept.append(rect)
    if len(kept) > 1:
        whole = reduce(Rect.union, kept)
        if len(kept) > MAX_RECTS or sum(rect.pixels for rect in kept) > whole.pixels * 0.7:
            return [whole]
    return kept


def tile_mask(boxes: Boxes, within: Rect) -> NDArray[np.bool_]:
    """[row, column]: the tiles, counted from the corner of `within`, that a box touches."""
    across, down = (max(0, -(-side // TILE)) for side in within.size)
    edges = (boxes - np.array(within[:2] * 2)[:, None]) / TILE
    edges = edges[:, (edges[2] > 0) & (edges[3] > 0) & (edges[0] < across) & (edges[1] < down)]
    x0, y0 = np.maximum(edges[:2], 0).astype(np.intp)
    x1, y1 = np.ceil(np.minimum(edges[2:], [[across], [down]])).astype(np.intp)
    stride, cells = across + 1, (across + 1) * (down + 1)
    # Each box adds 1 to its area of the running sum of these corner marks.
    marks = np.bincount(np.concatenate([y0 * stride + x0, y1 * stride + x1]), minlength=cells)
    marks -= np.bincount(np.concatenate([y0 * stride + x1, y1 * stride + x0]), minlength=cells)
    return marks.reshape(down + 1, stride).cumsum(0).cumsum(1)[:down, :across] > 0


def tile_runs(mask: NDArray[np.bool_], within: Rect) -> NDArray[np.intp]:
    """[rectangle, edge]: each horizontal run of tiles, in pixels."""
    framed = np.zeros((mask.shape[0], mask.shape[1] + 2), bool)
    framed[:, 1:-1] = mask
    rows, columns = np.nonzero(framed[:, 1:] != framed[:, :-1])
    runs = np.stack([columns[::2], rows[::2], columns[1::2], rows[::2] + 1], axis=1)
    return np.asarray(np.minimum(runs * TILE + within[:2] * 2, within[2:] * 2), np.intp)


def _few(runs: NDArray[np.intp]) -> list[Rect]:
    if len(runs) > 3 * MAX_RECTS:
        return [Rect(*runs[:, :2].min(axis=0).tolist(), *runs[:, 2:].max(axis=0).tolist())]
    return merged(Rect(*run) for run in runs.tolist())


def tile_rects(mask: NDArray[np.bool_], within: Rect) -> list[Rect]:
    """The tiles as rectangles that do not overlap. Equal runs in neighbouring rows are one."""
    rects: list[list[int]] = []
    open_ended: dict[tuple[int, int, int], list[int]] = {}
    for x0, y0, x1, y1 in tile_runs(mask, within).tolist():
        rect = open_ended.pop((x0, x1, y0), None)
        if rect is None:
            rects.append(rect := [x0, y0, x1, y1])
        rect[3], open_ended[x0, x1, y1] = y1, rect
    return [Rect(*rect) for rect in rects]
