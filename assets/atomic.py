"""Writing a file so that it is always whole: the old one, or the new one."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from assets.files import StrPath, real_path
from assets.scratch import scratch_path
from render.scene import MultiplaneError

T = TypeVar("T")
RETRY_PAUSES_S = (0.01, 0.05, 0.15, 0.3, 0.5, 1.0)
_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EROFS: "the disk is read-only",
    errno.EACCES: "the file or its folder is read-only",
    errno.EEXIST: "a file stands where a folder is needed",
    errno.ENOTDIR: "a file stands where a folder is needed",
}


def write_failure(error: OSError) -> str:
    """Why the system refused a write, in the user's words."""
    return _CAUSES.get(error.errno or 0, error.strerror or str(error))


def patiently(action: Callable[[], T], file: StrPath) -> T:
    """Retries while another program holds `file`, as virus scanners and viewers do on Windows."""
    for pause in (*RETRY_PAUSES_S, 0):
        try:
            return action()
        except OSError as error:
            if error.errno not in (errno.EACCES, errno.EBUSY):
                raise
        time.sleep(pause)
    raise MultiplaneError(
        f"{file}: cannot replace it: another program has it open, or it is protected"
    )


def keep_permissions(old: Path, new: Path) -> None:
    with suppress(OSError):  # there may be no old file, and some disks have no permissions
        shutil.copymode(old, new)


@contextmanager
def atomic_file(path: StrPath) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` only if the block ends well.

    Folders are made as needed, links are followed, and an old file's permissions are kept.
    A failure of the disk is raised as `MultiplaneError`.
    """
    target = real_path(path)
    try:
        replaces = target.exists()
        if replaces and not target.is_file():
            raise MultiplaneError(f"{path}: cannot write it: it is a folder or a device")
        if replaces and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_path(target.parent, target.name) as temporary:
            with temporary.open("x+b") as stream:
                keep_permissions(target, temporary)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            patiently(lambda: temporary.replace(target), path)
    except OSError as error:
        raise MultiplaneError(f"{path}: cannot write it: {write_failure(error)}") from None


def write_atomic(path: StrPath, data: bytes) -> None:
    with atomic_file(Path(path)) as stream:
        stream.write(data)
