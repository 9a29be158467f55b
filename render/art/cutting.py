"""What a sheet's frame or a font's glyph takes from its rectangle of the page."""

import numpy as np
from PIL import Image

from render.scene.sources import Rgba8, SheetFrame, Triangle


def upright_frame(frame: SheetFrame, pixels: Rgba8) -> Rgba8:
    """From the pixels of its region: only its own, upright and with straight alpha."""
    if frame.triangles:
        pixels = pixels * _covered(frame.triangles, *pixels.shape[:2])[..., None]
    if frame.premultiplied:
        size = pixels.shape[1], pixels.shape[0]
        pixels = np.asarray(Image.frombytes("RGBa", size, pixels.tobytes()).convert("RGBA"))
    return np.rot90(pixels, frame.rotated)


def glyph_ink(pixels: Rgba8, channel: int, outlined: bool) -> Rgba8:
    """White, from one channel's coverage. If `outlined`, its lower half is a black outline's."""
    value = pixels[..., channel].astype(np.int16)
    ink = np.full(pixels.shape, 255, np.uint8)
    ink[..., 3] = np.minimum(2 * value, 255) if outlined else value
    if outlined:
        ink[..., :3] = np.maximum(2 * value - 255, 0)[..., None]
    return ink


def _covered(triangles: tuple[Triangle, ...], height: int, width: int) -> np.ndarray:
    """The pixels whose centres lie in a triangle, as a GPU would draw the mesh."""
    covered = np.zeros((height, width), bool)
    for corners in np.array(triangles) - 0.5:
        x0, y0 = np.ceil(corners.min(axis=0)).clip(0, (width, height)).astype(int)
        x1, y1 = (corners.max(axis=0) + 1).clip(0, (width, height)).astype(int)
        y, x = np.ogrid[y0:y1, x0:x1]
        edges = zip(corners, np.roll(corners, 1, axis=0) - corners, strict=True)
        sides = np.array([dx * (y - top) - dy * (x - left) for (left, top), (dx, dy) in edges])
        covered[y0:y1, x0:x1] |= (sides >= 0).all(axis=0) ^ (sides <= 0).all(axis=0)
    return covered
