"""The part of an engine that finds and makes layers and entities."""

from collections.abc import Iterable
from typing import Any

from render.ecs.world import World
from render.errors import EngineError
from render.runtime.components import checked
from render.runtime.entity import Entity
from render.runtime.parents import Detached, LayerHandle
from render.runtime.queries import Query
from render.runtime.world_registry import Component, WorldRegistry
from render.scene.fields import Data
from render.scene.tree import Layer


class EntityDirectory:
    """Finds and makes layers and entities. Without `world=`, the default world is meant."""

    def __init__(self, worlds: WorldRegistry, default: World) -> None:
        self._worlds, self._world = worlds, default

    def layer(self, layer_id: str, world: World | None = None) -> LayerHandle:
        return LayerHandle(self._worlds[world or self._world], layer_id)

    def add_layer(self, layer_id: str, world: World | None = None, **fields: Any) -> LayerHandle:
        """In front of the others of its space."""
        world = self._worlds[world or self._world].world
        if world.has_layer(layer_id):
            raise EngineError(f'there is a layer "{layer_id}" already')
        layers = [*world.authored_layers, checked(Layer(layer_id, **fields))]
        world.set_layers(sorted(layers, key=lambda layer: layer.space == "screen"))
        return self.layer(layer_id, world)

    def create(self, *components: Data, **fields: Any) -> Entity:
        """An entity in no world, until a layer or another entity adds it."""
        return Detached(self._worlds[self._world]).create(*components, **fields)

    def entity(self, entity_id: str, world: World | None = None) -> Entity:
        runtime = self._worlds[world or self._world]
        if entity_id not in runtime.world:
            raise EngineError(f'there is no entity with the id "{entity_id}"')
        return runtime.entity(runtime.world.row(entity_id))

    def find(self, name: str, world: World | None = None) -> Entity | None:
        """An entity of this name, if there is one."""
        everything = self.query(world=world)
        named = (everything.read("name") == name).nonzero()[0]
        return next(iter(everything.where(named[:1])), None)

    def query(
        self,
        *having: Component,
        without: Iterable[Component] = (),
        layer: str | None = None,
        world: World | None = None,
    ) -> Query:
        """Keep it: it stays current."""
        runtime, name_of = self._worlds[world or self._world], self._worlds.name_of
        if layer is not None:
            self.layer(layer, world)
        return Query(runtime, list(map(name_of, having)), list(map(name_of, without)), layer)
