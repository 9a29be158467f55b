"""Reading declarations back: a struct's fields, and the plain types and hints of each."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from msgspec import inspect


@cache
def declared_fields(struct: type) -> tuple[inspect.Field, ...]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    return info.fields


def choices(kind: Any) -> Iterator[tuple[Any, Mapping[str, Any]]]:
    """The plain types that a value may have, each with the hints for its editor."""
    if isinstance(kind, inspect.Metadata):
        yield from ((inner, {**(kind.extra or {}), **more}) for inner, more in choices(kind.type))
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from choices(member)
    else:
        yield kind, {}


def only_choice(kind: Any) -> tuple[Any, Mapping[str, Any]]:
    """As `choices`, but the type is None where there are several, as of an optional field."""
    first, *others = choices(kind)
    return (None, {}) if others else first
