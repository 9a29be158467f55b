"""Brings what an earlier format version saved up to the present one, keeping its picture."""

from typing import Any

from msgspec.structs import replace

from render.scene import Light


def migrated_component(value: Any, version: int) -> Any:
    if version < 2 and isinstance(value, Light):
        return replace(value, layers="all")  # every light reached every layer
    return value
