"""Says in other words the common parts of SVG that Qt does not know."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from math import hypot
from xml.etree.ElementTree import Element, SubElement

from assets.readers.svg_styles import share

_View = tuple[float, float, float, float]
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 4 / 3, "pc": 16}
_LENGTH = re.compile(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*([a-z]*)\s*")
_ALIGNMENT = {"Min": 0.0, "Mid": 0.5, "Max": 1.0}
_BOX = ("x", "y", "width", "height")
_EVERYWHERE = (-1e6, -1e6, 2e6, 2e6)
_OUTER = ("id", "transform")
_PAINT = ("id", "class", "fill", "stroke", "opacity", "filter", "mask", "clip-path")
_FILTERS = {f"fe{name}" for name in ("ColorMatrix", "Composite", "Flood", "GaussianBlur")}
_FILTERS |= {"feMerge", "feMergeNode", "feOffset"}


def length(text: str | None) -> float:
    """In pixels; 0 if it is missing or relative."""
    found = _LENGTH.fullmatch(text or "")
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0.0


def fit_view_box(svg: Element, size: tuple[float, float]) -> _View:
    """Makes the view box exactly what a viewport of this size shows, and returns it."""
    box = [length(part) for part in svg.get("viewBox", "").replace(",", " ").split()]
    x, y, width, height = box if len(box) == 4 and min(box[2:]) > 0 else (0, 0, *size)
    rule = svg.attrib.pop("preserveAspectRatio", "")
    if "none" not in rule:
        scale = (max if "slice" in rule else min)(size[0] / width, size[1] / height)
        across, down = [*map(_ALIGNMENT.__getitem__, re.findall("Min|Mid|Max", rule)), 0.5, 0.5][:2]
        x, y = x + (width - size[0] / scale) * across, y + (height - size[1] / scale) * down
        width, height = size[0] / scale, size[1] / scale
    svg.attrib |= {"width": str(size[0]), "height": str(size[1])}
    svg.set("viewBox", f"{x} {y} {width} {height}")
    return x, y, width, height


def shim(root: Element, view: _View) -> list[str]:
    """Rewrites the tree, whose view box is `view`. Returns what it uses that Qt still lacks."""
    masks = _Masks(root, view)
    for element in list(root.iter())[1:]:
        if element.tag == "text":
            _split_lines(element)
        elif element.tag.endswith("Gradient"):
            _complete_gradient(element, masks)
        elif element.tag == "use":
            _open_symbol(element, masks)
        elif element.tag == "svg":
            _into_group(element, masks)
        elif element.tag == "feBlend" and element.get("mode", "normal") == "normal":
            element.tag = "feComposite"
    on_top = set(root)
    for element in list(root.iter())[1:]:
        masks.convert(element, element in on_top)
    root.insert(0, masks.defs)
    tags = {element.tag for element in root.iter()}
    lacking = sorted(tag for tag in tags - _FILTERS if re.match("fe[A-Z]|textPath|flowRoot", tag))
    if any(element.get("mix-blend-mode", "normal") != "normal" for element in root.iter()):
        lacking.append("mix-blend-mode")
    return lacking


class _Masks:
    """Qt has masks by brightness. They stand in for clips, alpha masks and a group's opacity."""

    def __init__(self, root: Element, view: _View) -> None:
        self.view, self.defs = view, Element("defs")
        self.by_link = {f"#{each.get('id')}": each for each in root.iter() if each.get("id")}
        self._names: dict[object, str] = {}
        for mask in root.iter("mask"):
            for element in mask.iter() if mask.get("mask-type") == "alpha" else ():
                for paint in element.attrib.keys() & {"fill", "stroke"}:
                    if not element.attrib[paint].startswith(("none", "url")):
                        element.set(paint, "#fff")

    def convert(self, element: Element, on_top: bool) -> None:
        if element.tag == "clipPath":
            element.tag = "defs"  # Qt would draw what it holds
            return
        clip = self.by_link.get(element.attrib.pop("clip-path", "")[4:-1].strip())
        if element.tag == "g" and (len(element) > 1 or element.find("g") is not None):
            with suppress(ValueError):
                if (opacity := share(element.get("opacity", "1"))) < 1:  # Qt fades each by itself
                    del element.attrib["opacity"]
                    self.apply(element, opacity, lambda: [_rect(_EVERYWHERE, opacity)])
        if clip is not None and not (on_top and self._spares_all(clip, element)):
            self.apply(element, clip, lambda: self._filled(clip))

    def apply(self, element: Element, key: object, content: Callable[[], list[Element]]) -> None:
        """The element becomes a masked group around what it was. Equal keys share a mask."""
        if key not in self._names:
            self._names[key] = name = f"multiplane-mask-{len(self._names)}"
            mask = SubElement(self.defs, "mask", _rect(_EVERYWHERE).attrib, id=name)
            mask.set("maskUnits", "userSpaceOnUse")
            if isinstance(key, Element) and (units := key.get("clipPathUnits")):
                mask.set("maskContentUnits", units)
            mask.extend(content())
        outer = {name: element.attrib.pop(name) for name in _OUTER if name in element.attrib}
        inner = Element(element.tag, element.attrib)
        inner.text, inner[:] = element.text, list(element)
        element.tag, element.text, element[:] = "g", None, [inner]
        element.attrib = outer | {"mask": f"url(#{self._names[key]})"}

    def _filled(self, clip: Element) -> list[Element]:
        group = Element("g", transform=clip.get("transform", ""))
        for child in clip:
            shape = self.by_link.get(child.get("xlink:href", ""), child)
            steps = "" if shape is child else f"{child.get('transform', '')} {_shift(child)}"
            shape = deepcopy(shape)
            shape.attrib = {n: v for n, v in shape.items() if not n.startswith(_PAINT)}
            rule = shape.get("clip-rule") or child.get("clip-rule") or clip.get("clip-rule")
            shape.attrib |= {"fill": "#fff", "stroke": "none", "fill-rule": rule or "nonzero"}
            SubElement(group, "g", transform=steps).append(shape)
        return [group]

    def _spares_all(self, clip: Element, clipped: Element) -> bool:
        """Many programs clip a drawing to its own page. Without a mask it stays sharp."""
        moved = any("transform" in each.attrib for each in (clip, clipped, *clip))
        if moved or [child.tag for child in clip] != ["rect"] or {"rx", "ry"} & {*clip[0].attrib}:
            return False
        (x, y, width, height), (left, top, across, down) = _box(clip[0]), self.view
        return x <= left and y <= top and x + width >= left + across and y + height >= top + down


def _split_lines(text: Element) -> None:
    """Qt runs spans on, wherever they say that they stand."""
    lines = [Element("text", x=text.get("x", "0"), y=text.get("y", "0"))]
    lines[0].text = text.text
    for span in text:
        if {"x", "y"} <= span.attrib.keys():
            lines.append(Element("text", {axis: span.attrib.pop(axis) for axis in "xy"}))
            if anchor := span.get("text-anchor"):
                lines[-1].set("text-anchor", anchor)
        lines[-1].append(span)
    if len(lines) > 1:
        text.tag, text.text, text[:] = "g", None, lines


def _complete_gradient(gradient: Element, masks: _Masks) -> None:
    """Qt reads no percentages here, and takes only the stops from the gradient that it links to."""
    while (base := masks.by_link.get(gradient.attrib.pop("xlink:href", ""))) is not None:
        gradient.attrib = {n: v for n, v in base.items() if n != "id"} | gradient.attrib
        if gradient.find("stop") is None:
            gradient.extend(map(deepcopy, base.findall("stop")))
    in_pixels = gradient.get("gradientUnits") == "userSpaceOnUse"
    width, height = masks.view[2:] if in_pixels else (1, 1)
    diagonal = hypot(width, height) / 2**0.5
    for name, value in gradient.items():
        if value.endswith("%"):
            whole = width if "x" in name else height if "y" in name else diagonal
            gradient.set(name, str(length(value[:-1]) / 100 * whole))


def _open_symbol(use: Element, masks: _Masks) -> None:
    """Qt does not fit a symbol to the size that its user gives."""
    symbol = masks.by_link.get(use.get("xlink:href", ""))
    if symbol is not None and symbol.tag == "symbol" and "viewBox" in symbol.attrib:
        inner = Element("svg", {name: value for name, value in symbol.items() if name != "id"})
        inner.attrib |= {name: use.attrib.pop(name) for name in _BOX if name in use.attrib}
        inner.extend(deepcopy(symbol))
        _into_group(inner, masks)
        use.tag, use[:] = "g", [inner]


def _into_group(svg: Element, masks: _Masks) -> None:
    """Qt skips a nested drawing."""
    _, _, width, height = _box(svg)
    size = width or masks.view[2], height or masks.view[3]
    x, y, width, height = shown = fit_view_box(svg, size)
    steps = f"{_shift(svg)} scale({size[0] / width} {size[1] / height}) translate({-x} {-y})"
    svg.tag = "g"
    svg.set("transform", f"{svg.get('transform', '')} {steps}")
    if svg.get("overflow") not in ("visible", "auto"):
        masks.apply(svg, shown, lambda: [_rect(shown)])


def _box(element: Element) -> _View:
    x, y, width, height = (length(element.get(name)) for name in _BOX)
    return x, y, width, height


def _shift(element: Element) -> str:
    return "translate({} {})".format(*_box(element))


def _rect(box: _View, opacity: float = 1) -> Element:
    paint = {"fill": "#fff", "fill-opacity": str(opacity), "stroke": "none"}
    return Element("rect", dict(zip(_BOX, map(str, box), strict=True)) | paint)
