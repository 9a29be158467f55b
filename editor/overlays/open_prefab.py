"""Says that a prefab is being edited in place."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from editor import theme
from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen
from editor.viewport.tool import Handle, Overlay

TOP, HEIGHT, BUTTON_WIDTH = 28, 28, 64


class OpenPrefabBar(Overlay):
    """Frames the viewport, and shows the prefab's name with a button that ends the edit."""

    id = "open_prefab"

    def paint(self, painter: QPainter) -> None:
        if not (stack := self.document.open_prefabs):
            return
        role = "error" if stack[-1].trouble else "accent"
        text, bar, button = self._layout()
        painter.setPen(pen(role, 4))
        painter.drawRect(self.viewport.rect())
        painter.fillRect(bar, OVERLAY_DARK)
        painter.fillRect(button, theme.color(role))
        painter.setPen(OVERLAY_LIGHT)
        painter.drawText(bar.adjusted(0, 0, -BUTTON_WIDTH, 0), Qt.AlignmentFlag.AlignCenter, text)
        painter.setPen(OVERLAY_DARK)
        painter.drawText(button, Qt.AlignmentFlag.AlignCenter, "Done")

    def handles(self) -> Iterator[Handle]:
        if self.document.open_prefabs:
            button = self._layout()[2]
            yield Handle(
                (button.center().x(), button.center().y()),
                lambda _: None,
                cursor=Qt.CursorShape.PointingHandCursor,
                hint="Go back to the scene. A double-click outside the prefab does the same.",
                release=lambda _: self.editor.trigger("prefab.close"),
                covers=lambda point: button.contains(QPointF(*point)),
            )

    def _layout(self) -> tuple[str, QRectF, QRectF]:
        stack, metrics = self.document.open_prefabs, self.viewport.fontMetrics()
        names = " › ".join(each.file.file.name for each in stack)
        text = f"Editing {names}. Each change is saved to it."
        text = f"Not saved: {stack[-1].trouble}" if stack[-1].trouble else text
        room = self.viewport.width() - BUTTON_WIDTH - 70
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        width = metrics.horizontalAdvance(text) + 20 + BUTTON_WIDTH
        bar = QRectF((self.viewport.width() - width) // 2, TOP, width, HEIGHT)
        return text, bar, bar.adjusted(width - BUTTON_WIDTH, 0, 0, 0)
