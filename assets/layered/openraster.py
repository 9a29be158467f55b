"""OpenRaster documents, as Krita, GIMP, MyPaint and Drawpile write them."""

from functools import partial
from xml.etree.ElementTree import Element

from msgspec import Struct

from assets.layered.archive import Archive
from assets.layered.krita import KRITA_BLENDS
from assets.layered.model import EVERYWHERE, Cel, Document, Node
from assets.xml_input import typed
from render.scene.fields import Blend, Number, Whole

_BLENDS: dict[str, Blend] = {
    "svg:src-over": "alpha", "svg:src-atop": "alpha", "svg:dst-out": "erase",
    "svg:multiply": "multiply", "svg:screen": "screen", "svg:overlay": "overlay",
    "svg:darken": "darken", "svg:lighten": "lighten", "svg:plus": "linearDodge",
    "svg:color-dodge": "colorDodge", "svg:color-burn": "colorBurn",
    "svg:hard-light": "hardLight", "svg:soft-light": "softLight",
    "svg:difference": "difference", "svg:exclusion": "exclusion", "svg:hue": "hue",
    "svg:saturation": "saturation", "svg:color": "color", "svg:luminosity": "luminosity",
    **{f"krita:{name}": blend for name, blend in KRITA_BLENDS.items()},
}  # fmt: skip
_EXACT = {"alpha", "erase", "multiply", "screen"}
"""Programs agree on these. For others they put the nearest standard name to a mode of their own."""


class _Canvas(Struct):
    w: Whole
    h: Whole


class _Layer(Struct, rename="kebab"):
    name: str = ""
    uuid: str = ""
    src: str = ""
    x: Number = 0
    y: Number = 0
    opacity: Number = 1
    visibility: str = "visible"
    composite_op: str = "svg:src-over"
    isolation: str = "isolate"
    alpha_preserve: bool = False
    edit_locked: bool = False


def read_openraster(data: bytes) -> Document:
    archive = Archive(data)
    root = archive.xml("stack.xml", "image")
    size = typed(root.attrib, _Canvas, root.tag)
    document = Document(size.w, size.h)
    document.merged = partial(archive.merged_picture, document.canvas)
    for stack in root.findall("stack"):
        document.layers += _nodes(stack, document, archive, 0)
    return document


def _nodes(stack: Element, document: Document, archive: Archive, depth: int) -> list[Node]:
    nodes = []
    for element in reversed(stack):
        if element.tag not in ("stack", "layer", "filter", "text"):
            continue
        layer = typed(element.attrib, _Layer, element.tag)
        nodes.append(node := document.new_node(layer.name, layer.uuid, depth))
        node.visible, node.locked = layer.visibility != "hidden", layer.edit_locked
        node.opacity = min(max(layer.opacity, 0), 1)
        node.blend = _BLENDS.get(layer.composite_op, "alpha")
        node.approximate = node.blend not in _EXACT
        node.inherits_alpha = layer.alpha_preserve or layer.composite_op == "svg:src-atop"
        if layer.composite_op not in _BLENDS:
            node.approximate, node.reach = True, 1
            document.note("Baked", node, f"its blend mode {layer.composite_op}")
        if element.tag == "stack":
            node.is_group = True
            node.pass_through = layer.isolation == "auto" and node.blend == "alpha"
            node.pass_through &= node.opacity == 1
            node.children = _nodes(element, document, archive, depth + 1)
        elif element.tag == "filter":
            node.adjusts = True
        elif element.tag == "layer" and (size := archive.png_size(layer.src)):
            document.spend(*size)
            document.decoders.append(partial(_decode, node, layer, archive))
        else:
            node.reach = EVERYWHERE
            document.note("Baked", node, "which is not a PNG picture")
    return nodes


def _decode(node: Node, layer: _Layer, archive: Archive) -> None:
    node.cels = [Cel(round(layer.x), round(layer.y), archive.png(layer.src)).cropped()]
