"""Layers that move together share a plane. Its lights meet its occluders."""

from itertools import count

import numpy as np

from render.ecs import ChangeKind, Changes, World
from render.ecs.rows import Column, Rows
from render.scene.color import premultiplied
from render.scene.tree import Layer

NO_PLANE = -1


class ParallaxGroups:
    """A point of a plane is a point of one of its layers, plus that layer's offset."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.layers: dict[int, Layer] = {}
        """For each plane, a layer without an offset that lies in it."""
        self.revision = 0
        """Grows when a layer is hidden, shifted, or put in another plane."""
        self._numbers = count()
        self._placing: Column = np.empty((0, 3))
        self._tints: Column = np.empty((0, 3))

    def sync(self, changes: Changes) -> bool:
        """Returns whether any layer changed."""
        tree = self._world.tree
        edited = (
            changes.everything or ChangeKind.LAYER in changes or ChangeKind.LAYER_ORDER in changes
        )
        if not edited and len(self._tints) == len(tree.layer_keys):
            return False
        layers = {tree.slot_of(layer.id): layer for layer in self._world.layers}
        placing = np.tile([NO_PLANE, 0.0, 0.0], (len(tree.layer_keys), 1))
        self._tints = np.zeros((len(placing), 3))
        known, used = {layer: number for number, layer in self.layers.items()}, {}
        for slot, layer in layers.items():
            bare = _bare(layer)
            if bare not in known:
                known[bare] = next(self._numbers)
            used[known[bare]] = bare
            placing[slot] = known[bare] if layer.visible else NO_PLANE, *layer.offset
            self._tints[slot] = premultiplied(layer.tint, layer.alpha)[:3]
        self.revision += not np.array_equal(placing, self._placing)
        self.layers, self._placing = used, placing
        return True

    def of_layer(self, layer: Layer) -> int:
        return next(number for number, bare in self.layers.items() if bare == _bare(layer))

    def place(self, rows: Rows) -> tuple[Rows, Column]:
        """Each entity's plane, or `NO_PLANE` if it is hidden, and its [coefficient, row] matrix."""
        placement, placing = self._world.placement(), self._placing[self._world.tree.slot[rows]].T
        matrices = placement.matrix[:, rows]
        matrices[4:] += placing[1:]
        return np.where(placement.shown[rows], placing[0], NO_PLANE).astype(np.intp), matrices

    def tints(self, rows: Rows) -> Column:
        """[row, channel]: the tint and alpha that entities inherit, their layer's included."""
        own = self._world.placement().color[rows, :3]
        return np.asarray(own * self._tints[self._world.tree.slot[rows]])


def _bare(layer: Layer) -> Layer:
    return Layer("plane", parallax=layer.parallax) if layer.space == "world" else _SCREEN


_SCREEN = Layer("plane", space="screen")
