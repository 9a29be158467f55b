"""The sum of a view's lights, as a picture that may pass 1."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from render.canvas import Canvas, Image, Surface, shader
from render.ecs.rows import Rows
from render.geometry import Affine, Rect
from render.gpu import Sampled
from render.gpu.data import Format
from render.lighting.arrangement import Arrangement
from render.lighting.lamps import Shapes, shapes

_LOOKAHEAD = 64
_WIDEST_BLUR = 4
"""In texels. For a wider one the map is made coarser."""
MAX_IN_HALF_FLOATS = 48
"""With more lights than this, the rounding of so many sums would show."""


class Resolution(NamedTuple):
    scale: float = 1.0
    blur: float = 0.0
    """A radius in texels."""
    format: Format = "rgba16f"

    @classmethod
    def of(cls, reduced: bool, softness: float, lights: int) -> "Resolution":
        """`softness` is in output pixels."""
        if not reduced:
            return cls(format="rgba16f" if lights <= MAX_IN_HALF_FLOATS else "rgba32f")
        scale = 2.0 ** -min(math.ceil(math.log2(max(softness / _WIDEST_BLUR, 2))), 10)
        variance = softness * (softness + 2) / 6 * scale**2
        return cls(scale, min(math.sqrt(1 + 6 * variance) - 1, 2 * _WIDEST_BLUR), "rgba32f")

    @property
    def reach(self) -> int:
        """How many output pixels a change spreads by."""
        return 0 if self.scale == 1 else math.ceil((math.ceil(self.blur) + 2) / self.scale)


class LightMap:
    """With or without shadows, on the arrangement's grid. Static lights are summed only once."""

    def __init__(self, arrangement: Arrangement, shadows: bool, resolution: Resolution) -> None:
        self._arrangement, self._shadows, self._resolution = arrangement, shadows, resolution
        self._scale = resolution.scale, resolution.scale
        self._static = Surface(self._scale, resolution.format, _LOOKAHEAD)
        self._total = Surface(self._scale, resolution.format)

    def damage(self, static: Iterable[Rect], anywhere: Iterable[Rect]) -> None:
        self._static.damage(rect.scaled(*self._scale) for rect in static)
        reach = math.ceil(self._resolution.blur)
        self._total.damage(rect.scaled(*self._scale).grown(reach) for rect in anywhere)

    def image(self, canvas: Canvas, moving: bool) -> Image | None:
        """For a canvas on its grid: with or without the moving lights. None if it is all dark."""
        arrangement = self._arrangement
        moving = moving and len(arrangement.moving) > 0
        if not (moving or len(arrangement.static)):
            return None
        border = int(self._resolution.scale != 1)
        window, needed = (
            r.scaled(*self._scale).grown(border) for r in (canvas.window, canvas.clip)
        )
        if moving or self._resolution.blur:
            return self._total.image(canvas.encoder, window, self._paint_total, needed)
        if not len(arrangement.moving):
            self._total.release()
        return self._static.image(canvas.encoder, window, self._paint_static, needed)

    def shapes(self, chosen: Rows, gain: float = 1.0, x: int = 0, y: int = 0) -> Shapes:
        """Of some lights, on its grid shifted by x and y."""
        arrangement, scale = self._arrangement, self._resolution.scale
        lamps = arrangement.lights.lamps.take(chosen)
        meshes = arrangement.source.meshes(chosen, self._shadows)
        matrix = Affine.of(scale=self._scale) @ arrangement.anchor.matrix
        places = arrangement.places[chosen] * scale + complex(x, y)
        return shapes(lamps, meshes, lamps["shine"] * gain, matrix, places)

    def _add(self, canvas: Canvas, chosen: Rows) -> None:
        coarseness = 1 / self._resolution.scale
        chosen = self._arrangement.within(chosen, canvas.clip.scaled(coarseness, coarseness))
        if len(chosen):
            self.shapes(chosen).add_to(canvas)

    def _paint_static(self, canvas: Canvas) -> None:
        canvas.clear()
        self._add(canvas, self._arrangement.static)

    def _paint_total(self, canvas: Canvas) -> None:
        encoder, (_, blur, format) = canvas.encoder, self._resolution
        reach = math.ceil(blur)
        area = canvas.clip.grown(reach)
        sharp = Canvas.scratch(encoder, area, self._scale, format) if blur else canvas
        static = self._static.image(encoder, canvas.window.grown(reach), self._paint_static, area)
        sharp.copy(static)
        encoder.give_back(static.texture)
        self._add(sharp, self._arrangement.moving)
        if not blur:
            return
        across = Canvas.scratch(
            encoder, area._replace(x0=canvas.clip.x0, x1=canvas.clip.x1), self._scale, format
        )
        for target, image, step in ((across, sharp.image, (1, 0)), (canvas, across.image, (0, 1))):
            uniforms = target.reading(image) | {"uStep": step, "uRadius": blur}
            target.draw(shader("light/soften.frag"), uniforms)
            encoder.give_back(image.texture)


def reading_map(canvas: Canvas, image: Image | None) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The switches and uniforms with which light/illumination.glsl reads a map."""
    if image is None:
        return (), {}
    if image.scale == canvas.image.scale:
        return ("MAP",), {"uMap": Sampled(image.texture), "uMapShift": canvas.texel_shift(image)}
    uniforms = {"uMap": Sampled(image.texture, smooth=True), "uMapLookup": canvas.lookup(image)}
    return ("COARSE_MAP",), uniforms
