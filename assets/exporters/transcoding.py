"""Rewrites video and sound files. Import it only when needed: PyAV loads slowly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer

from assets.exporters.clips.streaming import Encoding
from assets.exporters.clips.video import PictureEncoder, tag_colors
from assets.readers.containers import opened
from assets.readers.videos import VideoFile, has_webm_alpha, index_of, matrix_of
from render.scene import AssetError, MultiplaneError
from render.scene.media import SAMPLE_RATE, Recording

_SOUND_CODECS = {
    ("wav", "pcm_s16le"): "wav",
    ("flac", "flac"): "flac",
    ("ogg", "vorbis"): "vorbis",
    ("ogg", "opus"): "opus",
    ("mp3", "mp3"): "mp3",
}
_PLAIN_PIXELS = ("yuv420p", "yuvj420p")
_MILLISECOND = Fraction(1, 1000)


def sound_codec(file: Path) -> str:
    """As `MediaFormats` names it. Empty for what players mix down or read each in their own way."""
    with opened(file) as container:
        stream = container.streams.audio[0]
        if stream.channels > 2 or stream.rate > SAMPLE_RATE or len(container.streams.audio) > 1:
            return ""
        codec = stream.codec_context.codec.canonical_name
        return _SOUND_CODECS.get((container.format.name, codec), "")


def video_codec(file: Path) -> tuple[str, bool]:
    """Its name, which is empty unless the pixels are of the common kind, and if there is alpha."""
    with opened(file) as container:
        stream = container.streams.video[0]
        codec, pixels = stream.codec_context.codec.canonical_name, stream.format
        alpha = has_webm_alpha(stream) or any(each.is_alpha for each in pixels.components)
        return codec if pixels.name in _PLAIN_PIXELS else "", alpha


def write_sound(recording: Recording, file: Path) -> None:
    """As WAV or FLAC, with the very samples that the editor plays."""
    with _created(file) as container:
        stream = container.add_stream(
            "flac" if file.suffix == ".flac" else "pcm_s16le", SAMPLE_RATE
        )
        assert isinstance(stream, AudioStream)
        stream.layout, stream.format = "stereo", "s16"
        for first in range(0, len(recording.samples), SAMPLE_RATE):
            second = recording.samples[first : first + SAMPLE_RATE].reshape(1, -1)
            frame = av.AudioFrame.from_ndarray(second, "s16", "stereo")
            frame.sample_rate, frame.pts = SAMPLE_RATE, first
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def copy_pictures(source: Path, file: Path) -> None:
    """Without decoding. Sound and tags stay behind: a phone notes there where it stood."""
    with opened(source) as given:
        first = index_of(given, given.streams.video[0]).stamps[0]
    with opened(source) as given, _created(file) as container:
        stream = given.streams.video[0]
        copy = container.add_stream_from_template(stream, opaque=True)
        # Browsers guess otherwise than we do at what is untagged.
        tag_colors(copy.codec_context, matrix_of(stream.codec_context))
        if has_webm_alpha(stream):
            copy.metadata["alpha_mode"] = "1"
        for packet in given.demux(stream):
            if packet.size and packet.pts is not None:
                packet.pts -= first
                packet.dts = None if packet.dts is None else packet.dts - first
                packet.stream = copy
                container.mux(packet)


def write_vp9(
    source: Path, alpha: bool, progress: Callable[[int, int], object], file: Path
) -> None:
    """Upright, and with each frame at its own time."""
    video = VideoFile(source)
    (height, width), times = video.first_frame.shape[:2], video.times
    encoding = Encoding((width, height), len(times) / video.duration, alpha, lossless=False)
    with _created(file) as container:
        encoder = PictureEncoder(container, ".webm", encoding, _MILLISECOND)
        for number, time in enumerate(times):
            progress(number, len(times))
            encoder.add(video.frame(time), round(time / _MILLISECOND))
        encoder.finish()
    if video.damage:
        raise AssetError(video.damage)


@contextmanager
def _created(file: Path) -> Iterator[OutputContainer]:
    # Bit-exact, so that an unchanged scene gives unchanged files.
    options = {"fflags": "+bitexact"} | (
        {"movflags": "+faststart"} if file.suffix == ".mp4" else {}
    )
    try:
        with av.open(str(file.absolute()), "w", options=options) as container:
            yield container
    except av.FFmpegError as error:
        raise MultiplaneError(f"{file.name}: cannot be written: {error.strerror}") from None
