"""Tiled's custom properties, with the defaults of their classes."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from assets import limits
from assets.importers.job import ImportJob
from assets.importers.tiled import model
from assets.importers.tiled.project import ClassMember, project_classes
from render.scene import Property
from render.scene.fields import PropertyOrigin, SourceType

ByName = dict[str, Property]
"""So that an element's own can be laid over those that it inherits."""
_MAX_MEMBERS = 100_000
_PLAIN_TYPES = {bool: "bool", int: "int", float: "float", str: "string"}


def object_id(number: int) -> str:
    return f"object-{number}"


def with_origin(each: Property, **changes: Any) -> Property:
    return replace(each, origin=replace(each.origin or PropertyOrigin(), **changes))


def with_added(properties: ByName, name: str, kind: Any, value: Any, **origin: Any) -> ByName:
    """Adds what the scene has no field for. A user's property of that name keeps the name."""
    while name in properties and (properties[name].origin or PropertyOrigin()).role == "value":
        name += "_"
    added = Property(name, kind, value, PropertyOrigin(**origin))
    return {name: added} | properties | {name: added}


def with_class(properties: ByName, class_name: str) -> ByName:
    if not class_name:
        return properties
    return with_added(properties, "class", "string", class_name, role="class")


class PropertyReader:
    """Converts the properties of one map and its files. It reads the project around the map."""

    def __init__(self, job: ImportJob) -> None:
        self._job = job
        self._project_folder, self._classes = project_classes(job.file)
        self._defaults: dict[tuple[str, str], ByName] = {}
        self._members_seen = 0

    def of(self, thing: model.TiledElement, folder: Path, use: str, class_name: str = "") -> ByName:
        """All that Tiled shows on it, and its class. `use` is its kind, such as "layer"."""
        class_name = class_name or thing.class_name
        return with_class(self.defaults(class_name, use) | self.own(thing, folder), class_name)

    def own(self, thing: model.TiledElement, folder: Path) -> ByName:
        listed = thing.properties or []
        if isinstance(listed, dict):
            listed = [
                model.TiledProperty(name, thing.propertytypes.get(name, "string"), value)
                for name, value in listed.items()
            ]
        return {each.name: self._converted(each, folder) for each in listed}

    def defaults(self, class_name: str, use: str) -> ByName:
        if (class_name, use) not in self._defaults:
            found = (
                self._converted(_as_property(member), self._project_folder)
                for member in self._members(class_name, use)
            )
            self._defaults[class_name, use] = {
                each.name: with_origin(each, default=each.value) for each in found
            }
        return self._defaults[class_name, use]

    def _members(self, class_name: str, use: str) -> list[ClassMember]:
        named = (each for each in self._classes if each.name == class_name)
        return next((each.members for each in named if use in (each.use_as or [use])), [])

    def _converted(self, source: model.TiledProperty, folder: Path) -> Property:
        name, types = source.name, list[SourceType]()
        self._members_seen = 0
        value = self._plain(source, (), types)
        is_custom = source.propertytype or source.type in ("class", "list")
        origin = PropertyOrigin(types=tuple(types)) if is_custom else None
        match source.type, value:
            case "file", str():
                return Property(name, "file", self._job.path(folder, value))
            case "color", str():
                return Property(name, "color", model.color(value, ""))
            case "object", int():
                return Property(name, "entity", object_id(value) if value else "")
            case _, bool():
                return Property(name, "bool", value)
            case _, float() if not math.isfinite(value):
                self._job.note(f'Approximated: the property "{name}" is {value}, and became text.')
                return Property(name, "string", str(value))
            case ("float", int()) | (_, float()):
                return Property(name, "float", float(value))
            case _, int():
                return Property(name, "int", value, origin)
            case _, str():
                return Property(name, "string", value, origin)
        return Property(name, "json", value, origin)

    def _plain(
        self, source: model.TiledProperty, path: tuple[str, ...], types: list[SourceType]
    ) -> Any:
        """Its value as JSON. The types that JSON cannot tell go into `types`."""
        self._members_seen += 1
        limits.check_limit(self._members_seen, _MAX_MEMBERS, "members in one property")
        value = model.parsed(source.name, source.type, source.value)
        if source.propertytype or source.type not in ("bool", "int", "string"):
            types.append(SourceType(source.type, source.propertytype, path))
        if source.type == "class":
            members = self._set_members(source)
            return {each.name: self._plain(each, (*path, each.name), types) for each in members}
        if source.type == "list" and isinstance(value, list):
            return [
                {"type": item.type, "value": self._plain(item, (*path, str(index)), types)}
                for index, item in enumerate(model.listed_properties(value))
            ]
        return value

    def _set_members(self, source: model.TiledProperty) -> Iterator[model.TiledProperty]:
        """Those of a class value, over its defaults. XML gives their types, and JSON does not."""
        declared = {m.name: _as_property(m) for m in self._members(source.propertytype, "property")}
        given = {each.name: each for each in source.members}
        for name, value in source.value.items() if isinstance(source.value, dict) else ():
            kind = _PLAIN_TYPES.get(type(value), "list" if isinstance(value, list) else "class")
            like = given.get(name) or declared.get(name) or model.TiledProperty(name, kind)
            given[name] = like if name in given else replace(like, value=value)
        for name, member in (declared | given).items():
            inherited = declared[name].value if name in declared else None
            yield replace(member, value=_merged(inherited, member.value))


def _as_property(member: ClassMember) -> model.TiledProperty:
    return model.TiledProperty(member.name, member.type, member.value, member.property_type)


def _merged(below: Any, above: Any) -> Any:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {name: _merged(below.get(name), value) for name, value in above.items()}
    return below if isinstance(below, dict) else above
