"""Filters that recolour each pixel by a formula, or blend two."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.art.drawable import Material
from render.canvas.blending import BACKDROP_BLENDS
from render.filters.glsl import step_code
from render.filters.plan import FilterPlan
from render.filters.recipes import RECIPES, one_shader, recipe
from render.filters.steps import Step
from render.scene import ColorMatrix, Filter, Haze, Mix
from render.scene.filters import MIX_INPUT, Levels

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_PRESETS: dict[str, tuple[Any, Any]] = {
    "none": (np.eye(3), 0),
    "grayscale": ([_LUMA] * 3, 0),
    "sepia": ([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]], 0),
    "invert": (-np.eye(3), 1),
    "night": (np.diag([0.45, 0.55, 0.85]) @ (0.4 * np.eye(3) + 0.6 * _LUMA), (0, 0.01, 0.04)),
    "warm": (np.diag([1.08, 1.0, 0.86]), (0.02, 0.01, 0)),
    "cool": (np.diag([0.88, 0.98, 1.08]), (0, 0.01, 0.02)),
}
_HUE_TURN = np.array([[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]])
"""The sine's share of `hueRotate` in W3C Filter Effects."""

RECIPES[Haze] = one_shader(step_code("haze"), gain=1)
RECIPES[Levels] = one_shader(step_code("levels"))


@lru_cache(maxsize=256)
def combined_matrix(settings: ColorMatrix) -> tuple[float, ...]:
    """The matrix with the preset and the adjustments folded in, in the form of its own field."""
    matrix = np.vstack([np.reshape(settings.matrix, (4, 5)), [0, 0, 0, 0, 255]])
    grey, turn, contrast = np.array([_LUMA] * 3), math.radians(settings.hue), settings.contrast
    color = np.eye(3) - grey
    for weights, offset in (
        _PRESETS[settings.preset],
        (grey + math.cos(turn) * color + math.sin(turn) * _HUE_TURN, 0),
        (grey + settings.saturation * color, 0),
        (np.eye(3) * contrast, (1 - contrast) / 2 + settings.brightness),
    ):
        matrix = _recolouring(weights, offset) @ matrix
    return tuple(matrix[:4].round(9).ravel().tolist())


def inline_material(filters: tuple[Filter, ...]) -> Material | None:
    """For a chain that one quad can apply while it is drawn."""
    if len(filters) == 1 and isinstance(filters[0], ColorMatrix):
        return _material(filters[0])
    return None


@recipe(ColorMatrix)
def _color_matrix(settings: ColorMatrix, plan: FilterPlan, source: Step) -> Step:
    uniforms, gain, fills = _matrix_facts(settings)
    code = step_code("color_matrix")
    return plan.per_pixel(
        within_frame(code, ("source",)) if fills else code,
        uniforms,
        {"source": source},
        gain,
        fills,
    )


@recipe(Mix)
def _mix(settings: Mix, plan: FilterPlan, source: Step) -> Step:
    if MIX_INPUT not in plan.inputs:
        return source
    mode = settings.mode
    formula = f"{mode}Mode(over, below)"
    if mode in BACKDROP_BLENDS:
        formula = f"composite(over, below, blend_{mode}(straight(over), straight(below)))"
    reads = {"source": source, "second": plan.inputs[MIX_INPUT]}
    gain = math.inf if mode in BACKDROP_BLENDS else 2
    return plan.per_pixel(
        step_code("mix", BLENDED=formula), {"uAmount": settings.amount}, reads, gain
    )


@lru_cache(maxsize=64)
def within_frame(code: str, reads: tuple[str, ...]) -> str:
    """For code that may turn clear pixels visible: outside the frame they stay clear."""
    clear = " && ".join(f"{name}() == vec4(0.0)" for name in reads)
    return code.replace("vec4 apply()", "vec4 unframed()") + step_code("framed", CLEAR=clear)


def _recolouring(weights: Any, offset: Any) -> NDArray[np.float64]:
    matrix = np.eye(5)
    matrix[:3, :3], matrix[:3, 4] = weights, offset
    return matrix


@lru_cache(maxsize=256)
def _matrix_facts(settings: ColorMatrix) -> tuple[dict[str, Any], float, bool]:
    """Its uniforms, its gain, and whether it makes clear pixels visible."""
    matrix = np.reshape(combined_matrix(settings), (4, 5))
    uniforms = {
        "uWeights": tuple(matrix[:, :4].T.ravel().tolist()),
        "uOffset": tuple((matrix[:, 4] / 255).tolist()),
    }
    return uniforms, float(np.abs(matrix[:, :4]).sum(axis=1).max()), bool(matrix[3, 4] > 0)


@lru_cache(maxsize=1024)
def _material(settings: ColorMatrix) -> Material | None:
    uniforms, _, fills = _matrix_facts(settings)
    if fills or settings.resolution is not None:
        return None
    return Material(step_code("inline").replace("STEP", step_code("color_matrix")), uniforms)
