"""The doors to the readers of video and sound. PyAV loads only when one of them is used."""

from pathlib import Path

from render.scene.media import Footage, Recording


def read_video(file: Path) -> Footage:
    from assets.readers.videos import VideoFile

    return VideoFile(file)


def read_sound(file: Path) -> Recording:
    from assets.readers import sounds

    return sounds.read_sound(file)


def has_sound(file: Path) -> bool:
    from assets.readers.containers import opened

    with opened(file) as container:
        return bool(container.streams.audio)
