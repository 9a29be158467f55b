"""Draws markers."""

import math

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from editor.edits import entities
from editor.target import EditTarget
from editor.tools.selecting import DRAG_THRESHOLD
from editor.viewport.tool import Point, PointerEvent, Tool
from editor.widgets.keyboard import is_enter
from render.scene import Marker


class MarkerTool(Tool):
    """Adds point, rectangle and polygon markers to the current layer."""

    id, title, icon, shortcut = "marker", "Marker", "mdi6.map-marker-plus-outline", "M"
    hint = "Click a point, drag a rectangle, or Shift+click a polygon's corners and press Enter."
    cursor = Qt.CursorShape.CrossCursor

    _start: Point = (0, 0)
    _box: str | None = None
    _polygon: str | None = None

    def deactivate(self) -> None:
        self._polygon = None

    def press(self, pointer: PointerEvent) -> None:
        document, self._box = self.document, None
        self._start = position = self._snapped(pointer)
        if pointer.shift and document.selection.ids == (self._polygon,):
            matrix = document.world.matrix(int(document.selection.rows[0]))
            x, y = matrix.inverted().point(*position) if matrix.determinant else position
            corner = round(x, 3), round(y, 3)
            document.update(
                document.target, "marker.points", lambda old: (*old, corner), "Add point"
            )
            return
        marker = Marker("polygon", points=((0, 0),)) if pointer.shift else Marker()
        added = entities.add(document, {"marker": marker}, name="Marker", position=position)
        self._polygon, self._box = (added, None) if pointer.shift else (None, added)

    def drag(self, pointer: PointerEvent) -> None:
        if (
            self._box is None
            or math.dist(pointer.position, self.viewport.pressed_at) < DRAG_THRESHOLD
        ):
            return
        (x0, y0), (x1, y1), target = (
            self._start,
            self._snapped(pointer),
            EditTarget.entities(self._box),
        )
        size = round(abs(x1 - x0), 3), round(abs(y1 - y0), 3)
        self.document.set(target, "position", (min(x0, x1), min(y0, y1)))
        self.document.set(target, "marker", Marker("rect", size=size, anchor=(0, 0)))

    def key(self, event: QKeyEvent) -> bool:
        ends = self._polygon is not None and is_enter(event)
        self._polygon = None if ends else self._polygon
        return ends

    def _snapped(self, pointer: PointerEvent) -> Point:
        return self.viewport.snap(pointer.position, self.document.ensure_layer(), pointer.ctrl)
