"""The video and sound files of a folder export, in formats that its engine plays."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from shutil import copyfile
from typing import Literal, NamedTuple

import msgspec

from assets.exporters.job import Job
from assets.exporters.output import OutputFolder
from render.scene.media import is_video


class MediaFormats(NamedTuple):
    """What an engine plays. Other files are converted to the first of each."""

    sound: tuple[str, ...]
    """Of wav, flac, vorbis, opus and mp3. The first is wav or flac."""
    video: tuple[str, ...]
    """Of vp9, vp8 and h264. The first is vp9.
    "frames" is for an exporter that reads them itself, from `MediaStore.sources`."""


BROWSER_FORMATS = MediaFormats(("flac", "wav", "vorbis", "opus", "mp3"), ("vp9", "vp8", "h264"))
_CONTAINERS = {"vorbis": "ogg", "opus": "ogg", "vp9": "webm", "vp8": "webm", "h264": "mp4"}


class Media(msgspec.Struct, kw_only=True):
    """A file with one stream. A sound is mono or stereo, and a video's first frame is at 0."""

    name: str
    """That of the scene's file, without its folder and suffix."""
    kind: Literal["video", "sound"]
    container: str
    """wav, flac, ogg, mp3, webm or mp4. It is also the file's suffix."""
    codec: str
    """As `MediaFormats` names it."""
    duration: float
    alpha: bool = False
    file: str = ""
    """Its path in the export, once `MediaStore.write` has run."""


class MediaStore:
    """Collects files, each once. They are read only where the scene names them."""

    def __init__(self, job: Job, formats: MediaFormats) -> None:
        self.files: list[Media] = []
        self.sources: list[Path] = []
        """Where each of `files` is read from."""
        self.formats = formats
        self._job = job
        self._indices: dict[tuple[str, Path], int] = {}
        self._writers: list[Callable[[Path], object]] = []

    def sound(self, path: str) -> int:
        """The index of a file with this sound. That of a video comes without its pictures."""
        from assets.exporters import transcoding  # PyAV loads slowly

        source, recording = self._job.assets.resolve(path), self._job.assets.sound(path)
        if ("sound", source) not in self._indices:
            codec = "" if is_video(path) else transcoding.sound_codec(source)
            write: Callable[[Path], object] = partial(copyfile, source)
            if codec not in self.formats.sound:
                codec, write = self.formats.sound[0], partial(transcoding.write_sound, recording)
            self._add(source, "sound", codec, recording.duration, write)
        return self._indices["sound", source]

    def video(self, path: str) -> int:
        """The index of a file with these pictures, and none of the source's sound or tags."""
        from assets.exporters import transcoding

        source, footage = self._job.assets.resolve(path), self._job.assets.video(path)
        if ("video", source) not in self._indices:
            codec, alpha = transcoding.video_codec(source)
            write = partial(transcoding.copy_pictures, source)
            if {codec, "frames"}.isdisjoint(self.formats.video):
                codec = self.formats.video[0]
                write = partial(transcoding.write_vp9, source, alpha, self._job.progress)
                self._job.note(f"Approximated: The video {source.name} is compressed anew, as VP9.")
            self._add(source, "video", codec, footage.duration, write).alpha = alpha
        return self._indices["video", source]

    def write(self, output: OutputFolder, folder: str = "media") -> None:
        """Gives each of `files` its `file`."""
        for media, write in zip(self.files, self._writers, strict=True):
            media.file = output.unique(folder, media.name, f".{media.container}")
            write(output.path(media.file))

    def _add(
        self,
        source: Path,
        kind: Literal["video", "sound"],
        codec: str,
        duration: float,
        write: Callable[[Path], object],
    ) -> Media:
        container = _CONTAINERS.get(codec, codec)
        media = Media(
            name=source.stem, kind=kind, container=container, codec=codec, duration=duration
        )
        self._indices[kind, source] = len(self.files)
        self.files.append(media)
        self.sources.append(source)
        self._writers.append(write)
        return media
