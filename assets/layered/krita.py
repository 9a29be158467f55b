"""Krita documents."""

import base64
from functools import partial
from xml.etree.ElementTree import Element

import numpy as np
from msgspec import Struct

from assets import limits
from assets.layered.archive import Archive
from assets.layered.arranging import mark_approximate
from assets.layered.compositing import as_bytes
from assets.layered.krita_pixels import COLOR_SPACES, PaintDevice, as_rgba
from assets.layered.model import EVERYWHERE, Cel, Document, Mask, Node, walk
from assets.readers.color_profiles import conversion_for
from assets.readers.svg import svg_pixels
from assets.xml_input import parse_xml, typed
from render.geometry import NO_RECT
from render.scene import MultiplaneError, Rgba8
from render.scene.fields import Blend, Number, Whole

KRITA_BLENDS: dict[str, Blend] = {
    "normal": "alpha", "erase": "erase", "multiply": "multiply", "screen": "screen",
    "overlay": "overlay", "darken": "darken", "lighten": "lighten", "diff": "difference",
    "exclusion": "exclusion", "hard_light": "hardLight", "soft_light": "softLight",
    "soft_light_svg": "softLight", "dodge": "colorDodge", "burn": "colorBurn", "hue": "hue",
    "saturation": "saturation", "color": "color", "luminize": "luminosity",
    "add": "linearDodge", "linear_dodge": "linearDodge", "linear_burn": "linearBurn",
    "linear light": "linearLight", "vivid_light": "vividLight", "pin_light": "pinLight",
    "hard_mix_photoshop": "hardMix", "subtract": "subtract", "divide": "divide",
    "darker color": "darkerColor", "lighter color": "lighterColor",
}  # fmt: skip
_NAMESPACES = ("{http://www.calligra.org/DTD/krita}", "{http://www.koffice.org/DTD/krita}", "")
_NOT_DRAWN = {
    "shapelayer": "a vector layer",
    "generatorlayer": "a fill layer",
    "clonelayer": "a clone layer",
    "filelayer": "a file layer",
    "transformmask": "its transform mask",
    "colorizemask": "its colorize mask",
}
_STYLE_REACH = 300
_SRGB_PROFILES = ("sRGB-elle-V2-srgbtrc", "sRGB-elle-V4-srgbtrc", "sRGB built-in")


class _Image(Struct):
    width: Whole
    height: Whole
    colorspacename: str = "RGBA"


class _Layer(Struct):
    nodetype: str = ""
    name: str = ""
    uuid: str = ""
    filename: str = ""
    x: Whole = 0
    y: Whole = 0
    visible: bool = True
    locked: bool = False
    opacity: Number = 255
    compositeop: str = "normal"
    passthrough: bool = False
    channelflags: str = ""
    colorspacename: str = "RGBA"
    layerstyle: str = ""
    keyframes: str = ""
    generatorname: str = ""


class _Color(Struct):
    r: Number
    g: Number
    b: Number
    space: str = ""


def read_krita(data: bytes) -> Document:
    archive = Archive(data)
    root = archive.xml("maindoc.xml", *(f"{namespace}DOC" for namespace in _NAMESPACES))
    if (image := root.find("{*}IMAGE")) is None:
        raise MultiplaneError("maindoc.xml describes no image")
    return _Reader(archive, image).document


class _Reader:
    def __init__(self, archive: Archive, image: Element) -> None:
        self._archive, settings = archive, typed(image.attrib, _Image, "IMAGE")
        self.document = document = Document(settings.width, settings.height)
        # The folder is named after the image, but its spelling depends on who saved it.
        self._entries = {name.rpartition("/layers/")[2]: name for name in archive.names()}
        document.merged = partial(archive.merged_picture, document.canvas)
        self._not_drawn: dict[Node, str] = {}
        """The layers whose only pixels are those of the merged picture, and what each is."""
        document.layers, document.finish = self._nodes(image, 0), self._report_not_drawn
        profile = self._profile(next((n for n in archive.names() if n.endswith("/icc")), ""))
        if settings.colorspacename != "RGBA" or conversion_for({"icc_profile": profile}):
            mark_approximate(document.layers)  # Krita blends before it converts to sRGB
        ground = image.find("{*}ProjectionBackgroundColor")
        color = base64.b64decode(ground.get("ColorData", "")) if ground is not None else b""
        if any(color) and settings.colorspacename in COLOR_SPACES:
            stored = np.frombuffer(color, np.uint8).reshape(1, 1, -1)
            document.layers.insert(0, node := Node("canvas.color", "Canvas colour"))
            self._fill(node, as_rgba(stored, settings.colorspacename, profile))

    def _nodes(self, parent: Element, depth: int) -> list[Node]:
        elements = parent.findall("{*}layers/{*}layer")
        return [self._node(element, depth) for element in reversed(elements)]

    def _node(self, element: Element, depth: int) -> Node:
        document, layer = self.document, typed(element.attrib, _Layer, "layer")
        node = document.new_node(layer.name, layer.uuid, depth)
        node.visible, node.locked = layer.visible, layer.locked
        node.opacity = min(max(layer.opacity / 255, 0), 1)
        node.blend = KRITA_BLENDS.get(layer.compositeop, "alpha")
        node.inherits_alpha = layer.channelflags.endswith("0")
        node.approximate = node.blend not in ("alpha", "erase", "multiply", "screen")
        if layer.nodetype == "grouplayer":
            node.is_group, node.children = True, self._nodes(element, depth + 1)
            if layer.passthrough:
                node.pass_through, node.blend = True, "alpha"
        elif layer.nodetype == "adjustmentlayer":
            node.adjusts = True
            self._add_mask(node, layer, ".selection")
        elif layer.nodetype == "paintlayer" and layer.colorspacename in COLOR_SPACES:
            device = PaintDevice(self._archive, self._entry(layer.filename), document)
            document.decoders.append(partial(self._paint, node, layer, device))
        elif layer.generatorname == "color" and (color := self._fill_color(layer)):
            self._fill(node, as_bytes(np.array([[[color.r, color.g, color.b, 1]]])))
            self._add_mask(node, layer, ".selection")
            node.approximate |= not color.space.startswith(_SRGB_PROFILES)
        elif layer.nodetype == "shapelayer" and (shapes := self._shapes(layer)):
            document.decoders.append(partial(self._draw_shapes, node, shapes))
            node.approximate = True
            document.note("Baked", node, "its vector shapes, into a picture")
        else:
            what = _NOT_DRAWN.get(layer.nodetype, f"a layer in {layer.colorspacename}")
            self._not_drawn[node] = what
            node.approximate, node.reach = True, EVERYWHERE
        if layer.compositeop not in KRITA_BLENDS and not node.adjusts:
            self._leave_to_baking(node, f"its blend mode {layer.compositeop}", 1)
        if "0" in layer.channelflags[:-1]:
            self._leave_to_baking(node, "its switched-off channels", 1)
        if layer.layerstyle:
            self._leave_to_baking(node, "its layer style", _STYLE_REACH)
        if layer.keyframes:
            self._leave_to_baking(node, "the current frame of its animation", EVERYWHERE)
        for mask in (typed(e.attrib, _Layer, "mask") for e in element.findall("{*}masks/{*}mask")):
            if mask.visible and mask.nodetype == "transparencymask":
                self._add_mask(node, mask, ".pixelselection")
            elif mask.visible and mask.nodetype == "filtermask":
                self._leave_to_baking(node, "its filter mask", _STYLE_REACH)
                node.adjusted_by.append(Node("", mask.name))
            elif mask.visible and mask.nodetype in _NOT_DRAWN:
                self._leave_to_baking(node, _NOT_DRAWN[mask.nodetype], EVERYWHERE)
        return node

    def _leave_to_baking(self, node: Node, what: str, reach: int) -> None:
        node.approximate, node.reach = True, max(node.reach, reach)
        self.document.note("Baked", node, what)

    def _report_not_drawn(self) -> None:
        shown = set(walk(self.document.layers, visible_only=True))
        for node, what in self._not_drawn.items():
            if node in shown:
                self.document.note("Baked", node, what)
            else:
                self.document.note("Dropped", node, f"{what} that is hidden")

    def _entry(self, filename: str) -> str:
        return self._entries.get(filename, f"layers/{filename}")

    def _profile(self, name: str) -> bytes:
        return self._archive.read(name, limits.TEXT_BYTES) if name in self._archive else b""

    def _paint(self, node: Node, layer: _Layer, device: PaintDevice) -> None:
        profile = self._profile(self._entry(f"{layer.filename}.icc"))
        convert = partial(as_rgba, color_space=layer.colorspacename, profile=profile)
        is_filled = convert(device.default[None, None])[0, 0, 3] > 0
        canvas = self.document.canvas.shifted(-layer.x, -layer.y)
        rect, values = device.read(canvas if is_filled else NO_RECT)
        if not rect.empty:
            node.cels = [Cel(rect.x0 + layer.x, rect.y0 + layer.y, convert(values)).cropped()]

    def _shapes(self, layer: _Layer) -> bytes:
        """A vector layer's SVG, unless it has text, which needs the fonts that Krita had."""
        name = self._entry(f"{layer.filename}.shapelayer/content.svg")
        svg = self._archive.read(name, limits.FILE_BYTES) if name in self._archive else b""
        return b"" if b"<text" in svg else svg

    def _draw_shapes(self, node: Node, svg: bytes) -> None:
        """The SVG's page is the canvas. Krita takes no offset from the layer."""
        try:
            cel = Cel(0, 0, svg_pixels(svg, self.document.canvas.size)).cropped()
        except MultiplaneError:
            node.reach = EVERYWHERE
        else:
            self.document.spend(*cel.rect.size)
            node.cels = [cel]

    def _add_mask(self, node: Node, source: _Layer, suffix: str) -> None:
        names = (self._entry(source.filename + end) for end in (suffix, ".pixelselection"))
        if name := next((name for name in names if name in self._archive), None):
            device = PaintDevice(self._archive, name, self.document)

            def decode() -> None:
                rect, values = device.read(NO_RECT)
                x, y = rect.x0 + source.x, rect.y0 + source.y
                node.masks.append(Mask(x, y, values[..., 0], int(device.default[0])))

            self.document.decoders.append(decode)

    def _fill_color(self, layer: _Layer) -> _Color | None:
        settings = self._archive.xml(self._entry(f"{layer.filename}.filterconfig"), "params")
        text = settings.findtext("param[@name='color']", "")
        found = parse_xml(text.encode(), "color").find("RGB") if "<color" in text else None
        return None if found is None else typed(found.attrib, _Color, "RGB")

    def _fill(self, node: Node, color: Rgba8) -> None:
        width, height = self.document.canvas.size
        self.document.spend(width, height)
        node.cels = [Cel(0, 0, np.broadcast_to(color, (height, width, 4)))]
