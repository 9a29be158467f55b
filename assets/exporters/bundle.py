"""A folder with the scene and all that it uses."""

import os
import shutil
from itertools import accumulate
from pathlib import Path, PurePosixPath

from assets.exporters.job import Job
from assets.exporters.output import OutputFolder
from assets.files import locate, reading, require_file
from assets.paths import map_paths, path_uses
from assets.readers import sheet_files
from assets.scene_file import encode_scene
from render.scene import AssetError, EntityData
from render.scene.sprites import is_sheet

_OUTSIDE = "external"
_RESERVED = (_OUTSIDE, "scene.json")


def write(job: Job, output: OutputFolder) -> bytes:
    with job.engine():
        pass
    copier, names = _Copier(job, output), {}
    for path, kind in path_uses(job.scene):
        if kind == "file" and not job.assets.resolve(path).is_file():
            job.note(f"Dropped: a property names {path}, which is not a file.")
            continue
        with reading(job.file or "the scene"):
            names[path] = copier.copy(path, kind)
        if kind in ("script", "file"):
            job.note(f"Warning: {path} is copied, but not the files that it may need itself.")
    if any(_uses_installed_font(layer.entities) for layer in job.scene.layers):
        job.note("Warning: text with no fontFile takes its font from the machine that draws it.")
    return encode_scene(map_paths(job.scene, lambda path: names.get(path, path)))


class _Copier:
    """Sheets and bitmap fonts are copied as they are, so their pages must stay where they were."""

    def __init__(self, job: Job, output: OutputFolder) -> None:
        self._job, self._output = job, output
        self._folders: dict[Path, str] = {}
        self._copied: dict[str, Path] = {}

    def copy(self, path: str, kind: str) -> str:
        """Returns the file's path in the bundle."""
        written = locate("", path)
        family = [written, *(locate("", page) for page in self._pages(path, kind))]
        folder, lead = self._place(written, family[1:])
        names = []
        for member in family:
            name = PurePosixPath(folder, lead, member.relative_to(written.parent).as_posix())
            names.append(Path(os.path.normpath(name)).as_posix())
            self._copy_file(self._job.folder / member, names[-1])
        return names[0]

    def _pages(self, path: str, kind: str) -> list[str]:
        assets = self._job.assets
        if kind == "bitmapFont":
            return list(assets.bitmap_font(path).pages.values())
        if kind == "image" and is_sheet(path):
            images = dict.fromkeys(frame.image for frame in assets.sheet(path).frames.values())
            return [*images, *sheet_files(assets.resolve(path), path)]
        return []

    def _place(self, file: Path, pages: list[Path]) -> tuple[str, str]:
        """A folder of the bundle, and the way from there to the file's folder."""
        rise = 0
        for page in pages:
            if page.is_absolute() != file.is_absolute() or not page.is_relative_to(file.parent):
                raise AssetError(f"{file}: it names {page} absolutely, so it cannot be moved")
            steps = (1 if part == ".." else -1 for part in page.relative_to(file.parent).parts)
            rise = max(rise, *accumulate(steps))
        inside = not file.is_absolute() and ".." not in file.parts and rise < len(file.parts)
        if inside and all(each.parts[0].casefold() not in _RESERVED for each in (file, *pages)):
            return "", file.parent.as_posix()
        parts = Path(os.path.realpath(self._job.folder / file.parent)).parts
        root = Path(*parts[: max(len(parts) - rise, 1)])
        if root not in self._folders:
            self._folders[root] = self._output.unique(_OUTSIDE, root.name, "")
        return self._folders[root], "/".join(parts[len(root.parts) :])

    def _copy_file(self, source: Path, name: str) -> None:
        if name not in self._copied:
            require_file(source)
            self._copied[name] = source
            self._job.progress(len(self._copied), 0)
            shutil.copyfile(source, self._output.path(name))
            if name.startswith(f"{_OUTSIDE}/"):
                self._job.note(f"Moved: {os.path.normpath(source)} is {name} in the bundle.")
        elif not source.samefile(self._copied[name]):
            raise AssetError(f"{source} and {self._copied[name]} would both be {name}")


def _uses_installed_font(entities: tuple[EntityData, ...]) -> bool:
    return any(
        ((text := entity.components.get("text")) and not text.font_file)
        or _uses_installed_font(entity.children)
        for entity in entities
    )
