"""Finding and reading the user's files, with errors that say what to fix."""

import json
import os
import posixpath
import re
import stat
import unicodedata
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from urllib.parse import quote, unquote

from assets import limits
from render.scene import AssetError, MultiplaneError

StrPath = str | os.PathLike[str]
Stamp = tuple[int, ...] | None
_ON_READ: ContextVar[Callable[[Path], object] | None] = ContextVar("on_read", default=None)
_UNOPENED = Path("/<network share>").absolute()
"""No such folder exists. It stands in for the shares that are not to be touched."""
_SHARE = re.compile(
    r"(?://[?.]/|/\?\?/)(?:[a-z]:|(?:unc/)?([^/]*/?[^/]*))"  # Windows' long and device paths
    r"|//([^/]*/?[^/]*)"
    r"|/((?:net|network/servers)/[^/]+)"  # mounted on first use
)


def locate(folder: StrPath, path: str) -> Path:
    """The file that a document in `folder` means by `path`, which may have backslashes.

    Merely looking at a network share can hand its host the user's login. So a path on any share
    but the document's own gives a file that does not exist, which `relative_path` names as it was.
    """
    file = Path(folder, _slashed(path))
    if (shares := _shares(file)) and not shares <= _shares(folder) | _shares(real_path(folder)):
        return _UNOPENED / quote(_slashed(path), safe="")
    return file


def beside(document: str, path: str) -> str:
    """A path written in `document`, as seen from where `document` itself is named."""
    return (Path(_slashed(document)).parent / _slashed(path)).as_posix()


def real_path(file: StrPath) -> Path:
    """Absolute and free of links, as far as it exists."""
    try:
        return Path(os.path.realpath(file))
    except ValueError:  # a NUL in the name
        return Path(file).absolute()


def identity(file: StrPath) -> Hashable:
    """Equal for all names of one file: through links, and in any letter case that finds it."""
    with suppress(OSError, ValueError):
        if (status := Path(file).stat()).st_ino:  # some network disks have none
            return status.st_dev, status.st_ino
    return real_path(file)


def stamp_of(file: Path) -> Stamp:
    """It changes whenever the file is written or replaced. None if there is no such file."""
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def relative_path(file: StrPath, folder: StrPath) -> str:
    """How a document in `folder` names `file`. Links are kept where they still lead there."""
    if Path(file).parent == _UNOPENED:
        return unquote(Path(file).name)
    target = real_path(file)
    try:
        plain = os.path.relpath(file, folder)
        # The system takes `..` from where a linked folder really is, not from its name.
        if real_path(Path(folder, plain)) != target:
            plain = os.path.relpath(target, real_path(folder))
    except ValueError:  # on another drive, whose real path may be that of a share
        return Path(file).absolute().as_posix()
    return Path(plain).as_posix()


def require_file(file: Path, limit: int | None = None) -> None:
    """Raises `AssetError` unless this is an ordinary file of at most `limit` bytes."""
    if on_read := _ON_READ.get():
        on_read(file)
    if file.parent == _UNOPENED:
        raise AssetError(
            f"{unquote(file.name)}: a network share is not opened for a file that lies elsewhere; "
            "copy what is needed, or reach it through a drive letter or a mounted folder"
        )
    try:
        status = file.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        twin = _spelled_otherwise(file)
        hint = f"; the file on disk is {twin}, and letter case matters" if twin else ""
        raise AssetError(f"{file}: no such file{hint}") from None
    except OSError as error:
        raise AssetError(f"{file}: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
        raise AssetError(f"{file}: this is {kind}, not a file")
    if limit is not None and status.st_size > limit:
        raise AssetError(f"{file}: larger than the limit of {limit // limits.MEGABYTE} MB")


@contextmanager
def noting_reads(note: Callable[[Path], object]) -> Iterator[None]:
    """Calls `note` just before this thread reads a file, or finds it missing."""
    token = _ON_READ.set(note)
    try:
        yield
    finally:
        _ON_READ.reset(token)


def read_bytes(file: Path, limit: int = limits.FILE_BYTES) -> bytes:
    require_file(file, limit)
    try:
        return file.read_bytes()
    except OSError as error:
        raise AssetError(f"{file}: {error.strerror}") from None


def as_text(data: bytes, errors: str = "strict") -> str:
    return data.decode(json.detect_encoding(data), errors)


def read_text(file: Path, limit: int = limits.TEXT_BYTES) -> str:
    """For formats that state no encoding, where a stray byte is in a comment or a title.

    Lines end in `\\n`, however they were saved.
    """
    return as_text(read_bytes(file, limit), "replace").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Puts the file, or a place in it, before the message of whatever is wrong inside."""
    try:
        yield
    except (MultiplaneError, ValueError, OverflowError) as error:
        message = str(error)
        named = message.startswith(f"{place}:")
        raise AssetError(message if named else f"{place}: {message}") from None
    except RecursionError:
        raise AssetError(f"{place}: it is nested too deeply") from None


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _shares(file: StrPath) -> set[str]:
    """As it is written and as it is normalised, since systems differ on where `..` stops."""
    written = Path(file).absolute().as_posix().casefold()
    found = map(_SHARE.match, (written, posixpath.normpath(written)))
    return {share[share.lastindex] for share in found if share and share.lastindex}


def _spelled_otherwise(file: Path) -> Path | None:
    def folded(name: str) -> str:
        return unicodedata.normalize("NFC", name).casefold()

    found = Path()
    with suppress(OSError, ValueError, StopIteration):
        for part in file.parts:
            if (found / part).exists():
                found /= part
            else:
                found = next(p for p in sorted(found.iterdir()) if folded(p.name) == folded(part))
        return found
    return None
