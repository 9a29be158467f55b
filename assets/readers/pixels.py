"""A Pillow image of any mode as upright 8-bit RGBA with straight alpha."""

from typing import Any, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from assets.readers.color_profiles import conversion_for, convert_deep, from_cmyk
from render.scene import Rgba8

_KEY_SCALES = {"L;2": 85, "L;4": 17}
"""Pillow spreads these greys over 0..255, but leaves the colour key as the file has it."""
_LOW_BYTES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L"}
"""Pillow keeps the high byte of 16. Told the wrong byte order, it keeps the low one."""


def rgba_of(image: Image.Image, as_data: bool = False) -> Rgba8:
    """Read-only, and in sRGB unless `as_data` asks for the stored numbers."""
    convert = None if as_data else conversion_for(image.info)
    key, stored_as = image.info.get("transparency"), _raw_mode(image)
    deep = None
    if stored_as in _KEY_SCALES and isinstance(key, int):
        image.info["transparency"] = key * _KEY_SCALES[stored_as]
    if stored_as in _LOW_BYTES and (convert or key) and not getattr(image, "is_animated", False):
        low = _low_bytes(image, _LOW_BYTES[stored_as])
        deep = _keyed(np.asarray(_upright(image), np.uint16) << 8 | low, key)
    elif image.mode.startswith(("I", "F")):  # Pillow clips these where it should scale
        grey = np.asarray(_upright(image))
        grey = np.nan_to_num(grey.clip(0, 1)) * 65535 if image.mode == "F" else grey.clip(0, 65535)
        deep = _keyed(np.repeat(grey.astype(np.uint16)[..., None], 3, axis=2), key)
    if deep is None:
        image = _upright(image)
        if image.mode == "CMYK" and not as_data:
            image = from_cmyk(image)
        pixels = np.asarray(image if image.mode == "RGBA" else image.convert("RGBA"))
        pixels = convert(pixels) if convert else pixels
    elif convert:
        pixels = convert_deep(deep, convert)
    else:
        pixels = np.rint(deep / np.float32(257)).astype(np.uint8)
    pixels.flags.writeable = False
    return pixels


def _upright(image: Image.Image) -> Image.Image:
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _raw_mode(image: Image.Image) -> str:
    """How a PNG that is not yet decoded stores its samples."""
    tiles = getattr(image, "tile", None)
    return str(tiles[0].args) if image.format == "PNG" and tiles else ""


def _low_bytes(image: Any, raw_mode: str) -> Rgba8:
    with Image.open(cast(BinaryIO, image.fp)) as twin:
        twin.tile = [tile._replace(args=raw_mode) for tile in twin.tile]
        return np.asarray(_upright(twin))


def _keyed(samples: NDArray[Any], key: Any) -> NDArray[np.uint16]:
    """With an alpha channel, which is clear where the colour is the key."""
    if samples.shape[2] == 4:
        return samples
    shown = np.ones(samples.shape[:2], bool) if key is None else (samples != key).any(axis=2)
    return np.dstack([samples, shown * np.uint16(65535)])
