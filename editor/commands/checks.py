"""Holds edited values to their declarations."""

import math
from functools import cache
from typing import Any

import msgspec
import numpy as np

from render.scene import MultiplaneError

LONG_LIST = 32


class EditError(MultiplaneError):
    """An edit was refused, and nothing has changed. The window shows it in the status bar."""


@cache
def fields_by_name(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    """A struct's fields, under both their Python names and their names in a file."""
    fields = msgspec.structs.fields(kind)
    return {name: field for field in fields for name in (field.name, field.encode_name)}


def checked(new: Any, kind: Any, old: Any = None, name: str = "value") -> Any:
    """Validate `new` as a `kind`, and return it as it would be after saving and loading.

    Parts shared with `old` are not checked again. Raises `EditError`.
    """
    try:
        return _checked(new, kind, old)
    except (ValueError, TypeError) as error:
        raise EditError(f"{name}: {error}") from None


def _checked(new: Any, kind: Any, old: Any) -> Any:
    if new is old and new is not None:
        return new
    if isinstance(new, msgspec.Struct) and type(new) is type(old):
        fields, values = fields_by_name(type(new)), msgspec.structs.asdict(new)
        for name, value in values.items():
            if value is not (before := getattr(old, name)):
                values[name] = _checked(value, fields[name].type, before)
        return type(new)(**values)
    if _is_long_list(new) and _is_long_list(old) and type(new[0]) is type(old[0]):
        known = set(map(id, old))
        return tuple(
            item if id(item) in known else _checked(item, type(old[0]), None) for item in new
        )
    plain = msgspec.to_builtins(new, builtin_types=(bytes,), enc_hook=_from_numpy)
    _require_savable(plain)
    return msgspec.convert(plain, kind, builtin_types=(bytes,))


def _is_long_list(value: Any) -> bool:
    """Such as a tile map's chunks, of which a brush stroke replaces few."""
    is_long = isinstance(value, tuple) and len(value) > LONG_LIST
    return is_long and isinstance(value[0], msgspec.Struct)


def _from_numpy(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def _require_savable(plain: Any) -> None:
    """Refuse non-finite numbers and invalid text, which an untyped field would let through."""
    if isinstance(plain, float) and not math.isfinite(plain):
        raise ValueError("a number must be finite")
    if isinstance(plain, str):
        plain.encode()
    elif isinstance(plain, dict | list | tuple):
        for item in plain.values() if isinstance(plain, dict) else plain:
            _require_savable(item)
