"""Triangles that cover the lit wedges."""

import numpy as np

from render.ecs.rows import Rows, distinct, ranges
from render.lighting.edges import Points
from render.lighting.sweep import RIM, RIM_CORNERS, Wedges

_STEPS = 1 << 30
"""Distances are whole numbers of these, so that wedges that meet share their corners."""
_RAY = 2 * _STEPS

_rim: Points = np.asarray(RIM * np.exp(2j * np.pi * np.arange(RIM_CORNERS) / RIM_CORNERS), complex)
DISC: Points = np.stack([0 * _rim, _rim, np.roll(_rim, -1)], axis=1).ravel()
"""The triangles of a view that nothing blocks, at a reach of 1."""


def triangles(wedges: Wedges) -> tuple[Points, Rows]:
    """[triangle, corner] in units of the reach, and the eye of each, in ascending order.

    A wedge takes in its neighbours' corners. Otherwise rounding would open cracks along the rays,
    which show as sparks.
    """
    near, far = (wedges.rays * _RAY + np.rint(d * _STEPS).astype(np.intp) for d in wedges[2:4])
    central = ~wedges.near.any(axis=0)
    marks = distinct(np.append(far, near[:, ~central]))
    points = np.append(wedges.directions[marks // _RAY] * (marks % _RAY / _STEPS), 0)
    low, high = marks.searchsorted(near), marks.searchsorted(far)
    # First the tips at the eye, then a fan along each of the wedge's two rays.
    tips = np.flatnonzero(central)
    steps = (high - low).ravel()
    along, side = ranges(low.ravel(), steps), np.arange(len(steps)).repeat(steps)
    apexes = np.append(low[1], high[0])[side]
    corners = np.hstack([[np.full(len(tips), -1), *low[:, tips]], [apexes, along, along + 1]])
    eye = wedges.eye[np.append(tips, side % len(wedges.eye))]
    order = np.argsort(eye, kind="stable")
    return points[corners.T[order]], eye[order]


def outline(wedges: Wedges) -> Points:
    """The corners of the polygon around the one eye of these wedges, in units of its reach."""
    corners = (wedges.directions[wedges.rays] * wedges.far).T[~wedges.near.any(axis=0)].ravel()
    return np.asarray(corners[np.abs(corners - np.roll(corners, 1)) > 1e-7])
