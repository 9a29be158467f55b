"""Fuses steps into stages: one draw each, with a surface that keeps its picture."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from operator import add
from typing import Any, NamedTuple

import numpy as np

from render.canvas import Canvas, Image, ShaderSource, Surface, source
from render.filters.glsl import global_names, step_code, suffixed
from render.filters.raw_shader import draw_verbatim
from render.filters.steps import ALPHA_ONLY, HERE, Read, Step
from render.filters.warps import Mirror
from render.geometry import NO_RECT, Affine, Box, Rect
from render.gpu import Sampled, Texture
from render.gpu.data import Format
from render.scene import Blend

_LEAST_DRY = 1024
"""In pixels: fewer are not worth a draw of their own."""
_MAX_SAMPLERS = 12
"""OpenGL 3.3 promises 16, and compositing takes two."""
_MAX_STEPS = 12
_NOTHING = Image(Texture.of(np.zeros((1, 1, 4), np.uint8)), 0, 0, Rect(0, 0, 1, 1))
PassSignature = tuple[tuple[str, tuple[tuple[str, int | None], ...]], ...]
"""Each step's code, and for each of its reads the index of the step that is fused in."""


class Tap(NamedTuple):
    """A read of another stage's picture."""

    name: str
    suffix: str
    read: Read


class Fetch(NamedTuple):
    """A cheaper way to the same samples. Exports do without, since their grids differ."""

    alpha_only: bool = False
    along: int | None = None
    """An axis on which the shader mixes two texels: llvmpipe's own mix of four takes longer."""


class FusedPass:
    """Steps that run in one draw, and the surface that keeps its result."""

    def __init__(self, steps: tuple[Step, ...]) -> None:
        """The last step is the result, and the others are computed inside its shader."""
        self.steps, self.step = steps, steps[-1]
        self.scale = self.step.scale
        self.surface = Surface(self.scale, self.step.format, expendable=True, sparse=True)
        self.bounds: Rect | None = NO_RECT
        """On its own grid: it is clear outside. None: it has no end."""
        self.taps: list[Tap] = []
        offsets = {self.step: HERE}
        for index, step in reversed(list(enumerate(steps))):
            for name, read in step.reads:
                if offsets[step] != HERE:
                    reach = Box(*map(add, offsets[step], read.reach))
                    read = read._replace(reach=reach, whole_texels=(False, False))
                if read.step in steps:
                    offsets[read.step] = read.reach
                else:
                    self.taps.append(Tap(name, f"_{index}", read))
        self._uniforms = {
            f"{name}_{index}": value
            for index, step in enumerate(steps)
            for name, value in step.uniforms
        }
        self._outline = outline(steps)
        self._dry: tuple[Mirror, PassSignature] | None = None
        """A water's line, and the steps as they are above it."""
        for index, step in enumerate(steps):
            for _, read in step.reads:
                if isinstance(read.warp, Mirror) and offsets[step] == HERE:
                    dry = list(self._outline)
                    dry[index] = step_code("copy"), dry[index][1]
                    self._dry = read.warp, tuple(dry)

    def draw(
        self,
        canvas: Canvas,
        images: Mapping[Step, Image],
        matrix: Affine,
        bounded: bool,
        blend: Blend = "none",
    ) -> None:
        """Unless the inputs are `bounded`, their images hold all that is sampled."""
        if self.step.program:
            draw_verbatim(self.step, canvas, images)
            return
        uniforms: dict[str, Any] = {
            **self._uniforms,
            "uStageScale": self.scale,
            "uSceneAxes": matrix[:4],
            "uSceneOrigin": matrix[4:],
        }
        fetches, software = [], canvas.encoder.device.software
        for name, suffix, read in self.taps:
            image, along = images.get(read.step, _NOTHING), None
            smooth = read.smooth and not read.exact(self.scale)
            if smooth and read.step.scale == self.scale:
                if software and sum(read.whole_texels) == 1:
                    along = read.whole_texels.index(False)
                smooth = along is None and not all(read.whole_texels)
            fetches.append((name + suffix, Fetch(read.step.format == ALPHA_ONLY, along)))
            uniforms[f"{name}Image{suffix}"] = Sampled(image.texture, smooth)
            uniforms[f"{name}Lookup{suffix}"] = canvas.lookup(image)
            if bounded:
                uniforms[f"{name}Limits{suffix}"] = image.uv_limits
        parts = [(canvas.clip, self._outline)]
        if self._dry and canvas.encoder.saves_pixels:
            above = self._dry[0].dry_rows(canvas.clip, self.scale[1])
            if above.pixels > _LEAST_DRY:
                below = canvas.clip.without(above)
                parts = [(above, self._dry[1]), *((rect, self._outline) for rect in below)]
        for rect, steps in parts:
            program = fused_shader(steps, bounded, tuple(fetches), self.step.format)
            canvas.clipped(rect).draw(program, uniforms, blend)


def into_stages(last: Step, earlier: list[FusedPass]) -> list[FusedPass]:
    """Readers come after what they read. Earlier stages that are the same serve again."""
    order = _needed_by(last)
    readers = Counter(step for each in order for step in {read.step for _, read in each.reads})
    fused: dict[Step, tuple[Step, ...]] = {}
    for step in order:
        steps: tuple[Step, ...] = (step,)
        for inner in dict.fromkeys(read.step for _, read in step.reads):
            if readers[inner] == 1 and _can_fuse(inner, step):
                joined = fused[inner] + steps
                if len(joined) <= _MAX_STEPS and _samplers(joined) <= _MAX_SAMPLERS:
                    steps = joined
                    del fused[inner]
        fused[step] = steps
    known = {stage.steps: stage for stage in earlier}
    return [known.get(steps) or FusedPass(steps) for steps in fused.values()]


def outline(steps: tuple[Step, ...]) -> PassSignature:
    index = {step: place for place, step in enumerate(steps)}
    return tuple(
        (step.code, tuple((name, index.get(read.step)) for name, read in step.reads))
        for step in steps
    )


@lru_cache(maxsize=128)
def fused_shader(
    steps: PassSignature,
    bounded: bool,
    fetches: tuple[tuple[str, Fetch], ...] = (),
    format: Format = "rgba16",
) -> ShaderSource:
    """`fetches` are by the name and suffix of a tap."""
    parts = [step_code("stage")]
    for index, (code, reads) in enumerate(steps):
        names, text = set(global_names(code)), ""
        for name, inner in reads:
            if inner is None:
                text += _tap_code(name, dict(fetches).get(f"{name}_{index}", Fetch()))
            else:
                text += step_code("fused").replace("NAME", name).replace("INNER", f"apply_{inner}")
        names |= global_names(text)
        parts.append(suffixed(f"{text}#line 1\n{code}\n", frozenset(names), f"_{index}"))
    result = f"apply_{len(steps) - 1}(){'.aaaa' * (format == ALPHA_ONLY)}"
    if format == "rgba32f":  # it stands in for a format that saturates
        result = f"clamp({result}, 0.0, 1.0)"
    parts.append(f"void main() {{ fragment = gl_FragCoord.xy; emit({result}); }}\n")
    return ShaderSource(source("fill.vert"), "".join(parts), ("BOUNDED",) * bounded)


def _tap_code(name: str, fetch: Fetch) -> str:
    code = step_code("tap")
    if fetch.along is not None:
        code = step_code("tap_along", AXIS=f"vec2({1 - fetch.along}, {fetch.along})")
    if fetch.alpha_only:
        code = code.replace("NAMELimits))", "NAMELimits)).rrrr")
    return code.replace("NAME", name)


def _needed_by(last: Step) -> list[Step]:
    order: dict[Step, None] = {}
    waiting = [last]
    while waiting:
        missing = [read.step for _, read in waiting[-1].reads if read.step not in order]
        if missing:
            waiting += reversed(missing)
        else:
            order[waiting.pop()] = None
    return list(order)


def _can_fuse(inner: Step, reader: Step) -> bool:
    reads = [read for _, read in reader.reads if read.step is inner]
    same_pixel = inner.scale == reader.scale and all(read.reach == HERE for read in reads)
    cheap = reads[0].computed or inner.holds_edges
    return bool(inner.code and reader.code) and (same_pixel or cheap)


def _samplers(steps: tuple[Step, ...]) -> int:
    taps = sum(read.step not in steps for step in steps for _, read in step.reads)
    return taps + sum(isinstance(value, Sampled) for step in steps for _, value in step.uniforms)
