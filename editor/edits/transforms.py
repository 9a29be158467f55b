"""Moving, turning and scaling entities in their layer's space, whatever their parents do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from editor.target import Target
from render.ecs import Block, World
from render.ecs.hierarchy import NO_PARENT
from render.ecs.placement import local_matrices, multiplied
from render.ecs.rows import Column, Rows
from render.geometry import IDENTITY, Affine

if TYPE_CHECKING:
    from editor.document import Document

DIGITS = 9
"""Results are rounded to this many decimals, so that matrix noise stays out of files."""


def layer_matrices(world: World, rows: Rows) -> Column:
    """[coefficient, entity] from authored values. `NO_PARENT` gives the identity."""
    matrices = np.tile(as_column(IDENTITY), len(rows))
    at, fields = np.flatnonzero(rows != NO_PARENT), world.authored
    rows = rows[at]
    while len(rows):
        local = local_matrices(
            fields["position"][rows], fields["rotation"][rows], fields["scale"][rows]
        )
        matrices[:, at] = multiplied(local, matrices[:, at])
        rows = world.tree.parent[rows]
        at, rows = at[rows != NO_PARENT], rows[rows != NO_PARENT]
    return matrices


def inverted(matrices: Column) -> Column:
    """A matrix that flattens the plane is taken as only moving it."""
    a, b, c, d, tx, ty = matrices
    flat = np.abs(a * d - b * c) < 1e-18
    a, b, c, d = (np.where(flat, unit, x) for unit, x in zip(IDENTITY, (a, b, c, d), strict=False))
    inverse: Column = np.stack([d, -b, -c, a, c * ty - d * tx, b * tx - a * ty]) / (a * d - b * c)
    return inverse


class Carry:
    """Entities with the transforms that they had at its making, for placing again and again."""

    def __init__(self, document: "Document", rows: Rows) -> None:
        world = document.world
        self._document, self.rows = document, rows
        self.target = Target.entities(world.ids[rows].tolist())
        self.start = {
            name: world.authored[name][rows] for name in ("position", "rotation", "scale")
        }
        self._local = local_matrices(*self.start.values())
        parents = layer_matrices(world, world.tree.parent[rows])
        self.matrices = multiplied(parents, self._local)
        """In layer space, at the start."""
        self._to_parent = inverted(parents)

    def place(self, matrices: Column, label: str) -> None:
        """Give them these layer-space matrices, as nearly as a transform without skew can."""
        document, start = self._document, self.start
        local = multiplied(self._to_parent, matrices)
        new = start | {"position": local[4:].T}
        if np.abs(local[:4] - self._local[:4]).max(initial=0) > 1e-10:
            new["rotation"], new["scale"] = _decomposed(local, start["rotation"], start["scale"])
        with document.transaction(label):
            for name, cells in new.items():
                unmoved = np.abs(cells - start[name]) < 10.0**-DIGITS
                cells = np.where(unmoved, start[name], cells.round(DIGITS) + 0.0)
                if not np.array_equal(cells, document.world.authored[name][self.rows]):
                    document.set(self.target, name, cells, label)


def place(document: "Document", ids: Sequence[str], matrices: Column, label: str = "Place") -> None:
    """`matrices` are [coefficient, entity], in layer space."""
    Carry(document, document.world.rows(ids)).place(matrices, label)


def apply(document: "Document", ids: Sequence[str], change: Affine, label: str) -> None:
    """Transform the topmost of these entities by `change`, given in their layers' space."""
    carry = Carry(document, document.world.topmost(document.world.rows(ids)))
    carry.place(multiplied(as_column(change), carry.matrices), label)


def lifted(world: World, roots: Rows) -> Block:
    """A copy of topmost rows that stands in the same place without its parents."""
    block = world.copy(roots)
    nested = world.tree.parent[roots] != NO_PARENT
    at, matrices = np.flatnonzero(block.depth == 0)[nested], layer_matrices(world, roots[nested])
    rotation, scale = _decomposed(matrices, block.fields["rotation"][at], block.fields["scale"][at])
    for name, cells in (("position", matrices[4:].T), ("rotation", rotation), ("scale", scale)):
        block.fields[name][at] = cells.round(DIGITS) + 0.0
    return block


def as_column(matrix: Affine) -> Column:
    return np.array(matrix)[:, None]


def _decomposed(local: Column, rotation: Column, scale: Column) -> tuple[Column, Column]:
    """Of the two ways to write a matrix, the one whose rotation is nearer the present one."""
    a, b, c, d = local[:4]
    width, height = np.hypot(a, b), np.hypot(c, d)
    height = np.where(a * d - b * c < 0, -height, height)
    angle = np.degrees(np.where(width > 0, np.arctan2(b, a), np.arctan2(-c, d)))
    angle = np.where((width == 0) & (height == 0), rotation, angle)
    # A plain turn keeps the signs of the scale. Only a mirroring may choose which one flips.
    mirrored = (a * d - b * c) * scale[:, 0] * scale[:, 1] < 0
    nearer_negated = np.abs(_wrapped(angle - rotation)) > 90
    negated = np.where(mirrored, nearer_negated, scale[:, 0] < 0)
    turn = _wrapped(angle + 180 * negated - rotation)
    return rotation + turn, np.stack([width, height], 1) * np.where(negated, -1, 1)[:, None]


def _wrapped(degrees: Column) -> Column:
    return 180 - (180 - degrees) % 360
