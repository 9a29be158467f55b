"""What an instance shows: a prefab's entities under its overrides, as plain data."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from render.scene.overrides import overridden
from render.scene.particles import Particles
from render.scene.references import map_references, may_refer
from render.scene.shapes import Mesh, Shape, Stroke
from render.scene.sources import AssetError, AssetSource, Problem
from render.scene.sprites import Sprite
from render.scene.structure import Instance
from render.scene.tree import ENTITIES, NESTING, EntityData, LayerData, Scene
from render.scene.views import VIEW_PREFIX, ViewTarget

_SEEDS = 10**9 + 1
_PLACEHOLDER = EntityData(
    "placeholder",
    "Placeholder",
    components={"shape": Shape(size=(64, 64), fill="#e628c860", stroke=Stroke("#e628c8", 2))},
)


@dataclass(eq=False)
class Prefab:
    """A prefab's entities under one set of overrides. Ids and references are the prefab's own."""

    entities: tuple[EntityData, ...]
    files: frozenset[str]
    """Its own file, and those of the prefabs nested in it."""
    problems: tuple[Problem, ...] = ()
    is_placeholder: bool = False
    refused: bool = False
    """The placeholder stands for a cycle, or for more than a scene may hold."""
    nested: dict[str, "Prefab"] = field(default_factory=dict)
    """By the id of the part that is an instance."""

    def __post_init__(self) -> None:
        self.parts: dict[str, EntityData] = {}
        """By id, each parent before its descendants."""
        self.depths: list[int] = []
        self.views: set[str] = set()
        for part, depth in _walk(self.entities):
            self.parts[part.id] = part
            self.depths.append(depth)
            if view := part.components.get("view"):
                self.views.add(view.name)
        self.size, self.height = len(self.parts), max(self.depths, default=-1) + 1
        """Entities, and levels of them, with nested prefabs counted in."""

    def part(self, key: str) -> EntityData | None:
        """A nested instance's parts are found as `instance/part`."""
        if key in self.parts:
            return self.parts[key]
        inner = (
            prefab.part(key[len(holder) + 1 :])
            for holder, prefab in self.nested.items()
            if key.startswith(f"{holder}/")
        )
        return next(filter(None, inner), None)

    def personalised(self, value: Any, instance_id: str, outside: Callable[[str], str]) -> Any:
        """A part's component as one instance has it: with its own particles, views and references.

        `outside` is for a reference to something that is no part, as an override may make.
        """
        if isinstance(value, Particles):
            value = replace(value, seed=(value.seed + _salt(instance_id)) % _SEEDS)
        if may_refer(value):
            return map_references(
                value, lambda key: f"{instance_id}/{key}" if self.part(key) else outside(key)
            )
        return _with_view(value, lambda name: f"{instance_id}/" * (name in self.views) + name)


def is_personal(value: Any) -> bool:
    """Whether `Prefab.personalised` may change a component."""
    change = map_references if may_refer(value) else _with_view
    return isinstance(value, Particles) or change(value, "any/{}".format) is not value


def impersonal(value: Any, instance_ids: Iterable[str]) -> Any:
    """Undoes `Prefab.personalised`. The ids are those of the instances around it, inmost first."""
    around = list(instance_ids)

    def local(name: str) -> str:
        return next((name[len(i) + 1 :] for i in around if name.startswith(f"{i}/")), name)

    if isinstance(value, Particles):
        value = replace(value, seed=(value.seed - _salt(around[0])) % _SEEDS)
    return map_references(value, local) if may_refer(value) else _with_view(value, local)


def placeholder(message: str, files: Iterable[str], refused: bool = False) -> Prefab:
    return Prefab((_PLACEHOLDER,), frozenset(files), (Problem(message),), True, refused)


def layer_group(layer: LayerData) -> EntityData:
    """A prefab's layer as a group that looks the same."""
    return EntityData(
        f"layer:{layer.id}",
        layer.name,
        layer.offset,
        visible=layer.visible,
        alpha=layer.alpha,
        tint=layer.tint,
        blend=None if layer.blend == "alpha" else layer.blend,
        filters=layer.filters,
        children=layer.entities,
    )


def with_ids(
    entities: Iterable[EntityData], new_id: Callable[[str], str], refer: Callable[[str], str]
) -> tuple[EntityData, ...]:
    """With each id passed through `new_id`, and each reference through `refer`."""
    return tuple(
        replace(
            entity,
            id=new_id(entity.id),
            components={
                name: map_references(value, refer) if may_refer(value) else value
                for name, value in entity.components.items()
            },
            children=with_ids(entity.children, new_id, refer),
        )
        for entity in entities
    )


class _Refused(Exception):
    """A nest of prefabs cannot be shown at all."""


class Prefabs:
    """Reads prefabs from an `AssetSource`, and keeps them until it is told to forget them."""

    def __init__(self, assets: AssetSource) -> None:
        self.assets = assets
        self.files: dict[str, tuple[EntityData, ...] | str] = {}
        """By path: the entities, or why there are none."""
        self._in_use: WeakValueDictionary[tuple[str, bytes], Prefab] = WeakValueDictionary()

    def of(self, instance: Instance) -> Prefab:
        """The same object for equal instances. What cannot be shown is a placeholder."""
        visited: set[str] = set()
        try:
            return self._resolved(instance, (), visited)
        except _Refused as error:
            refusal = self._in_use[_key(instance)] = placeholder(str(error), visited, refused=True)
            return refusal

    def forget(self, paths: Set[str]) -> None:
        self.files = {path: read for path, read in self.files.items() if path not in paths}
        for key, prefab in list(self._in_use.items()):
            if not prefab.files.isdisjoint(paths):
                del self._in_use[key]

    def _resolved(self, instance: Instance, trail: tuple[str, ...], visited: set[str]) -> Prefab:
        path, key = instance.scene, _key(instance)
        visited.add(path)
        if path in trail:
            cycle = " → ".join((*trail[trail.index(path) :], path))
            raise _Refused(f"{path} contains itself: {cycle}")
        if len(trail) > NESTING:
            raise _Refused(f"{trail[0]} nests prefabs more than {NESTING} deep")
        prefab = self._in_use.get(key)
        if prefab is None or (prefab.refused and trail):
            prefab = self._in_use[key] = self._made(instance, (*trail, path), visited)
        visited |= prefab.files
        return prefab

    def _made(self, instance: Instance, trail: tuple[str, ...], visited: set[str]) -> Prefab:
        path = instance.scene
        entities = self._read(path)
        if isinstance(entities, str):
            return placeholder(entities, [path])
        problems = []
        if instance.overrides:
            entities, faults = overridden(entities, instance.overrides)
            for (part, name), cause in faults.items():
                message = f'{path}: the override of {name} on "{part}" does nothing: {cause}'
                problems.append(Problem(message, warning=isinstance(cause, LookupError)))
        prefab = Prefab(entities, frozenset([path]), tuple(problems))
        for entity, depth in zip(prefab.parts.values(), prefab.depths, strict=True):
            if nested := entity.components.get("instance"):
                inner = prefab.nested[entity.id] = self._resolved(nested, trail, visited)
                prefab.files |= inner.files
                prefab.size += inner.size
                prefab.height = max(prefab.height, depth + 1 + inner.height)
                if prefab.size > ENTITIES:
                    raise _Refused(f"{path} expands to more than {ENTITIES:,} entities")
        return prefab

    def _read(self, path: str) -> tuple[EntityData, ...] | str:
        if path not in self.files:
            try:
                self.files[path] = _entities_of(self.assets.prefab(path), path)
            except AssetError as error:
                self.files[path] = str(error)
        return self.files[path]


def _entities_of(scene: Scene, path: str) -> tuple[EntityData, ...]:
    """Of all its layers. A reference that leads nowhere must not find an entity of the scene."""
    entities: list[EntityData] = []
    for layer in scene.layers:
        group = layer_group(layer)
        plain = group == EntityData(group.id, group.name, children=group.children)
        entities += layer.entities if plain else [group]
    parts = {part.id: part for part, _ in _walk(entities)}
    holders = tuple(f"{key}/" for key, part in parts.items() if "instance" in part.components)

    def kept_inside(key: str) -> str:
        return key if key in parts or key.startswith(holders) else f"{key} in {path}"

    return with_ids(entities, str, kept_inside)


def _walk(entities: Iterable[EntityData], depth: int = 0) -> Iterator[tuple[EntityData, int]]:
    for entity in entities:
        yield entity, depth
        if entity.children:
            yield from _walk(entity.children, depth + 1)


def _key(instance: Instance) -> tuple[str, bytes]:
    return instance.scene, msgspec.json.encode(instance.overrides)


def _salt(instance_id: str) -> int:
    return zlib.crc32(instance_id.encode(errors="replace"))


def _with_view(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, ViewTarget):
        return replace(value, name=change(value.name))
    if isinstance(value, Sprite | Mesh | Particles) and value.image.startswith(VIEW_PREFIX):
        return replace(value, image=VIEW_PREFIX + change(value.image.removeprefix(VIEW_PREFIX)))
    return value
