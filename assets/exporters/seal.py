"""A checksum at the end of an exported picture or video, by which a later export knows it.

It is in the file, so that a picture needs nothing beside it, and keeps it on another machine.
"""

import hashlib
import os
import struct
import zlib
from pathlib import Path
from typing import BinaryIO

_PREFIX = b"Multiplane "
_TEXT_BYTES = len(_PREFIX) + 8 + 32
"""The prefix, the series and the checksum."""
_ENDINGS = {b"\x89PNG": b"\0\0\0\0IEND\xaeB`\x82", b"GIF8": b";"}
"""By their first bytes, the formats that take a comment just before their ending."""
_BLOCK = 1 << 20


def series_tag(name: str) -> bytes:
    """What the frames of one numbered pattern have in common."""
    return b"%08x" % zlib.crc32(os.fsencode(name.casefold()))


def seal(file: Path, series: bytes) -> None:
    with file.open("r+b") as stream:
        body = file.stat().st_size - len(_ENDINGS.get(stream.read(4), b""))
        tail = _tail(stream, body, series)
        stream.seek(body)
        stream.write(tail)


def sealed_series(file: Path) -> bytes | None:
    """The series of a file whose seal is whole, and else None."""
    with file.open("rb") as stream:
        body = file.stat().st_size - len(_wrapped(stream.read(8), bytes(_TEXT_BYTES)))
        stream.seek(max(body, 0))
        tail = stream.read()
        series = tail.partition(_PREFIX)[2][:8]
        return series if series and tail == _tail(stream, body, series) else None


def png_chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def _tail(stream: BinaryIO, body: int, series: bytes) -> bytes:
    checksum = hashlib.sha256()
    stream.seek(0)
    for offset in range(0, body, _BLOCK):
        checksum.update(stream.read(min(_BLOCK, body - offset)))
    stream.seek(0)
    return _wrapped(stream.read(8), _PREFIX + series + checksum.hexdigest()[:32].encode())


def _wrapped(start: bytes, text: bytes) -> bytes:
    """Readers of JPEG and WebP stop before it, so there it needs no wrapping."""
    if start.startswith(b"\x89PNG"):  # a private chunk, which editors drop when they change pixels
        text = png_chunk(b"seAL", text)
    elif start.startswith(b"GIF8"):
        text = b"!\xfe%c%s\0" % (len(text), text)
    elif start.endswith(b"ftyp"):  # the box of MP4 and QuickTime that players skip
        text = struct.pack(">I", 8 + len(text)) + b"free" + text
    elif start.startswith(b"\x1aE\xdf\xa3"):  # WebM's Void element
        text = b"\xec%c%s" % (0x80 | len(text), text)
    return text + _ENDINGS.get(start[:4], b"")
