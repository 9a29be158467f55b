"""Finding files that have moved, and pointing the scene at them."""

import operator
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

import numpy as np

from assets import locate, map_paths, relative_path, used_paths
from editor.commands.world import SetComponent, SetLayers, SetSettings, rewritten
from editor.document import Document
from editor.panels.asset_browser.listing import files_below


def missing_paths(document: Document) -> list[str]:
    """The paths, as the scene writes them, at which there is no file."""
    world = document.world
    components = [store.authored[world.part_level <= 0].tolist() for store in world.stores.values()]
    paths = used_paths([world.authored_settings, world.authored_layers, components])
    return sorted(path for path in paths if not _is_file(locate(document.folder, path)))


def beside_found(missing: Iterable[str], path: str, file: Path) -> dict[str, Path]:
    """Given that `path` is now `file`, find other missing files that moved along with it."""
    found, old_folder = {}, PurePosixPath(path).parent
    for other in missing:
        if PurePosixPath(other).is_relative_to(old_folder):
            candidate = file.parent / PurePosixPath(other).relative_to(old_folder)
            if _is_file(candidate):
                found[other] = candidate
    return found | {path: file}


def found_in(missing: Iterable[str], folder: Path) -> dict[str, Path]:
    """Find missing files below `folder` by name, ignoring case.

    Of several matches, the one that shares most parent folders wins; a tie gives none.
    """
    wanted = {path: _parts(path) for path in missing}
    by_name: dict[str, list[Path]] = {parts[0]: [] for parts in wanted.values()}
    for entry in files_below(folder):
        by_name.get(entry.name.casefold(), []).append(Path(entry))
    found = {}
    for path, parts in wanted.items():
        files = by_name[parts[0]]
        shared = [sum(takewhile(bool, map(operator.eq, parts, _parts(str(f))))) for f in files]
        if files and shared.count(max(shared)) == 1:
            found[path] = files[shared.index(max(shared))]
    return found


def relink(document: Document, found: Mapping[str, Path]) -> None:
    """Replace each old path by its file throughout the scene, as one undo step."""
    world = document.world
    paths = {old: relative_path(file, document.folder) for old, file in found.items()}
    change = partial(map_paths, change=lambda path: paths.get(path, path))
    label = PurePosixPath(next(iter(paths))).name if len(paths) == 1 else f"{len(paths):,} files"
    with document.transaction(f"Relink {label}"):
        document.run(SetSettings(world, change(world.authored_settings)))
        document.run(SetLayers(world, change(world.authored_layers)))
        for name, store in list(world.stores.items()):
            rows = store.among(np.flatnonzero(world.part_level <= 0))
            old, new = store.authored[rows], rewritten(store.authored[rows], change)
            differs = np.fromiter(map(operator.is_not, old, new), bool, len(rows))
            if differs.any():
                ids = tuple(world.ids[rows[differs]].tolist())
                document.run(SetComponent(world, ids, name, new[differs]))


def _is_file(file: Path) -> bool:
    try:
        return file.is_file()
    except OSError:  # a name that is too long, or a folder that may not be read
        return False


def _parts(path: str) -> list[str]:
    """A path's parts in lower case, the file name first."""
    return path.replace("\\", "/").casefold().split("/")[::-1]
