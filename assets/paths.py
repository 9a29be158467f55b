"""Every file that scene data names, found through the `path` hint of its declarations."""

import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from assets.files import StrPath, locate, relative_path
from assets.layered.parts import split_part, with_part
from render.scene import EntityData, Instance, Property, allow_deepest_nesting
from render.scene.declarations import declared_fields
from render.scene.overrides import with_override_paths
from render.scene.sprites import AUTO
from render.scene.views import VIEW_PREFIX

T = TypeVar("T")


def map_paths(value: T, change: Callable[[str], str]) -> T:
    """`value` with each path changed. It may be any struct, or a tuple, list or dict of them.

    What holds no changed path stays the same object. `change` is called once for each path.
    """
    once = cache(change)
    mapped: T = _Walk(lambda path, _kind: once(path)).through(value, None)
    return mapped


def path_uses(
    value: object, skip: Callable[[msgspec.Struct], bool] | None = None
) -> list[tuple[str, str]]:
    """Each (path, kind) once, in file order. The kind is that of the field, such as "image".

    A struct for which `skip` is true is left out, with all that it holds.
    """
    uses: dict[tuple[str, str], None] = {}
    _Walk(lambda path, kind: uses.setdefault((path, kind)) or path, skip).through(value, None)
    return [use for use in uses if use[1] != "source"]  # a scene draws without its source


def used_paths(value: object) -> set[str]:
    """As written. The images behind a sheet or a bitmap font are not among them."""
    return {path for path, _ in path_uses(value)}


def rebased(value: T, old_folder: StrPath, new_folder: StrPath) -> T:
    """`value` for a document in another folder, naming the same files."""
    if Path(old_folder) == Path(new_folder):
        return value
    return map_paths(value, lambda path: relative_path(locate(old_folder, path), new_folder))


class _Walk:
    def __init__(
        self,
        change: Callable[[str, str], str],
        skip: Callable[[msgspec.Struct], bool] | None = None,
    ) -> None:
        allow_deepest_nesting()
        self._change, self._skip = change, skip
        self._done: dict[int, Any] = {}
        """By identity: many entities share one component, and go on sharing it."""
        self._unchanged: set[int] = set()

    def through(self, value: Any, kind: str | None) -> Any:
        if isinstance(value, str):
            is_file = kind and value and not value.startswith(VIEW_PREFIX)
            is_file = is_file and (kind, value) != ("image", AUTO)
            file, part = split_part(value) if kind == "image" else (value, "")
            changed = self._change(file, kind or "") if is_file else file
            return value if changed == file else with_part(changed, part)
        if isinstance(value, msgspec.Struct):
            if id(value) not in self._done:
                self._done[id(value)] = self._struct(value)
                if self._done[id(value)] is value:
                    self._unchanged.add(id(value))
            return self._done[id(value)]
        if isinstance(value, dict):
            items = {key: self.through(item, kind) for key, item in value.items()}
            return value if all(map(operator.is_, items.values(), value.values())) else items
        if isinstance(value, tuple | list):
            parts = [x if self._is_familiar(x) else self.through(x, kind) for x in value]
            return value if all(map(operator.is_, parts, value)) else type(value)(parts)
        return value

    def _is_familiar(self, value: Any) -> bool:
        """Whether it is an entity that holds only components in which nothing was changed."""
        if type(value) is not EntityData or value.children or value.filters:
            return False
        return self._unchanged.issuperset(map(id, value.components.values()))

    def _struct(self, value: msgspec.Struct) -> msgspec.Struct:
        if self._skip and self._skip(value):
            return value
        if isinstance(value, Instance):
            value = with_override_paths(value, self.through)
        is_file = isinstance(value, Property) and value.type == "file"
        changes = {}
        for name, kind in (("value", "file"),) if is_file else _fields_to_visit(type(value)):
            if (old := getattr(value, name)) and (new := self.through(old, kind)) is not old:
                changes[name] = new
        return replace(value, **changes) if changes else value


@cache
def _fields_to_visit(struct: type) -> tuple[tuple[str, str | None], ...]:
    """The fields that hold paths, with their kind, and those that may hold other structs."""
    found = []
    for field in declared_fields(struct):
        parts = _parts(field.type)
        hints = [part.extra or {} for part in parts if isinstance(part, inspect.Metadata)]
        kind = next((hint["editor"] for hint in hints if hint.get("path")), None)
        nests = any(isinstance(part, inspect.StructType) for part in parts)
        if kind or nests or field.name == "components":
            found.append((field.name, kind))
    return tuple(found)


def _parts(info: inspect.Type) -> list[inspect.Type]:
    """A type and all inside it, without entering structs."""
    inner = [*getattr(info, "types", ()), *getattr(info, "item_types", ())]
    inner += [getattr(info, n) for n in ("type", "item_type", "value_type") if hasattr(info, n)]
    return [info, *(part for each in inner for part in _parts(each))]
