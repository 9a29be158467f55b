"""Filters that look colours up in a table."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.filters.glsl import step_code
from render.filters.plan import FilterPlan
from render.filters.recipes import recipe
from render.filters.steps import Step
from render.filters.textures import derived
from render.gpu import Sampled, Texture
from render.scene import ColorTable, GradientMap, Lut, Problem, Stop, parse_color

_RAMP = 1024
_CURVE_ROW = 256
"""Long curves are wrapped into rows of this length, to fit any GPU."""


@recipe(GradientMap)
def _gradient_map(settings: GradientMap, plan: FilterPlan, source: Step) -> Step:
    ramp, gain = _ramp(tuple(settings.stops))
    uniforms = {"uRamp": Sampled(ramp, smooth=True), "uAmount": settings.amount}
    return plan.per_pixel(step_code("gradient_map", RAMP=_RAMP), uniforms, {"source": source}, gain)


@recipe(Lut)
def _lut(settings: Lut, plan: FilterPlan, source: Step) -> Step:
    if not settings.file:
        plan.report(Problem("it has no table yet", warning=True))
        return source
    table = plan.files(settings.file).lut(settings.file)
    uniforms, gain = derived(table, _table_uniforms)
    code = step_code(
        "lut",
        CURVES=int(table.curves is not None),
        CUBE=int(table.cube is not None),
        ROW=_CURVE_ROW,
    )
    return plan.per_pixel(code, uniforms | {"uAmount": settings.amount}, {"source": source}, gain)


@lru_cache(maxsize=16)
def _ramp(stops: tuple[Stop, ...]) -> tuple[Texture, float]:
    ordered = sorted(stops, key=lambda stop: stop.offset)
    offsets, colors = [s.offset for s in ordered], np.array([parse_color(s.color) for s in ordered])
    ramp = np.stack([np.interp(np.linspace(0, 1, _RAMP), offsets, part) for part in colors.T], -1)
    return Texture.of(np.rint(ramp * 255).astype(np.uint8)[None]), _steepness(ramp)


def _table_uniforms(table: ColorTable) -> tuple[dict[str, Any], float]:
    uniforms: dict[str, Any] = {}
    gain = 1.0
    for name, values, (low, high) in (
        ("uCurves", table.curves, table.curves_domain),
        ("uCube", table.cube, table.cube_domain),
    ):
        if values is None:
            continue
        pixels = np.concatenate([values, values[..., :1]], axis=-1, dtype=np.float32)
        if pixels.ndim == 2:
            pixels = np.pad(pixels, ((0, -len(pixels) % _CURVE_ROW), (0, 0)))
            pixels = pixels.reshape(-1, _CURVE_ROW, 4)
        uniforms |= {
            name: Sampled(Texture.of(pixels), smooth=pixels.ndim == 4),
            f"{name}Size": float(len(values)),
            f"{name}Low": tuple(low),
            f"{name}High": tuple(high),
        }
        gain *= _steepness(values) / float(np.subtract(high, low).min())
    return uniforms, gain


def _steepness(table: NDArray[Any]) -> float:
    steps = (np.abs(np.diff(table, axis=axis)).max() for axis in range(table.ndim - 1))
    return float(max(steps)) * (len(table) - 1)
