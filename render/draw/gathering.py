"""Lets entities that draw by themselves share a draw with their neighbours in the order."""

from collections.abc import Callable
from dataclasses import dataclass

from render.canvas import Canvas
from render.geometry import Affine
from render.scene.color import Rgba
from render.scene.fields import Blend

Member = tuple[int, Affine, Rgba]
"""An entity's row, its matrix onto the canvas's grid, and its tint."""


@dataclass(frozen=True, slots=True)
class Gathered:
    """The `draw` of a `CustomDraw`. Neighbours with an equal `together` get one call of it."""

    together: Callable[[Canvas, list[Member]], None]
    row: int

    def __call__(self, canvas: Canvas, matrix: Affine, tint: Rgba, blend: Blend) -> None:
        self.together(canvas, [(self.row, matrix, tint)])
