"""Sound files, and the sound of videos, decoded whole."""

from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from assets import limits
from assets.readers.containers import opened
from assets.readers.videos import index_of
from render.scene import MultiplaneError
from render.scene.media import SAMPLE_RATE, Recording, is_video


def read_sound(file: Path) -> Recording:
    """A video's sound is placed, cut or padded to span its frames, so that both loop in step."""
    with opened(file) as container:
        samples, begins = _decoded(container)
        has_frames = is_video(file.name) and container.streams.video
    if has_frames:
        with opened(file) as container:
            index = index_of(container, container.streams.video[0])
            _check_length(index.duration)
        spanning = np.zeros((max(round(index.duration * SAMPLE_RATE), 1), 2), np.int16)
        late = round((begins - index.stamps[0] * index.tick) * SAMPLE_RATE)
        room, part = spanning[max(late, 0) :], samples[max(-late, 0) :]
        room[: len(part)] = part[: len(room)]
        samples = spanning
    return Recording.of(samples)


def _decoded(container: InputContainer) -> tuple[np.ndarray, float]:
    """The samples, and the time of the first."""
    if not container.streams.audio:
        raise MultiplaneError("it holds no sound")
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise MultiplaneError("its sound codec is not supported; use WAV, Ogg or MP3")
    _check_length((container.duration or 0) / av.time_base)
    # Mono is doubled here, since FFmpeg would make it 3 dB quieter.
    channels = min(stream.channels, 2)
    resampler = av.AudioResampler("s16", "mono" if channels == 1 else "stereo", SAMPLE_RATE)
    data, begins = bytearray(), None

    def keep(frame: av.AudioFrame | None) -> None:
        for part in resampler.resample(frame):
            data.extend(part.to_ndarray().repeat(2 // channels).tobytes())
        _check_length(len(data) / 4 / SAMPLE_RATE)

    # Taggers leave all sorts between and after the frames of an MP3, and players skip it.
    harmless = [av.InvalidDataError] if container.format.name == "mp3" else []
    for packet in container.demux(stream):
        with suppress(*harmless):
            for frame in packet.decode():
                begins = frame.time if begins is None else begins
                keep(frame)
    keep(None)
    if not data:
        raise MultiplaneError("the sound is empty")
    return np.frombuffer(data, np.int16).reshape(-1, 2), begins or 0.0


def _check_length(seconds: float) -> None:
    if seconds > 60 * limits.SOUND_MINUTES:
        raise MultiplaneError(f"longer than the limit of {limits.SOUND_MINUTES} minutes")
