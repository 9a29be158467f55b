"""The sound of an exported video, mixed while its frames are drawn."""

import math
from collections import deque
from collections.abc import Hashable, Iterator

from render.runtime import Engine
from render.sound.mixer import Block, Voice, Voices, mix, sample_at

_CROSSFADE = sample_at(1)


class Soundtrack:
    """The drawing thread listens at each frame, and the encoder's thread takes what was mixed."""

    def __init__(self) -> None:
        self.audible = False
        """Whether the video gets a sound stream."""
        self._blocks: deque[Block] = deque()
        self._before: Voices = {}

    def attach(self, engine: Engine, start: float, fps: float, numbers: range, loop: bool) -> None:
        """Before the encoder starts. The video holds the frames `numbers`, counted from `start`."""
        self._engine, self._start, self._fps, self._numbers = engine, start, fps, numbers
        self._loop, self._at_first = loop, set[Hashable]()
        scripted = any(kind.name == "script" for kind in engine.component_types)
        self.audible = engine.sounds.timed or (scripted and "script" in engine.world.stores)

    def listen(self, number: int) -> None:
        """The engine has just drawn this frame."""
        if not (self.audible and number in self._numbers):
            return
        self._mix_up_to(number)
        if number == self._numbers[-1]:
            self._engine.advance(self._start + (number + 1) / self._fps)
            self._mix_up_to(number + 1)

    def take(self) -> Iterator[Block]:
        while self._blocks:
            yield self._blocks.popleft()

    def _mix_up_to(self, number: int) -> None:
        numbers, after = self._numbers, self._engine.sounds.voices()
        if number == numbers.start:
            self._at_first = set(after)
        if self._loop:
            # What a script began on the way could not be heard at the start, so it fades out.
            kept = after.keys() if number < numbers.stop else after.keys() & self._at_first
            places = [self._sample(each) for each in (numbers.start, number, numbers.stop)]
            after = {
                (key, lap): voice
                for key in after
                if key in kept
                for lap, voice in enumerate(_seamless(after[key], *places))
            }
        if number > numbers.start:
            first, end = self._sample(number - 1), self._sample(number)
            self._blocks.append(mix(self._before, after, first, end - first))
        self._before = after

    def _sample(self, number: int) -> int:
        """A loop may show its second lap, but a sound is heard only in the first."""
        number -= self._numbers.start // len(self._numbers) * len(self._numbers)
        return sample_at(self._start + number / self._fps)


def _seamless(voice: Voice, first: int, now: int, end: int) -> Iterator[Voice]:
    """A voice in a loop from `first` to `end`; and then what is left of it from the lap before."""
    length, own, is_early = end - first, len(voice.recording.samples), voice.start <= first
    if voice.loop and is_early and length % own == 0:
        yield voice
        return
    rings_out = not voice.loop and own <= length and voice.start >= first
    turn = math.pi / 2 * min((now - first) / max(min(_CROSSFADE, length // 2), 1), 1)
    yield _scaled(voice, math.sin(turn) if is_early and not rings_out else 1)
    if voice.start < end:
        echo = voice._replace(start=voice.start - length)
        yield _scaled(echo, 1 if rings_out else math.cos(turn))


def _scaled(voice: Voice, by: float) -> Voice:
    return voice._replace(gains=(voice.gains[0] * by, voice.gains[1] * by))
