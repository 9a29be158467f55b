"""What each entity inherits: its matrix in the layer, its colour and whether it shows."""

from collections.abc import Mapping

import numpy as np

from render.ecs.hierarchy import NO_PARENT, Hierarchy
from render.ecs.rows import Column, Rows, as_index, grown

AXIS_FIELDS = ("rotation", "scale", "skew")
TRANSFORM_FIELDS = ("position", *AXIS_FIELDS)
"""In the order that `local_matrices` takes them."""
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
        self.shifts: dict[int, tuple[float, float]] = {}
        """By row: what pins and scroll areas add to positions."""
        self._shift: Column = np.empty((0, 2))
        """The same, as a column."""

    def grow(self, capacity: int) -> None:
        self.matrix = grown(self.matrix, capacity, axis=1)
        self.color = grown(self.color, capacity)
        self.shown = grown(self.shown, capacity)
        self._shift = grown(self._shift, capacity)

    def shift(self, shifts: dict[int, tuple[float, float]]) -> None:
        self._shift[list(self.shifts)] = 0
        self._shift[list(shifts)] = np.reshape(list(shifts.values()), (-1, 2))
        self.shifts = shifts

    @overflow_allowed
    def update_matrices(
        self, rows: Rows, tree: Hierarchy, fields: Mapping[str, Column], turned: bool
    ) -> None:
        """Unless `turned`, only positions have changed, and the axes are left as they are."""
        levels = tree.levels(rows)
        at = as_index(levels[0] if len(levels) == 1 else np.concatenate(levels))
        position = fields["position"][at]
        if self.shifts:
            position = position + self._shift[at]
        if turned:
            own = local_matrices(position, *[fields[name][at] for name in AXIS_FIELDS])
        else:
            own = position.T
        parents, placed, stop = tree.parent[at], self.matrix[-len(own) :], 0
        for level in levels:  # only this part must wait for the level above
            start, stop = stop, stop + len(level)
            local = own[:, start:stop]
            if parents.item(start) != NO_PARENT:
                local = multiplied(self.matrix.take(parents[start:stop], axis=1), local)
            placed[:, at if len(levels) == 1 else as_index(level)] = local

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


def local_matrices(position: Column, rotation: Column, scale: Column, skew: Column) -> Column:
    """[coefficient, entity]: scale, then skew, then rotate, then move."""
    matrices = np.empty((6, len(rotation)))
    angle = rotation * (np.pi / 180)
    np.cos(angle, out=matrices[3])
    np.sin(angle, out=matrices[1])
    matrices[0] = matrices[3]
    np.negative(matrices[1], out=matrices[2])
    if np.count_nonzero(skew):
        angle += skew * (np.pi / 180)
        matrices[2], matrices[3] = -np.sin(angle), np.cos(angle)
    matrices[:2] *= scale[:, 0]
    matrices[2:4] *= scale[:, 1]
    matrices[4:] = position.T
    return matrices


def decomposed(local: Column, rotation: Column, scale: Column) -> dict[str, Column]:
    """The transform fields that give these matrices, as near the present ones as may be."""
    a, b, c, d = local[:4]
    width, height, determinant = np.hypot(a, b), np.hypot(c, d), a * d - b * c
    height = np.where(determinant < 0, -height, height)
    angle = np.degrees(np.where(width > 0, np.arctan2(b, a), np.arctan2(-c, d)))
    angle = np.where((width == 0) & (height == 0), rotation, angle)
    lean = (a * c + b * d) * np.where(determinant < 0, 1, -1)
    # A plain turn keeps the signs of the scale. Only a mirroring may choose which one flips.
    mirrored = determinant * scale[:, 0] * scale[:, 1] < 0
    nearer_negated = np.abs(_wrapped(angle - rotation)) > 90
    negated = np.where(mirrored, nearer_negated, scale[:, 0] < 0)
    return {
        "position": local[4:].T,
        "rotation": rotation + _wrapped(angle + 180 * negated - rotation),
        "scale": np.stack([width, height], 1) * np.where(negated, -1, 1)[:, None],
        "skew": np.degrees(np.arctan2(lean, np.abs(determinant))).round(9) + 0.0,
    }


def _wrapped(degrees: Column) -> Column:
    wrapped: Column = 180 - (180 - degrees) % 360
    return wrapped


def multiplied(outer: Column, inner: Column) -> Column:
    """`outer` after `inner`, both [coefficient, entity]; either may hold one entity for all.

    Given only the last two coefficients of `inner`, its origin, it returns those.
    """
    columns = inner.reshape(len(inner) // 2, 2, 1, -1)
    product = outer[:2] * columns[:, 0] + outer[2:4] * columns[:, 1]
    product[-1] += outer[4:]
    return product.reshape(len(inner), -1)  # type: ignore[no-any-return]
