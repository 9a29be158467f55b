"""Turning many boxes into a few rectangles. Boxes are [edge, box] arrays; NaN means none."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.geometry import NO_BOX, Affine, Box, Rect

Boxes = NDArray[np.floating[Any]]
TILE = 32
MAX_RECTS = 12
_MAX_MERGED = 64
"""More boxes than this are gathered on tiles first."""
_LARGEST_TILED = 1 << 14
"""In pixels. Damage may be as vast as a sun's light, and its tiles would fill the memory."""
_RECT_OVERHEAD = 128 * 128
"""One more rectangle costs about as much as repainting this many pixels."""


def bounding(boxes: Boxes) -> Box:
    if not boxes.size:
        return NO_BOX
    if boxes.shape[1] == 1:
        x0, y0, x1, y1 = boxes.ravel().tolist()
        return Box(x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else NO_BOX
    x0, y0 = np.fmin.reduce(boxes[:2], axis=1).tolist()
    x1, y1 = np.fmax.reduce(boxes[2:], axis=1).tolist()
    return Box(x0, y0, x1, y1) if x0 <= x1 and y0 <= y1 else NO_BOX


def quad_bounds(quads: Boxes) -> Boxes:
    """Of unit squares under [coefficient, quad] matrices."""
    bounds = np.empty((4, quads.shape[1]), quads.dtype)
    back, lengths = np.minimum(quads[:4], 0), np.abs(quads[:4])
    low = np.add(back[:2] + back[2:], quads[4:], out=bounds[:2])
    np.add(lengths[:2] + lengths[2:], low, out=bounds[2:])
    return bounds


def transformed(boxes: Boxes, matrix: Affine, margin: float = 0) -> Boxes:
    a, b, c, d, x, y = matrix
    if b == c == 0 and a > 0 and d > 0:
        terms = np.array([a, d, a, d, x - margin, y - margin, x + margin, y + margin])[:, None]
        return np.asarray(boxes * terms[:4] + terms[4:])
    linear = np.array([[a, c], [b, d]])
    centre = linear @ (boxes[:2] + boxes[2:]) / 2 + [[x], [y]]
    half = np.abs(linear) @ (boxes[2:] - boxes[:2]) / 2 + margin
    return np.concatenate([centre - half, centre + half])


def covering(boxes: Boxes, matrix: Affine, margin: float, focus: Rect) -> list[Rect]:
    """A few rectangles that hold the transformed boxes: closely in `focus`, loosely outside it."""
    if boxes.shape[1] <= MAX_RECTS:
        found = (edges for edges in boxes.T.tolist() if edges[0] <= edges[2])
        return [matrix.box(edges).grown(margin).rounded_out() for edges in found]
    on_grid = transformed(boxes, matrix, margin)
    if boxes.shape[1] <= _MAX_MERGED:
        limits = np.array(focus).reshape(2, 2, 1)
        within = np.minimum(np.fmax(on_grid.reshape(2, 2, -1), limits[0]), limits[1])
        edges = np.concatenate([np.floor(within[0]), np.ceil(within[1])])
        inside = _joined(edges.T.astype(np.intp).tolist())
    else:
        inside = _few(tile_runs(tile_mask(on_grid, focus), focus))
    return inside + bounding(on_grid).rounded_out().without(focus)


def merged(rects: Iterable[Rect]) -> list[Rect]:
    """The same area or a little more, in at most `MAX_RECTS` rectangles, which may overlap."""
    waiting = [rect for rect in rects if rect[0] < rect[2] and rect[1] < rect[3]]
    if len(waiting) < 2:
        return waiting
    if len(waiting) > _MAX_MERGED:
        within = reduce(Rect.union, waiting)
        if max(within.size) > _LARGEST_TILED:
            return [within]
        return _few(tile_runs(tile_mask(np.array(waiting, float).T, within), within))
    return _joined(waiting)


def _joined(waiting: Sequence[Sequence[int]]) -> list[Rect]:
    """Joins those that cost less as one. It is written out, since every frame runs it."""
    kept: list[tuple[int, int, int, int, int]] = []
    for x0, y0, x1, y1 in reversed(waiting):
        if x0 >= x1 or y0 >= y1:
            continue
        pixels, index = (x1 - x0) * (y1 - y0), 0
        while index < len(kept):
            left, top, right, bottom, other = kept[index]
            left, top = x0 if x0 < left else left, y0 if y0 < top else top
            right, bottom = x1 if x1 > right else right, y1 if y1 > bottom else bottom
            both = (right - left) * (bottom - top)
            if both <= pixels + other + _RECT_OVERHEAD:
                del kept[index]
                x0, y0, x1, y1, pixels, index = left, top, right, bottom, both, 0
            else:
                index += 1
        kept.append((x0, y0, x1, y1, pixels))
    rects = [Rect._make(each[:4]) for each in kept]
    if len(rects) > 1:
        whole = reduce(Rect.union, rects)
        if len(rects) > MAX_RECTS or sum(each[4] for each in kept) > whole.pixels * 0.7:
            return [whole]
    return rects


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


def mark_tiles(mask: NDArray[np.bool_], rect: Rect, within: Rect) -> bool:
    """Add a rectangle to a `tile_mask`. Returns whether that changed it."""
    x0, y0, x1, y1 = rect.intersect(within).shifted(-within.x0, -within.y0)
    tiles = mask[y0 // TILE : -(-y1 // TILE), x0 // TILE : -(-x1 // TILE)]
    if tiles.all():
        return False
    tiles[:] = True
    return True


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
    return _joined(runs.tolist())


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
