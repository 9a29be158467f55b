"""The shape of the ways between a track's keys: easing handles and path handles.

Each function takes keys in order of time, and returns new ones.
"""

from collections.abc import Container
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace

from render.animation.easing import AS_BEZIER, EASES
from render.animation.paths import PIECES, Paths, bends_of
from render.scene import Key
from render.scene.animation import Bezier

Side = Literal["path_in", "path_out"]
_STEP: dict[Side, int] = {"path_in": -1, "path_out": 1}
_OPPOSITE: dict[Side, Side] = {"path_in": "path_out", "path_out": "path_in"}


def tidy(numbers: Any) -> Any:
    return tuple((np.round(numbers, 4) + 0.0).tolist())


def bezier_of(key: Key) -> Bezier | None:
    """Its ease as handles. None for a step, a bounce or a spring."""
    return key.ease if isinstance(key.ease, tuple) else AS_BEZIER.get(key.ease)


def eased(keys: list[Key], times: Container[float]) -> list[Key]:
    """The motion comes to rest at the keys of these times, and leaves them slowly."""
    keys = keys.copy()
    for at, (key, following) in enumerate(pairwise(keys)):
        if key.time in times or (following.time in times and bezier_of(key)):
            handles = bezier_of(key) or AS_BEZIER["linear"]
            leave = (1 / 3, 0) if key.time in times else handles[:2]
            arrive = (2 / 3, 1) if following.time in times else handles[2:]
            keys[at] = replace(key, ease=tidy((*leave, *arrive)))
    return keys


def path_handle(keys: list[Key], at: int, side: Side) -> Any:
    """From the key to its handle; None at an end. One not yet set is a third of the way along."""
    other = at + _STEP[side]
    if not 0 <= other < len(keys):
        return None
    if any(own := getattr(keys[at], side)):
        return np.array(own, float)
    chord = np.subtract(keys[other].value, keys[at].value, dtype=float)
    return (chord + getattr(keys[other], _OPPOSITE[side])) / 3


def with_handle(keys: list[Key], at: int, side: Side, offset: Any, smooth: bool) -> list[Key]:
    """With `smooth`, the key's other handle turns to stay in line, and keeps its length."""
    opposite = _OPPOSITE[side]
    other, length = path_handle(keys, at, opposite), np.hypot(*offset)
    keys = _bent(keys, at, side, offset)
    if smooth and other is not None and length:
        keys = _bent(keys, at, opposite, -offset / length * np.hypot(*other))
    return keys


def corner_toggled(keys: list[Key], at: int) -> list[Key]:
    """A corner is rounded, along the line between its neighbours. A round key becomes a corner."""
    key, near = keys[at], keys[max(at - 1, 0) : at + 2]
    if any(key.path_in) or any(key.path_out):
        return [*keys[:at], Key(key.time, key.value, key.ease), *keys[at + 1 :]]
    along = np.subtract(near[-1].value, near[0].value, dtype=float) / 6 * np.ones(2)
    sides: dict[str, Any] = {side: tidy(along * step) for side, step in _STEP.items()}
    return [*keys[:at], replace(key, **sides), *keys[at + 1 :]]


def inserted(keys: list[Key], new: Key) -> list[Key]:
    """The new key, and its neighbours if it cuts a Bézier in two, so that the shape is kept."""
    before = max((k for k in keys if k.time < new.time), key=lambda k: k.time, default=None)
    after = min((k for k in keys if k.time > new.time), key=lambda k: k.time, default=None)
    if before is None or after is None:
        return [new]
    share = (new.time - before.time) / (after.time - before.time)
    if isinstance(before.ease, tuple):
        controls, us = np.reshape((0, 0, *before.ease, 1, 1), (4, 2)), np.linspace(0, 1, 1025)
        xs = _halves(controls[:, :1] + 0 * us, us)[0][-1]
        first, second = _halves(controls, np.interp(share, xs, us))
        before, new = replace(before, ease=_unit(first)), replace(new, ease=_unit(second))
        share = first[-1, 1]
    else:
        share = EASES[before.ease](share)
    if (bends := bends_of([before, after])) and np.shape(new.value) == (2,):
        start, end = (np.array(key.value, float) * np.ones(2) for key in (before, after))
        shares = Paths(start[None], np.array(bends)[:, 1:], end[None]).shares[0]
        controls = np.array([start, start + before.path_out, end + after.path_in, end])
        first, second = _halves(controls, np.interp(share, shares, np.linspace(0, 1, PIECES + 1)))
        before = replace(before, path_out=tidy(first[1] - first[0]))
        new = replace(new, path_in=tidy(first[2] - first[3]), path_out=tidy(second[1] - second[0]))
        after = replace(after, path_in=tidy(second[2] - second[3]))
    return [before, new, after]


def _bent(keys: list[Key], at: int, side: Side, offset: Any) -> list[Key]:
    """The handle at the way's other end becomes real, where it was shown."""
    far, other, bent = _OPPOSITE[side], at + _STEP[side], keys.copy()
    bent[other] = replace(keys[other], **{far: tidy(path_handle(keys, other, far))})
    bent[at] = replace(keys[at], **{side: tidy(offset)})
    return bent


def _halves(controls: Any, u: Any) -> tuple[Any, Any]:
    """De Casteljau's construction."""
    first: list[Any] = []
    second: list[Any] = []
    while len(controls):
        first.append(controls[0])
        second.insert(0, controls[-1])
        controls = controls[:-1] + np.diff(controls, axis=0) * u
    return np.array(first), np.array(second)


def _unit(controls: Any) -> Any:
    """A part of an ease, stretched to run from 0 to 1 again."""
    span = controls[3] - controls[0]
    if np.abs(span).min() < 1e-6:
        return "linear"
    return tidy(((controls[1:3] - controls[0]) / span).clip((0, -1e6), (1, 1e6)).ravel())
