"""How long an export will still take."""

from collections.abc import Callable
from time import monotonic

_SETTLING_S = 0.5


class TimeLeft:
    """Estimates from the pace since the first step, which is left out: it also loads the art."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._first: tuple[float, int] | None = None

    def after(self, done: int, total: int) -> str:
        """Such as "about 20 s left". Empty until there is a pace to go by."""
        now = self._clock()
        if self._first is None or done < self._first[1]:
            self._first = (now, done) if done else None
            return ""
        elapsed, steps = now - self._first[0], done - self._first[1]
        if elapsed < _SETTLING_S or not steps:
            return ""
        seconds = max(round(elapsed / steps * (total - done)), 1)
        return f"about {seconds} s left" if seconds < 100 else f"about {seconds / 60:.0f} min left"
