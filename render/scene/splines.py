"""Curves that the user draws through a few points of the unit square, and ramps of colour."""

from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from render.scene.color import parse_color
from render.scene.fields import Fraction
from render.scene.shapes import Stop

MAX_POINTS = 32
Spline = Annotated[
    tuple[tuple[Fraction, Fraction], ...],
    msgspec.Meta(min_length=1, max_length=MAX_POINTS, extra={"editor": "curve"}),
]
DIAGONAL = ((0.0, 0.0), (1.0, 1.0))
LEVEL = ((0.0, 1.0), (1.0, 1.0))
_NARROWEST = 1e-9


def spline_at(points: Spline, places: ArrayLike) -> NDArray[Any]:
    """A smooth cubic that never overshoots its points, and is level beyond the outer ones."""
    x, y = np.array(sorted(points), float).T
    if len(x) == 1:
        return np.full(np.shape(places), y[0])
    widths = np.maximum(np.diff(x), _NARROWEST)
    slopes = np.diff(y) / widths
    # Inner tangents are the harmonic mean of the slopes beside them, and 0 at a peak.
    product, total = slopes[:-1] * slopes[1:], slopes[:-1] + slopes[1:]
    inner = np.divide(2 * product, total, out=np.zeros_like(total), where=product > 0)
    tangents = np.concatenate([slopes[:1], inner, slopes[-1:]])
    piece = (np.searchsorted(x, places, "right") - 1).clip(0, len(widths) - 1)
    share = ((places - x[piece]) / widths[piece]).clip(0, 1)
    start, end = (tangents[piece + side] - slopes[piece] for side in (0, 1))
    bulge = (1 - share) * (start * (1 - share) - end * share)
    return y[piece] + widths[piece] * share * (slopes[piece] + bulge)  # type: ignore[no-any-return]


def ramp_at(stops: tuple[Stop, ...], places: NDArray[Any]) -> NDArray[Any]:
    """[channel, place]: straight colour, blended evenly between the stops."""
    ordered = sorted(stops, key=lambda stop: stop.offset)
    offsets, colors = [s.offset for s in ordered], np.array([parse_color(s.color) for s in ordered])
    return np.stack([np.interp(places, offsets, channel) for channel in colors.T])
