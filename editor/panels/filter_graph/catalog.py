"""The filters that can be added, and what each is called and can be wired to."""

from typing import get_args

from msgspec import to_builtins

from editor.widgets.search_popup import Option
from editor.widgets.spec import spec_of, starting_value, words
from render.filters import PLUGIN_FILTERS, RESERVED, declared_uniforms
from render.scene import Custom, Filter, Graph, Mix, MultiplaneError, PluginFilter
from render.scene.filters import MIX_INPUT
from render.scene.sources import AssetPending, AssetSource

STARTING_SHADER = """#version 330 core
in vec2 vTextureCoord;
uniform sampler2D uSampler;
uniform float amount = 1.0;
out vec4 color;

void main() {
    // Colours are premultiplied by their alpha.
    vec4 pixel = texture(uSampler, vTextureCoord);
    color = vec4(pixel.rgb * amount, pixel.a);
}
"""
_ICONS = {
    "Blur": "blur", "ColorMatrix": "palette-outline", "Glow": "white-balance-sunny",
    "DropShadow": "box-shadow", "Bloom": "flare", "Outline": "vector-square",
    "Pixelate": "checkerboard", "Displacement": "wave", "GradientMap": "gradient-horizontal",
    "Haze": "weather-fog", "Lut": "cube-outline", "Mix": "set-center", "Custom": "code-braces",
    "Curves": "chart-bell-curve-cumulative", "Levels": "tune-vertical", "Water": "waves",
    "LightShafts": "weather-sunset",
}  # fmt: skip


def title_of(step: Filter) -> str:
    if isinstance(step, PluginFilter):
        return words(step.name.rpartition(".")[2])
    return "GLSL" if isinstance(step, Custom) else words(type(step).__name__)


def icon_of(step: Filter) -> str:
    return "mdi6." + _ICONS.get(type(step).__name__, "puzzle-outline")


def filter_options() -> list[Option]:
    """Each value is a chain of one new filter."""
    kinds = [kind for kind in get_args(Filter) if kind not in (Custom, PluginFilter, Graph)]
    described = [(kind(), kind) for kind in kinds]
    described.append((Custom(STARTING_SHADER, uniforms={"amount": 1.0}), Custom))
    for name, provided in PLUGIN_FILTERS.items():
        settings = to_builtins(starting_value(spec_of(provided.settings)))
        described.append((PluginFilter(name=name, settings=settings), provided.settings))
    return [
        Option(title_of(step), (step,), (kind.__doc__ or "").strip(), icon_of(step))
        for step, kind in described
    ]


def further_inputs(step: Filter, assets: AssetSource) -> list[str]:
    """The samplers, beside the main one, that a wire can feed."""
    if isinstance(step, Mix):
        return [MIX_INPUT]
    if not isinstance(step, Custom):
        return []
    return [
        name
        for name, declared in declared_uniforms(fragment_text(step, assets)).items()
        if declared.type == "sampler2D" and name not in RESERVED and name not in step.textures
    ]


def fragment_text(step: Custom, assets: AssetSource) -> str:
    """Empty while its file cannot be read."""
    try:
        return assets.text(step.file) if step.file else step.fragment
    except (MultiplaneError, AssetPending):
        return ""
