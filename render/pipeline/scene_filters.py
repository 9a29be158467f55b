"""The filters over all of one view's world layers."""

import math
from typing import Any

from render.canvas import FULL_SCALE, Canvas, Paint, Scale
from render.draw.building import enabled
from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import EDGE
from render.draw.stage_edges import scene_edges
from render.filters import NO_EDGES, NO_FILTERS, FilterChain, FilterContext, describe, with_origins
from render.geometry import ENDLESS, Affine, Rect
from render.projection import Pair, Projection
from render.scene.filters import Filter
from render.scene.tree import Layer

_WORLD = Layer("world")


class SceneFilters:
    """The scene's own filter chain in one view."""

    def __init__(self, content: DamageTracker) -> None:
        self._content = content
        self._resources, self._assets_seen = content.resources, content.resources.revision
        self._chain: FilterChain | None = None
        self._filters: tuple[Filter, ...] = ()
        self._facts = NO_FILTERS
        self._configured: Any = None
        self._reach = 0

    @property
    def active(self) -> bool:
        return self._chain is not None

    @property
    def timed(self) -> bool:
        return self._facts.timed

    @property
    def input_scale(self) -> Scale:
        """The world is drawn on a grid this much finer than the view's."""
        return self._chain.input_scale if self._chain else FULL_SCALE

    def configure(self, filters: tuple[Filter, ...], projection: Projection, time: float) -> bool:
        """Returns whether the same input now gives another picture."""
        filters, resources = enabled(filters), self._resources
        if not (filters or self._filters):
            return False
        seen, self._assets_seen = self._assets_seen, resources.revision
        changed = resources.changed_since(seen) if seen != self._assets_seen else ()
        reloaded = not self._facts.paths.isdisjoint(changed)
        if filters != self._filters or reloaded:
            self._filters, self._facts = filters, describe(filters, resources)
        if not filters:
            self._chain = self._configured = None
            return True
        matrix = projection.from_stage @ Affine.of(scale=(projection.camera.zoom,) * 2)
        self._reach = math.ceil(
            self._facts.padding * max(matrix.stretch) + self._facts.margin + EDGE
        )
        self._chain = self._chain or FilterChain()
        edges = NO_EDGES
        if self._facts.edged:
            layers = self._content.layers.values()
            edges = scene_edges(
                layers, lambda layer: projection.plane(layer).to_view, projection.frame, matrix
            )
        world = projection.plane(_WORLD).to_view if self._facts.warps else None
        if world:
            filters = with_origins(filters, lambda name: self._place_of(name, projection, world))
        self._chain.configure(
            filters,
            FilterContext(
                resources, matrix, None, projection.frame, time, edges=edges, world=world
            ),
        )
        before = self._configured
        self._configured = filters, matrix, projection.frame, self.timed and time, edges, world
        return reloaded or before != self._configured

    def _place_of(self, name: str, projection: Projection, to_grid: Affine) -> Pair | None:
        """Where a light or a picture shows in the world. Nothing else redraws when it moves."""
        world = self._content.world
        if name not in world or not world.placement().shown[row := world.row(name)]:
            return None
        if not (world.component(row, "light") or self._content.items.drawable(row)):
            return None
        plane = projection.plane(world.layer(world.tree.layer_of(row) or ""))
        return (to_grid.inverted() @ plane.to_view @ world.matrix(row)).point(0, 0)

    def damage(self, rects: list[Rect]) -> list[Rect]:
        """From where the input changed, on its own grid, to where the output does."""
        if self._chain is None or not rects:
            return rects
        across, down = self._chain.input_scale
        rects = [rect.scaled(1 / across, 1 / down) for rect in rects]
        self._chain.damage(rects)
        return [ENDLESS] if self._facts.whole else [rect.grown(self._reach) for rect in rects]

    def draw(self, canvas: Canvas, paint: Paint) -> None:
        if self._chain is None:
            paint(canvas)
        else:
            self._chain.draw(canvas, lambda inner: paint(inner.at_full_scale()), "none")
