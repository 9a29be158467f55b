"""The visibility query: what an eye sees past the edges around it, by an angular sweep.

Rays through the ends of the edges cut the view into sectors. Within a sector, the edges that span
it lie in one order, so walking outwards through them tells which stretches are lit. Where two edges
cross, the sector is cut there and the sweep is done again.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from render.ecs.rows import Column, Rows, distinct, ranges
from render.lighting.edges import Edges, Points, cross

RIM_CORNERS = 16
RIM = 1 / math.cos(math.pi / RIM_CORNERS)
"""Where nothing blocks the view, it ends at this many times the reach, clear of the circle."""
_TURN = 1 << 26
"""Angles are whole numbers, so that edges with a common corner meet on one ray."""
_RIM_ANGLES = np.arange(RIM_CORNERS) * (_TURN // RIM_CORNERS)
_MAX_ROUNDS = 10


class Rule(IntEnum):
    """How an edge blocks light."""

    WALL = 0
    """From either side."""
    CONVEX = 1
    """On the way out of its outline, which the ray cannot enter again."""
    CONCAVE = 2
    """From the way out until the ray enters the same outline again."""
    TRACED = 3
    """As concave, but light that starts inside gets out: a lantern in a drawn hand shines."""
    TILED = 4
    """As traced, for an outline that comes in open pieces."""


class Sight(NamedTuple):
    """Edges, each paired with an eye and seen from it."""

    eye: Rows
    edges: Edges
    rule: Column
    owner: Rows
    """Equal for the edges of one outline."""
    height: Column
    """Of each edge's occluder; infinite if it has none."""

    def outline_starts(self) -> Column:
        """Whether each edge is the first of an outline, as one eye sees it."""
        return _differs(self.eye) | _differs(self.owner)

    def take(self, chosen: Column) -> "Sight":
        return Sight._make(column[chosen] for column in self)


class Wedges(NamedTuple):
    """Lit stretches between two rays. Those that start at an eye come first, in clockwise order."""

    eye: Rows
    rays: Rows
    """[first or last, wedge]: indices into `directions`."""
    near: Column
    far: Column
    """[first or last, wedge]: distances along those rays, as a share of the eye's reach."""
    directions: Points


def within_reach(sight: Sight, reach: Column) -> Sight:
    """The edges that can block anything, cut to the eye's reach and measured in units of it."""
    start, end = (sight.edges / reach[sight.eye, None]).T
    step, turn = end - start, cross(start, end)
    squared = np.maximum(step.real**2 + step.imag**2, 1e-300)
    middle = -(start * step.conj()).real / squared
    half = np.sqrt(np.maximum(squared - turn**2, 0)) / squared
    first, last = np.maximum(middle - half, 0), np.minimum(middle + half, 1)
    facing = np.where(sight.rule == Rule.CONVEX, turn, np.abs(turn))
    kept = np.flatnonzero((first < last) & (facing > 1e-9 * np.sqrt(squared)))
    along = np.stack([first[kept], last[kept]], axis=1)
    edges = start[kept, None] * (1 - along) + end[kept, None] * along
    return sight.take(kept)._replace(edges=edges)


def sweep(sight: Sight, eyes: int) -> Wedges:
    """`sight` comes from `within_reach`."""
    start, end = sight.edges.T
    turn = cross(start, end)
    leaving = turn > 0
    # An edge lies at 1 / (direction · normal) along a ray.
    normals = np.append((end - start).conj() * 1j / turn, 0)
    angles = _whole(np.angle(sight.edges)) % _TURN + sight.eye[:, None] * _TURN
    angles = np.where(leaving[:, None], angles, angles[:, ::-1])
    rays = np.append(angles, np.arange(eyes)[:, None] * _TURN + _RIM_ANGLES)
    for _ in range(_MAX_ROUNDS):
        sectors = _Sectors(distinct(rays), eyes)
        hits = _Hits(sectors, sight, angles, normals, leaving)
        crossings = hits.crossings()
        if not len(crossings):
            break
        rays = np.append(sectors.angles, crossings)
    return _wedges(sectors, hits, normals)


def polygon(wedges: Wedges) -> Points:
    """The corners of what the one eye of these wedges sees, in units of its reach."""
    corners = (wedges.directions[wedges.rays] * wedges.far).T[~wedges.near.any(axis=0)].ravel()
    return np.asarray(corners[np.abs(corners - np.roll(corners, 1)) > 1e-7])


def _whole(radians: Column) -> Rows:
    return np.asarray(np.rint(radians * (_TURN / math.tau)), np.intp)


class _Sectors:
    """Sector i lies between ray i and the next ray of the same eye."""

    def __init__(self, angles: Rows, eyes: int) -> None:
        self.angles = angles
        self.starts = angles.searchsorted(np.arange(eyes + 1) * _TURN)
        self.next = np.arange(1, len(angles) + 1)
        self.next[self.starts[1:] - 1] = self.starts[:-1]
        self.directions: Points = np.exp((angles % _TURN) * (1j * math.tau / _TURN))

    def spanned(self, angles: Rows, eye: Rows) -> tuple[Rows, Rows]:
        """Each pair of a sector and an edge that spans it."""
        first, last = self.angles.searchsorted(angles).T
        stop = self.starts[eye + 1]
        around = stop - self.starts[eye]
        # Rounding may turn an edge that is seen end on into nearly a whole turn.
        seen = (angles[:, 1] - angles[:, 0]) % _TURN < _TURN * 3 // 4
        counts = (last - first) % around * seen
        edge, sector = np.arange(len(eye)).repeat(counts), ranges(first, counts)
        return sector - (sector >= stop[edge]) * around[edge], edge


class _Hits:
    """Where light ends or begins again in each sector, from the eye outwards."""

    def __init__(
        self, sectors: _Sectors, sight: Sight, angles: Rows, normals: Points, leaving: Column
    ) -> None:
        self._sectors = sectors
        sector, edge = sectors.spanned(angles, sight.eye)
        nearness = (
            sectors.directions[np.array([sector, sectors.next[sector]])] * normals[edge]
        ).real
        order = np.argsort(sector + 1 / (2 + np.maximum(nearness.sum(axis=0), 0)))
        change = np.ones(len(order), np.intp)
        if (sight.rule >= Rule.CONCAVE).any():
            change = _changes(sector[order], edge[order], sight, leaving)
            order, change = order[change != 0], change[change != 0]
        self.sector, self.edge, self._nearness = sector[order], edge[order], nearness[:, order]
        self.first = _differs(self.sector)
        self._final = sight.rule[self.edge] < Rule.CONCAVE
        self.blockers = self._so_far(change)
        """How many outlines shade what lies just beyond each hit."""

    def crossings(self) -> Rows:
        """The angles at which hits that matter change their order."""
        matters = self._so_far(self._final) == self._final
        before = np.maximum.accumulate(matters * np.arange(len(matters)))[:-1]
        gaps = self._nearness[:, before] - self._nearness[:, 1:]
        crossed = np.flatnonzero((gaps[0] * gaps[1] < 0) & ~self.first[1:])
        if not len(crossed):
            return crossed
        sectors, sector = self._sectors, self.sector[crossed + 1]
        spread = sectors.directions[sectors.next[sector]] / sectors.directions[sector]
        share = gaps[0, crossed] / (gaps[0, crossed] - gaps[1, crossed])
        offset, width = _whole(np.angle([1 - share + spread * share, spread]))
        return np.compress((offset > 2) & (offset < width - 2), sectors.angles[sector] + offset)

    def _so_far(self, values: Column) -> Rows:
        """Running sums that start again in each sector."""
        total = np.cumsum(values)
        starts = np.maximum.accumulate(self.first * np.arange(len(values)))
        return np.asarray(total - (total - values)[starts])


def _changes(sector: Rows, edge: Rows, sight: Sight, leaving: Column) -> Rows:
    """For hits in order: 1 where an outline begins to shade, and -1 where its face is met again."""
    change = np.ones(len(edge), np.intp)
    hits = np.flatnonzero(sight.rule[edge] >= Rule.CONCAVE)
    hits = hits[np.argsort(sight.owner[edge[hits]], kind="stable")]
    edge = edge[hits]
    first = _differs(sector[hits]) | _differs(sight.owner[edge])
    shades = leaving[edge] & ~(first & (sight.rule[edge] >= Rule.TRACED))
    change[hits] = shades.astype(np.intp) - (~leaving[edge] & ~first & np.roll(shades, 1))
    return change


def _differs(values: Column) -> Column:
    """From the value before."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def _wedges(sectors: _Sectors, hits: _Hits, normals: Points) -> Wedges:
    count = len(sectors.angles)
    sector, near, far = np.arange(count), np.full(count, -1), np.full(count, -1)
    far[hits.sector[hits.first]] = hits.edge[hits.first]
    if len(faces := np.flatnonzero(hits.blockers == 0)):
        faces = faces[np.argsort(hits.edge[faces], kind="stable")]
        beyond = np.append(np.where(hits.first, -1, hits.edge)[1:], -1)
        sector = np.append(sector, hits.sector[faces])
        near, far = np.append(near, hits.edge[faces]), np.append(far, beyond[faces])
    # Neighbours between the same two edges are one wedge.
    begins = _differs(near) | _differs(far) | (far < 0) | _differs(sector - np.arange(len(sector)))
    first = np.flatnonzero(begins)
    last = np.append(first[1:], len(sector)) - 1
    rays = np.array([sector[first], sectors.next[sector[last]]])
    ends = np.array([near[first], far[first]])[:, None]
    inner, outer = 1 / np.maximum((sectors.directions[rays] * normals[ends]).real, 1 / RIM)
    inner *= ends[0] >= 0
    eye = sectors.angles[rays[0]] // _TURN
    return Wedges(eye, rays, inner, np.maximum(inner, outer), sectors.directions)
