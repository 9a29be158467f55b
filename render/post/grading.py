"""The fused pass that applies every post operation."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from render.canvas import DEEP, Canvas, Encoder, Image, Paint, ShaderSource, Surface, shader
from render.canvas.blending import FACTORS
from render.canvas.regions import merged
from render.geometry import ENDLESS, NO_RECT, Box, Rect
from render.gpu import Sampled
from render.gpu.data import Factors, Format
from render.post.bloom import BloomPass, format_for, headroom_for
from render.post.presets import PostValues, resolved
from render.post.sampling import is_whole, reach_from, reading
from render.projection import Projection
from render.scene import Blend, Post

_LUMA = np.array([0.299, 0.587, 0.114])
_SMOOTH = frozenset({"bloom", "vignette", "blood", "filmic"})
_NOISY = frozenset({"grain", "posterize"})
_RESAMPLING = frozenset({"lens", "chromatic"})
_PAST_WHITE: dict[Blend, Factors | None] = FACTORS | {"add": ("1", "1", "1", "1-srcAlpha")}
"""Floats do not saturate, and alpha must stay within 1."""
_STRONGEST_PULL = 0.85
_SMALLEST_LENS = 0.05
_MAX_PARTING = 1024
"""How far, in output pixels, red and blue are looked for."""
_RIMS_ACROSS = 16
"""A frame is drawn in parts only if it is this many times as wide as its rim."""
_Part = tuple[Rect, ShaderSource, dict[str, Any]]


class PostPass:
    """The post look of one view. It keeps its own input, so a slider redraws no layer."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self.active = False
        """After `configure`: whether any value is not neutral."""
        self.timed = False
        self.smooth = self.noisy = False
        """Whether its gradients want dither, and whether its grain or steps rule that out."""
        self._input = Surface()
        self._bloom: BloomPass | None = None
        self._bloom_setup: Any = None
        self._setup: Any = None
        self._areas_of: object = None
        self._draws_for: object = None
        """All but the setup that `_areas` and `_draws` were worked out from."""
        self._tick = 0

    def configure(self, post: Post, projection: Projection, time: float, transparent: bool) -> bool:
        """Every drawn frame. Returns whether all of its output changed."""
        values = resolved(post)
        setup = (values, projection.frame, projection.stage_size, transparent)
        changed, was_active = setup != self._setup, self.active
        if changed:
            self._setup = setup
            self._prepare(values, projection, transparent)
        # A time of n/60 must not fall a hair short of its tick.
        tick, self._tick = self._tick, math.floor(60 * time + 1e-6) % 2**31 if self.timed else 0
        return (changed or tick != self._tick) and (self.active or was_active)

    def damage(self, rects: Iterable[Rect]) -> list[Rect]:
        """Its input changed here, maybe endlessly. Returns where its output does."""
        rects = merged(rects)
        self._input.damage(rects)
        bloomed = self._bloom.damage(rects, self._encoder.saves_pixels) if self._bloom else []
        if ENDLESS in rects or (rects and "lens" in self._operations):
            return [ENDLESS]
        return list(map(Rect.union, bloomed or rects, (r.grown(self._parting) for r in rects)))

    def draw(self, canvas: Canvas, paint: Paint) -> None:
        """Replace the canvas's clip. `paint` gives the input anywhere on the projection's grid."""
        encoder, bloom = canvas.encoder, self._bloom
        needed, glowing = self._areas_for(canvas.window)
        if not self._input.can_keep(encoder, needed):
            if bloom:
                bloom.forget()
            needed, glowing = self._areas_for(canvas.clip)
        if self._input.format == "rgba8":
            paint = partial(Canvas.paint_deep, paint=paint)
        elif self._input.format != DEEP:
            paint = partial(_paint_past_white, paint=paint)
        # Past the frame, a pan would ask for ever other sizes, and no limit would be saved.
        self._input.exact = self._inside.contains(needed)
        source = self._input.image(encoder, needed, paint)
        glow = bloom.image(encoder, glowing, source) if bloom else None
        if (asked := (canvas.image, canvas.window, source, glow)) != self._draws_for:
            self._draws_for, self._draws = asked, self._parts(canvas, source, glow)
        for part, program, uniforms in self._draws:
            uniforms["uTick"] = self._tick
            canvas.clipped(part).draw(program, uniforms)
        for image in (source, glow) if glow else (source,):
            encoder.give_back(image.texture)

    def _prepare(self, values: PostValues, projection: Projection, transparent: bool) -> None:
        self._values, self._operations = values, values.operations
        self._frame, self._inside = projection.frame, projection.letterbox
        self.active, self.timed = bool(self._operations), "grain" in self._operations
        self.smooth = not _SMOOTH.isdisjoint(self._operations)
        self.noisy = not _NOISY.isdisjoint(self._operations)
        # These sample between texels for every pixel, which software does quicker in bytes.
        resampled = not transparent and not _RESAMPLING.isdisjoint(self._operations)
        format: Format = "rgba8" if resampled and self._encoder.saves_pixels else DEEP
        format = "rgba32f" if "filmic" in self._operations else format
        if not self.active or format != self._input.format:
            self._input = Surface(format=format)
        bloom_setup = "bloom" in self._operations and (
            (values.bloom_threshold, values.bloom_radius, format_for(values)),
            (values.exposure, values.tone_map),
            (self._frame, projection.stage_size),
        )
        if bloom_setup != self._bloom_setup:
            self._bloom_setup = bloom_setup
            self._bloom = BloomPass(values, projection) if bloom_setup else None
        self._parting = 0
        if "chromatic" in self._operations:
            farthest = max(
                max(abs(centre), abs(1 - centre)) * side
                for centre, side in zip(values.center, self._frame.size, strict=True)
            )
            self._parting = min(math.ceil(values.chromatic * farthest) + 1, _MAX_PARTING)
        switches = [*self._operations, *["transparent"] * transparent]
        self._shader = shader("post/post.frag").defining(*map(str.upper, switches))
        self._uniforms = post_uniforms(values, projection)
        self._areas_of = self._draws_for = None

    def _areas_for(self, shown: Rect) -> tuple[Rect, Rect]:
        """What a part of the output reads of the input, and of the bloom."""
        bloom = self._bloom
        if (asked := (shown, bloom and bloom.extent)) != self._areas_of:
            seen = self._through_lens(shown)
            needed, glowing = reach_from(shown, seen.grown(self._parting), self._inside), NO_RECT
            if bloom:
                glowing = bloom.area(seen)
                needed = needed.union(bloom.input_for(glowing))
            self._areas_of, self._areas = asked, (needed, glowing)
        return self._areas

    def _parts(self, canvas: Canvas, source: Image, glow: Image | None) -> list[_Part]:
        """Limiting where pixels read costs llvmpipe a fifth of the pass; only the rim needs it."""
        frame, window, reach = self._inside, canvas.window, self._parting
        uniforms = self._uniforms | reading(canvas, source, frame)
        uniforms["uTexels"], whole = Sampled(source.texture), is_whole(source, frame)
        if self._bloom and glow:
            uniforms |= reading(canvas, glow, self._bloom.frame, "uBloom")
            whole &= is_whole(glow, self._bloom.frame)
            reach = max(reach, math.ceil(2 / min(self._bloom.scale)))
        inside, free = frame.contains(window), self._shader.defining("INSIDE", "WHOLE")
        if (
            not self._parting
            and (not glow or (inside and whole))
            and "lens" not in self._operations
        ):
            return [(ENDLESS, free, uniforms)]
        limited = free if inside and whole else self._shader.defining("INSIDE")
        pays = self._encoder.saves_pixels and _RIMS_ACROSS * reach < min(frame.size)
        if "lens" in self._operations or not pays:
            return [(ENDLESS, limited if inside else self._shader, uniforms)]
        # With this wrap, which no pixel reaches, llvmpipe filters only the channels that are used.
        unwrapped = uniforms | {"uImage": Sampled(source.texture, True, "mirror")}
        core = frame.grown(-reach)
        parts = [(rect, free, unwrapped) for rect in (core, *ENDLESS.without(frame))]
        parts += [(rect, limited, uniforms) for rect in frame.without(core)]
        return [part for part in parts if not window.intersect(part[0]).empty]

    def _through_lens(self, rect: Rect) -> Rect:
        """Bounds on where the pixels of a part of the output look."""
        if "lens" not in self._operations:
            return rect
        frame, values = self._frame, self._values
        corners, size = np.reshape(rect, (2, 2)), np.array(frame.size)
        places = np.clip((corners - frame[:2]) / size, 0, 1)
        offsets = places - values.center
        nearest, farthest = np.clip(0, *offsets), np.abs(offsets).max(axis=0)
        pulls = [
            min(_lens_power(values) / max(offset @ offset, 1e-5), _STRONGEST_PULL)
            for offset in (nearest, farthest)
        ]
        bent = (np.clip(places - offsets * pull, 0, 1) - places for pull in pulls)
        seen = np.concatenate([corners + step * size for step in bent])
        bounds = Box(*seen.min(axis=0).tolist(), *seen.max(axis=0).tolist()).grown(1).rounded_out()
        return reach_from(rect, bounds, self._inside)


def _paint_past_white(canvas: Canvas, paint: Paint) -> None:
    canvas.blending = _PAST_WHITE
    paint(canvas)


def _lens_power(values: PostValues) -> float:
    return values.lens * max(values.lens_radius, _SMALLEST_LENS) ** 2


def post_uniforms(values: PostValues, projection: Projection) -> dict[str, Any]:
    # Saturation, contrast, brightness and tint are together one affine map of the colour.
    saturating = values.saturation * np.eye(3) + (1 - values.saturation) * _LUMA
    tint = 1 + (np.array(values.tint) - 1) * values.tint_amount
    lift = 0.5 - 0.5 * values.contrast + values.brightness
    frame = projection.frame
    return {
        "uFrame": (frame.x0, frame.y0, *frame.size),
        "uInside": tuple(projection.letterbox),
        "uTexelSize": projection.scale,
        "uCenter": values.center,
        "uLens": _lens_power(values) if "lens" in values.operations else 0.0,
        "uChromatic": values.chromatic,
        "uExposure": 2**values.exposure,
        "uGlow": values.glow * headroom_for(values),
        "uVignette": values.vignette,
        "uScanline": values.scanline,
        "uGrain": values.grain,
        "uGrade": tuple((tint[:, None] * values.contrast * saturating).T.ravel().tolist()),
        "uLift": tuple((tint * lift).tolist()),
        "uLevels": values.posterize,
        "uBlood": values.blood,
    }
