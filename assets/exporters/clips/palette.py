"""Chooses a GIF's colours, and maps pixels to them. A colour is a number, with red lowest."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Colors = NDArray[np.uint32]
Indices = NDArray[np.uint8]
_Floats = NDArray[Any]
_MOST_POINTS = 6000
_REFINEMENTS = 4
_BATCH = 250
"""A larger product would wake BLAS's threads, which take the cores that draw."""
_DITHER = 0.7
"""At 1 a gradient's mean is exact. Less is calmer and smaller, and still hides the bands."""
_ORDER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.uint8)
_KNOWN = 1 << 31
_COARSE = 4
"""Pixels that are on average this far from a palette are looked up by 6 bits of each channel."""


def channels(colors: Colors) -> _Floats:
    return colors.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32)


def dither_order(height: int, width: int) -> Indices:
    """Fixed to the picture, so that a colour gives the same pattern in every frame."""
    return np.tile(_ORDER, (height // 4 + 1, width // 4 + 1))[:height, :width]


def choose_colors(pixels: Colors, count: int) -> _Floats:
    """[entry, channel], by k-means. Its seeds favour what is far from all others, however small."""
    colors, counts = np.unique(pixels, return_counts=True)
    if len(colors) <= count:
        return channels(colors)
    points, weights = _pooled(colors, counts)
    pull, seeds = weights**0.4, [int(weights.argmax())]
    distances = np.full(len(points), np.inf)
    for _ in range(min(count, len(points)) - 1):
        away = points - points[seeds[-1]]
        distances = np.minimum(distances, np.einsum("ij,ij->i", away, away))
        seeds.append(int((distances * pull).argmax()))
    entries = points[seeds]
    for _ in range(_REFINEMENTS):
        entries = _means(points, weights, _nearest(points, entries))[0]
    return np.rint(entries)


class Palette:
    """Up to 256 colours. It works out each pixel colour once, and remembers it."""

    def __init__(self, entries: _Floats, sample: Colors | None = None) -> None:
        """If it fits the `sample` only coarsely, the lowest bits of a colour count for nothing."""
        self.entries = entries
        self._table = np.zeros(1 << 24, np.uint32)
        """By colour, a byte each: the nearest entry, another, that one's sixteenths, the error."""
        self._mask, self._middle = np.uint32(0xFFFFFF), 0.0
        if sample is not None and errors(self.looked_up(sample)).mean() >= _COARSE:
            self._mask, self._middle = np.uint32(0xFCFCFC), 1.5
            # An entry speaks for its own cell, so that a flat colour stays flat.
            own = entries.astype(np.uint32) @ np.array([1, 1 << 8, 1 << 16], np.uint32)
            self._table[sample] = 0
            self._table[own & self._mask] = self._worked_out(entries)

    def looked_up(self, pixels: Colors) -> Indices:
        """[pixel, byte], for `dithered` and `errors`."""
        keys = pixels & self._mask
        found = self._table.take(keys)
        if (new := found == 0).any():
            unknown = keys[new]
            colors = np.unique(unknown, return_counts=True)[0]  # with counts it sorts: quicker
            self._table[colors] = self._worked_out(channels(colors) + self._middle)
            found[new] = self._table.take(unknown)
        return found.astype("<u4", copy=False).view(np.uint8).reshape(-1, 4)

    def _worked_out(self, points: _Floats) -> Colors:
        first = _nearest(points, self.entries)
        error = points - self.entries[first]
        second = _nearest(points + 2 * error, self.entries)
        step = self.entries[second] - self.entries[first]
        share = (error * step).sum(1) / np.maximum((step * step).sum(1), 1)
        sixteenths = np.rint(16 * _DITHER * share).clip(0, 16).astype(np.intp)
        distance = np.rint(np.linalg.norm(error, axis=1)).clip(0, 127).astype(np.intp)
        return np.asarray(first | second << 8 | sixteenths << 16 | distance << 24 | _KNOWN)


def dithered(found: Indices, order: Indices) -> Indices:
    return np.where(found[:, 2] > order, found[:, 1], found[:, 0])


def errors(found: Indices) -> Indices:
    """How far each pixel is from its nearest entry."""
    return found[:, 3] & np.uint8(127)


def _pooled(colors: Colors, counts: NDArray[Any]) -> tuple[_Floats, _Floats]:
    """Drops low bits until few enough colours are left."""
    for mask in (0xFFFFFF, 0xFEFEFE, 0xFCFCFC, 0xF8F8F8, 0xF0F0F0):
        pools, members = np.unique(colors & mask, return_inverse=True)
        if len(pools) <= _MOST_POINTS:
            break
    return _means(channels(colors), counts, members)


def _means(points: _Floats, weights: _Floats, groups: NDArray[Any]) -> tuple[_Floats, _Floats]:
    """Of each group that has members, its mean and its weight."""
    totals = np.bincount(groups, weights)
    sums = np.stack([np.bincount(groups, weights * channel) for channel in points.T], 1)
    return (sums[totals > 0] / totals[totals > 0, None]).astype(np.float32), totals[totals > 0]


def _nearest(points: _Floats, entries: _Floats) -> NDArray[np.intp]:
    lifted = np.c_[points, np.ones(len(points), np.float32)]
    to_scores = np.r_[-2 * entries.T, [(entries * entries).sum(1)]]
    batches = (lifted[start : start + _BATCH] for start in range(0, len(points), _BATCH))
    return np.concatenate([(batch @ to_scores).argmin(1) for batch in batches])
