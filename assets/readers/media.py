"""The doors to the readers of video and sound. PyAV loads only when one of them is used."""

from pathlib import Path

from render.scene.media import Footage, Recording


def read_video(file: Path) -> Footage:
    from assets.readers.videos import VideoFile

    return VideoFile(file)


def read_sound(file: Path) -> Recording:
    from assets.readers import sounds

    return sounds.read_sound(file)


def kinds_in(file: Path) -> set[str]:
    """Such as "video" and "audio", from its header."""
    from assets.readers.containers import opened

    with opened(file) as container:
        return {stream.type for stream in container.streams}
