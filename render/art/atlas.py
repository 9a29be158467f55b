"""Puts pictures on the GPU, at the scale at which they are drawn.

A quad is flat, so one scale suits all of it. Each scale of a picture is therefore a raster of its
own with its own border: nothing bleeds at any zoom, and the shader does one plain lookup.
"""

import math
import weakref
from collections.abc import Hashable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.art.drawable import Floats
from render.art.levels import FULL_LEVEL, STEPS, Grain, gauge_of, levels_for, nearest, scale_of
from render.art.packing import AtlasPages
from render.art.pictures import AnalyticShape, LivePicture, Picture, VectorPicture
from render.ecs.rows import distinct, grown
from render.geometry import Box, Rect
from render.gpu import Texture
from render.scene.fields import Sampling
from render.scene.sources import Rgba8

Ints = NDArray[Any]
UNPLACED, TILED = -1, -2
LARGEST_PACKED = 512
"""A larger raster gets a texture of its own."""
_LARGEST_BITMAP, _LARGEST_VECTOR = 4096, 1024
_SPARE_BYTES = 96 << 20
_LEVELS = 1 << 20
_FEW = 256
"""Python looks up this many quads quicker than numpy sorts them."""


class RegionFacts(NamedTuple):
    """What a batch must know of a region."""

    texture: int
    sampling: Sampling | None
    vector: bool
    radius: float
    """Nothing shows further than this from the middle of its unit square. For an `AnalyticShape`
    it is -1, or -2 if that is oval."""


class Atlas:
    """The GPU's copies of all pictures: a region for each picture and scale that was drawn.

    Region numbers are valid until the next `tidy`.
    """

    def __init__(self, max_texture_size: int) -> None:
        self.max_texture_size = max_texture_size
        self.pictures: weakref.WeakValueDictionary[int, Picture] = weakref.WeakValueDictionary()
        self._gauges: Floats = np.empty((2, 0))
        self._grains: Ints = np.empty(0, np.intp)
        self._full_region: Ints = np.empty(0, np.intp)
        self.rough = False
        """While set, vector art is stretched from a raster of about its scale, if it has one."""
        self._next_id = 0
        self._free_ids: list[int] = []
        self._dead_ids: list[int] = []
        self._settled_bytes = 0
        self._reset()

    def _reset(self) -> None:
        self.textures: list[Texture | None] = []
        self.uv: Floats = np.empty((64, 6), np.float32)
        """By region: left, top, right, bottom, page and radius."""
        self.unit: Floats = np.empty((4, 64))
        """By region: the part of the picture's unit square that it covers."""
        self.facts: list[RegionFacts] = []
        """By region."""
        self.memo: dict[Hashable, Any] = {}
        """For what others work out from pictures and regions. It is emptied when any is dropped."""
        self.bytes = 0
        self._regions: dict[int, dict[Any, int]] = {}
        self._full_region[:] = UNPLACED
        self._pages: AtlasPages | None = None
        self._pages_index = 0

    def register(self, picture: Picture) -> None:
        picture.id = self._free_ids.pop() if self._free_ids else self._next_id
        self._next_id = max(self._next_id, picture.id + 1)
        if picture.id >= len(self._grains):
            capacity = 2 * picture.id + 64
            self._gauges = grown(self._gauges, capacity, axis=1)
            self._grains = grown(self._grains, capacity)
            self._full_region = grown(self._full_region, capacity, UNPLACED)
        self.pictures[picture.id] = picture
        self._gauges[:, picture.id], self._grains[picture.id] = gauge_of(picture), Grain.of(picture)
        weakref.finalize(picture, self._dead_ids.append, picture.id).atexit = False

    def tidy(self) -> None:
        """Between frames: forget dead pictures, and start afresh once stale rasters pile up."""
        while self._dead_ids:
            picture = self._dead_ids.pop()
            self.memo.clear()
            self._full_region[picture] = UNPLACED
            for region in self._regions.pop(picture, {}).values():
                texture = self.textures[self.facts[region].texture] if region >= 0 else None
                if texture is not None and texture.kind == "flat":
                    self.textures[self.facts[region].texture] = None
                    self.bytes -= texture.bytes if texture.writes else 0
            self._free_ids.append(picture)
        self._settled_bytes = self._settled_bytes or self.bytes
        if self.bytes > 2 * self._settled_bytes + _SPARE_BYTES or len(self.facts) > 1 << 20:
            self._settled_bytes = 0
            self._reset()

    def has_vectors(self, pictures: Ints) -> bool:
        return bool(np.count_nonzero(self._grains.take(pictures) == Grain.VECTOR.value))

    def levels(self, pictures: Ints, sides: Floats, smooth_stage: bool, mipmaps: bool) -> Ints:
        """The level for each quad, given [side, quad] lengths in pixels."""
        gauged: Any = sides * self._gauges.take(pictures, axis=1)
        grains = self._grains.take(pictures)
        levels = levels_for(gauged, grains, smooth_stage, mipmaps)
        if self.rough and np.count_nonzero(vector := grains == Grain.VECTOR.value):
            keys, which = np.unique(_keys(pictures, levels)[vector], return_inverse=True)
            stand_ins = [self._stand_in(*divmod(key, _LEVELS)) for key in keys.tolist()]
            levels[vector] = np.take(stand_ins, which)
        return levels

    def regions(self, pictures: Ints, levels: Ints | None) -> tuple[Ints, set[int]]:
        """A region for each quad, or `TILED`; and the different ones among those."""
        if levels is None:
            few = len(pictures) <= _FEW
            used = set(pictures.tolist()) if few else np.bincount(pictures).nonzero()[0].tolist()
            for picture in used:
                if self._full_region.item(picture) == UNPLACED:
                    self._full_region[picture] = self.region(picture, FULL_LEVEL)
            return self._full_region.take(pictures), set(map(self._full_region.item, used))
        keys = _keys(pictures, levels)
        if len(keys) <= _FEW:
            listed = keys.tolist()
            known = {key: self.region(*divmod(key, _LEVELS)) for key in set(listed)}
            return np.fromiter(map(known.__getitem__, listed), np.intp), set(known.values())
        different = distinct(keys)
        table = [self.region(*divmod(key, _LEVELS)) for key in different.tolist()]
        return np.array(table).take(different.searchsorted(keys)), set(table)

    def region(self, picture_id: int, level: int) -> int:
        known = self._regions.setdefault(picture_id, {})
        if level not in known:
            picture = self.pictures[picture_id]
            scale, rect = _raster(picture, level)
            largest = _LARGEST_VECTOR if picture.scalable else _LARGEST_BITMAP
            if isinstance(picture, LivePicture):
                known[level] = self._add_live(picture)
            elif max(rect.size) + 2 > min(largest, self.max_texture_size):
                known[level] = TILED
            else:
                known[level] = self._add(picture, scale, rect, picture.pixels(scale, rect.grown(1)))
        return known[level]

    def untiled_region(self, picture_id: int, level: int) -> int:
        """At the largest level, up to this one, that fits one texture."""
        while (region := self.region(picture_id, level)) == TILED:
            level -= STEPS << 10 | STEPS
        return region

    def tiles(self, picture_id: int, level: int, part: Box) -> Iterator[int]:
        """The regions of a tiled level that meet a part of its unit square."""
        picture, known = self.pictures[picture_id], self._regions[picture_id]
        scale, whole = _raster(picture, level)
        side = min(picture.tile_side, self.max_texture_size) - 2
        (x0, y0, _, _), (width, height) = picture.box, picture.box.size
        wanted = (
            Box(
                (x0 + part.x0 * width) * scale[0],
                (y0 + part.y0 * height) * scale[1],
                (x0 + part.x1 * width) * scale[0],
                (y0 + part.y1 * height) * scale[1],
            )
            .rounded_out()
            .intersect(whole)
        )
        if wanted.empty:
            return
        aligned = wanted._replace(x0=wanted.x0 // side * side, y0=wanted.y0 // side * side)
        for block in _squares(aligned, side * picture.tiles_at_once):
            tiles = {
                (level, tile.x0, tile.y0): tile.intersect(whole)
                for tile in _squares(block.intersect(aligned), side)
            }
            if missing := {key: tile for key, tile in tiles.items() if key not in known}:
                drawn = reduce(Rect.union, missing.values())
                pixels = picture.pixels(scale, drawn.grown(1))
                for key, tile in missing.items():
                    left, top, right, bottom = tile.shifted(-drawn.x0, -drawn.y0)
                    cut = pixels[top : bottom + 2, left : right + 2]
                    known[key] = self._add(picture, scale, tile, cut)
            yield from map(known.__getitem__, tiles)

    def _stand_in(self, picture_id: int, level: int) -> int:
        """The nearest level that is rasterised, if any is near enough."""
        known = (key for key in self._regions.get(picture_id, ()) if isinstance(key, int))
        return nearest(level, known)

    def _add(self, picture: Picture, scale: tuple[float, float], rect: Rect, pixels: Rgba8) -> int:
        """`pixels` are those of `rect`, and one more on each side."""
        pixels = np.ascontiguousarray(pixels)
        packed = pixels.view(np.uint32)
        if packed[0, 0] == packed[-1, -1] and (packed == packed[0, 0]).all():
            pixels = pixels[:3, :3].copy()  # one colour needs no more
        height, width = pixels.shape[:2]
        self.bytes += pixels.nbytes
        if max(height, width) > LARGEST_PACKED or picture.fleeting:
            texture, index, page, x, y = Texture.of(pixels), len(self.textures), 0, 0, 0
            self.textures.append(texture)
        else:
            while self._pages is None or (place := self._pages.add(pixels)) is None:
                self._pages, self._pages_index = AtlasPages(), len(self.textures)
                self.textures.append(self._pages.texture)
            texture, index, (page, x, y) = self._pages.texture, self._pages_index, place
        across, down = texture.width, texture.height
        uv = (x + 1) / across, (y + 1) / down, (x + width - 1) / across, (y + height - 1) / down
        box, size = picture.box, picture.box.size
        radius = 1.0
        if isinstance(picture, AnalyticShape):
            radius = -2.0 if picture.oval else -1.0
        elif not picture.soft:
            radius = _radius(pixels[1:-1, 1:-1, 3])
        unit = [(rect[i] / scale[i % 2] - box[i % 2]) / size[i % 2] for i in range(4)]
        return self._record(picture, (*uv, page), unit, index, radius)

    def _add_live(self, picture: LivePicture) -> int:
        texture = picture.image.texture
        x, y, width, height = picture.image.area(picture.image.rect)
        across, down = texture.width, texture.height
        self.textures.append(texture)
        uv = x / across, (y + height) / down, (x + width) / across, y / down, 0
        return self._record(picture, uv, (0, 0, 1, 1), len(self.textures) - 1)

    def _record(
        self, picture: Picture, uv: Any, unit: Any, texture: int, radius: float = 1.0
    ) -> int:
        region = len(self.facts)
        if region == len(self.uv):
            self.uv, self.unit = grown(self.uv, 2 * region), grown(self.unit, 2 * region, axis=1)
        self.uv[region], self.unit[:, region] = (*uv, radius), unit
        self.facts.append(RegionFacts(texture, picture.sampling, picture.scalable, radius))
        return region


def _squares(area: Rect, side: int) -> Iterator[Rect]:
    """They cover it from its top left corner, and may reach past the opposite one."""
    for y in range(area.y0, area.y1, side):
        for x in range(area.x0, area.x1, side):
            yield Rect(x, y, x + side, y + side)


def _keys(pictures: Ints, levels: Ints) -> Ints:
    return np.asarray(pictures, np.int64) * _LEVELS + levels


def _raster(picture: Picture, level: int) -> tuple[tuple[float, float], Rect]:
    """The scale of a level, and the pixels that the picture covers at it."""
    across, down = scale_of(level >> 10), scale_of(level & 1023)
    x0, y0, x1, y1 = picture.box
    if isinstance(picture, VectorPicture):
        # The clear margin lets bilinear sampling smooth the edge under any rotation.
        return (across, down), Box(x0 * across, y0 * down, x1 * across, y1 * down).grown(
            1
        ).rounded_out()
    width, height = math.ceil(x1 * across), math.ceil(y1 * down)
    return (width / x1, height / y1), Rect(0, 0, width, height)


def _radius(alpha: Ints) -> float:
    """1 unless the picture is small and clear all along its border."""
    height, width = alpha.shape
    if max(height, width) > 256 or alpha[[0, -1]].any() or alpha[:, [0, -1]].any():
        return 1.0
    rows, columns = alpha.nonzero()
    # Bilinear sampling spreads a texel over the square between its neighbours' centres.
    across, down = (
        (np.abs(columns + 0.5 - width / 2) + 1) / width,
        (np.abs(rows + 0.5 - height / 2) + 1) / height,
    )
    return float(np.hypot(across, down).max(initial=0))
