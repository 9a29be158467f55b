"""The files of one export. They appear together or not at all, and never in place of a source."""

import os
import re
from collections.abc import Callable, Iterator, Set
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from assets.atomic import write_failure
from assets.files import real_path
from render.scene import MultiplaneError

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)


class OutputFolder:
    """The files of one export. They are written to a staging folder until `commit` moves them."""

    def __init__(self, staging: Path) -> None:
        self._staging = staging
        self.names: list[str] = []
        """In the order in which they are put in place, so write the main file last."""
        self._taken: set[str] = set()

    def unique(self, folder: str, preferred: str, suffix: str) -> str:
        """A free name that resembles `preferred`, and is safe on any system and in a URL."""
        stem = re.sub(r"[^\w-]+", "-", preferred).strip("-")[:48] or "unnamed"
        stem += "_" * bool(_DEVICES.match(stem))
        name, number = f"{folder}/{stem}{suffix}", 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{folder}/{stem}-{number}{suffix}"
        self._taken.add(name.casefold())
        return name

    def path(self, name: str) -> Path:
        """Where to write the file for now."""
        parts = PurePosixPath(name).parts
        if ".." in parts or PurePosixPath(name).is_absolute():
            raise MultiplaneError(f"{name}: it would lie outside the export's folder")
        self.names.append(name)
        file = self._staging.joinpath(*parts)
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def write(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)

    def commit(self, folder: Path, sources: Set[Path]) -> None:
        for name in self.names:
            target = folder / name
            if real_path(target) in sources:
                raise MultiplaneError(f"{target}: it would replace the scene, or a file of it")
            if not real_path(target.parent).is_relative_to(real_path(folder)):
                raise MultiplaneError(f"{target.parent}: this link leads out of the folder")
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise MultiplaneError(f"{target}: cannot write it: it is read-only, or a folder")
        for parent in {(folder / name).parent for name in self.names}:
            parent.mkdir(parents=True, exist_ok=True)
        for name in self.names:
            (self._staging / name).replace(folder / name)


@contextmanager
def output_to(folder: Path, sources: Callable[[], Set[Path]]) -> Iterator[OutputFolder]:
    """The files move into `folder` when the block ends well. Other files there stay."""
    with _writing(folder), ExitStack() as undo:
        for missing in reversed([p for p in (folder, *folder.parents) if not p.exists()]):
            undo.callback(_remove_if_empty, missing)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=folder) as staging:
            output = OutputFolder(Path(staging))
            yield output
            output.commit(folder, sources())


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MultiplaneError(f"{folder}: cannot write there: {write_failure(error)}") from None


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
