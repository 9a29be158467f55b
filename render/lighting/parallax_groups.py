"""Layers that move together share a plane. Its lights meet its occluders."""

from itertools import count

import numpy as np

from render.canvas import CLEAR
from render.ecs import ChangeKind, Changes, World
from render.ecs.rows import Column, Rows
from render.scene.color import Rgba, premultiplied
from render.scene.tree import Layer

NO_PLANE = -1
_BLACK = (0.0, 0.0, 0.0)


class ParallaxGroups:
    """A point of a plane is a point of one of its layers, plus that layer's offset."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.layers: dict[int, Layer] = {}
        """For each plane, a layer without an offset that lies in it."""
        self.revision = 0
        """Grows when a layer is hidden, shifted, repeated, or put in another plane."""
        self.repeating = False
        """Whether any layer repeats."""
        self._numbers = count()
        self._placing: Column = np.empty((0, 5))
        """By the tree's slot of a layer: its plane or `NO_PLANE`, offset and repeat."""
        self._slots: list[tuple[int, float, float, bool, Rgba]] = []
        """By the tree's slot of a layer: its plane, offset, visibility and tint."""

    def sync(self, changes: Changes) -> bool:
        """Returns whether any layer changed."""
        tree = self._world.tree
        edited = (
            changes.everything or ChangeKind.LAYER in changes or ChangeKind.LAYER_ORDER in changes
        )
        if not edited and len(self._slots) == len(tree.layer_keys):
            return False
        layers = {tree.slot_of(layer.id): layer for layer in self._world.layers}
        placing = np.tile([NO_PLANE, 0.0, 0.0, 0.0, 0.0], (len(tree.layer_keys), 1))
        self._slots = [(NO_PLANE, 0.0, 0.0, False, CLEAR)] * len(placing)
        known, used = {layer: number for number, layer in self.layers.items()}, {}
        for slot, layer in layers.items():
            bare = _bare(layer)
            if bare not in known:
                known[bare] = next(self._numbers)
            used[known[bare]] = bare
            placing[slot] = known[bare] if layer.visible else NO_PLANE, *layer.offset, *layer.repeat
            tint = premultiplied(layer.tint, layer.alpha)
            self._slots[slot] = known[bare], *layer.offset, layer.visible, tint
        self.revision += not np.array_equal(placing, self._placing)
        self.layers, self._placing, self.repeating = used, placing, bool(placing[:, 3:].any())
        return True

    def of_layer(self, layer: Layer) -> int:
        return next((n for n, bare in self.layers.items() if bare == _bare(layer)), NO_PLANE)

    def place(self, rows: Rows) -> tuple[Rows, Column]:
        """Each entity's plane, or `NO_PLANE` if it is hidden, and its [coefficient, row] matrix."""
        placement, placing = self._world.placement(), self._placing[self._world.tree.slot[rows]].T
        matrices = placement.matrix[:, rows]
        matrices[4:] += placing[1:3]
        return np.where(placement.shown[rows], placing[0], NO_PLANE).astype(np.intp), matrices

    def steps(self, rows: Rows | int) -> Column:
        """[row, axis]: the `repeat` of each entity's layer."""
        return np.asarray(self._placing[self._world.tree.slot[rows], 3:])

    def entity(self, row: int) -> tuple[int, tuple[float, ...], tuple[float, float, float]]:
        """One entity's plane, its matrix there, and the colour it inherits: black if hidden."""
        placement, slot = self._world.placement(), self._world.tree.slot.item(row)
        plane, left, top, shown, tint = self._slots[slot]
        a, b, c, d, x, y = placement.matrix[:, row].tolist()
        red, green, blue, _ = placement.color[row].tolist()
        color = red * tint[0], green * tint[1], blue * tint[2]
        return (
            plane,
            (a, b, c, d, x + left, y + top),
            color if shown and placement.shown.item(row) else _BLACK,
        )


def _bare(layer: Layer) -> Layer:
    return Layer("plane", parallax=layer.parallax) if layer.space == "world" else _SCREEN


_SCREEN = Layer("plane", space="screen")
