"""Small video and sound files, written without any code of ours."""

import wave
from fractions import Fraction

import av
import numpy as np

RATE = 48_000


def counting(count, size=(32, 16)):
    """Frame n has the grey 20 + 5n on the left, and a half-clear orange on the right."""
    frames = np.empty((count, size[1], size[0], 4), np.uint8)
    frames[:] = 200, 120, 40, 128
    frames[:, :, : size[0] // 2] = (20 + 5 * np.arange(count))[:, None, None, None]
    frames[:, :, : size[0] // 2, 3] = 255
    return frames


def write_video(file, frames, codec, pixels, rate=30, stamps=None, turn=0, **options):
    with av.open(str(file), "w") as container:
        stream = container.add_stream(codec, rate, options)
        stream.height, stream.width, stream.pix_fmt = *frames[0].shape[:2], pixels
        if turn:
            stream.set_display_rotation(turn)
        for stamp, each in zip(stamps or range(len(frames)), frames, strict=True):
            frame = av.VideoFrame.from_ndarray(each, "rgba")
            frame.pts, frame.time_base = stamp, 1 / Fraction(rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return file


def tone(hertz, seconds, rate=RATE):
    return 0.4 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def write_wav(file, samples, rate=RATE):
    with wave.open(str(file), "wb") as out:
        out.setparams((samples.ndim, 2, rate, 0, "NONE", ""))
        out.writeframes(np.rint(samples * 32767).astype("<i2").tobytes())
    return file


def sound_in(file):
    """[sample, left or right]"""
    with av.open(str(file)) as container:
        planar = av.AudioResampler("fltp", "stereo", RATE)
        parts = [part for frame in container.decode(audio=0) for part in planar.resample(frame)]
    return np.hstack([part.to_ndarray() for part in parts]).T
