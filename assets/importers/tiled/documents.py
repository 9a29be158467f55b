"""Reads any of Tiled's files into the JSON shape, whether it is JSON or XML."""

from pathlib import Path
from typing import Any, TypeVar
from xml.etree.ElementTree import Element

from assets.files import read_bytes, reading
from assets.importers.tiled import model
from assets.json_input import decode_json, json_text
from assets.xml_input import is_xml, parse_xml, typed

T = TypeVar("T")
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_ROOT_TAGS: dict[type, str] = {
    model.TiledMap: "map",
    model.TiledTileset: "tileset",
    model.TiledTemplate: "template",
}


def read_document(file: Path, kind: type[T]) -> T:
    """Reads a map, a tileset or a template, from JSON or XML."""
    data = read_bytes(file)
    with reading(file):
        if not is_xml(data):
            return decode_json(json_text(data), kind, strict=False)
        root = parse_xml(data, _ROOT_TAGS[kind])
        return typed(_shaped(root), kind, root.tag)


def _shaped(element: Element) -> dict[str, Any]:
    shape: dict[str, Any] = dict(element.attrib)
    if element.tag in _LAYER_TYPES:
        shape["type"] = _LAYER_TYPES[element.tag]
    for child in element:
        tag = child.tag
        if tag == "objectgroup" and element.tag == "tile":
            shape[tag] = _shaped(child)
        elif tag in _LAYER_TYPES:
            shape.setdefault("layers", []).append(_shaped(child))
        elif element.tag == "template":
            shape[tag] = _shaped(child)
        elif tag in ("tileset", "tile", "object"):
            shape.setdefault(f"{tag}s", []).append(_shaped(child))
        else:
            shape |= _detail(child)
    return shape


def _detail(element: Element) -> dict[str, Any]:
    """The keys that this child element stands for in its parent."""
    match element.tag:
        case "properties":
            return {"properties": [xml_property(each) for each in element.iterfind("property")]}
        case "image":
            return {
                "image": element.get("source", ""),
                "imagewidth": element.get("width", 0),
                "imageheight": element.get("height", 0),
                "transparentcolor": element.get("trans", ""),
                "embedded": element.find("data") is not None,
            }
        case "data":
            chunks = [{**each.attrib, "data": _cells(each)} for each in element.iterfind("chunk")]
            return {**element.attrib, "chunks": chunks, "data": None if chunks else _cells(element)}
        case "polygon" | "polyline":
            pairs = (pair.partition(",") for pair in element.get("points", "").split())
            return {element.tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "text":
            return {"text": {**element.attrib, "text": element.text or ""}}
        case "animation":
            return {"animation": [frame.attrib for frame in element]}
        case "tileoffset" | "grid":
            return {element.tag: element.attrib}
        case "ellipse" | "point" | "capsule" | "wangsets":
            return {element.tag: True}
        case "terraintypes":
            return {"terrains": True}
    return {}


def _cells(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element] if len(element) else element.text or ""


def xml_property(element: Element, value_key: str = "value") -> dict[str, Any]:
    shape: dict[str, Any] = {**element.attrib, "value": element.get(value_key, element.text or "")}
    if element.get("type") == "class":
        members = list(map(xml_property, element.iterfind("properties/property")))
        return shape | {"value": {}, "members": members}
    if element.get("type") == "list":
        return shape | {"value": list(map(xml_property, element.iterfind("item")))}
    return shape
