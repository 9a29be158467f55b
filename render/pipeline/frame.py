"""What one frame is drawn for."""

from typing import NamedTuple

from render.view import View


class Frame(NamedTuple):
    """Captured as a frame begins. Everything in that frame is given this one object."""

    time: float
    delta: float
    """Seconds since the last update: 1/60, or 0 at the start and after any interruption."""
    size: tuple[int, int]
    """Of the output, in device pixels."""
    views: tuple[View, ...]
    """The enabled ones, back to front."""
