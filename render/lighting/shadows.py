"""The triangles over which lights shine."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from render.ecs.rows import Column, Rows, ranges
from render.lighting.edges import Points
from render.lighting.fans import DISC, triangles
from render.lighting.occluders import Occluders
from render.lighting.sweep import sweep, within_reach
from render.lighting.table import extent

MIN_SOFT_EYES, MAX_SOFT_EYES = 12, 32
_EDGES_AT_ONCE = 50_000
"""Bounds the memory of one sweep."""
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


@dataclass(slots=True, eq=False)
class Mesh:
    """One visibility polygon for each eye of a light. Each carries an equal share of its power."""

    corners: Points
    """[vertex, 2]: from the light's place, and from the point whose falloff it takes."""
    polygons: int


@dataclass(slots=True)
class Work:
    built: int = 0
    """Lights whose shadows were computed."""
    considered: int = 0
    """Edges that went into that."""
    culled: int = 0
    """Edges that did not: too far from the light, or facing the wrong way."""


def open_mesh(lamp: np.void) -> Mesh:
    """Of a light that nothing blocks."""
    return _open_mesh(float(lamp["radius"]), complex(lamp["span"]), int(lamp["samples"]))


def shadow_boxes(lamps: Column) -> Column:
    """[edge, lamp]: an occluder outside these changes nothing."""
    place, reach = lamps["place"], extent(lamps) + lamps["softness"]
    return np.array(
        [place.real - reach, place.imag - reach, place.real + reach, place.imag + reach]
    )


def cast(lamps: Column, rows: Rows, occluders: Occluders, work: Work) -> list[Mesh]:
    """The mesh of each light among its occluders."""
    light, piece = occluders.near(shadow_boxes(lamps), lamps["plane"], rows)
    piece_counts = np.bincount(light, minlength=len(lamps))
    blocked = np.flatnonzero(piece_counts)
    work.built += len(lamps)
    work.culled += occluders.edge_count * (len(lamps) - len(blocked))
    meshes: dict[int, Mesh] = {}
    if len(blocked):
        shaded = lamps.take(blocked)
        shapes = (shaded[name].tolist() for name in ("span", "samples", "softness"))
        eyes = list(map(_eyes, *shapes))
        eye_counts = np.array([len(own) for own in eyes])
        offsets, sources = np.concatenate(eyes).T
        owner = np.arange(len(blocked)).repeat(eye_counts)
        reach = (shaded["radius"] + shaded["softness"])[owner]
        firsts = (np.cumsum(piece_counts) - piece_counts)[blocked][owner]
        counts = piece_counts[blocked][owner]
        pairs = np.arange(len(owner)).repeat(counts), piece[ranges(firsts, counts)]
        corners, eye, considered = _fans(shaded["place"][owner] + offsets, reach, pairs, occluders)
        from_light = corners * reach[eye, None] + offsets[eye, None]
        vertices = np.stack([from_light, from_light - sources[eye, None]], axis=2).reshape(-1, 2)
        cuts = (3 * eye.searchsorted(np.append(0, np.cumsum(eye_counts)))).tolist()
        for index, (start, stop), own in zip(blocked.tolist(), pairwise(cuts), eyes, strict=True):
            meshes[index] = Mesh(vertices[start:stop].copy(), len(own))
        work.considered += considered
        work.culled += occluders.edge_count * len(owner) - considered
    return [meshes.get(index) or open_mesh(lamps[index]) for index in range(len(lamps))]


def _fans(
    places: Points, reach: Column, pairs: tuple[Rows, Rows], occluders: Occluders
) -> tuple[Points, Rows, int]:
    """Triangles, the eye of each, and how many edges were swept."""
    eye, piece = pairs
    load = np.cumsum(np.bincount(eye, occluders.edge_counts(piece), len(places))) // _EDGES_AT_ONCE
    cuts = [0, *(np.flatnonzero(load[1:] != load[:-1]) + 1).tolist(), len(places)]
    corners, eyes, considered = [], [], 0
    for first, stop in pairwise(cuts):
        batch = slice(*eye.searchsorted((first, stop)))
        sight = occluders.seen_from(places[first:stop], eye[batch] - first, piece[batch])
        sight = within_reach(sight, reach[first:stop])
        found, seen_by = triangles(sweep(sight, stop - first))
        corners.append(found)
        eyes.append(seen_by + first)
        considered += len(sight.eye)
    return np.concatenate(corners), np.concatenate(eyes), considered


def _sources(span: complex, samples: int) -> Points:
    """The middles of equal parts of an area light's strip."""
    return np.asarray(span * ((np.arange(samples) + 0.5) / samples - 0.5))


@lru_cache(maxsize=256)
def _eyes(span: complex, samples: float, softness: float) -> Points:
    """[eye, 2]: where it looks from, and the source that it stands for. Soft ones fill a disc."""
    wanted = min(MIN_SOFT_EYES + 2 * softness, MAX_SOFT_EYES)
    each = 2 * math.ceil(wanted / samples / 2) if softness else 1
    sources = _sources(span, int(samples)).repeat(each)
    spread = np.zeros(len(sources), complex)
    if softness:
        # In opposite pairs, so that the middle of a penumbra is where the hard edge would be.
        turns = np.arange(len(sources) // 2).reshape(each // 2, -1).T.ravel()
        spiral = np.sqrt((turns + 0.5) / len(turns)) * np.exp(1j * _GOLDEN_ANGLE * turns)
        spread = softness * np.stack([spiral, -spiral], axis=1).ravel()
    return np.stack([sources + spread, sources], axis=1)


@lru_cache(maxsize=256)
def _open_mesh(radius: float, span: complex, samples: int) -> Mesh:
    disc = np.tile(DISC * radius, samples)
    return Mesh(np.stack([disc + _sources(span, samples).repeat(len(DISC)), disc], 1), samples)
