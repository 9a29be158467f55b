"""Turns an SVG's CSS into attributes, where the shims can see it, and in forms that Qt reads."""

import re
from collections import defaultdict
from contextlib import suppress
from xml.etree.ElementTree import Element

from PIL import ImageColor

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"[.#]?[\w-]+")
_PROPERTY = re.compile(r"[a-z][a-z-]*")
_NEWER_COLOR = re.compile(r"(rgb|hsl)a?\((.{0,80})\)|#([0-9a-f]{4}){1,2}|transparent", re.I)
_OPACITY_OF = {
    "fill": "fill-opacity",
    "stroke": "stroke-opacity",
    "stop-color": "stop-opacity",
    "flood-color": "flood-opacity",
}
_MAY_LINK = {*_OPACITY_OF, "clip-path", "mask", "filter"}
_NOT_FROM_CSS = ("href", "xmlns", "id", "style", "transform", "width", "height")
"""A link must not come back this way, and the geometry of CSS has another syntax."""


def inline_styles(root: Element) -> None:
    """Rules with a simple selector, and `style` attributes. Other rules are left to Qt."""
    rules: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    place = 0
    for sheet in root.iter("style"):
        rest = []
        for rule in _COMMENT.sub("", sheet.text or "").split("}"):
            head, _, body = rule.partition("{")
            selectors, place = [each.strip() for each in head.split(",")], place + 1
            if not all(map(_SIMPLE_SELECTOR.fullmatch, selectors)):
                rest.append(rule)
                continue
            declared = {name: (place, value) for name, value in _declarations(body).items()}
            for selector in selectors:
                rules[selector] |= declared
        sheet.text = "}".join(rest)
    for element in root.iter():
        attributes = element.attrib
        if rules:
            classes = [f".{name}" for name in attributes.get("class", "").split()]
            for selectors in ([element.tag], classes, [f"#{attributes.get('id')}"]):
                found = [item for each in selectors for item in rules.get(each, {}).items()]
                attributes |= {name: value for name, (_, value) in sorted(found)}
        if style := attributes.pop("style", ""):
            attributes |= _declarations(style)
        for name in _MAY_LINK.intersection(attributes):
            value = attributes[name] = attributes[name].strip().replace('"', "").replace("'", "")
            if name in _OPACITY_OF and _NEWER_COLOR.fullmatch(value):
                with suppress(ValueError, IndexError, OverflowError):
                    _split_color(element, name)


def share(text: str) -> float:
    """A number or a percentage. Raises `ValueError`."""
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def _declarations(text: str) -> dict[str, str]:
    declared = {}
    for each in text.split(";"):
        name, _, value = each.partition(":")
        if _PROPERTY.fullmatch(name := name.strip()) and name not in _NOT_FROM_CSS:
            declared[name] = value.replace("!important", "").strip()
    return declared


def _split_color(element: Element, name: str) -> None:
    """Qt draws a colour with alpha, or by hue, as black."""
    text, alpha = element.attrib[name].lower().replace("transparent", "#0000"), 1.0
    if text.startswith("#"):
        *color, opacity = ImageColor.getrgb(text)
        alpha = opacity / 255
    else:
        parts = re.findall(r"[\d.]+%?", text)
        alpha = share(parts[3]) if len(parts) > 3 else 1
        if text.startswith("hsl"):
            color = list(ImageColor.getrgb("hsl({},{},{})".format(*parts)))
        else:
            color = [round(share(part) * (255 if "%" in part else 1)) for part in parts[:3]]
    element.set(name, "rgb({},{},{})".format(*color))
    if alpha < 1:
        element.set(_OPACITY_OF[name], str(alpha * share(element.get(_OPACITY_OF[name], "1"))))
