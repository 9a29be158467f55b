"""Keyframes, and all that follows from them, as straight lines between samples."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct

from assets.exporters.live.model import Numbers, Track
from render.animation.binding import bind
from render.animation.curves import Curve, Curves
from render.animation.fields import written
from render.scene import Animation

S = TypeVar("S", bound=Struct)
T = TypeVar("T")
Values = Mapping[str, Numbers]
_EASED_SAMPLES = 128
"""Between two eased keys. Those that lie on a line are dropped afterwards."""
_BEZIER_SAMPLES = 1024
"""Where handles shape the way, which may be as steep or as bent as they like."""
_FIRST_SAMPLES = 7
"""Between two keys, before a search for the places that need more."""
_MOST_SAMPLES = 4000
_MOST_FORMS = 128
"""A keyframed table of colours has another form at every time."""
_JUMP = 1e-5
"""The seconds that a step takes."""
_TOLERANCE = {"position": 0.03, "offset": 0.03, "rotation": 0.02, "skew": 0.02}
_FINE = 5e-4
_LONGEST_CYCLE = 600.0


class Clock(NamedTuple):
    """The times at which to sample something, and what follows the last, as in `Track`."""

    times: Sequence[float] = (0.0,)
    loop: float | None = None

    @property
    def end(self) -> float:
        return self.times[-1]

    def with_period(self, period: float) -> "Clock":
        """For something that also repeats by itself: long enough that both nearly come round."""
        start, end, times = self.end, self.end + period, list(self.times)
        if self.loop is not None:
            counts = range(1, max(int(_LONGEST_CYCLE / self.end), 1) + 1)[:16]
            laps = min(
                counts, key=lambda n: round(abs(math.remainder(n * self.end / period, 1)), 3)
            )
            start, end = 0.0, laps * self.end
            times = [lap * self.end + time for lap in range(laps) for time in times]
        own = np.linspace(0, end, min(math.ceil(48 * end / period), _MOST_SAMPLES // 4) + 1)
        return Clock(sorted({*times, *own.tolist()}), start)


class Timeline(Generic[S]):
    """An entity, a layer or the settings as their keyframes make them at any time."""

    def __init__(self, root: S, animation: Animation | None) -> None:
        self._root, bound = root, bind(animation, root)
        self._tracks = [(field, curve, Curves([curve])) for field, curve in bound.tracks]
        self._loop = animation.loop if animation else "once"
        self._duration = bound.duration
        self._moving = {
            prefix
            for field, curve in bound.tracks
            if len(set(curve.values)) > 1
            for prefix in accumulate(field.field.split("."), "{}.{}".format)
        }
        """The paths of the tracks that change anything, and of all that holds their fields."""

    def moves(self, *prefixes: str) -> bool:
        return not self._moving.isdisjoint(prefixes)

    def at(self, time: float) -> S:
        root = self._root
        for field, _, curves in self._tracks:
            within = ("components",) * (field.parts[0] in getattr(root, "components", ()))
            root = written(root, (*within, *field.parts), field.value(curves.at(time)[0].tolist()))
        return root

    def clock(self, *prefixes: str) -> Clock:
        """For what depends on the fields with these paths."""
        if not (self._duration and self.moves(*prefixes)):
            return Clock()
        keys = sorted({0.0, self._duration, *(t for _, c, _ in self._tracks for t in c.times)})
        spans = (np.linspace(a, b, _FIRST_SAMPLES + 1).tolist() for a, b in pairwise(keys))
        return self._unrolled([time for span in spans for time in span])

    def tracks(self, at_rest: Mapping[str, Any], prefix: str = "") -> dict[str, Track]:
        """Of the fields in `at_rest`, which has the value of each where no track sets it."""
        if not self._duration:
            return {}
        found = {}
        for name in filter(lambda name: self.moves(prefix + name), at_rest):
            own = [
                each for each in self._tracks if f"{each[0].field}.".startswith(f"{prefix}{name}.")
            ]
            clock = self._unrolled([time for _, curve, _ in own for time in moments_of(curve)])
            times = np.array(clock.times)
            values = np.tile(np.array(at_rest[name], float), (len(times), 1))
            for field, _, curves in own:
                lane = field.field.removeprefix(prefix + name)[1:]
                values[:, [int(lane)] if lane else slice(None)] = curves.at(times)
            found[name] = Track(keys=keys_of(name, times, values), loop=clock.loop)
        return found

    def _unrolled(self, times: list[float]) -> Clock:
        times = [0.0, self._duration, *times]
        if self._loop == "pingpong":
            times += [2 * self._duration - t + by for t in times for by in (0, _JUMP * (t > 0))]
        return Clock(np.unique(np.round(times, 7)).tolist(), None if self._loop == "once" else 0.0)


class Sample(NamedTuple, Generic[T]):
    """What something is at one time."""

    values: Values
    form: object = None
    """Straight lines join only samples of one form."""
    whole: T | None = None


class Stretch(NamedTuple, Generic[T]):
    """Neighbouring samples of one form: the first, and tracks for the values that change."""

    start: float
    first: Sample[T]
    tracks: dict[str, Track]


def tabulated(
    sample: Callable[[float], Sample[T]], clock: Clock, refined: bool = True
) -> list[Stretch[T]]:
    """Samples at the clock's times, and between them wherever a straight line would stray."""
    samples = {time: sample(time) for time in clock.times}
    waiting, closest = list(pairwise(clock.times)), max(clock.end * 1e-5, _JUMP)
    coarsest = max(clock.end / _MOST_FORMS, 1 / 60)
    for start, end in waiting if refined else ():
        alike = samples[start].form == samples[end].form
        if end - start > (closest if alike else coarsest) and len(samples) < _MOST_SAMPLES:
            middle = (start + end) / 2
            own = samples[middle] = sample(middle)
            if not _lies_between(samples[start], own, samples[end]):
                waiting += (start, middle), (middle, end)
    runs = groupby(sorted(samples.items()), lambda item: item[1].form)
    return [_stretch(dict(run), clock) for _, run in runs]


def tabulated_values(
    values: Callable[[float], Values], clock: Clock
) -> tuple[dict[str, Numbers], dict[str, Track]]:
    """The values at time 0, and tracks for those that change."""
    stretch: Stretch[None] = tabulated(lambda time: Sample(values(time)), clock)[0]
    return dict(stretch.first.values), stretch.tracks


def keys_of(field: str, times: np.ndarray, values: np.ndarray) -> list[list[float]]:
    """The fewest of these samples of an entity's field whose lines stay close to all."""
    kept = _fewest(times, values / _TOLERANCE.get(field, _FINE))
    return _rounded(np.column_stack([times, values])[kept])


def flat(value: Any) -> Numbers:
    return tuple(np.ravel(value).astype(float).tolist())


def _stretch(samples: dict[float, Sample[T]], clock: Clock) -> Stretch[T]:
    times, first = np.array(list(samples)), next(iter(samples.values()))
    columns = {name: np.array([s.values[name] for s in samples.values()]) for name in first.values}
    changing = {name: rows for name, rows in columns.items() if (rows != rows[0]).any()}
    tracks = {}
    if changing:  # all keep the same times, so that a blur's weights still add up to 1
        table = np.hstack(list(changing.values()))
        kept = _fewest(times, table / _tolerance(table))
        times, kept = np.array([0.0, *times[kept], clock.end]), [kept[0], *kept, kept[-1]]
        wanted = np.append(np.diff(times) > 0, True)
        for name, rows in changing.items():
            keys = np.column_stack([times, rows[kept]])[wanted]
            tracks[name] = Track(keys=_rounded(keys), loop=clock.loop)
    return Stretch(next(iter(samples)), first, tracks)


def _lies_between(before: Sample[T], middle: Sample[T], after: Sample[T]) -> bool:
    if not before.form == middle.form == after.form:
        return False
    table = np.array([_joined(each.values.values()) for each in (before, middle, after)])
    return bool((np.abs(table[1] - table[::2].mean(axis=0)) <= _tolerance(table)).all())


def _joined(parts: Iterable[Numbers]) -> list[float]:
    return [number for part in parts for number in part]


def _tolerance(table: np.ndarray) -> np.ndarray:
    """For each column. It lets the steps of a keyframed colour pass, which has only 8 bits."""
    return np.asarray(np.clip(0.003 * np.abs(table).max(axis=0), 0.002, 0.05))


def _fewest(times: np.ndarray, values: np.ndarray) -> list[int]:
    """The samples whose lines stay within 1 of all."""
    kept, waiting = np.zeros(len(times), bool), np.arange(1, len(times) - 1)
    kept[[0, -1]] = True
    while len(waiting):  # each round splits every line that strays, at its worst sample
        ends = kept.nonzero()[0]
        line = ends.searchsorted(waiting)
        first, last = ends[line - 1], ends[line]
        share = (times[waiting] - times[first]) / (times[last] - times[first])
        straight = values[first] + (values[last] - values[first]) * share[:, None]
        stray = np.abs(values[waiting] - straight).max(axis=1)
        ranked = np.lexsort((-stray, line))
        worst = ranked[line.searchsorted(line)]
        splits = stray[worst] > 1
        kept[waiting[worst[splits]]] = True
        waiting = waiting[splits & ~kept[waiting]]
    indices: list[int] = kept.nonzero()[0].tolist()
    return indices


def _rounded(table: np.ndarray) -> list[list[float]]:
    keys: list[list[float]] = table.round(6).tolist()
    return keys


def moments_of(curve: Curve) -> list[float]:
    """The times at which straight lines can follow its easing."""
    moments, bent = list(curve.times), {bend[0] for bend in curve.bends}
    for at, (start, end) in enumerate(pairwise(curve.times)):
        ease = curve.eases[at]
        if ease == "step" or start == end:
            moments.append(max(end - _JUMP, 0))
        elif isinstance(ease, tuple) or at in bent:
            moments += np.linspace(start, end, _BEZIER_SAMPLES, endpoint=False).tolist()
        elif ease != "linear":
            moments += np.linspace(start, end, _EASED_SAMPLES, endpoint=False).tolist()
    return moments
