"""Keyframes as straight lines, so that a reader needs no easing."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct

from assets.exporters.layers.manifest import MotionRecord
from assets.exporters.report import APPROXIMATED, KEPT, SupportRule, rule
from render.animation.binding import bind
from render.animation.curves import Curve, Curves
from render.scene import Animation

_SAMPLES = 48
"""Samples taken between two eased keys. Those that lie on a line are dropped afterwards."""
_BEZIER_SAMPLES = 1024
"""The same where handles shape the way, which may be as steep or as bent as they like."""
_JUMP = 1e-4
"""The seconds that a step takes."""
_TOLERANCE = {"position": 0.05, "offset": 0.05, "rotation": 0.05, "skew": 0.05}
_FINE = 0.002


def motion_of(
    animation: Animation | None, root: Struct, at_rest: Mapping[str, Any], prefix: str = ""
) -> tuple[MotionRecord | None, SupportRule]:
    """Samples the tracks on the fields in `at_rest`, which maps each to its unanimated value."""
    bound, others = bind(animation, root), []
    curves: dict[str, list[tuple[Any, Curve]]] = {}
    for field, curve in bound.tracks:
        name, _, lane = field.field.removeprefix(prefix).partition(".")
        if field.field.startswith(prefix) and name in at_rest:
            curves.setdefault(name, []).append((slice(None) if not lane else [int(lane)], curve))
        else:
            others.append(field.field)
    why = f"the tracks on {', '.join(others)} stand still, as at time 0"
    support = rule(APPROXIMATED, "animation*", why) if others else rule(KEPT, "animation*")
    if not (animation and curves and bound.duration):
        return None, support
    tracks = {}
    for name, parts in curves.items():
        times = np.unique(np.concatenate([_moments(curve) for _, curve in parts]))
        values = np.tile(np.array(at_rest[name], float), (len(times), 1))
        for lanes, curve in parts:
            values[:, lanes] = Curves([curve]).at(times)
        tracks[name] = keys_of(name, times, values)
    return MotionRecord(duration=bound.duration, loop=animation.loop, tracks=tracks), support


def keys_of(field: str, times: np.ndarray, values: np.ndarray) -> list[list[float]]:
    """The fewest of these samples whose lines stay close to all."""
    kept, waiting = {0, len(times) - 1}, [(0, len(times) - 1)]
    while waiting:
        first, last = waiting.pop()
        if last - first > 1:
            share = (times[first:last, None] - times[first]) / (times[last] - times[first])
            line = values[first] + (values[last] - values[first]) * share
            stray = np.abs(values[first:last] - line).max(axis=1)
            if stray.max() > _TOLERANCE.get(field, _FINE):
                kept.add(worst := first + int(stray.argmax()))
                waiting += [(first, worst), (worst, last)]
    keys: list[list[float]] = np.column_stack([times, values])[sorted(kept)].round(5).tolist()
    return keys


def _moments(curve: Curve) -> Sequence[float]:
    moments = [0.0, *curve.times]
    bent = {bend[0] for bend in curve.bends}
    for at, (start, end) in enumerate(pairwise(curve.times)):
        ease = curve.eases[at]
        if ease == "step" or start == end:
            moments.append(max(end - _JUMP, 0))
        elif isinstance(ease, tuple) or at in bent:
            moments += np.linspace(start, end, _BEZIER_SAMPLES, endpoint=False).tolist()
        elif ease != "linear":
            moments += np.linspace(start, end, _SAMPLES, endpoint=False).tolist()
    return moments
