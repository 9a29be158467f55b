"""Markers: places for the game, which only the editor shows."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker

from editor.viewport.painting import draw_label, pen, polygon, qt_rect, qt_transform
from editor.viewport.picking import marker_box
from editor.viewport.tool import Overlay, Point
from render.ecs.rows import NO_ROWS, Rows
from render.geometry import Box

COLOR = QColor(200, 140, 255)
MAX_DRAWN, MAX_LABELLED = 1000, 60
PIN = 6
_FEW = 3
"""So many are drawn sooner than they are measured."""


class MarkersOverlay(Overlay):
    """Draws each marker's outline and label, and picks markers by their outline."""

    id, title, icon = "markers", "Markers", "mdi6.map-marker-outline"

    def paint(self, painter: QPainter) -> None:
        world, rows = self.document.world, self._near(Box(0, 0, *self.viewport.extent))
        for row in rows[:MAX_DRAWN].tolist():
            marker, outline = world.component(row, "marker"), self._outline(row)
            painter.setPen(pen(COLOR, 1.5))
            painter.setBrush(COLOR if marker.kind == "point" else Qt.BrushStyle.NoBrush)
            painter.drawPath(outline)
            label = world.authored["name"][row] or marker.type
            if label and len(rows) <= MAX_LABELLED:
                bounds = outline.boundingRect()
                draw_label(painter, (bounds.center().x(), bounds.top() - 23), label[:40], 0.5)

    def pick(self, position: Point) -> str | None:
        """By the outline, so that an area does not hide the art within it."""
        stroker = QPainterPathStroker()
        stroker.setWidth(2 * PIN)
        for row in self._near(Box(*position, *position))[::-1].tolist():
            if stroker.createStroke(self._outline(row)).contains(QPointF(*position)):
                return str(self.document.world.ids[row])
        return None

    def _near(self, area: Box) -> Rows:
        store, picker = self.document.world.stores.get("marker"), self.viewport.picker
        if store is None:
            return NO_ROWS
        if len(rows := store.rows()) <= _FEW:
            return picker.shown(rows)
        return picker.reaching(area.grown(2 * PIN), rows)[0]

    def _outline(self, row: int) -> QPainterPath:
        marker, matrix = (
            self.document.world.component(row, "marker"),
            self.viewport.entity_matrix(row),
        )
        path = QPainterPath()
        if marker.kind in ("rect", "ellipse"):
            (path.addRect if marker.kind == "rect" else path.addEllipse)(
                qt_rect(marker_box(marker))
            )
        elif marker.kind != "point" and marker.points:
            path.addPolygon(polygon(marker.points))
            if marker.kind == "polygon":
                path.closeSubpath()
        else:
            path.addEllipse(QPointF(matrix.tx, matrix.ty), PIN - 1, PIN - 1)
            return path
        return qt_transform(matrix).map(path)
