"""One tileset, on which a drag picks a stamp."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from editor import theme
from editor.context import Editor
from editor.tools.tile_brush import TileBrush, tile_image
from editor.viewport.painting import pen
from editor.viewport.trackpad import pinch_of
from render.geometry import Rect
from render.scene import Tileset
from render.scene.tiles import TILE_ID, Cells

_SLOT, _SLOTS = 52, 4
"""A collection of separate images is shown in rows of so many squares of this size."""
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class TilesetView(QWidget):
    """Shows one tileset. Dragging over tiles makes them the brush's stamp."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._brush: TileBrush = editor.service(TileBrush)
        self._tileset = Tileset()
        self._image: QImage | None = None
        self.values: Cells = np.zeros((0, 0), np.uint32)
        """[row, column]: the cell value that each place stands for, or 0."""
        self.zoom = 1.0
        self._pressed = 0, 0
        self.setAccessibleName("Tiles")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._brush.changed.connect(self.update)

    def show_tileset(self, tileset: Tileset | None) -> None:
        self._tileset = tileset = tileset or Tileset()
        self._image = tile_image(self._editor.document, tileset)
        if self._image:
            sides = self._image.width(), self._image.height()
            columns, rows = (
                max((side - tileset.margin + tileset.spacing) // (tile + tileset.spacing), 1)
                for side, tile in zip(sides, tileset.tile_size, strict=True)
            )
            columns = min(tileset.columns or columns, sides[0])
            values = np.arange(rows * columns).reshape(rows, columns) + tileset.first_id
        else:
            own = [tile.id + tileset.first_id for tile in tileset.tiles if tile.image]
            values = np.reshape(own + [0] * (-len(own) % _SLOTS), (-1, _SLOTS))
        self.values = values.clip(0, TILE_ID).astype(np.uint32)
        self._resize()

    def place(self, column: int, row: int) -> QRectF:
        tileset = self._tileset
        width, height = tileset.tile_size if self._image else (_SLOT, _SLOT)
        margin, gap = (tileset.margin, tileset.spacing) if self._image else (2, 2)
        edges = margin + column * (width + gap), margin + row * (height + gap), width, height
        return QRectF(*(edge * self.zoom for edge in edges))

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(event.rect())
        with QPainter(self) as painter:
            if self._image:
                size = self._image.size().toSizeF() * self.zoom
                painter.drawImage(QRectF(QPointF(), size), self._image)
            if not self.values.size:
                return
            (x0, y0), (x1, y1) = self._cell(area.topLeft()), self._cell(area.bottomRight())
            seen = self.values[y0 : y1 + 1, x0 : x1 + 1]
            for row, column in [] if self._image else np.argwhere(seen).tolist():
                self._paint_image(painter, column + x0, row + y0)
            painter.setPen(pen("accent"))
            painter.setBrush(theme.color("accent", 0.45))
            chosen = np.isin(seen, self._brush.stamp & np.uint32(TILE_ID)) & (seen > 0)
            for row, column in np.argwhere(chosen).tolist():
                painter.drawRect(self.place(column + x0, row + y0).adjusted(0, 0, -1, -1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.values.size:
            self._pressed = self._cell(event.position())
            self._choose(self._pressed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.values.size:
            self._choose(self._cell(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := _ARROWS.get(Qt.Key(event.key()))) and self.values.size:
            self._pressed = self._cell(self.place(*np.add(self._pressed, way).tolist()).center())
            self._choose(self._pressed)
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._zoom_by(2 ** (event.angleDelta().y() / 240))
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if pinch := pinch_of(event):
            self._zoom_by(pinch[0])
        return pinch is not None or super().event(event)

    def _zoom_by(self, factor: float) -> None:
        self.zoom = min(max(self.zoom * factor, 1 / 8), 8)
        self._resize()

    def _paint_image(self, painter: QPainter, column: int, row: int) -> None:
        number = int(self.values[row, column]) - self._tileset.first_id
        if image := tile_image(self._editor.document, self._tileset, number):
            place = self.place(column, row)
            size = image.size().toSizeF().scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio)
            fitted = QRectF(QPointF(), size)
            fitted.moveCenter(place.center())
            painter.drawImage(fitted, image)

    def _cell(self, point: QPointF) -> tuple[int, int]:
        """The column and row of the tile nearest to a point of the widget."""
        first, (rows, columns) = self.place(0, 0).topLeft(), self.values.shape
        step, way = self.place(1, 1).topLeft() - first, point - first
        column, row = math.floor(way.x() / step.x()), math.floor(way.y() / step.y())
        return min(max(column, 0), columns - 1), min(max(row, 0), rows - 1)

    def _choose(self, last: tuple[int, int]) -> None:
        first, second = (Rect(x, y, x + 1, y + 1) for x, y in (self._pressed, last))
        x0, y0, x1, y1 = first.union(second)
        if (stamp := self.values[y0:y1, x0:x1]).any():
            self._brush.choose(stamp.copy())
            self._editor.viewport.set_tool("tiles")

    def _resize(self) -> None:
        rows, columns = self.values.shape
        corner = self.place(columns, rows)
        self.setFixedSize(*(int(min(edge, 2**23)) + 1 for edge in (corner.left(), corner.top())))
        self.update()
