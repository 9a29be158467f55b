"""A model at one moment, as triangles in the entity's space."""

import math
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from render.art.models.motion import node_matrices, turn_of
from render.geometry import Box
from render.gpu import Buffer
from render.scene.fields import LARGEST
from render.scene.model_data import Floats, ModelData, ModelPart, Primitive
from render.scene.models import Model

_NEAREST = 0.05
"""As a share of the eye's distance: what an animation brings nearer grows no further."""
_MARGIN = 1e-4
"""Of its size, so that a sheet seen edge on still has a box."""
_indices: WeakKeyDictionary[Primitive, Buffer] = WeakKeyDictionary()
"""For all the poses that keep the order of its triangles."""


class PosedPart(NamedTuple):
    """A primitive, ready to be drawn."""

    primitive: Primitive
    vertices: NDArray[Any]
    """Positions are pixels with y up, nearness, and the divisor that perspective applied."""
    indices: Buffer


class Pose(NamedTuple):
    """The parts in the order in which to draw them, and where they lie."""

    parts: list[PosedPart]
    box: Box
    depths: tuple[float, float]
    """The farthest and the nearest."""


@np.errstate(all="ignore")
def pose_of(data: ModelData, model: Model, moment: float) -> Pose:
    """`moment` is in seconds of the model's animation."""
    view = np.eye(4)
    view[:3, :3] = turn_of(model.rotation) * model.unit
    matrices = view @ node_matrices(data, model.animation, moment)
    closeness = 0.0
    if model.perspective:
        closeness = math.sin(math.radians(model.perspective) / 2) / (_radius(data) * model.unit)
    parts = [_posed(part, matrices, closeness) for part in data.parts]
    extremes = np.array([_extremes(part.vertices) for part in parts])
    low, high = extremes[:, 0].min(axis=0), extremes[:, 1].max(axis=0)
    margin = _MARGIN * max((high - low).max(), _MARGIN)
    (left, bottom, far), (right, top, near) = (low - margin).tolist(), (high + margin).tolist()
    # What is seen through comes last, from back to front.
    blended = np.array([part.primitive.material.blended for part in parts])
    order = np.lexsort((extremes[:, :, 2].mean(axis=1) * blended, blended))
    return Pose([parts[index] for index in order], Box(left, -top, right, -bottom), (far, near))


@lru_cache(maxsize=4)
def _radius(data: ModelData) -> float:
    """How far it reaches from its origin at rest, in its own units."""
    matrices = node_matrices(data, None, 0)
    placed = (_posed(part, matrices, 0).vertices["aPosition"][:, :3] for part in data.parts)
    return max(_MARGIN, *(float(np.linalg.norm(each, axis=1).max()) for each in placed))


def _posed(part: ModelPart, matrices: Floats, closeness: float) -> PosedPart:
    """`closeness` is 1 over the eye's distance."""
    primitive, node, skin = part
    vertices, triangles = primitive.vertices.copy(), primitive.triangles
    positions, normals = vertices["aPosition"], vertices["aNormal"]
    if skin is None:
        matrix = matrices[node, :3]
        placed = positions @ matrix.T
        axes = matrix[:, :3] / max(np.abs(matrix[:, :3]).max(), 1e-30)
        # Cofactors keep normals upright under any scale, even one of 0.
        cofactors = np.cross(axes[[1, 2, 0]], axes[[2, 0, 1]])
        if axes[0] @ cofactors[0] < 0:  # a mirror turns triangles inside out
            cofactors, triangles = -cofactors, triangles[:, ::-1]
        normals[:] = normals @ cofactors.T
    else:
        assert primitive.joints is not None and primitive.weights is not None
        bones = (matrices[skin.joints] @ skin.inverse_binds)[:, :3].astype(np.float32)
        influences = bones.reshape(-1, 12).take(primitive.joints, axis=0)
        own = (primitive.weights[:, None] @ influences).reshape(-1, 3, 4)
        placed = np.einsum("vij,vj->vi", own, positions)
        normals[:] = np.einsum("vij,vj->vi", own[..., :3], normals) / np.abs(bones[..., :3]).max()
    if closeness:
        positions[:, 3] = np.fmin(np.fmax(1 - closeness * placed[:, 2], _NEAREST), LARGEST)
        placed /= positions[:, 3:]
    positions[:, :3] = np.fmin(np.fmax(placed, -LARGEST), LARGEST)  # also in place of NaN
    if primitive.material.blended:
        triangles = triangles[positions[:, 2][triangles].sum(axis=1).argsort(kind="stable")]
    if triangles is not primitive.triangles:
        return PosedPart(primitive, vertices, Buffer(np.ascontiguousarray(triangles)))
    if primitive not in _indices:
        _indices[primitive] = Buffer(np.ascontiguousarray(triangles))
    return PosedPart(primitive, vertices, _indices[primitive])


def _extremes(vertices: NDArray[Any]) -> tuple[Floats, Floats]:
    columns = np.ascontiguousarray(vertices["aPosition"][:, :3].T, float)
    return columns.min(axis=1), columns.max(axis=1)
