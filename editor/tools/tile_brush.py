"""The tile brush: stamp, erase and fill."""

import math
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from editor import theme
from editor.document import Document
from editor.edits import tiles
from editor.edits.tiles import Cell
from editor.images import to_qimage
from editor.state import EditorState
from editor.tools.mode_buttons import BUTTON, mode_buttons
from editor.viewport.painting import pen, polygon, qt_transform
from editor.viewport.tool import Point, PointerEvent, Tool
from editor.widgets import hbox, icon_button
from render.geometry import Affine, Box, Rect
from render.scene import AssetError, AssetPending, Tile, TileMap, Tileset
from render.scene.tile_grid import TileGrid, cells_within
from render.scene.tiles import TILE_ID, Cells, tile_region

Mode = Literal["stamp", "erase", "fill"]
EMPTY: Cells = np.zeros((1, 1), np.uint32)
MAX_STAMP_SIDE = 256
_MAX_PREVIEWED = 400
_MAX_DABS = 4096
_MODES: dict[Mode, tuple[str, str]] = {
    "stamp": ("mdi6.stamper", "Stamp"),
    "erase": ("mdi6.eraser", "Erase (or hold Shift)"),
    "fill": ("mdi6.format-color-fill", "Fill"),
}
_TURNS = {
    "X": ("mdi6.flip-horizontal", "Flip the stamp across (X)"),
    "Y": ("mdi6.flip-vertical", "Flip the stamp down (Y)"),
    "Z": ("mdi6.rotate-right", "Turn the stamp (Z)"),
}


class TileBrush(QObject):
    """The stamp and mode that the tile tool and the palette share, as an editor service."""

    changed = Signal()

    def __init__(self, editor: EditorState) -> None:
        super().__init__(editor)
        self.mode: Mode = "stamp"
        self.stamp: Cells = np.ones((1, 1), np.uint32)

    def choose(self, stamp: Cells) -> None:
        self.stamp = stamp
        self.set_mode("stamp" if self.mode == "erase" else self.mode)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.changed.emit()


def painted_map(document: Document) -> str | None:
    """The selected tile map, or else the front one of the current layer."""
    world, layer = document.world, document.current_layer
    if "tileMap" not in world.stores or layer is None:
        return None
    for rows in (document.selection.rows, world.tree.order(layer)):
        if len(maps := world.stores["tileMap"].among(rows)):
            return str(world.ids[maps[-1]])
    return None


def tile_image(document: Document, tileset: Tileset, number: int | None = None) -> QImage | None:
    """One tile, or the tileset's whole image. None while it loads, or if it cannot."""
    tile = next((each for each in tileset.tiles if each.id == number), Tile(0))
    with suppress(AssetError, AssetPending):
        if path := tile.image or tileset.image:
            pixels, region = document.assets.image(path), tile.region
            if number is not None and not tile.image:
                region = tile_region(tileset, number, pixels.shape[1])
            x, y, width, height = region or (0, 0, *pixels.shape[1::-1])
            part = pixels[y : y + height, x : x + width]
            if part.size:
                return to_qimage(part)
    return None


class _PaintedMap(NamedTuple):
    """The tile map being painted, with the matrix from its local space to the widget."""

    entity: str
    tile_map: TileMap
    grid: TileGrid
    matrix: Affine

    def cell(self, position: Point) -> Cell:
        return self.grid.cell_at(*self.matrix.inverted().point(*position))


class TileBrushTool(Tool):
    """Paints, erases and fills the cells of a tile map. The right button picks a stamp."""

    id, title, icon, shortcut = "tiles", "Tile Brush", "mdi6.brush-variant", "B"
    hint = (
        "Drag to paint, Shift erases, the right button picks. X and Y flip the stamp, Z turns it."
    )
    cursor, takes_right_button = Qt.CursorShape.CrossCursor, True

    _at: Point | None = None
    _pressed: Cell | None = None
    _picking = _erasing = False

    @property
    def brush(self) -> TileBrush:
        return self.editor.service(TileBrush)  # type: ignore[no-any-return]

    def activate(self) -> None:
        self.editor.show_panel("tile_palette")

    def options(self) -> QWidget:
        turns = (icon_button(*look, partial(self._alter, k), BUTTON) for k, look in _TURNS.items())
        return hbox(*mode_buttons(self.brush, _MODES), *turns, 1, margin=2)

    def hover(self, pointer: PointerEvent) -> bool:
        aim, before = self._aim(), (self._at, self._erasing)
        self._at, self._erasing = pointer.position, pointer.shift
        if aim is None or before[0] is None:
            return aim is not None
        return (aim.cell(before[0]), before[1]) != (aim.cell(self._at), self._erasing)

    def press(self, pointer: PointerEvent) -> None:
        aim, self._pressed = self._aim(), None
        if aim is None:
            self.editor.warn("Select a tile map to paint on, or add one from the Add menu")
            return
        self._at, self._picking, self._erasing = pointer.position, pointer.right, pointer.shift
        rows = self.document.world.rows([aim.entity])
        if not (pointer.right or len(self.viewport.picker.pickable(rows))):
            self.editor.warn("The tile map is locked or hidden")
        elif not (pointer.right or aim.tile_map.tilesets):
            self.editor.warn("Add a tileset in the Tiles panel first")
        elif pointer.right or self.brush.mode != "fill":
            self._pressed = aim.cell(pointer.position)
            self.drag(pointer)
        else:
            cell, size = aim.cell(pointer.position), self.document.world.settings.stage.size
            frame = (aim.matrix.inverted() @ self.viewport.stage_matrix()).box(Box(0, 0, *size))
            region = tiles.region(aim.tile_map, cell, frame)
            tiles.paint(self.document, aim.entity, *region, self._stamp(), cell)

    def drag(self, pointer: PointerEvent) -> None:
        aim, last, self._at = self._aim(), self._at or pointer.position, pointer.position
        if aim is None or self._pressed is None or self._picking:
            return
        # A fast stroke leaves no gaps.
        step = min(aim.grid.width, aim.grid.height) * min(aim.matrix.stretch) / 2
        count = min(int(math.dist(last, pointer.position) / step) + 2, _MAX_DABS)
        dabs = {aim.cell(point) for point in np.linspace(last, pointer.position, count).tolist()}
        stamp = self._stamp()
        within = np.indices(stamp.shape[::-1]).reshape(2, 1, -1)
        columns, rows = (np.array(list(dabs)).T[..., None] + within).reshape(2, -1)
        tiles.paint(self.document, aim.entity, columns, rows, stamp, self._pressed)

    def release(self, pointer: PointerEvent) -> None:
        if (aim := self._aim()) and self._picking and self._pressed is not None:
            self.brush.choose(cells_within(aim.tile_map.chunks, self._picked(aim)))
        self.cancel()

    def cancel(self) -> None:
        self._pressed, self._picking = None, False

    def key(self, event: QKeyEvent) -> bool:
        name = {Qt.Key.Key_X: "X", Qt.Key.Key_Y: "Y", Qt.Key.Key_Z: "Z"}.get(Qt.Key(event.key()))
        if name is None or event.modifiers() != Qt.KeyboardModifier.NoModifier:
            return False
        self._alter(name)
        return True

    def paint(self, painter: QPainter) -> None:
        aim = self._aim()
        if aim is None or self._at is None:
            return
        stamp, start = self._stamp(), aim.cell(self._at)
        if self._picking and self._pressed is not None:
            picked = self._picked(aim)
            stamp, start = np.zeros(picked.size[::-1], np.uint32), picked[:2]
        rows, columns = np.indices(stamp.shape).reshape(2, -1)[:, :_MAX_PREVIEWED]
        origins = np.transpose(aim.grid.origins(columns + start[0], rows + start[1]))
        painter.setPen(pen("handle"))
        painter.setBrush(theme.color("handle", 0.12))
        for origin, value in zip(origins.tolist(), stamp[rows, columns].tolist(), strict=True):
            cell = aim.matrix @ Affine().shifted(*origin)
            self._paint_tile(painter, aim, cell, value)
            painter.drawPolygon(polygon(cell.points(aim.grid.outline).tolist()))

    def _paint_tile(self, painter: QPainter, aim: _PaintedMap, cell: Affine, value: int) -> None:
        earlier = [each for each in aim.tile_map.tilesets if each.first_id <= value & TILE_ID]
        tileset = max(earlier, key=lambda each: each.first_id, default=None)
        if tileset and (
            image := tile_image(self.document, tileset, (value & TILE_ID) - tileset.first_id)
        ):
            placement = aim.grid.placement(tileset, (image.width(), image.height()), value)
            painter.setOpacity(0.7)
            painter.setTransform(qt_transform(cell @ placement))
            painter.drawImage(QRectF(0, 0, 1, 1), image)
            painter.resetTransform()
            painter.setOpacity(1)

    def _aim(self) -> _PaintedMap | None:
        world, entity = self.document.world, painted_map(self.document)
        if entity is None:
            return None
        tile_map = world.authored_component(world.row(entity), "tileMap")
        matrix = self.viewport.entity_matrix(world.row(entity))
        return (
            _PaintedMap(entity, tile_map, TileGrid.of(tile_map), matrix)
            if matrix.determinant
            else None
        )

    def _stamp(self) -> Cells:
        return EMPTY if self._erasing or self.brush.mode == "erase" else self.brush.stamp

    def _picked(self, aim: _PaintedMap) -> Rect:
        assert self._pressed is not None and self._at is not None
        first, last = (Rect(x, y, x + 1, y + 1) for x, y in (self._pressed, aim.cell(self._at)))
        return first.union(last).intersect(first.grown(MAX_STAMP_SIDE - 1))

    def _alter(self, key: str) -> None:
        stamp, aim = self.brush.stamp, self._aim()
        if key != "Z":
            self.brush.choose(tiles.flipped(stamp, "XY".index(key)))
        elif aim and aim.grid.orientation == "hexagonal":
            self.brush.choose(tiles.turned_on_hexagons(stamp))
        else:
            self.brush.choose(tiles.turned(stamp))
