"""The shapes of the way from one key to the next. Each maps 0 to 0 and 1 to 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from render.scene.animation import Bezier, Ease

_OVERSHOOT = 1.70158
"""`back` passes its goal by a tenth."""
_BITS = 24
"""Of a Bézier's parameter."""
_FEW = 32


def _bounce(k: Any) -> Any:
    """A fall and three rebounds, each a quarter as high as the one before."""
    x = 2.75 * k
    arc = np.searchsorted((1, 2, 2.5), x, "right")
    return (x - np.take((0, 1.5, 2.25, 2.625), arc)) ** 2 + 1 - 0.25**arc


EASES: dict[Ease, Callable[[Any], Any]] = {
    "linear": lambda k: k,
    "step": np.floor,
    "easeIn": lambda k: k * k,
    "easeOut": lambda k: k * (2 - k),
    "easeInOut": lambda k: np.where(k < 0.5, 2 * k * k, 1 - 2 * (1 - k) ** 2),
    "sine": lambda k: (1 - np.cos(np.pi * k)) / 2,
    "back": lambda k: 1 + (k - 1) ** 2 * ((_OVERSHOOT + 1) * (k - 1) + _OVERSHOOT),
    "bounce": _bounce,
    "elastic": lambda k: 1 - np.exp2(-10 * k) * np.cos(k * 20 * np.pi / 3) * (k < 1),
}

AS_BEZIER: dict[Ease, Bezier] = {
    "linear": (1 / 3, 1 / 3, 2 / 3, 2 / 3),
    "easeIn": (1 / 3, 0, 2 / 3, 1 / 3),
    "easeOut": (1 / 3, 2 / 3, 2 / 3, 1),
    "easeInOut": (0.48, 0.04, 0.52, 0.96),
    "sine": (0.3642, 0, 0.6358, 1),
    "back": (1 / 3, (_OVERSHOOT + 3) / 3, 2 / 3, 1),
}
"""The same shape, or for `easeInOut` and `sine` a close one. The others are no single curve."""


def bezier(k: Any, handles: Any) -> Any:
    """`handles` has x1, y1, x2 and y2 for each k. A search holds where the curve is upright."""
    x1, y1, x2, y2 = handles.T
    # For a few keys numpy's calls cost more than its work, so each round tries many places.
    bits = 6 if len(k) <= _FEW else 1
    cuts, u = np.arange(1, 2**bits)[:, None], np.zeros(len(k))
    for found in range(bits, _BITS + 1, bits):
        step = 0.5**found
        u += step * (_cubic(u + step * cuts, x1, x2) <= k).sum(axis=0)
    u += 0.5 ** (_BITS + 1)
    return np.where((k > 0) & (k < 1), _cubic(u, y1, y2), k)


def _cubic(u: Any, first: Any, second: Any) -> Any:
    rest = 1 - u
    return u * (3 * rest * (rest * first + u * second) + u * u)
