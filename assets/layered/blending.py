"""The blend modes in numpy, as blend_modes.glsl has them. Colours are straight, from 0 to 1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from render.scene.fields import Blend

Floats = NDArray[np.float32]
_TINY = 1e-6


def _hard_light(s: Floats, d: Floats) -> Floats:
    return np.where(s < 0.5, 2 * s * d, 1 - 2 * (1 - s) * (1 - d))


def _soft_light(s: Floats, d: Floats) -> Floats:
    lifted = np.where(d < 0.25, ((16 * d - 12) * d + 4) * d, np.sqrt(d))
    return d + (2 * s - 1) * np.where(s < 0.5, d * (1 - d), lifted - d)


def _divide(s: Floats, d: Floats) -> Floats:
    return np.minimum(d / np.maximum(s, _TINY), 1)


def _vivid_light(s: Floats, d: Floats) -> Floats:
    burnt = 1 - _divide(2 * s, 1 - d + 10 * _TINY)
    return np.where(s < 0.5, burnt, _divide(2 - 2 * s, d + 10 * _TINY))


def _luminosity(color: Floats) -> Floats:
    return (color @ np.array([0.3, 0.59, 0.11], np.float32))[..., None]


def _with_luminosity(color: Floats, other: Floats) -> Floats:
    wanted = _luminosity(other)
    spread = color - _luminosity(color)
    down = wanted / np.maximum(-spread.min(-1, keepdims=True), _TINY)
    up = (1 - wanted) / np.maximum(spread.max(-1, keepdims=True), _TINY)
    return np.asarray(wanted + spread * np.minimum(np.minimum(down, up), 1))


def _with_saturation(color: Floats, other: Floats) -> Floats:
    raised: Floats = color - color.min(-1, keepdims=True)
    gain = np.ptp(other, -1, keepdims=True) / np.maximum(raised.max(-1, keepdims=True), _TINY)
    return np.asarray(raised * gain)


FORMULAS: dict[Blend, Callable[[Floats, Floats], Floats]] = {
    "multiply": np.multiply,
    "multiplyOver": np.multiply,
    "screen": lambda s, d: s + d - s * d,
    "overlay": lambda s, d: _hard_light(d, s),
    "darken": np.minimum,
    "lighten": np.maximum,
    "difference": lambda s, d: np.abs(s - d),
    "exclusion": lambda s, d: s + d - 2 * s * d,
    "hardLight": _hard_light,
    "softLight": _soft_light,
    "colorDodge": lambda s, d: _divide(1 - s, d),
    "colorBurn": lambda s, d: 1 - _divide(s, 1 - d),
    "hue": lambda s, d: _with_luminosity(_with_saturation(s, d), d),
    "saturation": lambda s, d: _with_luminosity(_with_saturation(d, s), d),
    "color": _with_luminosity,
    "luminosity": lambda s, d: _with_luminosity(d, s),
    "linearDodge": lambda s, d: np.minimum(s + d, 1),
    "linearBurn": lambda s, d: np.maximum(s + d - 1, 0),
    "linearLight": lambda s, d: np.clip(d + 2 * s - 1, 0, 1),
    "vividLight": _vivid_light,
    "pinLight": lambda s, d: np.clip(d, 2 * s - 1, 2 * s),
    "hardMix": lambda s, d: (s + d + (d - 0.5) * 1e-3 > 1).astype(np.float32),
    "subtract": lambda s, d: np.maximum(d - s, 0),
    "divide": _divide,
    "darkerColor": lambda s, d: np.where(_luminosity(s) < _luminosity(d), s, d),
    "lighterColor": lambda s, d: np.where(_luminosity(s) > _luminosity(d), s, d),
}
"""Each takes the source, and then what is below."""
