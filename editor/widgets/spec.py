"""What an editor needs to know about one declared value."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect as types

from render.scene.declarations import declared_fields

REQUIRED: Any = msgspec.NODEFAULT
_WORDS = {
    "uvs": "UVs",
    "fps": "FPS",
    "lut": "LUT",
    "id": "ID",
    "json": "JSON",
    "variance": "±",
    "amp": "amplitude",
}


@dataclass(frozen=True, eq=False)
class FieldSpec:
    """One declared value's type, default, help and editor hints, from which its field is built."""

    type: types.Type
    name: str = ""
    """The field's name in Python. Parts of a list or a union keep their field's."""
    owner: Any = None
    """The struct that declares the field."""
    help: str = ""
    hints: dict[str, Any] = field(default_factory=dict)
    default: Any = REQUIRED
    optional: bool = False

    @property
    def label(self) -> str:
        return words(self.name)

    @property
    def editor(self) -> str:
        return str(self.hints.get("editor", ""))

    def part(self, kind: types.Type) -> "FieldSpec":
        """An item or an alternative, which inherits the help and the hints."""
        return _unwrapped(replace(self, type=kind, default=REQUIRED, optional=False))


def spec_of(kind: Any, name: str = "", default: Any = REQUIRED) -> FieldSpec:
    """From an annotation."""
    return _unwrapped(FieldSpec(types.type_info(kind), name, default=default))


@cache
def fields_of(kind: type) -> dict[str, FieldSpec]:
    """A struct's fields in the order of their declaration."""
    specs = {}
    for item in declared_fields(kind):
        default = item.default if item.default_factory is REQUIRED else item.default_factory()
        specs[item.name] = _unwrapped(FieldSpec(item.type, item.name, kind, default=default))
    return specs


def words(name: str) -> str:
    """`corner_radius` and `cornerRadius` are both "Corner radius". A shader's `uMap` is "Map"."""
    name = re.sub(r"^u(?=[A-Z])", "", name)
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("_", " ").lower().split()
    text = " ".join(_WORDS.get(part, part) for part in parts)
    return text[:1].upper() + text[1:]


def starting_value(spec: FieldSpec) -> Any:
    """A valid value for something that is switched on or added to a list."""
    kind = spec.type
    if spec.default is not REQUIRED and spec.default is not None:
        return spec.default
    match kind:
        case types.StructType():
            required = {n: s for n, s in fields_of(kind.cls).items() if s.default is REQUIRED}
            return kind.cls(**{name: starting_value(part) for name, part in required.items()})
        case types.IntType() | types.FloatType():
            number = 1 if kind.gt is not None else max(kind.ge or 0, 0)
            return number if isinstance(kind, types.IntType) else float(number)
        case types.StrType():
            return "#ffffff" if spec.editor == "color" else spec.label * bool(kind.min_length)
        case types.TupleType():
            return tuple(starting_value(spec.part(item)) for item in kind.item_types)
        case types.VarTupleType():
            return (starting_value(spec.part(kind.item_type)),) * (kind.min_length or 0)
        case types.LiteralType():
            return choices_of(spec)[0]
        case types.UnionType():
            return starting_value(spec.part(kind.types[0]))
        case types.DictType():
            return {}
    return False if isinstance(kind, types.BoolType) else ""


def choices_of(spec: FieldSpec) -> list[Any]:
    """In the order of their declaration, which `msgspec.inspect` does not keep."""
    assert isinstance(spec.type, types.LiteralType)
    values = list(spec.type.values)
    if spec.owner is None:
        return values
    declared = next(f.type for f in msgspec.structs.fields(spec.owner) if f.name == spec.name)
    order = _literals(declared)
    return sorted(values, key=order.index)


def _literals(annotation: Any) -> list[Any]:
    parts = getattr(annotation, "__args__", None)
    return [annotation] if parts is None else [x for part in parts for x in _literals(part)]


def _unwrapped(spec: FieldSpec) -> FieldSpec:
    kind = spec.type
    if isinstance(kind, types.Metadata):
        text = (kind.extra_json_schema or {}).get("description", spec.help)
        hints = spec.hints | (kind.extra or {})
        return _unwrapped(replace(spec, type=kind.type, help=text, hints=hints))
    if isinstance(kind, types.UnionType) and kind.includes_none:
        rest = tuple(part for part in kind.types if not isinstance(part, types.NoneType))
        inner = rest[0] if len(rest) == 1 else types.UnionType(rest)
        return _unwrapped(replace(spec, type=inner, optional=True))
    return spec
