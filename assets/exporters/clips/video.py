"""MP4, WebM and QuickTime, through PyAV. Import it only when needed: PyAV loads slowly."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter
from av.video.stream import VideoStream

from assets.exporters.clips.soundtrack import Soundtrack
from assets.exporters.clips.streaming import Encoding, Frames
from render.scene import MultiplaneError, Rgba8
from render.scene.media import SAMPLE_RATE

_BT709, _SRGB = 1, 13
"""Codes of ITU-T H.273. The pixels are sRGB: BT.709's primaries, with a curve of their own."""
_SOUND_BITS_A_SECOND = 192_000


class _Format(NamedTuple):
    container: str
    codec: str
    opaque: str
    transparent: str
    options: dict[str, str]
    sound_codec: str
    curve: int = _SRGB


_FORMATS = {
    ".mp4": _Format(
        "mp4", "libx264", "yuv420p", "", {"preset": "veryfast", "crf": "17", "profile": "high"},
        "aac",
    ),
    ".webm": _Format(
        "webm", "libvpx-vp9", "yuv420p", "yuva420p",
        {"deadline": "realtime", "cpu-used": "8", "crf": "18", "b": "0", "row-mt": "1"},
        "libopus",
    ),
    # Profile 4 is 4444. A ProRes header has no code for sRGB's curve.
    ".mov": _Format(
        "mov", "prores_aw", "yuv444p10le", "yuva444p10le", {"profile": "4"}, "pcm_s16le", _BT709
    ),
}  # fmt: skip


def write_video(file: Path, encoding: Encoding, frames: Frames, soundtrack: Soundtrack) -> None:
    kind = _FORMATS[suffix := file.suffix.lower()]
    # With the index first, a browser starts to play before the whole file has come.
    options = {} if kind.container == "webm" else {"movflags": "+faststart+write_colr"}
    try:
        with av.open(str(file.absolute()), "w", kind.container, options) as container:
            picture = PictureEncoder(container, suffix, encoding)
            sound = _SoundEncoder(container, kind, soundtrack) if soundtrack.audible else None
            for number, pixels in enumerate(frames):
                picture.add(pixels, number)
                if sound:
                    sound.catch_up()
            picture.finish()
            if sound:
                sound.finish()
    except av.FFmpegError as error:
        raise MultiplaneError(f"{file.name}: cannot write the video: {error.strerror}") from None


def tag_colors(codec: av.VideoCodecContext, matrix: int, curve: int = _SRGB) -> None:
    codec.colorspace, codec.color_primaries, codec.color_trc = matrix, _BT709, curve
    codec.color_range = codec.color_range or ColorRange.MPEG


class PictureEncoder:
    """Adds a stream of pictures to a file. Stamps count frames, or else `tick`s of a second."""

    def __init__(
        self,
        container: OutputContainer,
        suffix: str,
        encoding: Encoding,
        tick: Fraction | None = None,
    ) -> None:
        kind, rate = _FORMATS[suffix], Fraction(encoding.fps).limit_denominator(1001)
        stream = container.add_stream(kind.codec, rate, dict(kind.options))
        assert isinstance(stream, VideoStream)
        stream.width, stream.height = (side + side % 2 for side in encoding.size)
        stream.pix_fmt = kind.transparent if encoding.transparent else kind.opaque
        codec = stream.codec_context
        tag_colors(codec, _BT709, kind.curve)
        codec.thread_type, codec.time_base = "AUTO", tick or 1 / rate
        self._container, self._stream, self._curve = container, stream, kind.curve
        self._reformatter = VideoReformatter()

    def add(self, pixels: Rgba8, stamp: int) -> None:
        """An odd side grows by one pixel, which repeats the edge: the codecs need even ones."""
        down, across = (side % 2 for side in pixels.shape[:2])
        if down or across:
            pixels = np.pad(pixels, ((0, down), (0, across), (0, 0)), "edge")
        frame = self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
            format=self._stream.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=Interpolation.AREA,
        )
        frame.pts, frame.color_primaries, frame.color_trc = stamp, _BT709, self._curve
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))


class _SoundEncoder:
    def __init__(self, container: OutputContainer, kind: _Format, soundtrack: Soundtrack) -> None:
        stream = container.add_stream(kind.sound_codec, SAMPLE_RATE)
        assert isinstance(stream, AudioStream)
        stream.layout, stream.bit_rate = "stereo", _SOUND_BITS_A_SECOND
        self._container, self._stream, self._soundtrack = container, stream, soundtrack
        self._written = 0

    def catch_up(self) -> None:
        for block in filter(len, self._soundtrack.take()):
            frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "flt", "stereo")
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts, self._written = self._written, self._written + len(block)
            self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self.catch_up()
        self._container.mux(self._stream.encode(None))
