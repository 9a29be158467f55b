"""Where a model's nodes are at a moment of an animation."""

import math

import numpy as np

from render.scene.model_data import Channel, Floats, ModelAnimation, Nodes

_ALMOST_PARALLEL = 1 - 1e-6


def node_matrices(nodes: Nodes, animation: ModelAnimation | None, moment: float) -> Floats:
    """[node, 4, 4], into the model's space."""
    state = {motion: values.copy() for motion, values in nodes.rest.items()}
    for channel in animation.channels if animation else ():
        state[channel.motion][channel.node] = _sampled(channel, moment)
    matrices = np.tile(np.eye(4), (len(state["scale"]), 1, 1))
    matrices[:, :3, :3] = _turns(state["rotation"]) * state["scale"][:, None]
    matrices[:, :3, 3] = state["translation"]
    for node, matrix in nodes.matrices.items():
        matrices[node] = matrix
    for child, parent in nodes.links:
        matrices[child] = matrices[parent] @ matrices[child]
    return matrices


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


def _sampled(channel: Channel, moment: float) -> Floats:
    _, motion, interpolation, times, values = channel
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
    shares = 1 - t, t
    if motion == "rotation":
        cosine = float(start @ end)
        end = end if cosine >= 0 else -end  # the short way round
        if abs(cosine) < _ALMOST_PARALLEL:  # the result is normalised later
            angle = math.acos(abs(cosine))
            shares = math.sin((1 - t) * angle), math.sin(t * angle)
    return np.asarray(shares[0] * start + shares[1] * end)
