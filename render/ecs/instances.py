"""Keeps the parts of every instance in a world, as rows that are drawn and never saved.

A part's id is its instance's, a slash, and its id in the prefab. Parts stand behind their
instance's own children. A nested instance is expanded in a round of its own, like any other.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from render.ecs.columns import FIELDS
from render.ecs.journal import ChangeKind, JournalCursor
from render.ecs.rows import Column, Rows, as_rows, distinct_objects, objects, ranges
from render.ecs.snapshot import EntitySnapshot
from render.scene.prefabs import Prefab, Prefabs, is_personal, placeholder
from render.scene.sources import AssetSource, Problem
from render.scene.tree import ENTITIES, NESTING

if TYPE_CHECKING:
    from render.ecs.world import World


class _Shown(NamedTuple):
    generation: int
    prefab: Prefab


class Instances:
    """Expands the `instance` components of one world, and becomes its `instances`.

    Nothing happens until `sync`. A changed override or file changes parts in place where it can.
    """

    def __init__(self, world: "World", assets: AssetSource) -> None:
        self._world, self.prefabs = world, Prefabs(assets)
        self.follows_files = True
        """False keeps each prefab as it was read, until `reload` is called."""
        self._shown: dict[int, _Shown] = {}
        """By the instance's row."""
        self._suspended: set[str] = set()
        self._waiting: set[int] = set()
        self._cursor = JournalCursor(world.journal, authored_only=True)
        self._store_revision, self._assets_revision = -1, assets.revision
        world.instances = self

    def use(self, assets: AssetSource) -> None:
        """Read all prefabs from another source."""
        if assets is not self.prefabs.assets:
            self.prefabs, self._assets_revision = Prefabs(assets), assets.revision
            self._waiting |= self._shown.keys()

    def prefab(self, row: int) -> Prefab | None:
        """What the instance in this row shows."""
        shown = self._shown.get(row)
        return shown.prefab if shown and shown.generation == self._world.generation[row] else None

    def suspend(self, instance_id: str, suspended: bool) -> None:
        """While it is suspended, an instance has no parts."""
        (self._suspended.add if suspended else self._suspended.discard)(instance_id)
        self._waiting.add(self._world.row(instance_id))
        self.sync()

    def problems(self) -> Iterator[Problem]:
        for row, shown in self._shown.items():
            for problem in shown.prefab.problems:
                yield problem._replace(entity=self._world.ids[row])

    def reload(self) -> bool:
        """Have the next `sync` take in the prefabs that changed. Returns whether any did."""
        assets = self.prefabs.assets
        since, self._assets_revision = self._assets_revision, assets.revision
        if changed := self.prefabs.files.keys() & assets.changed_since(since):
            self.prefabs.forget(changed)
            self._waiting |= self._shown.keys()
        return bool(changed)

    def sync(self) -> None:
        world = self._world
        if (store := world.stores.get("instance")) is None:
            return
        if self.follows_files and self.prefabs.assets.revision != self._assets_revision:
            self.reload()
        while self._waiting or store.revision != self._store_revision:
            self._store_revision, changes = store.revision, self._cursor.read()
            if changes.everything:
                self._waiting.update(self._shown, store.rows().tolist())
            else:
                self._waiting.update(changes.rows(ChangeKind.COMPONENT, "instance").tolist())
            if self._waiting:
                rows = as_rows(list(self._waiting))
                level = int(world.part_level[rows].min())
                rows = rows[world.part_level[rows] == level]
                self._waiting.difference_update(rows.tolist())
                self._expand(rows, level + 1)

    def _expand(self, rows: Rows, level: int) -> None:
        world, changed, added, outdated = self._world, {}, {}, []
        for row, new in zip(rows.tolist(), self._wanted(rows), strict=True):
            old = self.prefab(row)
            self._shown.pop(row, None)
            if new is not None and new is old:
                self._remember({row: new})
                continue
            ids = [f"{world.ids[row]}/{key}" for key in old.parts] if old else []
            ids = [each for each in ids if each in world]  # a script may have destroyed some
            if old and new and len(ids) == len(old.parts) and _same_shape(old, new):
                changed[row] = new
            else:
                outdated += ids
                if new is not None:
                    added[row] = new
        if changed:
            self._rewrite(self._parts(changed))
            self._remember(changed)
        if outdated:
            world.destroy(world.rows(outdated))
        if added := {row: prefab for row, prefab in added.items() if world.alive[row]}:
            self._insert(self._within_limits(added), level)

    def _wanted(self, rows: Rows) -> list[Prefab | None]:
        values = self._world.stores["instance"].authored[rows]
        if self._suspended:
            values[[each in self._suspended for each in self._world.ids[rows]]] = None
        first, which = distinct_objects(values)
        prefabs = objects([value and self.prefabs.of(value) for value in values[first]])
        return list(prefabs[which])

    def _remember(self, prefabs: dict[int, Prefab]) -> None:
        generations = self._world.generation[list(prefabs)].tolist()
        self._shown.update(zip(prefabs, map(_Shown, generations, prefabs.values()), strict=True))

    def _within_limits(self, prefabs: dict[int, Prefab]) -> dict[int, Prefab]:
        """Placeholders for the files that add most, until the rest fits."""
        world, values = self._world, self._world.stores["instance"].authored
        sizes: Counter[str] = Counter()
        causes = {}
        for row, prefab in prefabs.items():
            sizes[values[row].scene] += prefab.size
            if world.tree.depth[row] + prefab.height >= NESTING:
                causes[values[row].scene] = f"nests entities more than {NESTING} deep"
        total = len(world) + sizes.total()
        for path, size in sizes.most_common():
            if total > ENTITIES:
                total -= size
                causes[path] = f"expands the scene to more than {ENTITIES:,} entities"
        refused = {path: placeholder(f"{path} {why}", [path], True) for path, why in causes.items()}
        return {row: refused.get(values[row].scene, prefab) for row, prefab in prefabs.items()}

    def _insert(self, prefabs: dict[int, Prefab], level: int) -> None:
        world, rows = self._world, as_rows(list(prefabs))
        rows = rows[np.lexsort((world.tree.index[rows], world.tree.slot[rows]))]
        prefabs = {row: prefabs[row] for row in rows.tolist()}
        parents = np.repeat(rows, [len(prefab.entities) for prefab in prefabs.values()])
        try:
            world.insert_parts(self._parts(prefabs), parents, level)
        except ValueError as error:  # an id is taken: halve the batch to find the instance
            if len(prefabs) > 1:
                for half in np.array_split(rows, 2):
                    self._insert({row: prefabs[row] for row in half.tolist()}, level)
                return
            for row, prefab in prefabs.items():
                message = f"its prefab cannot be shown: {error}"
                prefabs[row] = Prefab((), prefab.files, (Problem(message),), is_placeholder=True)
        self._remember(prefabs)

    def _parts(self, prefabs: dict[int, Prefab]) -> EntitySnapshot:
        """Each distinct prefab is put into columns once, and those are gathered."""
        each = objects(list(prefabs.values()))
        first, which = distinct_objects(each)
        block = EntitySnapshot.of([entity for prefab in each[first] for entity in prefab.entities])
        sizes = as_rows([len(prefab.parts) for prefab in each[first]])
        source = ranges((np.cumsum(sizes) - sizes)[which], sizes[which])
        owners = np.repeat(self._world.ids[list(prefabs)], sizes[which])
        prefab_of = np.repeat(each[first], sizes)
        components = {}
        for name, (members, values) in block.components.items():
            place = np.full(len(block), -1)
            place[members] = np.arange(len(members))
            having = np.flatnonzero(place[source] >= 0)
            at = place[source[having]]
            components[name] = (
                having,
                self._personalised(values, prefab_of[members], at, owners[having]),
            )
        fields = {name: cells[source] for name, cells in block.fields.items()}
        ids = (owners + "/") + block.ids[source]
        return EntitySnapshot(ids, block.depth[source], fields, components)

    def _personalised(self, values: Column, prefabs: Column, at: Rows, owners: Column) -> Column:
        """`values[at]`. Instances go on sharing a component that is the same for them all."""
        first, which = distinct_objects(values)
        differ = np.array(list(map(is_personal, values[first])))[which]
        gathered: Column = values[at]
        for index in np.flatnonzero(differ[at]).tolist():
            owner, prefab = owners[index], prefabs[at[index]]
            outside = partial(self._seen_from, owner)
            gathered[index] = prefab.personalised(gathered[index], owner, outside)
        return gathered

    def _seen_from(self, instance_id: str, key: str) -> str:
        """A reference that leaves a prefab means the nearest one around it, or else the scene."""
        # It may name a part of a neighbour, which has none yet: so its start is enough.
        starts = list(accumulate(key.split("/"), "{}/{}".format))
        while instance_id := instance_id.rpartition("/")[0]:
            if any(f"{instance_id}/{start}" in self._world for start in starts):
                return f"{instance_id}/{key}"
        return key

    def _rewrite(self, block: EntitySnapshot) -> None:
        world, rows = self._world, self._world.rows(block.ids)
        for name, spec in FIELDS.items():
            cells = block.fields[name] if name in block.fields else spec.column(len(rows))
            differs = world.authored[name][rows] != cells
            differs = differs.any(axis=1) if differs.ndim > 1 else differs
            if differs.any():
                world.set_authored(rows[differs], name, cells[differs])
        for name in world.stores.keys() | block.components.keys():
            store, values = world.store(name), np.full(len(rows), None, object)
            present = np.zeros(len(rows), bool)
            if name in block.components:
                members, given = block.components[name]
                values[members], present[members] = given, True
            differs = present & (store.authored[rows] != values)
            world.set_component(rows[differs], name, values[differs])
            world.set_component(rows[~present], name, None)


def _same_shape(old: Prefab, new: Prefab) -> bool:
    return old.depths == new.depths and list(old.parts) == list(new.parts)
