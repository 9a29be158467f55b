"""Reading and writing any value of a target by its path.

A path is dotted, as an animation track's field is: `position`, `position.0`, `light.radius`,
`filters`, `filters.0.radius`, `camera.zoom`, `post`. Names may be spelt as in Python or as in a
file. Give a tuple where a name holds a dot: `("mygame.health", "points")`; a loaded plugin's
component needs none. That is read as its struct, and stored as plain JSON. The empty path is a
whole layer, or the whole settings.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from typing import Any

import msgspec
import numpy as np

from editor.commands.checks import EditError, checked, fields_by_name
from editor.commands.labels import spoken_path
from editor.commands.rows import rows_of
from editor.commands.world import SetComponent, SetField, SetLayers, SetSettings
from editor.target import EditTarget, title_of
from history import Command
from render.animation import split_path
from render.ecs import World
from render.ecs.columns import FIELDS, checked_cells
from render.ecs.rows import Column, objects
from render.ecs.snapshot import FILTERS
from render.filters import declared_settings
from render.scene import COMPONENTS, EntityData, Layer, PluginFilter, Settings

FieldPath = str | tuple[str | int, ...]
Parts = tuple[str | int, ...]
Change = Callable[[Any], Any]


class Mixed(Enum):
    """The type of `MIXED`, so that annotations can name it."""

    MIXED = "mixed"


MIXED = Mixed.MIXED
"""Stands for a value in which the members of a target differ."""


def parts_of(path: FieldPath) -> Parts:
    return tuple(filter(None, path.split("."))) if isinstance(path, str) else tuple(path)


def _parts_in(world: World, target: EditTarget, path: FieldPath) -> Parts:
    if isinstance(path, str) and path and target.kind == "entities":
        return tuple(split_path(path, world.component_kinds))
    return parts_of(path)


def read_all(world: World, target: EditTarget, path: FieldPath) -> list[Any]:
    """One authored value for each member, or None where the path leads nowhere."""
    parts = _parts_in(world, target, path)
    roots: list[Any]
    if target.kind == "scene":
        roots = [world.authored_settings]
    elif target.kind == "layers":
        roots = [world.authored_layer(layer_id) for layer_id in target.ids]
    else:
        name, parts, rows = str(parts[0]), parts[1:], rows_of(world, target.ids)
        if name in FIELDS:
            roots = FIELDS[name].values(world.authored[name][rows])
        elif name in world.stores:
            roots = world.stores[name].authored[rows].tolist()
        else:
            roots = [None] * len(rows)
        if name == FILTERS:
            roots = [chain or () for chain in roots]
        elif name in world.component_kinds:
            roots = [world.typed(name, value) for value in roots]
    return [_read(root, parts) for root in roots] if parts else roots


def read(world: World, target: EditTarget, path: FieldPath) -> Any:
    parts = _parts_in(world, target, path)
    if target.kind == "entities" and target.ids and parts[0] in FIELDS:
        spec = FIELDS[str(parts[0])]
        cells = world.authored[str(parts[0])][rows_of(world, target.ids)]
        compared = cells[:, int(parts[1])] if len(parts) > 1 else cells
        same = (compared == compared[:1]).all()
        return _read(spec.values(cells[:1])[0], parts[1:]) if same else MIXED
    values = read_all(world, target, parts) or [None]
    return values[0] if values.count(values[0]) == len(values) else MIXED


def field_name(world: World, target: EditTarget, path: FieldPath) -> str:
    """`filters.0.radius` is "blur radius", and `position.1` is "position Y"."""
    parts, first = _parts_in(world, target, path), EditTarget(target.kind, target.ids[:1])
    values: list[Any] = [None] * len(parts)
    with suppress(ValueError, IndexError):  # a broken track may name an item by a word
        for depth in range(len(parts)):
            values[depth] = read_all(world, first, parts[: depth + 1])[0]
    return spoken_path(zip(map(str, parts), values, strict=True))


def edit_label(world: World, target: EditTarget, path: FieldPath) -> str:
    """Such as "Set blur radius of Hills"."""
    return f"Set {field_name(world, target, path) or 'settings'} of {title_of(world, target)}"


def assignment(world: World, target: EditTarget, path: FieldPath, value: Any) -> Command:
    """For an entity field, `value` may be an array with a cell for each entity."""
    parts = _parts_in(world, target, path)
    if target.kind != "entities" or parts[0] not in FIELDS:
        return alteration(world, target, parts, lambda _: value)
    name = str(parts[0])
    if len(parts) > 1:
        cells = world.authored[name][rows_of(world, target.ids)]
        cells[:, int(parts[1])] = value
    elif isinstance(value, np.ndarray):
        cells = value.copy()
    else:
        cells = checked(value, fields_by_name(EntityData)[name].type, name=name)
    return _set_field(world, target, name, cells)


def alteration(world: World, target: EditTarget, path: FieldPath, change: Change) -> Command:
    parts = _parts_in(world, target, path)
    label = field_name(world, target, parts) or target.kind

    def altered(old: Any, kind: Any, below: Parts) -> Any:
        try:
            new = _written(old, below, change)
        except (ValueError, LookupError) as error:
            raise EditError(f"{label}: {error}") from None
        try:
            return checked(new, kind, old, label)
        except EditError as error:  # the label says where, so msgspec's path need not
            raise EditError(str(error).partition(" - at `$")[0] if below else str(error)) from None

    if target.kind == "scene":
        return SetSettings(world, altered(world.authored_settings, Settings, parts))
    if target.kind == "layers":
        layers = {layer.id: layer for layer in world.authored_layers}
        layers |= {key: altered(layers[key], Layer, parts) for key in target.ids}
        if any(key != layer.id for key, layer in layers.items()):
            raise EditError("a layer's id cannot be changed")
        return SetLayers(world, sorted(layers.values(), key=lambda layer: layer.space == "screen"))
    name = str(parts[0])
    kind = _root_type(world, name)
    new = _mapped(read_all(world, target, (name,)), lambda old: altered(old, kind, parts[1:]))
    if name in FIELDS:
        return _set_field(world, target, name, FIELDS[name].cells(new))
    if name == FILTERS:
        new = [chain or None for chain in new]
    elif name in world.component_kinds:
        new = _mapped(new, lambda value: msgspec.json.decode(msgspec.json.encode(value)))
    return SetComponent(world, target.ids, name, objects(new))


def _set_field(world: World, target: EditTarget, name: str, values: Any) -> Command:
    try:
        cells: Column = checked_cells(name, values, len(target.ids))
    except ValueError as error:
        raise EditError(str(error)) from None
    return SetField(world, target.ids, name, cells)


def _root_type(world: World, name: str) -> Any:
    if name in FIELDS or name == FILTERS:
        return fields_by_name(EntityData)[name].type
    if kind := COMPONENTS.get(name) or world.component_kinds.get(name):
        return kind | None
    if "." in name:
        return Any
    raise EditError(f'an entity has no field or component "{name}"')


def _mapped(values: list[Any], change: Change) -> list[Any]:
    """`change` runs once for equal values."""
    known: dict[Any, Any] = {}
    results = []
    for value in values:
        try:
            results.append(known[value])
        except (KeyError, TypeError):
            results.append(change(value))
            with suppress(TypeError):
                known[value] = results[-1]
    return results


def _read(value: Any, parts: Parts) -> Any:
    for at, part in enumerate(parts, 1):
        if isinstance(value, PluginFilter) and part == "settings" and at < len(parts):
            value = declared_settings(value)
        elif isinstance(value, msgspec.Struct):
            field = fields_by_name(type(value)).get(str(part))
            value = getattr(value, field.name) if field else None
        elif isinstance(value, tuple | list):
            value = value[int(part)] if int(part) < len(value) else None
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value


def _written(value: Any, parts: Parts, change: Change) -> Any:
    """A copy with one part changed. What lacks the part, such as an absent component, is kept."""
    if not parts:
        return change(value)
    part, rest = parts[0], parts[1:]
    if isinstance(value, msgspec.Struct):
        field = fields_by_name(type(value)).get(str(part))
        if field is None:
            raise LookupError(f'{type(value).__name__} has no field "{part}"')
        new = _written(getattr(value, field.name), rest, change)
        return msgspec.structs.replace(value, **{field.name: new})
    if isinstance(value, tuple | list):
        items = list(value)
        items[int(part)] = _written(items[int(part)], rest, change)
        return type(value)(items)
    if isinstance(value, dict):
        return value | {part: _written(value.get(part), rest, change)}
    return value
