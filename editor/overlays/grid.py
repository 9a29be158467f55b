"""The snapping grid, in the space of the current layer."""

import math

from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter

from editor.viewport.painting import pen
from editor.viewport.tool import Overlay
from render.geometry import Box

MIN_GAP = 8


class GridOverlay(Overlay):
    """Draws the snapping grid, leaving out lines that would be too close on the screen."""

    id, title, icon, shortcut = "grid", "Grid", "mdi6.grid", "Ctrl+'"
    shown_at_start = False

    def paint(self, painter: QPainter) -> None:
        viewport = self.viewport
        matrix = viewport.layer_matrix(self.document.current_layer)
        step = viewport.options.grid
        step *= 2 ** max(math.ceil(math.log2(MIN_GAP / (step * min(matrix.stretch)))), 0)
        x0, y0, x1, y1 = matrix.inverted().box(Box(0, 0, *viewport.extent))
        ends = [((x, y0), (x, y1)) for x in multiples(step, x0, x1)]
        ends += [((x0, y), (x1, y)) for y in multiples(step, y0, y1)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(pen(QColor(128, 132, 142, 110)))
        painter.drawLines([QLineF(*matrix.point(*a), *matrix.point(*b)) for a, b in ends])


def multiples(step: float, low: float, high: float) -> list[float]:
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
