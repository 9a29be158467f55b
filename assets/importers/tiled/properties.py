"""Tiled's custom properties."""

import math
from pathlib import Path
from typing import Any

import msgspec

from assets.importers.job import ImportJob
from assets.importers.tiled import model
from render.scene import MultiplaneError, Property


def object_id(number: int) -> str:
    return f"object-{number}"


def properties_of(thing: model.TiledElement, folder: Path, job: ImportJob) -> dict[str, Property]:
    """By name, so that an instance's can be laid over those that it inherits."""
    listed = thing.properties or []
    if isinstance(listed, dict):
        listed = [
            model.TiledProperty(name, thing.propertytypes.get(name, "string"), value)
            for name, value in listed.items()
        ]
    return {each.name: _converted(each, folder, job) for each in listed}


def with_class(properties: dict[str, Property], class_name: str) -> dict[str, Property]:
    """Adds the class as a property, where the scene has no field for it."""
    return ({"class": Property("class", value=class_name)} if class_name else {}) | properties


def parsed(name: str, kind: str, value: Any) -> Any:
    """XML and the oldest JSON write numbers and switches as text."""
    plain = {"int": int, "object": int, "float": float, "bool": bool}.get(kind)
    if plain is None or not isinstance(value, str):
        return value
    try:
        return msgspec.convert(value or "0", plain, strict=False)
    except msgspec.ValidationError:
        raise MultiplaneError(f'the {kind} property "{name}" is "{value[:40]}"') from None


def _converted(source: model.TiledProperty, folder: Path, job: ImportJob) -> Property:
    name, value = source.name, parsed(source.name, source.type, source.value)
    match source.type, value:
        case "file", str():
            return Property(name, "file", job.path(folder, value))
        case "color", str():
            return Property(name, "color", model.color(value, ""))
        case "object", int():
            return Property(name, "entity", object_id(value) if value else "")
        case _, bool():
            return Property(name, "bool", value)
        case _, float() if not math.isfinite(value):
            job.note(f'Approximated: the property "{name}" is {value}, and became text.')
            return Property(name, "string", str(value))
        case ("float", int()) | (_, float()):
            return Property(name, "float", float(value))
        case _, int():
            return Property(name, "int", value)
        case _, str():
            return Property(name, "string", value)
    return Property(name, "json", value)
