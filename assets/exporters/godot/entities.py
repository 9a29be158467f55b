"""Entities, as nodes."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from assets.exporters.entities import unit_outline
from assets.exporters.godot.art import add_art, copy_screen, is_plain_sprite
from assets.exporters.godot.chains import Space, fill_chain
from assets.exporters.godot.lights import add_light
from assets.exporters.godot.materials import UNLIT, Lighting
from assets.exporters.godot.occluders import add_occluders
from assets.exporters.godot.ordering import add_in_order
from assets.exporters.godot.sounds import add_sound
from assets.exporters.godot.tscn import Node, Raw, color, points, rect, vector
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model

_PLACEMENT: dict[str, Callable[..., object]] = {
    "position": vector,
    "rotation": math.radians,
    "scale": vector,
    "skew": math.radians,
}
_UNMOVED = model.Node(id="")


def add_entities(
    shop: Workshop, parent: Node, siblings: list[model.Node], layer: model.Layer, unlit: bool
) -> None:
    """`unlit` is for what is filtered first, and lit afterwards."""
    add = partial(_add_entity, shop, parent, layer=layer, unlit=unlit)
    add_in_order(shop, parent, siblings, add, layer.y_sort and siblings is layer.nodes)


def _add_entity(
    shop: Workshop, parent: Node, node: model.Node, layer: model.Layer, unlit: bool
) -> None:
    kind = "Sprite2D" if is_plain_sprite(shop, node) else "Node2D"
    kind = "Marker2D" if node.marker and not node.art else kind
    shop.nodes[node.id] = own = parent.add(kind, node.name or node.id, node.id)
    for field, convert in _PLACEMENT.items():
        if field in node.tracks:
            shop.animations.bind(own, field, node, field, convert)
        elif (value := getattr(node, field)) != getattr(_UNMOVED, field):
            own.values[field] = convert(*value) if isinstance(value, tuple) else convert(value)
    bind_modulate(shop, own, node)
    own.values |= {
        "metadata/properties": node.properties or None,
        "metadata/components": node.components or None,
    }
    # Godot spares the face of a convex outline only.
    spared = node.occluder is not None and node.occluder.rule in ("concave", "traced")
    lighting = UNLIT if unlit else shop.masks.lighting(layer, spared)
    unlit |= node.group is not None or node.is_mask
    add_art(shop, own, node, layer, None if unlit else lighting)
    add_light(shop, own, node, layer)
    add_occluders(shop, own, node, layer)
    add_sound(shop, own, node)
    if node.marker:
        _add_marker(shop, own, node.marker)
    add_entities(shop, own, node.children, layer, unlit)
    if node.group:
        _add_group(shop, parent, own, node, node.group, lighting)


def bind_modulate(shop: Workshop, own: Node, node: model.Node | model.Layer) -> None:
    own.values["visible"] = None if node.visible else False
    if node.tracks.keys() & {"tint", "alpha"} or (*node.tint, node.alpha) != (1,) * 5:
        shop.animations.bind(
            own, "modulate", node, "tint alpha", lambda r, g, b, a, alpha: color(r, g, b, a * alpha)
        )


def link_masks(shop: Workshop) -> None:
    """A mask may come after what it masks, so this waits until all entities have nodes."""
    nodes = [node for layer in shop.scene.layers for node in model.walk(layer.nodes)]
    used = set()
    for node in nodes:
        if node.group and node.group.mask in shop.nodes:
            own = shop.nodes[node.id]
            assert own.parent and node.group.mask
            result = next(each for each in own.parent.children if each.values.get("source") is own)
            result.values["mask"] = shop.nodes[node.group.mask]
            if node.group.mask in used:
                shop.approximate("{} shares its mask, and Godot gives that to one only.", node)
            used.add(node.group.mask)
    for node in nodes:
        if node.is_mask and node.id not in used:
            shop.nodes[node.id].values["visible"] = False


def _add_group(
    shop: Workshop,
    parent: Node,
    own: Node,
    node: model.Node,
    group: model.Group,
    lighting: Lighting,
) -> None:
    blend = group.blend if group.filters or group.mask else "alpha"
    copy_screen(parent, blend)
    result = parent.add("Node2D", f"{own.name} filtered", source=own, bounds=rect(*group.bounds))
    fill_chain(shop, result, group.filters, Space.GROUP, node.id)
    if group.clip:
        result.values["clipped"] = True
        shop.animations.bind(result, "clip", group, "clip", rect)
    amounts = {each.emission for each in model.walk([node]) if each.art}
    switches = "RESULT", *["MASKED"] * bool(group.mask), *["SHINES"] * (min(amounts, default=0) > 0)
    material = shop.materials.dress(result, lighting, blend, switches, owner=node.id).values
    material["shader_parameter/invert_mask"] = (group.mask and group.invert_mask) or None
    if "SHINES" in switches and material["metadata/lit"]:
        material["shader_parameter/emission"] = float(min(amounts))
    elif any(amounts) and lighting.switches:
        shop.approximate("What shines within {} is lit like the rest of it.", node)


def _add_marker(shop: Workshop, own: Node, marker: model.Marker) -> None:
    boxed = marker.kind in ("rect", "ellipse")

    def corners(width: float, height: float, x: float, y: float, *numbers: float) -> Raw:
        if boxed:
            return points((unit_outline(marker.kind) - (x, y)) * (width, height))
        return points(np.reshape(numbers, (-1, 2)))

    own.values["metadata/marker"] = {"kind": marker.kind, "type": marker.type}
    if marker.kind == "point":
        return
    shop.animations.bind(own, "metadata/marker:points", marker, "size anchor points", corners)
    own.values["metadata/marker"]["points"] = own.values.pop("metadata/marker:points")
    if boxed or (marker.kind == "polygon" and len(marker.points) > 2):
        shape = own.add("Area2D", "Area").add("CollisionPolygon2D", "Shape")
        shop.animations.bind(shape, "polygon", marker, "size anchor points", corners)
