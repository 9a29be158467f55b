"""A mesh's primitives, as vertices and triangles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from assets.readers.gltf.contents import Contents
from assets.readers.gltf.materials import Finish
from render.scene import MultiplaneError
from render.scene.model_data import VERTEX, Indices, Primitive

TRIANGLES, STRIP, FAN = 4, 5, 6


def size_of(contents: Contents, source: Any) -> int:
    """Its vertices or its triangles, whichever are more, before any is read."""
    vertices = corners = contents.item("accessors", source.attributes.POSITION).count
    if source.indices is not None:
        corners = contents.item("accessors", source.indices).count
    return int(max(vertices, corners // 3 if source.mode == TRIANGLES else corners))


@np.errstate(all="ignore")
def read_primitive(contents: Contents, source: Any, finish: Finish) -> Primitive | None:
    """None if it has no whole triangle."""
    positions = contents.numbers(source.attributes.POSITION, 3)

    def attribute(name: str, *widths: int) -> NDArray[Any] | None:
        if (index := getattr(source.attributes, name, None)) is None:
            return None
        if len(values := contents.numbers(index, *widths)) != len(positions):
            raise MultiplaneError(f"accessors[{index}] is not as long as its mesh's positions")
        return values

    triangles = _triangles(contents, source, len(positions))
    if not len(triangles):
        return None
    # Only the vertices in use count towards its bounds. Flat faces share none.
    kept, corners = triangles.ravel(), np.arange(triangles.size)
    if (normals := attribute("NORMAL", 3)) is not None:
        kept, corners = np.unique(kept, return_inverse=True)
    vertices = np.zeros(len(kept), VERTEX)
    vertices["aPosition"][:, :3], vertices["aPosition"][:, 3] = positions[kept], 1
    if normals is None:
        a, b, c = positions[triangles.T].astype(float)
        faces = np.cross(b - a, c - a)
        lengths = np.maximum(np.linalg.norm(faces, axis=1, keepdims=True), 1e-300)
        vertices["aNormal"] = (faces / lengths).repeat(3, axis=0)
    else:
        vertices["aNormal"] = normals[kept]
    vertices["aColor"] = finish.color
    if (colors := attribute("COLOR_0", 3, 4)) is not None:
        vertices["aColor"][:, : colors.shape[1]] *= colors[kept]
    for field, (name, matrix) in finish.uvs.items():
        if (uvs := attribute(name, 2)) is not None:
            vertices[field] = uvs[kept] @ matrix[:, :2].T + matrix[:, 2]
    sets = [(attribute(f"JOINTS_{n}", 4), attribute(f"WEIGHTS_{n}", 4)) for n in (0, 1)]
    influences = [(j[kept], w[kept]) for j, w in sets if j is not None and w is not None]
    joints = weights = None
    if influences:
        joints, weights = (np.hstack(columns) for columns in zip(*influences, strict=True))
        weights = weights.astype(np.float32)
        weights[weights.sum(axis=1) <= 0, 0] = 1
        weights /= weights.sum(axis=1, keepdims=True)
        joints = np.where(weights != 0, joints, 0).astype(np.uint16)
    indices = corners.astype(np.uint32).reshape(-1, 3)
    return Primitive(vertices, indices, finish.material, joints, weights)


def _triangles(contents: Contents, source: Any, vertex_count: int) -> Indices:
    indices = np.arange(vertex_count)
    if source.indices is not None:
        indices = contents.numbers(source.indices, 1)[:, 0]
        if indices.dtype.kind != "u" or indices.max() >= vertex_count:
            raise MultiplaneError(f"accessors[{source.indices}] names vertices that are not there")
    if source.mode == TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(indices) - 2)
    if source.mode == FAN:
        return indices[np.column_stack([0 * first, first + 1, first + 2])]
    return indices[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
