"""Flattens layers without a GPU, as the renderer would draw them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from assets.layered.blending import FORMULAS, Floats
from assets.layered.model import Cel, Node, Plane
from render.geometry import Rect
from render.scene import Rgba8
from render.scene.fields import Blend

_BAND_PIXELS = 1 << 18


def bands(rect: Rect) -> Iterator[Rect]:
    """Strips that are small enough to work on in floating point."""
    rows = max(_BAND_PIXELS // max(rect.size[0], 1), 1)
    for top in range(rect.y0, rect.y1, rows) if not rect.empty else ():
        yield Rect(rect.x0, top, rect.x1, min(top + rows, rect.y1))


def as_floats(levels: Plane) -> Floats:
    return np.multiply(levels, 1 / 255, dtype=np.float32)


def as_bytes(values: NDArray[np.floating]) -> Plane:
    return np.asarray(np.clip(values, 0, 1) * 255 + 0.5, np.uint8)


def premultiplied(pixels: Rgba8) -> Floats:
    values = as_floats(pixels)
    values[..., :3] *= values[..., 3:]
    return values


def straightened(values: Floats) -> Rgba8:
    alpha = values[..., 3:]
    return as_bytes(np.concatenate([values[..., :3] / np.maximum(alpha, 1e-6), alpha], -1))


def strength(node: Node, rect: Rect) -> Floats:
    """Its opacity times its masks, indexed [row, column]."""
    share = np.full(rect.size[::-1], node.opacity, np.float32)
    for mask in node.masks:
        share *= as_floats(mask.over(rect))
    return share


def flattened(nodes: Iterable[Node], rect: Rect, frame: int = 0) -> Cel:
    """The visible ones, on nothing. Clipping must have been resolved."""
    canvas = Cel(rect.x0, rect.y0, np.zeros((*rect.size[::-1], 4), np.uint8))
    _draw(nodes, canvas, frame)
    return canvas


def _draw(nodes: Iterable[Node], canvas: Cel, frame: int) -> None:
    for node in nodes:
        for rect in bands(node.rect_in(frame).intersect(canvas.rect)) if node.visible else ():
            below, whole = canvas.part(rect), node.opacity == 1 and not node.masks
            if node.pass_through:
                above = Cel(rect.x0, rect.y0, below if whole else below.copy())
                _draw(node.children, above, frame)
                if not whole:
                    before, share = premultiplied(below), strength(node, rect)[..., None]
                    below[:] = straightened(before + share * (premultiplied(above.pixels) - before))
                continue
            cel = flattened(node.children, rect, frame) if node.is_group else node.cels[frame]
            cel = Cel(rect.x0, rect.y0, cel.part(rect))
            source = cel if whole else cel.faded(as_bytes(strength(node, rect)))
            below[:] = _blended(source.pixels, below, node.blend)


def _blended(source: Rgba8, below: Rgba8, blend: Blend) -> Rgba8:
    if blend == "erase":
        return Cel(0, 0, below).faded(255 - source[..., 3]).pixels
    if blend != "alpha":
        s, d = as_floats(source), as_floats(below)
        s[..., :3] += d[..., 3:] * (FORMULAS[blend](s[..., :3], d[..., :3]) - s[..., :3])
        source = as_bytes(s)
    return np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(source)))
