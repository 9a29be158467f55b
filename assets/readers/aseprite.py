"""The first frame of an Aseprite document, flattened. LDtk projects use these as tilesets."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image

from assets import limits
from render.scene import Rgba8

ASEPRITE_SUFFIXES = frozenset({".aseprite", ".ase"})
_OLD_PALETTE, _LAYER, _CEL, _PALETTE = 0x0004, 0x2004, 0x2005, 0x2019
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_RAW, _COMPRESSED = 0, 2


class _Layer(NamedTuple):
    shown: bool
    opacity: float
    background: bool


def read_aseprite(stream: BinaryIO) -> Image.Image:
    """Every layer is blended normally, whatever its mode. Raises as Pillow's own readers do."""
    data = stream.read()
    magic, width, height, depth, flags, clear_index = struct.unpack_from("<4xH2xHHHI10xB", data)
    if magic != 0xA5E0 or depth not in (8, 16, 32):
        raise ValueError("it is not an Aseprite document")
    limits.check_limit(width * height, limits.IMAGE_PIXELS, "pixels")
    palette = np.zeros((256, 4), np.uint8)
    layers: list[_Layer] = []
    groups_shown: list[bool] = []
    cels = []
    for kind, body in _chunks(data):
        if kind == _LAYER:
            bits, level, opacity = struct.unpack_from("<H2xH6xB", body)
            groups_shown[level:] = [bits & (_VISIBLE | _REFERENCE) == _VISIBLE]
            share = opacity / 255 if flags & 1 else 1
            layers.append(_Layer(all(groups_shown), share, bool(bits & _BACKGROUND)))
        elif kind == _PALETTE or (kind == _OLD_PALETTE and not palette.any()):
            (_read_palette if kind == _PALETTE else _read_old_palette)(body, palette)
        elif kind == _CEL:
            index, x, y, opacity, form, z = struct.unpack_from("<HhhBHh", body)
            cels.append((index + z, z, index, x, y, opacity, form, body))
    picture, spent = Image.new("RGBA", (width, height)), 0
    for _, _, index, x, y, opacity, form, body in sorted(cels):
        if not (layer := layers[index]).shown:
            continue
        if form not in (_RAW, _COMPRESSED):
            raise ValueError("it has a tilemap layer; export it as PNG")
        columns, rows = struct.unpack_from("<HH", body, 16)
        limits.check_limit(spent := spent + columns * rows, limits.IMAGE_PIXELS, "layer pixels")
        size = columns * rows * depth // 8
        raw = body[20:] if form == _RAW else zlib.decompressobj().decompress(body[20:], size + 1)
        values = np.frombuffer(raw, np.uint8, size).reshape(rows, columns, depth // 8)
        pixels = _as_rgba(values, palette, None if layer.background else clear_index)
        pixels[..., 3] = np.rint(pixels[..., 3] * np.float32(layer.opacity * opacity / 255))
        picture.alpha_composite(Image.fromarray(pixels), (x, y))
    return picture


def _chunks(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = 128 + 16
    end = 128 + struct.unpack_from("<I", data, 128)[0]
    while start < end:
        size, kind = struct.unpack_from("<IH", data, start)
        if size < 6 or start + size > len(data):
            raise ValueError("it is truncated")
        yield kind, data[start + 6 : start + size]
        start += size


def _read_palette(body: bytes, palette: Rgba8) -> None:
    first, last = struct.unpack_from("<4xII", body)
    at = 20
    for index in range(first, min(last, 255) + 1):
        named, *palette[index] = struct.unpack_from("<H4B", body, at)
        at += 6
        if named & 1:
            at += 2 + struct.unpack_from("<H", body, at)[0]


def _read_old_palette(body: bytes, palette: Rgba8) -> None:
    at, index = 2, 0
    for _ in range(struct.unpack_from("<H", body)[0]):
        index, count = index + body[at], body[at + 1] or 256
        colors = np.frombuffer(body, np.uint8, count * 3, at + 2).reshape(count, 3)
        palette[index : index + count] = np.c_[colors, np.full(count, 255)]
        at, index = at + 2 + count * 3, index + count


def _as_rgba(values: Rgba8, palette: Rgba8, clear_index: int | None) -> Rgba8:
    if values.shape[2] > 1:
        return values.take([0, 1, 2, 3] if values.shape[2] == 4 else [0, 0, 0, 1], axis=2)
    pixels = palette[values[..., 0]]
    if clear_index is not None:
        pixels[values[..., 0] == clear_index] = 0
    return pixels
