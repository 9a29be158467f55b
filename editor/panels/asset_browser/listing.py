"""What a folder, a sheet or a search holds. It only reads files, so it runs on any thread."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, product
from pathlib import Path
from typing import Literal, NamedTuple

from assets import readers
from assets.importers import IMPORT_SUFFIXES
from editor.drops import DraggedAsset
from editor.widgets.pickers import cell_starts
from render.scene import Grid
from render.scene.media import SOUND_SUFFIXES, VIDEO_SUFFIXES
from render.scene.models import MODEL_SUFFIXES
from render.scene.sources import SheetFrame

MAX_LISTED = 20_000
MAX_SEARCHED = 200_000
_DIGITS = re.compile(r"\d+")
AssetKind = Literal[
    "folder", "image", "sheet", "frame", "model", "font", "lut", "scene", "video", "sound"
]
_KINDS: dict[str, AssetKind] = {
    **dict.fromkeys(IMPORT_SUFFIXES, "scene"),
    **dict.fromkeys(MODEL_SUFFIXES, "model"),
    **dict.fromkeys(readers.SHEET_SUFFIXES, "sheet"),
    **dict.fromkeys(readers.IMAGE_SUFFIXES, "image"),
    **dict.fromkeys((*readers.FONT_SUFFIXES, ".fnt"), "font"),
    **dict.fromkeys(VIDEO_SUFFIXES, "video"),
    **dict.fromkeys(SOUND_SUFFIXES, "sound"),
    ".cube": "lut",
}


class BrowserLocation(NamedTuple):
    """What the browser lists: a folder, a sheet, or an image with the grid that cuts it."""

    path: Path
    grid: Grid | None = None


class AssetItem(NamedTuple):
    """One entry of the browser: a folder, a file, or a frame of a sheet."""

    kind: AssetKind
    name: str
    file: Path
    stamp: tuple[int, int] = (0, 0)
    """Changes with the file, and so tells thumbnails apart."""
    frame: SheetFrame | None = None
    grid: Grid | None = None
    title: str = ""
    """For a file: as little of its path as tells it from the others listed."""

    @property
    def is_prefab(self) -> bool:
        return self.kind == "scene" and self.name.lower().endswith(".scene.json")

    @property
    def dragged(self) -> DraggedAsset:
        return DraggedAsset(str(self.file), self.name if self.frame else None, self.grid)


def items_in(place: BrowserLocation, search: str = "") -> list[AssetItem]:
    """A search looks through the folders below too. Raises `AssetError` for a bad sheet."""
    search = search.strip().casefold()
    if not place.path.is_dir():
        frames = (item for item in _frames(place) if search in item.name.casefold())
        return list(islice(frames, MAX_LISTED))
    entries = files_below(place.path) if search else _entries(place.path)
    named = (entry for entry in entries if search in entry.name.casefold())
    found = sorted(islice(filter(None, map(_found, named)), MAX_LISTED), key=_natural)
    parent = cache(Path)
    return [
        AssetItem(kind, name, parent(folder) / name, stamp, title=title)
        for (kind, name, folder, stamp), title in zip(found, _titles(found), strict=True)
    ]


class _Found(NamedTuple):
    """In strings, since a `Path` is slow to take apart."""

    kind: AssetKind
    name: str
    folder: str
    stamp: tuple[int, int] = (0, 0)


def _titles(found: list[_Found]) -> list[str]:
    titles = ["" if each.kind == "folder" else _stem(each.name) for each in found]
    namesakes: dict[str, list[int]] = defaultdict(list)
    for at, title in enumerate(titles):
        if title:
            namesakes[title.casefold()].append(at)
    for alike in (each for each in namesakes.values() if len(each) > 1):
        folders = Counter(found[at].folder for at in alike)
        shared = os.path.commonpath(list(folders))
        for at in alike:
            _, name, folder, _ = found[at]
            between = Path(folder).relative_to(shared).parts
            titles[at] = "/".join([*between, name if folders[folder] > 1 else titles[at]])
    return titles


def _stem(name: str) -> str:
    return name.rpartition(".")[0].removesuffix(".scene")


def files_below(folder: Path) -> Iterator[os.DirEntry[str]]:
    """Nearest first. Hidden folders, and links to folders, are not entered."""
    folders, count = [folder], 0
    for current in folders:
        for entry in _entries(current):
            if (count := count + 1) > MAX_SEARCHED:
                return
            if entry.is_dir(follow_symlinks=False):
                folders.append(Path(entry))
            else:
                yield entry


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        return [entry for entry in entries if not entry.name.startswith((".", "__pycache__"))]
    return []


def _found(entry: os.DirEntry[str]) -> _Found | None:
    name, folder = entry.name, entry.path.removesuffix(entry.name)
    _, dot, suffix = (lower := name.lower()).rpartition(".")
    kind = "scene" if lower.endswith(".scene.json") else _KINDS.get(dot + suffix)
    with suppress(OSError):
        if entry.is_dir():
            return _Found("folder", name, folder)
        if kind and entry.is_file():
            return _Found(kind, name, folder, _stamp(entry.stat()))
    return None


def _frames(place: BrowserLocation) -> Iterator[AssetItem]:
    file, grid = place
    if grid is None:
        frames = readers.read_sheet(file).frames
        stamps = {image: stamp_of(Path(image)) for image in {f.image for f in frames.values()}}
        for name, frame in frames.items():
            yield AssetItem("frame", name, file, stamps[frame.image], frame)
        return
    (xs, ys), stamp = cell_starts(file, grid), stamp_of(file)
    for index, (y, x) in enumerate(islice(product(ys, xs), MAX_LISTED)):
        frame = SheetFrame(str(file), (x, y, *grid.cell), grid.cell)
        yield AssetItem("frame", str(index), file, stamp, frame, grid)


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_mtime_ns, status.st_size


def stamp_of(file: Path) -> tuple[int, int]:
    with suppress(OSError, ValueError):
        return _stamp(file.stat())
    return 0, 0


def _natural(item: _Found) -> tuple[bool, str]:
    """Folders first, and tree2 before tree10."""
    padded = _DIGITS.sub(lambda digits: digits[0].zfill(12), item.name.casefold())
    return item.kind != "folder", padded
