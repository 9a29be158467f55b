"""Joins an animation's tracks to the fields that they move."""

from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import Struct

from render.animation.curves import Curve, Curves
from render.animation.fields import Animatable, find_field
from render.animation.paths import bends_of
from render.ecs.columns import FIELDS
from render.scene import Animation, EntityData

BARE_ENTITY = EntityData("")
"""A root that is enough for tracks on an entity's own fields."""


class BoundTracks(NamedTuple):
    """The tracks of one entity, layer or scene, each joined to the field that it moves."""

    tracks: tuple[tuple[Animatable, Curve], ...] = ()
    """A whole list comes before its items."""
    problems: tuple[str, ...] = ()
    duration: float = 0.0
    """Up to the last key, or 0 if no track has two."""


def duration_of(animation: Animation | None) -> float:
    """The time of its last key."""
    tracks = animation.tracks if animation else ()
    return max((key.time for track in tracks for key in track.keys), default=0.0)


def needs_components(animation: Animation) -> bool:
    return any(track.field.partition(".")[0] not in FIELDS for track in animation.tracks)


def bind(animation: Animation | None, root: Struct) -> BoundTracks:
    """Of two tracks on one field, the later one counts."""
    if animation is None:
        return BoundTracks()
    period, tracks, problems = duration_of(animation), {}, []
    for track in animation.tracks:
        try:
            own = root is BARE_ENTITY
            field = _entity_field(track.field) if own else find_field(root, track.field)
            keys = sorted(track.keys, key=attrgetter("time"))
            values = tuple([field.lanes(key.value) for key in keys])
        except ValueError as error:
            problems.append(f'the animation track "{track.field}" does nothing: {error}')
            continue
        if keys:
            times, eases = tuple([key.time for key in keys]), tuple([key.ease for key in keys])
            bends = bends_of(keys) if field.length == 2 else ()
            tracks[field] = Curve(times, values, eases, period, animation.loop, *field[-2:], bends)
    moves = any(len(curve.times) > 1 for curve in tracks.values())
    ordered = sorted(tracks.items(), key=lambda track: len(track[0].parts))
    return BoundTracks(tuple(ordered), tuple(problems), period * moves)


def value_at(animation: Animation | None, root: Struct, field: str, time: float) -> Any:
    """What the track on a field, in the file's spelling, gives at a time; None without one."""
    for target, curve in bind(animation, root).tracks:
        if target.field == field:
            return target.value(Curves([curve]).at(time)[0].tolist())
    return None


def looped_time(animation: Animation, time: float) -> float:
    """The time among its keys that it shows."""
    end = duration_of(animation)
    clock = Curve((0, end), ((0,), (end,)), ("linear", "linear"), end, animation.loop, 0, end)
    return float(Curves([clock]).at(time)[0, 0])


@lru_cache(maxsize=32)
def _entity_field(field: str) -> Animatable:
    return find_field(BARE_ENTITY, field)
