"""The sound of an exported video, mixed while its frames are drawn."""

from collections import deque
from collections.abc import Iterator

from render.runtime import Engine
from render.sound.mixer import Block, Voices, mix, sample_at


class Soundtrack:
    """The drawing thread listens at each frame, and the encoder's thread takes what was mixed."""

    def __init__(self) -> None:
        self.audible = False
        """Whether the video gets a sound stream."""
        self._blocks: deque[Block] = deque()
        self._before: Voices = {}

    def attach(self, engine: Engine, start: float, fps: float, numbers: range) -> None:
        """Before the encoder starts. The video holds the frames `numbers`, counted from `start`."""
        self._engine, self._start, self._fps, self._numbers = engine, start, fps, numbers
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
        if number > numbers.start:
            # A loop may show its second lap, but a sound is heard only in the first.
            number -= numbers.start // len(numbers) * len(numbers)
            first, end = (sample_at(self._start + n / self._fps) for n in (number - 1, number))
            self._blocks.append(mix(self._before, after, first, end - first))
        self._before = after
