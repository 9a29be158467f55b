"""Images, in whatever form Pillow reads, as upright 8-bit RGBA."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from assets import limits
from assets.files import require_file
from assets.readers.aseprite import ASEPRITE_SUFFIXES, read_aseprite
from render.scene import AssetError, Rgba8

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tga", ".tif", ".tiff", ".avif"}
    | {".qoi", ".dds", ".psd", ".ico", ".pcx", ".ppm", ".apng"}
    | ASEPRITE_SUFFIXES
)
# Pillow's own guard has only this global setting. It warns past it, and refuses past twice it.
Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read_image(file: Path) -> Rgba8:
    """Read-only, with straight alpha. Of an animation, the first frame."""
    with _opened(file) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith(("I", "F")):
            pixels = _deep_grey(image)
        else:
            pixels = np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
    pixels.flags.writeable = False
    return pixels


def image_size(file: Path) -> tuple[int, int]:
    """Upright width and height, from the header."""
    with _opened(file) as image:
        # Asking a PNG for EXIF data that its header lacks would decode all of it.
        has_exif = "exif" in image.info
        turned = has_exif and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if turned else image.size


@contextmanager
def _opened(file: Path) -> Iterator[Image.Image]:
    require_file(file, limits.FILE_BYTES)
    too_large = f"{file}: more than the limit of {limits.IMAGE_PIXELS:,} pixels"
    try:
        opener = read_aseprite if file.suffix.lower() in ASEPRITE_SUFFIXES else Image.open
        # Given a path, Pillow maps the file: that crashes if it is cut short meanwhile.
        with file.open("rb") as stream, opener(stream) as image:
            if image.format == "EPS":  # Pillow would run it, in Ghostscript
                raise UnidentifiedImageError
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise AssetError(too_large) from None
    except UnidentifiedImageError:
        raise AssetError(f"{file}: not an image in a known format, or damaged") from None
    except Exception as error:  # Pillow's decoders raise all kinds
        raise AssetError(f"{file}: the image cannot be read: {error}") from None


def _deep_grey(image: Image.Image) -> Rgba8:
    """Pillow clips 16-bit and floating-point grey where it should scale."""
    values = np.asarray(image)
    scale = np.float32(255 if image.mode == "F" else 1 / 257)
    pixels = np.full((*values.shape, 4), 255, np.uint8)
    pixels[..., :3] = np.rint(np.nan_to_num(values * scale).clip(0, 255))[..., None]
    if "transparency" in image.info:
        pixels[values == image.info["transparency"], 3] = 0
    return pixels
