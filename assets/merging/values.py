"""Merges any declared value field by field, so a new field or component needs nothing here."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

import msgspec
from msgspec import Struct, inspect

from assets.merging import tiles
from assets.merging.conflicts import Cause, Conflict
from assets.merging.order import merge_order
from render.scene import Key, Pass, TileMap
from render.scene.declarations import declared_fields

ABSENT: Any = msgspec.NODEFAULT
"""In place of a value that one side does not have."""
_NAMING_FIELDS = ("id", "first_id", "name", "field", "time", "start_layer_id")
"""The items of a list are matched by the first of these that they have."""
_MAX_SHOWN = 60
Path = tuple[str, ...]


class ValueMerger:
    """Merges the values of one entity, one layer or the scene, and adds to `conflicts`.

    Structs, dicts and lists of named items merge part by part. Anything else, such as a position
    or a polygon, is one value.
    """

    def __init__(self, owner: str, conflicts: list[Conflict]) -> None:
        self._owner, self._conflicts = owner, conflicts

    def merge(self, base: Any, ours: Any, theirs: Any, path: Path = ()) -> Any:
        if theirs in (base, ours):
            return ours
        if ours == base:
            return theirs
        if ours is ABSENT or theirs is ABSENT:
            cause = Cause.REMOVED_BY_US if ours is ABSENT else Cause.REMOVED_BY_THEM
            self._conflicts.append(Conflict(self._owner, cause, path))
            return ours
        if type(ours) is type(theirs):
            base = base if type(base) is type(ours) else None
            if isinstance(ours, TileMap):
                return self._tile_map(base or TileMap(), ours, theirs, path)
            if isinstance(ours, Struct):
                return self._struct(base, ours, theirs, path)
            if isinstance(ours, dict):
                return self._dict(base or {}, ours, theirs, path)
            if isinstance(ours, tuple) and _can_match(base or (), ours, theirs):
                return self._list(base or (), ours, theirs, path)
        self._both_changed(path, _shown(theirs))
        return ours

    def _both_changed(self, path: Path, detail: str = "") -> None:
        self._conflicts.append(Conflict(self._owner, Cause.BOTH_CHANGED, path, detail))

    def _struct(self, base: Any, ours: Any, theirs: Any, path: Path) -> Any:
        """Where both sides added it, each has changed the fields that are not at their default."""
        kind: type = type(ours)
        merged = {
            field.name: self.merge(
                _default(field) if base is None else getattr(base, field.name),
                getattr(ours, field.name),
                getattr(theirs, field.name),
                (*path, field.encode_name),
            )
            for field in declared_fields(kind)
        }
        try:
            return kind(**merged)
        except ValueError as error:  # fields that must agree, such as a mesh's corners and UVs
            self._both_changed(path, str(error))
            return ours

    def _dict(self, base: Any, ours: Any, theirs: Any, path: Path) -> dict[Any, Any]:
        merged = {}
        for key in ours | theirs:
            name = key[0] if isinstance(key, tuple) else key
            old, our, their = (side.get(key, ABSENT) for side in (base, ours, theirs))
            if (value := self.merge(old, our, their, (*path, str(name)))) is not ABSENT:
                merged[key] = value
        return merged

    def _list(self, base: Any, ours: Any, theirs: Any, path: Path) -> tuple[Any, ...]:
        base, ours, theirs = map(_by_name, (base, ours, theirs))
        merged = self._dict(base, ours, theirs, path)
        order, disputed = merge_order(list(base), list(ours), list(theirs), merged)
        if disputed:
            self._both_changed(path, "the order")
        if order and isinstance(merged[order[0]], Key):
            order.sort()
        return tuple(merged[key] for key in order)

    def _tile_map(self, base: TileMap, ours: TileMap, theirs: TileMap, path: Path) -> TileMap:
        sides = tiles.numbered_alike(base, ours, theirs)
        chunks, disputed = tiles.merge_chunks(*(side.chunks for side in sides))
        if disputed:
            self._both_changed((*path, "chunks"), disputed)
        base, ours, theirs = (msgspec.structs.replace(side, chunks=chunks) for side in sides)
        return tiles.with_used_tilesets(self._struct(base, ours, theirs, path), ours, theirs)


def _default(field: inspect.Field) -> Any:
    factory: Any = field.default_factory
    return field.default if factory is msgspec.NODEFAULT else factory()


def _can_match(*lists: tuple[Any, ...]) -> bool:
    """Whether items can be told apart. Passes name one another by index, so none may come or go."""
    item = next(item for items in lists for item in items)
    if isinstance(item, Pass):
        return len(set(map(len, lists))) == 1
    return isinstance(item, Struct) and _name_of(item) is not ABSENT


def _name_of(item: Struct) -> Any:
    """A filter is named by its type."""
    if isinstance(item, Pass):
        return "pass"
    names = (getattr(item, name) for name in _NAMING_FIELDS if name in item.__struct_fields__)
    return item.__struct_config__.tag or next(names, ABSENT)


def _by_name(items: tuple[Struct, ...]) -> dict[Any, Struct]:
    """Items with one name are matched in their order."""
    seen: Counter[Hashable] = Counter()
    named = {}
    for item in items:
        name = _name_of(item)
        named[name, seen[name]] = item
        seen[name] += 1
    return named


def _shown(value: Any) -> str:
    text = msgspec.json.encode(value).decode()
    return f"not taken: {text}" if len(text) <= _MAX_SHOWN else ""
