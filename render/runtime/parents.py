"""What entities and layers both do: hold entities."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from render.ecs.placement import decomposed
from render.ecs.rows import Rows
from render.ecs.snapshot import EntitySnapshot
from render.ecs.world import InsertionPoint
from render.errors import EngineError
from render.geometry import Affine
from render.runtime.components import checked
from render.runtime.queries import Batch
from render.scene.fields import Data
from render.scene.tree import EntityData, Layer

if TYPE_CHECKING:
    from render.runtime.entity import Entity
    from render.runtime.world_runtime import WorldRuntime


class Parent(ABC):
    """Something that holds entities: an entity or a layer."""

    __slots__ = ("_runtime",)
    _runtime: "WorldRuntime"

    @property
    @abstractmethod
    def world_matrix(self) -> Affine:
        """From its own space to the world's, as the camera sees it from home."""

    @abstractmethod
    def _insertion_point(self) -> InsertionPoint:
        """In front of its children."""

    @abstractmethod
    def _child_rows(self) -> Rows: ...

    @property
    def children(self) -> list["Entity"]:
        """Back to front."""
        return list(map(self._runtime.entity, self._child_rows().tolist()))

    def create(self, *components: Data, id: str | None = None, **fields: Any) -> "Entity":
        """A new child in front, as in `create(Sprite("tree.png"), position=(40, 90))`."""
        runtime = self._runtime
        runtime.check_creating()
        if id is not None and id in runtime.world:
            raise EngineError(f'two entities have the id "{id}"')
        named, ids = runtime.worlds.named(components), [id] if id else None
        return self._adopt(runtime.world.create(self._insertion_point(), 1, named, ids, **fields))

    def create_from(self, data: EntityData, fresh_ids: bool = False) -> "Entity":
        """A whole subtree. With `fresh_ids`, the same data can be used again and again."""
        block = EntitySnapshot.of([data])
        return self._adopt(self._insert(block.with_fresh_ids() if fresh_ids else block))

    def create_many(self, count: int, *components: Data, **fields: Any) -> Batch:
        """Each field is one value for all, or an array with a cell for each."""
        runtime = self._runtime
        runtime.check_creating()
        rows = runtime.world.create(
            self._insertion_point(), count, runtime.worlds.named(components), **fields
        )
        batch = Batch(runtime, rows)
        runtime.sync()
        return batch

    def add(self, child: "Entity") -> None:
        """Put it in front of the children, with its local transform as it is."""
        place, row, source = self._insertion_point(), child.row, child._runtime
        if source.worlds is not self._runtime.worlds:
            raise EngineError("the entity belongs to another engine")
        if source is not self._runtime:
            _emigrate(child, self)
            return
        try:
            source.world.move(row, place)
        except ValueError as error:
            raise EngineError(str(error)) from None

    def attach(self, child: "Entity") -> None:
        """As `add`, but it stays where it is in the world."""
        outer = self.world_matrix
        if not outer.determinant:
            raise EngineError("nothing can keep its place under a parent with a scale of 0")
        local = np.array(outer.inverted() @ child.world_matrix)[:, None]
        self.add(child)
        pose = decomposed(local, np.array([child.rotation]), np.array([child.scale]))
        for name, cells in pose.items():
            setattr(child, name, cells[0].tolist())

    def remove(self, child: "Entity") -> None:
        """It lives on outside any world, and can be added again."""
        if child._runtime is not self._runtime or child.row not in self._child_rows():
            raise EngineError(f"{child} is not a child of {self}")
        child.remove_from_parent()

    def clear(self) -> None:
        """Remove all children, without destroying them."""
        self._runtime.world.move(self._child_rows(), InsertionPoint(None))

    def _insert(self, block: EntitySnapshot) -> Rows:
        self._runtime.check_creating()
        try:
            return self._runtime.world.insert(block, self._insertion_point())
        except ValueError as error:
            raise EngineError(str(error)) from None

    def _adopt(self, rows: Rows) -> "Entity":
        entity = self._runtime.entity(int(rows[0]))
        self._runtime.sync()
        return entity


class Detached(Parent):
    """Where entities without a layer are."""

    __slots__ = ()

    def __init__(self, runtime: "WorldRuntime") -> None:
        self._runtime = runtime

    @property
    def world_matrix(self) -> Affine:
        return Affine()

    def _insertion_point(self) -> InsertionPoint:
        return InsertionPoint(None)

    def _child_rows(self) -> Rows:
        return self._runtime.world.tree.roots(None)


class LayerHandle(Parent):
    """A layer of an engine's world, to change and to create entities in."""

    __slots__ = ("id",)

    def __init__(self, runtime: "WorldRuntime", layer_id: str) -> None:
        self._runtime, self.id = runtime, layer_id
        self._check()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LayerHandle) and (other._runtime, other.id) == (
            self._runtime,
            self.id,
        )

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f'<layer "{self.id}">'

    @property
    def settings(self) -> Layer:
        self._check()
        return self._runtime.world.layer(self.id)

    def update(self, **fields: Any) -> None:
        """Change settings, as in `update(alpha=0.5, parallax=(0.3, 1))`."""
        self._check()
        world = self._runtime.world
        world.set_layer(checked(msgspec.structs.replace(world.authored_layer(self.id), **fields)))

    @property
    def hittable(self) -> bool:
        """False lets the pointer through to the layers behind."""
        return self.id not in self._runtime.unhittable_layers

    @hittable.setter
    def hittable(self, hittable: bool) -> None:
        layers = self._runtime.unhittable_layers
        (layers.discard if hittable else layers.add)(self.id)

    @property
    def world_matrix(self) -> Affine:
        return Affine.of(self.settings.offset)

    def _check(self) -> None:
        self._runtime.check()
        if not self._runtime.world.has_layer(self.id):
            raise EngineError(f'there is no layer "{self.id}"')

    def _insertion_point(self) -> InsertionPoint:
        self._check()
        return InsertionPoint(self.id)

    def _child_rows(self) -> Rows:
        return self._runtime.world.tree.roots(self._insertion_point().layer)


def copy_state(source: "WorldRuntime", rows: Rows, target: "WorldRuntime", copies: Rows) -> None:
    """What frames wrote, which an `EntitySnapshot` does not hold."""
    for field, column in source.world.evaluated.items():
        if not np.array_equal(column[rows], target.world.evaluated[field][copies]):
            target.world.set_evaluated(copies, field, column[rows])
    for name, table in source.tables.items():
        having = source.world.store(name).present[rows]
        if having.any():
            target.world.write_component(copies[having], name, table.values(rows[having]))


def _emigrate(entity: "Entity", parent: Parent) -> None:
    """Into another world. Handles follow, and with them scripts, listeners and set-up state."""
    source, target = entity._runtime, parent._runtime
    source.sync()
    target.sync()
    block = source.world.copy(entity.row)
    rows, copies = source.world.rows(block.ids), parent._insert(block)
    copy_state(source, rows, target, copies)
    source.world.destroy(entity.row)
    for row, copy in zip(rows.tolist(), copies.tolist(), strict=True):
        if handle := source.handles.pop(row, None):
            handle._bind(target, copy)
            target.handles[copy] = handle
    source.sync()
    target.sync()
