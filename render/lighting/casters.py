"""Chooses the edges that shade each light. The vertex shader makes shadows of them.

A shadow mask adds up how much of the source each edge hides. Only one side of an outline counts:
where a ray leaves it or, if it shades its own face, where a ray first meets it. An outline that a
ray can enter again is drawn between two counts of its winding number, which spare its own face.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from render.ecs.rows import Column, Rows, as_rows, ranges
from render.lighting.edges import Points
from render.lighting.lights import Eye, LightShape
from render.lighting.occluders import Occluders
from render.lighting.sweep import Rule, Sight

CASTER = np.dtype([("aEdge", "4f4"), ("aWinding", "f4"), ("aSoftness", "f4"), ("aBounds", "4f4")])
"""As light/shadow.vert takes it, from the eye. An edge with no winding casts a shadow."""
CASTER_FLOATS = CASTER.itemsize // 4
EDGE, WINDING, SOFTNESS, BOUNDS = slice(0, 4), 4, 5, slice(6, 10)
_ALL_ROUND = 2
"""A winding of twice 1 or -1 counts once, and all over its bounds: the eye is inside."""
_ENDLESS = np.array([-1e9, -1e9, 1e9, 1e9])
_EDGE_ON = 1e-9


@dataclass(slots=True)
class ShadowWork:
    """Counters for the diagnostics."""

    built: int = 0
    """Lights whose casters were chosen."""
    considered: int = 0
    """Edges that cast a shadow for them."""
    culled: int = 0
    """Edges that did not: too far from the light, or facing the wrong way."""


def shadow_boxes(shapes: list[LightShape]) -> Column:
    """[edge, light]: an occluder outside these changes nothing."""
    boxes = []
    for shape in shapes:
        x, y, reach = shape.place.real, shape.place.imag, shape.reach + (shape.softness or 0)
        boxes.append((x - reach, y - reach, x + reach, y + reach))
    return np.array(boxes).T


def find_casters(shapes: list[LightShape], occluders: Occluders, work: ShadowWork) -> None:
    """Gives each of these lights its `eyes`."""
    own_eyes = [shape.open_eyes() for shape in shapes]
    planes, rows = np.array([(shape.plane, shape.row) for shape in shapes]).T
    eye, piece = occluders.near(shadow_boxes(shapes), planes, rows)
    eyes = [(shape, each) for shape, own in zip(shapes, own_eyes, strict=True) for each in own]
    found: list[Column | None] = [None] * len(eyes)
    considered = 0
    if len(piece):
        if len(eyes) > len(shapes):
            eye, piece = _for_each_eye(eye, piece, as_rows(list(map(len, own_eyes))))
        places = np.array([shape.place + each.offset for shape, each in eyes])
        radius, softness = np.array([(shape.radius, shape.softness) for shape, _ in eyes]).T
        sight = occluders.seen_from(places, eye, piece)
        records, eye, considered = _casters(sight, radius + softness, softness)
        cuts = eye.searchsorted(np.arange(len(eyes) + 1)).tolist()
        found = [records[start:stop] if start < stop else None for start, stop in pairwise(cuts)]
    casters = iter(found)
    for shape, own in zip(shapes, own_eyes, strict=True):
        shape.eyes = tuple(Eye(each.offset, next(casters)) for each in own)
    work.built += len(shapes)
    work.considered += considered
    work.culled += occluders.edge_count * len(eyes) - considered


def _for_each_eye(light: Rows, piece: Rows, eye_counts: Rows) -> tuple[Rows, Rows]:
    """Pairs of a light and a piece, as pairs of an eye and a piece."""
    counts = np.bincount(light, minlength=len(eye_counts))
    firsts, counts = (np.cumsum(counts) - counts).repeat(eye_counts), counts.repeat(eye_counts)
    return np.arange(len(counts)).repeat(counts), piece[ranges(firsts, counts)]


def _casters(sight: Sight, reach: Column, softness: Column) -> tuple[Column, Rows, int]:
    """[caster, number] in drawing order, the eye of each, and how many cast a shadow."""
    eye, edges, rule = sight.eye, sight.edges, sight.rule
    start, step = edges[:, 0], edges[:, 1] - edges[:, 0]
    length = np.maximum(np.abs(step), 1e-150)
    # The start in the edge's own frame: along it, and how far inside the eye is.
    own = start.conj() * (step / length)
    before, inward = own.real, own.imag
    distance = np.hypot(np.maximum(np.maximum(before, -before - length), 0), inward)
    near = distance < reach[eye]
    plain = rule == Rule.CONVEX
    facing, all_plain = inward, plain.all()
    if not all_plain:
        outline = np.cumsum(sight.outline_starts()) - 1
        # The nearest edge tells inside from outside; at a corner, the one seen more squarely.
        order = np.lexsort((-np.abs(inward), distance.round(7), outline))
        inside = (inward[order[sight.outline_starts()]] > _EDGE_ON)[outline]
        entering = np.where(inside, rule >= Rule.TRACED, rule == Rule.WALL)
        facing = np.where(entering, -inward, inward)
    blocking = near & (facing > _EDGE_ON)
    records = np.empty((len(eye), CASTER_FLOATS), np.float32)
    records[:, WINDING:] = 0, 0, *_ENDLESS
    if softness.any():
        # A source that reached through a wall would shine on its far side.
        softness = softness.copy()
        np.minimum.at(softness, eye[blocking], distance[blocking])
        records[:, SOFTNESS] = softness = softness[eye]
        # Part of the source sees the other side of an edge that is nearly edge-on.
        blocking |= near & (facing > _EDGE_ON - softness) & (distance >= softness)
    if (length > 64 * reach[eye]).any():  # too long for the shader's numbers
        ends = (np.array([[-2], [2]]) * reach[eye] - before) / length
        along = ends.clip(0, 1).T
        edges = start[:, None] * (1 - along) + edges[:, 1:] * along
    records[:, EDGE] = _numbers(edges if all_plain else _flipped(edges, entering))
    shadows = blocking.nonzero()[0]
    if all_plain or not (blocking & (rule >= Rule.CONCAVE)).any():
        return records[shadows], eye[shadows], len(shadows)
    sparing = np.bincount(outline, blocking & (rule >= Rule.CONCAVE))[outline] > 0
    faces = records.copy()
    faces[:, EDGE], faces[:, WINDING] = _numbers(_flipped(edges, inward < 0)), -np.sign(inward)
    faces[:, BOUNDS] = _face_bounds(sight, outline)
    counted = (sparing & near & (np.abs(inward) > _EDGE_ON)).nonzero()[0]
    around = (sparing & inside & sight.outline_starts()).nonzero()[0]
    counted, faces = np.append(counted, around), faces[np.append(counted, around)]
    faces[len(faces) - len(around) :, WINDING] = _ALL_ROUND
    # The largest outline of each eye comes last, where its count need not be taken back.
    turn = np.where(sparing, np.bincount(outline)[outline] * len(eye) + outline, 0)
    last = np.zeros(len(reach), np.intp)
    np.maximum.at(last, eye, turn)
    undone = turn[counted] != last[eye[counted]]
    undoing = faces[undone]
    undoing[:, WINDING] *= -1
    source = np.concatenate([counted, shadows, counted[undone]])
    order = np.lexsort((turn[source], eye[source]))
    return np.vstack([faces, records[shadows], undoing])[order], eye[source[order]], len(shadows)


def _face_bounds(sight: Sight, outline: Rows) -> Column:
    """[edge, side]: a box around each edge's outline. A tile map's may go on without an edge."""
    starts, corners = sight.outline_starts().nonzero()[0], _numbers(sight.edges)[:, :2]
    bounds = np.hstack([np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)])
    return np.where((sight.rule == Rule.TILED)[:, None], _ENDLESS, bounds[outline])


def _flipped(edges: Points, chosen: Column) -> Points:
    return np.where(chosen[:, None], edges[:, ::-1], edges)


def _numbers(edges: Points) -> Column:
    return np.ascontiguousarray(edges).view(np.float64)
