"""Merging two branches of a scene, and updating one from its source."""

import itertools
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from assets import load_scene, save_scene
from assets.importers import import_file
from assets.merging import linked, merge_scenes, update
from benchmarks.case import Timed, command, sized
from benchmarks.features.files import map_file, scene_file
from benchmarks.features.window import opened

MAPS = (32, 50), (500, 5000)
"""Tiles on a side, and objects."""


def _branches(count: int, folder: Path) -> list[Path]:
    """Base, ours and theirs. Each side turns one entity in fifty, and deletes one."""
    files = [scene_file(folder, count), folder / "ours.scene.json", folder / "theirs.scene.json"]
    base = load_scene(files[0])
    for file, first in zip(files[1:], (5, 30), strict=True):
        entities = list(base.layers[0].entities)
        entities[first::50] = [replace(each, rotation=first) for each in entities[first::50]]
        del entities[first + 5]
        save_scene(replace(base, layers=(replace(base.layers[0], entities=tuple(entities)),)), file)
    return files


def _merge(count: int, folder: Path) -> Timed:
    base, ours, theirs = files = _branches(count, folder)
    return Timed(
        lambda: save_scene(merge_scenes(*map(load_scene, files)).scene, folder / "out.scene.json"),
        partial(
            subprocess.run, ["git", "merge-file", "-p", ours, base, theirs],
            check=True, capture_output=True,
        ),
    )  # fmt: skip


def _merge_command(count: int, folder: Path) -> Timed:
    base, ours, theirs = _branches(count, folder)
    merge = command("merge", base, result := folder / "out.scene.json", theirs)
    return Timed(lambda: (shutil.copy(ours, result), merge()), 1000)


def _linked(size: tuple[int, int], folder: Path) -> tuple[Path, Path, Iterator[object]]:
    """A map, its scene, and edits of the map: each changes five tiles and five objects."""
    side, objects = size
    texts = [map_file(folder, side, objects + more, more).read_text() for more in (5, 0)]
    file, scene = folder / "map.tmx", folder / "map.scene.json"
    save_scene(linked(import_file(file, folder), file, folder), scene)
    return file, scene, map(file.write_text, itertools.cycle(texts))


def _update(size: tuple[int, int], folder: Path) -> Timed:
    file, scene, edits = _linked(size, folder)
    next(edits)
    return Timed(
        lambda: update(load_scene(scene), folder, file, import_file(file, folder)),
        lambda: (load_scene(scene), import_file(file, folder)),
    )


def _update_command(size: tuple[int, int], folder: Path) -> Timed:
    _, scene, edits = _linked(size, folder)
    return Timed(lambda: (next(edits), command("update", scene)()), 1000)


def _update_in_window(size: tuple[int, int], folder: Path) -> Iterator[Timed]:
    _, scene, edits = _linked(size, folder)
    with opened(scene) as session:
        yield Timed(
            session.drawn(lambda: (next(edits), session.editor.trigger("file.update"))), 1000
        )


_MAP = "{0[0]}×{0[0]} tiles and {0[1]:,} objects"
CASES = [
    *sized("merge {:,} entities", "git merge-file", _merge, 200, 20_000),
    *sized("merge {:,} entities, as a command", "1 s", _merge_command, 200, 20_000),
    *sized(f"update {_MAP}", "reading both files", _update, *MAPS),
    *sized(f"update {_MAP}, as a command", "1 s", _update_command, *MAPS),
    *sized(f"window: update {_MAP}", "1 s", _update_in_window, *MAPS),
]
