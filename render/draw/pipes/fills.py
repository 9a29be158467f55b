"""Fills a box with a picture otherwise than by stretching it."""

import math
from collections.abc import Iterable
from functools import cached_property, partial
from itertools import pairwise, product

import numpy as np
from PIL import Image

from render.art.drawable import Drawable, Part, Quads, Stamp
from render.art.pictures import Bitmap, Picture
from render.art.resources import Resources
from render.draw.pipes.fixed import StaticDrawable, upright_quads
from render.draw.pipes.frames import derived
from render.geometry import Affine, Box
from render.scene import Rgba8

_BLOCK = 128
"""A smaller picture is repeated to this size beforehand, which saves quads."""
_MIN_PIXELS = 4
_MAX_COPIES = 1 << 20


class TiledSprite(Drawable):
    """Copies at their own size, from the top left corner on."""

    def __init__(self, picture: Picture, box: Box, resources: Resources) -> None:
        across, down = (math.ceil(_BLOCK / side) for side in picture.box.size)
        if across * down > 1 and not picture.scalable:
            picture = derived(
                picture, "repeated", lambda p: np.tile(p, (down, across, 1)), resources
            )
        self._picture, self._resources, self.bounds = picture, resources, box
        self._several = box.size[0] > picture.box.x1 or box.size[1] > picture.box.y1
        self._last: tuple[tuple[range, range], Quads] | None = None

    def parts(self, area: Box) -> Iterable[Part]:
        box, size = self.bounds, self._picture.box.size
        area = area.intersect(box)
        if area.empty:
            return
        columns, rows = (
            range(int((area[i] - box[i]) // size[i]), math.ceil((area[i + 2] - box[i]) / size[i]))
            for i in (0, 1)
        )
        if len(columns) * len(rows) > _MAX_COPIES:
            yield from self._far.parts(area)
            return
        if columns and rows:
            if self._last is None or self._last[0] != (columns, rows):
                self._last = (columns, rows), self._copies(columns, rows)
            yield self._last[1]

    def parts_at(self, area: Box, scale: float) -> Iterable[Part]:
        if math.sqrt(math.prod(self._picture.box.size)) * scale >= _MIN_PIXELS:
            return self.parts(area)
        return self._far.parts(area)

    def _copies(self, columns: range, rows: range) -> Quads:
        box, steps = self.bounds, np.array(self._picture.box.size)[:, None]
        starts = np.reshape(np.meshgrid(np.array(columns), np.array(rows)), (2, -1)) * steps
        sizes = np.minimum(steps, np.array(box.size)[:, None] - starts)
        # On a fine grid, neighbours' edges stay equal in the GPU's 32 bits.
        corner = np.round(np.array(box[:2])[:, None] * 256) / 256
        placement = upright_quads(np.vstack([starts + corner, sizes]), ()).placement
        pictures = np.full(sizes.shape[1], self._picture.id)
        crops = np.vstack([np.zeros_like(sizes), sizes / steps])
        return Quads(placement, pictures, None, crops, alone=self._several)

    @cached_property
    def _far(self) -> Drawable:
        """Its average colour."""
        dot = derived(self._picture, "average", _average, self._resources)
        return Drawable(Stamp(dot, Affine.onto(self.bounds)))


def _average(pixels: Rgba8) -> Rgba8:
    return np.asarray(Image.fromarray(pixels).resize((1, 1), Image.Resampling.BOX))


def nine_slice(
    picture: Picture, box: Box, slices: tuple[float, ...], resources: Resources
) -> Drawable:
    """Each slice is a picture of its own, so a stretched one takes no colour from the next."""
    if not isinstance(picture, Bitmap):
        return Drawable(Stamp(picture, Affine.onto(box)))
    columns, rows = (
        _spans(int(picture.box.size[i]), box[i], box[i + 2], slices[i], slices[i + 2])
        for i in (0, 1)
    )
    rects, pictures = [], []
    for (down, (top, bottom)), (across, (left, right)) in product(rows, columns):
        region = across[0], down[0], across[1] - across[0], down[1] - down[0]
        pictures.append(resources.kept((picture, region), partial(picture.cut, region)))
        rects.append((left, top, right - left, bottom - top))
    quads = upright_quads(np.reshape(rects, (-1, 4)).T, pictures)
    drawable = StaticDrawable(quads, pictures)
    drawable.layout = box
    return drawable


def _spans(
    length: int, start: float, end: float, first: float, last: float
) -> list[tuple[tuple[int, int], tuple[float, float]]]:
    """Along one axis, each slice's pixels and place. Borders shrink where they do not fit."""
    fit = min(1, (length - 1) / max(first + last, 1e-9))
    first, last = int(first * fit), int(last * fit)
    fit = min(1, (end - start) / max(first + last, 1e-9))
    places = [
        round(edge * 256) / 256 for edge in (start, start + first * fit, end - last * fit, end)
    ]
    spans = zip(pairwise((0, first, length - last, length)), pairwise(places), strict=True)
    return [(pixels, place) for pixels, place in spans if place[0] < place[1]]
