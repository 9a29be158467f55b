"""Video and sound, beside PyAV and numpy."""

import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av
import numpy as np

from assets import AssetLibrary
from benchmarks.case import Timed, command, sized
from benchmarks.features.window import opened
from benchmarks.paintings import drifting, engine_of, playing, saved
from render.scene import Sound, Video
from render.sound import mix
from tests.assets.media_files import RATE, tone, write_video, write_wav

_H264 = "a.mp4", "libx264", "yuv420p", {"preset": "veryfast"}
VIDEOS = {
    "360p H.264": (640, 360, *_H264),
    "1080p H.264": (1920, 1080, *_H264),
    "720p VP9 alpha": (1280, 720, "a.webm", "libvpx-vp9", "yuva420p", {"deadline": "realtime"}),
    "720p ProRes 4444": (1280, 720, "a.mov", "prores_aw", "yuva444p10le", {"profile": "4"}),
}  # fmt: skip
SMALL, LARGE = "360p H.264", "1080p H.264"
FRAMES, BLOCK = 30, RATE // 60


def _video(kind: str, folder: Path) -> Path:
    width, height, name, codec, pixels, options = VIDEOS[kind]
    frames = drifting(width, height, FRAMES, opaque="yuva" not in pixels)
    return write_video(folder / name, frames, codec, pixels, **options)


def _decode(file: Path, wanted: range) -> None:
    with av.open(str(file)) as container:
        stream, reformatter = container.streams.video[0], av.video.reformatter.VideoReformatter()
        # FFmpeg's own decoder would skip the alpha.
        is_webm = file.suffix == ".webm"
        codec = av.CodecContext.create("libvpx-vp9", "r") if is_webm else stream.codec_context
        codec.thread_type = "AUTO"
        packets = (packet if packet.size else None for packet in container.demux(stream))
        frames = itertools.chain.from_iterable(map(codec.decode, packets))
        for frame in itertools.islice(frames, wanted.start, wanted.stop):
            reformatter.reformat(frame, format="rgba").to_ndarray()


def _read(wanted: range, kind: str, folder: Path) -> Timed:
    file = _video(kind, folder)

    def ours() -> None:
        footage = AssetLibrary(folder).video(file.name)
        for number in wanted:
            footage.frame(number / 30, loop=False)

    return Timed(ours, partial(_decode, file, wanted))


def _showing(kind: str, folder: Path, count: int = 1) -> Path:
    name, size = _video(kind, folder).name, (1280, 720) if count == 1 else (320, 180)
    return saved(folder, *({"video": Video(name, size=size, start=n / 300)} for n in range(count)))


def _play(kind: str, folder: Path, count: int = 1) -> Iterator[Timed]:
    """A lap at a time, since the decoder works ahead."""
    with engine_of(_showing(kind, folder, count)) as engine:
        step = playing(engine)
        yield Timed(lambda: [step() for _ in range(FRAMES)], 1000)


def _scrub(kind: str, folder: Path) -> Iterator[Timed]:
    with opened(_showing(kind, folder), "timeline") as session:
        times = itertools.cycle((0.6, 0.55, 0.5, 0.45, 0.4))
        yield Timed(session.drawn(lambda: session.editor.document.set_time(next(times))), 100)


def _recording(seconds: float, folder: Path) -> str:
    write_wav(folder / "a.wav", np.column_stack([tone(220, seconds), tone(331, seconds)]))
    return "a.wav"


def _read_sound(suffix: str, codec: str, seconds: int, folder: Path) -> Timed:
    file, samples = folder / f"a.{suffix}", np.float32(tone(220, 1, 44_100).repeat(2))[None]
    with av.open(str(file), "w") as container:
        stream = container.add_stream(codec, 44_100, {"compression_level": "9"})
        for _ in range(seconds):
            frame = av.AudioFrame.from_ndarray(samples, "flt", "stereo")
            frame.sample_rate = 44_100
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))

    def bare() -> None:
        with av.open(str(file)) as container:
            resample = av.AudioResampler("s16", "stereo", RATE).resample
            np.hstack([x.to_ndarray() for each in container.decode() for x in resample(each)])

    return Timed(lambda: AssetLibrary(folder).sound(file.name), bare)


def _mix(count: int, folder: Path) -> Iterator[Timed]:
    with engine_of(saved(folder)) as engine:
        name, samples = _recording(2, folder), np.ones((count, BLOCK, 2), np.int16)
        for _ in range(count):
            engine.sounds.play(name, 0.1, loop=True)
        voices, gains = engine.sounds.voices(), np.ones((BLOCK, 2), np.float32)
        yield Timed(
            partial(mix, voices, voices, RATE, BLOCK), lambda: sum(x * gains for x in samples)
        )


def _placed(count: int, folder: Path) -> Iterator[Timed]:
    sound = {"sound": Sound(_recording(2, folder), loop=True, range=200)}
    with engine_of(saved(folder, *[sound] * count)) as engine:
        engine.frame(0)
        before = engine.sounds.voices()
        yield Timed(lambda: mix(before, engine.sounds.voices(), RATE, BLOCK), 2)


def _waveform(seconds: int, folder: Path) -> Iterator[Timed]:
    sound = {"sound": Sound(_recording(seconds, folder))}
    with opened(saved(folder, *[sound] * 4), "timeline") as session:
        yield Timed(session.window.panels["timeline"].grab, 33)


def _render(kind: str, folder: Path) -> Timed:
    parts = {"video": Video(_video(kind, folder).name), "sound": Sound(_recording(1, folder))}
    return Timed(command("render", saved(folder, parts), "-o", folder / "out.mp4"), 2000)


CASES = [
    *sized("decode a second of {}", "PyAV", partial(_read, range(FRAMES)), *VIDEOS),
    *sized("open {} at its frame 20", "PyAV", partial(_read, range(20, 21)), SMALL, LARGE),
    *sized("play a second of {} over the stage", "1 s", _play, SMALL, LARGE),
    *sized("play a second of {} copies of a video, out of step", "1 s",
           lambda count, folder: _play(SMALL, folder, count), 4, 12),
    *sized("window: scrub back in {}", "100 ms", _scrub, SMALL, LARGE),
    *sized("read {} s of WAV", "PyAV", partial(_read_sound, "wav", "pcm_s16le"), 1, 180),
    *sized("read {} s of MP3", "PyAV", partial(_read_sound, "mp3", "libmp3lame"), 60),
    *sized("mix a frame of {} voices", "numpy multiplies and adds", _mix, 4, 64),
    *sized("hear a frame of {} placed sounds", "2 ms", _placed, 10, 300),
    *sized("window: paint four waveforms of {} s", "33 ms", _waveform, 5, 300),
    *sized("render a second of {} with sound, as a command", "2 s", _render, SMALL),
]  # fmt: skip
