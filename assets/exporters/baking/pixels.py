"""Arithmetic on pictures with straight alpha."""

from io import BytesIO

import numpy as np
from PIL import Image

from render.scene import Rgba8

_ROUNDING = 2
"""A difference this small, out of 255, is the renderer's rounding."""


def png(pixels: Rgba8) -> bytes:
    stream, image = BytesIO(), Image.fromarray(np.ascontiguousarray(pixels))
    opaque = pixels[..., 3].min() == 255
    (image.convert("RGB") if opaque else image).save(stream, "PNG", compress_level=4)
    return stream.getvalue()


def over(top: Rgba8, below: Rgba8) -> Rgba8:
    return np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(top)))


def unblended(pixels: Rgba8, ground: int) -> Rgba8:
    """The faintest picture that gives `pixels` on a ground of black (0) or white (255)."""
    flipped = pixels ^ np.uint8(ground)
    flipped[..., 3] = np.maximum(np.maximum(flipped[..., 0], flipped[..., 1]), flipped[..., 2])
    size = pixels.shape[1::-1]
    straight = np.array(
        Image.frombuffer("RGBa", size, flipped, "raw", "RGBa", 0, 1).convert("RGBA")
    )
    straight[..., :3] ^= np.uint8(ground)
    return straight


def difference(below: Rgba8, wanted: Rgba8) -> Rgba8:
    """The faintest picture that turns one opaque picture into another, when laid over it."""
    start = below[..., :3].astype(np.float32)
    change = wanted[..., :3] - start
    pixels = np.zeros_like(below)
    changed = np.abs(change).max(axis=2) > _ROUNDING
    start, change = start[changed], change[changed]
    room = np.maximum(np.where(change > 0, 255 - start, start), 1)
    alpha = np.ceil((np.abs(change) / room).max(axis=1, keepdims=True) * 255).clip(1, 255)
    pixels[changed] = np.hstack([np.rint(start + change * 255 / alpha).clip(0, 255), alpha])
    return pixels
