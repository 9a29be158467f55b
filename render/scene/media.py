"""Video and sound: their components, and what their files give."""

from dataclasses import dataclass
from typing import Annotated, Protocol

import numpy as np
from numpy.typing import NDArray

from render.scene.fields import Data, Length, Point, Positive, Size, about, between

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".webm", ".mkv")
SOUND_SUFFIXES = (".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".m4a", ".aif", ".aiff")
SAMPLE_RATE = 48_000
FULL_SCALE = 32_768
PEAK_SAMPLES = 64


def is_video(path: str) -> bool:
    return path.lower().endswith(VIDEO_SUFFIXES)


class Video(Data, frozen=True, gc=False):
    """The frame of a video file that belongs to the scene's time."""

    file: Annotated[str, about("An MP4, QuickTime, WebM or MKV file.", editor="video", path=True)]
    loop: Annotated[bool, about("Start again at the end; otherwise the last frame stays.")] = True
    size: Annotated[Size | None, about("By default the video's.", "px")] = None
    anchor: Annotated[Point, about("The point at the entity's position.")] = (0.5, 0.5)
    start: Annotated[Length, about("Until this time it shows its first frame.", "s")] = 0.0


class Sound(Data, frozen=True, gc=False):
    """A clip that is heard in play and in exported video, unless its entity is hidden."""

    file: Annotated[str, about("A sound file, or a video with sound.", editor="sound", path=True)]
    start: Annotated[Length, about("The scene's time at which it begins.", "s")] = 0.0
    volume: Annotated[float, between(0, 16), about("1 is as recorded.", soft=(0, 2))] = 1.0
    loop: Annotated[bool, about("Start again at the end.")] = False
    range: Annotated[
        Positive | None,
        about("It fades to silence this far from the middle of the frame.", "px", soft=(1, 4000)),
    ] = None


class Footage(Protocol):
    """A video file's frames: upright, in sRGB, with straight alpha."""

    size: tuple[float, float]
    """As it is shown, in square pixels."""
    duration: float
    first_frame: NDArray[np.uint8]
    damage: str
    """Empty until a frame that was asked for could not be decoded. The picture holds there."""

    def frame(self, time: float, start: float = 0.0, loop: bool = True) -> NDArray[np.uint8]:
        """The same object for as long as one frame shows."""


@dataclass(frozen=True, eq=False)
class Recording:
    """A decoded sound."""

    samples: NDArray[np.int16]
    """[sample, left or right], at `SAMPLE_RATE`."""
    peaks: NDArray[np.float32]
    """For its waveform: the loudest of each `PEAK_SAMPLES`, from 0 to 1."""

    @classmethod
    def of(cls, samples: NDArray[np.int16]) -> "Recording":
        flat, starts = samples.ravel(), np.arange(0, samples.size, 2 * PEAK_SAMPLES)
        high, low = (f.reduceat(flat, starts).astype(np.float32) for f in (np.maximum, np.minimum))
        return cls(samples, (np.maximum(high, -low) / FULL_SCALE).astype(np.float32))

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLE_RATE
