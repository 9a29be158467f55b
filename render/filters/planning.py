"""Turns a chain of filters into steps, and chooses its resolution."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from render.canvas import Scale
from render.filters.effects.blur import input_scale
from render.filters.effects.custom import needs_whole_frame
from render.filters.plan import MIN_SCALE, FilterAddress, FilterContext, FilterPlan, coarsest
from render.filters.recipes import RECIPES
from render.filters.steps import Step
from render.gpu import ShaderError
from render.scene import AssetPending, Blur, Custom, Filter, Graph, MultiplaneError, Pass, Problem
from render.scene.filters import (
    ColorMatrix,
    Curves,
    GradientMap,
    Haze,
    Levels,
    LightShafts,
    Lut,
    PassInput,
)

T = TypeVar("T")
_FARTHEST_REACH = 1024
"""In texels. A chain that reads further runs at a lower resolution."""
_LARGEST_FRAME = 7680 * 4352
_RECOLORING = ColorMatrix, Curves, GradientMap, Haze, Levels, Lut
"""Their steps are the same at any zoom."""


def build(
    filters: tuple[Filter, ...], context: FilterContext, previous: FilterPlan | None = None
) -> tuple[FilterPlan, Step, Step]:
    """The plan, with its first and last step. A filter that fails passes its input on."""
    paddings = [padding(step) * max(context.matrix.stretch) for step in filters]
    reach = sum(paddings)
    scale = _affordable(filters, context, reach)
    for step in filters:
        scale = _at_resolution(step, context, scale)
    plan = FilterPlan(context, scale, reach, previous)
    plan.scaled = not all(isinstance(f, _RECOLORING) and f.resolution is None for f in filters)
    drawn_at = scale
    if filters and isinstance(filters[0], Blur):
        drawn_at = input_scale(filters[0], plan)
    first = last = plan.add(Step(drawn_at, scale))
    for index, step in enumerate(filters):
        plan.place, before = (index, None), plan.padded
        plan.padded += paddings[index]
        if isinstance(step, Graph):
            last = _graph(step, plan, last, before)
        else:
            last = _filter(step, plan, last)
    return plan, first, last


def padding(step: Filter) -> float:
    """In scene pixels. In a graph it adds up along the longest way."""
    if not step.enabled:
        return 0.0
    if isinstance(step, Graph):
        return _input_of(step.output, 0.0, _pass_paddings(step))
    measure = RECIPES[type(step)].padding
    return measure(step) if measure else 0.0


def up_to(filters: tuple[Filter, ...], place: FilterAddress) -> tuple[Filter, ...]:
    """The chain whose result is that of one filter or pass."""
    index, inner = place
    last = filters[index]
    return (*filters[:index], replace(last, output=inner) if isinstance(last, Graph) else last)


def passes(filters: Iterable[Filter]) -> list[Pass]:
    """Every enabled filter but the graphs themselves."""
    found = (step.passes if isinstance(step, Graph) else (Pass(step),) for step in filters)
    return [each for part in found for each in part if each.filter.enabled]


def _pass_paddings(graph: Graph) -> list[float]:
    sums: list[float] = []
    for each in graph.passes:
        ways = [_input_of(source, 0.0, sums) for source in (each.input, *each.textures.values())]
        sums.append(max(ways) + padding(each.filter))
    return sums


def _input_of(source: PassInput | None, original: T, results: Sequence[T]) -> T:
    if source == "original" or not results:
        return original
    return results[-1 if source is None else source]


def _filter(step: Filter, plan: FilterPlan, source: Step) -> Step:
    try:
        return RECIPES[type(step)].build(step, plan, source) if step.enabled else source
    except AssetPending:
        pass
    except MultiplaneError as error:
        plan.report(
            Problem(str(error), line=error.line if isinstance(error, ShaderError) else None)
        )
    return source


def _graph(graph: Graph, plan: FilterPlan, original: Step, padded_before: float) -> Step:
    if not graph.enabled:
        return original
    results: list[Step] = []
    across, down = scale = plan.scale
    padded, paddings = plan.padded, _pass_paddings(graph)
    for index, each in enumerate(graph.passes):
        own = max(each.scale, MIN_SCALE)
        plan.place = plan.place[0], index
        plan.padded = padded_before + paddings[index] * max(plan.context.matrix.stretch)
        plan.scale = _at_resolution(each.filter, plan.context, (across * own, down * own))
        plan.inputs = {
            name: _input_of(source, original, results) for name, source in each.textures.items()
        }
        results.append(_filter(each.filter, plan, _input_of(each.input, original, results)))
    plan.scale, plan.inputs, plan.padded = scale, {}, padded
    return _input_of(graph.output, original, results)


def _at_resolution(step: Filter, context: FilterContext, scale: Scale) -> Scale:
    if step.resolution is None or not step.enabled:
        return scale
    resolution, (across, down) = max(step.resolution, MIN_SCALE), context.matrix.stretch
    return coarsest(scale, (resolution / max(across, 1e-9), resolution / max(down, 1e-9)))


def _affordable(filters: tuple[Filter, ...], context: FilterContext, reach: float) -> Scale:
    """The scale at which all that one pixel depends on fits the GPU."""
    limit = context.resources.device.max_texture_size
    excess = reach / min(_FARTHEST_REACH, limit // 16)
    for step in (each.filter for each in passes(filters)):
        if isinstance(step, LightShafts):
            excess = max(excess, step.radius * max(context.matrix.stretch) / (limit * 0.4))
        elif isinstance(step, Custom) and needs_whole_frame(step, context.resources):
            width, height = (0, 0) if context.frame.empty else context.frame.grown(reach).size
            area = math.sqrt(width * height / _LARGEST_FRAME)
            excess = max(excess, area, max(width, height) / (limit * 0.7))
    scale = 0.5 ** math.ceil(math.log2(excess)) if excess > 1 else 1.0
    return scale, scale
