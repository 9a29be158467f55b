"""What a source of bounced light can see. Wherever there is doubt, the answer is "hidden"."""

import math
from collections.abc import Iterator

import numpy as np

from render.canvas.regions import Boxes, bounding
from render.draw.culling import meeting
from render.ecs.rows import Column, Rows, ranges
from render.lighting.bounce.walls import boxes_of
from render.lighting.edges import Edges, Points, cross

SECTORS = 256
"""Around a source, from the left on and clockwise, as in bounce/sight.glsl."""
_SECTOR = math.tau / SECTORS
_SLACK = 0.02
"""Of a sector: more than the error of a GPU's `atan`."""
_RAYS = np.exp(1j * (np.arange(SECTORS) + 0.5 - SECTORS / 2) * _SECTOR).astype(np.complex64)
_RIM = 2.5
"""In cells, as in bounce/patch.frag."""
_BLOCK = 16
"""Eyes in a square of this many cells are compared with the same edges."""
_CLEARANCE = 0.375
"""In cells. Closer to a wall than this, a texel holds some of what is on its other side."""


def depths(eyes: Points, facing: Points, blockers: Edges, reach: int) -> Column:
    """[eye, sector]: the least distance to a blocker, in 255ths of the reach, rounded down.

    An eye with a `facing` other than 0 sees only a little way behind it.
    """
    found = np.full((len(eyes), SECTORS), reach, np.float32)
    for eye, ends in _near(eyes, blockers, reach):
        area, ahead = cross(ends[:, 0], ends[:, 1]), (ends * facing[eye, None].conj()).real
        kept = (area >= 0) & ((ahead[:, 0] > -_RIM) | (ahead[:, 1] > -_RIM))
        eye, area, (start, end) = eye[kept], area[kept], ends[kept].T
        # In sectors: where each edge begins and ends, and where its line is nearest.
        first = np.angle(start) / _SECTOR + SECTORS / 2
        last = first + np.abs(np.angle(end * start.conj())) / _SECTOR
        foot = first + np.angle((end - start) * -1j * start.conj()) / _SECTOR
        low = np.floor(first - _SLACK).astype(np.intp)
        counts = np.floor(last + _SLACK).astype(np.intp) - low + 1
        sector = ranges(low, counts)
        nearest, foot, height = np.repeat(
            np.array([foot.clip(first, last), foot, area / np.abs(end - start)], np.float32),
            counts,
            axis=1,
        )
        side = sector.astype(np.float32)
        turn = (nearest.clip(side - _SLACK, side + (1 + _SLACK)) - foot) * _SECTOR
        # An edge that is seen end on is as far away as its nearer end.
        least = _distances(start, end).astype(np.float32).repeat(counts)
        distance = np.maximum(height / np.maximum(np.cos(turn), 1e-3), least)
        np.minimum.at(found.reshape(-1), eye.repeat(counts) * SECTORS + sector % SECTORS, distance)
    behind = (facing[:, None].astype(np.complex64) * _RAYS.conj()).real < -_SECTOR
    np.minimum(found, _RIM, out=found, where=behind)
    return np.asarray(found * (255 / reach), np.uint8)


def bounds_of(eyes: Points, seen: Column, reach: int) -> Boxes:
    """Whole cells that hold all the probes within these `depths`."""
    x, y = seen * _RAYS.real, seen * _RAYS.imag
    extent = np.array([x.min(1), y.min(1), x.max(1), y.max(1)]) * (reach / 255)
    extent += np.array([eyes.real, eyes.imag] * 2)
    return np.concatenate([np.floor(extent[:2]) - 1, np.ceil(extent[2:]) + 1])


def in_sight(eyes: Points, points: Points, edges: Edges) -> Column:
    """[eye, point]: whether no edge lies between an eye and each of its points."""
    seen, away = np.ones(points.shape, bool), points - eyes[:, None]
    for eye, ends in _near(eyes, edges, np.abs(away).max(initial=0)):
        start, end, to = ends[:, :1], ends[:, 1:], away[eye]
        between = cross(to, start) * cross(to, end) <= 0
        pair, point = np.nonzero(between & (cross(start, end) * cross(start - to, end - to) < 0))
        seen[eye[pair], point] = False
    return seen


def clear_of(eyes: Points, points: Points, edges: Edges) -> Column:
    """[eye, point]: whether a texel at each point holds only what is on its own side of walls."""
    clear, away = np.ones(points.shape, bool), points - eyes[:, None]
    for eye, ends in _near(eyes, edges, np.abs(away).max(initial=0) + _CLEARANCE):
        to = away[eye]
        pair, point = np.nonzero(_distances(ends[:, :1] - to, ends[:, 1:] - to) < _CLEARANCE)
        clear[eye[pair], point] = False
    return clear


def _distances(start: Points, end: Points) -> Column:
    """From 0 to each edge."""
    step = end - start
    return np.asarray(np.abs(start + step * (-start / step).real.clip(0, 1)))


def _near(eyes: Points, edges: Edges, reach: float) -> Iterator[tuple[Rows, Edges]]:
    """In batches: eyes, and for each an edge whose box is within reach, as seen from that eye."""
    if not (len(eyes) and len(edges)):
        return
    boxes, places = boxes_of(edges, reach), np.array([eyes.real, eyes.imag] * 2)
    _, block = np.unique(np.floor(places[:2].T / _BLOCK) @ [1, 1j], return_inverse=True)
    order = block.argsort()
    for own in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
        around = meeting(boxes, bounding(places[:, own]))
        (x0, y0, x1, y1), (x, y) = boxes[:, around], places[:2, own, None]
        eye, edge = np.nonzero((x0 < x) & (x < x1) & (y0 < y) & (y < y1))
        if len(eye):
            yield own[eye], edges[around[edge]] - eyes[own[eye], None]
