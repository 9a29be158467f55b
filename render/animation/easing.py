"""The shapes of the way from one key to the next. Each maps 0 to 0 and 1 to 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

from render.scene import Ease

_OVERSHOOT = 1.70158
"""`back` passes its goal by a tenth."""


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
