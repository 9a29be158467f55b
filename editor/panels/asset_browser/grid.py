"""The grid of thumbnails."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QListView, QStyledItemDelegate, QStyleOptionViewItem

from editor import theme
from editor.drops import ASSET_MIME, asset_mime
from editor.panels.asset_browser.listing import AssetItem
from editor.panels.asset_browser.thumbnails import AssetThumbnails
from editor.viewport import Viewport
from editor.widgets.icons import paint_icon
from editor.widgets.row_list import Index, paint_empty

CELL = QSize(66, 88)
PICTURE = 54
_ICONS = {
    "model": "cube-scan",
    "folder": "folder", "image": "image-outline", "sheet": "file-code-outline",
    "frame": "image-outline", "font": "format-font", "lut": "palette-swatch-outline",
    "scene": "movie-open-outline", "video": "filmstrip", "sound": "volume-high",
}  # fmt: skip
_WORD_START = re.compile(r"(?<=[a-z])[A-Z0-9]|(?<=[-_ ./])[^-_ ./]")
_ROOT = QModelIndex()


class AssetGrid(QListView):
    """A wrapping grid of thumbnails, from which files and frames can be dragged."""

    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self.items: list[AssetItem] = []
        self.empty_text = ""
        self.thumbnails = AssetThumbnails(self, viewport)
        self.thumbnails.arrived.connect(self.viewport().update)
        self._model = _Items(self)
        self.setModel(self._model)
        self.setItemDelegate(_Tile(self))
        self.setAccessibleName("Assets")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)

    def show_items(self, items: list[AssetItem], empty_text: str) -> None:
        self.empty_text = "" if items else empty_text
        if items != self.items:
            self._model.beginResetModel()
            self.items = items
            self._model.endResetModel()
        self.viewport().update()

    def chosen(self) -> list[AssetItem]:
        return [self.items[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.empty_text:
            paint_empty(self, self.empty_text)


class _Items(QAbstractListModel):
    def __init__(self, grid: AssetGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._grid.items)

    def data(self, index: Index, role: int = 0) -> Any:
        item = self._grid.items[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            lines = item.name, self._grid.thumbnails.of(item).detail, str(item.file.parent)
            return theme.plain_tip("\n".join(filter(None, lines)))
        return item.name if role == Qt.ItemDataRole.DisplayRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        movable = index.isValid() and self._grid.items[index.row()].kind != "folder"
        return super().flags(index) | (Qt.ItemFlag.ItemIsDragEnabled if movable else Qt.ItemFlag(0))

    def mimeTypes(self) -> list[str]:
        return [ASSET_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        items = [self._grid.items[index.row()] for index in indexes]
        return asset_mime(replace(item.dragged, prefab=item.is_prefab) for item in items)


class _Tile(QStyledItemDelegate):
    def __init__(self, grid: AssetGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        area: QRect = option.rect  # type: ignore[attr-defined]
        item = self._grid.items[index.row()]
        image = self._grid.thumbnails.of(item).image
        frame = QRect(area.center().x() - PICTURE // 2 + 1, area.top() + 5, PICTURE, PICTURE)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if self._grid.selectionModel().isSelected(index):
            painter.setBrush(theme.color("selection"))
            painter.drawRoundedRect(area.adjusted(1, 1, -1, -1), 4, 4)
        if image is None:
            icon = theme.icon(f"mdi6.{_ICONS[item.kind]}", "muted")
            icon.paint(painter, frame.adjusted(8, 8, -8, -8))
        else:
            painter.setBrush(theme.color("disabled", 0.55))
            painter.drawRoundedRect(frame, 3, 3)
            size = image.size().scaled(PICTURE - 4, PICTURE - 4, Qt.AspectRatioMode.KeepAspectRatio)
            target = QRect(frame.topLeft(), size.expandedTo(QSize(1, 1)))
            target.moveCenter(frame.center())
            # Pixel art stays crisp when it is enlarged.
            painter.setRenderHint(
                QPainter.RenderHint.SmoothPixmapTransform, image.width() > size.width()
            )
            painter.drawImage(target, image)
            if item.kind == "sheet":
                corner = QRect(frame.right() - 16, frame.bottom() - 16, 16, 16)
                painter.fillRect(corner, theme.color("panel"))
                paint_icon(painter, corner.left(), corner, "mdi6.view-grid", "accent")
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        painter.setPen(theme.color("text"))
        label = area.adjusted(1, PICTURE + 6, -1, 0)
        text = two_lines(item.title or item.name, painter.fontMetrics(), label.width())
        painter.drawText(label, Qt.AlignmentFlag.AlignHCenter, text)
        painter.restore()


def two_lines(title: str, metrics: QFontMetrics, width: int) -> str:
    """A long name breaks between words. Its start and its end, which tell files apart, stay."""
    if metrics.horizontalAdvance(title) <= width:
        return title
    starts = [found.start() for found in _WORD_START.finditer(title)] or [len(title) // 2]
    fitting = [start for start in starts if metrics.horizontalAdvance(title[:start]) <= width]
    at = fitting[-1] if fitting else starts[0]
    first = metrics.elidedText(title[:at], Qt.TextElideMode.ElideRight, width)
    return f"{first}\n{metrics.elidedText(title[at:], Qt.TextElideMode.ElideLeft, width)}"
