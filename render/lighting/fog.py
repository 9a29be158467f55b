"""Drifting bands of mist."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

from render.art.drawable import CustomDraw, Drawable, Host, Part
from render.art.resources import Resources
from render.canvas import Canvas, ShaderSource, source
from render.draw.batching import plane_uniforms, rect_instances
from render.geometry import Affine, Box
from render.gpu import Buffer
from render.scene.color import Rgba, parse_color
from render.scene.fields import NEGLIGIBLE, Blend
from render.scene.lighting import Fog, ScreenFog


def drifts(fog: ScreenFog) -> bool:
    return bool(fog.density and fog.speed and fog.amp)


@cache
def fog_shader(bands: int, vertex: str = "fill.vert") -> ShaderSource:
    return ShaderSource(source(vertex), source("light/fog.frag").replace("BANDS", str(bands)))


def fog_uniforms(fog: ScreenFog, height: float, time: float, tint: Rgba) -> dict[str, Any]:
    """For light/fog.frag, whose positions run from 0 at the top of the region to 1 at its foot."""
    *color, opacity = parse_color(fog.color)
    peak = fog.density * opacity * tint[3] / fog.layers
    bands: list[float] = []
    for index in range(fog.layers):
        centre = (index + 0.5) / fog.layers + fog.amp * math.sin(fog.speed * time + 2.39996 * index)
        thinning = 0.85 * fog.ground * (1 - min(max(centre, 0), 1))
        bands += centre, peak * (1 - thinning)
    return {
        "uBands": tuple(bands),
        "uBandSlope": 1 / _band_reach(fog, height),
        "uColor": tuple(own * by / tint[3] for own, by in zip(color, tint, strict=False)),
    }


def fog_pipe(fog: Fog, resources: Resources) -> Drawable | None:
    return FogBank(fog) if fog.density and min(fog.size) > NEGLIGIBLE else None


class FogBank(Drawable):
    """The bands fade out by themselves, so they may reach above and below the box."""

    pickable = False

    def __init__(self, fog: Fog) -> None:
        self._fog, self._time, self.timed = fog, 0.0, drifts(fog)
        width, height = fog.size
        reach = height * (0.5 - 0.5 / fog.layers + fog.amp + _band_reach(fog, height))
        self.layout = Box(-width / 2, -height / 2, width / 2, height / 2)
        self.bounds = Box(-width / 2, -reach, width / 2, reach)
        self._quad = Buffer(rect_instances([self.bounds]))

    def advance(self, time: float, host: Host) -> bool:
        before, self._time = self._time, time
        return time != before

    def parts(self, area: Box) -> Iterable[Part]:
        return (CustomDraw(self._draw),)

    def _draw(self, canvas: Canvas, matrix: Affine, tint: Rgba, blend: Blend) -> None:
        if not (tint[3] and matrix.determinant):
            return
        height = self._fog.size[1]
        _, across, _, down, _, shift = matrix.inverted()
        uniforms = fog_uniforms(self._fog, height, self._time, tint) | plane_uniforms(matrix)
        uniforms["uDepth"] = across / height, down / height, shift / height + 0.5
        program = fog_shader(self._fog.layers, "rects.vert")
        canvas.draw(program, uniforms, blend, self._quad, quads=True)


def _band_reach(fog: ScreenFog, height: float) -> float:
    return max(1 / height, fog.thickness / fog.layers) / 2
