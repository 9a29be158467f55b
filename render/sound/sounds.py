"""The voices of `sound` components, and those that scripts play."""

import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from render.ecs import World
from render.geometry import Affine
from render.projection import Projection
from render.scene.media import Recording, Sound
from render.scene.sources import AssetError, AssetPending, AssetSource, Problem
from render.sound.mixer import Voice, Voices, sample_at
from render.view import View

MAX_PLAYING = 64
"""Past so many sounds from scripts, the oldest stops: one that does not loop, if there is one."""
_KEPT_SECONDS = 1.0
"""After a sound's end, for those who mix a little behind the scene."""


@dataclass(eq=False)
class PlayingSound:
    """A sound that a script started. Its `volume` may be changed while it plays."""

    volume: float
    _recording: Recording
    _start: float
    _loop: bool
    _now: Callable[[], float]
    _stopped: bool = False

    @property
    def playing(self) -> bool:
        return self._lasts_past(self._now())

    def stop(self) -> None:
        self._stopped = True

    def _lasts_past(self, time: float) -> bool:
        return not self._stopped and (self._loop or time < self._start + self._recording.duration)


class Sounds:
    """`engine.sounds`. It makes no noise itself: a player or an export mixes its `voices`."""

    def __init__(self, source: AssetSource, view: View, now: Callable[[], float]) -> None:
        self.volume = 1.0
        """Multiplies all that is heard."""
        self._source, self._view, self._now = source, view, now
        self._played: list[PlayingSound] = []

    def play(self, file: str, volume: float = 1.0, loop: bool = False) -> PlayingSound:
        """From now on, in the scene's time. Raises `AssetError` if the file cannot be played."""
        try:
            recording = self._source.sound(file)
        except AssetPending:
            getattr(self._source, "wait", lambda: None)()
            recording = self._source.sound(file)
        now = self._now()
        self._played = [each for each in self._played if each._lasts_past(now - _KEPT_SECONDS)]
        if len(self._played) >= MAX_PLAYING:
            self._played.remove(oldest := min(self._played, key=lambda each: each._loop))
            oldest.stop()
        self._played.append(PlayingSound(volume, recording, now, loop, self._now))
        return self._played[-1]

    def stop(self) -> None:
        """Stop all that `play` started."""
        for each in self._played:
            each.stop()

    @property
    def timed(self) -> bool:
        """Whether there may be something to hear, as time goes on."""
        has_clips = next(_clips(self._view.world), None) is not None
        return has_clips or any(each.playing for each in self._played)

    def voices(self) -> Voices:
        voices = voices_of(self._view, self._source, self.volume)
        for each in self._played:
            if not each._stopped:
                gain = each.volume * self.volume
                voices[each] = Voice(
                    each._recording, sample_at(each._start), each._loop, (gain, gain)
                )
        return voices


def voices_of(view: View, source: AssetSource, volume: float = 1.0) -> dict[Hashable, Voice]:
    """Of the `sound` components, as the view's world now stands. Bad files are silent."""
    world, voices = view.world, dict[Hashable, Voice]()
    stage, to_output = None, dict[str, Affine]()
    for row, sound in _clips(world):
        if (layer_id := world.tree.layer_of(row)) is None:
            continue
        layer = world.layer(layer_id)
        with suppress(AssetError, AssetPending):
            recording, start = source.sound(sound.file), sample_at(sound.start)
            gain = volume * sound.volume * bool(layer.visible and world.placement().shown[row])
            left = right = 1.0
            if sound.range:
                stage = stage or Projection(View(world, camera=view.camera))
                if layer_id not in to_output:
                    to_output[layer_id] = stage.to_output(layer)
                x, y = (to_output[layer_id] @ world.matrix(row)).point(0, 0)
                left, right = _faded(x - stage.home[0], y - stage.home[1], sound.range)
            key = world.ids[row], start, recording
            voices[key] = Voice(recording, start, sound.loop, (gain * left, gain * right))
    return voices


def sound_problems(world: World, source: AssetSource) -> Iterator[Problem]:
    for row, sound in _clips(world):
        try:
            source.sound(sound.file)
        except AssetPending:
            pass
        except AssetError as error:
            yield Problem(str(error), world.ids[row])


def _clips(world: World) -> Iterator[tuple[int, Sound]]:
    if store := world.stores.get("sound"):
        yield from ((row, store.evaluated[row]) for row in store.rows().tolist())


def _faded(x: float, y: float, reach: float) -> tuple[float, float]:
    """The gains of a sound this far from the listener. The far ear loses it sooner."""
    if not (near := 1 - math.hypot(x, y) / reach) > 0:
        return 0.0, 0.0
    return near * min(1 - x / reach, 1), near * min(1 + x / reach, 1)
