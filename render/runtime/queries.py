"""Many entities at once, as numpy arrays."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from render.ecs.columns import FIELDS, checked_cells
from render.ecs.journal import ChangeKind, Changes, JournalCursor
from render.ecs.rows import NO_ROWS, Column, Rows, as_index
from render.errors import EngineError
from render.runtime.components import ComponentColumns, with_fields
from render.scene.fields import Data

if TYPE_CHECKING:
    from render.runtime.entity import Entity
    from render.runtime.world_registry import Component
    from render.runtime.world_runtime import WorldRuntime

_Key = tuple[str | None, str]
"""A component's name, or None for the entity's own fields; and a field."""


class Entities(ABC):
    """Cell `i` of every array belongs to the same entity, until entities come or go."""

    def __init__(self, runtime: "WorldRuntime") -> None:
        self._runtime = runtime
        self._rows: Rows = NO_ROWS
        self._at: Rows | slice = NO_ROWS
        self._cursor = JournalCursor(runtime.world.journal)
        self._gathered: dict[_Key, tuple[int, Column]] = {}
        """Copies of scattered cells. Each is valid while its table has the version beside it."""

    @abstractmethod
    def _find(self, changes: Changes) -> Rows | None:
        """The members; None if they are the same."""

    @property
    def rows(self) -> Rows:
        self._runtime.check()
        self._runtime.flush()
        if self._cursor.behind:
            changes = self._cursor.read()
            if (rows := self._find(changes)) is not None:
                rows.flags.writeable = False
                self._rows, self._at, self._gathered = rows, as_index(rows), {}
            for field in changes.keys(ChangeKind.FIELD):
                self._gathered.pop((None, field), None)
        return self._rows

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator["Entity"]:
        """Handles, one at a time. Those destroyed meanwhile are skipped."""
        entities = list(map(self._runtime.entity, self.rows.tolist()))
        return (entity for entity in entities if entity.alive)

    def where(self, chosen: Any) -> "Batch":
        """Those picked by a mask, or by indices."""
        mask = np.zeros(len(self), bool)
        mask[chosen] = True
        return Batch(self._runtime, self.rows[mask])

    def read(self, *field: "Component") -> Column:
        """`read("position")` or `read(Velocity, "x")`. It cannot be written to."""
        cells = self._cells(self._key(field)).view()
        cells.flags.writeable = False
        return cells

    @contextmanager
    def write(self, *field: "Component") -> Iterator[Column]:
        """As `read`, to change in place. The block's end marks the rows as changed."""
        key = name, field_name = self._key(field)
        runtime, cells = self._runtime, self._cells(key)
        rows, at = self._rows, self._at
        runtime.open_writes += 1
        try:
            yield cells
        finally:
            runtime.open_writes -= 1
            current = self.rows is rows
            if not isinstance(at, slice):
                _records(self._column(key))[at] = _records(cells)
            version = 0
            if name is None:
                runtime.world.touch(rows, field_name)
                self._cursor.skip()
            else:
                version = self._publish(runtime.table(name), name, field_name, rows)
            if current and not isinstance(at, slice):
                self._gathered[key] = version, cells

    def set(self, *components: Data, **fields: Any) -> None:
        """Give all of them components, and fields: one value, or an array with a cell for each."""
        runtime, rows = self._runtime, self.rows
        cells = {name: checked_cells(name, value, len(rows)) for name, value in fields.items()}
        for name, column in cells.items():
            if not runtime.worlds.in_frame:
                runtime.world.set_authored(rows, name, column)
            if not np.array_equal(runtime.world.evaluated[name][rows], column):
                runtime.world.set_evaluated(rows, name, column)
        for name, value in runtime.worlds.named(components).items():
            runtime.set_component(rows, name, value)

    def update(self, component: "Component", **fields: Any) -> None:
        """Set numeric fields of a component that they all have."""
        runtime = self._runtime
        columns = {
            field: np.broadcast_to(value, cells.shape).astype(cells.dtype)
            for field, value in fields.items()
            for cells in [self.read(component, field)]
        }
        if runtime.worlds.in_frame:
            for field, column in columns.items():
                with self.write(component, field) as cells:
                    cells[:] = column
        elif columns:
            name, rows = runtime.worlds.name_of(component), self.rows
            runtime.set_component(
                rows, name, with_fields(runtime.table(name).values(rows), columns)
            )

    def discard(self, component: "Component") -> None:
        self._runtime.set_component(self.rows, self._runtime.worlds.name_of(component), None)

    def destroy(self) -> None:
        """With their descendants."""
        if len(self):
            self._runtime.destroy(self.rows)

    def _key(self, field: Sequence["Component"]) -> _Key:
        *component, own = field
        name = self._runtime.worlds.name_of(component[0]) if component else None
        known = FIELDS if name is None else self._runtime.table(name).columns
        if not isinstance(own, str) or own not in known:
            raise EngineError(f"{own!r} is not one of the fields {', '.join(known)}")
        return name, own

    def _column(self, key: _Key) -> Column:
        name, field = key
        runtime = self._runtime
        return (runtime.world.evaluated if name is None else runtime.tables[name].columns)[field]

    def _cells(self, key: _Key) -> Column:
        rows, (name, field) = self.rows, key
        version = 0
        if name is not None:
            if not self._all_have(name):
                raise EngineError(f"not all of these entities have {name}")
            version = self._runtime.tables[name].versions[field]
        if isinstance(self._at, slice):
            return self._column(key)[self._at]
        if key not in self._gathered or self._gathered[key][0] != version:
            self._gathered[key] = version, self._column(key).take(rows, axis=0)
        return self._gathered[key][1]

    def _all_have(self, name: str) -> bool:
        return bool(self._runtime.world.store(name).present[self._at].all())

    def _publish(self, table: ComponentColumns, name: str, field: str, rows: Rows) -> int:
        world = self._runtime.world
        table.versions[field] += 1
        if self._runtime.worlds.is_drawn(name):
            rows = world.store(name).among(rows)
            world.write_component(rows, name, table.values(rows))
        return table.versions[field]


class Query(Entities):
    """The entities of a world that have some components and lack others, as they come and go."""

    def __init__(
        self,
        runtime: "WorldRuntime",
        having: Sequence[str],
        without: Sequence[str],
        layer: str | None,
    ) -> None:
        super().__init__(runtime)
        self._having, self._without, self._layer = having, without, layer

    def _find(self, changes: Changes) -> Rows | None:
        world = self._runtime.world
        if not (
            changes.everything
            or ChangeKind.STRUCTURE in changes
            or not changes.keys(ChangeKind.COMPONENT).isdisjoint((*self._having, *self._without))
        ):
            return None
        in_slot = world.tree.slot == world.tree.slot_of(self._layer)
        members = world.alive & (~in_slot if self._layer is None else in_slot)
        for name in self._having:
            members &= world.store(name).present
        for name in self._without:
            members &= ~world.store(name).present
        return np.flatnonzero(members)

    def _all_have(self, name: str) -> bool:
        return name in self._having or super()._all_have(name)


class Batch(Entities):
    """Particular entities. Those that are destroyed, or go to another world, drop out."""

    def __init__(self, runtime: "WorldRuntime", rows: Rows) -> None:
        super().__init__(runtime)
        self._rows, self._generation = rows, runtime.world.generation[rows]

    def _find(self, changes: Changes) -> Rows | None:
        if not (changes.everything or ChangeKind.STRUCTURE in changes):
            return None
        alive = self._runtime.world.generation[self._rows] == self._generation
        self._generation = self._generation[alive]
        return self._rows.compress(alive)


def _records(column: Column) -> Column:
    """One element for each row: numpy scatters those several times faster than short rows."""
    if column.ndim == 1:
        return column
    return column.view(np.dtype((np.void, column.strides[0])))[:, 0]
