"""What an entity draws: sprites, meshes, tile maps, particles and fog."""

from functools import partial
from typing import Any

import numpy as np

from assets.exporters.godot.lights import add_glow
from assets.exporters.godot.materials import UNLIT, Lighting, reads_screen
from assets.exporters.godot.textures import LINEAR, NEAREST
from assets.exporters.godot.tiles import add_tiles
from assets.exporters.godot.tscn import Node, Raw, built, placement, points, rect, script, vector
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.geometry import Affine, Box

_COPY_VIEWPORT = 2


def is_plain_sprite(shop: Workshop, node: model.Node) -> bool:
    """Whether the entity's own node can be the Sprite2D."""
    art = node.art[0] if len(node.art) == 1 else None
    if not isinstance(art, model.Sprite) or art.form or reads_screen(art.blend):
        return False
    return all(shop.textures.fitted(frame).matrix[:4] == (1, 0, 0, 1) for frame in art.frames)


def add_art(
    shop: Workshop, parent: Node, node: model.Node, layer: model.Layer, own: Lighting | None
) -> None:
    """Art has no lighting of its `own` if it is filtered first."""
    if not (own and _is_common(parent, node)):
        _add_art(shop, parent, node, layer, own)
        return
    if (key := (id(node.art[0]), own)) not in shop.sprites:
        shop.sprites[key] = Node("Sprite2D", "")
        _add_art(shop, shop.sprites[key], node, layer, own)
    parent.values |= shop.sprites[key].values


def _is_common(item: Node, node: model.Node) -> bool:
    """Whether its art only sets values on its own node, the same as for any other entity."""
    art: Any = item.type == "Sprite2D" and node.art[0]
    return bool(art) and len(art.frames) == 1 and not (art.material or _shines(node))


def _shines(node: model.Node) -> bool:
    return bool(node.emission or "emission" in node.tracks)


def _add_art(
    shop: Workshop, parent: Node, node: model.Node, layer: model.Layer, own: Lighting | None
) -> None:
    lighting = own or UNLIT
    for number, art in enumerate(node.art):
        if isinstance(art, model.Glow):
            add_glow(shop, parent, node, layer, lighting)
            continue
        copy_screen(parent, art.blend)
        item, pictures = _add_item(shop, parent, node, art)
        used = [shop.scene.pictures[index] for index in pictures]
        item.values["texture_filter"] = LINEAR if all(each.smooth for each in used) else NEAREST
        switches = ("RELIEF",) * any(picture.normals is not None for picture in used)
        switches += ("WARPED",) * bool(switches and isinstance(art, model.Mesh))
        if switches and own is None and shop.masks.lighting(layer).mask and not node.is_mask:
            shop.approximate("{} has no relief under a filter, a mask or a clip.", node)
        if form := getattr(art, "form", None):
            switches += (form.upper(),)
        material = getattr(art, "material", None)
        shines = _shines(node)
        owner = ascii((node.id, number)) if material or shines else ""
        owner = owner or ascii(layer.id) * reads_screen(art.blend)
        switches += ("SHINES",) * shines
        resource = shop.materials.dress(item, lighting, art.blend, switches, material, owner)
        if own and _glides(shop, layer, art, used):
            glide = parent.add("Node2D", "Glide", script=script("glide"), source=item)
            glide.values["texture_filter"] = LINEAR
            shop.materials.dress(glide, UNLIT, switches=("RESULT",))
        if shines and resource.values["metadata/lit"]:
            resource.values["shader_parameter/emission"] = float(node.emission)
            if track := node.tracks.get("emission"):
                shop.animations.key(item, "material:shader_parameter/emission", [track], float)


def copy_screen(parent: Node, blend: str) -> None:
    if reads_screen(blend):
        parent.add("BackBufferCopy", "Below", copy_mode=_COPY_VIEWPORT)


def add_cover(shop: Workshop, parent: Node, name: str, box: Box) -> Node:
    """A white rectangle, with UVs from 0 to 1."""
    values = placement(Affine.onto(box))
    return parent.add("Sprite2D", name, texture=shop.textures.white(), centered=False, **values)


def _glides(shop: Workshop, layer: model.Layer, art: model.Art, used: list[model.Picture]) -> bool:
    if not isinstance(art, model.Tiles) or art.blend not in ("alpha", "add"):
        return False
    moves = layer.space == "world" and not (shop.scene.pixel_snap or any(layer.repeat))
    return moves and all(each.smooth for each in used)


def _add_item(shop: Workshop, parent: Node, node: model.Node, art: Any) -> tuple[Node, list[int]]:
    """The node that draws it, and its pictures."""
    match art:
        case model.Sprite():
            item = parent if parent.type == "Sprite2D" else parent.add("Sprite2D", "Sprite")
            _show_frames(shop, item, art, item is parent)
            return item, [frame.picture for frame in art.frames]
        case model.Tiles():
            pictures = [frame.picture for tile in art.tiles for frame in tile.frames]
            return add_tiles(shop, parent, node, art), pictures
        case model.Mesh():
            return _add_mesh(shop, parent, art), [art.picture]
        case model.Emitter():
            item = parent.add("MultiMeshInstance2D", "Particles", script=script("emitter"))
            item.values |= {"count": art.count, "bounds": rect(*art.bounds)}
            item.values["texture"] = shop.textures.picture(art.picture)
            return item, [art.picture]
    return add_cover(shop, parent, "Fog", Box(*art.box)), []


def _show_frames(shop: Workshop, item: Node, sprite: model.Sprite, offset: bool) -> None:
    frames = []
    for frame in map(shop.textures.fitted, sprite.frames):
        values = {"offset": vector(*frame.matrix[4:])}
        values = values if offset else placement(Affine(*frame.matrix))
        texture = shop.textures.picture(frame.picture)
        frames.append(values | {"texture": texture, "region_rect": built("Rect2", *frame.region)})
    item.values |= {"centered": False, "region_enabled": True} | frames[0]
    if len(frames) == 1:
        return
    starts = [0.0, *(frame.until for frame in sprite.frames)]
    timing = starts.pop(), None if sprite.once else 0.0
    for name in frames[0]:
        shop.animations.switch(item, name, starts, [frame[name] for frame in frames], timing)


def _add_mesh(shop: Workshop, parent: Node, mesh: model.Mesh) -> Node:
    size, bind = shop.scene.pictures[mesh.picture].size, shop.animations.bind
    keys = mesh.tracks["colors"].keys if "colors" in mesh.tracks else [[0, *mesh.colors]]
    every = np.reshape(np.array(keys, float)[:, 1:], (len(keys), -1, 4)).sum(axis=0)

    def straight(*numbers: float) -> Raw:
        """Godot glides between straight colours, so a clear vertex keeps that of its other keys."""
        colors = np.reshape(numbers, (-1, 4)).astype(float)
        shown = np.where(colors[:, 3:] > 0, colors, every)
        colors[:, :3] = shown[:, :3] / np.maximum(shown[:, 3:], 1e-6)
        return built("PackedColorArray", *colors.ravel())

    triangles = np.arange(len(every)).reshape(-1, 3)
    item = parent.add("Polygon2D", "Mesh", texture=shop.textures.picture(mesh.picture))
    bind(item, "polygon", mesh, "positions", partial(built, "PackedVector2Array"))
    bind(item, "uv", mesh, "uvs", lambda *uvs: points(np.reshape(uvs, (-1, 2)) * size))
    bind(item, "vertex_colors", mesh, "colors", straight)
    item.values["polygons"] = [built("PackedInt32Array", *corners) for corners in triangles]
    return item
