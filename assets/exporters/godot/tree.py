"""The scene's tree: its camera, layers and looks."""

import math
from functools import partial

from assets.exporters.godot.art import add_cover, copy_screen
from assets.exporters.godot.chains import Space, defocus_scene, fill_chain
from assets.exporters.godot.entities import add_entities, bind_modulate, link_masks
from assets.exporters.godot.lights import add_bounce
from assets.exporters.godot.materials import UNLIT, reads_screen
from assets.exporters.godot.ordering import z_range
from assets.exporters.godot.textures import LINEAR, NEAREST
from assets.exporters.godot.tscn import File, Node, Resource, color, rect, script, vector
from assets.exporters.godot.videos import add_videos
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.collector import collector_paused
from render.geometry import Box

_DARKEST = 0.001
"""As in scripts/scene.gd."""


def scene_tree(shop: Workshop) -> Node:
    scene, stage = shop.scene, Box(0, 0, *shop.scene.size)
    sampling = LINEAR if scene.smooth else NEAREST
    root = Node("Node2D", "Scene", {"script": script("scene"), "texture_filter": sampling})
    root.values |= {
        "pixel_snap": scene.pixel_snap,
        "metadata/properties": scene.properties or None,
    }
    shop.animations.bind(root, "parallax_origin", scene, "parallax_origin", vector)
    _add_camera(shop, root)
    add_videos(shop, root)
    ambient = (max(each, _DARKEST) for each in scene.looks[0].ambient)
    root.values["ambient"] = root.add("CanvasModulate", "Ambient", color=color(*ambient))
    world = [layer for layer in scene.layers if layer.space == "world"]
    root.values["background"] = background = add_cover(shop, root, "Background", stage)
    shop.animations.bind(background, "self_modulate", scene, "background", color)
    lowest = next((shop.masks.lighting(layer) for layer in world if layer.visible), UNLIT)
    shop.materials.dress(background, lowest, "none")
    depth = 0
    for layer in world:
        depth = _add_layer(shop, root, layer, depth)
    _add_looks(shop, root, depth)
    _add_light_maps(shop, root)
    if screen := scene.layers[len(world) :]:
        canvas, depth = root.add("CanvasLayer", "Screen"), 0
        for layer in screen:
            depth = _add_layer(shop, canvas, layer, depth)
        for node in canvas.children:
            node.values.setdefault("texture_filter", sampling)
    link_masks(shop)
    return root


def _add_camera(shop: Workshop, root: Node) -> None:
    bind, own = shop.animations.bind, shop.scene.camera
    root.values["camera"] = camera = root.add("Camera2D", "Camera", enabled=False)
    camera.values["ignore_rotation"] = False
    bind(camera, "position", own, "position", vector)
    bind(camera, "zoom", own, "zoom", lambda zoom: vector(zoom, zoom))
    bind(camera, "rotation", own, "rotation", math.radians)
    for field in ("dolly", "focus", "aperture"):
        bind(root, field, own, field)


def _add_layer(shop: Workshop, parent: Node, layer: model.Layer, depth: int) -> int:
    """`depth` is the highest z index so far. Returns it, with this layer's entities."""
    below, above = z_range(layer)
    depth += below
    own = parent.add("Parallax2D", layer.name or layer.id, layer.id, z_index=depth or None)
    own.group = "multiplane_layers"
    own.values |= {
        "y_sort_enabled": layer.y_sort or None,
        "repeat_size": vector(*layer.repeat),
        "metadata/properties": layer.properties or None,
    }
    shop.animations.bind(own, "scroll_offset", layer, "offset", vector)
    bind_modulate(shop, own, layer)
    lighting, owner = shop.masks.lighting(layer), ascii(layer.id) * reads_screen(layer.blend)
    shop.materials.dress(own, UNLIT if layer.filters else lighting, layer.blend, owner=owner)
    if layer.space == "world":
        _follow_camera(shop, own, layer)
    else:
        steps = [
            side / step for side, step in zip(shop.scene.size, layer.repeat, strict=True) if step
        ]
        times = 2 * math.ceil(max(steps, default=0)) + 2
        own.values |= {"ignore_camera_scroll": True, "repeat_times": times}
    with collector_paused():
        add_entities(shop, own, layer.nodes, layer, layer.filters is not None)
    add_bounce(shop, own, layer)
    if layer.filters:
        copy_screen(parent, layer.blend)
        result = parent.add("Node2D", f"{own.name} filtered", source=own, z_index=depth or None)
        fill_chain(shop, result, layer.filters, Space.LAYER, layer.id)
        shop.materials.dress(result, lighting, layer.blend, ("RESULT",), owner=owner)
        if layer.space == "world":
            own.values["filters"] = result
        for node in model.walk(layer.nodes):
            if node.emission and lighting.switches:
                shop.approximate("{} does not shine through its layer's filters.", node)
    return depth + above


def _follow_camera(shop: Workshop, own: Node, layer: model.Layer) -> None:
    masks, plane = shop.masks, shop.masks.plane_of(layer)
    shop.animations.bind(own, "scroll_scale", layer, "parallax", vector)
    own.values |= {
        "script": script("layer"),
        "bounds": rect(*layer.bounds),
        "defocus": None if layer.defocus is None else defocus_scene(shop, layer, layer.defocus),
    }
    if plane:
        own.values |= {
            "light_range": partial(masks.light_range, plane),
            "light_shadows": partial(masks.light_shadows, plane, layer.plane),
            "occluder_mask": masks.occluder(layer.plane),
        }


def _add_looks(shop: Workshop, root: Node, depth: int) -> None:
    stage, fogs = Box(0, 0, *shop.scene.size), {}
    for look in shop.scene.looks:
        if look.fog:
            fogs[look.name] = fog = add_cover(shop, root, f"Fog {look.name}", stage)
            fog.values |= {"visible": not look.name, "z_index": depth or None}
            shop.materials.dress(fog, shop.masks.fog(), material=look.fog, owner=ascii(look.name))
    canvas = root.add("CanvasLayer", "Looks", layer=0, follow_viewport_enabled=True)
    root.values["looks"] = [
        _add_look(shop, canvas, look, fogs.get(look.name)) for look in shop.scene.looks
    ]


def _add_look(shop: Workshop, parent: Node, look: model.Look, fog: Node | None) -> Node:
    own = parent.add("Node2D", look.name or "Default", look.name, script=script("look"))
    own.values |= {"visible": not look.name, "title": look.name, "fog": fog}
    own.values["past_white"] = look.past_white
    shop.animations.bind(own, "ambient", look, "ambient", color)
    shop.animations.bind(own, "gain", look, "gain")
    shop.animations.bind(own, "softness", look, "softness")
    for name, chain, space in (
        ("filters", look.filters, Space.WORLD),
        ("post", look.post, Space.SCREEN),
    ):
        if chain:
            result = own.add("Node2D", name.title(), source=own.values.get("filters"))
            own.values[name] = fill_chain(shop, result, chain, space, look.name)
            shop.materials.dress(result, UNLIT, "none", ("RESULT",))
    return own


def _add_light_maps(shop: Workshop, root: Node) -> None:
    stage = shop.materials.stage
    shadows = root.add("Node", "Shadows", script=script("shadows"), shader=stage("shadows"))
    root.values["shadows"] = shadows
    root.values["light_maps"] = maps = root.add("Node2D", "Light maps", script=script("light_maps"))
    maps.values |= {"soften_shader": stage("soften"), "wall_shader": stage("walls")}
    # Off the scene's branch, which the screen may leave out, and on the maps' visibility layers.
    maps.values |= {"top_level": True, "visibility_layer": 0xFFC00000}
    shader = {"shader": File("Shader", "shaders/sheet.gdshader")}
    sheet = add_cover(shop, maps, "Sheet", Box(0, 0, 1, 1))
    sheet.values |= {"material": Resource("ShaderMaterial", "sheet", shader), "visibility_layer": 0}
