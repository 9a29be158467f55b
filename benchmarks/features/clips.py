"""Clips of a pan over paintings, beside drawing the frames and giving them to PyAV or Pillow."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PIL import Image

from app.export import Exports
from app.export_dialog import ExportRequest
from assets.exporters import Job, PictureOptions, export_picture
from benchmarks.case import Timed, command, sized
from benchmarks.features.window import application, opened
from benchmarks.paintings import example, in_depth
from render.scene import Animation, Key, Track
from tests.assets.media_files import write_video

FRAMES = 12
SIZES = (320, 180), (1280, 720)
PAN = Animation("once", (Track("camera.position", (Key(0, (640, 360)), Key(1, (760, 360)))),))
_REALTIME = {"deadline": "realtime", "cpu-used": "8", "crf": "18", "b": "0"}
CODECS = {
    "mp4": {"codec": "libx264", "pixels": "yuv420p", "preset": "veryfast", "crf": "17"},
    "webm": {"codec": "libvpx-vp9", "pixels": "yuv420p", **_REALTIME},
    "mov": {"codec": "prores_aw", "pixels": "yuv444p10le", "profile": "4"},
}
"""With the settings that the export uses, as are Pillow's."""
PILLOW = {"gif": {}, "webp": {"quality": 85, "method": 0}, "apng": {"compress_level": 3}}


def _export(scene: Path, file: Path, **options: object) -> None:
    application()
    export_picture(Job.open(scene), file, PictureOptions(frames=FRAMES, **options))


def _clip(suffix: str, size: tuple[int, int], folder: Path) -> Timed:
    scene, bare = in_depth(folder, 4, animation=PAN), folder / f"bare.{suffix}"

    def floor() -> None:
        with Job.open(scene).engine() as engine:
            engine.view.size = size
            frames = [engine.capture(number / 30) for number in range(FRAMES)]
        if suffix in CODECS:
            write_video(bare, frames, **CODECS[suffix])
        else:
            first, *rest = map(Image.fromarray, frames)
            first.save(bare, save_all=True, append_images=rest, **PILLOW[suffix])

    return Timed(partial(_export, scene, folder / f"a.{suffix}", size=size), floor)


def _loop(name: str, folder: Path) -> Timed:
    export = partial(_export, example(name), folder / "a.mp4", size=SIZES[0])
    return Timed(partial(export, loop=True), export)


def _as_command(suffix: str, folder: Path) -> Timed:
    scene, file = in_depth(folder, 4, animation=PAN), folder / f"a.{suffix}"
    return Timed(command("render", scene, "-o", file, "--size", "320x180", "--loop"), 2000)


def _in_window(suffix: str, folder: Path) -> Iterator[Timed]:
    scene, file = in_depth(folder, 4, animation=PAN), folder / f"a.{suffix}"
    request = ExportRequest(suffix, str(file), PictureOptions(frames=FRAMES))
    with opened(scene) as session:
        exports = session.editor.service(Exports)
        yield Timed(partial(exports.run, request), partial(_export, scene, file))


_NAME, _FLOOR = "{0[0]}×{0[1]}", "drawing them, and {}"
CASES = [
    *(
        case
        for suffixes, library in ((CODECS, "PyAV"), (PILLOW, "Pillow"))
        for suffix in suffixes
        for case in sized(
            f"{FRAMES} frames of {_NAME} as {suffix}", _FLOOR.format(library),
            partial(_clip, suffix), *(SIZES if suffix in ("mp4", "gif") else SIZES[1:]),
        )
    ),
    *sized("{} as a seamless loop", "not as a loop", _loop, "forest"),
    *sized("a small looping {}, as a command", "2 s", _as_command, "mp4"),
    *sized("window: export an {}", "the same from Python", _in_window, "mp4"),
]  # fmt: skip
