"""Filter chains: planned into steps, fused into stages, and cached stage by stage."""

from render.filters.chain import FilterChain
from render.filters.effects.blur import sigma
from render.filters.effects.color import combined_matrix, inline_material
from render.filters.effects.plugins import PLUGIN_FILTERS, plugin_settings, register_filter
from render.filters.facts import NO_FILTERS, ChainFacts, check, describe, faults
from render.filters.plan import FilterContext, Place

__all__ = [
    "NO_FILTERS",
    "PLUGIN_FILTERS",
    "ChainFacts",
    "FilterChain",
    "FilterContext",
    "Place",
    "check",
    "combined_matrix",
    "describe",
    "faults",
    "inline_material",
    "plugin_settings",
    "register_filter",
    "sigma",
]
