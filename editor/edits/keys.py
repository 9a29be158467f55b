"""Setting, moving and deleting keys. A target here is one entity, one layer, or the scene."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from editor.commands.values import field_name
from editor.edits.key_shapes import inserted
from editor.target import EditTarget
from render.animation import find_field, root_of, value_at
from render.post.presets import resolved
from render.scene import Animation, Key, Track

if TYPE_CHECKING:
    from editor.document import Document

DIGITS = 4
"""Of a key's time and numbers."""


class KeyRef(NamedTuple):
    """Names one keyframe: its owner, the index of its track, and its time in seconds."""

    target: EditTarget
    track: int
    time: float


def members(target: EditTarget) -> list[EditTarget]:
    return [EditTarget(target.kind, (each,)) for each in target.ids] or [target]


def root(document: "Document", target: EditTarget) -> Struct:
    """What the target's track paths start from."""
    if target.kind == "entities":
        return root_of(document.world, document.world.row(target.ids[0]))
    return document.get(target, "")  # type: ignore[no-any-return]


def animation_of(document: "Document", target: EditTarget) -> Animation:
    """A new one holds its last key. If it repeated, it would jump back before the next is set."""
    return document.get(target, "animation") or Animation("once")


def track_index(document: "Document", target: EditTarget, field: str) -> int | None:
    """The index of the last track that animates `field`, which is spelt as in a file."""
    tracks, start = animation_of(document, target).tracks, root(document, target)
    for index in reversed(range(len(tracks))):
        with suppress(ValueError):
            if find_field(start, tracks[index].field).field == field:
                return index
    return None


def shown_value(document: "Document", target: EditTarget, field: str) -> Any:
    """A field's value at the editor's time. If it is not set, the value that applies instead."""
    start = root(document, target)
    value = value_at(animation_of(document, target), start, field, document.time)
    value = document.get(target, field) if value is None else value
    return implied(document, target, field) if value is None else value


def set_key(
    document: "Document",
    target: EditTarget,
    field: str,
    value: Any = None,
    time: float | None = None,
) -> KeyRef:
    """Add or replace a key, by default with the value shown at the editor's time.

    The track is made if there is none.
    """
    value = _rounded(shown_value(document, target, field) if value is None else value)
    time = round(document.time if time is None else time, DIGITS)
    animation, index = animation_of(document, target), track_index(document, target, field)
    tracks = list(animation.tracks)
    if index is None:
        index = len(tracks)
        tracks.append(Track(field))
    keys = {key.time: key for key in tracks[index].keys}
    if time not in keys:
        keys |= {key.time: key for key in inserted(list(keys.values()), Key(time, value))}
    keys[time] = replace(keys[time], value=value)
    tracks[index] = _with_keys(tracks[index], keys.values())
    name = field_name(document.world, target, field)
    _store(document, target, animation, tracks, f"Set key on {name}")
    return KeyRef(target, index, time)


def record(document: "Document", target: EditTarget, field: str, old: Any, new: Any) -> None:
    """Key `new` now. A new track also gets `old` at 0, so that one edit already makes a motion."""
    if track_index(document, target, field) is None:
        set_key(document, target, field, old, 0)
    set_key(document, target, field, new)


def change_track(
    document: "Document",
    target: EditTarget,
    index: int,
    change: Callable[[list[Key]], Iterable[Key]],
    label: str,
) -> None:
    """`change` is given all the track's keys, in order of time."""
    animation = animation_of(document, target)
    tracks = list(animation.tracks)
    tracks[index] = _with_keys(tracks[index], change(in_order(tracks[index].keys)))
    _store(document, target, animation, tracks, label)


def in_order(keys: Iterable[Key]) -> list[Key]:
    return sorted(keys, key=lambda key: key.time)


def change_keys(
    document: "Document",
    refs: Iterable[KeyRef],
    change: Callable[[Key], Key | None],
    label: str,
    start: Mapping[EditTarget, Animation] | None = None,
) -> None:
    """None deletes a key, and a track goes with its last one. Changed keys win a shared time.

    A drag passes the animations as they were at its `start`.
    """
    chosen: dict[EditTarget, dict[int, set[float]]] = defaultdict(lambda: defaultdict(set))
    for target, index, time in refs:
        chosen[target][index].add(time)
    with document.transaction(label):
        for target, by_track in chosen.items():
            animation = start[target] if start else animation_of(document, target)
            tracks = []
            for index, track in enumerate(animation.tracks):
                if times := by_track.get(index):
                    changed = (change(key) for key in track.keys if key.time in times)
                    keys = {key.time: key for key in track.keys if key.time not in times}
                    keys |= {key.time: key for key in changed if key}
                    tracks += [_with_keys(track, keys.values())] if keys else []
                else:
                    tracks.append(track)
            _store(document, target, animation, tracks, label)


def remove_track(document: "Document", target: EditTarget, index: int) -> None:
    animation = animation_of(document, target)
    tracks = [track for at, track in enumerate(animation.tracks) if at != index]
    name = field_name(document.world, target, animation.tracks[index].field)
    _store(document, target, animation, tracks, f"Stop animating {name}")


def _with_keys(track: Track, keys: Iterable[Key]) -> Track:
    return replace(track, keys=tuple(in_order(keys)))


def _store(
    document: "Document", target: EditTarget, animation: Animation, tracks: list[Track], label: str
) -> None:
    document.set(
        target, "animation", replace(animation, tracks=tuple(tracks)) if tracks else None, label
    )


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_rounded, value))
    return value if isinstance(value, str) else round(value, DIGITS) + 0.0


def implied(document: "Document", target: EditTarget, field: str) -> Any:
    settings = document.world.authored_settings
    if target.kind == "scene" and field in ("camera.position", "stage.parallaxOrigin"):
        return tuple(side / 2 for side in settings.stage.size)
    found = find_field(root(document, target), field)
    if target.kind == "scene" and field.startswith("post."):
        return getattr(resolved(settings.post), str(found.parts[1]))
    if found.kind == "color":
        return "#ffffff"
    number = min(max(0.5 if field.endswith("anchor") else 0.0, found.low), found.high)
    return found.value([number] * (found.length or 1))
