"""The names of a map's layers, and the groups around them."""

from collections.abc import Iterable, Sequence
from itertools import count
from xml.etree.ElementTree import Element

from assets.exporters.tiled.elements import element, set_attributes
from assets.exporters.tiled.properties import PropertyWriter, origin_of
from render.scene import Layer, Property

TAGS = {
    "tilelayer": "layer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
"""By the `type` of a layer that came from Tiled."""


class LayerTree:
    """Arranges layer elements, back to front, and puts imported ones back into their groups.

    Engines find layers by name, so a scene's layer gives its name to one element, and no other
    element takes a name that is in use.
    """

    def __init__(self, layers: Sequence[Layer], properties: PropertyWriter) -> None:
        self.top = Element("map")
        self._properties = properties
        self._reserved = {name for x in layers for name in (x.name or x.id, *_groups_of(x))}
        self._used = {layer.name for layer in layers if layer.type in TAGS}
        self._open: list[tuple[Element, dict[str, Property]]] = []
        self._loose: list[Element] = []
        """Additions, which go into the groups that are open both before and after them."""

    def add_layer(self, layer: Layer, parts: list[Element], parallax: Sequence[float]) -> None:
        """The first part of the layer's own kind, or else the first, stands for the layer."""
        main = next((part for part in parts if part.tag == TAGS.get(layer.type)), parts[0])
        name = layer.name or layer.id
        if layer.type in TAGS:
            name = layer.name
        elif name in self._used:
            name = self._free(name)
        self._used.add(name)
        set_attributes(main, name=name, locked=layer.locked or None)
        self._settle([part for part in parts if part is not main], parallax)
        _set_parallax(main, parallax)
        for part in parts if not layer.visible else ():
            set_attributes(part, visible=0)
        path = _groups_of(layer)
        self._enter(path).extend(parts)
        self._properties.add(main, [p for p in layer.properties if not self._in_group(p, path)])

    def add_extra(self, parts: list[Element], parallax: Sequence[float]) -> None:
        """Adds what no layer of the scene stands for, such as light."""
        self._settle(parts, parallax)
        self._loose += parts

    def finished(self) -> list[Element]:
        return list(self._enter(()))

    def _settle(self, parts: Iterable[Element], parallax: Sequence[float]) -> None:
        for part in parts:
            self._used.add(name := self._free(part.attrib["name"]))
            set_attributes(part, name=name)
            _set_parallax(part, parallax)

    def _free(self, name: str) -> str:
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(x for x in names if x not in self._used and x not in self._reserved)

    def _enter(self, path: Sequence[str]) -> Element:
        while [group.get("name") for group, _ in self._open] != list(path[: len(self._open)]):
            self._open.pop()
        parent = self._open[-1][0] if self._open else self.top
        parent.extend(self._loose)
        self._loose = []
        for name in path[len(self._open) :]:
            self._open.append((parent := element(parent, "group", name=name), {}))
        return parent

    def _in_group(self, each: Property, path: tuple[str, ...]) -> bool:
        """Gives an inherited property back to its group, unless that has another value for it."""
        origin = origin_of(each)
        if origin.role == "group":
            return True
        if not origin.group or origin.group != path[: len(origin.group)]:
            return False
        group, given = self._open[len(origin.group) - 1]
        if each.name not in given:
            given[each.name] = each
            self._properties.add(group, [each])
        return given[each.name] == each


def _groups_of(layer: Layer) -> tuple[str, ...]:
    for each in layer.properties:
        if (origin := origin_of(each)).role == "group":
            unchanged = each.value == "/".join(origin.group)
            return origin.group if unchanged else tuple(filter(None, str(each.value).split("/")))
    return ()


def _set_parallax(part: Element, parallax: Sequence[float]) -> None:
    x, y = (None if factor == 1 else float(factor) for factor in parallax)
    set_attributes(part, parallaxx=x, parallaxy=y)
