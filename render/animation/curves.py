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
_LINEAR, _BEZIER = _EASE_CODES["linear"], len(EASES)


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
        last = np.cumsum(counts) - 1
        self._first = last - counts + 1
        self._times = np.fromiter(chain.from_iterable(times), float)
        # Complex numbers sort by track and then by time, so one search serves all tracks.
        self._order = self._tracks.repeat(counts) + 1j * self._times.round(_TICK)
        numbers = chain.from_iterable(chain.from_iterable(values))
        self._values = np.fromiter(numbers, float).reshape(len(self._times), -1)
        # For each key, the way to the next. A track's last key leads to itself.
        following = np.arange(1, len(self._times) + 1)
        following[last] = last
        self._spans = np.maximum(self._times[following] - self._times, 1e-12)
        self._changes = self._values[following] - self._values
        every = list(chain.from_iterable(eases))
        self._eases = np.fromiter(map(_EASE_CODES.get, every, repeat(_BEZIER)), np.int8)
        self._eases[last] = _LINEAR
        self._beziers = np.flatnonzero(self._eases == _BEZIER)
        self._handles = np.array([every[key] for key in self._beziers.tolist()], float)
        self._paths: Paths | None = None
        if any(bends):
            table = np.array(list(chain.from_iterable(bends)), float)
            bent = self._first.repeat(list(map(len, bends))) + table[:, 0].astype(np.intp)
            self._path_of = np.full(len(every), -1)
            self._path_of[bent] = np.arange(len(bent))
            self._paths = Paths(self._values[bent], table[:, 1:], self._values[bent + 1])
        used = set(self._eases.tolist()) - {_LINEAR}
        self._shaping = [(code, ease) for code, ease in enumerate(EASES.values()) if code in used]
        self._periods, loop = np.array(periods, float), np.array(loops)
        mirrored = loop == "pingpong"
        looping = (loop != "once") & (self._periods > 0)
        self._cycles = np.where(looping, self._periods * (1 + mirrored), np.inf)
        self._returns = np.where(mirrored, 2 * self._periods, np.inf) if mirrored.any() else None
        """When each track is back at its start, if any plays backwards."""
        self._low, self._high = np.array([lows, highs], float)[..., None]

    def at(self, time: float | NDArray[Any]) -> NDArray[np.float64]:
        """[track, lane] at one time; or, of a single track, [time, lane]."""
        local = self._looped(np.maximum(_ticked(time), 0))
        found = self._order.searchsorted(self._tracks + 1j * local, "right")
        key = np.maximum(found - 1, self._first)
        way = np.minimum(np.maximum((local - self._times[key]) / self._spans[key], 0.0), 1.0)
        eases = self._eases[key]
        for code, ease in self._shaping:
            shaped = eases == code
            way[shaped] = ease(way[shaped])
        if len(self._beziers) and np.count_nonzero(shaped := eases == _BEZIER):
            handles = self._handles[self._beziers.searchsorted(key[shaped])]
            way[shaped] = bezier(way[shaped], handles)
        values: NDArray[np.float64] = self._values.take(key, axis=0)
        values += way[:, None] * self._changes.take(key, axis=0)
        if self._paths:
            bent = self._path_of[key] >= 0
            values[bent] = self._paths.at(self._path_of[key[bent]], way[bent])
        return np.minimum(np.maximum(values, self._low), self._high, out=values)

    def _looped(self, time: Any) -> Any:
        """The first pass includes its end, so that the last key can be seen."""
        local = np.where(time <= self._periods, time, (time + 1e-10) % self._cycles)
        return _ticked(local if self._returns is None else np.minimum(local, self._returns - local))


def _ticked(time: Any) -> Any:
    """As `np.round`, which is slow to begin."""
    return np.rint(time * 10.0**_TICK) / 10.0**_TICK
