"""A planned chain of filters as passes, each a function of its place in the chain's space."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from assets.exporters.live.glsl import Untranslatable
from assets.exporters.live.materials import Program, as_function, bound
from render.canvas import FULL_SCALE, Scale, source
from render.filters import FilterContext
from render.filters.fusing import FusedPass, fused_shader, into_stages, outline
from render.filters.glsl import declared_uniforms
from render.filters.plan import FilterPlan
from render.filters.planning import build
from render.filters.raw_shader import BEYOND, MAIN_INPUT
from render.filters.steps import Step
from render.filters.user_shaders import user_program
from render.filters.warps import Mirror
from render.gpu import Sampled
from render.gpu.source_text import without_comments
from render.scene import Filter, Graph
from render.scene.filters import LightShafts

INPUT = -1
_MOMENT = 1 / 1024
"""A uniform that differs after this long grows with the time: it is a phase, or the time itself."""
_AREAS = '#include "live/areas.glsl"\n'
_OUTPUT = re.compile(r"\bout\s+(?:\w+p\s+)?vec4\s+(\w+)\s*;")


class PlannedPass(NamedTuple):
    """A pass of the model at one time."""

    program: Program
    inputs: Mapping[str, int]
    scale: Scale = FULL_SCALE
    frame: float | None = None
    follows: Mapping[str, str] = {}


class ChainPlan:
    """The renderer's plan for some filters, without a camera.

    With `on_screen`, patterns count from the frame's corner. With `held`, the input's edges at the
    frame go on beyond it.
    """

    def __init__(
        self,
        filters: tuple[Filter, ...],
        context: FilterContext,
        on_screen: bool = False,
        held: bool = False,
    ) -> None:
        self._filters, self._on_screen, self._held = filters, on_screen, held
        self._plan, first, last = build(filters, context)
        self.passes: list[PlannedPass] = []
        self.mirrors = [mirror.matrix.ty for mirror in self._plan.mirrors]
        self.rays = [
            ((x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0) / 2)
            for warp in self._plan.warps
            if not isinstance(warp, Mirror)
            for x0, y0, x1, y1 in [warp.area]
        ]
        stages = into_stages(last, [])
        later = stages
        if self._plan.timed:
            later = into_stages(build(filters, context._replace(time=_MOMENT))[2], [])
        self._results = {first: INPUT}
        if first.scale != FULL_SCALE:  # the renderer would draw its input small, and a player not
            whole = Step(FULL_SCALE, FULL_SCALE)
            self._results[whole] = INPUT
            shrinking = FilterPlan(context, FULL_SCALE, 0).resampled(whole, first.scale)
            for stage in into_stages(shrinking, [])[1:]:
                self._add(stage, stage)
            self._results[first] = len(self.passes) - 1
        for stage, then in zip(stages, later, strict=True):
            if stage.taps:
                self._add(stage, then)

    def _add(self, stage: FusedPass, later: FusedPass) -> None:
        if stage.step.program:
            self._add_verbatim(stage.step)
        else:
            self.passes.append(self._fused(stage, later))
        self._results[stage.step] = len(self.passes) - 1

    def _fused(self, stage: FusedPass, later: FusedPass) -> PlannedPass:
        expressions = {
            "uCanvas": "vec4(0.0)",
            "uStageScale": "vec2(1.0)",
            "uSceneAxes": "vec4(1.0, 0.0, 0.0, 1.0)",
            "uSceneOrigin": "uFrame.xy" if self._on_screen else "vec2(0.0)",
        }
        uniforms: dict[str, Any] = {}
        follows: dict[str, str] = {}
        for index, (step, then) in enumerate(zip(stage.steps, later.steps, strict=True)):
            for (own, value), (_, soon) in zip(step.uniforms, then.uniforms, strict=True):
                name = f"{own}_{index}"
                uniforms[name] = value
                if own == "uFrame" and step.frame:
                    uniforms[name] = tuple(a - b for a, b in zip(value, self._frame, strict=True))
                    expressions[name] = f"uFrame + {name}"
                elif isinstance(value, int | float) and value != soon:
                    uniforms[name] = round(math.remainder(soon - value, math.tau) / _MOMENT, 9)
                    expressions[name] = f"{name} * uTime"
                elif own == "uOrigin" and isinstance(shafts := self._filter_of(step), LightShafts):
                    follows |= {name: shafts.follow} if shafts.follow else {}
        head, inputs, nearest = _AREAS, {}, []
        for name, suffix, read in stage.taps:
            sampler = f"{name}Image{suffix}"
            inputs[sampler] = self._results[read.step]
            head += f"uniform vec4 {sampler}Area;\n"
            nearest += [sampler] * (not read.smooth)
            expressions[f"{name}Lookup{suffix}"] = f"liveLookup({sampler}Area)"
            box = "uFrame + vec4(0.5, 0.5, -0.5, -0.5)" if inputs[sampler] < 0 else f"{sampler}Area"
            expressions[f"{name}Limits{suffix}"] = f"liveWithin({box}, {sampler}Area)"
        text = bound(fused_shader(outline(stage.steps), self._held).fragment, expressions)
        for name, value in uniforms.items():
            if isinstance(value, Sampled) and value.texture.kind == "volume":
                text = re.sub(rf"\btexture(?=\s*\(\s*{name}\b)", "liveVolume", text)
                text, head = text.replace("sampler3D", "sampler2D"), head + _volume(head)
        start = "liveFragment.xy = livePlace(uv) * vec2(1.0, -1.0);"
        text = as_function(head + text, start, *["BOUNDED"] * self._held)
        program = Program(self._name_of(stage.step), "pass", text, uniforms, tuple(nearest))
        return PlannedPass(program, inputs, stage.scale, None, follows)

    def _add_verbatim(self, step: Step) -> None:
        """A user's shader that runs on textures which span just its frame."""
        assert step.program is not None and step.frame is not None
        if step.program.vertex != user_program("", "-").vertex:
            raise Untranslatable("a vertex shader of its own")
        reads, inputs = dict(step.reads), {}
        beyond, grown = reads.pop(BEYOND, None), self._frame[0] - step.frame.x0
        flipping = source("live/flipped.glsl")
        for name, read in reads.items():
            inputs[f"{name}_0"] = len(self.passes)
            program, given = Program("flip", "pass", flipping, {}), self._results[read.step]
            self.passes.append(PlannedPass(program, {"uImage": given}, read.step.scale, grown))
        uniforms = {f"{n}_0": v for n, v in step.uniforms if n not in ("uTime", "uResolution")}
        program = Program("custom", "pass", _verbatim(step.program.fragment, list(reads)), uniforms)
        self.passes.append(PlannedPass(program, inputs, step.scale, grown))
        inputs = {"uImage": len(self.passes) - 1}
        if beyond:
            inputs["uBeyond"], flipping = self._results[beyond.step], f"#define BEYOND\n{flipping}"
        self.passes.append(PlannedPass(Program("flip", "pass", flipping, {}), inputs, step.scale))

    @property
    def _frame(self) -> tuple[float, ...]:
        return tuple(self._plan.context.frame)

    def _filter_of(self, step: Step) -> Filter | None:
        if step not in self._plan.places:
            return None
        index, inner = self._plan.places[step]
        own = self._filters[index]
        return own.passes[inner].filter if isinstance(own, Graph) and inner is not None else own

    def _name_of(self, step: Step) -> str:
        own = self._filter_of(step)
        return str(own.__struct_config__.tag) if own else "shrink"


def _volume(head: str) -> str:
    line = '#include "live/volume.glsl"\n'
    return line * (line not in head)


def _verbatim(fragment: str, inputs: list[str]) -> str:
    """The user's uniforms get a suffix, so that none has a name that a player or Godot uses."""
    text = without_comments(fragment)
    names = "|".join([*declared_uniforms(text), "shade", "place", "emit"])
    text = re.sub(rf"(?<![\w.])({names})\b", r"\1_0", text)
    sizes = {name: f"vec2(textureSize({name}_0, 0))" for name in inputs}
    size = sizes[MAIN_INPUT]
    expressions = {f"{n}Clamp_0": f"vec4(0.5 / {s}, 1.0 - 0.5 / {s})" for n, s in sizes.items()} | {
        "uTime_0": "uTime",
        "uTextureSize_0": size,
        "uInputSize_0": f"vec4({size}, 1.0 / {size})",
        "uOutputSize_0": f"vec4({size}, 1.0 / {size})",
        "projectionVector_0": f"{size} * vec2(0.5, -0.5)",
        "uResolution_0": f"{size}.x / (uArea.z - uArea.x)",
    }
    # The main input is declared here, since a shader that only asks for its size need not.
    head = _AREAS + f"uniform sampler2D {MAIN_INPUT}_0;\n"
    output = found[1] if (found := _OUTPUT.search(text)) else "gl_FragColor"
    body = re.sub(r"\bmain\b", "liveMain", bound(text, expressions))
    body += f"\nvoid main() {{ liveMain(); emit({output}); }}"
    start = f"liveFragment = vec4(uv * {size}, 0.5, 1.0);"
    start += "vTextureCoord = uv;" * ("vTextureCoord" in text)
    start += "vColor = vec4(1.0);" * bool(re.search(r"\bin\s[\w ]*\bvColor\b", text))
    return as_function(head + body, start)
