"""Opens video and sound files for PyAV. Import it only when needed: PyAV loads slowly."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


@contextmanager
def opened(file: Path) -> Iterator[InputContainer]:
    """Whatever goes wrong in the block becomes an `AssetError` that names the file."""
    require_file(file, limits.MEDIA_BYTES)
    try:
        with file.open("rb") as stream:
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
