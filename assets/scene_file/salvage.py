"""All the faults of a scene file, where loading stops at the first."""

from typing import Any

import msgspec

from assets.files import reading
from assets.json_input import decode_json, json_text
from assets.limits import MEGABYTE
from assets.scene_file.form import FORMAT, VERSION, FileEntity, FileLayer, FileScene
from assets.scene_file.plan import decode_plan
from assets.scene_file.reading import DuplicateIdsError, decode_component, decode_scene
from render.scene import MultiplaneError, Scene

_REQUIRED: dict[type, dict[str, Any]] = {
    FileScene: {"format": FORMAT, "version": VERSION},
    FileLayer: {"id": "-"},
    FileEntity: {"id": "-"},
}
_NESTED: dict[type, str] = {FileScene: "layers", FileLayer: "entities", FileEntity: "children"}
_LARGEST = 8 * MEGABYTE
"""Past this only the first fault is told, since reading a key at a time is slow."""


def salvage(data: bytes, name: str) -> tuple[Scene | None, list[str]]:
    """What is left without the faulty values, if that opens, and a line for each fault.

    Raises `MultiplaneError` if it is no scene of a known version at all.
    """
    try:
        return _opened(data, name)
    except MultiplaneError as error:
        first = error
    if len(data) > _LARGEST:
        raise first
    faults: list[str] = []
    with reading(name):
        document = decode_json(json_text(data), dict[str, Any])
        if document.get("format") != FORMAT or document.get("version") not in range(1, VERSION + 1):
            raise first
        _mend(document, FileScene, "", faults)
    lines = [f"{name}: {fault}" for fault in faults]
    try:
        scene, duplicates = _opened(msgspec.json.encode(document), name)
    except MultiplaneError as error:
        return None, [*lines, str(error)]
    return scene, lines + duplicates


def _opened(data: bytes, name: str) -> tuple[Scene, list[str]]:
    try:
        return decode_scene(data, name), []
    except DuplicateIdsError as error:
        return decode_scene(data, name, repair_ids=True), [
            f'{name}: duplicate {kind} id "{each}"; `multiplane check --repair-ids` mends it'
            for kind, each in error.duplicates
        ]


def _mend(value: dict[str, Any], kind: type, place: str, faults: list[str]) -> None:
    """Reads each key alone, and removes those that fail."""
    owner = f' (in "{value["id"]}")' if isinstance(value.get("id"), str) else ""
    for key, item in list(value.items()):
        if (
            key == _NESTED[kind]
            and isinstance(item, list)
            and all(isinstance(i, dict) for i in item)
        ):
            for index, each in enumerate(item):
                at = f"{place}.{key}[{index}]".lstrip(".")
                _mend(each, FileLayer if kind is FileScene else FileEntity, at, faults)
        elif key == "components" and kind is FileEntity and isinstance(item, dict):
            for component, settings in list(item.items()):
                try:
                    at = f"{place}{owner}: components"
                    decode_component(component, msgspec.json.encode(settings), at)
                except MultiplaneError as error:
                    faults.append(str(error))
                    del item[component]
        else:
            try:
                decode_json(msgspec.json.encode(_REQUIRED[kind] | {key: item}), kind, place)
                if key == "plan":
                    decode_plan(msgspec.json.encode(item))
            except MultiplaneError as error:
                faults.append(f"{error}{owner}")
                del value[key]
