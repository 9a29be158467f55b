"""Moving, turning and scaling entities in their layer's space, whatever their parents do."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from editor.target import Target
from render.ecs import World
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
    matrices = np.tile(np.array(IDENTITY)[:, None], len(rows))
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


def place(document: "Document", ids: Sequence[str], matrices: Column, label: str = "Place") -> None:
    """Give entities these layer-space matrices, as nearly as a transform without skew can."""
    world, target = document.world, Target.entities(ids)
    rows = world.rows(ids)
    local = multiplied(inverted(layer_matrices(world, world.tree.parent[rows])), matrices)
    old = {name: world.authored[name][rows] for name in ("position", "rotation", "scale")}
    new = {"position": local[4:].T}
    if not np.allclose(local[:4], local_matrices(*old.values())[:4], rtol=0, atol=1e-10):
        new["rotation"], new["scale"] = _decomposed(local, old["rotation"], old["scale"])
    with document.transaction(label):
        for name, cells in new.items():
            unmoved = np.abs(cells - old[name]) < 10.0**-DIGITS
            document.set(target, name, np.where(unmoved, old[name], cells.round(DIGITS) + 0.0))


def apply(document: "Document", ids: Sequence[str], change: Affine, label: str) -> None:
    """Transform the topmost of these entities by `change`, given in their layers' space."""
    world = document.world
    rows = world.topmost(world.rows(ids))
    matrices = multiplied(np.array(change)[:, None], layer_matrices(world, rows))
    place(document, world.ids[rows].tolist(), matrices, label)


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
