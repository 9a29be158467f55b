"""Small pictures of entities, for their rows."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QObject, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from editor import theme
from editor.context import Editor
from editor.panels.asset_browser.listing import AssetItem, stamp_of
from editor.panels.asset_browser.thumbnails import AssetThumbnails
from editor.widgets.pickers import cell_starts
from render.draw.pipes.shape import ShapePicture
from render.scene import AssetError, AssetPending, Shape, Sprite
from render.scene.sources import SheetFrame
from render.scene.sprites import is_sheet

SIDE = 20
_MAX_POINTS = 500
"""A shape with more keeps its icon."""
_MAX_KEPT = 2000


class RowThumbnails(QObject):
    """Paints an entity's art, which is read on the asset browser's thread."""

    def __init__(self, parent: QObject, editor: Editor) -> None:
        super().__init__(parent)
        self._editor = editor
        self.files = AssetThumbnails(self, editor.viewport)
        self._items: dict[object, AssetItem | None] = {}
        editor.assets_changed.connect(self._forget)
        editor.document_changed.connect(self._forget)

    def paint(self, painter: QPainter, area: QRect, row: int) -> bool:
        """Returns False if the entity has no picture, or not yet."""
        if (image := self.image_of(row)) is None:
            return False
        size = QSizeF(image.size()).scaled(SIDE - 2, SIDE - 2, Qt.AspectRatioMode.KeepAspectRatio)
        target = QRectF(0, 0, max(size.width(), 2), max(size.height(), 2))
        target.moveCenter(QRectF(area).center())
        painter.fillRect(area, theme.color("disabled", 0.8))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.width() > SIDE)
        painter.drawImage(target, image)
        return True

    def image_of(self, row: int) -> QImage | None:
        instance, sprite, mesh, shape = (
            self._editor.document.world.authored_component(row, name)
            for name in ("instance", "sprite", "mesh", "shape")
        )
        if instance or (mesh and mesh.image):
            sprite = Sprite(instance.scene if instance else mesh.image)
        if sprite is None:
            simple = shape and len(shape.points) + len(shape.path) <= _MAX_POINTS
            return _shape_image(shape) if simple else None
        key = sprite.image, sprite.frame, sprite.grid, sprite.region
        if key not in self._items:
            if len(self._items) > _MAX_KEPT:
                self._forget()
            self._items[key] = None
            with suppress(AssetError, AssetPending):
                self._items[key] = self._item(sprite)
        return self.files.of(item).image if (item := self._items[key]) else None

    def _item(self, sprite: Sprite) -> AssetItem | None:
        assets, grid = self._editor.document.assets, sprite.grid
        file, region = assets.resolve(sprite.image), sprite.region
        if file.name.lower().endswith(".scene.json"):
            return AssetItem("scene", file.name, file, stamp_of(file))
        if is_sheet(sprite.image):
            frames = assets.sheet(sprite.image).frames
            if frame := frames.get(sprite.frame or next(iter(frames), "")):
                page = assets.resolve(frame.image)
                return _frame_item(page, replace(frame, image=str(page)))
            return None
        if grid:
            xs, ys = cell_starts(file, grid)
            index = int(sprite.frame) if sprite.frame and sprite.frame.isdecimal() else 0
            if index < len(xs) * len(ys):
                region = xs[index % len(xs)], ys[index // len(xs)], *grid.cell
        if region:
            return _frame_item(file, SheetFrame(str(file), region, region[2:]))
        return AssetItem("image", file.name, file, stamp_of(file))

    def _forget(self) -> None:
        self._items.clear()


def _frame_item(file: Path, frame: SheetFrame) -> AssetItem:
    return AssetItem("frame", "", file, stamp_of(file), frame)


@lru_cache(maxsize=256)
def _shape_image(shape: Shape) -> QImage | None:
    picture = ShapePicture(shape)
    if picture.box.empty:
        return None
    scale = 2 * SIDE / max(picture.box.size)
    width, height = (max(round(side * scale), 1) for side in picture.box.size)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate(-picture.box.x0, -picture.box.y0)
        picture.paint(painter, picture.box)
    return image
