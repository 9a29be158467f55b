"""Where a model's nodes are at a moment of an animation."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from render.scene.model_data import Floats, Indices, ModelData, Motion

_ALMOST_PARALLEL = 1 - 1e-6


class _Track(NamedTuple):
    """Channels that differ only in their node and their values."""

    nodes: Indices
    motion: Motion
    interpolation: str
    times: Floats
    values: Floats
    """[key, 1 or 3, node, component], as in a `Channel`."""


_known_tracks: WeakKeyDictionary[ModelData, dict[str, list[_Track]]] = WeakKeyDictionary()


def node_matrices(data: ModelData, animation: str | None, moment: float) -> Floats:
    """[node, 4, 4], into the model's space. It is at rest in an animation that it lacks."""
    nodes = data.nodes
    state = {motion: values.copy() for motion, values in nodes.rest.items()}
    for track in _tracks(data, animation):
        state[track.motion][track.nodes] = _sampled(track, moment)
    matrices = np.tile(np.eye(4), (len(state["scale"]), 1, 1))
    matrices[:, :3, :3] = _turns(state["rotation"]) * state["scale"][:, None]
    matrices[:, :3, 3] = state["translation"]
    for node, matrix in nodes.matrices.items():
        matrices[node] = matrix
    for child, parent in nodes.links:
        matrices[child] = matrices[parent] @ matrices[child]
    return matrices


@lru_cache(maxsize=64)
def turn_of(degrees: tuple[float, float, float]) -> Floats:
    """The 3×3 matrix of a model's `rotation`."""
    halves = np.radians(degrees) / 2
    x, y, z = _turns(np.column_stack([np.diag(np.sin(halves)), np.cos(halves)]))
    return np.asarray(x @ y @ z)


def _turns(quaternions: Floats) -> Floats:
    lengths = np.linalg.norm(quaternions, axis=1, keepdims=True)
    x, y, z, w = (quaternions / np.maximum(lengths, 1e-12)).T
    halves = [
        [-y * y - z * z, x * y - z * w, x * z + y * w],
        [x * y + z * w, -x * x - z * z, y * z - x * w],
        [x * z - y * w, y * z + x * w, -x * x - y * y],
    ]
    return np.asarray(np.eye(3) + 2 * np.transpose(halves, (2, 0, 1)))


def _tracks(data: ModelData, animation: str | None) -> list[_Track]:
    if animation is None or animation not in data.animations:
        return []
    known = _known_tracks.setdefault(data, {})
    if animation not in known:
        alike = defaultdict(list)
        # Of two channels for one motion of one node, the later counts.
        for each in {(c.node, c.motion): c for c in data.animations[animation].channels}.values():
            alike[each.motion, each.interpolation, each.times.tobytes()].append(each)
        known[animation] = [
            _Track(
                np.array([each.node for each in channels]),
                *channels[0][1:4],
                np.stack([each.values for each in channels], axis=2),
            )
            for channels in alike.values()
        ]
    return known[animation]


def _sampled(track: _Track, moment: float) -> Floats:
    """[node, component]"""
    _, motion, interpolation, times, values = track
    key = int(times.searchsorted(moment, "right")) - 1
    if not 0 <= key < len(times) - 1 or interpolation == "STEP":
        return np.asarray(values[max(key, 0), values.shape[1] // 2])
    span = float(times[key + 1] - times[key])
    t = (moment - float(times[key])) / span
    if interpolation == "CUBICSPLINE":
        (_, start, leaving), (arriving, end, _) = values[key : key + 2]
        tangents = span * t * (1 - t) * ((1 - t) * leaving - t * arriving)
        return np.asarray(start + t * t * (3 - 2 * t) * (end - start) + tangents)
    start, end = values[key : key + 2, 0]
    if motion != "rotation":
        return np.asarray((1 - t) * start + t * end)
    cosine = np.einsum("nc,nc->n", start, end)[:, None].astype(float)
    # The result is normalised later, so a tiny angle gives shares of 1 - t and t.
    angle = np.arccos(np.minimum(np.abs(cosine), _ALMOST_PARALLEL))
    short_way = np.copysign(np.sin(t * angle), cosine + 0.0)
    return np.asarray(np.sin((1 - t) * angle) * start + short_way * end)
