"""Lights, glows and occluders."""

import math
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from assets.exporters.godot.animations import model_name, sampled
from assets.exporters.godot.masks import is_tiled
from assets.exporters.godot.materials import UNLIT, Lighting
from assets.exporters.godot.textures import LINEAR
from assets.exporters.godot.tscn import (
    File,
    Node,
    Resource,
    built,
    color,
    digest,
    points,
    script,
    vector,
)
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model

_SIDE = 384
"""Of a light's texture."""
_SHAPE = "falloff", "inner", "cone", "cone_softness"
_SHAPE_STEPS = 24
_PCF13 = 2
_SMOOTHING = 50
"""Godot blurs a shadow by an angle. This is its setting for a source as large as the light's
radius, where an occluder a third of the way out shades the middle."""
_CULL_NONE, _CULL_CLOCKWISE, _CULL_COUNTERCLOCKWISE = range(3)
_ABOVE_ALL = 4000
_LOWEST, _STRAIGHT_ABOVE = 1e-3, 1e12


def add_light(shop: Workshop, parent: Node, node: model.Node, layer: model.Layer) -> None:
    """A glow is art, and is added in its turn."""
    light = node.light
    if light is None or light.mode == "glow":
        return
    if light.mode == "punch":
        for glow in add_glow(shop, parent, node, UNLIT):
            glow.values |= {"z_index": _ABOVE_ALL, "z_as_relative": False}
    elif layer.space == "world":
        add = _add_sun if light.kind == "sun" else _add_lamps
        add(shop, parent, node, light, layer)
        for number, occluder in enumerate(light.occluders):
            _add_outlines(shop, parent, node, occluder, shop.masks.private(node), f"own {number}")


def add_glow(shop: Workshop, parent: Node, node: model.Node, lighting: Lighting) -> list[Node]:
    light = node.light
    assert light is not None
    if light.shadows and any(
        n.occluder for each in shop.scene.layers for n in model.walk(each.nodes)
    ):
        shop.approximate("The glow of {} has no shadows.", node)
    glows = []
    for index in range(light.samples):
        glow = _add_source(shop, parent, "Sprite2D", "Glow", light, index)
        glow.values["texture_filter"] = LINEAR
        shop.animations.bind(glow, "width", light, "radius", lambda radius: 2.0 * radius)
        glow.values["scale"] = vector(*[2 * light.radius / _SIDE] * 2)
        tint = partial(_power, 1 / light.samples)
        shop.animations.bind(glow, "self_modulate", light, "color intensity", tint)
        shop.materials.dress(glow, lighting, "add")
        glows.append(glow)
    return glows


def add_occluder(shop: Workshop, parent: Node, node: model.Node, layer: model.Layer) -> None:
    if node.occluder is None or layer.space == "screen":
        return
    enclosing = node.id in shop.masks.enclosing
    mask = shop.masks.occluder(layer.plane, inner=not enclosing)
    _add_outlines(shop, parent, node, node.occluder, mask, "")
    if enclosing:
        # A light that starts inside gets out, so its shadows begin where a ray enters.
        mask = shop.masks.occluder(layer.plane, outer=False)
        _add_outlines(shop, parent, node, node.occluder, mask, "entered")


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
    """A pale shadow is that of one lamp, filled in by a second."""
    bind, masks = shop.animations.bind, shop.masks
    shares = {True: lambda strength: strength, False: lambda strength: 1 - strength}
    if not light.shadows or (light.shadow_strength == 1 and "shadowStrength" not in light.tracks):
        shares = {light.shadows: lambda strength: 1}
    for shadows, share in shares.items():
        for index in range(light.samples):
            lamp = _add_source(shop, parent, "PointLight2D", "Light", light, index)
            bind(lamp, "color", light, "color", color)
            energy = partial(_energy, share, light.samples)
            bind(lamp, "energy", light, "intensity shadow_strength", energy)
            bind(lamp, "texture_scale", light, "radius", lambda radius: 2 * radius / _SIDE)
            bind(lamp, "height", light, "height", lambda height: max(float(height), _LOWEST))
            lamp.values |= {
                "range_item_cull_mask": partial(masks.light_range, light.layers),
                "shadow_enabled": shadows,
                "shadow_item_cull_mask": partial(
                    masks.light_shadows, light.layers, layer.plane, node.id
                ),
            }
            if shadows and (light.shadow_softness or "shadowSoftness" in light.tracks):
                lamp.values["shadow_filter"] = _PCF13
                bind(lamp, "shadow_filter_smooth", light, "shadow_softness radius", _smoothing)
    near = [each for each in shop.scene.layers if each.plane == layer.plane and light.shadows]
    occluders = (other.occluder for each in near for other in model.walk(each.nodes))
    if any(each and each.height is not None and each.height < light.height for each in occluders):
        shop.approximate("Low things cast endless shadows in the light of {}.", node)


def _add_sun(
    shop: Workshop, parent: Node, node: model.Node, light: model.Light, layer: model.Layer
) -> None:
    bind, suns = shop.animations.bind, shop.masks.suns
    sun = parent.add("DirectionalLight2D", "Sun", script=script("light"), rotation=-math.pi / 2)
    sun.values["flicker"] = _waves(light)
    bind(sun, "color", light, "color", color)
    bind(sun, "energy", light, "intensity")
    bind(sun, "height", light, "elevation", _sun_height)
    sun.values["shadow_item_cull_mask"] = partial(
        shop.masks.light_shadows, (), layer.plane, node.id
    )
    if light is next((each for each in suns if each.shadows), None):
        shader = File("Shader", "shaders/sun_shadows.gdshader")
        values = {"resource_local_to_scene": True, "shader": shader}
        material = Resource("ShaderMaterial", "sun shadows", values)
        shadows = sun.add("Node2D", "Shadows", script=script("sun_shadows"), material=material)
        shadows.values["light_mask"] = 0
        bind(shadows, "strength", light, "shadow_strength")
    if len(suns) > 1:
        shop.approximate("The suns {} light the same layers, and share one's shadows.", node)


def _add_source(
    shop: Workshop, parent: Node, type: str, name: str, light: model.Light, index: int
) -> Node:
    source = parent.add(type, name, script=script("light"), flicker=_waves(light))
    source.values["metadata/repeats"] = None if light.repeats else False
    if along := (index + 0.5) / light.samples - 0.5:
        shop.animations.bind(
            source, "position", light, "span", lambda x, y: vector(x * along, y * along)
        )
    parts = [light.tracks.get(model_name(field), [getattr(light, field)]) for field in _SHAPE]
    if any(isinstance(part, model.Track) for part in parts):
        times, rows, timing = sampled(parts, _SHAPE_STEPS)
        shapes = [_texture(shop, light.picture, *row) for row in rows]
        starts = [max(time - times[1] / 2, 0) for time in times]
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


def _add_outlines(
    shop: Workshop, parent: Node, node: model.Node, occluder: model.Occluder, mask: int, role: str
) -> None:
    mirrored = shop.masks.matrices[node.id].determinant < 0
    cull = _CULL_CLOCKWISE if mirrored != (role == "entered") else _CULL_COUNTERCLOCKWISE
    traced = occluder.rule == "traced" and not is_tiled(node)
    for index, outline in enumerate(occluder.outlines):
        shape = {
            "resource_local_to_scene": traced or None,
            "polygon": points(outline),
            "closed": len(outline) > 2,
            "cull_mode": _CULL_NONE if occluder.rule == "wall" or len(outline) == 2 else cull,
        }
        values = {
            "script": script("outline") if traced else None,
            "occluder": Resource("OccluderPolygon2D", ascii((node.id, role, index)), shape),
            "occluder_light_mask": mask,
            "metadata/height": occluder.height,
            "metadata/repeats": None if occluder.repeats else False,
        }
        parent.add("LightOccluder2D", "Occluder", **values)


def _waves(light: model.Light) -> Any:
    numbers = [number for wave in light.flicker for number in wave]
    return built("PackedVector3Array", *numbers) if numbers else None


def _power(share: float, red: float, green: float, blue: float, intensity: float) -> Any:
    return color(*(each * intensity * share for each in (red, green, blue)))


def _energy(share: Any, samples: int, intensity: float, strength: float) -> float:
    return float(intensity * share(strength) / samples)


def _smoothing(softness: float, radius: float) -> float:
    return max(_SMOOTHING * softness / max(radius, 1) - 1, 0.0)


def _sun_height(elevation: float) -> float:
    """Godot's runs along the straight line from the horizon to the zenith."""
    rise, run = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
    return rise / (rise + run)
