"""Baked pictures as image layers.

An offset on any layer would enlarge the picture that Tiled makes of the map. So an image layer
starts at the map's corner, and what lies left of it or above it is tile objects.
"""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

import numpy as np

from assets.exporters.baking import LARGEST_PICTURE, Shot, trimmed
from assets.exporters.output import Output
from assets.exporters.tiled.elements import element, object_group, set_attributes
from assets.exporters.tiled.objects import Objects
from assets.exporters.tiled.tilesets import add_image
from render.geometry import NO_RECT, Rect
from render.scene import parse_color


class Images:
    def __init__(self, objects: Objects, output: Output) -> None:
        self._objects, self._output = objects, output

    def layers(self, name: str, shots: Iterable[Shot]) -> list[Element]:
        parts, beyond = [], object_group(f"{name}, further parts")
        for shot in shots:
            inside = Rect(0, 0, shot.rect.x1, shot.rect.y1)
            if inside.empty or max(inside.size) > LARGEST_PICTURE:
                inside = NO_RECT
            else:
                parts.append(self._layer(name, shot, inside))
            for rest in trimmed(map(shot.cut, shot.rect.without(inside))):
                self._objects.add_shot(beyond, name, rest)
        return [*parts, beyond] if len(beyond) else parts

    def repeating(self, name: str, shot: Shot, period: tuple[int, int]) -> list[Element]:
        across, down = period
        rect = Rect(0, 0, across or shot.rect.x1, down or shot.rect.y1)
        if rect.empty:
            return []
        made = self._layer(name, shot, rect)
        set_attributes(made, repeatx=bool(across) or None, repeaty=bool(down) or None)
        return [made]

    def filled(self, name: str, color: str, rect: Rect) -> list[Element]:
        cell = np.rint(np.multiply(parse_color(color), 255))
        if max(rect.size) <= LARGEST_PICTURE:
            return self.layers(name, [Shot(np.full((rect.y1, rect.x1, 4), cell, np.uint8), 0, 0)])
        group = object_group(name)
        self._objects.add_shot(group, name, Shot(np.full((1, 1, 4), cell, np.uint8), 0, 0), rect)
        return [group]

    def _layer(self, name: str, shot: Shot, rect: Rect) -> Element:
        made = element(None, "imagelayer", name=name)
        add_image(made, self._output, "baked", name, shot.cut(rect).pixels)
        return made
