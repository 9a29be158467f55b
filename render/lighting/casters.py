"""Chooses the edges that shade each light. The vertex shader makes shadows of them.

A shadow mask adds up how much of the source each edge hides. Only one side of an outline counts:
where a ray leaves it or, if it shades its own face, where a ray first meets it. An outline that a
ray can enter again is drawn between two counts of its winding number, which spare its own face.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from render.ecs.rows import Column, Rows, as_rows, ranges
from render.geometry import Box
from render.lighting.edges import Points
from render.lighting.lights import Eye, LightShape
from render.lighting.occluders import Occluders, Pairs
from render.lighting.sweep import Rule, Sight

CASTER = np.dtype(
    [
        ("aEdge", "4f4"),
        ("aWinding", "f4"),
        ("aSoftness", "f4"),
        ("aBounds", "4f4"),
        ("aLength", "3f4"),
    ]
)
"""As light/shadow.vert takes it, from the eye. An edge with no winding casts a shadow."""
CASTER_FLOATS = CASTER.itemsize // 4
EDGE, WINDING, SOFTNESS, BOUNDS = slice(0, 4), 4, 5, slice(6, 10)
SWEEP, STRETCH = slice(10, 12), 12
NEVER_ENDS = 1e6
"""As a shadow's length over the distance of what casts it."""
LONGEST_SUN_SHADOW = 8192
_SUN_DISTANCE = 400
"""A sun's shadows are as soft as those of a source this far away."""
_WIDEST_SUN = 0.5
_ALL_ROUND = 2
"""A winding of twice 1 or -1 counts once, and all over its bounds: the eye is inside."""
_ENDLESS = np.array([-1e9, -1e9, 1e9, 1e9])
_PLAIN_SHADOW = np.array([0, 0, *_ENDLESS, 0, 0, NEVER_ENDS], np.float32)
_EDGE_ON = 1e-9
_TOUCHING, _STEP_BACK = 1e-4, 0.01
"""In pixels: an eye this near to an outline is on it, and counts as standing so far outside."""


@dataclass(slots=True)
class ShadowWork:
    """Counters for the diagnostics."""

    built: int = 0
    """Lights whose casters were chosen."""
    considered: int = 0
    """Edges that cast a shadow for them."""
    culled: int = 0
    """Edges that did not: too far from the light, or facing the wrong way."""


class _Sun(NamedTuple):
    slant: complex
    spread: float
    """The sine of half the angle that it fills."""
    longest: float


def magnified(eye: Eye, scale: float) -> Eye:
    """With its place and its casters scaled about the light."""
    if eye.casters is None:
        return Eye(eye.offset * scale)
    casters = eye.casters * scale
    casters[:, [WINDING, STRETCH]] = eye.casters[:, [WINDING, STRETCH]]
    return Eye(eye.offset * scale, casters)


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
    pairs = occluders.near(shadow_boxes(shapes), planes, rows)
    eyes = [(shape, each) for shape, own in zip(shapes, own_eyes, strict=True) for each in own]
    found: list[Column | None] = [None] * len(eyes)
    considered = 0
    if len(pairs.piece):
        if len(eyes) > len(shapes):
            pairs = _for_each_eye(pairs, as_rows(list(map(len, own_eyes))))
        places = np.array([shape.place + each.offset for shape, each in eyes])
        radius, softness, height = np.array([(s.radius, s.softness, s.height) for s, _ in eyes]).T
        sight = occluders.seen_from(places, pairs)
        records, eye, considered = _casters(sight, radius + softness, softness, height)
        cuts = eye.searchsorted(np.arange(len(eyes) + 1)).tolist()
        found = [records[start:stop] if start < stop else None for start, stop in pairwise(cuts)]
    casters = iter(found)
    for shape, own in zip(shapes, own_eyes, strict=True):
        shape.eyes = tuple(Eye(each.offset, next(casters)) for each in own)
    work.built += len(shapes)
    work.considered += considered
    work.culled += occluders.edge_count * len(eyes) - considered


def find_sun_casters(shape: LightShape, occluders: Occluders, work: ShadowWork) -> None:
    """Gives a sun its eye, for the area within its radius of its place."""
    spread = min((shape.softness or 0) / _SUN_DISTANCE, _WIDEST_SUN)
    longest = min(occluders.tallest() * abs(shape.slant), LONGEST_SUN_SHADOW)
    x, y, sun = shape.place.real, shape.place.imag, _Sun(shape.slant, spread, longest)
    sweep = shape.slant / abs(shape.slant) * (longest * (1 + spread) + 1)
    area = Box(x, y, x, y).grown(shape.radius)
    pairs = occluders.along(area, sweep, spread, shape.plane, shape.row)
    shape.eyes, considered = shape.open_eyes(), 0
    if len(pairs.piece):
        sight = occluders.seen_from(np.array([shape.place]), pairs, all_sides=True)
        records, _, considered = _casters(sight, np.array([shape.radius]), np.zeros(1), None, sun)
        shape.eyes = (Eye(0, records if len(records) else None),)
    work.built += 1
    work.considered += considered
    work.culled += max(occluders.edge_count - considered, 0)


def _for_each_eye(pairs: Pairs, eye_counts: Rows) -> Pairs:
    """Pairs of a light and a piece, as pairs of an eye and a piece."""
    counts = np.bincount(pairs.light, minlength=len(eye_counts))
    firsts, counts = (np.cumsum(counts) - counts).repeat(eye_counts), counts.repeat(eye_counts)
    return pairs.take(ranges(firsts, counts))._replace(light=np.arange(len(counts)).repeat(counts))


def _casters(
    sight: Sight, reach: Column, softness: Column, height: Column | None, sun: _Sun | None = None
) -> tuple[Column, Rows, int]:
    """[caster, number] in drawing order, the eye of each, and how many cast a shadow."""
    eye, rule = sight.eye, sight.rule
    length, before, inward, distance = _measured(sight.edges)
    all_plain = not np.count_nonzero(rule != Rule.CONVEX.value)
    if not all_plain and np.count_nonzero(touched := distance < _TOUCHING):
        sight = _stepped_back(sight, touched, length)
        length, before, inward, distance = _measured(sight.edges)
    edges, facing = sight.edges, inward
    near = distance < reach[eye]
    if not all_plain:
        starts = sight.outline_starts()
        outline = starts.cumsum() - 1
        # The nearest edge tells inside from outside; at a corner, the one seen more squarely.
        order = np.lexsort((-np.abs(inward), distance.round(7), outline))
        inside = (inward[order[starts]] > _EDGE_ON)[outline]
        entering = np.where(inside, rule >= Rule.TRACED, rule == Rule.WALL)
        facing = np.where(entering, -inward, inward)
    blocking = near & (facing > _EDGE_ON)
    records = np.empty((len(eye), CASTER_FLOATS), np.float32)
    records[:, WINDING:] = _PLAIN_SHADOW
    if height is not None and np.count_nonzero(lower := sight.height < height[eye]):
        own_height = sight.height[lower]
        records[lower, STRETCH] = own_height / (height[eye][lower] - own_height)
    if np.count_nonzero(softness):
        # A source that reached through a wall would shine on its far side.
        softness = softness.copy()
        np.minimum.at(softness, eye[blocking], distance[blocking])
        records[:, SOFTNESS] = softness = softness[eye]
        # Part of the source sees the other side of an edge that is nearly edge-on.
        blocking |= near & (facing > _EDGE_ON - softness) & (distance >= softness)
    if sun is not None:
        blocking, entering = _under_sun(sight, sun, reach[0], records)
        reach = reach + sun.longest
    if np.count_nonzero(length > 64 * reach[eye]):  # too long for the shader's numbers
        ends = (np.array([[-2], [2]]) * reach[eye] - before) / length
        along = ends.clip(0, 1).T
        edges = edges[:, :1] * (1 - along) + edges[:, 1:] * along
    records[:, EDGE] = _numbers(edges if all_plain else _flipped(edges, entering))
    shadows = blocking.nonzero()[0]
    if all_plain or not (blocking & (rule >= Rule.CONCAVE)).any():
        return records.take(shadows, axis=0), eye[shadows], len(shadows)
    sparing = np.bincount(outline, blocking & (rule >= Rule.CONCAVE))[outline] > 0
    faces = records.copy()
    faces[:, EDGE], faces[:, WINDING] = _numbers(_flipped(edges, inward < 0)), -np.sign(inward)
    faces[:, BOUNDS] = _face_bounds(sight, outline)
    counted = (sparing & near & (np.abs(inward) > _EDGE_ON)).nonzero()[0]
    around = (sparing & inside & starts).nonzero()[0]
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


def _measured(edges: Points) -> tuple[Column, Column, Column, Column]:
    """Each one's length, its start along itself, how far inside the eye is, and its distance."""
    start, step = edges[:, 0], edges[:, 1] - edges[:, 0]
    length = np.maximum(np.abs(step), 1e-150)
    own = start.conj() * (step / length)
    before, inward = own.real, own.imag
    distance = np.hypot(np.maximum(np.maximum(before, -before - length), 0), inward)
    return length, before, inward, distance


def _stepped_back(sight: Sight, touched: Column, length: Column) -> Sight:
    """From just outside each outline that an eye is on, since an edge seen end on hides nothing.

    A wall of two points has no outside, so a light on it still shines both ways.
    """
    starts, edges = sight.outline_starts(), sight.edges
    outline = starts.cumsum() - 1
    inwards = (edges[:, 1] - edges[:, 0]) * 1j / length * touched
    shift = np.add.reduceat(inwards, starts.nonzero()[0]) * (np.bincount(outline) > 1)
    return sight._replace(edges=edges + _STEP_BACK * shift[outline, None])


def _under_sun(sight: Sight, sun: _Sun, radius: float, records: Column) -> tuple[Column, Column]:
    """Fills in each edge's shadow. Returns which edges shade the area, and which run backwards."""
    heading = sun.slant / abs(sun.slant)
    edges = sight.edges * heading.conjugate()  # the light now runs along x
    step, starts = edges[:, 1] - edges[:, 0], sight.outline_starts()
    facing = step.imag / np.maximum(np.abs(step), 1e-150)
    alone = starts & np.append(starts[1:], True)
    entering = (sight.rule == Rule.WALL) & ~(alone & (facing > 0))
    length = np.minimum(sight.height * abs(sun.slant), LONGEST_SUN_SHADOW)
    penumbra = length * sun.spread
    records[:, SOFTNESS], records[:, STRETCH] = penumbra, 0
    records[:, SWEEP] = length[:, None] * (heading.real, heading.imag)
    around = radius + 2 * penumbra
    blocking = (np.where(entering, -facing, facing) > _EDGE_ON - sun.spread) & (length > 0.01)
    blocking &= (edges.imag.min(axis=1) < around) & (edges.imag.max(axis=1) > -around)
    blocking &= (edges.real.min(axis=1) < radius) & (edges.real.max(axis=1) + length > -around)
    return blocking, entering


def _face_bounds(sight: Sight, outline: Rows) -> Column:
    """[edge, side]: a box around each edge's outline. A tile map's may go on without an edge."""
    starts, corners = sight.outline_starts().nonzero()[0], _numbers(sight.edges)[:, :2]
    bounds = np.hstack([np.minimum.reduceat(corners, starts), np.maximum.reduceat(corners, starts)])
    return np.where((sight.rule == Rule.TILED)[:, None], _ENDLESS, bounds[outline])


def _flipped(edges: Points, chosen: Column) -> Points:
    return np.where(chosen[:, None], edges[:, ::-1], edges)


def _numbers(edges: Points) -> Column:
    return np.ascontiguousarray(edges).view(np.float64)
