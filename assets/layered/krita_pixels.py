"""Krita's paint devices: tiles of 64×64 pixels, in one of its colour spaces."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assets.layered.archive import Archive
from assets.layered.lzf import unpack_all
from assets.layered.model import Document, union, within
from assets.readers.color_profiles import conversion_for, convert_deep, from_cmyk
from render.geometry import Rect
from render.scene import MultiplaneError, Rgba8

_SIDE = 64
_HEADER = re.compile(rb"VERSION 2\nTILEWIDTH 64\nTILEHEIGHT 64\nPIXELSIZE (\d+)\nDATA (\d+)\n")
_TILE = re.compile(rb"(-?\d{1,10}),(-?\d{1,10}),LZF,(\d{1,7})\n")
_BATCH_BYTES = 1 << 19
"""Unpacking a batch takes several arrays of eight times this, which should stay in the cache."""
COLOR_SPACES = {
    "RGBA": ("u1", [2, 1, 0, 3]), "RGBA16": ("<u2", [2, 1, 0, 3]),
    "RGBAF16": ("<f2", [0, 1, 2, 3]), "RGBAF32": ("<f4", [0, 1, 2, 3]),
    "GRAYA": ("u1", [0, 0, 0, 1]), "GRAYAU16": ("<u2", [0, 0, 0, 1]),
    "GRAYAF16": ("<f2", [0, 0, 0, 1]), "GRAYAF32": ("<f4", [0, 0, 0, 1]),
    "CMYK": ("u1", [0, 1, 2, 3, 4]), "CMYKAU16": ("<u2", [0, 1, 2, 3, 4]),
}  # fmt: skip
"""The type of a sample, and where the colours and then alpha are among the samples of a pixel."""


class PaintDevice:
    """One entry of the archive. Making it reads the header, and counts the tiles that it claims."""

    def __init__(self, archive: Archive, name: str, document: Document) -> None:
        self._archive, self._name, self._document = archive, name, document
        header = _HEADER.match(archive.head(name, 100))
        if not header or not 1 <= int(header[1]) <= 20:
            raise MultiplaneError(f"{name} is not a layer of Krita 2 or later")
        self._start, self._depth, self._count = header.end(), int(header[1]), int(header[2])
        document.spend(self._count * _SIDE, _SIDE)
        default = f"{name}.defaultpixel"
        stored = archive.head(default, self._depth) if default in archive else b""
        self.default = np.frombuffer(stored.ljust(self._depth, b"\0"), np.uint8)
        """The bytes of each pixel that no tile holds."""

    def read(self, at_least: Rect) -> tuple[Rect, NDArray[np.uint8]]:
        """Its bytes, indexed [row, column, byte], over all tiles and the given rectangle."""
        size = _SIDE * _SIDE * self._depth
        data = self._archive.read(self._name, self._start + self._count * (2 * size + 64))
        tiles, at = [], self._start
        for _ in range(self._count):
            if not (head := _TILE.match(data, at)) or int(head[3]) < 2:
                raise MultiplaneError(f"{self._name}: a tile is damaged")
            x, y, at = int(head[1]), int(head[2]), head.end() + int(head[3])
            tiles.append((Rect(x, y, x + _SIDE, y + _SIDE), data[head.end() : at]))
        rect = union([at_least, *(place for place, _ in tiles)])
        self._document.spend(max(rect.pixels - self._count * _SIDE**2, 0), 1)
        values = np.empty((*rect.size[::-1], self._depth), np.uint8)
        values[:] = self.default if self.default.any() else 0
        packed = []
        for place, body in tiles:
            if body[:1] == b"\0":
                values[within(place, rect)] = np.frombuffer(body, np.uint8, size, 1).reshape(
                    _SIDE, _SIDE, -1
                )
            else:
                packed.append((place, body[1:]))
        for first in range(0, len(packed), step := _BATCH_BYTES // size):
            places, streams = zip(*packed[first : first + step], strict=True)
            for place, planes in zip(places, unpack_all(streams, size), strict=True):
                values[within(place, rect)] = planes.reshape(-1, _SIDE, _SIDE).transpose(1, 2, 0)
        return rect, values


def as_rgba(values: NDArray[np.uint8], color_space: str, profile: bytes) -> Rgba8:
    """The bytes of a paint device in sRGB."""
    kind, order = COLOR_SPACES[color_space]
    samples: NDArray[Any] = values.view(kind)
    if samples.shape[2] != max(order) + 1:
        raise MultiplaneError(f"a layer's pixels are not {color_space}")
    samples = samples.take(order, axis=2)
    if samples.dtype.kind == "f":
        samples = (np.nan_to_num(samples).clip(0, 1).astype("f4") * 65535).astype(np.uint16)
    info = {"icc_profile": profile}
    convert = conversion_for(info)
    if samples.itemsize == 2:
        if convert and len(order) == 4:
            return convert_deep(samples, convert)
        samples = (samples >> 8).astype(np.uint8)
    if len(order) == 4:
        return convert(samples) if convert else samples
    inks = Image.frombytes("CMYK", samples.shape[1::-1], samples[..., :4].tobytes())
    inks.info.update(info.items())
    return np.dstack([np.asarray(from_cmyk(inks)), samples[..., 4]])
