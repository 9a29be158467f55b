"""The layers of a scene as panes of glass, one behind another."""

from typing import NamedTuple

from PySide6.QtGui import QColor

from editor.panels.segment_plan.edits import WORDS, segments_drawn
from editor.panels.segment_plan.overlays import segment_color
from render.ecs import World
from render.scene import Layer
from render.scene.lens import Lens, lens_for

DEPTH_PER_PARALLAX = 0.45
_FANNED_DEPTH = 0.95
"""Shared out in drawing order, so that layers of one parallax stand apart too."""
MIN_PARALLAX, MAX_PARALLAX = -1.0, 4.0
"""A pane stands no further out than these."""


class Pane(NamedTuple):
    """A visible layer in the stack."""

    layer: Layer
    depth: float
    segment: int
    strategy: str
    color: QColor
    lens: Lens

    @property
    def movable(self) -> bool:
        return self.layer.space == "world" and not self.layer.locked


def panes_of(world: World, spread: float) -> list[Pane]:
    """From the farthest. Screen layers stand before all others."""
    segments = segments_drawn(world)
    segment_of = {key: at for at, segment in enumerate(segments) for key in segment.layers}
    colors = [segment_color(at, segments) for at in range(len(segments))]
    layers = [layer for layer in world.layers if layer.visible]
    nearest = max((standing(layer) for layer in layers if layer.space == "world"), default=1.0)
    panes = []
    for rank, layer in enumerate(layers):
        parallax, at = standing(layer) if layer.space == "world" else nearest, segment_of[layer.id]
        depth = parallax * DEPTH_PER_PARALLAX + rank * _FANNED_DEPTH / len(layers)
        lens = lens_for(world.settings.camera, layer)
        panes.append(
            Pane(layer, depth * spread, at, WORDS[segments[at].strategy], colors[at], lens)
        )
    return sorted(panes, key=lambda pane: pane.depth)


def standing(layer: Layer) -> float:
    """The parallax at which its pane stands."""
    return min(max(layer.parallax[0], MIN_PARALLAX), MAX_PARALLAX)
