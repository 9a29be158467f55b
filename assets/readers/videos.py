"""Video files: any frame exactly, and the next few decoded ahead."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter
from av.video.stream import VideoStream

from assets import limits
from assets.readers.containers import opened
from render.scene import AssetError, MultiplaneError, Rgba8

AHEAD_FRAMES, AHEAD_BYTES = 6, 64 * limits.MEGABYTE
"""The bytes are for all playheads of a file."""
MIN_PLAYHEADS, MAX_PLAYHEADS, PLAYHEADS_BYTES = 8, 64, 512 * limits.MEGABYTE
"""A file may have as many playheads as fit these bytes, within these bounds."""
_HELD_FRAMES = 10
"""About what a playhead weighs in RGBA frames, with those that its codec refers back to."""
_THREADS, _THREADED_PLAYHEADS = 4, 4
"""The codecs of later playheads get one thread: by then the playheads keep the cores busy."""
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""FFmpeg's own decoders ignore the alpha of WebM."""
_BT709, _UNTAGGED, _BT601 = 1, 2, 6
_HD_LINES = 720
_EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


class FrameIndex(NamedTuple):
    """When each frame shows. Frames need not be evenly spaced."""

    stamps: list[int]
    keys: list[int]
    """The stamps at which decoding can begin."""
    end: float
    tick: float
    """Seconds in a stamp's unit."""

    @property
    def duration(self) -> float:
        return (self.end - self.stamps[0]) * self.tick

    def number_at(self, seconds: float, loop: bool) -> int:
        # WebM rounds stamps to milliseconds, so a frame is due half of one early.
        ticks = (max(seconds, 0) + min(self.tick, 1e-3) / 2 + 1e-7) / self.tick
        ticks = ticks % (self.end - self.stamps[0]) if loop else ticks
        return bisect_right(self.stamps, self.stamps[0] + ticks) - 1


class VideoFile:
    """`Footage` on the disk. It keeps a few decoded frames for each playhead."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with opened(file) as container:
            stream = _picture_stream(container)
            self._index = index_of(container, stream)
            aspect = float(stream.sample_aspect_ratio or 1)
        decoder = _Decoder(file, self._index, _THREADS)
        first = decoder.frame(0)
        self.first_frame = decoder.pixels(0)
        width, height = first.width * aspect, float(first.height)
        self.size = (height, width) if _quarter_turns(first) % 2 else (width, height)
        self.duration = self._index.duration
        self.damage = ""
        fitting = PLAYHEADS_BYTES // (_HELD_FRAMES * self.first_frame.nbytes)
        self._max_playheads = min(max(fitting, MIN_PLAYHEADS), MAX_PLAYHEADS)
        self._playheads: dict[tuple[float, bool], _Playhead] = {}
        """By start and looping. The one that was asked last comes last."""

    @property
    def times(self) -> list[float]:
        """The seconds at which each frame begins."""
        stamps, _, _, tick = self._index
        return [(stamp - stamps[0]) * tick for stamp in stamps]

    def frame(self, time: float, start: float = 0.0, loop: bool = True) -> Rgba8:
        number = self._index.number_at(time - start, loop)
        if number == 0:
            return self.first_frame
        playhead = self._playheads.pop((start, loop), None) or self._spare_playhead(time)
        self._playheads[start, loop], playhead.time = playhead, time
        fitting = AHEAD_BYTES // (self.first_frame.nbytes * len(self._playheads))
        try:
            playhead.shown = playhead.frame(number, min(max(fitting, 1), AHEAD_FRAMES), loop)
        except AssetError as error:
            self.damage = self.damage or str(error)
        return self.first_frame if playhead.shown is None else playhead.shown

    def _spare_playhead(self, time: float) -> "_Playhead":
        """A new one, or one that has not been asked for this time.

        Failing that it is the latest, so that too many copies take turns at one playhead. Copies
        ask in a circle, so taking the oldest would make every one of them seek in every frame.
        """
        if (count := len(self._playheads)) < self._max_playheads:
            threads = _THREADS if count < _THREADED_PLAYHEADS else 1
            return _Playhead(self._file, self._index, threads)
        oldest, *_, latest = self._playheads
        playhead = self._playheads.pop(latest if self._playheads[oldest].time == time else oldest)
        playhead.shown = None
        return playhead


def index_of(container: InputContainer, stream: VideoStream) -> FrameIndex:
    """It reads through the file, and decodes nothing."""
    stamps, keys = [], []
    for packet in container.demux(stream):
        if packet.is_corrupt:
            raise MultiplaneError("the video is cut short or damaged")
        if packet.pts is not None and packet.size:
            keys += [packet.pts] * packet.is_keyframe
            stamps += [(packet.pts, packet.duration or 0)] * (not packet.is_discard)
            limits.check_limit(len(stamps), limits.VIDEO_FRAMES, "frames or more")
    if not (stamps and keys and stream.time_base):
        raise MultiplaneError("the video has no frames")
    tick, (last, length) = float(stream.time_base), max(stamps)
    shown = sorted({stamp for stamp, _ in stamps})
    # At an even rate the end is worked out, or a rounded one would drift with every loop.
    even = shown[0] + len(shown) / float(stream.guessed_rate or 30) / tick
    end = last + (length or (last - shown[0]) / max(len(shown) - 1, 1) or 1)
    return FrameIndex(
        shown, sorted(keys), even if even > last and abs(even - end) < 2 else end, tick
    )


def has_webm_alpha(stream: VideoStream) -> bool:
    """Such alpha travels beside the frames, so their pixel format does not tell of it."""
    tags = {name.lower(): value for name, value in stream.metadata.items()}
    return tags.get("alpha_mode") == "1" and stream.codec_context.name in _ALPHA_DECODERS


def matrix_of(codec: av.VideoCodecContext) -> int:
    """The code in ITU-T H.273 of the colour matrix that it is read with."""
    if codec.colorspace != _UNTAGGED:
        return codec.colorspace
    return _BT709 if _is_untagged_hd(codec) else _BT601


def _is_untagged_hd(video: av.VideoFrame | av.VideoCodecContext) -> bool:
    """Players take that for BT.709, where FFmpeg would take BT.601."""
    return video.colorspace == _UNTAGGED and min(video.width, video.height) >= _HD_LINES


def _picture_stream(container: InputContainer) -> VideoStream:
    if not container.streams.video:
        raise MultiplaneError("it holds no video")
    stream = container.streams.video[0]
    if stream.codec_context is None:
        raise MultiplaneError("its video codec is not supported; use H.264, VP9 or ProRes")
    limits.check_limit(stream.width * stream.height, limits.VIDEO_PIXELS, "pixels in a frame")
    return stream


class _Playhead:
    """Decodes on a thread of its own: the frame that is asked for, and while it plays the next."""

    def __init__(self, file: Path, index: FrameIndex, threads: int) -> None:
        self._count, self._last = len(index.stamps), 0
        self._decoder = _Decoder(file, index, threads)
        self._worker = ThreadPoolExecutor(1, "video")
        self._frames: dict[int, Future[Rgba8]] = {}
        self.shown: Rgba8 | None = None
        """The last frame that was whole."""
        self.time = 0.0
        """The scene's, when it was last asked."""

    def frame(self, number: int, ahead: int, loop: bool) -> Rgba8:
        """Not the first, which the file keeps."""
        if number != self._last:
            count = self._count
            playing = (number - self._last) % count <= 2 * AHEAD_FRAMES
            coming = range(number, number + 1 + ahead * playing)
            wanted = [n % count for n in coming if n % count and (loop or n < count)]
            for stale in self._frames.keys() - wanted:
                self._frames.pop(stale).cancel()
            for each in wanted:
                if each not in self._frames:
                    self._frames[each] = self._worker.submit(self._decoder.pixels, each)
            self._last = number
        return self._frames[number].result()


class _Decoder:
    """Seeks to the key frame before a frame, unless decoding on is the shorter way to it."""

    def __init__(self, file: Path, index: FrameIndex, threads: int) -> None:
        self._file, self._index, self._threads = file, index, threads
        self._reformatter = VideoReformatter()
        self._decoded: Iterator[av.VideoFrame] = iter(())
        self._latest: av.VideoFrame | None = None

    def frame(self, number: int) -> av.VideoFrame:
        stamp, keys = self._index.stamps[number], self._index.keys
        key, latest = max(bisect_right(keys, stamp) - 1, 0), self._latest
        if latest and latest.pts == stamp:
            return latest
        self._latest = None
        if not (latest and keys[key] <= self._stamp_after(latest) <= stamp):
            self._decoded = _frames_from(self._file, keys[key], self._threads)
        for frame in self._decoded:
            if (frame.pts or 0) >= stamp:
                self._latest = frame
                return frame
        seconds = (stamp - self._index.stamps[0]) * self._index.tick
        raise AssetError(f"{self._file}: the frame at {seconds:.2f} s is damaged")

    def _stamp_after(self, frame: av.VideoFrame) -> float:
        following = bisect_right(self._index.stamps, frame.pts or 0)
        return self._index.stamps[following] if following < len(self._index.stamps) else math.inf

    def pixels(self, number: int) -> Rgba8:
        frame = self.frame(number)
        rgba = self._reformatter.reformat(
            frame,
            format="rgba",
            src_colorspace=Colorspace.ITU709 if _is_untagged_hd(frame) else None,
            interpolation=_EXACT,
        )
        return np.ascontiguousarray(np.rot90(rgba.to_ndarray(), _quarter_turns(frame)), np.uint8)


def _frames_from(file: Path, key: int, threads: int) -> Iterator[av.VideoFrame]:
    with opened(file) as container:
        stream = _picture_stream(container)
        codec = stream.codec_context
        if has_webm_alpha(stream):
            codec = cast(
                av.VideoCodecContext, av.CodecContext.create(_ALPHA_DECODERS[codec.name], "r")
            )
        codec.options, codec.thread_type = {"max_pixels": str(limits.VIDEO_PIXELS)}, "AUTO"
        codec.thread_count = threads
        container.seek(key, stream=stream)
        for packet in container.demux(stream):
            yield from codec.decode(packet if packet.size else None)


def _quarter_turns(frame: av.VideoFrame) -> int:
    """Anticlockwise. Phones store their pictures as the sensor lies."""
    return round(frame.rotation / 90)
