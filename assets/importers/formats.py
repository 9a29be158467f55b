"""Tells which format a file has, and hands it to its importer."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Raw

from assets import limits
from assets.files import StrPath, read_bytes, reading
from assets.importers.job import Imported, ImportJob
from assets.json_input import decode_json, json_text
from assets.layered.loading import Progress
from assets.layered.parts import LAYERED_SUFFIXES
from assets.scene_file import decode_scene, encode_scene
from assets.scene_file.plan import decode_plan
from assets.xml_input import is_xml
from render.collector import collector_paused
from render.scene import MultiplaneError, Plan, Scene

_BY_SUFFIX = {
    ".tmx": "tiled",
    ".tmj": "tiled",
    ".world": "world",
    ".ldtk": "ldtk",
    ".ldtkl": "ldtk",
    **dict.fromkeys(LAYERED_SUFFIXES, "layered"),
}
IMPORT_SUFFIXES = (*_BY_SUFFIX, ".json", ".xml")
"""Suffixes for file dialogs. Files with the last two are recognised by their content."""
_OTHER_FILES = {
    "scene": "this is a Multiplane scene already",
    "plan": "this is a segment plan; import it onto a scene that exists",
    "tileset": "this is a tileset or a template; import a map that uses it",
    "project": "this is a Tiled project; import one of its maps",
    "unknown": "not a Tiled map or world, an LDtk project or a MapLibre style",
}


def can_import(path: StrPath) -> bool:
    """Whether it is for `import_file`. A scene, a sheet and a segment plan are not."""
    return _format_or_unknown(path) not in _OTHER_FILES


def is_plan(path: StrPath) -> bool:
    return _format_or_unknown(path) == "plan"


def import_file(
    path: StrPath, scene_folder: StrPath, level: str | None = None, progress: Progress | None = None
) -> Imported:
    """A scene to be saved in `scene_folder`. It names the user's images where they are."""
    job = ImportJob(Path(path), Path(scene_folder), level)
    job.progress = progress or job.progress
    with reading(path), collector_paused():
        kind = _format(job.file)
        if kind in _OTHER_FILES:
            raise MultiplaneError(_OTHER_FILES[kind])
        if level is not None and kind not in ("ldtk", "world"):
            raise MultiplaneError("only an LDtk project or a Tiled world has levels to choose from")
        # Through the file form, so that what cannot be saved is refused now.
        scene = decode_scene(encode_scene(_importer(kind)(job)), str(path))
    level_and_ids = job.level, job.level_id, job.layer_ids.by_source_id
    return Imported(scene, tuple(job.report), tuple(job.levels), *level_and_ids)


def read_plan(path: StrPath) -> Plan:
    """A segment plan file. Whether it fits a scene's layers is for the resolver to say."""
    with reading(path):
        text = json_text(read_bytes(Path(path), limits.TEXT_BYTES))
        if "segments" not in decode_json(text, dict[str, Raw]):
            raise MultiplaneError('not a segment plan: it lacks "segments"')
        return decode_plan(text)


def _importer(kind: str) -> Callable[[ImportJob], Scene]:
    """It loads on first use, for a quicker start."""
    if kind in ("tiled", "world"):
        from assets.importers.tiled import import_tiled, import_world

        return import_tiled if kind == "tiled" else import_world
    if kind == "ldtk":
        from assets.importers.ldtk import import_ldtk

        return import_ldtk
    if kind == "style":
        from assets.importers.maplibre import import_style

        return import_style
    from assets.importers.layered import import_layered

    return import_layered


def _format_or_unknown(path: StrPath) -> str:
    try:
        return _format(Path(path))
    except (MultiplaneError, RecursionError):
        return "unknown"


def _format(file: Path) -> str:
    suffix = file.suffix.lower()
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    data = read_bytes(file)
    if suffix in (".tsx", ".tsj", ".tx", ".tj"):
        return "tileset"
    if suffix == ".tiled-project":
        return "project"
    if is_xml(data):
        return "tiled" if b"<map" in data[:2000].replace(b"\0", b"") else "unknown"
    if suffix != ".json" and not data[:200].lstrip().startswith(b"{"):
        return "unknown"
    top: dict[str, Any] = decode_json(json_text(data), dict[str, Raw])
    signs = {
        "scene": {"format"},
        "tiled": {"layers", "tilewidth"},
        "ldtk": {"defs", "jsonVersion"},
        "style": {"layers", "version"},
        "plan": {"segments"},
        "tileset": {"tilewidth"},
    }
    return next((kind for kind, keys in signs.items() if keys <= top.keys()), "unknown")
