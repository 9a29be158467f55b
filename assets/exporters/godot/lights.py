"""Lights and glows."""

import math
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from assets.exporters.godot.animations import stepped
from assets.exporters.godot.materials import UNLIT, Lighting
from assets.exporters.godot.textures import LINEAR
from assets.exporters.godot.tscn import (
    File,
    Node,
    built,
    color,
    digest,
    script,
    vector,
)
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from assets.exporters.records import camel_name

_SIDE = 384
"""Of a light's texture."""
_SHAPE = "falloff", "inner", "cone", "cone_softness"
_PCF13 = 2
_SMOOTHING = 50
"""As in scripts/shadow_mask.gd. With it, Godot's own blur looks much the same."""
_ABOVE_ALL = 4000
_LOWEST, _STRAIGHT_ABOVE = 1e-3, 1e12


def add_light(shop: Workshop, parent: Node, node: model.Node, layer: model.Layer) -> None:
    """A glow is art, and is added in its turn."""
    light = node.light
    if light is None or light.mode == "glow":
        return
    if light.mode == "punch":
        for glow in add_glow(shop, parent, node, layer, UNLIT):
            glow.values |= {"z_index": _ABOVE_ALL, "z_as_relative": False}
    elif layer.space == "world":
        add = _add_sun if light.kind == "sun" else _add_lamps
        add(shop, parent, node, light, layer)


def add_glow(
    shop: Workshop, parent: Node, node: model.Node, layer: model.Layer, lighting: Lighting
) -> list[Node]:
    light = node.light
    assert light is not None
    shaded = light.shadows and layer.space == "world"
    shaded &= bool(light.occluders) or layer.plane in shop.masks.shaded_planes
    glows = []
    for index in range(light.samples):
        glow = _add_source(shop, parent, "Sprite2D", "Glow", light, index)
        glow.values["texture_filter"] = LINEAR
        shop.animations.bind(glow, "width", light, "radius", lambda radius: 2.0 * radius)
        glow.values["scale"] = vector(*[2 * light.radius / _SIDE] * 2)
        tint = partial(_power, 1 / light.samples)
        shop.animations.bind(glow, "self_modulate", light, "color intensity", tint)
        owner = ascii((node.id, "glow", index)) * shaded
        shop.materials.dress(glow, lighting, "add", ("SHADED_GLOW",) * shaded, owner=owner)
        if shaded:
            _cast_shadows(shop, glow, node, layer, "metadata/")
            shop.animations.bind(glow, "metadata/height", light, "height")
        glows.append(glow)
    return glows


def add_bounce(shop: Workshop, parent: Node, layer: model.Layer) -> None:
    if bounce := layer.bounce:
        left, top, right, bottom = bounce.box
        parent.add(
            "PointLight2D",
            "Bounced light",
            script=script("light"),
            position=vector((left + right) / 2, (top + bottom) / 2),
            energy=float(bounce.gain),
            texture=shop.textures.plain(bounce.picture),
            texture_scale=(right - left) / shop.scene.pictures[bounce.picture].size[0],
            height=_STRAIGHT_ABOVE,
            range_item_cull_mask=partial(shop.masks.light_range, [layer.id], fog=False),
        )


def _add_lamps(
    shop: Workshop, parent: Node, node: model.Node, light: model.Light, layer: model.Layer
) -> None:
    bind = shop.animations.bind
    for index in range(light.samples):
        lamp = _add_source(shop, parent, "PointLight2D", "Light", light, index)
        bind(lamp, "energy", light, "intensity", lambda intensity: intensity / light.samples)
        bind(lamp, "texture_scale", light, "radius", lambda radius: 2 * radius / _SIDE)
        bind(lamp, "height", light, "height", lambda height: max(float(height), _LOWEST))
        _illuminate(shop, lamp, node, light, layer)


def _add_sun(
    shop: Workshop, parent: Node, node: model.Node, light: model.Light, layer: model.Layer
) -> None:
    sun = parent.add("DirectionalLight2D", "Sun", script=script("light"), rotation=-math.pi / 2)
    _flicker(shop, sun, light)
    shop.animations.bind(sun, "energy", light, "intensity")
    shop.animations.bind(sun, "height", light, "elevation", _sun_height)
    _illuminate(shop, sun, node, light, layer)


def _illuminate(
    shop: Workshop, source: Node, node: model.Node, light: model.Light, layer: model.Layer
) -> None:
    shop.animations.bind(source, "color", light, "color", color)
    source.values["range_item_cull_mask"] = partial(shop.masks.light_range, light.layers)
    source.values["shadow_enabled"] = light.shadows
    if light.shadow_softness or "shadowSoftness" in light.tracks:
        source.values["shadow_filter"] = _PCF13
    _cast_shadows(shop, source, node, layer)


def _cast_shadows(
    shop: Workshop, source: Node, node: model.Node, layer: model.Layer, prefix: str = ""
) -> None:
    """`prefix` comes before the names of the properties that only a Light2D has."""
    bind, light = shop.animations.bind, node.light
    assert light is not None
    mask = partial(shop.masks.light_shadows, light.layers, layer.plane, node.id)
    source.values[f"{prefix}shadow_item_cull_mask"] = mask
    bind(source, "metadata/shadow_strength", light, "shadow_strength")
    if light.kind == "sun":
        bind(source, "shadow_filter_smooth", light, "shadow_softness")
    else:
        bind(source, f"{prefix}shadow_filter_smooth", light, "shadow_softness radius", _smoothing)


def _add_source(
    shop: Workshop, parent: Node, type: str, name: str, light: model.Light, index: int
) -> Node:
    source = parent.add(type, name, script=script("light"))
    _flicker(shop, source, light)
    source.values["metadata/repeats"] = None if light.repeats else False
    if along := (index + 0.5) / light.samples - 0.5:
        shop.animations.bind(
            source, "position", light, "span", lambda x, y: vector(x * along, y * along)
        )
    parts = [light.tracks.get(camel_name(field), [getattr(light, field)]) for field in _SHAPE]
    if any(isinstance(part, model.Track) for part in parts):
        starts, rows, timing = stepped(parts)
        shapes = [_texture(shop, light.picture, *row) for row in rows]
        shop.animations.switch(source, "texture", starts, shapes, timing)
    else:
        shape = (getattr(light, field) for field in _SHAPE)
        source.values["texture"] = _texture(shop, light.picture, *shape)
    return source


def _texture(shop: Workshop, picture: int | None, *shape: float) -> File:
    """Over the square around the radius: the light's image, with its power as the alpha."""
    falloff, inner, cone, softness = shape = tuple(round(float(each), 4) for each in shape)
    name = f"light-{digest((shape, picture is not None and shop.scene.pictures[picture].name))}"
    pixels = np.full((_SIDE, _SIDE, 4), 255, np.uint8)
    if not shop.textures.has(name):
        y, x = (np.indices((_SIDE, _SIDE)) + 0.5) * 2 / _SIDE - 1
        power = np.clip((1 - np.hypot(x, y)) / max(1 - inner, 1e-6), 0, 1)
        power = power**falloff * (power > 0)
        if half := math.radians(cone / 2):
            power *= np.clip((half - np.arctan2(abs(y), x)) / max(half * softness, 1e-6), 0, 1)
        if picture is not None:
            image = Image.fromarray(shop.compiled.pixels[picture])
            pixels = np.array(image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
        pixels[..., 3] = np.rint(pixels[..., 3] * power)
    return shop.textures.file(name, pixels, data=True)


def _flicker(shop: Workshop, source: Node, light: model.Light) -> None:
    if light.flicker:
        waves = partial(built, "PackedVector3Array")
        shop.animations.bind(source, "flicker", light, "flicker", waves)


def _power(share: float, red: float, green: float, blue: float, intensity: float) -> Any:
    return color(*(each * intensity * share for each in (red, green, blue)))


def _smoothing(softness: float, radius: float) -> float:
    return _SMOOTHING * softness / max(radius, 1e-3)


def _sun_height(elevation: float) -> float:
    """Godot's runs along the straight line from the horizon to the zenith."""
    rise, run = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
    return rise / (rise + run)
