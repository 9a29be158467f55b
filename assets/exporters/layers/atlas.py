"""Packs pictures onto pages, in TexturePacker's JSON form."""

from typing import Any

import msgspec

from assets.exporters.baking import png
from assets.exporters.baking.packing import Digests, packed, page_of
from assets.exporters.output import OutputFolder
from render.scene import Rgba8


class AtlasPacker:
    """Collects sprite frames, and writes them as atlas pages: a PNG and a JSON file for each."""

    def __init__(self) -> None:
        self._frames: dict[str, Rgba8] = {}
        self._names: dict[Any, str] = {}
        self._digests = Digests()

    def add(self, preferred: str, pixels: Rgba8) -> str:
        """Returns the frame's name. Equal pictures share one."""
        if (key := self._digests.of(pixels)) not in self._names:
            name = preferred
            while name in self._frames:
                name += f"-{len(self._frames)}"
            self._names[key], self._frames[name] = name, pixels
        return self._names[key]

    def write(self, output: OutputFolder) -> list[str]:
        """Returns the pages' JSON files."""
        pages = packed(self._frames)
        stems = ["atlas", *(f"atlas-{n}" for n in range(1, len(pages)))][: len(pages)]
        for stem, places in zip(stems, pages, strict=True):
            page, frames = page_of(self._frames, places), {}
            height, width = page.shape[:2]
            for name, (x, y) in places.items():
                h, w = self._frames[name].shape[:2]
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
