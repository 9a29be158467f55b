"""The one mixer, for playback and for export. Places in time are counted in samples."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.scene.media import FULL_SCALE, SAMPLE_RATE, Recording

Block = NDArray[np.float32]
"""[sample, left or right], from -1 to 1."""
_SILENT = (0.0, 0.0)


class Voice(NamedTuple):
    """One sound at one moment."""

    recording: Recording
    start: int
    loop: bool
    gains: tuple[float, float]
    """Left and right."""


Voices = Mapping[Hashable, Voice]


def sample_at(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def mix(before: Voices, after: Voices, first: int, count: int) -> Block:
    """The samples between two moments. Gains glide from one to the other, so nothing clicks."""
    block = np.zeros((count, 2), np.float32)
    for key, voice in {**before, **after}.items():
        samples, place = voice.recording.samples, first - voice.start
        # A new voice fades in only if it joins past its own beginning.
        early = before[key].gains if key in before else voice.gains if place <= 0 else _SILENT
        late = voice.gains if key in after else _SILENT
        begin, end = max(-place, 0), count if voice.loop else min(len(samples) - place, count)
        if begin < end and any((*early, *late)):
            steps = np.arange(begin, end)
            gains = early + np.outer(steps / count, np.subtract(late, early))
            block[begin:end] += samples[(steps + place) % len(samples)] * gains / FULL_SCALE
    return block.clip(-1, 1)
