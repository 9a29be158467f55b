"""Normal maps, from a file or made from the art.

In a twin, red and green are 128 + 127 times the normal's x and y, with y down. Blue is the gloss.
"""

from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from render.art.drawable import Floats
from render.art.resources import Resources
from render.art.twins import Twins, optional_bitmap
from render.scene.sources import Rgba8
from render.scene.sprites import AUTO, Relief

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_BEVELS = (1.0, 1.3), (0.3, 0.7)
"""A wide slope gives the body and a narrow one the rim: each one's share of the bevel, and tilt."""
_DETAIL_DEPTH = 5.0
"""In pixels: at full detail, how far a part stands out that is twice as bright as the mean."""
_DARKEST_MEAN = 24.0
_shared: WeakValueDictionary[Any, Twins] = WeakValueDictionary()


def normal_twins(
    resources: Resources, path: str | None, relief: Relief, outlined: bool
) -> tuple[Twins | None, str]:
    """For a `normalMap`, with its error. The border of an `outlined` picture is bevelled too."""
    if not path:
        return None, ""
    map, error = (None, "") if path == AUTO else optional_bitmap(resources, path, as_data=True)
    if map is None and path != AUTO:
        return None, error
    # The twins hold the resources, so that identity stays unique for as long as they are found.
    key = id(resources), map, relief, outlined
    recolor = partial(_normal_pixels, relief, outlined)
    return _shared.get(key) or _shared.setdefault(key, Twins(resources, recolor, map)), ""


def flat_pixels(art: Rgba8, map: Rgba8 | None) -> Rgba8:
    """The twin of art that has no relief."""
    return _encoded(0.0, 0.0, 0, art)


def _normal_pixels(relief: Relief, outlined: bool, art: Rgba8, map: Rgba8 | None) -> Rgba8:
    z: Floats | float = 1.0
    if map is None:
        x, y = -_slopes(art, relief, outlined)
    else:
        x, y, z = (np.moveaxis(map[..., :3], 2, 0).astype(np.float32, "C") - 128) * (
            map[..., 3] > 0
        )
        y *= 1 if relief.flip_green else -1
    lengths = np.maximum(np.sqrt(x * x + y * y + z * z), 1e-6)
    return _encoded(x / lengths, y / lengths, relief.gloss, art)


def _encoded(x: Floats | float, y: Floats | float, gloss: float, art: Rgba8) -> Rgba8:
    pixels = art.copy()
    pixels[..., 0], pixels[..., 1] = np.rint(128 + 127 * x), np.rint(128 + 127 * y)
    pixels[..., 2] = round(255 * gloss)
    return pixels


def _slopes(art: Rgba8, relief: Relief, outlined: bool) -> Floats:
    """[axis, row, column] of a height that rises from the outline, and with the brightness."""
    alpha = art[..., 3] / np.float32(255)
    slopes = np.zeros((2, *alpha.shape), np.float32)
    for share, tilt in _BEVELS if relief.bevel else ():
        radius = round(min(relief.bevel * share, max(alpha.shape)) / 2)
        padded = np.pad(alpha, 2 * radius + 1, "constant" if outlined else "edge")
        height = _box_blurred(_box_blurred(padded, radius), radius)
        for slope, steps in zip(slopes, _differences(height), strict=True):
            slope += tilt * (2 * radius + 1) * steps
    if relief.detail and alpha.any():
        luma = art[..., 0] * _LUMA[0] + art[..., 1] * _LUMA[1] + art[..., 2] * _LUMA[2]
        mean = max(float((luma * alpha).sum() / alpha.sum()), _DARKEST_MEAN)
        # Clear pixels have no brightness to compare with.
        solid = np.pad(alpha, 1, "edge")
        known = solid[1:-1, 2:] * solid[1:-1, :-2], solid[2:, 1:-1] * solid[:-2, 1:-1]
        for axis, steps in enumerate(_differences(np.pad(luma, 1, "edge"))):
            slopes[axis] += relief.detail * _DETAIL_DEPTH / mean * known[axis] * steps
    return slopes


def _box_blurred(values: Floats, radius: int) -> Floats:
    """Smaller by the radius on every side."""
    side = 2 * radius + 1
    return _window_sums(_window_sums(values, side).T, side).T / side**2 if radius else values


def _window_sums(values: Floats, side: int) -> Floats:
    """Of each `side` rows. By doubling, which numpy does sooner than a running sum."""
    sums, length = values, 1
    for bit in f"{side:b}"[1:]:
        sums, length = sums[:-length] + sums[length:], 2 * length
        if bit == "1":
            sums, length = sums[:-1] + values[length:], length + 1
    return sums


def _differences(values: Floats) -> tuple[Floats, Floats]:
    """Across and down, for all but the outermost pixels."""
    return (values[1:-1, 2:] - values[1:-1, :-2]) / 2, (values[2:, 1:-1] - values[:-2, 1:-1]) / 2
