"""A world as the renderer holds it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from render.art.drawable import Drawable
from render.art.resources import Pipe, Resources
from render.canvas.regions import bounding
from render.draw.damage_tracker import DamageTracker
from render.draw.kinds import ALPHA_OR_ADD
from render.draw.pipes import PIPES
from render.ecs import Rows, World
from render.geometry import Box
from render.lighting import WorldLights
from render.scene import BLENDS, Blend
from render.segments.active_plan import ActivePlan


class DrawnEntity(NamedTuple):
    """One step of a layer's draw order: an entity, or one that is drawn with its descendants."""

    row: int
    rows: Rows
    """All that the step draws."""
    blend: Blend | None
    """None if it uses several."""
    drawable: Drawable | None
    """None for a group."""


class RenderWorld:
    """What all views of one world share."""

    def __init__(self, world: World, resources: Resources, pipes: Mapping[str, Pipe]) -> None:
        self.lights = WorldLights(world)
        self.content = DamageTracker(world, resources, {**PIPES, **self.lights.pipes, **pipes})
        self.topology = ActivePlan(world)
        self.time = 0.0

    def sync(self, time: float) -> None:
        self.time = time
        self.content.sync(time)
        self.lights.sync(self.content, time)
        self.topology.sync()

    def draw_order(self, layer_id: str) -> Iterator[DrawnEntity]:
        content = self.content
        drawn, world = content.layers[layer_id].content, content.world
        for slot in np.flatnonzero(world.placement().shown[drawn.rows]).tolist():
            row, mode = int(drawn.rows[slot]), drawn.modes[slot]
            blend = BLENDS[mode] if mode < ALPHA_OR_ADD else None
            if slot in drawn.groups:
                yield DrawnEntity(row, world.tree.subtree(row), blend, None)
            else:
                yield DrawnEntity(
                    row, drawn.rows[slot : slot + 1], blend, content.items.drawable(row)
                )

    def layer_bounds(self, layer_id: str) -> Box:
        layer = self.content.layers[layer_id]
        reach = layer.facts.margin + layer.content.margin
        return layer.facts.bounds(layer.content.extent).grown(reach)

    def subtree_bounds(self, row: int) -> Box:
        content = self.content
        if row in content.groups:
            return content.groups[row].content.extent
        return bounding(content.items.bounds[:, content.world.tree.subtree(row)])
