"""Marks on the fields that make something move with time, so that a clip can loop it."""

import math
from typing import Annotated

import msgspec

from render.scene.fields import Positive, about


def cycle(length: float | str = math.tau, reach: str = "") -> msgspec.Meta:
    """Marks a rate, or a pair of them: the picture repeats when rate × time has grown by `length`.

    `length` may name a field beside it. `reach` names the one that says how far the thing swings:
    a loop that has to hurry a slow swing makes it that much smaller.
    """
    return msgspec.Meta(extra={"cycle": length, "reach": reach})


Period = Annotated[
    Positive | None,
    about("Repeat exactly after this long. A looping clip sets it.", "s", editor="hidden"),
    msgspec.Meta(extra={"period": True}),
]
"""For motion that no one rate describes."""


def whole_cycles(rate: float, period: float | None, length: float = math.tau) -> float:
    """The nearest rate that runs whole cycles in `period`. What moves is never stopped."""
    if not (rate and period and length):
        return rate
    return math.copysign(max(round(abs(rate) * period / length), 1) * length / period, rate)
