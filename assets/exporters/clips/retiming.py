"""Makes a scene repeat after a given time, by changing its speeds as little as it can."""

from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from msgspec.structs import astuple, replace

from render.animation.binding import bind, duration_of
from render.animation.curves import Curves
from render.ecs import World
from render.scene import Animation, Data, Ease, EntityData, Flipbook, Key, Sprite, Tile, Track
from render.scene.cycles import RATE_UNIT, whole_cycles
from render.scene.declarations import choices, declared_fields
from render.scene.media import Footage, Recording
from render.scene.sources import AssetError, AssetPending, AssetSource

_MOST_HURRY = 2.0
"""What would have to run faster than this to come round is brought back in another way."""
_MOST_KEYS = 600
_STILL_SCENE_SECONDS = 4.0


def animation_length(world: World, assets: AssetSource, loop: bool = False) -> float:
    """The loop range, or up to the last key and the end of each video and sound.

    In a loop, a ping-pong also needs its way back. A sound that loops has no end.
    """
    if span := world.authored_settings.timeline.loop_range:
        return span[1] - span[0]
    store = world.stores.get("animation")
    animations = [store.authored[row] for row in store.rows().tolist()] if store else []
    animations += [world.authored_settings.animation, *(x.animation for x in world.authored_layers)]
    length = _cycle if loop else duration_of
    seen = [*map(length, filter(_moves, animations)), *_ends(world, "video", assets.video)]
    return max(*(seen or [_STILL_SCENE_SECONDS]), *_ends(world, "sound", assets.sound), 0)


def _ends(world: World, kind: str, read: Callable[[str], Footage | Recording]) -> Iterator[float]:
    """Of the videos or the sounds that are not hidden."""
    store = world.stores.get(kind)
    for row in store.rows().tolist() if store else ():
        clip, layer_id = world.authored_component(row, kind), world.tree.layer_of(row)
        shows = layer_id and world.layer(layer_id).visible and world.placement().shown[row]
        if shows and not (kind == "sound" and clip.loop):
            with suppress(AssetError, AssetPending):
                yield clip.start + read(clip.file).duration


def rewritten(value: Any, change: Callable[[Any], Any]) -> Any:
    """With `change` applied to every struct in it, from the inside out."""
    if isinstance(value, dict):
        return {name: rewritten(item, change) for name, item in value.items()}
    if isinstance(value, tuple) and value and isinstance(value[0], Data):
        return tuple([rewritten(item, change) for item in value])
    if not isinstance(value, Data) or isinstance(value, Animation):
        return value
    members = zip(value.__struct_fields__, astuple(value), strict=True)
    inner = {n: rewritten(m, change) for n, m in members if isinstance(m, Data | tuple | dict)}
    return change(replace(value, **inner))


def animation_of(owner: Data) -> Animation | None:
    """Of an entity, a layer or a scene, if it moves."""
    found = getattr(owner, "animation", None)
    if isinstance(owner, EntityData):
        found = owner.components.get("animation")
    return found if isinstance(found, Animation) and _moves(found) else None


def with_animation(owner: Any, animation: Animation) -> Any:
    if isinstance(owner, EntityData):
        return replace(owner, components=owner.components | {"animation": animation})
    return replace(owner, animation=animation)


def ends_of(track: Track) -> list[Key]:
    """Its first and last key, if it has any."""
    keys = sorted(track.keys, key=lambda key: key.time)
    return keys[:1] + keys[-1:]


@dataclass(frozen=True)
class Retiming:
    """A loop of `length` seconds and `frames` frames, which begins at the scene's time `start`."""

    start: float
    length: float
    frames: int

    def may_jump(self, animation: Animation) -> bool:
        """Whether it runs once in the loop, and ends on other values than it began with.

        One that runs several times jumps within the clip too, as its author wanted.
        """
        duration = duration_of(animation)
        if animation.loop == "once":
            runs_once = duration > self.start
        else:
            runs_once = animation.loop == "repeat" and round(self.length / duration) <= 1
        ends = map(ends_of, animation.tracks)
        return runs_once and any(keys and keys[0].value != keys[1].value for keys in ends)

    def turns_back(self, animation: Animation, jumping: Set[Animation]) -> bool:
        is_over = animation.loop == "once" and duration_of(animation) <= self.start
        is_slow = _cycle(animation) > _MOST_HURRY * self.length
        return animation in jumping or (is_slow and not is_over)

    def looped(
        self, value: Any, jumping: Set[Animation], playing: Callable[[Sprite], Flipbook]
    ) -> Any:
        """One struct, for `rewritten`. `playing` gives a flipbook with its timing spelt out."""
        if animation := animation_of(value):
            if self.turns_back(animation, jumping):
                return with_animation(value, self._there_and_back(animation, value))
            return with_animation(value, self._whole_runs(animation))
        if isinstance(value, Sprite) and value.flipbook:
            value = replace(value, flipbook=self._whole_plays(playing(value)))
        elif isinstance(value, Tile) and value.frames:
            by = self._stretch(sum(frame.duration for frame in value.frames))
            frames = (replace(frame, duration=frame.duration * by) for frame in value.frames)
            value = replace(value, frames=tuple(frames))
        kind: type = type(value)
        marks = _marked_fields(kind)
        return replace(value, **dict(self._whole_rates(value, marks))) if marks else value

    def _stretch(self, cycle: float) -> float:
        return 1 / whole_cycles(1, self.length, cycle)

    def _whole_rates(self, value: Data, marks: dict[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, hints in marks.items():
            if "period" in hints:
                yield name, self.length
            elif rate := getattr(value, name):
                yield name, (whole := whole_cycles(rate, self.length))
                if reach := hints.get("reach"):
                    yield reach, getattr(value, reach) * min(_MOST_HURRY * rate / whole, 1)

    def _whole_plays(self, book: Flipbook) -> Flipbook:
        if not (durations := list(book.durations)):
            return book
        if book.loop == "once":
            durations[-1] += max(self.length - sum(durations), 0)
            book = replace(book, loop="repeat")
        by = self._stretch(sum(durations) + sum(durations[1:-1]) * (book.loop == "pingpong"))
        return replace(book, durations=tuple(duration * by for duration in durations))

    def _whole_runs(self, animation: Animation) -> Animation:
        tracks, duration = animation.tracks, duration_of(animation)
        if animation.loop == "once":
            if duration <= self.start:
                return animation
            if duration < self.length:
                holds = ([replace(k, time=self.length) for k in ends_of(t)[1:]] for t in tracks)
                held = (replace(t, keys=(*t.keys, *h)) for t, h in zip(tracks, holds, strict=True))
                return Animation("repeat", tuple(held))
            animation = replace(animation, loop="repeat")
        by = self._stretch(_cycle(animation))
        keys = (tuple(replace(key, time=key.time * by) for key in track.keys) for track in tracks)
        return replace(animation, tracks=tuple(map(Track, (t.field for t in tracks), keys)))

    def _there_and_back(self, animation: Animation, owner: Data) -> Animation:
        """A key for each frame. It slows down before it turns, so that no turn is a jolt."""
        duration = duration_of(animation)
        first = self.start if self.start < duration else 0
        is_slow = duration > _MOST_HURRY * self.length
        span = min(duration - first, self.length / 2 if is_slow else self.length)
        times = np.linspace(0, self.length, min(self.frames, _MOST_KEYS) + 1)
        sources = first + span * np.sin(np.pi * (times - self.start) / self.length) ** 2
        tracks = []
        for target, curve in bind(animation, owner).tracks:
            values = map(target.value, Curves([curve]).at(sources).tolist())
            ease: Ease = "step" if set(curve.eases[:-1]) == {"step"} else "linear"
            keys = map(Key, times.tolist(), values, repeat(ease))
            tracks.append(Track(target.field, tuple(keys)))
        return Animation("repeat", tuple(tracks))


def _moves(animation: Animation | None) -> bool:
    tracks = animation.tracks if animation else ()
    return any(len(track.keys) > 1 for track in tracks) and duration_of(animation) > 0


def _cycle(animation: Animation) -> float:
    return duration_of(animation) * (2 if animation.loop == "pingpong" else 1)


@cache
def _marked_fields(struct: type) -> dict[str, Any]:
    hinted = ((f.name, hints) for f in declared_fields(struct) for _, hints in choices(f.type))
    return {n: hints for n, hints in hinted if hints.get("unit") == RATE_UNIT or "period" in hints}
