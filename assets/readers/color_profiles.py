"""Brings an image's colours to sRGB, by its ICC profile or else by PNG's gamma and primaries."""

import io
import struct
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from render.scene import Rgba8

Conversion = Callable[[Rgba8], Rgba8]
_SRGB_GAMMA = 1 / 2.2
_SRGB_CHROMATICITY = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
"""x and y of white, red, green and blue."""
_D50 = np.array([0.9642, 1, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_SAME_LEVELS = 2
"""Makers' sRGB profiles differ by their rounding. Converting would only blur exact colours."""


def conversion_for(info: Mapping[Any, Any]) -> Conversion | None:
    """From Pillow's `info`. None where the colours are sRGB already, or nothing says otherwise."""
    if profile := info.get("icc_profile"):
        return _conversion(profile)
    if "srgb" in info:
        return None
    gamma = info.get("gamma") or _SRGB_GAMMA
    chromaticity = info.get("chromaticity", ())
    if len(chromaticity) != 8:
        chromaticity = _SRGB_CHROMATICITY
    if np.allclose((gamma, *chromaticity), (_SRGB_GAMMA, *_SRGB_CHROMATICITY), 0, 0.01):
        return None  # PNG's way to say sRGB, for readers that know no better
    try:
        return _conversion(_matrix_profile(gamma, chromaticity))
    except (np.linalg.LinAlgError, struct.error):
        return None


def from_cmyk(image: Image.Image) -> Image.Image:
    """As RGB. Without a usable profile, inks are taken as the opposites of light."""
    transform = _transform(image.info.get("icc_profile") or b"", "CMYK", "RGB")
    return transform.apply(image) if transform else image.convert("RGB")


def convert_deep(samples: NDArray[np.uint16], convert: Conversion) -> Rgba8:
    """Pillow converts 8 bits, which would band the shadows of linear art, so go between steps."""
    below, rest = np.divmod(samples, 257)
    low, high = (convert(np.minimum(below + step, 255).astype(np.uint8)) for step in (0, 1))
    rise = (high.astype(np.int32) - low) * rest
    return np.asarray(low + (rise + 128) // 257, np.uint8)


@lru_cache(maxsize=16)
def _conversion(profile: bytes) -> Conversion | None:
    convert: Conversion
    if transform := _transform(profile, "RGBA", "RGBA"):
        convert = partial(_transformed, transform)
    elif transform := _transform(profile, "L", "RGB", ImageCms.Flags.NOOPTIMIZE):
        levels = _transformed(transform, np.arange(256, dtype=np.uint8)[None])[0, :, 1]
        convert = partial(_looked_up, [*levels.tolist() * 3, *range(256)])
    else:
        return None
    steps = [0, 8, 20, 50, 100, 150, 200, 255]
    probe = np.stack(np.meshgrid(steps, steps, steps, [255]), -1).reshape(1, -1, 4)
    return convert if abs(convert(probe.astype(np.uint8)) - probe).max() > _SAME_LEVELS else None


def _transform(
    profile: bytes, source: str, target: str, flags: ImageCms.Flags = ImageCms.Flags.NONE
) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is damaged or for another mode. Browsers pass over those too."""
    srgb = ImageCms.createProfile("sRGB")
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), srgb, source, target, flags=flags)
    except ImageCms.PyCMSError:
        return None


def _transformed(transform: ImageCms.ImageCmsTransform, pixels: Rgba8) -> Rgba8:
    return np.asarray(transform.apply(Image.fromarray(pixels)))


def _looked_up(table: list[int], pixels: Rgba8) -> Rgba8:
    return np.asarray(Image.fromarray(pixels).point(table))


def _matrix_profile(gamma: float, chromaticity: tuple[float, ...]) -> bytes:
    """The least ICC profile that says the same as PNG's gAMA and cHRM."""
    x, y = np.reshape(chromaticity, (4, 2)).T
    points = np.array([x, y, 1 - x - y])
    white, primaries = points[:, 0] / max(y[0], 0.01), points[:, 1:]
    adaptation = np.diag(_BRADFORD @ _D50) @ np.linalg.solve(np.diag(_BRADFORD @ white), _BRADFORD)
    to_d50 = np.linalg.solve(_BRADFORD, adaptation @ primaries * np.linalg.solve(primaries, white))

    def fixed(*numbers: float) -> bytes:
        return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)

    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*_D50)}
    for letter, column in zip((b"r", b"g", b"b"), to_d50.T, strict=True):
        tags[letter + b"XYZ"] = b"XYZ \0\0\0\0" + fixed(*column)
        tags[letter + b"TRC"] = b"para" + bytes(8) + fixed(1 / gamma)
    table, at = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for name, body in tags.items():
        table += struct.pack(">4sII", name, at, len(body))
        at += len(body)
    header = struct.pack(">I4xB3x12s12x4s28x", at, 4, b"mntrRGB XYZ ", b"acsp") + fixed(*_D50)
    return header.ljust(128, b"\0") + table + b"".join(tags.values())
