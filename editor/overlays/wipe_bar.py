"""The bar between the two pictures of a wipe."""

from collections.abc import Iterator

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, draw_label, pen
from editor.viewport.tool import Handle, Overlay, PointerEvent


class WipeBar(Overlay):
    """Draws the draggable divider and the two labels while a wipe is shown."""

    id = "wipe"

    def paint(self, painter: QPainter) -> None:
        if wipe := self.viewport.wipe:
            x = wipe.at * self.viewport.width()
            for stroke in (pen(OVERLAY_DARK, 4), pen(OVERLAY_LIGHT, 2)):
                painter.setPen(stroke)
                painter.drawLine(QLineF(x, 0, x, self.viewport.height()))
            draw_label(painter, (x - 8, 28), wipe.labels[0], 1)
            draw_label(painter, (x + 8, 28), wipe.labels[1])

    def handles(self) -> Iterator[Handle]:
        if (wipe := self.viewport.wipe) is None:
            return
        width, height = self.viewport.extent
        x, cursor = wipe.at * width, Qt.CursorShape.SplitHCursor

        def drag(pointer: PointerEvent) -> None:
            wipe.at = min(max(pointer.position[0] / width, 0.02), 0.98)

        yield Handle((x, height / 2), drag, "diamond", cursor, color=OVERLAY_LIGHT.name())
        yield Handle((x, 0), drag, cursor=cursor, covers=lambda point: abs(point[0] - x) < 5)
