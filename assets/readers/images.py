"""Files that give an image, and maybe frames with their pixels."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import ExifTags, Image, UnidentifiedImageError

from assets import limits
from assets.files import require_file
from assets.layered import sprites as layered
from assets.layered.parts import LAYERED_SUFFIXES, is_layered, split_part
from assets.readers.animations import has_frames, read_animation
from assets.readers.pixels import rgba_of
from assets.readers.signatures import SIGNATURE_BYTES, refuse_foreign
from assets.readers.svg import svg_image, svg_size
from render.scene import AssetError, MultiplaneError, Rgba8, Sheet
from render.scene.sprites import SVG_SUFFIXES


class ImageFormat(NamedTuple):
    """How to read one kind of file. Each function gets it open, and may raise anything."""

    image: Callable[[BinaryIO], Image.Image]
    """Flattened; of an animation, the first frame. Its `info` may hold an `icc_profile`."""
    size: Callable[[BinaryIO], tuple[int, int]] | None = None
    """Where that is quicker than `image`."""
    has_frames: Callable[[BinaryIO], bool] = lambda _stream: False
    frames: Callable[[BinaryIO, str], Sheet] = lambda _stream, _path: Sheet({})
    """Each with its `pixels`. The text is the file's path in the scene."""


_PILLOW = ImageFormat(Image.open, None, has_frames, read_animation)
"""It goes by content, so it also gets the suffixes that are not listed."""
_FORMATS = {
    **dict.fromkeys((".png", ".apng", ".jpg", ".jpeg", ".webp", ".gif", ".avif", ".bmp"), _PILLOW),
    **dict.fromkeys((".tga", ".tif", ".tiff", ".qoi", ".dds", ".ico", ".pcx", ".ppm"), _PILLOW),
    **dict.fromkeys(SVG_SUFFIXES, ImageFormat(svg_image, svg_size)),
}
IMAGE_SUFFIXES = frozenset((*_FORMATS, *LAYERED_SUFFIXES))
# Pillow's own guard has only this global setting. It warns past it, and refuses past twice it.
Image.MAX_IMAGE_PIXELS = limits.IMAGE_PIXELS
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read_image(file: Path, as_data: bool = False, part: str = "") -> Rgba8:
    """Upright and read-only, with straight alpha. In sRGB, unless the numbers are data."""
    if is_layered(file):
        return layered.read_picture(file, part)
    with _opened(file) as (form, stream), _checked(form.image(stream)) as image:
        return rgba_of(image, as_data)


def image_size(file: Path) -> tuple[int, int]:
    """Upright width and height, from the header."""
    if is_layered(file):
        return layered.canvas_size(file)
    with _opened(file) as (form, stream):
        if form.size:
            return form.size(stream)
        with _checked(form.image(stream)) as image:
            # Asking a PNG for EXIF data that its header lacks would decode all of it.
            has_exif = "exif" in image.info
            turned = has_exif and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
            return (image.height, image.width) if turned else image.size


def is_animated(file: Path) -> bool:
    if is_layered(file):
        return layered.frame_count(file) > 1
    with _opened(file) as (form, stream):
        return form.has_frames(stream)


def read_frames(file: Path, path: str | None = None) -> Sheet:
    """The frames that an image file holds itself. A still has none."""
    if is_layered(file):
        return layered.read_frames(file, path or file.as_posix(), split_part(path or "")[1])
    if not is_animated(file):
        return Sheet({})
    with _opened(file) as (form, stream):
        return form.frames(stream, path or file.as_posix())


def _checked(image: Image.Image) -> Image.Image:
    if image.format == "EPS":  # Pillow would run it, in Ghostscript
        raise UnidentifiedImageError
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise Image.DecompressionBombError
    return image


@contextmanager
def _opened(file: Path) -> Iterator[tuple[ImageFormat, BinaryIO]]:
    require_file(file, limits.FILE_BYTES)
    form = _FORMATS.get(file.suffix.lower(), _PILLOW)
    try:
        # Given a path, Pillow maps the file: that crashes if it is cut short meanwhile.
        with file.open("rb") as stream:
            head = stream.peek(SIGNATURE_BYTES)
            try:
                yield form, stream
            except UnidentifiedImageError:
                refuse_foreign(head, "save it as PNG")
                raise MultiplaneError("not an image in a known format, or damaged") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise AssetError(f"{file}: more than the limit of {limits.IMAGE_PIXELS:,} pixels") from None
    except MultiplaneError as error:
        raise AssetError(f"{file}: {error}") from None
    except Exception as error:  # Pillow's decoders raise all kinds
        raise AssetError(f"{file}: the image cannot be read: {error}") from None
