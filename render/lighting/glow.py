"""What a light draws at its place in the order: its glow, and an area light's strip."""

from collections.abc import Callable, Iterable

import numpy as np

from render.art.drawable import CustomDraw, Drawable, Part, Quads
from render.art.resources import Resources
from render.art.twins import optional_bitmap
from render.canvas import Canvas
from render.geometry import NO_BOX, Affine, Box
from render.scene.color import Rgba, premultiplied
from render.scene.fields import Blend
from render.scene.lighting import Light


class GlowDrawable(Drawable):
    """It knows its light's place and shadows only once it is attached."""

    blend = "add"
    pickable = shared = False
    layout = NO_BOX

    def __init__(self, light: Light, resources: Resources) -> None:
        self._parts: list[Part] = []
        if light.core and light.area:
            width, height = light.area
            self.bounds = Box(-width / 2, -height / 2, width / 2, height / 2)
            placement = np.array(Affine.onto(self.bounds))[:, None]
            color = np.minimum([premultiplied(light.color, light.intensity)], 1)
            self._parts.append(Quads(placement, np.array([resources.white.id]), color))
        self._strip, self._strip_bounds = self._parts, self.bounds

    def attach(self, bounds: Box, draw: Callable[[Canvas, Affine, Rgba, Blend], None]) -> None:
        self.bounds = bounds.union(self._strip_bounds)
        self._parts = self._strip if bounds.empty else [CustomDraw(draw), *self._strip]

    def parts(self, area: Box) -> Iterable[Part]:
        return self._parts


def glow_pipe(light: Light, resources: Resources) -> Drawable | None:
    """It also reports an image that the light has to do without."""
    if light.kind == "sun":
        return None
    error = optional_bitmap(resources, light.image, as_data=False)[1] if light.image else ""
    if not (error or light.mode == "glow" or (light.core and light.area)):
        return None
    drawable = GlowDrawable(light, resources)
    drawable.error = error
    return drawable
