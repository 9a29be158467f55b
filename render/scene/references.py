"""References from a component to an entity, found by their declarations."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from msgspec import inspect
from msgspec.structs import replace

from render.scene.declarations import choices, declared_fields
from render.scene.fields import Data, Property


def may_refer(value: object) -> bool:
    """Whether components of this one's type can name an entity, at any depth."""
    return isinstance(value, Data) and bool(_referring_fields(type(value)))


def with_references(value: Any, renamed: Mapping[str, str]) -> Any:
    """A component whose references follow `renamed`. Those to other entities stay."""
    return map_references(value, lambda key: renamed.get(key, key))


def map_references(value: Any, change: Callable[[str], str]) -> Any:
    """A component with each reference changed. If none changes, it is the same object."""
    if isinstance(value, str):
        return value and change(value)
    if isinstance(value, tuple):
        return tuple(map_references(item, change) for item in value)
    if not isinstance(value, Data):
        return value
    names = _referring_fields(type(value))
    if isinstance(value, Property):  # its own type says what its value is
        names = ("value",) if value.type == "entity" else ()
    new = replace(value, **{name: map_references(getattr(value, name), change) for name in names})
    return value if new == value else new


@cache
def _referring_fields(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in declared_fields(kind) if _refers(field.type, {kind}))


def _refers(declared: Any, within: set[type]) -> bool:
    for kind, hints in choices(declared):
        if hints.get("editor") == "entity":
            return True
        if isinstance(kind, inspect.VarTupleType) and _refers(kind.item_type, within):
            return True
        if isinstance(kind, inspect.StructType) and kind.cls not in within:
            inner = (_refers(field.type, within | {kind.cls}) for field in kind.fields)
            if kind.cls is Property or any(inner):
                return True
    return False
