"""Triangles that cover the lit wedges."""

import numpy as np

from render.ecs.rows import Rows, distinct, ranges
from render.lighting.edges import Points, cross
from render.lighting.sweep import RIM, RIM_CORNERS, Wedges

_STEPS = 1 << 30
"""Distances are whole numbers of these, so that wedges that meet share their corners."""
_RAY = 2 * _STEPS
_EAR_ROUNDS = 3
_FLATTEST = 1e-3
"""The least height of an ear, in reaches: rounding could turn a flatter one inside out."""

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
    # First the polygon of each ray's nearest corner, then a fan along each of a wedge's two rays.
    tips = np.flatnonzero(central)
    core, core_eye = _core(points, low[0, tips], wedges.eye[tips])
    steps = (high - low).ravel()
    along, side = ranges(low.ravel(), steps), np.arange(len(steps)).repeat(steps)
    apexes = np.append(low[1], high[0])[side]
    corners = np.hstack([core, [apexes, along, along + 1]])
    eye = np.append(core_eye, wedges.eye[side % len(wedges.eye)])
    order = np.argsort(eye, kind="stable")
    return points[corners.T[order]], eye[order]


def _core(points: Points, ring: Rows, eye: Rows) -> tuple[Rows, Rows]:
    """[corner, triangle] and their eyes, for rings of points around their eyes; -1 is the eye.

    Short ears are cut off first, as long thin triangles cost a rasteriser more than their area.
    """
    following = np.arange(1, len(ring) + 1)
    ends = np.flatnonzero(np.append(eye[1:] != eye[:-1], True))
    following[ends] = np.append(0, ends[:-1] + 1)
    preceding, places = following.argsort(), points[ring]
    left, corners, eyes = np.ones(len(ring), bool), [], []
    for _ in range(_EAR_ROUNDS):
        before, after = places[preceding], places[following]
        chord = np.abs(after - before)
        worth = left & (cross(places - before, after - before) > _FLATTEST * chord)
        chord[~(worth & (cross(before, after) > 0) & (chord < np.abs(places)))] = np.inf
        ears = np.flatnonzero((chord < chord[preceding]) & (chord < chord[following]))
        one, other = preceding[ears], following[ears]
        following[one], preceding[other], left[ears] = other, one, False
        corners.append(ring[np.array([one, ears, other])])
        eyes.append(eye[ears])
    corners.append(np.array([np.full(len(ring), -1), ring, ring[following]])[:, left])
    return np.hstack(corners), np.concatenate([*eyes, eye[left]])


def outline(wedges: Wedges) -> Points:
    """The corners of the polygon around the one eye of these wedges, in units of its reach."""
    corners = (wedges.directions[wedges.rays] * wedges.far).T[~wedges.near.any(axis=0)].ravel()
    return np.asarray(corners[np.abs(corners - np.roll(corners, 1)) > 1e-7])
