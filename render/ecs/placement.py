"""What each entity inherits: its matrix in the layer, its colour and whether it shows."""

from collections.abc import Mapping

import numpy as np

from render.ecs.hierarchy import NO_PARENT, Hierarchy
from render.ecs.rows import Column, Rows, as_index, grown

TRANSFORM_FIELDS = frozenset({"position", "rotation", "scale"})
APPEARANCE_FIELDS = frozenset({"visible", "alpha", "tint"})
overflow_allowed = np.errstate(over="ignore", invalid="ignore", divide="ignore")
"""Nested extreme scales overflow. What they place is then infinite, and is not drawn."""


class Placement:
    """The matrix, colour and visibility that each row has under its ancestors."""

    def __init__(self) -> None:
        self.matrix: Column = np.empty((6, 0))
        """[coefficient, row], in the order of `Affine`."""
        self.color: Column = np.empty((0, 4), np.float32)
        """Tint and alpha, premultiplied. The layer's own are left out."""
        self.shown: Column = np.empty(0, bool)

    def grow(self, capacity: int) -> None:
        self.matrix = grown(self.matrix, capacity, axis=1)
        self.color = grown(self.color, capacity)
        self.shown = grown(self.shown, capacity)

    @overflow_allowed
    def update_matrices(self, rows: Rows, tree: Hierarchy, fields: Mapping[str, Column]) -> None:
        for level in tree.levels(rows):
            at = as_index(level)
            local = local_matrices(
                fields["position"][at], fields["rotation"][at], fields["scale"][at]
            )
            if tree.parent[level[0]] != NO_PARENT:
                local = multiplied(self.matrix[:, tree.parent[at]], local)
            self.matrix[:, at] = local

    def update_appearance(self, rows: Rows, tree: Hierarchy, fields: Mapping[str, Column]) -> None:
        for level in tree.levels(rows):
            at = as_index(level)
            color, shown = fields["tint"][at].astype(np.float32), fields["visible"][at]
            color[:, 3] *= fields["alpha"][at]
            color[:, :3] *= color[:, 3:]
            if tree.parent[level[0]] != NO_PARENT:
                color *= self.color[tree.parent[at]]
                shown = shown & self.shown[tree.parent[at]]
            self.color[at], self.shown[at] = color, shown


def local_matrices(position: Column, rotation: Column, scale: Column) -> Column:
    """[coefficient, entity]: scale, then rotate, then move."""
    matrices = np.empty((6, len(rotation)))
    angle = rotation * (np.pi / 180)
    np.cos(angle, out=matrices[3])
    np.sin(angle, out=matrices[1])
    matrices[0] = matrices[3]
    np.negative(matrices[1], out=matrices[2])
    matrices[:2] *= scale[:, 0]
    matrices[2:4] *= scale[:, 1]
    matrices[4:] = position.T
    return matrices


def multiplied(outer: Column, inner: Column) -> Column:
    """`outer` after `inner`, both [coefficient, entity]; either may hold one entity for all."""
    columns = inner.reshape(3, 2, 1, -1)
    product = outer[:2] * columns[:, 0] + outer[2:4] * columns[:, 1]
    product[2] += outer[4:]
    return product.reshape(6, -1)  # type: ignore[no-any-return]
