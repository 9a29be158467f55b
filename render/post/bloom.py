"""The bloom image: the bright parts of the picture at half the stage's size, blurred."""

import math
from collections.abc import Iterable
from functools import partial

from render.canvas import Canvas, Encoder, Image, Surface, shader
from render.geometry import Rect
from render.post.presets import PostValues
from render.post.sampling import reach_from, reading
from render.projection import Projection

SMALLEST_SIDE = 8
_FARTHEST_TAP = 3.230769
_MAX_TAPS = 8
_MAX_REACH = 1024
"""In output pixels."""


class BloomPass:
    """For one frame size, threshold and radius."""

    def __init__(self, values: PostValues, projection: Projection) -> None:
        self._threshold, self._source_frame = values.bloom_threshold, projection.letterbox
        self._stage_scale = projection.scale
        scales, self._steps = [], []
        for side, scale in zip(projection.stage_size, projection.scale, strict=True):
            wanted = max(side // 2, SMALLEST_SIDE) / (side * scale)
            scales.append(min(wanted, 1.0))  # never finer than the output
            step = values.bloom_radius * scales[-1] / wanted
            self._steps.append(min(step, _MAX_REACH * scales[-1] / _FARTHEST_TAP))
        self.scale = scales[0], scales[1]
        self.frame = Rect(
            *(round(edge * self.scale[i % 2]) for i, edge in enumerate(self._source_frame))
        )
        self._blur_reach = math.ceil(max(self._steps) * _FARTHEST_TAP) + 1
        self._surface = Surface(self.scale, "rgba16f")

    def damage(self, rects: Iterable[Rect]) -> list[Rect]:
        """The input changed here. Returns where the bloom does, on the same grid."""
        own = [self._covering(self._tapped(rect)).grown(self._blur_reach) for rect in rects]
        self._surface.damage(own)
        return [self._on_source(rect.grown(1)) for rect in own]

    def forget(self) -> None:
        self._surface.release()

    def area(self, rect: Rect) -> Rect:
        """What to ask `image` for, so that it can be sampled all over a part of the output."""
        wanted = self._covering(rect).grown(1)
        wanted = wanted.intersect(self.frame) if self._source_frame.contains(rect) else wanted
        return self._surface.extent if self._surface.extent.contains(wanted) else wanted

    def input_for(self, area: Rect) -> Rect:
        tapped = self._tapped(self._on_source(self._bright_area(area)))
        return tapped.intersect(self._source_frame) if self.frame.contains(area) else tapped

    def image(self, encoder: Encoder, area: Rect, source: Image) -> Image:
        """`source` must hold `input_for(area)`."""
        return self._surface.image(encoder, area, partial(self._paint, source))

    def _covering(self, rect: Rect) -> Rect:
        return rect.scaled(*self.scale)

    def _on_source(self, rect: Rect) -> Rect:
        return rect.scaled(1 / self.scale[0], 1 / self.scale[1])

    def _tapped(self, rect: Rect) -> Rect:
        return rect.grown(math.ceil(2 * max(self._stage_scale)) + 1)

    def _bright_area(self, area: Rect) -> Rect:
        return reach_from(area, area.grown(self._blur_reach), self.frame)

    def _paint(self, source: Image, canvas: Canvas) -> None:
        encoder, area = canvas.encoder, self._bright_area(canvas.clip)
        # In bytes, the rounding of three passes adds up to a visibly dimmer glow.
        bright = Canvas.scratch(encoder, area, self.scale, "rgba16f")
        # Four bilinear samples average 4×4 stage texels; a larger output takes more to do so.
        taps = min(2 * math.ceil(max(self._stage_scale) - 0.01) or 2, _MAX_TAPS)
        spacing = (4 * self._stage_scale[i] * self.scale[i] / taps for i in range(2))
        uniforms = {"uThreshold": self._threshold, "uStep": tuple(spacing)}
        self._pass(bright, "bright", uniforms | reading(bright, source, self._source_frame), taps)
        across = Canvas.scratch(
            encoder, area._replace(x0=canvas.clip.x0, x1=canvas.clip.x1), self.scale, "rgba16f"
        )
        for target, image, step in (
            (across, bright.image, (self._steps[0], 0.0)),
            (canvas, across.image, (0.0, self._steps[1])),
        ):
            self._pass(target, "blur", {"uStep": step, **reading(target, image, self.frame)})
            encoder.give_back(image.texture)

    def _pass(self, canvas: Canvas, name: str, uniforms: dict[str, object], taps: int = 0) -> None:
        program = shader(f"post/{name}.frag").defining(f"TAPS {taps}")
        canvas.draw(program, uniforms | {"uInside": tuple(self.frame)})
