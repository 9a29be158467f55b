"""An instance's overrides: plain JSON values, by a part's id and then by a field's path.

Paths are those of tracks: `position`, `light.color`, `filters.0.radius`. A component's name alone
adds or replaces the whole component, or with null removes it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import replace

from render.scene.components import COMPONENTS
from render.scene.declarations import choices, declared_fields
from render.scene.fields import Property
from render.scene.structure import Instance
from render.scene.tree import EntityData

Overrides = Mapping[str, Mapping[str, Any]]
Faults = dict[tuple[str, str], Exception]
"""By part and path. A `LookupError` says that the part or the field is not there."""

_OWN_FIELDS = {
    field.name: field.type
    for field in msgspec.structs.fields(EntityData)
    if field.name not in ("id", "components", "children")
}


def overridden(
    entities: Sequence[EntityData], overrides: Overrides
) -> tuple[tuple[EntityData, ...], Faults]:
    """The entities with every override that fits. A nested instance takes those of its parts."""
    waiting, faults = dict(overrides), Faults()

    def visit(entity: EntityData) -> EntityData:
        if not (entity.id in waiting or entity.children or "instance" in entity.components):
            return entity
        for path, value in sorted(waiting.pop(entity.id, {}).items()):  # the whole before its parts
            try:
                entity = _with_value(entity, path, value)
            except (LookupError, ValueError, TypeError) as error:
                faults[entity.id, path] = error
        if nested := entity.components.get("instance"):
            nested_in.append(entity.id)
            if inner := forwarded.get(entity.id):
                own = nested.overrides
                merged = own | {key: _laid_over(own.get(key, {}), inner[key]) for key in inner}
                entity = _with_root(entity, "instance", replace(nested, overrides=merged))
        if entity.children:
            entity = replace(entity, children=tuple(map(visit, entity.children)))
        return entity

    nested_in: list[str] = []
    forwarded: dict[str, dict[str, Mapping[str, Any]]] = {}
    result = tuple(map(visit, entities))
    for key in list(waiting):
        if holder := next((each for each in nested_in if key.startswith(f"{each}/")), None):
            forwarded.setdefault(holder, {})[key[len(holder) + 1 :]] = waiting.pop(key)
    if forwarded:
        result = tuple(map(visit, result))
    for key, fields in waiting.items():
        faults |= {(key, path): LookupError("there is no such part") for path in fields}
    return result, faults


def with_edit(
    fields: Mapping[str, Any], name: str, old: Any, new: Any, original: Any
) -> dict[str, Any]:
    """A part's overrides, once its field or component `name` has gone from `old` to `new`.

    What is again as in `original`, the prefab's own value, is no longer overridden.
    """
    edited = dict(fields)
    for changed in _differences(old, new, name):
        path = min((p for p in edited if is_within(changed, p)), key=len, default=changed)
        edited = {other: value for other, value in edited.items() if not is_within(other, path)}
        below = path[len(name) :].split(".")[1:]
        value = _found(new, below)
        if value != _found(original, below):
            edited[path] = msgspec.json.decode(msgspec.json.encode(value))
    return edited


def is_within(path: str, outer: str) -> bool:
    """Whether a path names `outer` or a part of it, as a file or as Python spells it."""
    path, outer = (f"{each}.".replace("_", "").lower() for each in (path, outer))
    return path.startswith(outer)


def value_of(entity: EntityData, name: str) -> Any:
    """One of its own fields, or a component or None."""
    return getattr(entity, name) if name in _OWN_FIELDS else entity.components.get(name)


def with_override_paths(instance: Instance, change: Callable[[str, str], str]) -> Instance:
    """With each file that its overrides name passed through `change(path, kind)`."""
    if not instance.overrides:
        return instance
    overrides = {
        key: {path: _with_paths(value, _declared(path), change) for path, value in fields.items()}
        for key, fields in instance.overrides.items()
    }
    return instance if overrides == instance.overrides else replace(instance, overrides=overrides)


def _laid_over(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    kept = {path: v for path, v in below.items() if not any(is_within(path, p) for p in above)}
    return kept | dict(above)


def _with_value(entity: EntityData, path: str, value: Any) -> EntityData:
    foreign = (name for name in entity.components if f"{path}.".startswith(f"{name}."))
    name = max(foreign, key=len, default=path.partition(".")[0])
    kind = _OWN_FIELDS.get(name) or COMPONENTS.get(name)
    if kind is None and name not in entity.components:
        if "." not in path or not isinstance(value, dict | None):
            raise LookupError(f'it has no "{name}"')
        name = path  # a whole component of someone else's
    new = _written(value_of(entity, name), path[len(name) :].split(".")[1:], value, name)
    if kind is not None and (new is not None or name in _OWN_FIELDS):
        new = msgspec.convert(msgspec.to_builtins(new), kind)
    return _with_root(entity, name, new)


def _with_root(entity: EntityData, name: str, value: Any) -> EntityData:
    if name in _OWN_FIELDS:
        return replace(entity, **{name: value})
    components = entity.components | {name: value}
    return replace(entity, components={n: c for n, c in components.items() if c is not None})


def _members(value: Any) -> dict[str, Any]:
    """By their spelling in a path."""
    if isinstance(value, Struct):
        return dict(
            zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        )
    if isinstance(value, tuple | list):
        return {str(index): item for index, item in enumerate(value)}
    return dict(value) if isinstance(value, dict) else {}


def _spelling(value: Any, name: str) -> str:
    if isinstance(value, Struct) and name in value.__struct_fields__:
        return value.__struct_encode_fields__[value.__struct_fields__.index(name)]
    return name


def _found(value: Any, below: Sequence[str]) -> Any:
    for name in below:
        value = _members(value).get(_spelling(value, name), msgspec.UNSET)
    return value


def _written(old: Any, below: Sequence[str], value: Any, path: str) -> Any:
    """Structs on the way become dicts, so that the result can be checked as a file is."""
    if not below:
        return value
    members, name = _members(old), _spelling(old, below[0])
    if name not in members and not isinstance(old, dict):
        raise LookupError(f'it has no "{path}"' if old is None else f'"{path}" has no "{name}"')
    members[name] = _written(members.get(name), below[1:], value, f"{path}.{name}")
    if isinstance(old, Struct) and (config := old.__struct_config__).tag_field:
        members[config.tag_field] = config.tag
    return list(members.values()) if isinstance(old, tuple | list) else members


def _differences(old: Any, new: Any, path: str) -> Iterator[str]:
    if old == new:
        return
    if isinstance(old, tuple) and isinstance(new, tuple):
        has_members = len(old) == len(new) and isinstance(old[0], Struct)
    else:
        has_members = type(old) is type(new) and isinstance(old, Struct | dict)
    before, after = (_members(old), _members(new)) if has_members else ({}, {})
    # A property's value means nothing without its type.
    whole = isinstance(old, Property) or any("." in name for name in before)
    if whole or not before or before.keys() != after.keys():
        yield path
    else:
        for name in before:
            yield from _differences(before[name], after[name], f"{path}.{name}")


_Kinds = list[tuple[Any, Mapping[str, Any]]]


@cache
def _declared(path: str) -> _Kinds:
    """The types that a value at this path may have, each with its hints."""
    name, *below = path.split(".")
    if name in COMPONENTS:
        kinds = list(choices(inspect.type_info(COMPONENTS[name])))
    else:
        kinds = [k for f in declared_fields(EntityData) if f.name == name for k in choices(f.type)]
    for name in below:
        kinds = _declared_member(kinds, name)
    return kinds


def _declared_member(kinds: _Kinds, name: str) -> _Kinds:
    members = []
    for kind, _ in kinds:
        if isinstance(kind, inspect.StructType):
            members += [f.type for f in kind.fields if name in (f.name, f.encode_name)]
        elif isinstance(kind, inspect.VarTupleType):
            members.append(kind.item_type)
        elif isinstance(kind, inspect.DictType):
            members.append(kind.value_type)
    return [choice for member in members for choice in choices(member)]


def _with_paths(value: Any, kinds: _Kinds, change: Callable[[str, str], str]) -> Any:
    if isinstance(value, str):
        file_kind = next((hints["editor"] for _, hints in kinds if hints.get("path")), None)
        return change(value, file_kind) if file_kind else value
    if not kinds or not isinstance(value, dict | list):
        return value
    members = {
        name: _with_paths(member, _declared_member(kinds, name), change)
        for name, member in _members(value).items()
    }
    if members.get("type") == "file" and isinstance(members.get("value"), str):  # a property
        members["value"] = change(members["value"], "file")
    return members if isinstance(value, dict) else list(members.values())
