"""The few commands that every edit is made of. They hold ids, since rows are reused."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from editor.commands.rows import rows_of
from history import Command
from render.ecs import EntitySnapshot, InsertionPoint, SavedPlaces, World
from render.ecs.rows import Column, objects
from render.scene import Layer, Settings

Rewrite = Callable[[Any], Any]


class WorldCommand(Command):
    """An undo command on a world's authored values. It holds the state that is not live."""

    def __init__(self, world: World) -> None:
        self.world = world

    def rewrite(self, change: Rewrite) -> None:
        """Pass the held data through `change`, so that undo follows a scene that has moved."""


class SetField(WorldCommand):
    """Sets one entity field, such as `position`. `cells` has one value for each id."""

    def __init__(self, world: World, ids: tuple[str, ...], field: str, cells: Column) -> None:
        super().__init__(world)
        self.ids, self.field, self.cells = ids, field, cells
        self.key = "field", field, ids

    def swap(self) -> None:
        rows = rows_of(self.world, self.ids)
        live = self.world.authored[self.field][rows]
        self.world.set_authored(rows, self.field, self.cells)
        self.cells = live

    def is_noop(self) -> bool:
        try:
            rows = rows_of(self.world, self.ids)
        except KeyError:  # the same step deleted them
            return False
        live = self.world.authored[self.field][rows]
        return bool(np.array_equal(live, self.cells))


class SetComponent(WorldCommand):
    """Sets one component on some entities, a value for each id. None removes it."""

    def __init__(self, world: World, ids: tuple[str, ...], name: str, values: Column) -> None:
        super().__init__(world)
        self.ids, self.name, self.values = ids, name, values
        self.key = "component", name, ids

    def swap(self) -> None:
        rows = rows_of(self.world, self.ids)
        live = self.world.store(self.name).authored[rows]
        present = np.array([value is not None for value in self.values.tolist()], bool)
        self.world.set_component(rows[present], self.name, self.values[present])
        self.world.set_component(rows[~present], self.name, None)
        self.values = live
        if self.name == "instance" and self.world.instances:
            self.world.instances.sync()  # the next command may need the ids of its old parts

    def is_noop(self) -> bool:
        try:
            rows = rows_of(self.world, self.ids)
        except KeyError:  # the same step deleted them
            return False
        live = self.world.store(self.name).authored[rows]
        return bool(live.tolist() == self.values.tolist())

    def rewrite(self, change: Rewrite) -> None:
        self.values = rewritten(self.values, change)


class SetLayers(WorldCommand):
    """Replaces the list of layers. A layer that it removes must be empty."""

    key = "layers"

    def __init__(self, world: World, layers: Sequence[Layer]) -> None:
        super().__init__(world)
        self.layers = tuple(layers)
        old_ids = [layer.id for layer in world.authored_layers]
        self.changes_order = [layer.id for layer in layers] != old_ids
        """Whether it adds, removes or reorders layers."""
        if self.changes_order:
            # Other commands of the step may need these layers, so it must not be merged away.
            self.key = None  # type: ignore[assignment]

    def swap(self) -> None:
        live = self.world.authored_layers
        self.world.set_layers(self.layers)
        self.layers = live

    def is_noop(self) -> bool:
        return self.layers == self.world.authored_layers

    def rewrite(self, change: Rewrite) -> None:
        self.layers = change(self.layers)


class SetSettings(WorldCommand):
    """Replaces the scene's settings."""

    key = "settings"

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world)
        self.settings = settings

    def swap(self) -> None:
        live = self.world.authored_settings
        self.world.set_settings(self.settings)
        self.settings = live

    def is_noop(self) -> bool:
        return self.settings == self.world.authored_settings

    def rewrite(self, change: Rewrite) -> None:
        self.settings = change(self.settings)


class InsertOrRemove(WorldCommand):
    """Removes subtrees from the world, or inserts them if `absent` holds them and their places."""

    def __init__(
        self,
        world: World,
        roots: Sequence[str],
        absent: tuple[EntitySnapshot, InsertionPoint | SavedPlaces] | None = None,
    ) -> None:
        super().__init__(world)
        self.roots, self.absent = tuple(roots), absent

    def swap(self) -> None:
        if self.absent is None:
            rows = rows_of(self.world, self.roots)
            self.absent = self.world.copy(rows), self.world.spots(rows)
            self.world.destroy(rows)
        else:
            self.world.insert(*self.absent)
            self.absent = None

    def rewrite(self, change: Rewrite) -> None:
        if self.absent is not None:
            self.absent = rewritten_block(self.absent[0], change), self.absent[1]


class MoveSubtrees(WorldCommand):
    """Moves subtrees to another parent, layer or place in the order. `roots` are back to front."""

    def __init__(
        self, world: World, roots: Sequence[str], place: InsertionPoint | SavedPlaces
    ) -> None:
        super().__init__(world)
        self.roots, self.place = tuple(roots), place

    def swap(self) -> None:
        rows = rows_of(self.world, self.roots)
        live = self.world.spots(rows)
        self.world.move(rows, self.place)
        self.place = live

    def is_noop(self) -> bool:
        if isinstance(self.place, InsertionPoint):
            return False
        try:
            live = self.world.spots(rows_of(self.world, self.roots))
        except KeyError:  # the same step deleted them
            return False
        return all(map(np.array_equal, live, self.place))


def rewritten_block(block: EntitySnapshot, change: Rewrite) -> EntitySnapshot:
    components = {
        name: (members, rewritten(values, change))
        for name, (members, values) in block.components.items()
    }
    return replace(block, components=components)


def rewritten(values: Column, change: Rewrite) -> Column:
    return objects(change(values.tolist()))
