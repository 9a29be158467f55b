"""The frames of an animated GIF, WebP, PNG or AVIF."""

from typing import BinaryIO

from PIL import Image

from assets import limits
from assets.readers.pixels import rgba_of
from render.scene import Sheet, SheetFrame

_ANIMATED = ("GIF", "WEBP", "PNG", "AVIF")
"""In other formats, what Pillow calls frames are pages or layers."""
_SHORTEST_MS, _DEFAULT_MS = 10, 100
"""Files with no real delay are made for browsers, which slow them to this."""


def has_frames(stream: BinaryIO) -> bool:
    with Image.open(stream) as image:
        return image.format in _ANIMATED and getattr(image, "is_animated", False)


def read_animation(stream: BinaryIO, path: str) -> Sheet:
    """Whole frames, named 0, 1, 2, …"""
    frames: dict[str, SheetFrame] = {}
    with Image.open(stream) as image:
        count, plays = getattr(image, "n_frames", 1), image.info.get("loop", 0)
        if image.format == "GIF" and plays:
            plays += 1  # it counts the repeats
        limits.check_limit(count, limits.ANIMATION_FRAMES, "frames")
        # An APNG may begin with a picture for programs that cannot play it.
        for index in range(bool(image.info.get("default_image")), count):
            image.seek(index)
            pixel_count = count * image.width * image.height
            limits.check_limit(pixel_count, limits.ANIMATION_PIXELS, "pixels over all frames")
            pixels = rgba_of(image.copy())
            delay, (height, width) = image.info.get("duration", 0), pixels.shape[:2]
            frames[str(len(frames))] = SheetFrame(
                path,
                (0, 0, width, height),
                (width, height),
                duration=(delay if delay > _SHORTEST_MS else _DEFAULT_MS) / 1000,
                pixels=pixels,
            )
    return Sheet(frames, plays={"": plays} if plays else {})
