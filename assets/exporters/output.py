"""The files of one export. They appear together or not at all, and never over the user's work."""

import filecmp
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path, PurePosixPath

from assets.atomic import keep_permissions, patiently, write_failure
from assets.exporters.job import Job
from assets.exporters.provenance import Provenance
from assets.files import identity, real_path
from assets.overwrite import check_overwrite
from assets.scratch import scratch_path
from render.scene import MultiplaneError, listed

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)


class OutputFolder:
    """The files of one export. They are written to a staging folder, and moved when all are."""

    def __init__(self, staging: Path, folder: Path) -> None:
        self._staging, self.folder = staging, folder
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


class _Destination:
    """Puts an export's files in its folder, as far as the rule for overwriting allows."""

    def __init__(self, job: Job, folder: Path, provenance: Provenance) -> None:
        self._job, self._folder, self._provenance = job, folder, provenance
        self._allowed: set[Path] = set()

    def check(
        self, targets: Iterable[Path], sources: Set[Path], staged: Mapping[Path, Path]
    ) -> None:
        def is_expendable(file: Path) -> bool:
            if file in self._allowed or self._provenance.is_unchanged(file):
                return True
            return file in staged and patiently(
                lambda: filecmp.cmp(file, staged[file], shallow=False), file
            )

        check_overwrite(targets, sources, self._may_replace, is_expendable)

    def commit(self, staged: Mapping[Path, Path], staging: Path) -> None:
        for parent in {target.parent for target in staged}:
            if not real_path(parent).is_relative_to(real_path(self._folder)):
                raise MultiplaneError(f"{parent}: this link leads out of the folder")
        targets, sources = [*staged, *self._provenance.own_files], self._job.sources()
        self.check(targets, sources, staged)
        stale = self._stale_files([*targets, *sources])
        *moves, last = self._provenance.moves(staged, staging)
        for file, target in (*moves, last):
            keep_permissions(target, file)
        # Old files step aside into the staging folder, so that a failure can put them back. All go
        # first, so one that is held open stops the export before any program sees a new file.
        replaced = filter(os.path.lexists, staged) if moves else ()
        with ExitStack() as undo:
            for number, file in enumerate([*stale, *replaced]):
                _move(file, staging / f"old {number}", file, undo)
            for file, target in moves:
                _make_folder(target.parent, undo)
                if os.path.lexists(target):  # only the record is still there
                    _move(target, staging / "old record", target, undo)
                _move(file, target, target, undo)
            patiently(lambda: last[0].replace(last[1]), last[1])
            undo.pop_all()
        for file in stale:
            for parent in file.relative_to(self._folder).parents[:-1]:
                _remove_if_empty(self._folder / parent)

    def _may_replace(self, files: list[Path]) -> bool:
        new = [file for file in files if file not in self._allowed]
        self._allowed.update(new)
        return not new or self._job.force or self._job.ask_to_replace(new)

    def _stale_files(self, in_use: Iterable[Path]) -> list[Path]:
        needed = set(map(identity, in_use))
        stale, kept = [], []
        for file in sorted(self._provenance.earlier_files()):
            if file.is_file() and identity(file) not in needed:
                if not file.is_symlink() and self._provenance.is_stale(file):
                    stale.append(file)
                else:
                    kept.append(file.relative_to(self._folder).as_posix())
        if kept:
            self._job.note(
                f"Warning: not a part of this export, but kept as your own work: {listed(kept)}."
            )
        return stale


@contextmanager
def output_to(
    job: Job, folder: Path, provenance: Provenance, expected: Sequence[str] = ()
) -> Iterator[OutputFolder]:
    """The files move into `folder` when the block ends well, and the stale ones there go.

    `expected` are names to check before a long export begins.
    """
    try:
        with ExitStack() as undo:
            _make_folder(folder, undo)
            destination = _Destination(job, folder, provenance)
            if expected:
                destination.check([folder / name for name in expected], job.sources(), {})
            with scratch_path(folder, "export") as staging:
                output = OutputFolder(staging / "new", folder)
                yield output
                staged = {folder / name: staging / "new" / name for name in output.names}
                destination.commit(staged, staging)
    except OSError as error:
        raise MultiplaneError(f"{folder}: cannot write there: {write_failure(error)}") from None


def _move(file: Path, to: Path, shown: Path, undo: ExitStack) -> None:
    patiently(lambda: file.replace(to), shown)
    undo.callback(patiently, lambda: to.replace(file), shown)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for missing in reversed(list(takewhile(lambda p: not p.exists(), (folder, *folder.parents)))):
        undo.callback(_remove_if_empty, missing)
    folder.mkdir(parents=True, exist_ok=True)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
