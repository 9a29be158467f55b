"""Filters that a plugin adds. Scenes name them, so a scene opens with or without the plugin."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

import msgspec

from render.canvas import build
from render.filters.fusing import fused_shader
from render.filters.plan import FilterPlan
from render.filters.recipes import Padding, Recipe, field_uniforms, one_shader, recipe
from render.filters.steps import Step
from render.gpu.loops import bounded, check_loops, has_loops
from render.scene import MultiplaneError, PluginFilter


class FilterKind(NamedTuple):
    """A filter that a plugin has registered."""

    settings: type[msgspec.Struct]
    code: str
    recipe: Recipe


_TRIAL_STAGE = {
    "uCanvas": (0, 0, 8, 8),
    "uStageScale": (1, 1),
    "uSceneAxes": (1, 0, 0, 1),
    "sourceLookup_0": (1 / 8, 1 / 8, 0, 0),
    "uTime_0": 1,
}
"""What a step's shader is given while its loops are tried."""
_kinds: dict[str, FilterKind] = {}
PLUGIN_FILTERS: Mapping[str, FilterKind] = MappingProxyType(_kinds)


def register_filter(
    name: str, settings: type[msgspec.Struct], code: str, padding: Padding[Any] | None = None
) -> Callable[[], None]:
    """Makes `PluginFilter(name=name)` work, and returns the function that undoes that.

    `code` defines `vec4 apply()`, and may declare a uniform for each field of `settings`. It
    reads `source()`, or with a `padding`, in scene pixels, `source(onGrid(offset))`.
    """
    if "." not in name:
        raise MultiplaneError(f'a plugin\'s filter needs a dot in its name, as in "mygame.{name}"')
    if name in _kinds:
        raise MultiplaneError(f'there is a filter "{name}" already')
    code = bounded(code)
    _kinds[name] = FilterKind(settings, code, one_shader(code, padding))

    def unregister() -> None:
        _kinds.pop(name, None)

    return unregister


def plugin_settings(step: PluginFilter) -> msgspec.Struct:
    if step.name not in _kinds:
        raise MultiplaneError(f'no plugin provides the filter "{step.name}"')
    try:
        return msgspec.convert(step.settings, _kinds[step.name].settings)
    except msgspec.ValidationError as error:
        raise MultiplaneError(f"{step.name}: {error}") from None


def declared_settings(step: PluginFilter) -> Any:
    """Its settings as their struct, with defaults; or as they are, if no struct fits them."""
    try:
        return plugin_settings(step)
    except MultiplaneError:
        return step.settings


def _padding(step: PluginFilter) -> float:
    try:
        settings = plugin_settings(step)
    except MultiplaneError:
        return 0
    measure = _kinds[step.name].recipe.padding
    return measure(settings) if measure else 0


@recipe(PluginFilter, _padding)
def _plugin(step: PluginFilter, plan: FilterPlan, source: Step) -> Step:
    settings, kind = plugin_settings(step), _kinds[step.name]
    alone = build(fused_shader(((kind.code, (("source", None),)),), False))
    device = plan.context.resources.device
    device.uniforms(alone)  # raises if it does not compile
    if has_loops(alone):
        own = {f"{name}_0": value for name, value in field_uniforms(settings).items()}
        check_loops(device, alone, _TRIAL_STAGE | own)
    return kind.recipe.build(settings, plan, source)
