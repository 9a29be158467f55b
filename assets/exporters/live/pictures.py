"""The pictures of a compiled scene: small ones on atlas pages, and the rest by themselves."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from assets.exporters.baking.packing import Digests, packed, page_of
from assets.exporters.live.model import Frame, Picture, Playback
from render.geometry import Affine
from render.scene import Rgba8

_LARGEST_PACKED = 512


class Raster(NamedTuple):
    """Art with straight alpha, and its twins."""

    pixels: Rgba8
    smooth: bool = True
    normals: Rgba8 | None = None
    emission: Rgba8 | None = None
    video: Playback | None = None

    def cut(self, x0: int, y0: int, x1: int, y1: int) -> "Raster":
        pixels, normals, emission = (
            None if each is None else each[y0:y1, x0:x1] for each in self.channels
        )
        assert pixels is not None
        return Raster(pixels, self.smooth, normals, emission)

    @property
    def channels(self) -> tuple[Rgba8 | None, ...]:
        return self.pixels, self.normals, self.emission


class PictureStore:
    """Collects pictures, each once. The frames that it gives get their places in `finish`."""

    def __init__(self) -> None:
        self.pictures: list[Picture] = []
        self.pixels: list[Rgba8] = []
        self._names: set[str] = set()
        self._digests = Digests()
        self._whole: dict[Any, int] = {}
        self._waiting: dict[Any, tuple[Raster, list[Frame]]] = {}

    def whole(self, name: str, raster: Raster, data: bool = False) -> int:
        """The index of a picture that holds just this."""
        key = self._key(raster), data, repr(raster.video)
        if key not in self._whole:
            self._whole[key] = self._add(name, raster, data)
        return self._whole[key]

    def frame(self, name: str, raster: Raster, matrix: Affine, alone: bool = False) -> Frame:
        """`matrix` leads from the raster's pixels."""
        height, width = raster.pixels.shape[:2]
        numbers = tuple(round(float(number), 7) + 0 for number in matrix)
        frame = Frame(picture=-1, region=(0, 0, width, height), matrix=numbers)
        if alone or max(width, height) > _LARGEST_PACKED:
            frame.picture = self.whole(name, raster)
        else:
            self._waiting.setdefault(self._key(raster), (raster, []))[1].append(frame)
        return frame

    def finish(self) -> None:
        kinds: dict[Any, list[tuple[Raster, list[Frame]]]] = defaultdict(list)
        for (smooth, *digests), entry in self._waiting.items():
            kinds[smooth, *map(bool, digests)].append(entry)
        for (smooth, *_), entries in kinds.items():
            channels = zip(*(raster.channels for raster, _ in entries), strict=True)
            pictures, *twins = (dict(enumerate(channel)) for channel in channels)
            for corners in packed(pictures):
                normals, emission = (None if t[0] is None else page_of(t, corners) for t in twins)
                art = page_of(pictures, corners)
                page = self._add("atlas", Raster(art, smooth, normals, emission))
                for index, corner in corners.items():
                    for frame in entries[index][1]:
                        frame.picture, frame.region = page, (*corner, *frame.region[2:])

    def _key(self, raster: Raster) -> tuple[Any, ...]:
        return raster.smooth, *(None if p is None else self._digests.of(p) for p in raster.channels)

    def _add(self, name: str, raster: Raster, data: bool = False) -> int:
        name, (pixels, smooth, *twins, video) = unique_name(name, self._names), raster
        normals, emission = (
            None if each is None else self._add(f"{name}-{kind}", Raster(each, smooth))
            for kind, each in zip(("normals", "emission"), twins, strict=True)
        )
        size = pixels.shape[1], pixels.shape[0]
        self.pictures.append(
            Picture(
                name=name, size=size, smooth=smooth, data=data, normals=normals, emission=emission
            )
        )
        self.pictures[-1].video = video
        self.pixels.append(np.ascontiguousarray(pixels))
        return len(self.pictures) - 1


def unique_name(wanted: str, taken: set[str]) -> str:
    """Safe in a file's name and in a URL. It is added to `taken`."""
    stem = re.sub(r"[^a-z0-9]+", "-", wanted.lower()).strip("-")[:48] or "unnamed"
    name, number = stem, 1
    while name in taken or re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", name):
        number += 1
        name = f"{stem}-{number}"
    taken.add(name)
    return name
