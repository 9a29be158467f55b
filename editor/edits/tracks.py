"""Tracks name a part of a list by its place, so they must follow it, or go with it."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from render.scene import Animation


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


def with_items_kept(
    field: str, count: int, kept: Sequence[int]
) -> Callable[[Animation | None], Animation | None]:
    """For a list of `count` items, of which only those at the places `kept` stay."""
    moves: dict[str, str | None] = {f"{field}.{at}.": None for at in range(count)}
    moves |= {f"{field}.{old}.": f"{field}.{new}." for new, old in enumerate(kept)}
    return with_fields_moved(moves)
