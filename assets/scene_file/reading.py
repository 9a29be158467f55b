"""From the bytes of a scene file to plain data."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw
from msgspec.structs import astuple

from assets import limits
from assets.files import StrPath, read_bytes, reading
from assets.json_input import decode_json, json_text
from assets.scene_file.form import (
    CLIPBOARD_FORMAT,
    FORMAT,
    VERSION,
    FileEntities,
    FileEntity,
    FileScene,
    is_foreign,
)
from assets.scene_file.migration import migrated_component
from assets.scene_file.plan import decode_plan
from render.collector import collector_paused
from render.scene import COMPONENTS, EntityData, LayerData, MultiplaneError, Scene, TileMap, new_id
from render.scene.tiles import CHUNK
from render.scene.tree import converted
from render.scene.wording import listed, nearest

File = TypeVar("File", FileScene, FileEntities)
_RAW_BY_NAME = dict[str, Raw]


class DuplicateIdsError(MultiplaneError):
    """Loading again with `repair_ids=True` gives each later holder of an id a new one."""

    def __init__(self, name: str, duplicates: list[tuple[str, str]]) -> None:
        self.duplicates = list(dict.fromkeys(duplicates))
        """("entity" or "layer", id)"""
        shown = listed([f'{kind} id "{each}"' for kind, each in self.duplicates], 10)
        super().__init__(f"{name}: duplicate {shown}; ids must be unique")


def load_scene(path: StrPath, repair_ids: bool = False) -> Scene:
    return decode_scene(read_bytes(Path(path)), str(path), repair_ids)


def decode_scene(data: bytes, name: str = "scene", repair_ids: bool = False) -> Scene:
    """`name` is for messages."""
    return _read_scene(data, name, _EntityReader(), repair_ids)


def check_scene(data: bytes, name: str) -> None:
    """Raises whatever `decode_scene` would, in less time and memory."""
    _read_scene(data, name, _EntityReader(keep=False), repair_ids=False)


def _read_scene(data: bytes, name: str, reader: "_EntityReader", repair_ids: bool) -> Scene:
    with reading(name), collector_paused():
        file = _decode(data, FileScene, FORMAT)
        reader.version = file.version
        limits.check_limit(len(file.layers), limits.LAYERS, "layers")
        for below, above in pairwise(file.layers):
            if below.space == "screen" and above.space == "world":
                raise MultiplaneError(
                    f'the screen layer "{below.id}" stands before the world layer "{above.id}"; '
                    "screen layers come after all world layers"
                )
        layer_ids: set[str] = set()
        layers = tuple(
            converted(
                layer,
                LayerData,
                id=reader.unique(layer.id, layer_ids, "layer"),
                entities=reader.entities(layer.entities, f"layers[{index}].entities"),
            )
            for index, layer in enumerate(file.layers)
        )
        scene: Scene = converted(file, Scene, layers=layers, plan=decode_plan(bytes(file.plan)))
    if reader.duplicates and not repair_ids:
        raise DuplicateIdsError(name, reader.duplicates)
    return scene


def decode_entities(data: bytes, name: str = "clipboard") -> tuple[EntityData, ...]:
    """What `encode_entities` wrote. Ids are as they were copied, but unique among themselves."""
    with reading(name), collector_paused():
        file = _decode(data, FileEntities, CLIPBOARD_FORMAT)
        reader = _EntityReader()
        reader.version = file.version
        return reader.entities(file.entities, "entities")


def decode_component(name: str, text: bytes, place: str) -> Any:
    kind = object if is_foreign(name) else COMPONENTS.get(name)
    if kind is None:
        raise MultiplaneError(f'{place}: unknown component "{name}"{nearest(name, COMPONENTS)}')
    if kind is TileMap:
        limits.check_limit(text.count(b'"data"') * CHUNK**2, limits.MAP_CELLS, "map cells", place)
    return decode_json(text, kind, f"{place}.{name}")


class _Header(msgspec.Struct):
    format: Any = None
    version: Any = None


def _decode(data: bytes, kind: type[File], expected_format: str) -> File:
    limits.check_limit(len(data), limits.FILE_BYTES, "bytes")
    text = json_text(data)
    limits.check_limit(text.count('"id"'), limits.ENTITIES, "ids of layers and entities")
    try:
        file = decode_json(text, kind)
    except MultiplaneError:
        # In another kind of file or a newer version, the first unknown key is not the cause.
        _check_header(decode_json(text, _Header), expected_format)
        raise
    _check_header(_Header(file.format, file.version), expected_format)
    return file


def _check_header(header: _Header, expected_format: str) -> None:
    if header.format != expected_format:
        raise MultiplaneError(f'not a Multiplane scene: it lacks "format": "{expected_format}"')
    if type(header.version) is int and not 1 <= header.version <= VERSION:
        cause = "comes from a newer Multiplane" if header.version > VERSION else "does not exist"
        raise MultiplaneError(
            f"version {header.version} {cause}; this one reads versions 1 to {VERSION}"
        )


def _is_plainly_valid(component_set: bytes) -> bool:
    """One call for the usual components. Any doubt is left to `decode_component`."""
    try:
        _usual_components().decode(component_set)
    except msgspec.DecodeError:
        return False
    return True


@cache
def _usual_components() -> msgspec.json.Decoder[Any]:
    fields = [(name, kind, None) for name, kind in COMPONENTS.items() if kind is not TileMap]
    return msgspec.json.Decoder(msgspec.defstruct("Usual", fields, forbid_unknown_fields=True))


class _EntityReader:
    """Reads each distinct text of a component once, so that equal components are one object."""

    def __init__(self, keep: bool = True) -> None:
        self._keep = keep
        self.version = VERSION
        """Of the file that is being read."""
        self.duplicates: list[tuple[str, str]] = []
        self._ids: set[str] = set()
        self._sets: dict[bytes, dict[str, Any]] = {}
        self._components: dict[tuple[str, bytes], Any] = {}

    def unique(self, wanted: str, taken: set[str], kind: str) -> str:
        if wanted in taken:
            self.duplicates.append((kind, wanted))
            wanted = new_id()
        taken.add(wanted)
        return wanted

    def entities(
        self, entities: tuple[FileEntity, ...], place: str, depth: int = 1
    ) -> tuple[EntityData, ...]:
        limits.check_limit(depth, limits.NESTING, "levels of nesting")
        result = []
        for index, entity in enumerate(entities):
            own_id = self.unique(entity.id, self._ids, "entity")
            text = bytes(entity.components)
            if (components := self._sets.get(text)) is None:
                where = f'{place}[{index}] (entity "{entity.id}"): components'
                components = self._sets[text] = self._component_set(text, where)
            children: tuple[EntityData, ...] = ()
            if entity.children:
                children = self.entities(entity.children, f"{place}[{index}].children", depth + 1)
            if self._keep:
                fields: Any = (*astuple(entity)[1:-3], components.copy(), children, entity.skew)
                result.append(EntityData(own_id, *fields))
        return tuple(result)

    def _component_set(self, text: bytes, place: str) -> dict[str, Any]:
        components: dict[str, Any] = {}
        if not self._keep and _is_plainly_valid(text):
            return components
        for name, raw in decode_json(text, _RAW_BY_NAME, place).items():
            key = name, bytes(raw)
            if key not in self._components:
                value = decode_component(*key, place)
                self._components[key] = migrated_component(value, self.version)
            components[name] = self._components[key]
        return components
