"""Opens video and sound files for PyAV. Import it only when needed: PyAV loads slowly."""

import errno
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from assets import limits
from assets.files import require_file
from render.scene import AssetError, MultiplaneError

# FFmpeg goes by content, and also knows playlists, which name other files and addresses. So it
# gets an open file, no protocol, and only formats that hold their own data.
_CONFINED = {
    "format_whitelist": "mov,matroska,ogg,wav,mp3,flac,aiff",
    "protocol_whitelist": "none",
    "max_pixels": str(limits.VIDEO_PIXELS),
}


class _LooselyHeld(io.RawIOBase):
    """A file that is open only during each read.

    Windows lets no program replace or delete an open file, and a video plays for as long as its
    scene is shown.
    """

    def __init__(self, file: Path) -> None:
        self.name, self._file, self._at = str(file), file, 0
        status = file.stat()
        self._written, self._size = status.st_mtime_ns, status.st_size

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := (0, self._at, self._size)[whence] + offset) < 0:
            raise OSError(errno.EINVAL, "it points to before its start")
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        count = 0  # once the file has changed it ends, and gives no bytes of another version
        with suppress(FileNotFoundError), self._file.open("rb") as stream:
            status = os.fstat(stream.fileno())
            if (status.st_mtime_ns, status.st_size) == (self._written, self._size):
                stream.seek(self._at)
                count = stream.readinto(buffer)
        self._at += count
        return count


@contextmanager
def opened(file: Path) -> Iterator[InputContainer]:
    """Whatever goes wrong in the block becomes an `AssetError` that names the file."""
    require_file(file, limits.MEDIA_BYTES)
    try:
        file.open("rb").close()  # so that a file that may not be read is not called damaged
        with io.BufferedReader(_LooselyHeld(file), limits.MEGABYTE) as stream:
            try:
                container = av.open(stream, "r", options=_CONFINED, metadata_errors="ignore")
            except (av.FFmpegError, OSError):
                raise MultiplaneError("not video or sound in a known format, or damaged") from None
            with container:
                yield container
    except MultiplaneError as error:
        raise AssetError(f"{file}: {error}") from None
    except (av.FFmpegError, OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise AssetError(f"{file}: it cannot be decoded: {cause}") from None
