"""Still pictures, animations, videos and numbered sequences."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PIL import Image

from assets.exporters.clips.apng import write_apng
from assets.exporters.clips.gif import write_gif
from assets.exporters.clips.looping import dissolved, looped
from assets.exporters.clips.retiming import Retiming, animation_length
from assets.exporters.clips.soundtrack import Soundtrack
from assets.exporters.clips.streaming import Encoding, Frames, stream
from assets.exporters.clips.webp import LOSSLESS, write_webp
from assets.exporters.job import Job
from assets.exporters.output import output_to
from assets.exporters.provenance import FRAME_NUMBER, SealedPictures
from assets.limits import check_limit
from assets.prefabs import expanded
from render.pipeline import View, Window
from render.runtime import Engine
from render.scene import MultiplaneError, Rgba8, Settings, ranks

OUTPUT_PIXELS = 16_384 * 16_384
MAX_FRAMES = 100_000
_FORMATS = {
    ".png": "PNG", ".apng": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".gif": "GIF",
    ".mp4": "video", ".webm": "video", ".mov": "video",
}  # fmt: skip
_MAX_SIDE = {"PNG": 100_000, "JPEG": 65_500, "WEBP": 16_383, "GIF": 65_535, "video": 8192}
_STILLS: dict[str, dict[str, Any]] = {
    "PNG": {"compress_level": 3},
    "JPEG": {"quality": 95, "subsampling": 0},
    "WEBP": LOSSLESS,
}
_ANIMATIONS = {"PNG": write_apng, "WEBP": write_webp, "GIF": write_gif}
_PHONE_PIXELS = 4096 * 2304
"""The largest frame of H.264's level 5.2."""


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
    seconds: float | None = None
    """Instead of `frames`. With neither, a video or a loop lasts as long as the animation."""
    loop: bool = False
    """Retime the scene, so that the last frame leads into the first."""
    lossless: bool = False
    """For an animated WebP. A still one always is."""
    fill: bool = False
    """Crop the camera's frame to fill `size`, whatever the stage's scale mode."""

    @property
    def moving(self) -> bool:
        return self.frames is not None or self.seconds is not None or self.loop


def format_mismatch(file: Path, options: PictureOptions) -> str:
    """Why a file of this name cannot hold what is asked for; empty if it can."""
    kind, numbered = _FORMATS.get(file.suffix.lower()), FRAME_NUMBER.search(file.name)
    if kind is None:
        return "its name must end in .png, .jpg, .webp, .gif, .apng, .mp4, .webm or .mov"
    if options.frames is not None and options.seconds is not None:
        return "its length is given twice, in frames and in seconds"
    if kind == "JPEG" and options.transparent:
        return "JPEG cannot be transparent; use .png or .webp"
    if kind == "JPEG" and options.moving and options.frames != 1 and not numbered:
        return "a JPEG holds one frame; use .mp4, .gif, .webp, .png or a pattern such as f%03d.jpg"
    if file.suffix.lower() == ".mp4" and options.transparent:
        return "MP4 cannot be transparent; use .webm or .mov"
    if kind == "video" and numbered:
        return "a video is one file, so its name takes no frame number"
    if options.lossless and kind not in ("PNG", "WEBP"):
        return "only .png, .apng and .webp can be lossless"
    return ""


def export_picture(job: Job, file: Path, options: PictureOptions) -> None:
    """The name chooses the format. With a length, one such as f%03d.png gives a sequence."""
    if cause := format_mismatch(file, options):
        raise MultiplaneError(f"{file}: {cause}")
    kind = _FORMATS[file.suffix.lower()]
    count = _frame_count(job, options) if options.moving or kind == "video" else 1
    is_whole = count > 1 and not (options.time or options.frames or options.seconds)
    if is_whole and (span := job.scene.timeline.loop_range):
        options = dataclasses.replace(options, time=span[0])
    numbered = options.moving and FRAME_NUMBER.search(file.name)
    width, height = size = _output_size(job, options)
    check_limit(max(size), _MAX_SIDE[kind], f"pixels on one side of a {kind}", file)
    check_limit(width * height, OUTPUT_PIXELS, "pixels", file)
    check_limit(count, MAX_FRAMES, "frames", file)
    if options.layer not in (None, *(layer.id for layer in job.scene.layers)):
        raise job.error(f'there is no layer with the id "{options.layer}"')
    names = [file.name]
    if numbered:
        names = [file.name.replace(numbered[0], numbered[0] % n, 1) for n in range(count)]
    encoding = Encoding(size, options.fps, options.transparent, options.lossless)
    soundtrack = Soundtrack()
    provenance = SealedPictures(file, bool(numbered))
    with output_to(job, file.parent, provenance, names if count > 1 else []) as output:

        def encode(frames: Frames) -> None:
            if kind == "video":
                from assets.exporters.clips.video import write_video

                write_video(output.path(file.name), encoding, frames, soundtrack)
            elif numbered or count == 1:
                for name, frame in zip(names, frames, strict=True):
                    _save_still(output.path(name), kind, encoding, frame)
            else:
                _ANIMATIONS[kind](output.path(file.name), encoding, frames)

        _draw(
            job, count, size, options, encode, file.parent, soundtrack if kind == "video" else None
        )
    if kind == "GIF":
        job.note("Approximated: a GIF has 256 colours a frame, and no partial transparency.")
        if options.fps > 50 and count > 1:
            job.note("Warning: browsers slow down a GIF of more than 50 frames a second.")
    if file.suffix.lower() == ".mp4" and width * height > _PHONE_PIXELS:
        job.note("Warning: most phones do not play an MP4 larger than 4096×2304.")


def _frame_count(job: Job, options: PictureOptions) -> int:
    if options.frames is not None:
        return max(options.frames, 1)
    assets = job.assets
    seconds = options.seconds or animation_length(expanded(job.scene, assets), assets, options.loop)
    return max(round(seconds * options.fps), 1)


def _output_size(job: Job, options: PictureOptions) -> tuple[int, int]:
    if options.region is None:
        return options.size or job.scene.stage.size
    width, height = (max(1, round(side * options.scale)) for side in options.region[2:])
    return width, height


def _view(engine: Engine, size: tuple[int, int], options: PictureOptions) -> View:
    if camera := options.camera:
        # An override, so that what it leaves unsaid still follows the scene and its animation.
        changes = {"position": camera[:2]} | dict(zip(("zoom", "dolly"), camera[2:], strict=False))

        def aimed(settings: Settings) -> Settings:
            return replace(settings, camera=replace(settings.camera, **changes))

        engine.world.override_settings("export camera", aimed, ranks.EXPORT)
    if options.fill:

        def filling(settings: Settings) -> Settings:
            return replace(settings, stage=replace(settings.stage, scale_mode="noBorder"))

        engine.world.override_settings("export fill", filling, ranks.EXPORT)
    view = engine.view
    view.size, view.transparent = size, options.transparent
    view.cache, view.light, view.post = options.cache, options.light, options.post
    view.window = options.region and Window(*options.region[:2], options.scale)
    view.only_layers = None if options.layer is None else frozenset([options.layer])
    return view


def _draw(
    job: Job,
    count: int,
    size: tuple[int, int],
    options: PictureOptions,
    encode: Callable[[Frames], None],
    scratch: Path,
    soundtrack: Soundtrack | None,
) -> None:
    aim, numbers = partial(_view, size=size, options=options), range(count)
    if options.loop and count > 1:
        job, numbers = looped(job, Retiming(options.time, count / options.fps, count), aim)
    overlap = len(numbers) - count
    with job.engine() as engine:
        view = aim(engine)
        if soundtrack:
            soundtrack.attach(engine, options.time, options.fps, numbers[overlap:], options.loop)

        def frames() -> Iterator[Rgba8]:
            for done, number in enumerate(numbers):
                job.progress(done, len(numbers))
                yield engine.capture(options.time + number / options.fps, view)
                if soundtrack:
                    soundtrack.listen(number)

        stream(dissolved(frames(), count, overlap, scratch) if overlap else frames(), encode)
        job.check(engine)


def _save_still(file: Path, kind: str, encoding: Encoding, pixels: Rgba8) -> None:
    if kind == "GIF":
        write_gif(file, encoding, [pixels])
    else:
        image = Image.fromarray(pixels)
        (image if encoding.transparent else image.convert("RGB")).save(file, kind, **_STILLS[kind])
