"""Moving, turning and scaling entities in their layer's space, whatever their parents do."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec.structs import replace

from editor.commands.world import SetComponent
from editor.document import Document
from editor.target import EditTarget
from render.animation import find_field
from render.ecs import EntitySnapshot, World
from render.ecs.hierarchy import NO_PARENT
from render.ecs.placement import TRANSFORM_FIELDS, decomposed, local_matrices, multiplied
from render.ecs.rows import NO_ROWS, Column, Rows, objects
from render.geometry import IDENTITY, Affine
from render.scene import Animation, EntityData
from render.scene.fields import LARGEST

_BARE = EntityData("bare")
DIGITS = 9
"""Results are rounded to this many decimals, so that matrix noise stays out of files."""


def layer_matrices(world: World, rows: Rows, shown: bool = False) -> Column:
    """[coefficient, entity], as authored or as `shown` now. `NO_PARENT` gives the identity."""
    matrices = np.tile(as_column(IDENTITY), len(rows))
    at, fields = np.flatnonzero(rows != NO_PARENT), world.evaluated if shown else world.authored
    rows = rows[at]
    while len(rows):
        local = local_matrices(*(fields[name][rows] for name in TRANSFORM_FIELDS))
        matrices[:, at] = multiplied(local, matrices[:, at])
        rows = world.tree.parent[rows]
        at, rows = at[rows != NO_PARENT], rows[rows != NO_PARENT]
    return matrices


def inverted(matrices: Column) -> Column:
    """The inverse of each matrix. A singular matrix is treated as its translation alone."""
    a, b, c, d, tx, ty = matrices
    flat = np.abs(a * d - b * c) < 1e-18
    a, b, c, d = (np.where(flat, unit, x) for unit, x in zip(IDENTITY, (a, b, c, d), strict=False))
    inverse: Column = np.stack([d, -b, -c, a, c * ty - d * tx, b * tx - a * ty]) / (a * d - b * c)
    return inverse


class TransformEdit:
    """Edits entities' transforms, always starting from those that they had when it was made.

    A drag can therefore place them many times without drift. If a field is animated, all its keys
    take the same change, so the whole motion moves.
    """

    def __init__(self, document: Document, rows: Rows, shown: bool = False) -> None:
        """With `shown`, it works on the pose at the editor's time."""
        world = document.world
        self._document, self.rows = document, rows
        self.target = EditTarget.entities(world.ids[rows].tolist())
        self._authored = {name: world.authored[name][rows] for name in TRANSFORM_FIELDS}
        self.start = (
            {n: world.evaluated[n][rows] for n in TRANSFORM_FIELDS} if shown else self._authored
        )
        self._local = local_matrices(*self.start.values())
        parents = layer_matrices(world, world.tree.parent[rows], shown)
        self.matrices = multiplied(parents, self._local)
        """In layer space, at the start."""
        self._to_parent = inverted(parents)
        self._changed: set[str] = set()
        store = world.stores.get("animation")
        self._keyed = np.flatnonzero(store.present[rows]) if store else NO_ROWS
        self._animations = store.authored[rows[self._keyed]].tolist() if store else []

    def place(self, matrices: Column, label: str) -> None:
        """Give them these layer-space matrices."""
        start, local = self.start, multiplied(self._to_parent, matrices)
        pose = {"position": local[4:].T}
        if np.abs(local[:4] - self._local[:4]).max(initial=0) > 1e-10:
            pose = decomposed(local, start["rotation"], start["scale"])
        self.pose(label, **pose)

    def pose(self, label: str, **fields: Column) -> None:
        """Set some of the local transform's fields. Others keep their starting values."""
        document, start, pose = self._document, self.start, self.start | fields
        with document.transaction(label):
            for name, cells in pose.items():
                base = start[name] if document.recording else self._authored[name]
                cells = _followed(name, base, start[name], cells)
                if name in self._changed or not np.array_equal(cells, base):
                    self._changed.add(name)
                    document.set(self.target, name, cells, label)
            if self._animations and not document.recording:
                moved = [
                    _with_keys_moved(
                        old, {n: (start[n][at], pose[n][at]) for n in TRANSFORM_FIELDS}
                    )
                    for at, old in zip(self._keyed.tolist(), self._animations, strict=True)
                ]
                ids = tuple(document.world.ids[self.rows[self._keyed]].tolist())
                document.run(SetComponent(document.world, ids, "animation", objects(moved)), label)


def place(document: Document, ids: Sequence[str], matrices: Column, label: str = "Place") -> None:
    """`matrices` are [coefficient, entity], in layer space."""
    TransformEdit(document, document.world.rows(ids)).place(matrices, label)


def lifted(world: World, roots: Rows) -> EntitySnapshot:
    """A copy of these subtrees, with their parents' transforms folded into the roots."""
    block = world.copy(roots)
    nested = world.tree.parent[roots] != NO_PARENT
    at, matrices = np.flatnonzero(block.depth == 0)[nested], layer_matrices(world, roots[nested])
    pose = decomposed(matrices, block.fields["rotation"][at], block.fields["scale"][at])
    for name, cells in pose.items():
        block.fields[name][at] = cells.round(DIGITS) + 0.0
    return block


def as_column(matrix: Affine) -> Column:
    return np.array(matrix)[:, None]


def _followed(field: str, values: Any, before: Any, after: Any) -> Column:
    """`values` changed as `before` was to `after`: scale by the ratio, others by the difference."""
    with np.errstate(divide="ignore", invalid="ignore"):
        by_factor = (field == "scale") & (before != 0)
        moved = np.where(by_factor, values / before * after, values - before + after)
    tidy: Column = moved.round(DIGITS) + 0.0
    return np.where(np.abs(after - before) < 10.0**-DIGITS, values, tidy)


def _with_keys_moved(animation: Animation, changes: dict[str, tuple[Column, Column]]) -> Animation:
    tracks = list(animation.tracks)
    for at, track in enumerate(tracks):
        with suppress(ValueError):  # a track that is no transform's, or that cannot be read
            field = find_field(_BARE, track.field)
            name, part = str(field.parts[0]), tuple(map(int, field.parts[1:]))
            if name in changes and not np.array_equal(*changes[name]):
                before, after = (value[part] for value in changes[name])
                lanes = np.array([field.lanes(key.value) for key in track.keys])
                moved = _followed(name, lanes, before, after).clip(-LARGEST, LARGEST).tolist()
                keys = (
                    replace(k, value=field.value(v)) for k, v in zip(track.keys, moved, strict=True)
                )
                tracks[at] = replace(track, keys=tuple(keys))
    return replace(animation, tracks=tuple(tracks))
