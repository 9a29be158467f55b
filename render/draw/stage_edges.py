"""Finds the sides on which content ends with the stage, where a blur must not fade."""

from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

import numpy as np

from render.draw.instructions import InstructionSet, LayerContent
from render.filters import NO_EDGES, OPEN, Edges, FilterChainInfo
from render.geometry import Affine, Box
from render.scene.tree import Layer

_NEAR = 1.001
"""In scene pixels."""
_FAR = 1e9
_OUTWARDS = np.array([[-1], [-1], [1], [1]])


class StageEdges:
    """The edges of each blurred layer and group. The stage is as the camera sees it at home."""

    def __init__(self) -> None:
        self._known: WeakKeyDictionary[InstructionSet, tuple[Edges, Box | None]] = (
            WeakKeyDictionary()
        )

    def of(self, content: InstructionSet) -> Edges:
        return self._known.get(content, (NO_EDGES,))[0]

    def update(
        self, content: InstructionSet, facts: FilterChainInfo, layer: Layer, size: tuple[int, int]
    ) -> bool:
        """Returns whether the chain with these `facts` now repeats other edges."""
        found = layer_edges(content, layer, size), content.extent if facts.cropped else None
        before, self._known[content] = self._known.get(content, (NO_EDGES, None)), found
        return found != before


def layer_edges(content: InstructionSet, layer: Layer, size: tuple[int, int]) -> Edges:
    """Of a layer, or of a group in it, on a stage of this size."""
    return _edges(content, Box.of(-layer.offset[0], -layer.offset[1], *size), layer.repeat)


def scene_edges(
    layers: Iterable[LayerContent], to_grid: Callable[[Layer], Affine], frame: Box, matrix: Affine
) -> Edges:
    """Where any world layer ends with the camera's frame, in the space that `matrix` leads from."""
    box = OPEN
    for each in layers:
        layer = each.layer
        if layer.visible and layer.space == "world" and (placed := to_grid(layer)).upright:
            own = _edges(each.content, placed.inverted().box(frame), layer.repeat).box
            box = box.intersect((matrix.inverted() @ placed).box(own))
    # Open sides must stay the same while the camera moves.
    sides = zip(box, OPEN, strict=True)
    return Edges(Box(*(edge if abs(edge) < _FAR else far for edge, far in sides)), overhung=True)


def _edges(content: InstructionSet, stage: Box, repeat: tuple[float, float]) -> Edges:
    extent, sides = content.extent, list(OPEN)
    if extent.empty:
        return NO_EDGES
    past = [
        (own - edge) * way for own, edge, way in zip(extent, stage, (-1, -1, 1, 1), strict=True)
    ]
    overhung = []
    for side, distance in enumerate(past):
        step = repeat[side % 2]
        if step:
            # A group that is filtered copy by copy, and that meets its next copy.
            if content.depth and abs(extent.size[side % 2] - step) <= _NEAR:
                sides[side] = extent[side]
        elif abs(distance) <= _NEAR:
            sides[side] = extent[side]
        elif distance > 0 and len(content.rows) > 1:
            overhung.append(side)
    found = _backdrop_edges(content, stage, overhung) if overhung else {}
    box = Box(*(found.get(side, edge) for side, edge in enumerate(sides)))
    return Edges(box, bool(found))


def _backdrop_edges(content: InstructionSet, stage: Box, sides: list[int]) -> dict[int, float]:
    """On these sides, the edge of what ends with the stage, if only smaller things overhang it."""
    boxes = content.culler.boxes[:, content.culler.find(stage.grown(2 * _NEAR))]
    limits = np.array(stage)[:, None]
    past = (boxes - limits) * _OUTWARDS
    ending = np.abs(past) <= _NEAR
    found = {}
    for side in (side for side in sides if ending[side].any()):
        along = 1 - side % 2
        lengths = np.ptp(boxes[along::2].clip(stage[along], stage[along + 2]), axis=0)
        longest = int(np.argmax(lengths * ending[side]))
        if lengths[longest] > lengths[past[side] > _NEAR].max(initial=0) + _NEAR:
            found[side] = float(boxes[side, longest])
    return found
