"""How brightly each pixel of a view is lit."""

from collections.abc import Mapping
from typing import Any

from render.canvas import Canvas, Image, ShaderSource
from render.geometry import ENDLESS, Rect
from render.gpu.data import Factors
from render.lighting.arrangement import Arrangement, Rearranged
from render.lighting.lamps import Shapes
from render.lighting.light_map import LightMap, Resolution, reading_map
from render.scene.color import parse_color
from render.scene.fields import Blend
from render.scene.stage import Settings

MAX_DIRECT = 16
"""Up to so many polygons of moving lights are added straight to the picture, each one rounded."""


class Illumination:
    def __init__(self, arrangement: Arrangement) -> None:
        self._arrangement = arrangement
        self.ambient: tuple[float, ...] = (1.0, 1.0, 1.0)
        self.direct = True
        """Whether moving lights are left out of the maps, for `add_moving` to draw."""
        self._gain = 1.0
        self._resolution = Resolution()
        self._shift = 0, 0
        self._maps: dict[bool, LightMap] = {}
        self._moving: dict[bool, Shapes] = {}

    def update(self, settings: Settings, changes: Rearranged) -> tuple[list[Rect], list[Rect]]:
        """Returns where the static light changed on the view's grid, and where any did."""
        arrangement, light_map = self._arrangement, settings.light_map
        level, color = settings.ambient.level, parse_color(settings.ambient.color)
        softness = light_map.softness * max(arrangement.anchor.matrix.stretch)
        count = len(arrangement.static) + len(arrangement.moving)
        before = self.ambient, self._gain, self._shift, self._resolution
        self.ambient = tuple(1 + (channel - 1) * level * color[3] for channel in color[:3])
        self._gain, self._shift = light_map.intensity, arrangement.anchor[1:]
        self._resolution = Resolution.of(light_map.enabled, softness, count)
        if changes.everything or self._resolution != before[3] or not count:
            self._maps.clear()
        for own in self._maps.values():
            own.damage(changes.static, changes.anywhere)
        self._moving.clear()
        self._in_sight = arrangement.within(arrangement.moving, arrangement.focus)
        meshes = arrangement.source.meshes(self._in_sight)
        polygons = sum(mesh.polygons for mesh in meshes)
        self.direct = self._resolution.scale == 1 and polygons <= MAX_DIRECT
        if changes.everything or before != (
            self.ambient,
            self._gain,
            self._shift,
            self._resolution,
        ):
            return [ENDLESS], [ENDLESS]
        reach = self._resolution.reach
        static, anywhere = (
            [rect.grown(reach).shifted(*self._shift) for rect in rects] for rects in changes[:2]
        )
        return static, anywhere

    def draw(
        self,
        canvas: Canvas,
        program: ShaderSource,
        uniforms: Mapping[str, Any],
        blend: Blend | Factors,
        shadows: bool,
        moving: bool,
    ) -> None:
        """Cover the clip with a shader that includes light/illumination.glsl."""
        own = canvas.shifted(-self._shift[0], -self._shift[1])
        image = self._map(shadows).image(own, moving)
        switches, lookup = reading_map(own, image)
        light = {"uAmbient": self.ambient, "uGain": self._gain}
        canvas.draw(program.defining(*switches), {**uniforms, **lookup, **light}, blend)
        if image is not None:
            canvas.encoder.give_back(image.texture)

    def add_moving(self, canvas: Canvas, unlit: Image, shadows: bool) -> None:
        """Adding saturates, so lighting a picture one light at a time gives the same result."""
        arrangement, (x, y) = self._arrangement, self._shift
        clip = canvas.clip.shifted(-x, -y)
        if not arrangement.focus.contains(clip):  # filters and post look outside the output
            if len(chosen := arrangement.within(arrangement.moving, clip)):
                self._map(shadows).shapes(chosen, self._gain, x, y).add_to(canvas, unlit)
        elif len(self._in_sight):
            if shadows not in self._moving:
                self._moving[shadows] = self._map(shadows).shapes(self._in_sight, self._gain, x, y)
            self._moving[shadows].add_to(canvas, unlit)

    def _map(self, shadows: bool) -> LightMap:
        if shadows not in self._maps:
            self._maps[shadows] = LightMap(self._arrangement, shadows, self._resolution)
        return self._maps[shadows]
