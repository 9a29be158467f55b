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
from render.scene import ColorTable, GradientMap, Lut, Problem, Stop
from render.scene.filters import Curves
from render.scene.splines import Spline, ramp_at, spline_at

_RAMP = 1024
_ENTRIES = 4 * 255 + 1
"""In a table of curves: every byte has an entry of its own."""
_CURVE_ROW = 256
"""Long curves are wrapped into rows of this length, to fit any GPU."""


@recipe(GradientMap)
def _gradient_map(settings: GradientMap, plan: FilterPlan, source: Step) -> Step:
    ramp, gain = _ramp(tuple(settings.stops))
    uniforms = {"uRamp": Sampled(ramp, smooth=True), "uAmount": settings.amount}
    return plan.per_pixel(step_code("gradient_map", RAMP=_RAMP), uniforms, {"source": source}, gain)


@recipe(Curves)
def _curves(settings: Curves, plan: FilterPlan, source: Step) -> Step:
    table, gain = _curve_table(settings.all, settings.red, settings.green, settings.blue)
    uniforms = {"uTable": Sampled(table, smooth=False), "uAmount": settings.amount}
    return plan.per_pixel(step_code("curves", ENTRIES=_ENTRIES), uniforms, {"source": source}, gain)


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
    ramp = ramp_at(stops, np.linspace(0, 1, _RAMP)).T.copy()
    return Texture.of(np.rint(ramp * 255).astype(np.uint8)[None]), _steepness(ramp)


@lru_cache(maxsize=16)
def _curve_table(shared: Spline, *channels: Spline) -> tuple[Texture, float]:
    table = np.ones((_ENTRIES, 4), np.float32)
    for index, own in enumerate(channels):
        table[:, index] = spline_at(shared, spline_at(own, np.linspace(0, 1, _ENTRIES)))
    return Texture.of(table[None]), _steepness(table)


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
