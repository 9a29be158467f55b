"""From plain data to the bytes of a scene file.

Each entity has a line of its own. Commas lead their lines, so adding an entity at the end touches
no other line, and keeping both sides of a merge conflict gives valid JSON.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import compress, count
from operator import attrgetter, is_not
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import astuple

from assets.atomic import write_atomic
from assets.files import StrPath, reading
from assets.scene_file.form import CLIPBOARD_FORMAT, FORMAT, VERSION, is_foreign
from assets.scene_file.reading import check_scene
from render.collector import collector_paused
from render.scene import EntityData, Layer, MultiplaneError, Scene, Settings
from render.scene.tree import converted

_ENDS_A_NUMBER = np.array([code in b",]}" for code in range(256)])
_LEAVES = {str, float, int, bool}
_BATCH, _PIECE = 2000, 2**18
"""Entities and bytes that are worked on at once, which bounds the memory that saving takes."""
_KEPT_POINT = b"\0"
"""Replaces the full stops in a foreign component while numbers are shortened."""


def save_scene(scene: Scene, path: StrPath) -> None:
    """Replaces the file in one step, and only with something that opens again."""
    with collector_paused():  # until the temporary objects of the save are freed
        with reading(f"{path}: not saved"):
            data = encode_scene(scene)
        del scene  # an editor's copy of a large scene makes room for the check
        check_scene(data, f"{path}: not saved")
    write_atomic(path, data)


def encode_scene(scene: Scene) -> bytes:
    with collector_paused():
        writer = _EntityWriter()
        layers = []
        for layer in scene.layers:
            head = _encode(_plain(converted(layer, Layer)))
            if layer.entities:
                head = _with_list(head, b"entities", writer.lines(layer.entities, 3), 3)
            layers.append(head)
        settings = _plain(converted(scene, Settings))
        members = [_encode({"format": FORMAT, "version": VERSION})[1:-1]]
        for key, value in settings.items():
            if isinstance(value, list):
                members.append(_list(key.encode(), map(_encode, value), 2))
            else:
                members.append(_encode({key: value})[1:-1])
        members.append(_list(b"layers", layers, 2))
        return _shortened(b"{\n  " + b",\n  ".join(members) + b"\n}\n")


def encode_entities(entities: Sequence[EntityData]) -> bytes:
    """For the clipboard."""
    with collector_paused():
        head = _encode({"format": CLIPBOARD_FORMAT, "version": VERSION})
        return _shortened(_with_list(head, b"entities", _EntityWriter().lines(entities, 1), 1))


def _list(key: bytes, lines: Iterable[bytes], depth: int) -> bytes:
    indent = b"\n" + b"  " * min(depth - 1, 20)
    body = (indent + b" ,").join(lines)
    return b'"%s":[%s  %s%s]' % (key, indent, body, indent) if body else b'"%s":[]' % key


def _with_list(head: bytes, key: bytes, lines: Iterable[bytes], depth: int) -> bytes:
    return b"%s,%s}" % (head[:-1], _list(key, lines, depth))


class _EntityWriter:
    """Works a field at a time, and converts a component that many entities share only once."""

    def __init__(self) -> None:
        self._components: dict[int, Any] = {}

    def lines(self, entities: Sequence[EntityData], depth: int) -> list[bytes]:
        batches = (entities[at : at + _BATCH] for at in range(0, len(entities), _BATCH))
        return [line for batch in batches for line in self._lines(batch, depth)]

    def _lines(self, entities: Sequence[EntityData], depth: int) -> list[bytes]:
        if len(self._components) > _BATCH:
            self._components.clear()
        records: list[dict[str, Any]] = [{} for _ in entities]
        _, keys, defaults = _layout(EntityData)
        for name, key, default in zip(EntityData.__struct_fields__, keys, defaults, strict=True):
            values = list(map(attrgetter(name), entities))
            if name == "children" or values.count(default) == len(values):
                continue
            written = self._writer_of(name)
            for record, value in zip(records, values, strict=True):
                if value != default:
                    record[key] = written(value) if written else value
        lines = list(map(_encode, records))
        for index, entity in enumerate(entities):
            if entity.children:
                children = self.lines(entity.children, depth + 1)
                lines[index] = _with_list(lines[index], b"children", children, depth + 1)
        return lines

    def _writer_of(self, field: str) -> Callable[[Any], Any] | None:
        return {"components": self._component_set, "filters": _plain}.get(field)

    def _component_set(self, components: dict[str, Any]) -> dict[str, Any]:
        written: dict[str, Any] = {}
        for name in sorted(components):
            value = components[name]
            if is_foreign(name):
                written[name] = Raw(_encode(value).replace(b".", _KEPT_POINT))
                continue
            if (plain := self._components.get(id(value))) is None:
                plain = self._components[id(value)] = _plain(value)
            written[name] = plain
        return written


def _plain(value: Any) -> Any:
    """Structs as dicts without defaults. msgspec itself leaves out only the identical object."""
    if isinstance(value, Struct):
        tag, keys, defaults = _layout(type(value))
        plain, items = tag.copy(), astuple(value)
        for index in compress(count(), map(is_not, items, defaults)):
            if (item := items[index]) != defaults[index]:
                plain[keys[index]] = item if type(item) in _LEAVES else _plain(item)
        return plain
    if isinstance(value, (tuple, list)):
        return list(map(_plain, value)) if value and isinstance(value[0], Struct) else value
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value


@cache
def _layout(kind: type[Struct]) -> tuple[dict[str, Any], list[str], list[Any]]:
    """Its tag, the keys of its fields, and the values at which they are left out."""
    config, fields = kind.__struct_config__, msgspec.structs.fields(kind)

    def default(field: msgspec.structs.FieldInfo) -> Any:
        if not config.omit_defaults:
            return msgspec.NODEFAULT
        factory: Any = field.default_factory
        return field.default if factory is msgspec.NODEFAULT else factory()

    tag = {config.tag_field: config.tag} if config.tag_field else {}
    return tag, [field.encode_name for field in fields], list(map(default, fields))


def _from_numpy(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise MultiplaneError(f"a value of the type {type(value).__name__} cannot be saved")


_ENCODER = msgspec.json.Encoder(enc_hook=_from_numpy)


def _encode(value: Any) -> bytes:
    text = _ENCODER.encode(value)
    if b"null" in text:  # which is how msgspec writes NaN and infinity
        _refuse_non_finite(value, "a value")
    return text


def _refuse_non_finite(value: Any, key: str) -> None:
    if isinstance(value, float | np.floating) and not math.isfinite(value):
        raise MultiplaneError(f"{key} is {value}, which a scene cannot hold")
    if isinstance(value, Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        for name, item in value.items():
            _refuse_non_finite(item, name)
    elif isinstance(value, tuple | list | np.ndarray):
        for item in value:
            _refuse_non_finite(item, key)


def _shortened(text: bytes) -> bytes:
    """Outside strings, 100.0 becomes 100 and -0.0 becomes 0."""
    pieces, start = [], 0
    while start < len(text):
        end = text.find(b"\n", start + _PIECE) + 1 or len(text)  # no string spans two lines
        pieces.append(_shortened_lines(text[start:end]))
        start = end
    return b"".join(pieces)


def _shortened_lines(text: bytes) -> bytes:
    chars = np.frombuffer(text.replace(b"\\\\", b"__").replace(b'\\"', b"__"), np.uint8)
    points = np.flatnonzero(chars[:-2] == ord("."))
    points = points[(chars[points + 1] == ord("0")) & _ENDS_A_NUMBER[chars[points + 2]]]
    points = points[np.searchsorted(np.flatnonzero(chars == ord('"')), points) % 2 == 0]
    signs = points[(chars[points - 1] == ord("0")) & (chars[points - 2] == ord("-"))] - 2
    kept = np.ones(len(chars), bool)
    kept[points] = kept[points + 1] = kept[signs] = False
    return np.frombuffer(text, np.uint8)[kept].tobytes().replace(_KEPT_POINT, b".")
