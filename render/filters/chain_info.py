"""What can be said of a chain without drawing it."""

from typing import NamedTuple

from render.art.resources import Resources
from render.filters.plan import MIN_SCALE, FilterAddress, FilterContext, FilterPlan
from render.filters.planning import build, padding, passes
from render.filters.recipes import RECIPES
from render.filters.warps import Warp
from render.geometry import IDENTITY, Box
from render.scene import Bloom, Custom, Displacement, Filter, Graph, Lut, PluginFilter, Problem

INPUT_STRAY = 6
"""In its own pixels: how far content drawn at a reduced size may lie from where it should."""
_STRAY = 1.8
"""Grids get coarser in step with a filter's padding, so what they add to it is a factor."""
_PASS_STRAY = 3
"""In texels of the grid that a pass is asked to run on."""
_FRAME_STRAY = 12
"""In scene pixels, for a frame that has to shrink to fit a texture."""


class FilterChainInfo(NamedTuple):
    """What caches must know of a chain, in any view."""

    padding: float = 0.0
    """In scene pixels: how far it draws outside its input, and how far a change in it reaches."""
    margin: float = 0.0
    """In output pixels, on top of the padding: what rounding and coarser grids add."""
    whole: bool = False
    """Any pixel may depend on all of the input."""
    timed: bool = False
    paths: frozenset[str] = frozenset()
    framed: bool = False
    """It depends on where the frame is, and may draw anywhere in it. `whole` implies this."""
    edged: bool = False
    """It depends on where its input ends with the stage."""
    cropped: bool = False
    """It depends on where its input ends at all. This implies `edged`."""
    warps: tuple[Warp, ...] = ()
    """In scene pixels: its mirrors and rays, which draw beyond the padding."""

    def bounds(self, extent: Box) -> Box:
        """Holds what it draws of an input that lies in `extent`."""
        box = extent.grown(self.padding)
        for warp in () if extent.empty else self.warps:
            box = box.union(warp.readers(box).grown(self.padding))
        return box


NO_FILTERS = FilterChainInfo()
_Examined = tuple[FilterChainInfo, list[tuple[FilterAddress, Problem]]]
_MAX_KNOWN = 1024
_known: dict[str, _Examined] = {}


def describe(filters: tuple[Filter, ...], resources: Resources) -> FilterChainInfo:
    return _examined(filters, resources)[0] if filters else NO_FILTERS


def faults(
    filters: tuple[Filter, ...], resources: Resources
) -> list[tuple[FilterAddress, Problem]]:
    """Missing files, shaders that do not build, and uniforms that do not fit."""
    return _examined(filters, resources)[1] if filters else []


def check(filters: tuple[Filter, ...], resources: Resources) -> list[Problem]:
    """The faults, each with a message that names its filter."""
    found = []
    for (index, inner), problem in faults(filters, resources):
        step, name = filters[index], f"filter {index}"
        if isinstance(step, Graph) and inner is not None:
            step, name = step.passes[inner].filter, f"{name}, pass {inner}"
        tag = step.__struct_config__.tag
        found.append(problem._replace(message=f"{name} ({tag}): {problem.message}"))
    return found


def _examined(filters: tuple[Filter, ...], resources: Resources) -> _Examined:
    """By a trial plan. Many entities share a chain, and most chains depend on nothing else."""
    self_contained = not any(
        isinstance(each.filter, Custom | Displacement | Lut | PluginFilter)
        for each in passes(filters)
    )
    key = repr(filters) if self_contained else ""
    if key in _known:
        return _known[key]
    with resources.tracking() as paths:
        plan = build(filters, FilterContext(resources, IDENTITY, None, Box(0, 0, 1, 1), 0.0))[0]
    found = _facts(filters, plan, paths), plan.problems
    if key:
        if len(_known) >= _MAX_KNOWN:
            _known.clear()
        _known[key] = found
    return found


def _facts(filters: tuple[Filter, ...], plan: FilterPlan, paths: set[str]) -> FilterChainInfo:
    every = passes(filters)
    steps = (*filters, *(each.filter for each in every))
    lowest = min((step.resolution for step in steps if step.resolution), default=None)
    margin = 0.0
    for each in every:
        scale = max(each.scale, MIN_SCALE)
        if isinstance(each.filter, Bloom):
            scale *= max(each.filter.blur_scale, MIN_SCALE)
        if scale < 1 or RECIPES[type(each.filter)].padding:
            margin += _PASS_STRAY / scale
    reach = sum(map(padding, filters)) * _STRAY
    if lowest is not None:
        reach += (margin + INPUT_STRAY + _PASS_STRAY) / max(lowest, MIN_SCALE)
        margin += _PASS_STRAY
    if not plan.whole and any(step.program for step in plan.places):
        reach += _FRAME_STRAY
    framed = plan.framed or plan.whole
    edges = plan.edged or plan.cropped, plan.cropped
    return FilterChainInfo(
        reach, margin, plan.whole, plan.timed, frozenset(paths), framed, *edges, tuple(plan.warps)
    )
