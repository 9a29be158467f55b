"""Everything on disk: scene files, and the art that they name.

`importers`, `exporters`, `checking`, `watcher` and the presets are imported by name, so that a
program pays only for what it uses.
"""

from assets.atomic import atomic_file, write_atomic
from assets.files import locate, read_bytes, read_text, reading, real_path, relative_path
from assets.library import AssetLibrary
from assets.paths import map_paths, path_uses, rebased, used_paths
from assets.scene_file import (
    DuplicateIdsError,
    decode_entities,
    decode_scene,
    encode_entities,
    encode_scene,
    load_scene,
    save_scene,
    scene_schema,
)

__all__ = [
    "AssetLibrary",
    "DuplicateIdsError",
    "atomic_file",
    "decode_entities",
    "decode_scene",
    "encode_entities",
    "encode_scene",
    "load_scene",
    "locate",
    "map_paths",
    "path_uses",
    "read_bytes",
    "read_text",
    "reading",
    "real_path",
    "rebased",
    "relative_path",
    "save_scene",
    "scene_schema",
    "used_paths",
    "write_atomic",
]
