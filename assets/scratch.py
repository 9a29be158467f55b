"""Hidden places to write in, which a later write removes if their process was killed."""

import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_LOCK = ".multiplane-lock"


@contextmanager
def scratch_path(folder: Path, hint: str) -> Iterator[Path]:
    """A free name in `folder`, for a file or a folder that is removed when the block ends.

    Unlike with `tempfile`, what is made there has the permissions of any new file in `folder`.
    A locked file beside it shows that its process still runs.
    """
    _sweep(folder)
    while True:
        lock = folder / f".{hint[:40]}.{secrets.token_hex(4)}{_LOCK}"
        stream = lock.open("xb")
        try:
            with suppress(OSError):  # a disk without locks is never swept either
                _take(stream, wait=True)
            if lock.exists():  # else another process swept it just before we had the lock
                yield lock.with_suffix(".tmp")
                return
        finally:
            stream.close()
            with suppress(OSError):
                _remove(lock)


def _sweep(folder: Path) -> None:
    for lock in folder.glob(f".*{_LOCK}"):
        with suppress(OSError):
            if sys.platform == "win32":
                lock.rename(lock)  # refused while it is open
                _remove(lock)
            else:
                with lock.open("r+b") as stream:
                    _take(stream, wait=False)
                    _remove(lock)


def _take(lock: BinaryIO, wait: bool) -> None:
    if sys.platform != "win32":  # there, having it open is the lock
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def _remove(lock: Path) -> None:
    scratch = lock.with_suffix(".tmp")
    if scratch.is_dir():
        shutil.rmtree(scratch)
    else:
        scratch.unlink(missing_ok=True)
    lock.unlink()
