"""How an export tells the files that an earlier one wrote from the user's own."""

import hashlib
import json
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import partial
from pathlib import Path
from typing import Literal, Protocol

import msgspec

from assets.atomic import patiently
from assets.exporters.seal import seal, sealed_series, series_tag
from assets.files import identity, locate, real_path
from assets.json_input import read_json
from render.scene import MultiplaneError

RECORD = "multiplane-export.json"
FRAME_NUMBER = re.compile(r"%(0\d)?d")
_UNFINISHED = "unfinished"
Move = tuple[Path, Path]


class Provenance(Protocol):
    """What is known of the files in an export's folder."""

    own_files: tuple[Path, ...]
    """Those that it writes itself."""

    def is_unchanged(self, file: Path) -> bool:
        """Whether an export wrote it, and nobody has changed it since."""

    def earlier_files(self) -> list[Path]:
        """Those that may be left from the last run of this export."""

    def is_stale(self, file: Path) -> bool:
        """Whether one of those really is, and is unchanged."""

    def moves(self, staged: Mapping[Path, Path], staging: Path) -> list[Move]:
        """Marks the files, given by their target, and returns each (from, to) in order."""


class SealedPictures:
    """The provenance of pictures, which each carry a seal. `file` may be a numbered pattern."""

    own_files: tuple[Path, ...] = ()

    def __init__(self, file: Path, numbered: bool) -> None:
        self._file, self._numbered = file, numbered
        self._series = series_tag(file.name if numbered else "")

    def is_unchanged(self, file: Path) -> bool:
        return patiently(lambda: sealed_series(file), file) is not None

    def earlier_files(self) -> list[Path]:
        if not self._numbered:
            return []
        before, _, after = FRAME_NUMBER.split(self._file.name, maxsplit=1)
        frame = re.compile(rf"{re.escape(before)}\d+{re.escape(after)}", re.IGNORECASE)
        return [file for file in self._file.parent.iterdir() if frame.fullmatch(file.name)]

    def is_stale(self, file: Path) -> bool:
        return patiently(lambda: sealed_series(file), file) == self._series

    def moves(self, staged: Mapping[Path, Path], staging: Path) -> list[Move]:
        for target, file in staged.items():
            patiently(partial(seal, file, self._series), target)
        return [(file, target) for target, file in staged.items()]


class _Record(msgspec.Struct):
    format: Literal["multiplane-export"]
    exports: dict[str, dict[str, str]]
    """For each kind of export into the folder, the SHA-256 of its files by their paths."""


class RecordedFolder:
    """The provenance of a folder export, from the record that lies in the folder."""

    def __init__(self, folder: Path, kind: str) -> None:
        self._folder, self._kind, self._file = folder, kind, folder / RECORD
        self.own_files: tuple[Path, ...] = (self._file,)
        self._exports: dict[str, dict[str, str]] = {}
        self._checksums: dict[Hashable, set[str]] = defaultdict(set)
        if not os.path.isfile(self._file):  # noqa: PTH113
            return
        # This waits for a record that is held open, which would else pass for a damaged one.
        own_checksum = _checksum(self._file)
        try:
            self._exports = read_json(self._file, _Record).exports
        except (MultiplaneError, RecursionError):
            return
        self._checksums[identity(self._file)].add(own_checksum)
        for each in self._exports:
            for file, checksum in self._files_of(each).items():
                self._checksums[identity(file)].add(checksum)

    def is_unchanged(self, file: Path) -> bool:
        known = self._checksums.get(identity(file))
        return known is not None and _checksum(file) in known

    def is_stale(self, file: Path) -> bool:
        return self.is_unchanged(file)

    def earlier_files(self) -> list[Path]:
        others = self._exports.keys() - {self._kind, _UNFINISHED}
        needed = {identity(file) for kind in others for file in self._files_of(kind)}
        own = self._files_of(self._kind) | self._files_of(_UNFINISHED)
        return [file for file in own if identity(file) not in needed]

    def moves(self, staged: Mapping[Path, Path], staging: Path) -> list[Move]:
        new = {
            target.relative_to(self._folder).as_posix(): _checksum(file)
            for target, file in staged.items()
        }
        others = {kind: files for kind, files in self._exports.items() if kind != _UNFINISHED}
        # If the export is killed between the two records, its old and new files are both known.
        first = self._write(staging / "first", self._exports | {_UNFINISHED: new})
        last = self._write(staging / "last", others | {self._kind: new})
        return [first, *((file, target) for target, file in staged.items()), last]

    def _files_of(self, kind: str) -> dict[Path, str]:
        """A record may come from anyone, so it speaks only for what is in its folder."""
        root = real_path(self._folder)
        named = {locate(self._folder, name): x for name, x in self._exports.get(kind, {}).items()}
        return {file: x for file, x in named.items() if real_path(file).is_relative_to(root)}

    def _write(self, file: Path, exports: dict[str, dict[str, str]]) -> Move:
        text = json.dumps(msgspec.to_builtins(_Record("multiplane-export", exports)), indent=1)
        file.write_bytes(f"{text}\n".encode())
        return file, self._file


def _checksum(file: Path) -> str:
    """Git changes the line endings of text files, which is no work of the user's."""
    data = patiently(file.read_bytes, file)
    return hashlib.sha256(data if b"\0" in data else data.replace(b"\r\n", b"\n")).hexdigest()
