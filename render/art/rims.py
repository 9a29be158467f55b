"""The outer edges of a mesh, so that they can be antialiased and its inner ones stay seamless."""

from typing import Any, NamedTuple

import numpy as np

_SKIRT_ENDS, _SKIRT_OUTER = np.array([0, 1, 0, 1, 1, 0]), np.array([0, 0, 1, 0, 1, 1])


class Rim(NamedTuple):
    """A mesh's triangles, and then a skirt of two for each outer edge, a pixel wide when drawn."""

    order: Any
    """For each vertex, the one of the mesh that it copies."""
    inward: Any
    """[vertex, 3]: each is 0 along an outer edge and grows inwards, or else is 1 all over."""
    along: Any
    """[vertex, axis]: on the outer side of a skirt its edge, with the mesh on the right; else 0."""


def rim_of(positions: Any) -> Rim:
    """`positions` has three to a triangle. An edge is outer if no other has the same two ends."""
    points = positions[:, 0] + 1j * positions[:, 1]
    index = np.arange(len(points)).reshape(-1, 3)
    start, end = np.roll(index, -1, axis=1), np.roll(index, 1, axis=1)  # opposite each corner
    turn = np.sign(((points[end] - points[start]).conj() * (points[index] - points[start])).imag)
    place = np.unique(points, return_inverse=True)[1]
    low, high = np.minimum(place[start], place[end]), np.maximum(place[start], place[end])
    _, edge, uses = np.unique(
        np.where(turn, low * len(points) + high, -1), return_inverse=True, return_counts=True
    )
    outer = (uses[edge].reshape(-1, 3) == 1) & (turn != 0)
    ends = np.column_stack([start[outer], end[outer]])
    along = (positions[ends[:, 1]] - positions[ends[:, 0]]) * turn[outer][:, None]
    skirts = np.ones((len(ends), 6, 3))
    skirts[..., 0] = -_SKIRT_OUTER
    own = np.where(outer[:, None, :], np.eye(3), 1)
    return Rim(
        np.concatenate([index.ravel(), ends[:, _SKIRT_ENDS].ravel()]),
        np.vstack([own.reshape(-1, 3), skirts.reshape(-1, 3)]),
        np.vstack([0 * positions, (along[:, None] * _SKIRT_OUTER[:, None]).reshape(-1, 2)]),
    )
