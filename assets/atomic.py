"""Writing a file so that it is always whole: the old one, or the new one."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from assets.files import StrPath, real_path
from render.scene import MultiplaneError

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


@contextmanager
def atomic_file(path: StrPath) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` only if the block ends well.

    Folders are made as needed, links are followed, and an old file's permissions are kept.
    A failure of the disk is raised as `MultiplaneError`.
    """
    target = real_path(path)
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.tmp")
    try:
        replaces = target.exists()
        if replaces and not target.is_file():
            raise MultiplaneError(f"{path}: cannot write it: it is a folder or a device")
        if replaces and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        target.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("x+b") as stream:
            if replaces:
                with suppress(OSError):  # some disks have no permissions to keep
                    shutil.copymode(target, temporary)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary.replace(target)
    except OSError as error:
        raise MultiplaneError(f"{path}: cannot write it: {write_failure(error)}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_atomic(path: StrPath, data: bytes) -> None:
    with atomic_file(Path(path)) as stream:
        stream.write(data)
