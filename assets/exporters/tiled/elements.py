"""XML elements as Tiled writes them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import msgspec

from render.scene import Property, is_color

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "file": (str,),
    "int": (int,),
    "float": (int, float),
    "bool": (bool,),
}


def element(parent: Element | None, tag: str, /, **attributes: Any) -> Element:
    made = Element(tag) if parent is None else SubElement(parent, tag)
    set_attributes(made, **attributes)
    return made


def object_group(name: str, **attributes: int) -> Element:
    return element(None, "objectgroup", name=name, draworder="index", **attributes)


def set_attributes(target: Element, /, **attributes: Any) -> None:
    """Those that are None are left out."""
    for name, value in attributes.items():
        if value is not None:
            target.set(name, _text(value))


def tiled_color(color: str) -> str:
    """Tiled puts alpha first."""
    return f"#{color[7:]}{color[1:7]}"


def add_properties(
    parent: Element, properties: Iterable[Property], objects: Mapping[str, int]
) -> None:
    """`objects` are Tiled's ids of entities. What Tiled has no type for becomes JSON text."""
    holder = Element("properties")
    for each in properties:
        kind, value = str(each.type), each.value
        if kind == "entity" and isinstance(value, str) and (value in objects or not value):
            kind, value = "object", objects.get(value, 0)
        elif kind == "color" and (is_color(value) or value == ""):
            value = value and tiled_color(value)
        elif type(value) not in _TYPES.get(kind, ()):
            is_text = kind != "json" and isinstance(value, str)
            kind, value = "string", value if is_text else msgspec.json.encode(value).decode()
        value = str(value).lower() if kind == "bool" else repr(value) if kind == "float" else value
        element(holder, "property", name=each.name, type=kind, value=value)
    if len(holder):
        parent.insert(0, holder)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return _NOT_IN_XML.sub("\ufffd", value)
    return f"{round(value, 6) + 0:.12g}" if isinstance(value, float) else str(int(value))
