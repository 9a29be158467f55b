"""GIF, still or animated. A pixel that stands still in the scene never changes in the file."""

import struct
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from assets.exporters.clips.changes import Mask, box_around, changes, packed, within
from assets.exporters.clips.palette import (
    Colors,
    Indices,
    Palette,
    choose_colors,
    dither_order,
    dithered,
    errors,
)
from assets.exporters.clips.streaming import Encoding, Frames
from render.geometry import Rect

_CLEAR = 255
"""The index that shows nothing. Those below it are colours."""
_LEAVE, _WIPE = 1, 2
_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_NOTICEABLE = 12
"""A colour this far from the palette is another colour."""
_FEW_PIXELS = 4
_SAMPLE = slice(None, None, 61)
"""Enough of a frame's pixels to judge a palette by."""


def write_gif(file: Path, encoding: Encoding, frames: Frames) -> None:
    """An opaque frame holds only what changed. A transparent one is whole: nothing else erases."""
    width, height = encoding.size
    order, indexer = dither_order(height, width), _Indexer()
    indices = np.full((height, width), _CLEAR, np.uint8)
    with file.open("wb") as out:
        # Each frame brings its palette. The global one is two blacks, which some readers need.
        out.write(b"GIF89a" + struct.pack("<HHB8x", width, height, 0xF0) + _FOR_EVER)
        for number, (pixels, changed, length) in enumerate(changes(frames, encoding.fps, 10)):
            colors = packed(pixels) & np.uint32(0xFFFFFF)
            if encoding.transparent:
                indices = indexer.whole(colors, changed, pixels[..., 3] >= 128, order, indices)
            else:
                indices = indexer.changed(colors, changed, order)
            box = box_around(indices != _CLEAR) if number else Rect(0, 0, width, height)
            image = Image.fromarray(indices[within(box)])
            image.putpalette(indexer.palette.entries.astype(np.uint8).tobytes().ljust(768, b"\0"))
            settings = {"duration": length, "disposal": _WIPE if encoding.transparent else _LEAVE}
            if number or encoding.transparent:
                settings["transparency"] = _CLEAR
            out.writelines(
                GifImagePlugin.getdata(image, box[:2], include_color_table=1, **settings)
            )
        out.write(b";")


class _Indexer:
    """Turns frames into indices. It keeps a palette for as long as it fits, to avoid shimmer."""

    def __init__(self) -> None:
        self.palette = Palette(np.zeros((1, 3), np.float32))
        self._mean_allowed, self._worst_allowed = 0.0, 0
        self._shown: Indices | None = None
        """The picture so far, if all of it is in today's palette; `_CLEAR` where it is not."""

    def changed(self, colors: Colors, changed: Mask, order: Indices) -> Indices:
        """Clear wherever the picture so far can stay."""
        found = None if self._shown is None else self._fitting(colors[changed])
        if found is None or self._shown is None:
            self._shown = np.full(colors.shape, _CLEAR, np.uint8)
            found = self._renew(colors[changed], self.palette.entries[:0], _CLEAR)
        before = self._shown.copy()
        self._shown[changed] = dithered(found, order[changed])
        return np.where(self._shown == before, np.uint8(_CLEAR), self._shown)

    def whole(
        self, colors: Colors, changed: Mask, solid: Mask, order: Indices, before: Indices
    ) -> Indices:
        """Still pixels are drawn again, so a new palette keeps theirs, and leaves room for more."""
        indices, new = np.where(changed, np.uint8(_CLEAR), before), changed & solid
        if (found := self._fitting(colors[new])) is None:
            kept = np.flatnonzero(np.bincount(indices.ravel())[:_CLEAR])
            if len(kept) > _CLEAR - 4:
                kept, new = kept[:0], solid
            renumbered = np.full(256, _CLEAR, np.uint8)
            renumbered[kept] = range(len(kept))
            indices, room = renumbered[indices], _CLEAR - len(kept)
            is_exact = len(np.unique(colors[new], return_counts=True)[0]) <= room
            count = room if is_exact else room * 3 // 4
            found = self._renew(colors[new], self.palette.entries[kept], count)
        indices[new] = dithered(found, order[new])
        return indices

    def _fitting(self, pixels: Colors) -> Indices | None:
        """None if the palette fits these much worse than those that it was made for."""
        if not len(pixels):
            return np.zeros((0, 4), np.uint8)
        if errors(self.palette.looked_up(pixels[_SAMPLE])).mean() > self._mean_allowed:
            return None
        found = self.palette.looked_up(pixels)
        strays = np.count_nonzero(errors(found) > self._worst_allowed)
        return found if strays < (_FEW_PIXELS if self._worst_allowed else 1) else None

    def _renew(self, pixels: Colors, kept: Indices, count: int) -> Indices:
        self.palette = Palette(
            np.concatenate([kept, choose_colors(pixels, count)]), pixels[_SAMPLE]
        )
        found = self.palette.looked_up(pixels)
        away = errors(found)
        worst = int(away.max())
        self._mean_allowed = 1.25 * float(away.mean()) + 0.25
        self._worst_allowed = worst and max(worst + 2, _NOTICEABLE)  # exact art stays exact
        return found
