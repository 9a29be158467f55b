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
    return _encoded(np.zeros((*art.shape[:2], 2)), 0, art)


def _normal_pixels(relief: Relief, outlined: bool, art: Rgba8, map: Rgba8 | None) -> Rgba8:
    if map is None:
        normals = np.dstack([-_slopes(art, relief, outlined), np.ones(art.shape[:2], np.float32)])
    else:
        normals = (map[..., :3].astype(np.float32) - 128) * (map[..., 3:] > 0)
        normals[..., 1] *= 1 if relief.flip_green else -1
    lengths = np.sqrt(np.einsum("yxc,yxc->yx", normals, normals))[..., None]
    return _encoded(normals[..., :2] / np.maximum(lengths, 1e-6), relief.gloss, art)


def _encoded(tilt: Floats, gloss: float, art: Rgba8) -> Rgba8:
    pixels = art.copy()
    pixels[..., :2], pixels[..., 2] = np.rint(128 + 127 * tilt), round(255 * gloss)
    return pixels


def _slopes(art: Rgba8, relief: Relief, outlined: bool) -> Floats:
    """[row, column, axis] of a height that rises from the outline, and with the brightness."""
    alpha = art[..., 3] / np.float32(255)
    slopes = np.zeros((*alpha.shape, 2), np.float32)
    for share, tilt in _BEVELS if relief.bevel else ():
        radius = round(min(relief.bevel * share, max(alpha.shape)) / 2)
        padded = np.pad(alpha, 2 * radius + 1, "constant" if outlined else "edge")
        height = _box_blurred(_box_blurred(padded, radius), radius)
        slopes += tilt * (2 * radius + 1) * np.dstack(_differences(height))
    if relief.detail and alpha.any():
        luma = art[..., :3] @ _LUMA
        mean = max(float((luma * alpha).sum() / alpha.sum()), _DARKEST_MEAN)
        # Clear pixels have no brightness to compare with.
        solid = np.pad(alpha, 1, "edge")
        known = np.dstack([solid[1:-1, 2:] * solid[1:-1, :-2], solid[2:, 1:-1] * solid[:-2, 1:-1]])
        steps = np.dstack(_differences(np.pad(luma, 1, "edge")))
        slopes += relief.detail * _DETAIL_DEPTH / mean * known * steps
    return slopes


def _box_blurred(values: Floats, radius: int) -> Floats:
    """Smaller by the radius on every side."""
    side = 2 * radius + 1
    for _ in range(2):
        sums = np.pad(values, ((0, 0), (1, 0))).cumsum(axis=1)
        values = ((sums[:, side:] - sums[:, :-side]) / side).T
    return values


def _differences(values: Floats) -> tuple[Floats, Floats]:
    """Across and down, for all but the outermost pixels."""
    return (values[1:-1, 2:] - values[1:-1, :-2]) / 2, (values[2:, 1:-1] - values[:-2, 1:-1]) / 2
