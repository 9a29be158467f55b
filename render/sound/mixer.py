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
    voices = {**before, **after}
    parts = np.zeros((len(voices), 2, count), np.float32)  # [voice, left or right, sample]
    gains: list[float] = []
    for key, voice in voices.items():
        samples, place = voice.recording.samples, first - voice.start
        # A new voice fades in only if it joins past its own beginning.
        early = before[key].gains if key in before else voice.gains if place <= 0 else _SILENT
        late = voice.gains if key in after else _SILENT
        begin, end = max(-place, 0), count if voice.loop else min(len(samples) - place, count)
        if begin < end and (early != _SILENT or late != _SILENT):
            parts[len(gains) // 4, :, begin:end] = _looped(samples, place + begin, end - begin).T
            gains += (*early, *late)
    weights = np.array(gains, np.float32).reshape(-1, 2, 2) / FULL_SCALE
    # The glide is linear, so all voices are summed at each moment's gains, and the sums blended.
    at_early, at_late = np.einsum("vmc,vcs->mcs", weights, parts[: len(weights)])
    block: Block = at_early + (at_late - at_early) * (np.arange(count, dtype=np.float32) / count)
    return np.ascontiguousarray(block.clip(-1, 1).T)


def _looped(samples: NDArray[np.int16], start: int, count: int) -> NDArray[np.int16]:
    start %= len(samples)
    if start + count <= len(samples):
        return samples[start : start + count]
    return samples.take(np.arange(start, start + count) % len(samples), axis=0)
