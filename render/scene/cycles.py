"""How a declaration tells a looping clip what to retime.

A field in rad/s is a rate: the picture must repeat whenever rate × time has grown by 2π. With the
hint `reach="amp"`, a loop that has to hurry a slow swing makes the field `amp` smaller instead.
"""

import math
from typing import Annotated

from render.scene.fields import Positive, about

RATE_UNIT = "rad/s"
Period = Annotated[
    Positive | None,
    about("It repeats after this long. A looping clip sets it.", "s", editor="hidden", period=True),
]
"""For motion that no one rate describes."""


def whole_cycles(rate: float, period: float | None, cycle: float = math.tau) -> float:
    """The nearest rate that runs whole cycles in `period`. What moves is never stopped."""
    if not (rate and period):
        return rate
    return math.copysign(max(round(abs(rate) * period / cycle), 1) * cycle / period, rate)
