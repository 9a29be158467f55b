"""Blend modes on premultiplied colour."""

from render.gpu.data import Factors
from render.scene.fields import BLENDS, Blend

FACTORS: dict[Blend, Factors | None] = {
    "alpha": ("1", "1-srcAlpha", "1", "1-srcAlpha"),
    "add": ("1", "1", "1", "1"),
    "multiply": ("dst", "1-srcAlpha", "0", "1"),
    "screen": ("1", "1-src", "1", "1-srcAlpha"),
    "erase": ("0", "1-srcAlpha", "0", "1-srcAlpha"),
    "none": None,
}
"""The modes of the form `C + T·below`, which the GPU's own blending does."""

COVERAGE: dict[Blend, Factors | None] = FACTORS | {"add": ("1", "1", "0", "1")}
"""For `alpha` and `add` alone: alpha is then 1 - T, so one picture holds both C and T."""

TRANSMITTANCE: dict[Blend, Factors | None] = {
    "alpha": ("0", "1-srcAlpha", "0", "1-srcAlpha"),
    "add": ("0", "1", "0", "1"),
    "multiply": ("dst", "1-srcAlpha", "0", "1"),
    "screen": ("0", "1-src", "0", "1-srcAlpha"),
    "erase": ("0", "1-srcAlpha", "0", "1-srcAlpha"),
    "none": ("0", "0", "0", "0"),
}
"""Multiplies the target by a draw's T alone."""

BACKDROP_BLENDS = frozenset(BLENDS) - FACTORS.keys()
