"""Packs pictures onto pages, in TexturePacker's JSON form."""

import hashlib
import math
from typing import Any

import msgspec
import numpy as np

from assets.exporters.baking import png
from assets.exporters.output import OutputFolder
from render.scene import Rgba8

PAGE = 2048
_BORDER = 1
"""Each frame's edge pixels go on this far, so that smooth sampling takes in no neighbour."""


class AtlasPacker:
    """Collects sprite frames, and writes them as atlas pages: a PNG and a JSON file for each."""

    def __init__(self) -> None:
        self._frames: dict[str, Rgba8] = {}
        self._names: dict[Any, str] = {}
        self._by_identity: dict[int, tuple[Rgba8, str]] = {}

    def add(self, preferred: str, pixels: Rgba8) -> str:
        """Returns the frame's name. Equal pictures share one."""
        if id(pixels) not in self._by_identity:
            key = pixels.shape, hashlib.sha256(pixels.tobytes()).digest()
            if key not in self._names:
                name = preferred
                while name in self._frames:
                    name += f"-{len(self._frames)}"
                self._names[key], self._frames[name] = name, pixels
            self._by_identity[id(pixels)] = pixels, self._names[key]
        return self._by_identity[id(pixels)][1]

    def write(self, output: OutputFolder) -> list[str]:
        """Returns the pages' JSON files."""
        pages = self._packed()
        stems = ["atlas", *(f"atlas-{n}" for n in range(1, len(pages)))][: len(pages)]
        for stem, places in zip(stems, pages, strict=True):
            sizes = {name: self._frames[name].shape[1::-1] for name in places}
            corners = [np.add(places[name], sizes[name]) + _BORDER for name in places]
            width, height = np.max(corners, axis=0).tolist()
            page, frames = np.zeros((height, width, 4), np.uint8), {}
            for name, (x, y) in places.items():
                w, h = sizes[name]
                padded = np.pad(self._frames[name], [(_BORDER,) * 2] * 2 + [(0, 0)], "edge")
                page[y - _BORDER : y + h + _BORDER, x - _BORDER : x + w + _BORDER] = padded
                frames[name] = {
                    "frame": {"x": x, "y": y, "w": w, "h": h},
                    "rotated": False,
                    "trimmed": False,
                    "spriteSourceSize": {"x": 0, "y": 0, "w": w, "h": h},
                    "sourceSize": {"w": w, "h": h},
                }
            meta = {"app": "Multiplane", "image": f"{stem}.png", "format": "RGBA8888"}
            sheet = {
                "frames": frames,
                "meta": meta | {"size": {"w": width, "h": height}, "scale": "1"},
            }
            output.write(f"{stem}.png", png(page))
            output.write(f"{stem}.json", msgspec.json.format(msgspec.json.encode(sheet)))
        return [f"{stem}.json" for stem in stems]

    def _packed(self) -> list[dict[str, tuple[int, int]]]:
        """In rows, tallest first. A frame that is larger than a page gets one of its own."""
        sizes = {
            name: (pixels.shape[1] + 2 * _BORDER, pixels.shape[0] + 2 * _BORDER)
            for name, pixels in self._frames.items()
        }
        large = [name for name, size in sizes.items() if max(size) > PAGE]
        pages = [{name: (_BORDER, _BORDER)} for name in large]
        small = {name: size for name, size in sizes.items() if name not in large}
        square = math.isqrt(sum(map(math.prod, small.values())) * 5 // 4)
        room = min(max([square, *(width for width, _ in small.values())]), PAGE)
        x, top, bottom = room, PAGE, PAGE
        for name, (width, height) in sorted(small.items(), key=lambda item: -item[1][1]):
            if x + width > room:
                if bottom + height > PAGE:
                    pages.append({})
                    bottom = 0
                x, top, bottom = 0, bottom, bottom + height
            pages[-1][name] = x + _BORDER, top + _BORDER
            x += width
        return pages
