"""The scatter tool: paints copies along a stroke or over an area, and erases them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from editor import theme
from editor.edits import EditError, scatter
from editor.tools.mode_buttons import mode_buttons
from editor.tools.scatter_brush import Mode, ScatterBrush
from editor.tools.scatter_spots import Spots, distances_to_line
from editor.viewport.painting import pen
from editor.viewport.tool import Point, PointerEvent, Tool
from editor.widgets import hbox
from render.ecs import InsertionPoint
from render.ecs.rows import Column
from render.scene import EntityData

_MODES: dict[Mode, tuple[str, str]] = {
    "paint": ("mdi6.spray", "Paint along a stroke"),
    "area": ("mdi6.selection-drag", "Fill a rectangle (or hold Ctrl)"),
    "erase": ("mdi6.eraser", "Erase (or hold Shift)"),
}


class _Stroke(NamedTuple):
    """What stays the same from press to release."""

    mode: Mode
    place: InsertionPoint
    items: list[EntityData]
    spots: Spots


class ScatterTool(Tool):
    """Adds varied copies of the brush's items to the current layer, or to an open prefab."""

    id, title, icon, shortcut = "scatter", "Scatter", "mdi6.forest", "T"
    hint = "Drag to scatter what is chosen in Assets. Ctrl fills a rectangle, Shift erases."
    cursor = Qt.CursorShape.CrossCursor

    _at: PointerEvent | None = None
    _stroke: _Stroke | None = None

    @property
    def brush(self) -> ScatterBrush:
        return self.editor.service(ScatterBrush)  # type: ignore[no-any-return]

    def activate(self) -> None:
        if self.brush.selection_is_newer:
            self.brush.take_selection(self.viewport.picker)
        self.editor.show_panel("scatter")

    def options(self) -> QWidget:
        return hbox(*mode_buttons(self.brush, _MODES), 1, margin=2)

    def hover(self, pointer: PointerEvent) -> bool:
        self._at = pointer
        return True

    def press(self, pointer: PointerEvent) -> None:
        world, brush, self._stroke = self.document.world, self.brush, None
        if not brush.items:
            raise EditError("Choose images or prefabs in the Assets panel first")
        layer = world.authored_layer(self.document.ensure_layer())
        if layer.locked or not layer.visible:
            raise EditError("The current layer is locked or hidden")
        groups = [prefab.group_ids[-1] for prefab in self.document.open_prefabs]
        items, place = brush.entities(), InsertionPoint(layer.id, *groups[-1:])
        taken = world.authored["position"][scatter.copies_in(world, place, items)]
        spots = Spots(taken, brush.spacing, brush.random)
        self._stroke, self._at = _Stroke(self._mode(pointer), place, items, spots), pointer
        self.drag(pointer)

    def drag(self, pointer: PointerEvent) -> None:
        stroke, last, self._at = self._stroke, self._at or pointer, pointer
        if stroke is None or stroke.mode == "area":
            return
        start, end = self._local(stroke, last.position, pointer.position)
        if stroke.mode == "paint":
            self._add(stroke, stroke.spots.along(start, end, self.brush.radius))
        else:
            world = self.document.world
            rows = self.viewport.picker.pickable(
                scatter.copies_in(world, stroke.place, stroke.items)
            )
            distances = distances_to_line(world.authored["position"][rows], start, end)
            scatter.erase(self.document, rows[distances <= self._reach("erase")])

    def release(self, pointer: PointerEvent) -> None:
        stroke, self._stroke = self._stroke, None
        if stroke and stroke.mode == "area":
            (x0, y0), (x1, y1) = self.viewport.pressed_at, pointer.position
            corner, *ends = self._local(stroke, (x0, y0), (x1, y0), (x0, y1))
            self._add(stroke, stroke.spots.within(corner, ends[0] - corner, ends[1] - corner))

    def cancel(self) -> None:
        self._stroke = None

    def paint(self, painter: QPainter) -> None:
        if self._at is None:
            return
        mode = self._stroke.mode if self._stroke else self._mode(self._at)
        at: Point = self._at.position
        painter.setPen(pen("handle", dashed=mode == "erase"))
        painter.setBrush(theme.color("handle", 0.08))
        if mode != "area":
            zoom = max(self.viewport.layer_matrix(self.document.current_layer).stretch)
            painter.drawEllipse(QPointF(*at), *[self._reach(mode) * zoom] * 2)
        elif self._stroke:
            painter.drawRect(QRectF(QPointF(*self.viewport.pressed_at), QPointF(*at)))

    def _mode(self, pointer: PointerEvent) -> Mode:
        return "erase" if pointer.shift else "area" if pointer.ctrl else self.brush.mode

    def _reach(self, mode: Mode) -> float:
        """An eraser of no width would hit nothing."""
        return max(self.brush.radius, self.brush.spacing / 2 if mode == "erase" else 0)

    def _local(self, stroke: _Stroke, *positions: Point) -> Column:
        """Points of the widget in the space of the copies' parent."""
        layer, parent, _ = stroke.place
        matrix = self.viewport.layer_matrix(layer)
        if parent:
            matrix = self.viewport.entity_matrix(self.document.world.row(parent))
        if not matrix.determinant:
            raise EditError("Nothing can be placed under a scale of 0")
        return matrix.inverted().points(np.array(positions))

    def _add(self, stroke: _Stroke, positions: Column) -> None:
        if len(positions):
            brush = self.brush
            scatter.add(
                self.document, stroke.place, stroke.items, positions, brush.settings, brush.random
            )
