"""Reads a layered file once, however many of its layers are asked for."""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from assets.files import Stamp, read_bytes, real_path, require_file, stamp_of
from assets.layered import limits
from assets.layered.arranging import arrange
from assets.layered.baking import bake
from assets.layered.model import Document
from assets.readers.signatures import refuse_foreign
from render.scene import AssetError, MultiplaneError

Progress = Callable[[int, int], None]
"""Told the steps done, and how many there are. It may raise, to cancel."""
KEPT_S = 20
"""How long an unused document is kept: enough for a scene to ask for the rest of its layers."""
_THREADS = min(os.cpu_count() or 1, 8)


class _Format(NamedTuple):
    name: str
    signature: bytes
    read: Callable[[bytes], Document]


# Each reader loads on first use, for a quicker start.
def _photoshop(data: bytes) -> Document:
    from assets.layered.photoshop import read_photoshop

    return read_photoshop(data)


def _aseprite(data: bytes) -> Document:
    from assets.layered.aseprite import read_aseprite

    return read_aseprite(data)


def _krita(data: bytes) -> Document:
    from assets.layered.krita import read_krita

    return read_krita(data)


def _openraster(data: bytes) -> Document:
    from assets.layered.openraster import read_openraster

    return read_openraster(data)


_PHOTOSHOP = _Format("a Photoshop document", rb"8BPS", _photoshop)
_ASEPRITE = _Format("an Aseprite document", rb"....\xe0\xa5", _aseprite)
_FORMATS = {
    ".psd": _PHOTOSHOP,
    ".psb": _PHOTOSHOP,
    ".kra": _Format("a Krita document", rb"PK", _krita),
    ".ora": _Format("an OpenRaster document", rb"PK", _openraster),
    ".aseprite": _ASEPRITE,
    ".ase": _ASEPRITE,
}


@dataclass
class _Kept:
    stamp: Stamp
    lock: threading.Lock = field(default_factory=threading.Lock)
    document: Document | None = None
    error: AssetError | None = None
    used_at: float = 0


_kept: dict[Path, _Kept] = {}
_kept_lock = threading.Lock()


@contextmanager
def decoding(file: Path) -> Iterator[None]:
    """Whatever goes wrong inside becomes an `AssetError` that names the file."""
    try:
        yield
    except MultiplaneError as error:
        raise AssetError(f"{file}: {str(error).removeprefix(f'{file}: ')}") from None
    except Exception as error:  # psd-tools, zipfile and Pillow raise all kinds
        cause = str(error)[:200] or type(error).__name__
        raise AssetError(f"{file}: the document cannot be read: {cause}") from None


def outline(file: Path) -> Document:
    """Its canvas and its tree, with no layer unpacked yet."""
    with decoding(file):
        form, data = _FORMATS[file.suffix.lower()], read_bytes(file, limits.FILE_BYTES)
        if not re.match(form.signature, data, re.DOTALL):
            refuse_foreign(data, f"save it as {form.name}")
            raise MultiplaneError(f"it is not {form.name}")
        return form.read(data)


def load(file: Path, progress: Progress = lambda _done, _total: None) -> Document:
    """Unpacked and ready for a scene. It is shared, so do not change it. Any thread may ask."""
    require_file(file, limits.FILE_BYTES)
    key, stamp = real_path(file), stamp_of(file)
    with _kept_lock:
        if key not in _kept or _kept[key].stamp != stamp:
            _kept[key] = _Kept(stamp)
            _forget_later(key, _kept[key])
        kept = _kept[key]
    with kept.lock:
        try:
            if kept.error:
                raise kept.error
            kept.document = kept.document or _unpacked(file, progress)
        except AssetError as error:
            kept.error = AssetError(str(error))  # without the traceback, which holds the pixels
            raise
        finally:
            kept.used_at = time.monotonic()
        return kept.document


def _forget_later(key: Path, kept: _Kept) -> None:
    identity = id(kept)  # the timer must not keep an outdated document alive

    def forget() -> None:
        with _kept_lock:
            if (current := _kept.get(key)) and id(current) == identity:
                if current.lock.locked() or time.monotonic() < current.used_at + KEPT_S:
                    _forget_later(key, current)
                else:
                    del _kept[key]

    timer = threading.Timer(KEPT_S, forget)
    timer.daemon = True
    timer.start()


def _unpacked(file: Path, progress: Progress) -> Document:
    document = outline(file)
    steps, pool = len(document.decoders) + 1, ThreadPoolExecutor(_THREADS, "layers")
    try:
        for done, job in enumerate([pool.submit(decode) for decode in document.decoders]):
            progress(done, steps)
            with decoding(file):
                job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    progress(steps - 1, steps)
    with decoding(file):
        document.finish()
        arrange(document)
        bake(document)
    document.release_file()
    return document
