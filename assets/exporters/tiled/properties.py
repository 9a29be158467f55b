"""Properties as Tiled writes them. Imported ones go back to where they stood in their map."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from xml.etree.ElementTree import Element

import msgspec

from assets.exporters.tiled.elements import element, set_attributes, tiled_color
from render.scene import Property, is_color
from render.scene.fields import PropertyOrigin, SourceType

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "file": (str,),
    "color": (str,),
    "bool": (bool,),
    "int": (int,),
    "float": (int, float),
    "object": (int,),
    "class": (dict,),
    "list": (list,),
}
"""The values that each of Tiled's types can hold. Of the types that fit, the first is the usual."""
_OWN = PropertyOrigin()


def origin_of(each: Property) -> PropertyOrigin:
    return each.origin or _OWN


def source_number(entity_id: str) -> int:
    """The id that an imported object had in its map, or 0."""
    found = re.fullmatch(r"object-([1-9][0-9]{0,8})", entity_id)
    return int(found[1]) if found else 0


class PropertyWriter:
    """Collects the properties of a map's elements, and writes them once all objects have ids.

    `moved` turns a path of the scene into one of the map.
    """

    def __init__(self, moved: Callable[[str], str]) -> None:
        self._moved = moved
        self._waiting: dict[Element, list[Property]] = {}

    def add(self, owner: Element, properties: Iterable[Property]) -> None:
        for each in properties:
            origin = origin_of(each)
            if origin.role == "class":
                key = "type" if owner.tag in ("object", "tile") else "class"
                set_attributes(owner, **{key: str(each.value)})
            elif origin.default is None or origin.default != each.value:
                self._waiting.setdefault(owner, []).append(each)

    def write(self, objects: Mapping[str, int]) -> None:
        """`objects` are Tiled's ids of entities."""
        for owner, properties in self._waiting.items():
            owner.insert(0, holder := Element("properties"))
            for each in properties:
                kind, value = self._typed(each, objects)
                types = {one.path: one for one in origin_of(each).types}
                _fill(element(holder, "property", name=each.name), kind, value, types, ())

    def _typed(self, each: Property, objects: Mapping[str, int]) -> tuple[str, Any]:
        """What Tiled has no type for becomes JSON text."""
        value, types = each.value, origin_of(each).types
        match each.type, value:
            case "entity", str() if number := objects.get(value) or source_number(value):
                return "object", number
            case "entity", "":
                return "object", 0
            case "color", str() if is_color(value) or not value:
                return "color", value and tiled_color(value)
            case "file", str():
                return "file", self._moved(value)
            case "json", dict() | list() if types:
                return "class" if isinstance(value, dict) else "list", value
            case kind, _ if kind != "color" and type(value) in _TYPES.get(kind, ()):
                return kind, value
            case kind, str() if kind != "json":
                return "string", value
        return "string", msgspec.json.encode(value).decode()


def _fill(
    made: Element,
    kind: str,
    value: Any,
    types: Mapping[tuple[str, ...], SourceType],
    path: tuple[str, ...],
) -> None:
    """Gives a property, a member or an item its type and value."""
    if type(value) not in _TYPES.get(kind, ()):
        kind = next((name for name, fitting in _TYPES.items() if type(value) in fitting), "string")
    declared = types.get(path, SourceType(""))
    custom = declared.name if declared.type == kind else ""
    set_attributes(made, type=None if kind == "string" else kind, propertytype=custom or None)
    if kind == "class":
        holder = element(made, "properties") if value else made
        for name, member in value.items():
            at = (*path, name)
            inner = types[at].type if at in types else ""
            _fill(element(holder, "property", name=name), inner, member, types, at)
    elif kind == "list":
        for index, item in enumerate(value):
            item = item if isinstance(item, dict) and "value" in item else {"value": item}
            inner = str(item.get("type"))
            _fill(element(made, "item"), inner, item["value"], types, (*path, str(index)))
    else:
        text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
        set_attributes(made, value=text)
