"""Animated PNG."""

import struct
import zlib
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from assets.exporters.clips.changes import box_around, changes, within
from assets.exporters.clips.streaming import Encoding, Frames
from assets.exporters.seal import png_chunk
from render.scene import Rgba8

_RGB, _RGBA = 2, 6
_FROM_ROW_ABOVE = 2


def write_apng(file: Path, encoding: Encoding, frames: Frames) -> None:
    kind = _RGBA if encoding.transparent else _RGB
    header = png_chunk(b"IHDR", struct.pack(">IIBB3x", *encoding.size, 8, kind))
    sequence, written = count(), 0
    with file.open("wb") as out:
        out.write(b"\x89PNG\r\n\x1a\n" + header)
        control = out.tell()
        out.write(png_chunk(b"acTL", bytes(8)))
        for pixels, changed, milliseconds in changes(frames, encoding.fps):
            box = box_around(changed)
            place = next(sequence), *box.size, box.x0, box.y0
            out.write(png_chunk(b"fcTL", struct.pack(">5I2H2x", *place, milliseconds, 1000)))
            data = _compressed(pixels[within(box)], encoding.transparent)
            if written:
                out.write(png_chunk(b"fdAT", struct.pack(">I", next(sequence)) + data))
            else:
                out.write(png_chunk(b"IDAT", data))
            written += 1
        out.write(png_chunk(b"IEND", b""))
        out.seek(control)
        out.write(png_chunk(b"acTL", struct.pack(">I4x", written)))


def _compressed(pixels: Rgba8, transparent: bool) -> bytes:
    colors = pixels if transparent else np.asarray(Image.fromarray(pixels).convert("RGB"))
    rows = colors.reshape(len(colors), -1)
    lines = np.full((len(rows), 1 + rows.shape[1]), _FROM_ROW_ABOVE, np.uint8)
    lines[:, 1:] = rows
    lines[1:, 1:] -= rows[:-1]
    return zlib.compress(lines.data, 1)
