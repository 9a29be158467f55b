"""Which lights fall on which items, and which occluders they meet, as Godot's masks.

Items that are lit alike share a bit, and so do the occluders of a plane. Bit 1 is what the game's
nodes have by default. It stands for the layers with parallax 1.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from assets.exporters.godot.materials import UNLIT, Lighting
from assets.exporters.live import model
from render.geometry import Affine

_BITS = 20
_DEFAULT = 1


class Masks:
    """Hands out bits on demand, so ask for a light's masks once all items have theirs."""

    def __init__(self, scene: model.LiveScene) -> None:
        world = [layer for layer in scene.layers if layer.space == "world"]
        self._lit = [layer for layer in world if layer.lighting in ("full", "noShadows")]
        self._main = {layer.plane for layer in world if tuple(layer.parallax) == (1, 1)}
        placed = [(layer, *each) for layer in world for each in _placed(layer)]
        self.matrices = {node.id: matrix for _, node, matrix in placed}
        """Of each node of the world that lights or shades, in its plane, at time 0."""
        lights = [
            (layer, node, node.light)
            for layer, node, _ in placed
            if node.light and node.light.mode == "illuminate"
        ]
        self._audiences = {frozenset(light.layers) for *_, light in lights}
        self.shaded_planes = {layer.plane for layer, node, _ in placed if node.occluder}
        self.lights_inside: set[str] = set()
        """Those that stand in a solid tile, and shine out of it."""
        self.enclosing: set[str] = set()
        """The nodes of those tile maps."""
        for layer, node, matrix in placed:
            if node.occluder and is_tiled(node) and matrix.determinant:
                near = [
                    n.id for own, n, light in lights if own.plane == layer.plane and light.shadows
                ]
                places = [matrix.inverted().point(*self.matrices[id][4:]) for id in near]
                if inside := {near[i] for i in _enclosed(node.occluder, places)}:
                    self.lights_inside |= inside
                    self.enclosing.add(node.id)
        self._bits: dict[object, int] = {}
        self._receivers: dict[tuple[str, bool], int] = {}
        self._lightings: dict[tuple[str, bool], Lighting] = {}

    @property
    def ran_out(self) -> bool:
        return len(self._bits) >= _BITS

    def lighting(self, layer: model.Layer, spared: bool = False) -> Lighting:
        """`spared` items take the shadows of the masks, but none of Godot's own."""
        if (key := (layer.id, spared)) not in self._lightings:
            self._lightings[key] = self._lighting(layer, spared)
        return self._lightings[key]

    def _lighting(self, layer: model.Layer, spared: bool) -> Lighting:
        if layer.space == "screen" or layer.lighting == "none":
            return UNLIT
        if layer.lighting == "ambient":
            return Lighting("ambient", 0, ("LIT", "AMBIENT"))
        full = layer.lighting == "full"
        shadows = full and not spared
        audiences = frozenset(each for each in self._audiences if layer.id in each)
        bit = self._bit(layer.plane, audiences, full, shadows, layer.bounce and layer.id)
        self._receivers[layer.id, shadows] = bit
        mask = bit | _DEFAULT * (layer.plane in self._main)
        return Lighting(ascii((layer.id, shadows)), mask, ("LIT", *["SHADED"] * full))

    def fog(self) -> Lighting:
        return Lighting("fog", self._bit("fog"), ("LIT",))

    def occluder(self, plane: int, outer: bool = True, inner: bool = True) -> int:
        """`outer` and `inner` are the lights outside and inside solid tiles."""
        mask = (self._bit("outer", plane) | _DEFAULT * (plane in self._main)) * outer
        return mask | (self._bit("inner", plane) if inner and self.lights_inside else 0)

    def private(self, node: model.Node) -> int:
        return self._bit("private", node.id)

    def plane_of(self, layer: model.Layer) -> list[str]:
        return [each.id for each in self._lit if each.plane == layer.plane]

    def light_range(self, layers: Iterable[str], fog: bool = True) -> int:
        reached = set(layers)
        main = {layer.id for layer in self._lit if layer.plane in self._main}
        mask = _joined(bit for (id, _), bit in self._receivers.items() if id in reached)
        mask |= self._bits.get(("fog",), 0) * fog
        return mask | _DEFAULT * bool(fog and main and main <= reached)

    def light_shadows(self, layers: Iterable[str], plane: int, node: str | None = None) -> int:
        reached = {(id, True) for id in layers}
        mask = _joined(bit for key, bit in self._receivers.items() if key in reached)
        mask |= self._bit("inner" if node in self.lights_inside else "outer", plane)
        return mask | self._bits.get(("private", node), 0)

    def _bit(self, *key: object) -> int:
        return self._bits.setdefault(key, 1 << min(len(self._bits) + 1, _BITS - 1))


def is_tiled(node: model.Node) -> bool:
    return any(isinstance(art, model.Tiles) for art in node.art)


def _joined(bits: Iterable[int]) -> int:
    return sum(set(bits))


def _placed(layer: model.Layer) -> Iterator[tuple[model.Node, Affine]]:
    waiting = [(node, Affine().shifted(*layer.offset)) for node in layer.nodes]
    while waiting:
        node, parent = waiting.pop()
        if not (node.light or node.occluder or node.children):
            continue
        own = Affine.of(node.position, node.rotation, node.scale)
        if node.skew:
            down = Affine.of(node.position, node.rotation + node.skew, node.scale)
            own = own._replace(c=down.c, d=down.d)
        matrix = parent @ own
        yield node, matrix
        waiting += [(child, matrix) for child in node.children]


def _enclosed(occluder: model.Occluder, places: list[Any]) -> list[int]:
    """The indices of the places from which a ray crosses an odd number of edges."""
    if not (places and occluder.outlines):
        return []
    x0, y0 = np.concatenate(occluder.outlines).T
    x1, y1 = np.concatenate([np.roll(each, 1, axis=0) for each in occluder.outlines]).T
    x, y = np.array(places).T[..., None]
    left = ((x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)) * np.sign(y1 - y0) > 0
    return np.flatnonzero((((y0 > y) != (y1 > y)) & left).sum(axis=1) % 2).tolist()
