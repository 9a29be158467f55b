"""Drifting bands of mist, on the screen or in a box."""

import math
from collections.abc import Iterable
from functools import cache
from typing import Any

from render.art.drawable import CustomDraw, Drawable, Host, Part
from render.art.resources import Resources
from render.canvas import WHITE, Canvas, ShaderSource, source
from render.draw.batching import plane_uniforms, rect_instances
from render.geometry import Affine, Box
from render.gpu import Buffer
from render.lighting.wisps import BILLOW, wisp_uniforms
from render.scene.color import Rgba, parse_color
from render.scene.fields import NEGLIGIBLE, Blend
from render.scene.lighting import Fog, ScreenFog


def drifts(fog: ScreenFog) -> bool:
    return bool(fog.density and fog.speed and (fog.amp or fog.wisps))


def screen_fog(
    fog: ScreenFog, to_grid: Affine, height: float, time: float
) -> tuple[ShaderSource, dict[str, Any]]:
    """The shader and its uniforms, for a stage of this height and its matrix."""
    program = _shader(fog.layers, bool(fog.wisps), "fill.vert").defining("ON_SCREEN")
    return program, _uniforms(fog, to_grid.inverted(), height, time, WHITE)


@cache
def _shader(bands: int, wisps: bool, vertex: str) -> ShaderSource:
    fragment = source("light/fog.frag").replace("BANDS", str(bands))
    return ShaderSource(source(vertex), fragment, ("WISPS",) * wisps)


def _uniforms(
    fog: ScreenFog, to_fog: Affine, height: float, time: float, tint: Rgba
) -> dict[str, Any]:
    """`to_fog` leads from the grid to pixels in which the region's top is y = 0."""
    *color, opacity = parse_color(fog.color)
    peak = fog.density * opacity * tint[3] / fog.layers
    bands: list[float] = []
    for index in range(fog.layers):
        centre = (index + 0.5) / fog.layers + fog.amp * math.sin(fog.speed * time + 2.39996 * index)
        thinning = 0.85 * fog.ground * (1 - min(max(centre, 0), 1))
        bands += centre, peak * (1 - thinning)
    return {
        "uDepth": tuple(each / height for each in to_fog[1::2]),
        "uBands": tuple(bands),
        "uBandSlope": 1 / _band_reach(fog, height),
        "uColor": tuple(own * by / tint[3] for own, by in zip(color, tint, strict=False)),
    } | (wisp_uniforms(fog, to_fog, time) if fog.wisps else {})


def fog_pipe(fog: Fog, resources: Resources) -> Drawable | None:
    return FogBank(fog) if fog.density and min(fog.size) > NEGLIGIBLE else None


class FogBank(Drawable):
    """The bands fade out by themselves, so they may reach above and below the box."""

    pickable = False

    def __init__(self, fog: Fog) -> None:
        self._fog, self._time, self.timed = fog, 0.0, drifts(fog)
        width, height = fog.size
        reach = height * (0.5 - 0.5 / fog.layers + fog.amp + _band_reach(fog, height))
        reach += height * BILLOW * bool(fog.wisps)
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
        fog, (width, height) = self._fog, self._fog.size
        to_fog = matrix.inverted().shifted(0, height / 2)
        uniforms = _uniforms(fog, to_fog, height, self._time, tint) | plane_uniforms(matrix)
        if fog.wisps:
            fading = max(width / 2 / max(fog.wisps * fog.wisp_size, NEGLIGIBLE), 1)
            uniforms["uAcross"] = *(2 * each / width for each in to_fog[::2]), fading
        program = _shader(fog.layers, bool(fog.wisps), "rects.vert")
        canvas.draw(program, uniforms, blend, self._quad, quads=True)


def _band_reach(fog: ScreenFog, height: float) -> float:
    return max(1 / height, fog.thickness / fog.layers) / 2
