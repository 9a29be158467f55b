"""Tracks name a part of a list by its place, so they must follow it, or go with it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from msgspec import Struct
from msgspec.structs import replace

from editor.document import Document
from editor.edits import keys
from editor.target import EditTarget
from render.animation import find_field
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
    document: Document, members: Iterable[EditTarget], path: Parts, order: Sequence[int | None]
) -> Iterator[None]:
    """Around an edit that rearranges the list at `path`, inside its transaction.

    `order` has each item's former place, or None for a new one.
    """
    changed = {}
    for member in members:
        if (animation := keys.animation_of(document, member)).tracks:
            root = keys.root(document, member)
            moved = (_renumbered(track, root, path, order) for track in animation.tracks)
            if (tracks := tuple(filter(None, moved))) != animation.tracks:
                changed[member] = replace(animation, tracks=tracks)
    yield
    for member, animation in changed.items():
        document.set(member, "animation", animation)


def _renumbered(
    track: Track, root: Struct, path: Parts, order: Sequence[int | None]
) -> Track | None:
    with suppress(ValueError):  # it names nothing, and stays as it is
        found = find_field(root, track.field)
        if found.parts[: len(path)] == path and (inner := found.parts[len(path) :]):
            if inner[0] not in order:
                return None
            start, _, *rest = found.field.rsplit(".", len(inner))
            return replace(track, field=".".join([start, str(order.index(inner[0])), *rest]))
    return track


def with_items_kept(
    field: str, count: int, kept: Sequence[int]
) -> Callable[[Animation | None], Animation | None]:
    """For a list of `count` items, of which only those at the places `kept` stay."""
    moves: dict[str, str | None] = {f"{field}.{at}.": None for at in range(count)}
    moves |= {f"{field}.{old}.": f"{field}.{new}." for new, old in enumerate(kept)}
    return with_fields_moved(moves)
