"""Outlines as edges. Points are complex numbers, x + iy.

A closed outline runs clockwise on screen, with its inside on the right.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.geometry import Affine

Points = NDArray[np.complexfloating[Any, Any]]
Edges = Points
"""[edge, start or end]"""
NO_EDGES: Edges = np.empty((0, 2), complex)
_MAX_UNTANGLED = 512
"""A polygon with more corners is taken not to cross itself."""


def cross(first: Points, second: Points) -> NDArray[np.float64]:
    return np.asarray(first.real * second.imag - first.imag * second.real)


def as_points(pairs: Sequence[tuple[float, float]] | NDArray[Any]) -> Points:
    return np.array(pairs, np.float64, order="C").reshape(-1, 2).view(complex)[:, 0]


def around(corners: Points) -> Edges:
    return np.stack([corners, np.roll(corners, -1)], axis=1)


def placed(edges: Edges, matrix: Affine) -> Edges:
    """Transformed, and still clockwise."""
    a, b, c, d, x, y = matrix
    moved = edges.real * complex(a, b) + edges.imag * complex(c, d) + complex(x, y)
    return moved[:, ::-1] if matrix.determinant < 0 else moved


def is_convex(edges: Edges) -> bool:
    """Whether they are, in order, one clockwise loop without a dent."""
    steps = edges[:, 1] - edges[:, 0]
    turns = np.angle(np.roll(steps, -1) * steps.conj())
    joined = np.array_equal(edges[:, 1], np.roll(edges[:, 0], -1))
    return bool(joined and (turns > -1e-9).all() and turns.sum() < 7)


def polygon_edges(corners: Points) -> Edges:
    """Whichever way it was drawn. Where it crosses itself, inside is by the even-odd rule."""
    edges = around(corners[corners != np.roll(corners, 1)])
    if cross(edges[:, 0], edges[:, 1]).sum() < 0:
        edges = edges[::-1, ::-1]
    if len(edges) > _MAX_UNTANGLED or is_convex(edges):
        return edges
    pieces = _cut_at_crossings(edges)
    beside = pieces.mean(axis=1) + (pieces[:, 1] - pieces[:, 0]) * (1e-7 + 1e-6j)
    return np.where(_inside(beside, edges)[:, None], pieces, pieces[:, ::-1])


def mask_edges(padded: NDArray[np.bool_]) -> Edges:
    """Around the set cells, in straight runs. The mask's border only tells what lies beyond."""
    own = padded[1:-1, 1:-1]
    top, bottom = _runs(own & ~padded[:-2, 1:-1]), _runs(own & ~padded[2:, 1:-1])
    left, right = _runs((own & ~padded[1:-1, :-2]).T), _runs((own & ~padded[1:-1, 2:]).T)
    left, right = 1j * left.conj(), 1j * right.conj()
    return np.concatenate([top, right + 1, bottom[:, ::-1] + 1j, left[:, ::-1]])


def simplified(edges: Edges, tolerance: float) -> Edges:
    """Closed outlines with fewer corners, none of which strays further than the tolerance."""
    loops = [NO_EDGES]
    for corners in _loops(edges):
        kept = _thinned(corners, tolerance)
        loops.append(around(kept if len(kept) > 3 else corners))
    return np.concatenate(loops)


def _runs(mask: NDArray[np.bool_]) -> Edges:
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return np.asarray(columns + 1j * rows).reshape(-1, 2)


def _cut_at_crossings(edges: Edges) -> Edges:
    starts, steps = edges[:, 0], edges[:, 1] - edges[:, 0]
    apart, turns = starts - starts[:, None], cross(steps[:, None], steps)
    with np.errstate(divide="ignore", invalid="ignore"):
        along = cross(apart, steps) / turns
    cutting = (np.abs(along - 0.5) < 0.5 - 1e-9) & (np.abs(along.T - 0.5) <= 0.5)
    pieces = []
    for (start, end), cuts, chosen in zip(edges, along, cutting, strict=True):
        points = np.array([start, *(start + np.unique(cuts[chosen]) * (end - start)), end])
        pieces.append(around(points)[:-1])
    return np.concatenate(pieces)


def _inside(points: Points, edges: Edges) -> NDArray[np.bool_]:
    inside = np.zeros(len(points), bool)
    for start, end in edges:
        rising = end.imag > points.imag
        inside ^= ((start.imag > points.imag) != rising) & (
            (cross(start - points, end - points) > 0) == rising
        )
    return inside


def _loops(edges: Edges) -> Iterator[Points]:
    onward: dict[complex, list[complex]] = {}
    for start, end in edges.tolist():
        onward.setdefault(start, []).append(end)
    for first, ends in onward.items():
        while ends:
            corners = [first]
            while (corner := onward[corners[-1]].pop()) != first:
                corners.append(corner)
            yield np.array(corners)


def _thinned(corners: Points, tolerance: float) -> Points:
    """Douglas and Peucker's method."""
    ring = np.append(corners, corners[0])
    far = int(np.abs(corners - corners[0]).argmax())
    kept, spans = [0, far], [(0, far), (far, len(corners))]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            chord, between = ring[last] - ring[first], ring[first + 1 : last] - ring[first]
            along = np.clip((between * chord.conjugate()).real / (abs(chord) ** 2 or 1), 0, 1)
            strays = np.abs(between - along * chord)
            if strays.max() > tolerance:
                kept.append(first + 1 + int(strays.argmax()))
                spans += (first, kept[-1]), (kept[-1], last)
    return corners[sorted(kept)]
