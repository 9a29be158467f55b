"""What every importer needs: paths, ids, a budget of cells and a report."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from assets import limits
from assets.files import locate, relative_path
from assets.layered.loading import Progress
from assets.readers import image_size
from render.scene import AssetError, Chunk, MultiplaneError, Scene, nearest
from render.scene.tiles import CHUNK, Cells


@dataclass(frozen=True)
class Imported:
    """The result of `import_file`: a scene that is not yet saved, and what the import left out."""

    scene: Scene
    report: tuple[str, ...] = ()
    """For the user, a line each: what was dropped, approximated or not found."""
    levels: tuple[str, ...] = ()
    """All levels of an LDtk project or a Tiled world, by the names that `import_file` takes."""
    level: str | None = None
    """The one that was imported."""
    level_id: str | None = None
    """A name for that level that outlasts renaming, where the format has one."""
    layer_ids: dict[str, str] = field(default_factory=dict)
    """Those that are made from names, by the source's own id for each layer."""


class UniqueNames:
    """Ids made from the source's names, so that importing again gives the same ones."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()
        self.by_source_id: dict[str, str] = {}

    def claim(self, name: str, source_id: int = 0) -> str:
        claimed = name
        while claimed in self._uses:
            self._uses[name] += 1
            claimed = f"{name}-{self._uses[name]}"
        self._uses[claimed] += 1
        if source_id > 0:
            self.by_source_id.setdefault(str(source_id), claimed)
        return claimed


class ImportJob:
    """The state of one import: its report, its ids, and the map cells decoded so far.

    It turns the source's paths into the scene's, and reads the headers of images for their sizes.
    """

    def __init__(self, file: Path, scene_folder: Path, level: str | None) -> None:
        self.file, self.level = file, level
        self.levels: list[str] = []
        self.level_id: str | None = None
        self.report: dict[str, None] = {}
        self.layer_ids, self.entity_ids = UniqueNames(), UniqueNames()
        self.progress: Progress = lambda _done, _total: None
        self._scene_folder = scene_folder
        self._paths: dict[tuple[Path, str], str] = {}
        self._sizes: dict[Path, tuple[int, int] | None] = {}
        self._cells = 0

    def note(self, line: str) -> None:
        self.report[line] = None

    def choose_level(self, levels: Collection[str], found: str) -> str:
        """Settles on the level that was asked for by its name, or else on the one `found`."""
        name = self.level if self.level is not None and self.level in levels else found
        if name not in levels:
            raise MultiplaneError(f'there is no level "{name}"{nearest(name, levels)}')
        self.levels, self.level = list(levels), name
        if others := [other for other in levels if other != name]:
            self.note(f'This is the level "{name}". The others are: {", ".join(others)}.')
        return name

    def path(self, folder: Path, path: str) -> str:
        """A path written in a document in `folder`, as the scene writes it."""
        if not path or "://" in path:
            return path
        if (folder, path) not in self._paths:
            self._paths[folder, path] = relative_path(locate(folder, path), self._scene_folder)
        return self._paths[folder, path]

    def image_size(self, folder: Path, path: str) -> tuple[int, int] | None:
        """An image that cannot be read is reported, and stays in the scene to be relinked."""
        if (file := locate(folder, path)) not in self._sizes:
            try:
                self._sizes[file] = image_size(file)
            except AssetError as error:
                self._sizes[file] = None
                self.note(f"Missing image: {error}")
        return self._sizes[file]

    def spend_cells(self, width: int, height: int) -> None:
        """Counts cells against the limit before they are decoded. A thin strip fills chunks too."""
        self._cells += max(width, CHUNK // 2) * max(height, CHUNK // 2)
        limits.check_limit(self._cells, limits.MAP_CELLS, "map cells")


def chunks_of(blocks: Iterable[tuple[int, int, Cells]]) -> tuple[Chunk, ...]:
    """From rectangles of cells, each with the column and row where it starts."""
    grids: dict[tuple[int, int], Cells] = {}
    for left, top, cells in blocks:
        height, width = cells.shape
        for y in range(top // CHUNK, (top + height - 1) // CHUNK + 1):
            for x in range(left // CHUNK, (left + width - 1) // CHUNK + 1):
                row, column = y * CHUNK - top, x * CHUNK - left
                part = cells[max(row, 0) : row + CHUNK, max(column, 0) : column + CHUNK]
                if part.any():
                    if (y, x) not in grids:
                        grids[y, x] = np.zeros((CHUNK, CHUNK), "<u4")
                    inside = grids[y, x][max(-row, 0) :, max(-column, 0) :]
                    inside[: part.shape[0], : part.shape[1]] = part
    return tuple(Chunk(x, y, zlib.compress(grids[y, x].tobytes(), 1)) for y, x in sorted(grids))
