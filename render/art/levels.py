"""The scales at which pictures are rasterised, and which of them suits a quad.

The leading bits of a float count eighths of a doubling, so one shift and one table find a level.
"""

import math
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.art.pictures import Picture

STEPS = 8
"""Scales for each doubling. Vector art uses them all, and bitmaps every eighth."""
_FULL = 256
"""The code of scale 1. A level is two such codes."""
FULL_LEVEL = _FULL << 10 | _FULL
_FINER_BITS, _BIAS, _EXPONENTS = 49, 1023, 2048
_ROUNDING_UP = (1 << _FINER_BITS) - 1
_MAX_DOUBLINGS = 20
_HALVED_BELOW = 2**0.3
"""A bitmap is halved once it is drawn below half of this, 62%."""
_FARTHEST_STAND_IN = STEPS * 3 // 2
_NEARLY_WHOLE = 1 - 1e-5


class Grain(IntEnum):
    """How a picture is sampled."""

    NEAREST = 0
    LINEAR = 1
    AS_STAGE = 2
    VECTOR = 3

    @classmethod
    def of(cls, picture: Picture) -> "Grain":
        if picture.scalable:
            return cls.VECTOR
        return {None: cls.AS_STAGE, "nearest": cls.NEAREST, "linear": cls.LINEAR}[picture.sampling]


def scale_of(code: int) -> float:
    octave, step = divmod(code - _FULL, STEPS)
    return math.ldexp(1 + step / STEPS, octave)


def gauge_of(picture: Picture) -> list[float]:
    """What `levels_for` wants the drawn lengths of a picture's sides multiplied by."""
    factor = _NEARLY_WHOLE if picture.scalable else 1 / _HALVED_BELOW
    return [factor / max(side, 1e-9) for side in picture.box.size]


def levels_for(
    gauged: NDArray[np.float64], grains: NDArray[Any], smooth_stage: bool, mipmaps: bool
) -> NDArray[Any]:
    """From [side, quad] gauged lengths."""
    steps = (gauged.view(np.int64) + _ROUNDING_UP) >> _FINER_BITS
    codes = _codes(smooth_stage, mipmaps)[grains, steps]
    return codes[0] << 10 | codes[1]  # type: ignore[no-any-return]


def nearest(level: int, others: Iterable[int]) -> int:
    """The one of `others` that can stand in for a level best; or else that level."""

    def steps_apart(other: int) -> int:
        return max(abs((other >> 10) - (level >> 10)), abs((other & 1023) - (level & 1023)))

    found = min(others, key=steps_apart, default=level)
    return found if steps_apart(found) <= _FARTHEST_STAND_IN else level


@cache
def _codes(smooth_stage: bool, mipmaps: bool) -> NDArray[Any]:
    """[grain, leading bits]"""
    most = STEPS * _MAX_DOUBLINGS
    steps = (np.arange(STEPS * _EXPONENTS) - STEPS * _BIAS).clip(-most, most)
    halvings = np.maximum(-steps // STEPS, 0) * mipmaps
    linear = -STEPS * halvings
    nearest = linear * (halvings > 1)  # pixel art keeps its grain to 31%
    by_grain = nearest, linear, linear if smooth_stage else nearest, steps
    return np.array([_FULL + codes for codes in by_grain])
