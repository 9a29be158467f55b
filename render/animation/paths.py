"""Curved ways between the keys of a point, travelled by their length."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from render.scene import Key

Bend = tuple[int, float, float, float, float]
"""A key's place in its track, its leaving handle, and the next key's arriving handle."""
PIECES = 64
_U = np.linspace(0, 1, PIECES + 1)[:, None]
_WEIGHTS = np.hstack([(1 - _U) ** 3, 3 * (1 - _U) ** 2 * _U, 3 * (1 - _U) * _U**2, _U**3])


def bends_of(keys: Sequence[Key]) -> tuple[Bend, ...]:
    """The ways that are not straight. `keys` are in order of time."""
    return tuple(
        (at, *key.path_out, *following.path_in)
        for at, (key, following) in enumerate(pairwise(keys))
        if any(key.path_out) or any(following.path_in)
    )


class Paths:
    """Cubic Béziers, each as a line of short pieces, so that a linear ease is an even speed."""

    def __init__(self, starts: Any, handles: Any, ends: Any) -> None:
        controls = np.stack([starts, starts + handles[:, :2], ends + handles[:, 2:], ends], 1)
        self._points = _WEIGHTS @ controls
        pieces = np.linalg.norm(np.diff(self._points, axis=1), axis=2) + 1e-9
        lengths = np.pad(pieces.cumsum(axis=1), ((0, 0), (1, 0)))
        self.shares = lengths / lengths[:, -1:]
        """[path, point]: how much of its length lies before each point."""

    def at(self, which: Any, share: Any) -> Any:
        """The points at these shares of their lengths. Past an end, a path goes straight on."""
        piece = (self.shares[which, 1:-1] <= share[:, None]).sum(axis=1)
        low, high = self.shares[which, piece], self.shares[which, piece + 1]
        start, end = self._points[which, piece], self._points[which, piece + 1]
        return start + (end - start) * ((share - low) / np.maximum(high - low, 1e-15))[:, None]
