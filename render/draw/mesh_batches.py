"""A mesh as vertex data, which is worked out once and lives as long as the mesh."""

import math
import weakref
from typing import Any

import numpy as np

from render.art.atlas import Atlas
from render.art.drawable import Floats, Triangles
from render.art.pictures import Picture

_VERTEX = np.dtype([("aPosition", "2f4"), ("aUv", "2f4"), ("aColor", "4f4")])
_RIM_VERTEX = np.dtype([*_VERTEX.descr, ("aInward", "3f4"), ("aAlong", "2f4")])


class MeshBatch:
    """Vertices for triangle.vert, and the level of the mesh's picture."""

    def __init__(self, part: Triangles) -> None:
        self.made_from = _contents(part)
        columns = np.hstack(part[1:4], dtype=np.float32)
        self.vertices: Any = columns.view(_VERTEX)[:, 0]
        self.with_rim: Any = None
        if rim := part.rim:
            columns = np.hstack([columns[rim.order], rim.inward, rim.along], dtype=np.float32)
            self.with_rim = columns.view(_RIM_VERTEX)[:, 0]
        self._area, self._uv_area = _area(part.positions), _area(part.uvs)
        self._level = 0
        self._level_for: object = None

    def level(
        self, atlas: Atlas, picture: Picture, growth: float, smooth: bool, mipmaps: bool
    ) -> int:
        """One serves the whole mesh: that of its average triangle. `growth` is of its area."""
        asked = picture, growth, smooth, mipmaps, atlas.rough
        if asked != self._level_for or atlas.rough:
            width, height = picture.box.size
            side = math.sqrt(self._area * growth / max(self._uv_area * width * height, 1e-9))
            sides = np.array([[width * side], [height * side]])
            self._level = atlas.levels(np.array([picture.id]), sides, smooth, mipmaps).item()
            self._level_for = asked
        return self._level


_batches: dict[int, MeshBatch] = {}
"""By the identity of a mesh's positions."""


def mesh_batch(part: Triangles) -> MeshBatch:
    """Contents are compared too, since a plugin's drawable may share its arrays or change them."""
    batch = _batches.get(key := id(part.positions))
    if batch is None:
        weakref.finalize(part.positions, _batches.pop, key).atexit = False
    if batch is None or batch.made_from != _contents(part):
        batch = _batches[key] = MeshBatch(part)
    return batch


def _contents(part: Triangles) -> tuple[bytes, bytes, bytes, int]:
    return part.positions.tobytes(), part.uvs.tobytes(), part.colors.tobytes(), id(part.rim)


def _area(points: Floats) -> float:
    first, second = points[1::3] - points[::3], points[2::3] - points[::3]
    return float(np.abs(first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]).sum()) / 2
