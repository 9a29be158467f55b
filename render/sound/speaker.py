"""Plays voices on the audio device, in step with a scene's time."""

import weakref
from collections.abc import Callable, Generator, Hashable

import numpy as np

from render.sound.mixer import Block, Voices, mix, sample_at

BACKENDS = ("WASAPI", "DSOUND", "COREAUDIO", "PULSEAUDIO", "ALSA", "JACK")
_PERIOD_MS = 20
_DRIFT = sample_at(0.15)
"""Once the device and the scene are further apart, the sound jumps to the scene."""
_STALL = sample_at(0.5)
"""It falls silent if the scene stands still for so long, as in a hidden window."""


class Speaker:
    """Opens the default device when there is first something to hear. Without one it is silent.

    The device's thread mixes by its own clock, so an uneven frame rate is not heard.
    """

    def __init__(self) -> None:
        self._close: Callable[[], object] | None = None
        self._scene: tuple[int, Voices] = 0, {}

    def follow(self, time: float, voices: Voices) -> None:
        """Call it for each frame, while time runs."""
        self._scene = sample_at(time), voices
        if voices and self._close is None:
            self._close = self._open()

    def stop(self) -> None:
        """Let go of the device, until the next `follow`."""
        close, self._close = self._close, None
        if close:
            close()

    def blocks(self) -> Generator[Block, int, None]:
        """What the device plays. It is sent the number of samples that are wanted."""
        position, followed = self._scene[0], None
        before: Voices = {}
        starts: dict[Hashable, int] = {}
        count = yield np.zeros((0, 2), np.float32)
        while True:
            due, voices = self._scene
            if due != followed and abs(position - due) > _DRIFT:
                position, before, starts = due, {}, {}
            followed = due
            # A sound that has just begun is heard from its beginning, and at once.
            starts = {
                key: starts.get(key, position if 0 <= due - voice.start < _DRIFT else voice.start)
                for key, voice in voices.items()
            }
            after = {key: voice._replace(start=starts[key]) for key, voice in voices.items()}
            after = {} if position - due > _STALL else after
            block = mix(before, after, position, count)
            position, before = position + count, after
            count = yield block

    def _open(self) -> Callable[[], object]:
        """Returns what closes the device."""
        import miniaudio  # scenes without sound need not wait for it

        try:
            device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                sample_rate=sample_at(1),
                buffersize_msec=_PERIOD_MS,
                backends=[miniaudio.Backend[name] for name in BACKENDS],
                app_name="Multiplane",
            )
            next(blocks := self.blocks())
            device.start(blocks)
        except miniaudio.MiniaudioError:
            return lambda: None
        return weakref.finalize(self, device.close)  # also at exit, before Python goes away
