"""Linking a scene to the file that it was imported from, and taking in that file's changes.

An update is a merge: the base is what the scene last took, ours is the scene, and theirs is a
fresh import. `folder` is always the scene's.
"""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from assets.files import locate, real_path, relative_path
from assets.importers import Imported, import_file
from assets.merging.identity import with_known_ids
from assets.merging.imprint import imprint_of, path_digest, scene_in
from assets.merging.scenes import merge_scenes
from assets.merging.trees import FlatTree, NodeKey, title
from assets.paths import map_paths, used_paths
from render.scene import EntityData, MultiplaneError, Scene
from render.scene.stage import LinkedSource


class Update(NamedTuple):
    """A scene after `update`, with what to tell the user."""

    scene: Scene
    summary: str
    notes: list[str]
    """A line for each thing in which the scene does not follow its source."""


def linked(imported: Imported, file: Path, folder: Path) -> Scene:
    """The scene that was just imported from `file`, remembering that."""
    source = _source(imported, imported.scene, imported.layer_ids, file, folder)
    return replace(imported.scene, source=source)


def comes_from(scene: Scene, folder: Path, file: Path, imported: Imported) -> bool:
    """Whether the scene is linked to `file`, and to the level that was imported from it."""
    source = scene.source
    return (
        source is not None
        and real_path(locate(folder, source.file)) == real_path(file)
        and source.level == _level_of(imported)
    )


def read_source(
    source: LinkedSource | None, folder: Path, file: Path | None = None, level: str | None = None
) -> tuple[Path, Imported]:
    """Imports the source afresh. `file` and `level` replace those that are remembered."""
    if source:
        file, level = file or locate(folder, source.file), level or source.level
    if file is None:
        raise MultiplaneError("it is not linked to a source; name that once, with --source FILE")
    return file, import_file(file, folder, level)


def update(scene: Scene, folder: Path, file: Path, imported: Imported) -> Update:
    """Takes in what changed in the source. A scene that has none yet is linked to it."""
    if scene.source is None:
        return _link(scene, folder, file, imported)
    base = scene_in(scene.source.taken)
    theirs, layer_ids = with_known_ids(imported, scene.source.layer_ids, base, scene)
    old_file = locate(folder, scene.source.file)
    paths = {path_digest(path, folder, file): path for path in used_paths(theirs)}
    paths |= {path_digest(path, folder, old_file): path for path in used_paths(scene)}
    base = map_paths(base, lambda digest: paths.get(digest, digest))
    merged, conflicts = merge_scenes(base, scene, theirs)
    old, new = FlatTree(base.layers), FlatTree(theirs.layers)
    removed = {key: node.value for key, node in old.nodes.items() if key not in new.nodes}
    layers = [replace(each, entities=_emptied(each.entities, removed)) for each in merged.layers]
    kept = {layer.id for layer in layers}.difference(layer_ids.values())  # they may come back
    layer_ids |= {key: known for key, known in scene.source.layer_ids.items() if known in kept}
    source = _source(imported, theirs, layer_ids, file, folder)
    merged = replace(merged, layers=tuple(layers), source=source)
    notes = [conflict.line("the scene", file.name) for conflict in conflicts]
    return Update(merged, _summary(scene, merged, file), notes)


def _link(scene: Scene, folder: Path, file: Path, imported: Imported) -> Update:
    """Links a scene that knows no source. How it differs from that counts as the user's work."""
    ours, theirs = FlatTree(scene.layers).nodes, FlatTree(imported.scene.layers).nodes
    if ours.keys().isdisjoint(theirs):
        raise MultiplaneError(f"it has no layer or entity in common with {file}")
    union, conflicts = merge_scenes(Scene(), scene, imported.scene)
    notes = [f"{conflict.place}: differs from {file.name}; kept" for conflict in conflicts]
    notes += [
        f"{title(key, node)}: {'has more' if key in ours else 'only'} in {file.name}; left out"
        for key, node in FlatTree(union.layers).nodes.items()
        if node != ours.get(key)
    ]
    source = linked(imported, file, folder).source
    return Update(replace(scene, source=source), f"Linked to {file.name}", notes)


def has_changed(source: LinkedSource, folder: Path, imported: Imported) -> bool:
    """Whether a fresh import differs from what the scene took."""
    base, file = scene_in(source.taken), locate(folder, source.file)
    theirs, _ = with_known_ids(imported, source.layer_ids, base, base)
    return map_paths(theirs, partial(path_digest, folder=folder, source=file)) != base


def _level_of(imported: Imported) -> str | None:
    return imported.level_id or imported.level


def _source(
    imported: Imported, taken: Scene, layer_ids: Mapping[str, str], file: Path, folder: Path
) -> LinkedSource:
    taken = map_paths(taken, partial(path_digest, folder=folder, source=file))
    path, by_key = relative_path(file, folder), dict(sorted(layer_ids.items()))
    return LinkedSource(path, _level_of(imported), by_key, imprint_of(taken))


def _emptied(
    entities: tuple[EntityData, ...], removed: Mapping[NodeKey, Any]
) -> tuple[EntityData, ...]:
    """A removed object that stays only for what the user hung on it loses its own components."""
    result = []
    for entity in entities:
        if old := removed.get(("entity", entity.id)):
            own = {name: part for name, part in entity.components.items() if name in old.components}
            if replace(entity, components=own, children=(), filters=old.filters) == old:
                added = {name: part for name, part in entity.components.items() if name not in own}
                entity = replace(entity, components=added)
        if entity.children:
            entity = replace(entity, children=_emptied(entity.children, removed))
        result.append(entity)
    return tuple(result)


def _summary(before: Scene, after: Scene, file: Path) -> str:
    if replace(before, source=None) == replace(after, source=None):
        return f"Nothing new in {file.name}"
    old, new = FlatTree(before.layers).nodes, FlatTree(after.layers).nodes
    counts = Counter(
        "added" if key not in old else "removed" if key not in new else "changed"
        for key in old | new
        if old.get(key) != new.get(key)
    )
    parts = ", ".join(f"{counts[verb]:,} {verb}" for verb in sorted(counts))
    return f"Updated from {file.name}" + (f": {parts}" if parts else "")
