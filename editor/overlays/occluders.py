"""The edges that block light."""

from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter

from editor.viewport.painting import draw_label, pen
from editor.viewport.tool import Overlay
from editor.viewport.widget import Viewport
from render.geometry import Box
from render.scene import Layer

COLOR = QColor(255, 96, 80)
MAX_DRAWN = 10_000


class OccludersOverlay(Overlay):
    """Draws the edges that cast shadows in the visible layers."""

    id, title, icon = "occluders", "Occluders", "mdi6.box-shadow"
    shown_at_start = False

    def paint(self, painter: QPainter) -> None:
        shown = (layer for layer in self.document.world.layers if layer.visible)
        planes = {(layer.space, layer.parallax): layer for layer in shown}
        painter.setPen(pen(COLOR, 1.5))
        area = Box(0, 0, *self.viewport.extent)
        complete = [paint_edges(painter, self.viewport, layer, area) for layer in planes.values()]
        if not all(complete):
            draw_label(painter, (28, area.y1 - 28), "Zoom in to see all occluders")


def paint_edges(
    painter: QPainter, viewport: Viewport, layer: Layer, area: Box, row: int | None = None
) -> bool:
    """Draw the edges that block a layer's lights, or only those of one entity.

    Returns False if there were too many to draw them all.
    """
    matrix = viewport.layer_matrix(layer.id)
    with viewport.drawing() as engine:
        if engine is None or area.empty:
            return True
        in_layer = matrix.inverted().box(area)
        edges = matrix.points(engine.renderer.occluder_edges(engine.world, layer, in_layer, row))
    near = (edges.min(axis=1) <= area[2:]) & (edges.max(axis=1) >= area[:2])
    lines = edges[near.all(axis=1)].reshape(-1, 4)
    if len(lines):
        painter.drawLines([QLineF(*line) for line in lines[:MAX_DRAWN].tolist()])
    return len(lines) <= MAX_DRAWN
