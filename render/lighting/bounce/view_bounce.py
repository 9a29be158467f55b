"""The bounced light of one view."""

from collections.abc import Set
from typing import Any

from render.canvas import Canvas
from render.geometry import Rect
from render.lighting.bounce.bounce_map import BounceMap
from render.lighting.lights import Audience
from render.lighting.world_lights import WorldLights
from render.projection import Projection
from render.scene.lighting import LightMap
from render.scene.tree import Layer


class ViewBounce:
    """Owns a map for each plane and choice of lights that is drawn. It is idle at `bounce` 0."""

    def __init__(self, lights: WorldLights) -> None:
        self.on = False
        self.maps: dict[tuple[int, frozenset[Audience]], BounceMap] = {}
        self._lights = lights

    def update(self, projection: Projection, settings: LightMap, time: float) -> list[Rect]:
        """Returns where bounced light changed, on the view's grid."""
        self.on, self._frame = settings.bounce > 0, (projection, settings, time)
        if not self.on:
            self.maps.clear()
            return []
        self._lights.for_bounce()
        planes = self._lights.planes.layers
        self.maps = {key: kept for key, kept in self.maps.items() if key[0] in planes}
        return [rect for each in self.maps.values() for rect in each.update(*self._frame)]

    def plane_of(self, layer: Layer) -> int | None:
        """None if the layer gets no bounced light."""
        return self._lights.planes.of_layer(layer) if self.on and layer.lighting == "full" else None

    def keep(self, needed: Set[tuple[int | None, frozenset[Audience]]]) -> None:
        self.maps = {key: kept for key, kept in self.maps.items() if key in needed}

    def map_of(self, plane: int, audiences: frozenset[Audience]) -> BounceMap:
        if (plane, audiences) not in self.maps:
            self.maps[plane, audiences] = BounceMap(self._lights, plane, audiences)
            self.maps[plane, audiences].update(*self._frame)
        return self.maps[plane, audiences]

    def reading(
        self, canvas: Canvas, plane: int | None, audiences: frozenset[Audience]
    ) -> dict[str, Any]:
        """The uniforms of bounce/bounced.glsl on the view's grid. Empty if there is no light."""
        return {} if plane is None else self.map_of(plane, audiences).reading(canvas)
