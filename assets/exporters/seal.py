"""A checksum at the end of an exported picture, by which a later export knows it as unchanged.

It is in the file, so that a picture needs nothing beside it, and keeps it on another machine.
"""

import hashlib
import os
import struct
import zlib
from pathlib import Path

_PREFIX = b"Multiplane "
_TEXT_BYTES = len(_PREFIX) + 8 + 32
"""The prefix, the series and the checksum."""
_ENDINGS = {b"\x89PNG": b"\0\0\0\0IEND\xaeB`\x82", b"GIF8": b";"}
"""By their first bytes, the formats that take a comment just before their ending."""


def series_tag(name: str) -> bytes:
    """What the frames of one numbered pattern have in common."""
    return b"%08x" % zlib.crc32(os.fsencode(name.casefold()))


def seal(file: Path, series: bytes) -> None:
    data = file.read_bytes()
    body = memoryview(data)[: len(data) - len(_ENDINGS.get(data[:4], b""))]
    with file.open("r+b") as stream:
        stream.seek(len(body))
        stream.write(_tail(body, series))


def sealed_series(data: bytes) -> bytes | None:
    """The series of a picture whose seal is whole, and else None."""
    size = len(_wrapped(data[:4], bytes(_TEXT_BYTES)))
    series = data[-size:].partition(_PREFIX)[2][:8]
    return series if series and data[-size:] == _tail(memoryview(data)[:-size], series) else None


def _tail(body: memoryview, series: bytes) -> bytes:
    checksum = hashlib.sha256(body).hexdigest()[:32].encode()
    return _wrapped(bytes(body[:4]), _PREFIX + series + checksum)


def _wrapped(start: bytes, text: bytes) -> bytes:
    if start == b"\x89PNG":  # a private chunk, which editors must drop when they change the pixels
        chunk = b"seAL" + text
        text = struct.pack(">I", len(text)) + chunk + struct.pack(">I", zlib.crc32(chunk))
    elif start == b"GIF8":
        text = b"!\xfe%c%s\0" % (len(text), text)
    return text + _ENDINGS.get(start, b"")  # readers of JPEG and WebP stop before it
