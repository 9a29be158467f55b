"""How the stack is seen.

Its space is measured in stage diagonals: x and y run across a pane from its middle, and z towards
the scene's camera.
"""

import math
from dataclasses import dataclass

import numpy as np

from editor.viewport.tool import Point
from render.geometry import Box

_EYE_DISTANCE = 3.2
"""In radii of the stack."""
_MAX_YAW, _MAX_PITCH = 80.0, 50.0
_MIN_SPREAD, _MAX_SPREAD = 0.15, 4.0


@dataclass
class Orbit:
    """Where the user looks from, in degrees, and how far the panes are pulled apart."""

    yaw: float = 36.0
    pitch: float = 19.0
    spread: float = 1.0

    def turn(self, right: float, down: float) -> None:
        self.yaw = min(max(self.yaw + right, -_MAX_YAW), _MAX_YAW)
        self.pitch = min(max(self.pitch + down, -_MAX_PITCH), _MAX_PITCH)

    def pull(self, factor: float) -> None:
        self.spread = min(max(self.spread * factor, _MIN_SPREAD), _MAX_SPREAD)


class Perspective:
    """Maps the stack's space to pixels, so that all between two depths fits an area."""

    def __init__(
        self, orbit: Orbit, stage: tuple[int, int], depths: tuple[float, float], area: Box
    ) -> None:
        self.half = np.array(stage) / math.hypot(*stage) / 2
        """Half a pane's width and height."""
        yaw, pitch = math.radians(orbit.yaw), math.radians(orbit.pitch)
        (sin, cos), (up, level) = ((math.sin(a), math.cos(a)) for a in (yaw, pitch))
        self._turn = np.array([[1, 0, 0], [0, level, up], [0, -up, level]]) @ np.array(
            [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]
        )
        self._middle = np.array([0, 0, sum(depths) / 2])
        self._distance = _EYE_DISTANCE * math.hypot(1, depths[1] - depths[0]) / 2 + 1
        self._zoom, self._shift = 1.0, np.zeros(2)
        ends = np.array([corner for depth in depths for corner in self.corners(depth)])
        low, high = ends.min(axis=0), ends.max(axis=0)
        self._zoom = max(float((area.size / (high - low)).min()), 1.0)
        self._shift = np.add(area[:2], area[2:]) / 2 - (low + high) / 2 * self._zoom

    def point(self, u: float, v: float, depth: float) -> Point:
        """`u` and `v` go from -1 to 1 across a pane."""
        x, y, z = self._turn @ ((*(self.half * (u, v)), depth) - self._middle)
        shrink = self._distance / max(self._distance - z, 0.1)
        across, down = np.array([x, y]) * shrink * self._zoom + self._shift
        return float(across), float(down)

    def corners(self, depth: float, size: float = 1.0) -> list[Point]:
        """Clockwise from the top left, of a pane or of a part in its middle."""
        signs = (-1, -1), (1, -1), (1, 1), (-1, 1)
        return [self.point(u * size, v * size, depth) for u, v in signs]

    def depth_under(self, position: Point, u: float, v: float, depth: float) -> float:
        """Where a point of a pane, now at `depth`, comes nearest to a position as it slides."""
        step = 1e-3
        for _ in range(4):
            here = np.array(self.point(u, v, depth))
            way = (self.point(u, v, depth + step) - here) / step
            # Seen head on, the point hardly moves, and the pane would shoot off.
            speed = max(float(way @ way), (0.1 * self._zoom) ** 2)
            depth += min(max(float((position - here) @ way) / speed, -1), 1)
        return depth
