"""The scene file: `*.scene.json`, and the same form for entities on the clipboard."""

from assets.scene_file.form import FORMAT, VERSION
from assets.scene_file.reading import DuplicateIdsError, decode_entities, decode_scene, load_scene
from assets.scene_file.schema import scene_schema
from assets.scene_file.writing import encode_entities, encode_scene, save_scene

__all__ = [
    "FORMAT",
    "VERSION",
    "DuplicateIdsError",
    "decode_entities",
    "decode_scene",
    "encode_entities",
    "encode_scene",
    "load_scene",
    "save_scene",
    "scene_schema",
]
