"""What differs from one frame to the next, for the formats that store only that."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assets.exporters.clips.streaming import Frames
from render.geometry import Rect
from render.scene import Rgba8

_LONGEST_MS = 65_000
Mask = NDArray[np.bool_]


class Change(NamedTuple):
    """A whole frame, which of its pixels are new, and how long it shows."""

    pixels: Rgba8
    changed: Mask
    milliseconds: int


def changes(frames: Frames, fps: float, tick_ms: int = 1) -> Iterator[Change]:
    """Equal frames in a row become one. Moments are rounded, not lengths, so no error adds up."""
    held, shown_until = None, 0
    for number, pixels in enumerate(frames, 1):
        due = round(number * 1000 / fps / tick_ms) * tick_ms
        length = min(max(due - shown_until, tick_ms), _LONGEST_MS)
        shown_until += length
        if held is None:
            held = Change(pixels, np.ones(pixels.shape[:2], bool), length)
            continue
        changed = packed(pixels) != packed(held.pixels)
        if changed.any() or held.milliseconds + length > _LONGEST_MS:
            yield held
            held = Change(pixels, changed, length)
        else:
            held = held._replace(milliseconds=held.milliseconds + length)
    if held:
        yield held


def packed(pixels: Rgba8) -> NDArray[np.uint32]:
    """Each pixel as one number, with red in its lowest byte."""
    return pixels.view("<u4")[..., 0]


def box_around(mask: Mask, grid: int = 1) -> Rect:
    """At least one pixel. Its left and top are multiples of `grid`."""
    rows, columns = (np.flatnonzero(mask.any(axis)).tolist() or [0] for axis in (1, 0))
    return Rect(columns[0] // grid * grid, rows[0] // grid * grid, columns[-1] + 1, rows[-1] + 1)


def within(box: Rect) -> tuple[slice, slice]:
    return slice(box.y0, box.y1), slice(box.x0, box.x1)
