"""A folder with the scene and all that it uses."""

import os
import posixpath
import shutil
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from assets.exporters.drawn_files import all_entities, drawn_paths, is_picture, without_art
from assets.exporters.job import Job
from assets.exporters.neutral_paths import GAME_FILES, OUTSIDE, is_machine_path, leads_out
from assets.exporters.output import OutputFolder
from assets.exporters.provenance import RECORD
from assets.files import beside, identity, reading, real_path, relative_path, require_file
from assets.paths import map_paths
from assets.readers import sheet_files
from assets.readers.local_imports import imported_files
from assets.scene_file import encode_scene
from render.scene import AssetError
from render.scene.sprites import is_sheet


class _File(NamedTuple):
    path: str
    """As the scene would name it."""
    source: Path
    is_drawn: bool


def write(job: Job, output: OutputFolder) -> bytes:
    drawn, uses = drawn_paths(job), job.path_uses()
    families: dict[str, list[_File]] = {}
    with reading(job.file or "the scene"):
        for path, kind in uses:
            families.setdefault(path, []).extend(_family(job, path, kind, path in drawn))
    withheld = _withheld(job, [file for family in families.values() for file in family])
    layout, copied = _Layout(), set()
    names: dict[str, str] = {}
    for number, (path, family) in enumerate(families.items()):
        job.progress(number, len(families))
        if not family:
            names[path] = f"{OUTSIDE}/{PureWindowsPath(path).name}" if leads_out(path) else path
            job.note(f"Dropped: a property names {names[path]}, which is not a file.")
            continue
        for name, file in zip(layout.place(family), family, strict=True):
            names.setdefault(path, name)
            if file.source not in withheld and name not in copied:
                copied.add(name)
                shutil.copyfile(file.source, output.path(name))
                if not is_inside(job, file.source):
                    job.note(f"Moved: {_shown(job, file.source)} is {name} in the bundle.")
    texts = (each.components.get("text") for each in all_entities(job.scene))
    if any(text and not text.font_file for text in texts):
        job.note("Warning: text with no fontFile takes its font from the machine that draws it.")
    for path in (path for path, kind in uses if kind == "file" and names[path] in copied):
        job.note(f"Warning: {names[path]} is copied, but not the files that it may need itself.")
    lacking = {
        path
        for path, kind in uses
        if kind not in GAME_FILES and path not in drawn and families[path][0].source in withheld
    }
    if lacking:
        job.note("Dropped: the hidden components and filters that need art which is left out.")
    scene = without_art(job.scene, lacking)
    if scene.source:  # the link travels, but neither its file nor the way to it
        path = scene.source.file
        names.setdefault(path, PureWindowsPath(path).name if leads_out(path) else path)
    return encode_scene(map_paths(scene, lambda path: names[path]))


def _family(job: Job, path: str, kind: str, is_drawn: bool) -> list[_File]:
    """The file, and then those that it names itself: its pages, or the modules that it imports."""
    assets, file = job.assets, job.assets.resolve(path)
    if kind == "file" and not os.path.isfile(file):  # noqa: PTH113
        return []
    pages, others = [], []
    if kind == "bitmapFont":
        pages = list(assets.bitmap_font(path).pages.values())
    elif kind == "image" and is_sheet(path):
        pages = list(dict.fromkeys(frame.image for frame in assets.sheet(path).frames.values()))
        others = sheet_files(file, path)
    elif kind == "model":
        model = assets.model(path)
        pages = [beside(path, each) for each in model.image_files]
        others = [beside(path, each) for each in model.buffer_files]
    elif kind == "script":
        others = [beside(path, relative_path(each, file.parent)) for each in imported_files(file)]
    family = [_File(each, assets.resolve(each), is_drawn) for each in (path, *others)]
    family += [
        _File(each, assets.resolve(each), is_drawn and is_picture(job, each)) for each in pages
    ]
    for member in family:
        require_file(member.source)
        if PureWindowsPath(member.path).anchor:
            raise AssetError(f"{file}: it names {member.path} absolutely, so it cannot be moved")
    return family


def _withheld(job: Job, files: list[_File]) -> set[Path]:
    """The files that may be private, unless the user lets them in."""
    doubtful = {file.source for file in files} - {file.source for file in files if file.is_drawn}
    private = {source for source in doubtful if not is_inside(job, source)}
    if not private or job.include_outside or job.ask_to_include(sorted({*map(real_path, private)})):
        return set()
    for source in sorted(private):
        job.note(
            f"Dropped: {_shown(job, source)} is not a file of the scene's folder, nor art that it "
            "draws; --include-outside copies it."
        )
    return private


def is_inside(job: Job, file: Path) -> bool:
    """Hidden files, and those of a whole home folder, are no part of a project."""
    folder, file = real_path(job.folder), real_path(file)
    if not file.is_relative_to(folder) or real_path(Path.home()).is_relative_to(folder):
        return False
    return not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _shown(job: Job, file: Path) -> str:
    folder = real_path(job.folder)
    path = relative_path(real_path(file), folder)
    return f"…/{posixpath.basename(path)}" if is_machine_path(path, folder) else path


class _Layout:
    """Gives each file its path in the bundle: the scene's own, where that is free."""

    def __init__(self) -> None:
        self._holders: dict[str, tuple[str, object]] = dict.fromkeys(
            ("scene.json", RECORD), ("", 0)
        )
        """By folded name, since the bundle may go to a system that ignores case."""
        self._folders: set[str] = set()

    def place(self, family: list[_File]) -> list[str]:
        """Sheets, fonts and scripts are copied as they are, so a family keeps its shape."""
        paths = [file.path.replace("\\", "/") for file in family]
        names = list(map(posixpath.normpath, paths))
        if not self._fits(names, family):
            start = len(Path(paths[0]).parent.parts)
            tails = [posixpath.normpath("/".join(Path(path).parts[start:])) for path in paths]
            rise = max(tail.split("/").count("..") for tail in tails)
            root = next(name for n in count(1) if (name := f"{OUTSIDE}/{n}") not in self._folders)
            names = [posixpath.normpath(f"{root}/{'_/' * rise}{tail}") for tail in tails]
        for name, file in zip(names, family, strict=True):
            self._holders[name.casefold()] = name, identity(file.source)
            self._folders.add("/".join(name.casefold().split("/")[:2]))
        return names

    def _fits(self, names: list[str], family: list[_File]) -> bool:
        wanted = [(name, identity(file.source)) for name, file in zip(names, family, strict=True)]
        is_free = all(self._holders.get(each[0].casefold(), each) == each for each in wanted)
        return is_free and not any(map(leads_out, names))
