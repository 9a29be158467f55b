"""From the wall's time to a scene's."""

import math
from time import perf_counter

STEPS_PER_SECOND = 60
LONGEST_TICK = 0.1
"""A slower machine plays in slow motion, and never falls ever further behind."""


def step_at(time: float) -> int:
    """The last fixed step that is due. n/30 is step 2n, whatever floating point makes of it."""
    return max(math.floor(time * STEPS_PER_SECOND + 1e-6), 0)


class Clock:
    """For `Engine.tick`. Time that passes while it is paused or hidden is never caught up."""

    def __init__(self) -> None:
        self._paused = self._hidden = False
        self._last: float | None = None
        self._owed = 0.0

    @property
    def running(self) -> bool:
        return not (self._paused or self._hidden)

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._paused = paused
        self._last = None if paused else self._last

    @property
    def hidden(self) -> bool:
        return self._hidden

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        self._hidden = hidden
        self._last = None if hidden else self._last

    def lap(self, now: float | None) -> float | None:
        """Seconds since the last lap; None for the first after any interruption."""
        last, self._last = self._last, perf_counter() if now is None else now
        return None if last is None else min(max(self._last - last, 0), LONGEST_TICK)

    def steps_in(self, seconds: float) -> int:
        """Rounded, with the rest carried over, so that jitter in a 60 Hz display drops none."""
        self._owed += seconds * STEPS_PER_SECOND
        steps = max(round(self._owed), 0)
        self._owed -= steps
        return steps
