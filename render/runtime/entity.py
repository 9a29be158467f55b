"""A handle on one entity."""

from collections.abc import Callable
from functools import partial
from operator import length_hint
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from msgspec.structs import replace

from render.ecs.columns import FIELDS, check_range
from render.ecs.hierarchy import NO_PARENT
from render.ecs.rows import Rows, as_rows
from render.ecs.snapshot import FILTERS
from render.ecs.world import InsertionPoint, World
from render.errors import EngineError, StaleEntityError, run_all
from render.geometry import Affine
from render.projection import Pair
from render.runtime.components import Cleanup, ComponentType, checked
from render.runtime.controls.events import ControlKind
from render.runtime.events import Listeners, Unsubscribe
from render.runtime.parents import Detached, LayerHandle, Parent, copy_state
from render.runtime.pointer import ENTITY_KINDS, PointerKind, listen
from render.scene.fields import Blend, Data
from render.scene.filters import Filter
from render.scene.tree import EntityData

if TYPE_CHECKING:
    from render.runtime.scripts import ScriptInstance
    from render.runtime.world_registry import Component
    from render.runtime.world_runtime import WorldRuntime

T = TypeVar("T")
D = TypeVar("D", bound=Data)


class _Field(Generic[T]):
    """Inside a frame a write is evaluated only, and so is not saved. Outside, it is authored."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self._field = name, FIELDS[name]
        self._lanes = sum(self._field.shape)
        """The numbers in a cell that has several."""

    def __get__(self, entity: "Entity", owner: type | None = None) -> T:
        if entity is None:
            return self
        row = entity.row
        cell = entity._runtime.world.evaluated[self._name][row : row + 1].tolist()[0]
        value: T = self._field.to_value(cell) if self._field.to_value else cell
        return value

    def __set__(self, entity: "Entity", value: T) -> None:
        runtime, row, name, lanes = entity._runtime, entity.row, self._name, self._lanes
        cell: Any = self._field.to_cell(value) if self._field.to_cell else value
        if lanes and length_hint(cell) != lanes:
            raise ValueError(f"{name} must be {lanes} numbers, not {value!r}")
        in_frame = runtime.worlds.in_frame
        if in_frame:
            check_range(name, cell if lanes else (cell,))
        else:
            runtime.world.set_authored(row, name, value)
        column = runtime.world.evaluated[name]
        if column[row].tolist() != [*cell] if lanes else column.item(row) != cell:
            column[row] = cell
            runtime.written[name].add(row)
            if not in_frame:
                runtime.flush()


class Entity(Parent):
    """There is one handle for each entity. Once that is destroyed, using the handle raises."""

    __slots__ = ("_generation", "_listeners", "_row", "_running", "_set_up", "hittable")

    name = _Field[str]()
    position = _Field[Pair]()
    rotation = _Field[float]()
    scale = _Field[Pair]()
    skew = _Field[float]()
    visible = _Field[bool]()
    alpha = _Field[float]()
    tint = _Field[str]()
    blend = _Field[Blend | None]()

    def __init__(self, runtime: "WorldRuntime", row: int) -> None:
        self._bind(runtime, row)
        self._set_up: dict[str, tuple[Any, Cleanup | None]] = {}
        self._running: list[ScriptInstance] = []
        self._listeners: Listeners | None = None
        self.hittable = True
        """False lets the pointer through it and its descendants."""

    def __repr__(self) -> str:
        return f'<entity "{self.name or self.id}">' if self.alive else "<destroyed entity>"

    @property
    def alive(self) -> bool:
        alive: bool = self._runtime.world.generation.item(self._row) == self._generation
        return alive

    @property
    def row(self) -> int:
        """In the columns of its world."""
        if self._runtime.world.generation.item(self._row) != self._generation:
            raise StaleEntityError("the entity was destroyed, or its engine disposed")
        return self._row

    @property
    def id(self) -> str:
        entity_id: str = self._runtime.world.ids[self.row]
        return entity_id

    # Hierarchy

    @property
    def world(self) -> World | None:
        """None while its ancestry ends in no layer. It is then not drawn, queried or updated."""
        world = self._runtime.world
        return None if world.tree.layer_of(self.row) is None else world

    @property
    def in_world(self) -> bool:
        """Alive, and with a world. It never raises."""
        world, row = self._runtime.world, self._row
        tree = world.tree
        return bool(
            world.generation.item(row) == self._generation and tree.layer_keys[tree.slot.item(row)]
        )

    @property
    def layer(self) -> LayerHandle | None:
        layer_id = self._runtime.world.tree.layer_of(self.row)
        return None if layer_id is None else LayerHandle(self._runtime, layer_id)

    @property
    def parent(self) -> "Entity | None":
        row = int(self._runtime.world.tree.parent[self.row])
        return None if row == NO_PARENT else self._runtime.entity(row)

    @property
    def world_matrix(self) -> Affine:
        self._runtime.flush()
        matrix, layer = self._runtime.world.matrix(self.row), self.layer
        return matrix.shifted(*layer.settings.offset) if layer else matrix

    @property
    def world_position(self) -> Pair:
        return self.world_matrix[4:]

    def move(self, x: float, y: float) -> None:
        """By this much, in its parent's space."""
        column, row = self._runtime.world.evaluated["position"], self.row
        self.position = column.item(row, 0) + x, column.item(row, 1) + y

    def remove_from_parent(self) -> None:
        self._runtime.world.move(self.row, InsertionPoint(None))

    def destroy(self) -> None:
        """With its descendants. Destroying it again does nothing."""
        if self.alive:
            self._runtime.destroy(as_rows(self._row))

    def clone(self) -> "Entity":
        """A copy of its subtree as it now stands, with new ids, in front of its siblings."""
        runtime, parent = self._runtime, self.parent or self.layer or Detached(self._runtime)
        block = runtime.world.copy(self.row)
        copies = parent._insert(block.with_fresh_ids())
        copy_state(runtime, runtime.world.rows(block.ids), runtime, copies)
        return self._adopt(copies)

    def to_data(self) -> EntityData:
        """The authored values of its subtree."""
        return self._runtime.world.copy(self.row).entities()[0]

    # Components

    @overload
    def get(self, component: type[D]) -> D | None: ...
    @overload
    def get(self, component: str) -> Any: ...
    def get(self, component: "Component") -> Any:
        """As it now stands, or None."""
        runtime = self._runtime
        runtime.sync()
        name = runtime.worlds.name_of(component)
        value = runtime.world.component(self.row, name)
        if value is not None and name in runtime.tables:
            return runtime.tables[name].values(as_rows(self._row))[0]
        return value

    def has(self, component: "Component") -> bool:
        runtime = self._runtime
        return runtime.world.component(self.row, runtime.worlds.name_of(component)) is not None

    def set(self, value: Any, name: str | None = None) -> None:
        """Add or replace a component. A value that is not a struct needs its name."""
        worlds = self._runtime.worlds
        name = worlds.name_of(name or type(value))
        self._runtime.set_component(as_rows(self.row), name, worlds.checked_as(name, value))

    def update(self, component: "Component", **fields: Any) -> None:
        """Change some fields, as in `update(Light, radius=80)`."""
        name, value = self._runtime.worlds.name_of(component), self.get(component)
        if value is None:
            raise EngineError(f"{self} has no {name}")
        self.set(value | fields if isinstance(value, dict) else replace(value, **fields), name)

    def discard(self, component: "Component") -> None:
        """Remove a component, if it has it."""
        runtime = self._runtime
        runtime.set_component(as_rows(self.row), runtime.worlds.name_of(component), None)

    @property
    def filters(self) -> tuple[Filter, ...]:
        return self.get(FILTERS) or ()

    @filters.setter
    def filters(self, filters: tuple[Filter, ...]) -> None:
        self._runtime.set_component(
            as_rows(self.row), FILTERS, tuple(map(checked, filters)) or None
        )

    @property
    def properties(self) -> dict[str, Any]:
        """The values of its `properties` component, by name."""
        found = self.get("properties")
        return {item.name: item.value for item in found.items} if found else {}

    # Behaviour

    def add_script(self, script: T) -> T:
        """It starts with the next frame."""
        self._runtime.worlds.scripts.add(self, script)
        return script

    def remove_script(self, script: object) -> None:
        run_all([each.end for each in self._running if each.script is script])

    def script(self, kind: type[T]) -> T | None:
        """Its first script of a class. Those of a scene file exist from the first frame on."""
        return next((r.script for r in self._running if isinstance(r.script, kind)), None)

    def on(
        self,
        kind: PointerKind | ControlKind,
        handler: Callable[[Any], object],
        capture: bool = False,
    ) -> Unsubscribe:
        """Hear the pointer and controls on it and its descendants; with `capture`, before them."""
        self._check()
        self._listeners = self._listeners or Listeners()
        return listen(self._runtime.worlds, self._listeners, kind, handler, capture, ENTITY_KINDS)

    def _check(self) -> None:
        """Raises `StaleEntityError` unless it is alive."""
        _ = self.row

    def _insertion_point(self) -> InsertionPoint:
        return InsertionPoint(parent=self.id)

    def _child_rows(self) -> Rows:
        return self._runtime.world.tree.children(self.row)

    def _bind(self, runtime: "WorldRuntime", row: int) -> None:
        self._runtime, self._row = runtime, row
        self._generation: int = runtime.world.generation.item(row)

    def _settle(self, component: ComponentType) -> None:
        """Set up or clean up, as the component has come or gone."""
        if not self.alive:
            return
        name, set_up = component.name, self._set_up
        value = self._runtime.world.component(self._row, name)
        if name in set_up and (value is None or (component.renews and value != set_up[name][0])):
            self._clean_up(name)
        if value is not None and name not in set_up and component.setup:
            set_up[name] = value, None
            cleanup = component.setup(self, value)
            if name in set_up:
                set_up[name] = value, cleanup
            elif cleanup:  # the set-up removed its own component
                cleanup()

    def _clean_up(self, name: str) -> None:
        if cleanup := self._set_up.pop(name, (None, None))[1]:
            cleanup()

    def _release(self) -> None:
        if self._listeners:
            self._listeners.clear()
        ends = [running.end for running in reversed(self._running)]
        run_all([*ends, *(partial(self._clean_up, name) for name in reversed(self._set_up))])
