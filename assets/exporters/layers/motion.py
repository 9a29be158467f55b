"""Keyframes as straight lines, so that a reader needs no easing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from assets.exporters.layers.manifest import MotionRecord
from assets.exporters.live.tracks import keys_of, moments_of
from assets.exporters.report import APPROXIMATED, KEPT, SupportRule, rule
from render.animation.binding import bind
from render.animation.curves import Curve, Curves
from render.scene import Animation

_KEPT_WITH_THE_SOUND = "sound.volume", "sound.range"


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
        elif field.field not in _KEPT_WITH_THE_SOUND:
            others.append(field.field)
    why = f"the tracks on {', '.join(others)} stand still, as at time 0"
    support = rule(APPROXIMATED, "animation*", why) if others else rule(KEPT, "animation*")
    if not (animation and curves and bound.duration):
        return None, support
    tracks = {}
    for name, parts in curves.items():
        times = np.unique(np.concatenate([[0, *moments_of(curve)] for _, curve in parts]))
        values = np.tile(np.array(at_rest[name], float), (len(times), 1))
        for lanes, curve in parts:
            values[:, lanes] = Curves([curve]).at(times)
        tracks[name] = keys_of(name, times, values)
    return MotionRecord(duration=bound.duration, loop=animation.loop, tracks=tracks), support
