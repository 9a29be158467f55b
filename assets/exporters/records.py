"""A scene's values as plain JSON, for readers that do not know the scene format."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import msgspec

from render.scene import Property

Pair = tuple[float, float]


class Record(msgspec.Struct, rename="camel", kw_only=True):
    """As JSON it has every field, in camel case."""


def in_full(value: msgspec.Struct) -> dict[str, Any]:
    """With the fields that a scene file leaves out, since a reader cannot know their defaults."""
    return dict(zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True))


@cache
def camel_name(name: str) -> str:
    return re.sub(r"_(.)", lambda found: found[1].upper(), name)


def camel_case(values: Mapping[str, Any]) -> dict[str, Any]:
    return {camel_name(name): value for name, value in values.items()}


def by_name(properties: Iterable[Property]) -> dict[str, Any]:
    return {each.name: each.value for each in properties}
