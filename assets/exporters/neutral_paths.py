"""Keeps the names of the user's folders out of exports."""

import dataclasses
import os
import posixpath
from itertools import count
from pathlib import Path, PureWindowsPath

from assets.exporters.job import Job
from assets.files import locate, relative_path
from assets.library import AssetLibrary
from assets.paths import map_paths

OUTSIDE = "external"
GAME_FILES = ("script", "file")
"""The kinds of path that the scene does not draw, but hands on to a game."""


def with_neutral_paths(job: Job) -> Job:
    """The same job, whose scene names each outside folder as `external/N`. It shares the report.

    A relative path to a game's file nearby stays as it is, since the game may look for it.
    """
    uses, folder = job.path_uses(), job.assets.folder
    own = {"/".join(_normal(path).casefold().split("/")[:2]) for path, _ in uses}
    free = (alias for n in count(1) if (alias := f"{OUTSIDE}/{n}") not in own)
    aliases: dict[str, str] = {}
    changed = {}
    for path, kind in uses:
        if is_machine_path(path, folder) or (leads_out(path) and kind not in GAME_FILES):
            changed[path] = relative_path(locate(folder, path), folder)
            if leads_out(changed[path]):
                parent, name = posixpath.split(path.replace("\\", "/"))
                if parent not in aliases:
                    aliases[parent] = next(free)
                changed[path] = f"{aliases[parent]}/{name}"
            if kind in GAME_FILES:
                job.note(f"Approximated: a path of this machine is written as {changed[path]}.")
    if not changed:
        return job
    scene = map_paths(job.scene, lambda path: changed.get(path, path))
    neutral = dataclasses.replace(job, scene=scene)
    neutral.assets = _AliasedLibrary(folder, {alias: real for real, alias in aliases.items()})
    return neutral


def leads_out(path: str) -> bool:
    """Whether, as it is written, it leaves the folder that it is relative to."""
    return bool(PureWindowsPath(path).anchor) or _normal(path).split("/")[0] == ".."


def is_machine_path(path: str, folder: Path) -> bool:
    """Whether it is absolute, or climbs so far that it may spell out a user's home."""
    if PureWindowsPath(path).anchor:
        return True
    climb = _normal(path).split("/").count("..")
    return climb > 0 and Path(os.path.normpath(folder / ("../" * climb))) in Path.home().parents


def _normal(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


class _AliasedLibrary(AssetLibrary):
    """Finds the files of `external/N` in the folder that it stands for."""

    def __init__(self, folder: Path, real_folders: dict[str, str]) -> None:
        super().__init__(folder)
        self._real_folders = real_folders

    def resolve(self, path: str) -> Path:
        parts = path.split("/")
        if (real := self._real_folders.get("/".join(parts[:2]))) is not None:
            path = posixpath.join(real, *parts[2:])
        return super().resolve(path)
