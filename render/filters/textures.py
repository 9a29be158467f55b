"""Images and tables on the GPU, for as long as their asset lives."""

import weakref
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from PIL import Image as Pillow

from render.filters.plan import FilterPlan
from render.gpu import Texture
from render.scene import AssetError, Problem, Rgba8
from render.scene.media import is_video
from render.scene.sources import data_image

A = TypeVar("A")
T = TypeVar("T")
_made: dict[tuple[int, object], Any] = {}


def derived(asset: A, make: Callable[[A], T]) -> T:
    """`make(asset)`, computed once. The result must not refer to the asset."""
    key = id(asset), make
    if key not in _made:
        _made[key] = make(asset)
        weakref.finalize(asset, _made.pop, key).atexit = False
    return _made[key]  # type: ignore[no-any-return]


def image_texture(plan: FilterPlan, path: str) -> Texture:
    """The stored numbers, premultiplied, with the image's top row at v = 0."""
    if is_video(path):
        plan.timed = True
        footage = plan.files(path).video(path)
        pixels = footage.frame(plan.context.time)
        if footage.damage:
            plan.report(Problem(footage.damage, warning=True))
    else:
        pixels = data_image(plan.files(path), path)
    limit = plan.context.resources.device.max_texture_size
    if max(pixels.shape[:2]) > limit:
        raise AssetError(f"{path}: it is larger than this GPU's limit of {limit} pixels a side")
    return derived(pixels, _premultiplied)


def _premultiplied(straight: Rgba8) -> Texture:
    return Texture.of(np.asarray(Pillow.fromarray(np.ascontiguousarray(straight)).convert("RGBa")))
