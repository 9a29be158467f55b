"""Baked pictures as image layers.

An offset on any layer would enlarge the picture that Tiled makes of the map. So an image layer
starts at the map's corner, and what lies left of it or above it is tile objects.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np

from assets.exporters.baking import MAX_IMAGE_SIDE, BakedImage, trimmed
from assets.exporters.output import OutputFolder
from assets.exporters.tiled.elements import element, object_group, set_attributes
from assets.exporters.tiled.objects import ObjectWriter
from assets.exporters.tiled.tilesets import add_image
from render.geometry import NO_RECT, Rect
from render.scene import Rgba8, parse_color


class ImageLayerWriter:
    """Makes image layers of baked images, and writes their PNG files."""

    def __init__(self, objects: ObjectWriter, output: OutputFolder) -> None:
        self._objects, self._output = objects, output

    def layers(self, name: str, images: Iterable[BakedImage]) -> list[Element]:
        parts, beyond = [], object_group(f"{name}, further parts")
        for baked in images:
            inside = Rect(0, 0, baked.rect.x1, baked.rect.y1)
            if inside.empty or max(inside.size) > MAX_IMAGE_SIDE:
                inside = NO_RECT
            else:
                parts.append(self.whole(name, baked.cut(inside).pixels))
            for rest in trimmed(map(baked.cut, baked.rect.without(inside))):
                self._objects.add_baked(beyond, name, rest)
        return [*parts, beyond] if len(beyond) else parts

    def repeating(self, name: str, baked: BakedImage, period: tuple[int, int]) -> list[Element]:
        across, down = period
        rect = Rect(0, 0, across or baked.rect.x1, down or baked.rect.y1)
        if rect.empty:
            return []
        made = self.whole(name, baked.cut(rect).pixels)
        set_attributes(made, repeatx=bool(across) or None, repeaty=bool(down) or None)
        return [made]

    def filled(self, name: str, color: str, rect: Rect) -> list[Element]:
        cell = np.rint(np.multiply(parse_color(color), 255))
        if max(rect.size) <= MAX_IMAGE_SIDE and rect[:2] == (0, 0):
            return [self.whole(name, np.full((rect.y1, rect.x1, 4), cell, np.uint8))]
        group = object_group(name)
        self._objects.add_baked(
            group, name, BakedImage(np.full((1, 1, 4), cell, np.uint8), 0, 0), rect
        )
        return [group]

    def whole(self, name: str, pixels: Rgba8) -> Element:
        made = element(None, "imagelayer", name=name)
        add_image(made, self._output, "baked", name, pixels)
        return made
