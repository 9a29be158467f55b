"""What an empty scene says."""

from PySide6.QtGui import QPainter

from editor.viewport.painting import draw_label
from editor.viewport.tool import Overlay


class EmptyHint(Overlay):
    """Says how to add something while the scene has no entities."""

    id = "empty"

    def paint(self, painter: QPainter) -> None:
        if not len(self.document.world):
            middle = self.viewport.width() / 2, self.viewport.height() / 2 - 10
            draw_label(painter, middle, "Drop images here, or use the Add menu", 0.5)
