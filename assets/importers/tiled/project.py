"""The classes of the Tiled project that a map belongs to. Maps leave out their defaults."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from assets.files import locate, read_bytes, reading, real_path
from assets.importers.tiled.documents import xml_property
from assets.json_input import decode_json, json_text, read_json
from assets.xml_input import is_xml, parse_xml, typed


class ClassMember(Struct, rename="camel"):
    """A member of a class, with its default. `property_type` names its own class or enum."""

    name: str
    type: str = "string"
    value: Any = ""
    property_type: str = ""


class TiledClass(Struct, rename="camel"):
    """A custom type of a project. `use_as` lists the kinds of element that may have it."""

    name: str
    type: str = "class"
    members: list[ClassMember] = []
    use_as: list[str] | None = None


class _ObjectType(Struct):
    name: str
    properties: list[ClassMember] = []


class _Project(Struct, rename="camel"):
    folders: list[str] = []
    property_types: list[TiledClass] = []
    object_types_file: str = ""
    """Where classes were kept before version 1.9."""


def project_classes(map_file: Path) -> tuple[Path, list[TiledClass]]:
    """The classes, and the folder that their paths start from. Without a project there are none."""
    file, project = next(_projects_around(real_path(map_file)), (map_file, _Project()))
    classes = [each for each in project.property_types if each.type == "class"]
    older = locate(file.parent, project.object_types_file)
    return file.parent, classes + (_object_types(older) if older.is_file() else [])


def _projects_around(map_file: Path) -> Iterator[tuple[Path, _Project]]:
    """Nearest first. One beside the map comes last if it lists only other folders."""
    beside = []
    for folder in map_file.parents:
        for file in sorted(folder.glob("[!.]*.tiled-project")):
            with reading(file):
                project = read_json(file, _Project)
            listed = (real_path(locate(folder, each)) for each in project.folders or ["."])
            if any(map(map_file.is_relative_to, listed)):
                yield file, project
            elif folder == map_file.parent:
                beside.append((file, project))
    yield from beside


def _object_types(file: Path) -> list[TiledClass]:
    data = read_bytes(file)
    with reading(file):
        if is_xml(data):
            listed = [
                {**each.attrib, "properties": [xml_property(one, "default") for one in each]}
                for each in parse_xml(data, "objecttypes")
            ]
            types = [typed(each, _ObjectType, "objecttype") for each in listed]
        else:
            types = decode_json(json_text(data), list[_ObjectType])
    return [TiledClass(each.name, members=each.properties) for each in types]
