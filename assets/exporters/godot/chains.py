"""Filters, post and the camera's blur, as nodes for scripts/chain.gd."""

from enum import IntEnum

from assets.exporters.godot.art import add_cover
from assets.exporters.godot.materials import UNLIT
from assets.exporters.godot.tscn import File, Node, PathTo, built, scene_text, script, vector
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.geometry import Box


class Space(IntEnum):
    """As in the script."""

    GROUP, LAYER, DEFOCUS, WORLD, SCREEN = range(5)


def fill_chain(
    shop: Workshop, node: Node, chain: model.Chain | None, space: Space, key: str
) -> Node:
    """`key` is the same for this chain in every export. The caller gives the node a material."""
    node.values |= {"script": script("chain"), "space": int(space), "texture_filter": 2}
    if chain is None:
        return node
    rays = [number for ray in chain.rays for number in ray]
    node.values |= {
        "end": float(chain.end),
        "loop": -1.0 if chain.loop is None else float(chain.loop),
        "padding": float(chain.padding),
        "mirrors": built("PackedFloat32Array", *chain.mirrors),
        "rays": built("PackedVector3Array", *rays),
    }
    for number, passes in enumerate(chain.lists):
        holder = node.add("Node2D", f"Passes{number + 1}", visible=False, light_mask=0)
        holder.values["metadata/start"] = float(passes.start)
        for index, step in enumerate(passes.passes):
            _add_pass(shop, holder, step, index, ascii((space.name, key, number, index)))
    return node


def defocus_scene(shop: Workshop, layer: model.Layer, index: int) -> File:
    """A scene of its own, which a layer instantiates when it first goes out of focus."""
    blend = _shared_blend(shop, layer)
    path = f"defocus-{index + 1}{f'-{blend}' * (blend != 'alpha')}.tscn"
    if path not in shop.output.names:
        root = Node("Node2D", "Defocus")
        fill_chain(shop, root, shop.scene.defocus[index], Space.DEFOCUS, "")
        root.values["on_white"] = blend == "multiply" or None
        shop.materials.dress(root, UNLIT, blend, ("RESULT",))
        for node in root.walk():
            if node.type == "AnimationPlayer":
                node.values["follows_clock"] = False
        shop.output.write(path, scene_text(root).encode())
    return File("PackedScene", path)


def _shared_blend(shop: Workshop, layer: model.Layer) -> str:
    """The mode in which one picture of a layer stands for all that it draws."""
    arts = [(node, art.blend) for node in model.walk(layer.nodes) for art in node.art]
    blends = {layer.blend} if layer.filters else {blend for _, blend in arts}
    if len(blends) == 1 and (shared := blends.pop()) not in ("add", "none", "erase"):
        return shared
    camera = shop.scene.camera
    for node, blend in arts if camera.aperture or "aperture" in camera.tracks else ():
        if blend not in ("alpha", "add"):
            shop.approximate("Out of focus, {} blends with its own layer alone.", node)
    return "alpha"


def _add_pass(shop: Workshop, parent: Node, step: model.Pass, index: int, key: str) -> None:
    node = add_cover(shop, parent, f"Pass{index + 1}", Box(0, 0, 1, 1))
    node.values |= {
        "script": script("pass"),
        "inputs": step.inputs,
        "texels": vector(*step.scale),
        "sharp": step.sharp,
        "margin": None if step.frame is None else float(step.frame),
        "follows": lambda: {
            uniform: PathTo(node, shop.nodes[id])
            for uniform, id in step.follows.items()
            if id in shop.nodes
        },
    }
    shop.materials.dress_pass(node, step.material, key)
