"""Still pictures, animations and numbered sequences."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image

from assets.exporters.job import Job
from assets.exporters.output import output_to
from assets.exporters.provenance import FRAME_NUMBER, SealedPictures
from assets.limits import check_limit
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import MultiplaneError, Settings, ranks

OUTPUT_PIXELS = 16_384 * 16_384
ANIMATION_PIXELS = 600_000_000
"""Over all frames of one file, whose encoder holds them all. A sequence has no such limit."""
MAX_FRAMES = 100_000
_FORMATS = {
    ".png": "PNG",
    ".apng": "PNG",
    ".jpg": "JPEG",
    ".jpeg": "JPEG",
    ".webp": "WEBP",
    ".gif": "GIF",
}
_MAX_SIDE = {"PNG": 100_000, "JPEG": 65_500, "WEBP": 16_383, "GIF": 65_535}
_ENCODING: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": {"lossless": True, "quality": 25, "method": 1},
    "GIF": {},
}


@dataclass(frozen=True)
class PictureOptions:
    """What `export_picture` draws. Sizes are in pixels, and `time` is in seconds."""

    size: tuple[int, int] | None = None
    """The camera's frame at this size, fitted by the stage's scale mode."""
    region: tuple[float, float, float, float] | None = None
    """Instead of the frame: x, y, width and height on the stage's plane."""
    scale: float = 1.0
    """Output pixels for each pixel of the region."""
    time: float = 0.0
    frames: int | None = None
    fps: float = 30.0
    camera: tuple[float, ...] | None = None
    """x, y, and perhaps the zoom."""
    layer: str | None = None
    transparent: bool = False
    cache: bool = True
    light: bool = True
    post: bool = True


def format_mismatch(file: Path, options: PictureOptions) -> str:
    """Why a file of this name cannot hold what is asked for; empty if it can."""
    kind = _FORMATS.get(file.suffix.lower())
    if kind is None:
        return "its name must end in .png, .jpg, .webp, .gif or .apng"
    if kind == "JPEG" and options.transparent:
        return "JPEG cannot be transparent; use .png or .webp"
    if kind == "JPEG" and (options.frames or 1) > 1 and not FRAME_NUMBER.search(file.name):
        return "a JPEG holds one frame; use .gif, .webp, .png or a pattern such as f%03d.jpg"
    return ""


def export_picture(job: Job, file: Path, options: PictureOptions) -> None:
    """With `frames`, a name such as f%03d.png gives a sequence, and any other an animation."""
    if cause := format_mismatch(file, options):
        raise MultiplaneError(f"{file}: {cause}")
    kind, count = _FORMATS[file.suffix.lower()], options.frames or 1
    numbered = options.frames is not None and FRAME_NUMBER.search(file.name)
    width, height = size = _output_size(job, options)
    check_limit(max(size), _MAX_SIDE[kind], f"pixels on one side of a {kind}", file)
    check_limit(width * height, OUTPUT_PIXELS, "pixels", file)
    check_limit(count, MAX_FRAMES, "frames", file)
    if not numbered:
        check_limit(width * height * count, ANIMATION_PIXELS, "pixels over all frames", file)
    if options.layer not in (None, *(layer.id for layer in job.scene.layers)):
        raise job.error(f'there is no layer with the id "{options.layer}"')
    names = [file.name]
    if numbered:
        names = [file.name.replace(numbered[0], numbered[0] % n, 1) for n in range(count)]
    provenance = SealedPictures(file, bool(numbered))
    expected = names if count > 1 else []
    with output_to(job, file.parent, provenance, expected) as output, job.engine() as engine:
        frames = _frames(job, engine, _view(engine, size, options), options)
        if numbered:
            for name, frame in zip(names, frames, strict=True):
                frame.save(output.path(name), kind, **_ENCODING[kind])
        elif count == 1:
            next(frames).save(output.path(file.name), kind, **_ENCODING[kind])
        else:
            _save_animation(job, frames, output.path(file.name), kind, options)
        job.check(engine)


def _output_size(job: Job, options: PictureOptions) -> tuple[int, int]:
    if options.region is None:
        return options.size or job.scene.stage.size
    width, height = (max(1, round(side * options.scale)) for side in options.region[2:])
    return width, height


def _view(engine: Engine, size: tuple[int, int], options: PictureOptions) -> View:
    if camera := options.camera:
        # An override, so that what it leaves unsaid still follows the scene and its animation.
        changes = {"position": camera[:2]} | ({"zoom": camera[2]} if camera[2:] else {})

        def aimed(settings: Settings) -> Settings:
            return replace(settings, camera=replace(settings.camera, **changes))

        engine.world.override_settings("export camera", aimed, ranks.EXPORT)
    view = engine.view
    view.size, view.transparent = size, options.transparent
    view.cache, view.light, view.post = options.cache, options.light, options.post
    view.window = options.region and Window(*options.region[:2], options.scale)
    view.only_layers = None if options.layer is None else frozenset([options.layer])
    return view


def _frames(job: Job, engine: Engine, view: View, options: PictureOptions) -> Iterator[Image.Image]:
    count = options.frames or 1
    for number in range(count):
        job.progress(number, count)
        frame = Image.fromarray(engine.capture(options.time + number / options.fps, view))
        yield frame if options.transparent else frame.convert("RGB")


def _save_animation(
    job: Job, frames: Iterator[Image.Image], file: Path, kind: str, options: PictureOptions
) -> None:
    # Rounding the moments, not the lengths, keeps the whole as long as it should be.
    tick = 10 if kind == "GIF" else 1
    moments = np.rint(np.arange((options.frames or 1) + 1) * 1000 / options.fps / tick) * tick
    durations = np.clip(np.diff(moments), tick, 65_000).astype(int).tolist()
    settings = dict(_ENCODING[kind])
    if kind == "GIF":
        job.note("Approximated: a GIF has 256 colours a frame, and no partial transparency.")
        if options.fps > 50:
            job.note("Warning: browsers slow down a GIF of more than 50 frames a second.")
        settings["disposal"] = 2 if options.transparent else 1
        frames = map(_with_palette, frames)
    first, *rest = frames
    first.save(
        file, kind, save_all=True, append_images=rest, duration=durations, loop=0, **settings
    )
    if kind == "WEBP" and options.transparent:
        _declare_alpha(file)


def _declare_alpha(file: Path) -> None:
    """libwebp forgets the clear canvas when each frame's changed part is opaque."""
    with file.open("r+b") as stream:
        header = stream.read(21)
        if header[12:16] == b"VP8X":
            stream.seek(20)
            stream.write(bytes([header[20] | 0x10]))


def _with_palette(frame: Image.Image) -> Image.Image:
    colors = frame.convert("RGB")
    sample = colors.resize(
        (min(frame.width, 256), min(frame.height, 256)), Image.Resampling.NEAREST
    )
    exact = colors.getcolors(255) is not None
    indexed = colors.quantize(255) if exact else colors.quantize(palette=sample.quantize(255))
    if frame.mode == "RGBA":
        indexed.putpalette([*(indexed.getpalette() or []), *[0] * 768][:768])
        indexed.paste(255, mask=frame.getchannel("A").point(lambda alpha: 255 * (alpha < 128)))
        indexed.info["transparency"] = 255
    return indexed
