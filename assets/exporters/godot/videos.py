"""Videos as compressed frames, since Godot plays only Theora, which FFmpeg cannot write."""

import math
from collections.abc import Iterator
from io import BytesIO

import numpy as np
from PIL import Image

from assets.exporters.godot.textures import bled
from assets.exporters.godot.tscn import File, Node, built, packed_bytes, resource_text, script
from assets.exporters.godot.workshop import Workshop
from assets.exporters.live import model
from render.scene import AssetError, Rgba8

MOST_FRAMES, MOST_PIXELS, LARGEST_FRAME = 1800, 1280 * 720 * 600, 1920 * 1080
_LOSSLESS_PIXELS = 1 << 22
"""Of all frames together. More are compressed with loss."""
_LONGEST_SIDE = 16_383


def add_videos(shop: Workshop, root: Node) -> None:
    """Before any art, since the textures of a long video are smaller than its picture."""
    written: dict[str, tuple[File, Rgba8]] = {}
    for index, picture in enumerate(shop.scene.pictures):
        if (video := picture.video) is None:
            continue
        name = shop.file_name(video.media)
        path = f"videos/{name}-{picture.size[0]}x{picture.size[1]}{'-data' * picture.data}.tres"
        if path not in written:
            written[path] = File("Resource", path), _write(shop, path, picture, video.media)
        footage, first = written[path]
        values = {"footage": footage, "start": float(video.start), "loop": video.loop}
        texture = shop.textures.moving(index, first)
        root.add("Node", f"Video {name}", script=script("video"), texture=texture, **values)


def _write(shop: Workshop, path: str, picture: model.Picture, media: int) -> Rgba8:
    """Returns the first frame."""
    from assets.readers.videos import VideoFile  # PyAV loads slowly

    source = shop.compiled.media.sources[media]
    video = VideoFile(source)
    times = video.times[:: math.ceil(len(video.times) / MOST_FRAMES)]
    room = min(MOST_PIXELS / len(times), LARGEST_FRAME)
    scale = min(math.sqrt(room / math.prod(picture.size)), _LONGEST_SIDE / max(picture.size), 1)
    width, height = (max(int(side * scale), 1) for side in picture.size)
    lossless = width * height * len(times) <= _LOSSLESS_PIXELS

    def pixels(time: float) -> Rgba8:
        image = Image.fromarray(video.frame(time, loop=False))
        image = image.resize((width, height), Image.Resampling.BOX)
        return np.asarray(image.convert("RGBa")) if picture.data else bled(np.asarray(image))

    def frames() -> Iterator[bytes]:
        for number, time in enumerate(times):
            shop.job.progress(number, len(times))
            stream, image = BytesIO(), Image.fromarray(pixels(time))
            image.save(stream, "WEBP", lossless=lossless, quality=88, method=0, exact=True)
            yield stream.getvalue()

    values = {
        "metadata/duration": float(video.duration),
        "metadata/times": built("PackedFloat64Array", *times),
        "metadata/frames": list(map(packed_bytes, frames())),
    }
    if video.damage:
        raise AssetError(video.damage)
    shop.output.write(path, resource_text("Resource", values).encode())
    if not lossless or len(times) < len(video.times):
        shop.job.note(
            f"Approximated: The video {source.name} is compressed anew, as {len(times):,} of its "
            f"{len(video.times):,} frames at {width} × {height} pixels."
        )
    return pixels(0)
