"""Tracks name a part of a list by its place, so they must follow it, or go with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from editor.document import Document
from editor.target import EditTarget
from render.animation.fields import Parts
from render.scene import Animation, Track


def with_fields_moved(
    moves: Mapping[str, str | None],
) -> Callable[[Animation | None], Animation | None]:
    """`moves` gives new starts for the tracks' paths. None drops a track."""

    def change(animation: Animation | None) -> Animation | None:
        if animation is None:
            return None
        tracks = []
        for track in animation.tracks:
            old = next((prefix for prefix in moves if track.field.startswith(prefix)), "")
            if (new := moves.get(old, "")) is not None:
                tracks.append(replace(track, field=new + track.field.removeprefix(old)))
        return replace(animation, tracks=tuple(tracks))

    return change


@contextmanager
def following_items(
    document: Document, target: EditTarget, paths: Sequence[Parts], order: Sequence[int | None]
) -> Iterator[None]:
    """Around an edit that rearranges the lists at `paths` alike, inside its transaction.

    `order` has each item's former place, or None for a new one. A track goes with its item even
    if it cannot play, as for want of a plugin. One that names no item stays as it is.
    """
    places = {old: new for new, old in reversed(list(enumerate(order)))}  # of copies, the first
    changed = {}
    for at, animation in enumerate(document.get_all(target, "animation")):
        if animation and (tracks := animation.tracks):
            member = EditTarget(target.kind, target.ids[at : at + 1])
            for path in paths:
                count = len(document.get(member, path) or ())
                tracks = tuple(filter(None, (_renumbered(t, path, count, places) for t in tracks)))
            if tracks != animation.tracks:
                changed[member] = replace(animation, tracks=tracks)
    yield
    for member, animation in changed.items():
        document.set(member, "animation", animation)


def _renumbered(
    track: Track, path: Parts, count: int, places: Mapping[int | None, int]
) -> Track | None:
    start = ".".join(map(str, path))
    names, depth = track.field.split("."), start.count(".") + 1
    if len(names) <= depth or _unspelt(".".join(names[:depth])) != _unspelt(start):
        return track
    if not names[depth].isdecimal() or (old := int(names[depth])) >= count:
        return track
    if old not in places:
        return None
    names[depth] = str(places[old])
    return replace(track, field=".".join(names))


def _unspelt(field: str) -> str:
    """The same for a file's spelling and Python's."""
    return field.replace("_", "").lower()
