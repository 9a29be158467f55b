"""Many tracks in one table, so that numpy evaluates them together."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.animation.easing import EASES, bezier
from render.animation.paths import Bend, Paths
from render.scene.animation import Bezier, Ease
from render.scene.fields import Loop

_TICK = 9
"""Times are rounded to this many digits, so a sum of frame times meets a key exactly."""
_EASE_CODES: dict[Ease | Bezier, int] = {name: code for code, name in enumerate(EASES)}
_BEZIER = len(EASES)


class Curve(NamedTuple):
    """One track as numbers. Its keys are in order of time."""

    times: tuple[float, ...]
    values: tuple[tuple[float, ...], ...]
    eases: tuple[Ease | Bezier, ...]
    period: float
    loop: Loop
    low: float
    high: float
    bends: tuple[Bend, ...] = ()
    """Only a pair of numbers has any."""


class Curves:
    """Many tracks that are evaluated together. All must have values of one length."""

    def __init__(self, curves: Sequence[Curve]) -> None:
        times, values, eases, periods, loops, lows, highs, bends = zip(*curves, strict=True)
        counts = np.fromiter(map(len, times), np.intp)
        self._tracks = np.arange(len(curves))
        self._last = np.cumsum(counts) - 1
        self._first = self._last - counts + 1
        self._times = np.fromiter(chain.from_iterable(times), float)
        # Complex numbers sort by track and then by time, so one search serves all tracks.
        self._order = self._tracks.repeat(counts) + 1j * self._times.round(_TICK)
        numbers = chain.from_iterable(chain.from_iterable(values))
        self._values = np.fromiter(numbers, float).reshape(len(self._times), -1)
        every = list(chain.from_iterable(eases))
        self._eases = np.fromiter(map(_EASE_CODES.get, every, repeat(_BEZIER)), np.int8)
        self._beziers = np.flatnonzero(self._eases == _BEZIER)
        self._handles = np.array([every[key] for key in self._beziers.tolist()], float)
        self._paths: Paths | None = None
        if any(bends):
            table = np.array(list(chain.from_iterable(bends)), float)
            bent = self._first.repeat(list(map(len, bends))) + table[:, 0].astype(np.intp)
            self._path_of = np.full(len(every), -1)
            self._path_of[bent] = np.arange(len(bent))
            self._paths = Paths(self._values[bent], table[:, 1:], self._values[bent + 1])
        self._shaping = [
            (code, ease) for code, ease in enumerate(EASES.values()) if code and code in self._eases
        ]
        self._periods, loop = np.array(periods, float), np.array(loops)
        self._mirrored = loop == "pingpong"
        looping = (loop != "once") & (self._periods > 0)
        self._cycles = np.where(looping, self._periods * (1 + self._mirrored), np.inf)
        self._low, self._high = np.array([lows, highs], float)[..., None]

    def at(self, time: float | NDArray[Any]) -> NDArray[np.float64]:
        """[track, lane] at one time; or, of a single track, [time, lane]."""
        local = self._looped(np.maximum(_ticked(time), 0))
        found = self._order.searchsorted(self._tracks + 1j * local, "right")
        before, after = np.maximum(found - 1, self._first), np.minimum(found, self._last)
        start = self._times[before]
        way = (local - start) / np.maximum(self._times[after] - start, 1e-12)
        way = np.minimum(np.maximum(way, 0.0), 1.0)
        for code, ease in self._shaping:
            shaped = self._eases[before] == code
            way[shaped] = ease(way[shaped])
        if len(self._beziers):
            shaped = self._eases[before] == _BEZIER
            handles = self._handles[self._beziers.searchsorted(before[shaped])]
            way[shaped] = bezier(way[shaped], handles)
        values: NDArray[np.float64] = self._values.take(before, axis=0)
        values += way[:, None] * (self._values.take(after, axis=0) - values)
        if self._paths:
            bent = (self._path_of[before] >= 0) & (after > before)
            values[bent] = self._paths.at(self._path_of[before[bent]], way[bent])
        return np.minimum(np.maximum(values, self._low), self._high, out=values)

    def _looped(self, time: Any) -> Any:
        """The first pass includes its end, so that the last key can be seen."""
        local = np.where(time <= self._periods, time, (time + 1e-10) % self._cycles)
        back = self._mirrored & (local > self._periods)
        return _ticked(np.where(back, 2 * self._periods - local, local))


def _ticked(time: Any) -> Any:
    """As `np.round`, which is slow to begin."""
    return np.rint(time * 10.0**_TICK) / 10.0**_TICK
