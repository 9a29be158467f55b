"""Which fields a track can move, read from their declarations."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

from msgspec import Struct, inspect, to_builtins
from msgspec.structs import replace

from render.ecs import World
from render.ecs.columns import FIELDS
from render.ecs.snapshot import FILTERS
from render.filters import declared_settings
from render.scene import (
    LARGEST,
    EntityData,
    Look,
    PluginFilter,
    format_color,
    is_color,
    nearest,
    parse_color,
)
from render.scene.declarations import choices, declared_fields

Parts = tuple[str | int, ...]
_FIXED = frozenset(
    {
        *("animation", "plan", "properties", "items", "chunks", "tilesets", "indices"),
        *("node", "input", "output", "textures", "seed", "grid", "durations", "stage.size"),
    }
)
"""Numbers that name or arrange something, where a value in between means nothing."""
_MAX_LISTED = 64


class Animatable(NamedTuple):
    """A field that a track can move, with its kind and its range."""

    field: str
    """As a track in a file spells it."""
    parts: Parts
    """Attribute names, indices and keys."""
    kind: Literal["number", "whole", "color"]
    length: int | None
    """Of a list of numbers; None for one number or a colour."""
    low: float
    high: float

    def lanes(self, value: Any) -> tuple[float, ...]:
        """A key's value as numbers. One number fills a list. Raises `ValueError`."""
        if self.kind == "color":
            if not is_color(value):
                raise ValueError(f"it takes a colour such as #ff8800, not {value!r}")
            return parse_color(value)
        if isinstance(value, int | float):
            return (value,) * (self.length or 1)
        if isinstance(value, str) or len(value) != (self.length or 1):
            wanted = f"{self.length} numbers" if self.length else "a number"
            raise ValueError(f"it takes {wanted}, not {value!r}")
        return tuple(value)

    def value(self, lanes: list[float]) -> Any:
        """Numbers in the form that the field holds."""
        if self.kind == "color":
            return format_color(lanes)
        numbers = tuple(map(round, lanes) if self.kind == "whole" else lanes)
        return numbers if self.length else numbers[0]


def root_of(world: World, row: int) -> EntityData:
    """An entity's authored components and filters, as the start of its tracks' paths."""
    own = {n: world.typed(n, s.authored[row]) for n, s in world.stores.items() if s.present[row]}
    return EntityData("", filters=own.pop(FILTERS, ()), components=own)


def animatable_fields(root: Struct) -> list[Animatable]:
    """Of an `EntityData`, a `Layer` or the `Settings`."""
    return list(_below(root, None, "", ()))


def find_field(root: Struct, field: str) -> Animatable:
    """Takes the file's and Python's spellings. Raises `ValueError` with the cause."""
    value: Any = root
    kind: Any = None
    path, parts = "", ()
    for name in split_path(field, root.components if isinstance(root, EntityData) else ()):
        members = _members(value, kind, path)
        member = members.get(name) or next((m for m in members.values() if m[0] == name), None)
        if member is None:
            if value is None:
                raise ValueError(f'"{path}" is not set')
            hint = nearest(name, members)
            raise ValueError(f'there is no "{_joined(path, name)}" to animate{hint}')
        path = _joined(path, next(spelt for spelt, m in members.items() if m is member))
        part, value, kind = member
        parts = (*parts, part)  # type: ignore[assignment]
    leaf = _leaf(value, kind, path, parts)
    if leaf is None:
        raise ValueError("it is not a number, a list of numbers or a colour")
    return leaf


def split_path(field: str, components: Iterable[str]) -> list[str]:
    """At its dots, except for those in the name of a component that it starts with."""
    names = [name for name in components if f"{field}.".startswith(f"{name}.")]
    first = max(names, key=len, default=field.partition(".")[0])
    return [first, *field[len(first) :].split(".")[1:]]


def written(root: Any, parts: Parts, value: Any) -> Any:
    """A copy with one part changed. What no longer has the part is left as it is."""
    if not parts:
        return value
    part, rest = parts[0], parts[1:]
    if isinstance(part, int):
        if isinstance(root, tuple) and part < len(root):
            return (*root[:part], written(root[part], rest, value), *root[part + 1 :])
    elif isinstance(root, dict):
        if part in root:
            return root | {part: written(root[part], rest, value)}
    elif isinstance(root, PluginFilter) and part == "settings":
        return replace(root, settings=to_builtins(written(declared_settings(root), rest, value)))
    elif isinstance(root, Struct) and part in root.__struct_fields__:
        return replace(root, **{part: written(getattr(root, part), rest, value)})
    return root


def _below(value: Any, kind: Any, path: str, parts: Parts) -> Iterator[Animatable]:
    if leaf := _leaf(value, kind, path, parts):
        yield leaf
    elif not (isinstance(value, tuple) and len(value) > _MAX_LISTED):
        for name, (part, member, member_kind) in _members(value, kind, path).items():
            yield from _below(member, member_kind, _joined(path, name), (*parts, part))


def _joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _members(value: Any, kind: Any, path: str) -> dict[str, tuple[str | int, Any, Any]]:
    """By their spelling in a file: the part, its value and its type."""
    members: dict[str, tuple[str | int, Any, Any]] = {}
    if isinstance(value, Look):  # its other values move through the weight
        weight = next(field for field in declared_fields(Look) if field.name == "weight")
        return {"weight": ("weight", value.weight, weight.type)}
    if isinstance(value, Struct):
        entity = isinstance(value, EntityData)
        for field in declared_fields(type(value)):
            if not entity or field.name in FIELDS or field.name == FILTERS:
                members[field.encode_name] = field.name, getattr(value, field.name), field.type
        if isinstance(value, EntityData):
            members |= {
                n: (n, c, None) for n, c in value.components.items() if isinstance(c, Struct)
            }
        elif isinstance(value, PluginFilter):
            members["settings"] = "settings", declared_settings(value), members["settings"][2]
        return {n: m for n, m in members.items() if _FIXED.isdisjoint((n, _joined(path, n)))}
    for choice, _ in choices(kind):
        if isinstance(value, dict) and isinstance(choice, inspect.DictType):
            members = {name: (name, item, choice.value_type) for name, item in value.items()}
        elif isinstance(value, tuple) and (kinds := _item_kinds(choice, value)):
            members = {str(i): (i, *pair) for i, pair in enumerate(zip(value, kinds, strict=False))}
    return members


def _item_kinds(kind: Any, value: Any) -> tuple[Any, ...]:
    if isinstance(kind, inspect.TupleType):
        return kind.item_types
    if isinstance(kind, inspect.VarTupleType) and isinstance(value, tuple):
        return (kind.item_type,) * len(value)
    return ()


def _leaf(value: Any, kind: Any, path: str, parts: Parts) -> Animatable | None:
    if isinstance(value, bool):
        return None
    for choice, hints in choices(kind):
        if hints.get("editor") == "color" and isinstance(choice, inspect.StrType):
            return (
                None if isinstance(value, Struct) else Animatable(path, parts, "color", None, 0, 1)
            )
        items = _item_kinds(choice, value)
        if isinstance(value, tuple) and not items:
            continue
        for number, _ in choices(items[-1] if items else choice):
            if isinstance(number, inspect.FloatType | inspect.IntType):
                whole = isinstance(number, inspect.IntType)
                return Animatable(
                    path, parts, "whole" if whole else "number", len(items) or None, *_range(number)
                )
    return None


def _range(number: inspect.FloatType | inspect.IntType) -> tuple[float, float]:
    low = number.ge if number.gt is None else number.gt + 1e-6
    return -LARGEST if low is None else low, LARGEST if number.le is None else number.le
