"""Lays pictures out on the pages of an atlas."""

import hashlib
import math
from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np

from render.scene import Rgba8

K = TypeVar("K")
PAGE = 2048
_BORDER = 1
"""Each picture's edge pixels go on this far, so that smooth sampling takes in no neighbour."""


class Digests:
    """Tells equal pictures, so that they are packed once. It reads each array only once."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Rgba8, Hashable]] = {}

    def of(self, pixels: Rgba8) -> Hashable:
        if id(pixels) not in self._known:  # the array is kept, or another could get its id
            digest = pixels.shape, hashlib.sha256(pixels.tobytes()).digest()
            self._known[id(pixels)] = pixels, digest
        return self._known[id(pixels)][1]


def packed(pictures: Mapping[K, Rgba8]) -> list[dict[K, tuple[int, int]]]:
    """Each page's corners: in rows, tallest first. What is larger than a page gets its own."""
    sizes = {
        key: (pixels.shape[1] + 2 * _BORDER, pixels.shape[0] + 2 * _BORDER)
        for key, pixels in pictures.items()
    }
    pages = [{key: (_BORDER, _BORDER)} for key, size in sizes.items() if max(size) > PAGE]
    small = {key: size for key, size in sizes.items() if max(size) <= PAGE}
    square = math.isqrt(sum(map(math.prod, small.values())) * 5 // 4)
    room = min(max([square, *(width for width, _ in small.values())]), PAGE)
    x, top, bottom = room, PAGE, PAGE
    for key, (width, height) in sorted(small.items(), key=lambda item: -item[1][1]):
        if x + width > room:
            if bottom + height > PAGE:
                pages.append({})
                bottom = 0
            x, top, bottom = 0, bottom, bottom + height
        pages[-1][key] = x + _BORDER, top + _BORDER
        x += width
    return pages


def page_of(pictures: Mapping[K, Rgba8], corners: Mapping[K, tuple[int, int]]) -> Rgba8:
    ends = [np.add(corner, pictures[key].shape[1::-1]) for key, corner in corners.items()]
    width, height = np.max(ends, axis=0) + _BORDER
    page = np.zeros((height, width, 4), np.uint8)
    for key, (x, y) in corners.items():
        padded = np.pad(pictures[key], [(_BORDER,) * 2] * 2 + [(0, 0)], "edge")
        page[y - _BORDER :, x - _BORDER :][: len(padded), : padded.shape[1]] = padded
    return page
