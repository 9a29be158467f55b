"""XML elements as Tiled writes them."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_NOT_IN_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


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


def set_offset(layer: Element, x: float, y: float) -> None:
    """Some readers need both numbers or neither."""
    if round(x, 6) or round(y, 6):
        set_attributes(layer, offsetx=float(x), offsety=float(y))


def tiled_color(color: str) -> str:
    """Tiled puts alpha first."""
    return f"#{color[7:] or 'ff'}{color[1:7]}"


def document(root: Element) -> bytes:
    indent(root, " ")
    data: bytes = tostring(root, "utf-8", xml_declaration=True)
    return data + b"\n"


def xml_text(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def _text(value: Any) -> str:
    if isinstance(value, str):
        return xml_text(value)
    return f"{round(value, 6) + 0:.12g}" if isinstance(value, float) else str(int(value))
