"""Tracks name a part of a list by its place, so they must follow it, or go with it."""

from collections.abc import Callable, Mapping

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
