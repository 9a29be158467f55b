"""A world as an engine holds it: with handles, set-up components and numeric columns."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from render.ecs.instances import Instances
from render.ecs.journal import ChangeKind, Changes, JournalCursor
from render.ecs.rows import Rows, as_rows, distinct_objects, objects
from render.ecs.world import World
from render.errors import EngineError, run_all
from render.runtime.components import ComponentColumns, ComponentType, typed
from render.runtime.controls.layout import Layout
from render.runtime.entity import Entity
from render.scene.controls import CONTROLS
from render.scene.sources import MultiplaneError

if TYPE_CHECKING:
    from render.runtime.world_registry import WorldRegistry


class WorldRuntime:
    """A world as one engine holds it: its handles, set-up components and numeric columns.

    Anyone may change the world itself; `sync` catches up through the journal.
    """

    def __init__(self, worlds: "WorldRegistry", world: World) -> None:
        self.worlds, self.world = worlds, world
        self.instances = world.instances or Instances(world, worlds.assets)
        self.instances.use(worlds.assets)
        self.handles: dict[int, Entity] = {}
        """By row. There is one for each entity that was ever asked for."""
        self.tables: dict[str, ComponentColumns] = {}
        """By component, once a query has asked for its fields."""
        self.written: defaultdict[str, set[int]] = defaultdict(set)
        """Rows that handles wrote in this frame, by field: one journal entry serves them all."""
        self.unhittable_layers: set[str] = set()
        self.layout = Layout(world)
        self.open_writes = 0
        """How many `with … write` blocks hold views of columns, which therefore must not grow."""
        self.held = True
        self._cursor = JournalCursor(world.journal)
        self._unsettled: deque[tuple[Entity, ComponentType]] = deque()
        """Components that came or went, and whose set-up or clean-up has yet to run."""

    def check(self) -> None:
        if not self.held:
            raise EngineError("this world has left its engine, or the engine was disposed")

    def entity(self, row: int) -> Entity:
        handle = self.handles.get(row)
        if handle is None or not handle.alive:
            if handle is not None:
                self.sync()
            handle = self.handles.setdefault(row, Entity(self, row))
        return handle

    def table(self, name: str) -> ComponentColumns:
        self.sync()
        if name not in self.tables:
            self.tables[name] = ComponentColumns(self.world, name, self.worlds.kind_of(name))
        return self.tables[name]

    def flush(self) -> None:
        """Tell the world what handles wrote."""
        while self.written:
            field, rows = self.written.popitem()
            self.world.touch(as_rows(sorted(rows)), field)

    def set_component(self, rows: Rows, name: str, values: Any) -> None:
        self.world.set_component(rows, name, values)
        if values is not None and (name in self.tables or name in CONTROLS):
            # The world ignores a value that equals the authored one; play may have moved on.
            self.sync()
            self.world.write_component(rows, name, values)
            if name in self.tables:
                self.tables[name].refresh(rows, force=True)
        self.sync()

    def check_creating(self) -> None:
        self.check()
        if self.open_writes:
            raise EngineError("entities cannot be created inside a query's `with … write` block")

    def destroy(self, rows: Rows) -> None:
        """Clean-ups run first, while their entities can still be read."""
        world = self.world
        rows = world.tree.with_descendants(rows)
        generation = world.generation[rows]
        handles = self.handles_among(rows)

        def remove() -> None:
            world.destroy(rows[world.generation[rows] == generation])

        run_all([*(handle._release for handle in handles), remove, self.sync])

    def handles_among(self, rows: Rows) -> list[Entity]:
        handles = self.handles
        return [handles[row] for row in rows.tolist() if row in handles] if handles else []

    def sync(self, everything: bool = False) -> None:
        """Catch up with the world, however it was changed."""
        if "instance" in self.world.stores and not self.open_writes:
            self.instances.sync()
        if everything:
            self._cursor.reset()
        if self._cursor.behind and (self.worlds.types or self.handles or self.tables):
            changes = self._cursor.read()
            restructured = changes.everything or ChangeKind.STRUCTURE in changes
            if restructured or ChangeKind.COMPONENT in changes:
                self._follow(changes)
        while self._unsettled:
            entity, component = self._unsettled.popleft()
            entity._settle(component)

    def release(self) -> None:
        """Let go of the world, and leave its entities in it."""
        handles = list(self.handles.values())
        try:
            run_all([*(handle._release for handle in handles), self.flush])
        finally:
            self.world.set_shifts({})
            self.held = False
            for handle in handles:
                handle._generation = -1
            self.handles.clear()

    def _follow(self, changes: Changes) -> None:
        changed = self._changed_components(changes)
        try:
            for name in changed.keys() & self.worlds.types.keys():
                self._give_type(name, changed[name])
        except BaseException:
            self._cursor.reset()
            raise
        self._cursor.skip()
        for name in changed.keys() & self.tables.keys():
            self.tables[name].refresh(changed[name])
        run_all([*self._retirements(changes), partial(self._note_unsettled, changed)])

    def _changed_components(self, changes: Changes) -> Mapping[str, Rows]:
        names = (self.worlds.types.keys() | self.tables.keys()) & self.world.stores.keys()
        if changes.everything:
            return dict.fromkeys(names, np.arange(self.world.capacity))
        names &= changes.keys(ChangeKind.COMPONENT)
        return {name: changes.rows(ChangeKind.COMPONENT, name) for name in names}

    def _give_type(self, name: str, rows: Rows) -> None:
        """On the evaluated side only, so that the file is saved as it was written."""
        store, kind = self.world.store(name), self.worlds.types[name].kind
        if "." in name:
            self.world.component_kinds[name] = kind
        rows = store.among(rows)
        values = store.evaluated[rows]
        if set(map(type, values)) <= {kind}:
            return
        first, which = distinct_objects(values)
        made = []
        for index in first.tolist():
            try:
                made.append(typed(values[index], kind))
            except msgspec.ValidationError as error:
                if self.worlds.keeps_misfits:
                    made.append(values[index])
                    continue
                entity_id = self.world.ids[rows[index]]
                raise MultiplaneError(f'entity "{entity_id}": {name}: {error}') from None
        self.world.write_component(rows, name, objects(made)[which])

    def _retirements(self, changes: Changes) -> Iterator[Any]:
        handles: Iterable[Entity] = self.handles.values()
        if not changes.everything:
            handles = self.handles_among(changes.rows(ChangeKind.STRUCTURE))
        for handle in [handle for handle in handles if not handle.alive]:
            del self.handles[handle._row]
            yield handle._release

    def _note_unsettled(self, changed: Mapping[str, Rows]) -> None:
        for name, component in self.worlds.types.items():
            if component.setup and name in changed:
                rows = changed[name]
                present = self.world.store(name).present[rows]
                entities = self.handles_among(rows[~present])
                entities += map(self.entity, rows[present].tolist())
                self._unsettled += ((entity, component) for entity in entities)
