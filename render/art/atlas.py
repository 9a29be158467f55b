"""Puts pictures on the GPU, at the scale at which they are drawn.

A quad is flat, so one scale suits all of it. Each scale of a picture is therefore a raster of its
own with its own border: nothing bleeds at any zoom, and the shader does one plain lookup.
"""

import math
import weakref
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.art.drawable import Floats
from render.art.packing import AtlasPages
from render.art.pictures import AnalyticShape, LivePicture, Picture, VectorPicture
from render.ecs.rows import distinct, grown
from render.geometry import Box, Rect
from render.gpu import Texture

Ints = NDArray[Any]
UNPLACED, TILED = -1, -2
LARGEST_PACKED = 512
"""A larger raster gets a texture of its own."""
_LARGEST_BITMAP, _LARGEST_VECTOR = 4096, 1024
_SPARE_BYTES = 96 << 20
_STEPS = 8
"""Scales for each doubling. Vector art uses them all, and bitmaps every eighth."""
_FULL = 256
"""The code of scale 1. A level is two such codes."""
FULL_LEVEL = _FULL << 10 | _FULL


def _scale_of(code: int) -> float:
    octave, step = divmod(code - _FULL, _STEPS)
    return math.ldexp(1 + step / _STEPS, octave)


class Atlas:
    """The GPU's copies of all pictures: a region for each picture and scale that was drawn.

    Region numbers are valid until the next `tidy`.
    """

    def __init__(self, max_texture_size: int) -> None:
        self.max_texture_size = max_texture_size
        self.pictures: weakref.WeakValueDictionary[int, Picture] = weakref.WeakValueDictionary()
        self.sizes: Floats = np.empty((2, 0), np.float32)
        self.vector: NDArray[np.bool_] = np.empty(0, bool)
        self.sampling: Ints = np.empty(0, np.int8)
        """By picture: 1 linear, 0 nearest, -1 the stage's."""
        self._full_region: Ints = np.empty(0, np.intp)
        self._next_id = 0
        self._free_ids: list[int] = []
        self._dead_ids: list[int] = []
        self._settled_bytes = 0
        self._reset()

    def _reset(self) -> None:
        self.textures: list[Texture | None] = []
        self.uv: Floats = np.empty((64, 5), np.float32)
        """By region: left, top, right, bottom and page."""
        self.unit: Floats = np.empty((4, 64))
        """By region: the part of the picture's unit square that it covers."""
        self.texture: Ints = np.empty(64, np.intp)
        self.radius: Floats = np.empty(64, np.float32)
        """By region: nothing shows further than this from the middle of its unit square. For a
        `AnalyticShape` it is -1, or -2 if that is oval."""
        self.bytes = 0
        self._count = 0
        self._regions: dict[int, dict[Any, int]] = {}
        self._full_region[:] = UNPLACED
        self._pages: AtlasPages | None = None
        self._pages_index = 0

    def register(self, picture: Picture) -> None:
        picture.id = self._free_ids.pop() if self._free_ids else self._next_id
        self._next_id = max(self._next_id, picture.id + 1)
        if picture.id >= len(self.vector):
            capacity = 2 * picture.id + 64
            self.sizes = grown(self.sizes, capacity, axis=1)
            self.vector, self.sampling = (
                grown(self.vector, capacity),
                grown(self.sampling, capacity),
            )
            self._full_region = grown(self._full_region, capacity, UNPLACED)
        self.pictures[picture.id] = picture
        self.sizes[:, picture.id] = picture.box.size
        self.vector[picture.id] = picture.scalable
        self.sampling[picture.id] = {None: -1, "nearest": 0, "linear": 1}[picture.sampling]
        weakref.finalize(picture, self._dead_ids.append, picture.id).atexit = False

    def tidy(self) -> None:
        """Between frames: forget dead pictures, and start afresh once stale rasters pile up."""
        while self._dead_ids:
            picture = self._dead_ids.pop()
            self._full_region[picture] = UNPLACED
            for region in self._regions.pop(picture, {}).values():
                texture = self.textures[self.texture[region]] if region >= 0 else None
                if texture is not None and texture.kind == "flat":
                    self.textures[self.texture[region]] = None
                    self.bytes -= texture.bytes if texture.writes else 0
            self._free_ids.append(picture)
        self._settled_bytes = self._settled_bytes or self.bytes
        if self.bytes > 2 * self._settled_bytes + _SPARE_BYTES or self._count > 1 << 20:
            self._settled_bytes = 0
            self._reset()

    def levels(self, pictures: Ints, axes: Floats, smooth: Any, mipmaps: bool) -> Ints | None:
        """The level for each quad, given its two axes in pixels; None if all are at full size."""
        vector = self.vector[pictures]
        any_vector = vector.any()
        if not (mipmaps or any_vector):
            return None
        lengths = np.sqrt(np.square(axes[0::2]) + np.square(axes[1::2]))
        scales = np.clip(lengths / np.maximum(self.sizes[:, pictures], 1e-9), 1e-6, 1e6)
        codes = np.full(scales.shape, _FULL)
        if mipmaps:
            # A bitmap is halved once it is drawn below 62%; pixel art keeps its grain to 31%.
            halvings = np.maximum(0.3 - np.log2(scales), 0).astype(np.intp)
            codes -= _STEPS * halvings * ((halvings > 1) | smooth)
        if any_vector:
            fraction, octave = np.frexp(scales * (1 - 1e-5))
            steps = np.ceil((2 * fraction - 1) * _STEPS).astype(np.intp)
            codes = np.where(vector, _FULL + (octave - 1) * _STEPS + steps, codes)
        return codes[0] << 10 | codes[1]  # type: ignore[no-any-return]

    def regions(self, pictures: Ints, levels: Ints | None) -> Ints:
        """A region for each quad, or `TILED`."""
        if levels is None:
            found: Ints = self._full_region.take(pictures)
            if found.min() >= 0:
                return found
            for picture in distinct(pictures[found == UNPLACED]).tolist():
                self._full_region[picture] = self.region(picture, FULL_LEVEL)
            return self._full_region.take(pictures)
        keys = pictures.astype(np.int64) << 20 | levels
        different = distinct(keys)
        table = [self.region(key >> 20, key & 0xFFFFF) for key in different.tolist()]
        return np.asarray(np.array(table)[np.searchsorted(different, keys)])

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
                known[level] = self._add(picture, scale, rect)
        return known[level]

    def untiled_region(self, picture_id: int, level: int) -> int:
        """At the largest level, up to this one, that fits one texture."""
        while (region := self.region(picture_id, level)) == TILED:
            level -= _STEPS << 10 | _STEPS
        return region

    def tiles(self, picture_id: int, level: int, part: Box) -> Iterator[int]:
        """The regions of a tiled level that meet a part of its unit square."""
        picture, known = self.pictures[picture_id], self._regions[picture_id]
        scale, whole = _raster(picture, level)
        vector = picture.scalable
        side = min(LARGEST_PACKED if vector else _LARGEST_BITMAP // 2, self.max_texture_size) - 2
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
        for y in range(wanted.y0 // side * side, wanted.y1, side):
            for x in range(wanted.x0 // side * side, wanted.x1, side):
                if (level, x, y) not in known:
                    tile = Rect(x, y, x + side, y + side).intersect(whole)
                    known[level, x, y] = self._add(picture, scale, tile)
                yield known[level, x, y]

    def _add(self, picture: Picture, scale: tuple[float, float], rect: Rect) -> int:
        pixels = np.ascontiguousarray(picture.pixels(scale, rect.grown(1)))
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
        (left, top, _, _), size = picture.box, picture.box.size
        radius = 1.0
        if isinstance(picture, AnalyticShape):
            radius = -2.0 if picture.oval else -1.0
        elif not picture.soft:
            radius = _radius(pixels[1:-1, 1:-1, 3])
        edges = np.reshape(rect, (2, 2)) / scale
        return self._record(
            (*uv, page),
            ((edges - (left, top)) / size).ravel(),
            index,
            radius,
        )

    def _add_live(self, picture: LivePicture) -> int:
        texture = picture.image.texture
        x, y, width, height = picture.image.area(picture.image.rect)
        across, down = texture.width, texture.height
        self.textures.append(texture)
        uv = x / across, (y + height) / down, (x + width) / across, y / down, 0
        return self._record(uv, (0, 0, 1, 1), len(self.textures) - 1)

    def _record(self, uv: Any, unit: Any, texture: int, radius: float = 1.0) -> int:
        if self._count == len(self.uv):
            self.uv, self.texture = (
                grown(self.uv, 2 * self._count),
                grown(self.texture, 2 * self._count),
            )
            self.unit = grown(self.unit, 2 * self._count, axis=1)
            self.radius = grown(self.radius, 2 * self._count)
        self.radius[self._count] = radius
        self.uv[self._count], self.unit[:, self._count], self.texture[self._count] = (
            uv,
            unit,
            texture,
        )
        self._count += 1
        return self._count - 1


def _raster(picture: Picture, level: int) -> tuple[tuple[float, float], Rect]:
    """The scale of a level, and the pixels that the picture covers at it."""
    across, down = _scale_of(level >> 10), _scale_of(level & 1023)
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
