"""A model's textures on the GPU, each at the scale at which it is drawn."""

import math
from statistics import median
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from render.gpu import Sampled, Texture
from render.scene.model_data import Floats, ModelTexture, Primitive

_WRAPS = "repeat", "clamp", "mirror"
"""As model/surface.frag numbers them."""
_levels: WeakKeyDictionary[ModelTexture, dict[int, Texture]] = WeakKeyDictionary()


def map_uniforms(name: str, texture: ModelTexture, density: float) -> dict[str, Any]:
    """`density` is the share of the texture's area that one sample covers."""
    height, width = texture.pixels.shape[:2]
    halvings = int(math.log2(min(max(density * width * height, 1), width * height)) / 2)
    levels = _levels.setdefault(texture, {})
    if halvings not in levels:
        levels[halvings] = Texture.of(_halved(texture.pixels, halvings))
    return {
        name: Sampled(levels[halvings], texture.smooth, "repeat"),
        f"{name}Wrap": tuple(map(_WRAPS.index, texture.wrap)),
    }


@np.errstate(all="ignore")
def uv_density(primitive: Primitive, positions: Floats, field: str) -> float:
    """The texture's area for each square pixel, on a typical triangle if it faced the viewer."""
    some = primitive.triangles[:: len(primitive.triangles) // 64 + 1]
    corners, uvs = positions[some, :3].astype(float), primitive.vertices[field][some]
    (a, b), (u, v) = ((each[:, 1:] - each[:, :1]).transpose(1, 2, 0) for each in (corners, uvs))
    normals = a[[1, 2, 0]] * b[[2, 0, 1]] - a[[2, 0, 1]] * b[[1, 2, 0]]
    ratios = np.abs(u[0] * v[1] - u[1] * v[0]) / np.sqrt((normals * normals).sum(axis=0))
    return float(median(ratio if ratio < math.inf else 0 for ratio in ratios.tolist()))


def _halved(pixels: Any, halvings: int) -> Any:
    if not halvings:
        return pixels
    size = max(pixels.shape[1] >> halvings, 1), max(pixels.shape[0] >> halvings, 1)
    # Band by band, since an opaque material shows the colour under an alpha of 0.
    bands = Image.fromarray(pixels).split()
    return np.dstack([np.asarray(band.resize(size, Image.Resampling.BOX)) for band in bands])
