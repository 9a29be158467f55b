"""Lights and occluders as data, and bounced light as a picture."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from assets.exporters.live import model
from assets.exporters.live.pictures import PictureStore, Raster
from assets.exporters.live.tracks import Clock, Values, flat, tabulated_values
from assets.exporters.records import Pair, camel_case
from render.geometry import Box, Rect
from render.lighting.bounce.picture import bounce_picture
from render.lighting.edges import Edges, as_points, cross
from render.lighting.lights import flicker_phase
from render.lighting.outlines import Outlines
from render.lighting.sweep import Rule
from render.pipeline import Renderer, View, Window
from render.pipeline.render_world import RenderWorld
from render.scene import Flicker, Layer, Light, Occluder, premultiplied
from render.scene.cycles import whole_cycles

_NUMBERS = (
    *("intensity", "radius", "falloff", "inner", "cone", "cone_softness", "shadow_softness"),
    *("shadow_strength", "height", "elevation"),
)
_RULES: dict[Rule, Any] = {Rule.WALL: "wall", Rule.CONVEX: "convex", Rule.CONCAVE: "concave"}
_BOUNCE_SCALE, _BOUNCE_SIDE = 1.0, 2048


class LightCompiler:
    """Reads a world's lights and occluders. The images of lights go to `pictures`."""

    def __init__(self, prepared: RenderWorld, pictures: PictureStore) -> None:
        self._lights, self._world = prepared.lights, prepared.content.world
        self._outlines, self._pictures = Outlines(prepared.content), pictures
        self._traced: dict[tuple[int, ...], tuple[object, list[list[Pair]]]] = {}

    def light(self, row: int, light_at: Callable[[float], Light], clock: Clock) -> model.Light:
        own, layer = light_at(0), self._world.layer(self._world.tree.layer_of(row) or "")
        values, tracks = tabulated_values(lambda time: _numbers(light_at(time)), clock)
        mode: Any = "illuminate" if own.kind == "sun" else own.mode
        image, picture = self._lights.lights[row].image, None
        if image is not None:
            pixels = image.writes[0].pixels | np.array([0, 0, 0, 255], np.uint8)
            picture = self._pictures.whole("light", Raster(pixels))
        return model.Light(
            kind=own.kind,
            mode="punch" if mode == "glow" and own.punch and layer.space == "world" else mode,
            layers=[each.id for each in self._world.layers if _lights(own, layer, each)],
            color=values["color"],
            shadows=own.shadows,
            span=(values["span"][0], values["span"][1]),
            samples=own.samples if any(values["span"]) else 1,
            flicker=self._waves(row, own.flicker) if own.flicker and own.flicker.amount else [],
            picture=picture,
            occluders=list(filter(None, (self.occluder(row, each) for each in own.occluders))),
            repeats=own.repeats,
            tracks=tracks,
            **{name: getattr(own, name) for name in _NUMBERS},
        )

    def occluder(self, row: int, occluder: Occluder) -> model.Occluder | None:
        if not (pieces := self._outlines.of(row, occluder)):
            return None
        key = tuple(map(id, pieces))
        if key not in self._traced:
            edges = np.concatenate([piece.edges for piece in pieces])
            self._traced[key] = pieces, list(_joined(edges))
        return model.Occluder(
            outlines=self._traced[key][1],
            rule=_RULES.get(pieces[0].rule, "traced"),
            height=occluder.height,
            repeats=occluder.repeats,
        )

    def key_flicker(
        self, light: model.Light, row: int, light_at: Callable[[float], Light], clock: Clock
    ) -> None:
        def waves(time: float) -> list[model.Numbers]:
            return self._waves(row, light_at(time).flicker or Flicker(0))

        light.flicker = waves(0)
        light.tracks |= tabulated_values(lambda time: {"flicker": flat(waves(time))}, clock)[1]

    def key_own_occluders(
        self, light: model.Light, row: int, light_at: Callable[[float], Light], clock: Clock
    ) -> None:
        def keyed(index: int) -> model.Occluder | None:
            return self.keyed_occluder(row, lambda time: light_at(time).occluders[index], clock)

        light.occluders = list(filter(None, map(keyed, range(len(light_at(0).occluders)))))

    def keyed_occluder(
        self, row: int, occluder_at: Callable[[float], Occluder], clock: Clock
    ) -> model.Occluder | None:
        """A box or a polygon keeps all its corners, also while they lie on a line."""
        every = map(occluder_at, clock.times)
        widest = max(every, key=lambda each: abs(_area(_corners(each))))
        if (made := self.occluder(row, widest)) is None:
            return None
        way = -1 if _area(_corners(widest)) < 0 else 1

        def values(time: float) -> Values:
            own = occluder_at(time)
            height = {} if own.height is None else {"height": (own.height,)}
            return height | {"outlines": flat(_points(_corners(own)[::way]))}

        first, made.tracks = occluder_at(0), tabulated_values(values, clock)[1]
        made.height = first.height
        if "outlines" in made.tracks:
            made.outlines = [_points(_corners(first)[::way])]
            made.rule = "concave" if first.points and made.rule == "convex" else made.rule
        return made

    def _waves(self, row: int, flicker: Flicker) -> list[model.Numbers]:
        """The product of the flicker's two sines, as a sum."""
        fast, slow = flicker.speed, whole_cycles(0.37 * flicker.speed, flicker.period)
        return [
            (1 - flicker.amount / 2, 0, 0),
            (-flicker.amount / 4, fast - slow, -1.7),
            (flicker.amount / 4, fast + slow, 2 * flicker_phase(self._world.ids[row]) + 1.7),
        ]

    def bounce(self, renderer: Renderer, layer: Layer) -> model.Bounce | None:
        """Over the stage, and all that the lights of the layer's plane and its emission reach."""
        settings, plane = self._world.settings, self._lights.planes.of_layer(layer)
        if not (settings.light_map.bounce and layer.lighting == "full" and layer.space == "world"):
            return None
        shapes = [each.shape for each in self._lights.lights.values() if not each.shape.slant]
        boxes = [
            Box.of(each.place.real, each.place.imag, 0, 0).grown(2 * each.reach)
            for each in shapes
            if each.plane == plane
        ]
        stage = Box(0, 0, *settings.stage.size)
        box = reduce(Box.union, boxes, stage.grown(max(stage.size) / 4))
        scale = min(_BOUNCE_SCALE, 2.0 ** math.floor(math.log2(_BOUNCE_SIDE / max(box.size))))
        texels = Rect(*box.rounded_out()).scaled(scale, scale)
        window = Window(texels.x0 / scale, texels.y0 / scale, scale)
        view = View(self._world, size=texels.size, window=window)
        light = bounce_picture(renderer.encoder, self._lights, view, layer)
        if (peak := float(light.max())) <= 0:
            return None
        pixels = np.dstack([np.rint(light * (255 / peak)), np.full(light.shape[:2], 255)])
        return model.Bounce(
            picture=self._pictures.whole("bounce", Raster(pixels.astype(np.uint8))),
            box=flat(np.divide(texels, scale) - layer.offset * 2),
            gain=peak / (settings.light_map.intensity or 1),
        )


def _numbers(light: Light) -> Values:
    width, height = light.area or (0, 0)
    return camel_case({name: (getattr(light, name),) for name in _NUMBERS}) | {
        "color": premultiplied(light.color)[:3],
        "span": (width, 0) if width >= height else (0, height),
    }


def _lights(light: Light, own: Layer, layer: Layer) -> bool:
    if layer.space == "screen" or layer.lighting not in ("full", "noShadows"):
        return False
    if light.layers is None:
        return own.space == "world" and own.parallax == layer.parallax
    return light.layers == "all" or layer.id in light.layers


def _corners(occluder: Occluder) -> Edges:
    """Of its polygon or its box."""
    x, y = (side / 2 for side in occluder.size or (0, 0))
    return as_points(occluder.points or ((-x, -y), (x, -y), (x, y), (-x, y)))


def _area(corners: Edges) -> float:
    """Above 0 if they run clockwise."""
    return float(cross(corners, np.roll(corners, -1)).sum() / 2)


def _joined(edges: Edges) -> Iterator[list[Pair]]:
    """Edges as the outlines that they make, without corners on a straight line."""
    leaving: dict[complex, list[complex]] = defaultdict(list)
    for start, end in edges.round(4).tolist():
        leaving[start].append(end)
    for first in list(leaving):
        while leaving[first]:
            corners = [first, leaving[first].pop()]
            while corners[-1] != first and (ends := leaving[corners[-1]]):
                # Where two outlines touch, the sharpest turn to the right stays on this one.
                way = (corners[-1] - corners[-2]).conjugate()
                ends.sort(key=lambda end: np.angle((end - corners[-1]) * way))
                corners.append(ends.pop())
            if corners[-1] == first:
                yield _points(_turning(np.array(corners[:-1])))
            else:
                yield from map(_points, pairwise(corners))


def _turning(corners: Edges) -> Edges:
    turns = np.angle((np.roll(corners, -1) - corners) * (corners - np.roll(corners, 1)).conj())
    return corners[np.abs(turns) > 1e-6]


def _points(corners: Iterable[complex]) -> list[Pair]:
    return [(float(corner.real), float(corner.imag)) for corner in corners]
