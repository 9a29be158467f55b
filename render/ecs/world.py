"""The world: the one truth about a scene.

Edits write **authored** values, which alone are saved. Animation, scripts and previews write
**evaluated** ones, which the renderer reads. An entity is a row of every column. Rows are reused,
so whatever outlives an edit holds an id.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np

from render.ecs.columns import FIELDS, ComponentStore, checked_cells
from render.ecs.hierarchy import NO_PARENT, Hierarchy, LayerKey
from render.ecs.journal import ChangeKind, Changes, JournalCursor
from render.ecs.layer_stack import LayerStack
from render.ecs.placement import APPEARANCE_FIELDS, AXIS_FIELDS, TRANSFORM_FIELDS, Placement
from render.ecs.rows import NO_ROWS, Column, Rows, as_index, as_rows, grown, objects, union
from render.ecs.snapshot import EntitySnapshot
from render.geometry import Affine
from render.scene.stage import Settings
from render.scene.tree import Layer, LayerData, Scene, converted, new_ids

if TYPE_CHECKING:
    from render.ecs.instances import Instances

AnyRows = int | Sequence[int] | Rows
OPEN_PREFAB = -1
"""The `part_level` of a group that holds a prefab's entities while they are edited in place."""


class InsertionPoint(NamedTuple):
    """Where entities go: under `parent` or at the top of `layer`, behind `before` or in front."""

    layer: LayerKey = None
    parent: str | None = None
    before: str | None = None


class SavedPlaces(NamedTuple):
    """Exactly where each of some subtrees stood, for putting them back."""

    layers: Column
    parents: Column
    indices: Rows
    """In the layer's order. The parts of instances are not counted, since they come and go."""


class World(LayerStack):
    """A scene's entities, layers and settings, as numpy columns.

    The editor and programs change it, and the renderer reads it. Every change is recorded in
    `journal`; a caller that writes a column in place must `touch` those rows.
    """

    def __init__(self, scene: Scene | None = None) -> None:
        scene = scene or Scene()
        super().__init__(converted(scene, Settings))
        self.tree = Hierarchy()
        self.ids: Column = np.empty(0, object)
        self.alive: Column = np.empty(0, bool)
        self.generation: Rows = NO_ROWS
        """Grows each time the row's entity is destroyed."""
        self.part_level: Column = np.empty(0, np.int16)
        """0 for what is saved, 1 for an instance's parts, 2 for a nested one's, and so on."""
        self.instances: Instances | None = None
        """What makes the parts. An engine or the editor provides it."""
        self.authored = {name: field.column(0) for name, field in FIELDS.items()}
        self.evaluated = {name: field.column(0) for name, field in FIELDS.items()}
        self.stores: dict[str, ComponentStore] = {}
        self.component_kinds: dict[str, type] = {}
        """The structs of plugins' components, whose authored values stay plain JSON."""
        self._rows: dict[str, int] = {}
        self._free: Rows = NO_ROWS
        self._placement = Placement()
        self._placement_cursor = JournalCursor(self.journal)
        self.set_layers([converted(layer, Layer) for layer in scene.layers])
        for layer in scene.layers:
            self.insert(EntitySnapshot.of(layer.entities), InsertionPoint(layer.id))

    def to_scene(self) -> Scene:
        """The authored values, as plain data."""
        layers = tuple(
            converted(layer, LayerData, entities=self.copy(self.tree.roots(layer.id)).entities())
            for layer in self.authored_layers
        )
        scene: Scene = converted(self.authored_settings, Scene, layers=layers)
        return scene

    # Identity

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return True

    def __contains__(self, entity_id: str) -> bool:
        return entity_id in self._rows

    @property
    def capacity(self) -> int:
        """The length of every column. Columns are replaced when it grows."""
        return len(self.ids)

    def row(self, entity_id: str) -> int:
        return self._rows[entity_id]

    def rows(self, ids: Iterable[str]) -> Rows:
        return np.fromiter(map(self._rows.__getitem__, ids), np.intp)

    # Fields

    def value(self, row: int, field: str) -> Any:
        """One authored field in its file form."""
        return FIELDS[field].values(self.authored[field][row : row + 1])[0]

    def set_authored(self, rows: AnyRows, field: str, values: Any) -> None:
        """Author a field: one value in its file form, or an array with a cell for each row."""
        rows = as_rows(rows)
        at, cells = as_index(rows), checked_cells(field, values, len(rows))
        if np.count_nonzero(self.authored[field][at] != cells):
            self.authored[field][at] = self.evaluated[field][at] = cells
            self.journal.record(ChangeKind.FIELD, field, rows.copy())

    def set_evaluated(self, rows: AnyRows, field: str, cells: Any) -> None:
        """Change evaluated cells only, unchecked."""
        rows = as_rows(rows)
        self.evaluated[field][as_index(rows)] = cells
        self.touch(rows.copy(), field)

    def touch(self, rows: Rows, field: str) -> None:
        """Announce evaluated cells that were written in place. `rows` must stay as it is."""
        if len(rows):
            self.journal.record(ChangeKind.FIELD, field, rows, authored=False)

    # Components

    def store(self, name: str) -> ComponentStore:
        if name not in self.stores:
            self.stores[name] = ComponentStore(self.capacity)
        return self.stores[name]

    def component(self, row: int, name: str) -> Any:
        """The evaluated component, or None."""
        return self.stores[name].evaluated[row] if name in self.stores else None

    def authored_component(self, row: int, name: str) -> Any:
        return self.stores[name].authored[row] if name in self.stores else None

    def typed(self, name: str, value: Any) -> Any:
        """A plugin's component as its struct, if that is known and fits. Else `value` itself."""
        if name in self.component_kinds and isinstance(value, dict):
            with suppress(msgspec.ValidationError):
                return msgspec.convert(value, self.component_kinds[name])
        return value

    def set_component(self, rows: AnyRows, name: str, values: Any) -> None:
        """Author a component: one value for all rows, or an object array. None removes it."""
        rows, store = as_rows(rows), self.store(name)
        cells = None if values is None else _component_cells(values, len(rows))
        if cells is None:
            rows = store.among(rows)
        elif store.present[rows].all() and store.authored[rows].tolist() == cells.tolist():
            return
        if len(rows):
            store.put(rows, cells)
            self.journal.record(ChangeKind.COMPONENT, name, rows.copy())

    def write_component(self, rows: AnyRows, name: str, values: Any) -> None:
        """Change the evaluated side of a component that the rows have."""
        rows, store = as_rows(rows), self.store(name)
        cells = _component_cells(values, len(rows))
        changed = store.evaluated[rows] != cells
        if changed.any():
            store.evaluated[rows] = cells
            self.journal.record(ChangeKind.COMPONENT, name, rows[changed], authored=False)

    # Structure

    def create(
        self,
        spot: InsertionPoint | str,
        count: int = 1,
        components: Mapping[str, Any] | None = None,
        ids: Sequence[str] | None = None,
        **fields: Any,
    ) -> Rows:
        """Many entities at once. `spot` may be a layer's id. Values are as for `set_authored`."""
        members = np.arange(count)
        block = EntitySnapshot(
            objects(ids or new_ids(count)),
            np.zeros(count, np.intp),
            {name: checked_cells(name, values, count) for name, values in fields.items()},
            {n: (members, _component_cells(v, count)) for n, v in (components or {}).items()},
        )
        return self.insert(block, InsertionPoint(spot) if isinstance(spot, str) else spot)

    def insert(self, block: EntitySnapshot, place: InsertionPoint | SavedPlaces) -> Rows:
        """Add the block's entities, and return their rows in its order."""
        self._check(place)
        rows = self._add_rows(block, 0)
        self._link(rows, place)
        return rows.copy()

    def insert_parts(self, block: EntitySnapshot, parents: Rows, level: int) -> Rows:
        """Add subtrees that are not saved, each behind the children of its row in `parents`.

        Within a layer, `parents` must be back to front.
        """
        rows, tree = self._add_rows(block, level), self.tree
        sizes, slots = tree.size[rows[block.depth == 0]], tree.slot[parents]
        for layer, above in tree.by_layer(parents):
            chosen = slots == tree.slot_of(layer)
            members, lengths = rows[np.repeat(chosen, sizes)], sizes[chosen]
            tree.link(layer, members, above, tree.index[above] + 1 + np.cumsum(lengths) - lengths)
            self.journal.record(ChangeKind.STRUCTURE, layer, members)
        return rows.copy()

    def _add_rows(self, block: EntitySnapshot, level: int) -> Rows:
        ids = block.ids.tolist()
        if len(set(ids)) < len(ids) or not self._rows.keys().isdisjoint(ids):
            repeated = next(i for i, n in Counter(ids).items() if n > 1 or i in self._rows)
            raise ValueError(f'two entities have the id "{repeated}"')
        rows = self._allocate(len(block))
        at = as_index(rows)
        self._rows.update(zip(ids, rows.tolist(), strict=True))
        self.ids[at], self.alive[at], self.part_level[at] = block.ids, True, level
        for name, field in FIELDS.items():
            cells = block.fields.get(name, field.default)
            self.authored[name][at] = self.evaluated[name][at] = cells
        for name, (members, values) in block.components.items():
            self.store(name).put(rows[members], values)
            self.journal.record(ChangeKind.COMPONENT, name, rows[members])
        self.tree.shape(rows, block.depth)
        return rows

    def topmost(self, rows: AnyRows) -> Rows:
        """The rows that have no ancestor among them, back to front across the layers."""
        by_layer = dict(self.tree.by_layer(as_rows(rows)))
        parts = [self.tree.topmost(by_layer[k]) for k in (None, *self._layers) if k in by_layer]
        return np.concatenate(parts) if parts else NO_ROWS

    def copy(self, rows: AnyRows) -> EntitySnapshot:
        """The authored values of these entities and their descendants, less what prefabs add."""
        roots = self.topmost(rows)
        parts = [self.tree.with_descendants(run) for _, run in self._runs(roots)]
        rows = np.concatenate(parts) if parts else NO_ROWS
        root_of = np.repeat(roots, self.tree.size[roots])
        if (levels := self.part_level[rows]).any():
            added = rows[(levels != self.part_level[root_of]) & (levels != 0)]
            kept = ~np.isin(rows, self.tree.with_descendants(added))
            rows, root_of = rows[kept], root_of[kept]
        components = {}
        for name, store in self.stores.items():
            if len(members := np.flatnonzero(store.present[rows])):
                components[name] = members, store.authored[rows[members]]
        return EntitySnapshot(
            self.ids[rows],
            self.tree.depth[rows] - self.tree.depth[root_of],
            {name: column[rows] for name, column in self.authored.items()},
            components,
        )

    def spots(self, rows: AnyRows) -> SavedPlaces:
        """Where the topmost of these rows stand. Valid right after they are moved or destroyed."""
        roots = self.topmost(rows)
        parents = self.tree.parent[roots]
        parent_ids = self.ids[parents]
        parent_ids[parents == NO_PARENT] = None
        layers = objects(self.tree.layer_keys)[self.tree.slot[roots]]
        indices = self.tree.index[roots]
        for layer in dict.fromkeys(layers.tolist()) if "instance" in self.stores else ():
            chosen = self.tree.slot[roots] == self.tree.slot_of(layer)
            indices[chosen] = np.searchsorted(self._places_of_saved(layer), indices[chosen])
        return SavedPlaces(layers, parent_ids, indices)

    def move(self, rows: AnyRows, place: InsertionPoint | SavedPlaces) -> None:
        """Reorder or reparent, keeping local transforms."""
        roots = self.topmost(rows)
        self._check(place)
        if isinstance(place, InsertionPoint):
            if place.parent is not None:
                parent = self.row(place.parent)
                if np.isin([parent, *self.tree.ancestors(parent)], roots).any():
                    raise ValueError(f'"{place.parent}" cannot be its own descendant: a cycle')
            if place.before is not None and self.row(place.before) in roots:
                raise ValueError(f'"{place.before}" cannot be moved behind itself')
        self._link(self._unlink(roots), place)

    def destroy(self, rows: AnyRows) -> None:
        """Remove these entities and their descendants."""
        rows = self._unlink(self.topmost(rows))
        for name, store in self.stores.items():
            if len(having := store.among(rows)):
                store.put(having, None)
                self.journal.record(ChangeKind.COMPONENT, name, having)
        for entity_id in self.ids[rows].tolist():
            del self._rows[entity_id]
        self.ids[rows], self.alive[rows] = None, False
        self.generation[rows] += 1
        self._placement.shown[rows] = False
        self._free = np.concatenate([np.sort(rows), self._free])

    # Inherited values

    def placement(self) -> Placement:
        """Matrices, colours and visibility, brought up to date for the rows that changed."""
        if self._placement_cursor.behind:
            changes = self._placement_cursor.read()
            if changes.everything or ChangeKind.FIELD in changes or ChangeKind.STRUCTURE in changes:
                self._place(changes)
                self._placement_cursor.skip()
        return self._placement

    def set_shifts(self, shifts: dict[int, tuple[float, float]]) -> None:
        """Place these rows so far from their positions, and all others at them."""
        if changed := shifts.items() ^ self._placement.shifts.items():
            self._placement.shift(shifts)
            self.touch(as_rows(sorted({row for row, _ in changed})), "position")

    def matrix(self, row: int) -> Affine:
        """From the entity's space to its layer's."""
        return Affine(*self.placement().matrix[:, row].tolist())

    def _place(self, changes: Changes) -> None:
        everything, fields = changes.everything, changes.keys(ChangeKind.FIELD)
        linked = np.flatnonzero(self.alive) if everything else changes.rows(ChangeKind.STRUCTURE)
        if len(moved := self._affected(linked, changes, fields.intersection(TRANSFORM_FIELDS))):
            turned = len(linked) > 0 or not fields.isdisjoint(AXIS_FIELDS)
            self._placement.update_matrices(moved, self.tree, self.evaluated, turned)
            self.journal.record(ChangeKind.PLACED, "matrix", moved, authored=False)
        if len(recolored := self._affected(linked, changes, fields & APPEARANCE_FIELDS)):
            self._placement.update_appearance(recolored, self.tree, self.evaluated)
            self.journal.record(ChangeKind.PLACED, "appearance", recolored, authored=False)

    def _affected(self, linked: Rows, changes: Changes, fields: set[str]) -> Rows:
        rows = union([linked, changes.rows(ChangeKind.FIELD, *fields)]) if fields else linked
        if not len(rows):
            return rows
        alive = self.alive[rows]
        all_alive = np.count_nonzero(alive) == len(rows)
        return self.tree.with_descendants(rows if all_alive else rows[alive])

    def _empty_layer(self, layer_id: str) -> None:
        self.destroy(self.tree.roots(layer_id))

    def _allocate(self, count: int) -> Rows:
        if count > len(self._free):
            old, new = self.capacity, max(self.capacity + count + 64, self.capacity * 3 // 2)
            self.ids, self.alive = grown(self.ids, new, None), grown(self.alive, new)
            self.generation = grown(self.generation, new)
            self.part_level = grown(self.part_level, new)
            for columns in (self.authored, self.evaluated):
                columns.update({name: grown(column, new) for name, column in columns.items()})
            self.tree.grow(new)
            self._placement.grow(new)
            for store in self.stores.values():
                store.grow(new)
            self._free = np.concatenate([self._free, np.arange(old, new)])
        rows, self._free = self._free[:count].copy(), self._free[count:]
        return rows

    def _runs(self, roots: Rows) -> list[tuple[LayerKey, Rows]]:
        """`topmost` rows, cut by layer."""
        runs = np.split(roots, np.flatnonzero(np.diff(self.tree.slot[roots])) + 1)
        return [(self.tree.layer_of(run[0]), run) for run in runs if len(run)]

    def _unlink(self, roots: Rows) -> Rows:
        parts = [NO_ROWS]
        for layer, run in self._runs(roots):
            parts.append(self.tree.unlink(layer, run))
            self.journal.record(ChangeKind.STRUCTURE, layer, parts[-1])
        return np.concatenate(parts)

    def _check(self, place: InsertionPoint | SavedPlaces) -> None:
        """Refuse a place that does not exist, before anything has changed."""
        if isinstance(place, InsertionPoint):
            parent = NO_PARENT if place.parent is None else self.row(place.parent)
            if parent == NO_PARENT and place.layer is not None and not self.has_layer(place.layer):
                raise KeyError(f'there is no layer "{place.layer}"')
            if place.before is not None:
                row = self.row(place.before)
                same_layer = parent != NO_PARENT or self.tree.layer_of(row) == place.layer
                if self.tree.parent[row] != parent or not same_layer:
                    raise ValueError(f'"{place.before}" is not a sibling in that place')

    def _link(self, rows: Rows, place: InsertionPoint | SavedPlaces) -> None:
        if not len(rows):
            return
        tree = self.tree
        sizes = tree.size[rows[tree.depth[rows] == 0]]
        if isinstance(place, InsertionPoint):
            layer, parent, start = self._locate(place)
            tree.link(layer, rows, np.full(len(sizes), parent), start + np.cumsum(sizes) - sizes)
            self.journal.record(ChangeKind.STRUCTURE, layer, rows)
            return
        parents = as_rows([NO_PARENT if p is None else self.row(p) for p in place.parents])
        for layer in dict.fromkeys(place.layers.tolist()):
            chosen = np.equal(place.layers, np.array(layer, object))
            members = rows[np.repeat(chosen, sizes)]
            starts = place.indices[chosen]
            if "instance" in self.stores:
                offsets = np.cumsum(sizes[chosen]) - sizes[chosen]
                earlier = np.searchsorted(np.flatnonzero(self.part_level[members] <= 0), offsets)
                starts = self._places_of_saved(layer)[starts - earlier] + offsets
            tree.link(layer, members, parents[chosen], starts)
            self.journal.record(ChangeKind.STRUCTURE, layer, members)

    def _places_of_saved(self, layer: LayerKey) -> Rows:
        """The indices in a layer's order of all but the parts of instances, and then its end."""
        order = self.tree.order(layer)
        return np.append(np.flatnonzero(self.part_level[order] <= 0), len(order))

    def _locate(self, spot: InsertionPoint) -> tuple[LayerKey, int, int]:
        tree = self.tree
        if spot.parent is None:
            layer, parent, end = spot.layer, NO_PARENT, len(tree.order(spot.layer))
        else:
            parent = self.row(spot.parent)
            layer, end = tree.layer_of(parent), int(tree.index[parent] + tree.size[parent])
        return layer, parent, end if spot.before is None else int(tree.index[self.row(spot.before)])


def _component_cells(values: Any, count: int) -> Column:
    return values if isinstance(values, np.ndarray) else objects([values]).repeat(count)
