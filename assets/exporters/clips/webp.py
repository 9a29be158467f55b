"""Animated WebP. Pillow compresses each frame's changed part, and this puts them in one file."""

import io
import struct
from pathlib import Path
from typing import Any

from PIL import Image

from assets.exporters.clips.changes import box_around, changes, within
from assets.exporters.clips.streaming import Encoding, Frames
from assets.limits import check_limit
from render.scene import Rgba8

LOSSLESS: dict[str, Any] = {"lossless": True, "quality": 25, "method": 1}
_LOSSY: dict[str, Any] = {"quality": 85, "method": 0}
_ANIMATED, _HAS_ALPHA, _REPLACES = 0x02, 0x10, b"\x02"
_EXTENDED_HEADER = 18
_BLOCK = 16
"""Parts begin on the codec's grid, so that what stands still in them is rounded alike."""


def write_webp(file: Path, encoding: Encoding, frames: Frames) -> None:
    flags = struct.pack("<I", _ANIMATED | _HAS_ALPHA * encoding.transparent)
    with file.open("wb") as out:
        out.write(b"RIFF\0\0\0\0WEBP")
        out.write(_chunk(b"VP8X", flags + _triples(*(side - 1 for side in encoding.size))))
        out.write(_chunk(b"ANIM", bytes(6)))
        for pixels, changed, milliseconds in changes(frames, encoding.fps):
            box = box_around(changed, _BLOCK)
            width, height = box.size
            place = _triples(box.x0 // 2, box.y0 // 2, width - 1, height - 1, milliseconds)
            picture = _compressed(pixels[within(box)], encoding)
            out.write(_chunk(b"ANMF", place + _REPLACES + picture))
            check_limit(out.tell(), 2**32 - 2, "bytes in a WebP", file.name)
        size = out.tell() - 8
        out.seek(4)
        out.write(struct.pack("<I", size))


def _compressed(pixels: Rgba8, encoding: Encoding) -> bytes:
    """The chunks of a still WebP, without its headers."""
    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "WEBP", **(LOSSLESS if encoding.lossless else _LOSSY))
    chunks = still.getvalue()[12:]
    return chunks[_EXTENDED_HEADER:] if chunks.startswith(b"VP8X") else chunks


def _chunk(name: bytes, data: bytes) -> bytes:
    """All that is written here has an even length, so nothing needs padding."""
    return name + struct.pack("<I", len(data)) + data


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
