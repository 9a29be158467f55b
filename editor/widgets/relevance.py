"""Fields that mean nothing until another has a certain value. Forms leave them out until then."""

from collections.abc import Callable, Sequence
from typing import Any

from render.scene import (
    Fog,
    Light,
    LightMap,
    Marker,
    Mesh,
    Model,
    Occluder,
    ScreenFog,
    Shader,
    Shape,
    Sprite,
    Text,
    TileMap,
    Tileset,
)
from render.scene.controls import Skin

Rule = Callable[[Any], object]


def _when(field: str, *values: str) -> Rule:
    return lambda struct: getattr(struct, field) in values


_SIZED = _when("kind", "rect", "roundedRect", "ellipse", "arc")
_STAGGERED = _when("orientation", "staggered", "hexagonal")
_OF_A_POINT = "radius", "falloff", "inner", "cone", "mode", "area", "height", "image", "repeats"
_RULES: dict[type, dict[str, Rule]] = {
    Sprite: {"slices": _when("fill", "nineSlice"), "relief": lambda art: art.normal_map},
    Skin: {
        **dict.fromkeys(("color", "border"), lambda skin: not skin.image),
        **dict.fromkeys(("frame", "slices"), lambda skin: skin.image),
    },
    Mesh: {"relief": lambda art: art.normal_map},
    Model: dict.fromkeys(("time", "speed", "loop"), lambda model: model.animation),
    Tileset: {"relief": lambda art: art.normal_map},
    Occluder: {"self_shadow": lambda occluder: occluder.height is None},
    Shape: {
        "size": _SIZED,
        "anchor": _SIZED,
        "corner_radius": _when("kind", "roundedRect"),
        "angles": _when("kind", "arc"),
        "points": _when("kind", "polygon"),
        "path": _when("kind", "path"),
        "closed": _when("kind", "arc", "polygon", "path"),
    },
    Shader: {
        "amount": _when("kind", "flash"),
        "color": _when("kind", "flash", "dissolve"),
        "offset": _when("kind", "chroma"),
        **dict.fromkeys(("threshold", "scale"), _when("kind", "dissolve")),
        **dict.fromkeys(("amplitude", "frequency", "phase"), _when("kind", "wave")),
        **dict.fromkeys(("sway", "foot", "speed"), _when("kind", "sway")),
        **dict.fromkeys(("fragment", "uniforms"), _when("kind", "custom")),
    },
    Light: {
        "punch": _when("mode", "glow"),
        "cone_softness": lambda light: light.cone,
        **dict.fromkeys(("shadow_softness", "shadow_strength"), lambda light: light.shadows),
        **dict.fromkeys(_OF_A_POINT, _when("kind", "point")),
        "elevation": _when("kind", "sun"),
        **dict.fromkeys(("samples", "core"), lambda light: light.area),
    },
    **dict.fromkeys((Fog, ScreenFog), dict.fromkeys(("wisp_size", "wind"), lambda fog: fog.wisps)),
    LightMap: {"softness": lambda light_map: light_map.enabled},
    Marker: {
        **dict.fromkeys(("size", "anchor"), _SIZED),
        "points": _when("kind", "polygon", "polyline"),
    },
    Text: {"outline_color": lambda text: text.outline},
    TileMap: {
        "stagger_axis": _STAGGERED,
        "stagger_index": _STAGGERED,
        "hex_side": _when("orientation", "hexagonal"),
        "render_order": _when("orientation", "orthogonal"),
    },
}


def is_conditional(kind: type, field: str) -> bool:
    return field in _RULES.get(kind, {})


def is_relevant(field: str, structs: Sequence[Any]) -> bool:
    rule = _RULES.get(type(structs[0]), {}).get(field)
    return rule is None or any(map(rule, structs))
