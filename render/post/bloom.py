"""The bloom image: the bright parts of the picture, blurred.

Its formula counts texels of half the stage's size. They are thresholded at that size, but where the
blur is wide enough to hide it, four of them are stored as one.
"""

import math
from functools import lru_cache, partial

from render.canvas import DEEP, Canvas, Encoder, Image, Routine, Surface, shader
from render.geometry import ENDLESS, Rect
from render.gpu.data import Format
from render.post.presets import PostValues
from render.post.sampling import is_whole, reach_from, reading
from render.projection import Projection
from render.scene.lighting import BRIGHTEST

SMALLEST_SIDE = 8
_TAPS = (1.384615, 0.316216), (3.230769, 0.070270)
"""As in post/blur.frag: the offset and weight of the taps on each side."""
_FARTHEST_TAP = _TAPS[-1][0]
_MAX_SAMPLES = 4
_MAX_REACH = 1024
"""In output pixels."""
_MIN_COARSE_VARIANCE, _MAX_TENT_VARIANCE = 0.3, 0.6
"""In coarse texels squared: what is left to blur by, and how much of that one pass can give."""
_MAX_GLOW_IN_BYTES = 1.5


class BloomPass:
    """For one frame size, threshold and radius."""

    def __init__(self, values: PostValues, projection: Projection) -> None:
        self._threshold, self._source_frame = values.bloom_threshold, projection.letterbox
        self._stage_scale, self._gain = projection.scale, 2**values.exposure
        self._headroom = headroom_for(values)
        halves = [
            max(side // 2, SMALLEST_SIDE) / (side * scale)
            for side, scale in zip(projection.stage_size, projection.scale, strict=True)
        ]
        # Averaging four texels, and enlarging twice as far, blur by themselves.
        variance = _variance(values.bloom_radius) / 4 - 0.1875
        aligned = all(side % 4 == 0 and side >= 4 * SMALLEST_SIDE for side in projection.stage_size)
        self._coarse = variance >= _MIN_COARSE_VARIANCE and max(halves) <= 2 and aligned
        self._tent = variance if self._coarse and variance <= _MAX_TENT_VARIANCE else 0.0
        radius = _radius_for(variance) if self._coarse else values.bloom_radius
        scales, self._steps = [], []
        for half in halves:
            wanted = half / 2 if self._coarse else half
            scales.append(min(wanted, 1.0))  # never finer than the output
            self._steps.append(min(radius / wanted, _MAX_REACH / _FARTHEST_TAP) * scales[-1])
        self.scale = scales[0], scales[1]
        self.frame = Rect(
            *(round(edge * self.scale[i % 2]) for i, edge in enumerate(self._source_frame))
        )
        self._blur_reach = 1 if self._tent else math.ceil(max(self._steps) * _FARTHEST_TAP) + 1
        self._tap_reach = math.ceil((3 if self._coarse else 2) * max(self._stage_scale)) + 1
        self.format: Format = format_for(values)
        self._surface = Surface(self.scale, self.format)
        self._routine = Routine()

    @property
    def extent(self) -> Rect:
        """What it keeps."""
        return self._surface.extent

    def damage(self, rects: list[Rect], closely: bool) -> list[Rect]:
        """The input changed here. Returns where the bloom does, on the same grid.

        Unless it is repainted `closely`, all of it is, by the same commands in every frame.
        """
        own = [
            rect.grown(self._tap_reach).scaled(*self.scale).grown(self._blur_reach)
            for rect in rects
        ]
        self._surface.damage(own if closely or not own else [ENDLESS])
        return [self._on_source(rect.grown(1)) for rect in own]

    def forget(self) -> None:
        self._surface.release()

    def area(self, rect: Rect) -> Rect:
        """What to ask `image` for, so that it can be sampled all over a part of the output."""
        wanted = rect.scaled(*self.scale).grown(1)
        wanted = wanted.intersect(self.frame) if self._source_frame.contains(rect) else wanted
        return self.extent if self.extent.contains(wanted) else wanted

    def input_for(self, area: Rect) -> Rect:
        tapped = self._on_source(self._bright_area(area)).grown(self._tap_reach)
        return tapped.intersect(self._source_frame) if self.frame.contains(area) else tapped

    def image(self, encoder: Encoder, area: Rect, source: Image) -> Image:
        """`source` must hold `input_for(area)`."""
        self._surface.exact = self.frame.contains(area)
        return self._surface.image(encoder, area, partial(self._routine.run, self._paint, source))

    def _on_source(self, rect: Rect) -> Rect:
        return rect.scaled(1 / self.scale[0], 1 / self.scale[1])

    def _bright_area(self, area: Rect) -> Rect:
        return reach_from(area, area.grown(self._blur_reach), self.frame)

    def _paint(self, source: Image, canvas: Canvas) -> None:
        encoder, area = canvas.encoder, self._bright_area(canvas.clip)
        bright = Canvas.scratch(encoder, area, self.scale, self.format if self._tent else DEEP)
        # One bilinear sample averages 2×2 stage texels; a larger output takes more to do so.
        samples = min(math.ceil(max(self._stage_scale) - 0.01) or 1, _MAX_SAMPLES)
        texel = self._stage_scale[0] * self.scale[0], self._stage_scale[1] * self.scale[1]
        uniforms: dict[str, object] = {"uThreshold": self._threshold, "uStep": texel}
        uniforms |= {"uExposure": self._gain, "uHeadroom": self._headroom}
        texels = 0 if max(self._stage_scale) <= 0.5 else 2 if self._coarse else 1
        switches = f"SAMPLES {samples}", f"TEXELS {texels}"
        self._pass(bright, "bright", source, self._source_frame, uniforms, *switches)
        if self._tent:
            self._pass(
                canvas, "blur", bright.image, self.frame, {"uStep": (self._tent,) * 2}, "TENT"
            )
        else:
            strip = area._replace(x0=canvas.clip.x0, x1=canvas.clip.x1)
            across = Canvas.scratch(encoder, strip, self.scale)
            self._pass(across, "blur", bright.image, self.frame, {"uStep": (self._steps[0], 0.0)})
            self._pass(canvas, "blur", across.image, self.frame, {"uStep": (0.0, self._steps[1])})
            encoder.give_back(across.image.texture)
        encoder.give_back(bright.image.texture)

    def _pass(
        self,
        canvas: Canvas,
        name: str,
        image: Image,
        frame: Rect,
        uniforms: dict[str, object],
        *switches: str,
    ) -> None:
        if self.frame.contains(canvas.window):
            switches += ("INSIDE", "WHOLE") if is_whole(image, frame) else ("INSIDE",)
        program = shader(f"post/{name}.frag").defining(*switches)
        canvas.draw(
            program, uniforms | reading(canvas, image, frame) | {"uInside": tuple(self.frame)}
        )


def format_for(values: PostValues) -> Format:
    """Bytes are quicker to enlarge, but a strong glow would show their steps."""
    return "rgba8" if values.glow * headroom_for(values) <= _MAX_GLOW_IN_BYTES else "rgba16"


def headroom_for(values: PostValues) -> float:
    """The bloom image holds its colours divided by this."""
    return math.exp2(max(values.exposure, 0)) * (BRIGHTEST if values.tone_map == "filmic" else 1)


def _variance(radius: float) -> float:
    """Of the blur in texels squared, with what bilinear sampling adds."""
    offsets = ((offset * radius, weight) for offset, weight in _TAPS)
    return sum(2 * weight * (at * at + at % 1 * (1 - at % 1)) for at, weight in offsets)


@lru_cache(maxsize=64)
def _radius_for(variance: float) -> float:
    low, high = 0.0, math.sqrt(variance)
    for _ in range(24):
        middle = (low + high) / 2
        low, high = (middle, high) if _variance(middle) < variance else (low, middle)
    return high
