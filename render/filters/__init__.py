"""Filter chains: planned into steps, fused into stages, and cached stage by stage."""

from render.filters.chain import FilterChain
from render.filters.chain_info import NO_FILTERS, FilterChainInfo, check, describe, faults
from render.filters.effects.blur import sigma
from render.filters.effects.color import combined_matrix, inline_material
from render.filters.effects.custom import settable_uniforms
from render.filters.effects.plugins import (
    PLUGIN_FILTERS,
    declared_settings,
    plugin_settings,
    register_filter,
)
from render.filters.following import with_origins
from render.filters.glsl import declared_uniforms
from render.filters.plan import NO_EDGES, OPEN, Edges, FilterAddress, FilterContext
from render.filters.planning import padding, up_to
from render.filters.user_shaders import RESERVED, SettableUniform

__all__ = [
    "NO_EDGES",
    "NO_FILTERS",
    "OPEN",
    "PLUGIN_FILTERS",
    "RESERVED",
    "Edges",
    "FilterAddress",
    "FilterChain",
    "FilterChainInfo",
    "FilterContext",
    "SettableUniform",
    "check",
    "combined_matrix",
    "declared_settings",
    "declared_uniforms",
    "describe",
    "faults",
    "inline_material",
    "padding",
    "plugin_settings",
    "register_filter",
    "settable_uniforms",
    "sigma",
    "up_to",
    "with_origins",
]
