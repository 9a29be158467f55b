"""What the transform tools share: clicking, box selection, and showing what is selected."""

import math
from collections.abc import Callable
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter

from editor import theme
from editor.edits import copies
from editor.tools.drags import DragUpdate, moving
from editor.tools.text_entry import TextEntry
from editor.viewport.gizmo import SelectionBox
from editor.viewport.painting import OVERLAY_DARK, corners, pen, polygon, qt_rect
from editor.viewport.tool import Point, PointerEvent, Tool
from editor.viewport.widget import Viewport
from render.geometry import Affine, Box

DRAG_THRESHOLD = 3
MAX_OUTLINES = 300
DragFactory = Callable[[Viewport, SelectionBox, Point], DragUpdate]


class SelectingTool(Tool):
    """The base of tools that select by click or box, and transform the selection by dragging."""

    selects = True
    body_drag: ClassVar[DragFactory]
    """What dragging the selection does."""
    drags_from_anywhere: ClassVar[bool] = False
    """Otherwise a drag on nothing selects by a box."""

    _press = PointerEvent((0, 0))
    _hits: tuple[str, ...] = ()
    _step: DragUpdate | None = None
    _band: Box | None = None
    _click_done = _wants_entry = False
    _clicked_through: object = None
    _entry: TextEntry | None = None

    @property
    def typing(self) -> bool:
        return self._entry is not None and self._entry.active

    def press(self, pointer: PointerEvent) -> None:
        self._press, self._step = pointer, None
        self._click_done = self._wants_entry = False
        self._hits = tuple(self.viewport.picker.at(pointer.position))
        if self._hits and not (pointer.shift or pointer.alt or self._on_selection()):
            self.document.select(self._hits[:1])

    def double_click(self, pointer: PointerEvent) -> None:
        """Goes into a group, an instance's prefab or a text. On nothing, it leaves that prefab."""
        self.press(pointer)
        world, selection = self.document.world, self.document.selection
        if len(selection) == 1 and not (pointer.shift or pointer.alt):
            members = set(world.ids[world.tree.subtree(int(selection.rows[0]))[1:]].tolist())
            if inside := [hit for hit in self._hits if hit in members]:
                row, level = int(selection.rows[0]), world.part_level[world.row(inside[0])]
                if level > 0 and world.part_level[row] == 0:
                    self.editor.trigger("prefab.edit")
                self.document.select(inside[:1])
                self._click_done = True
            elif selection.ids[0] in self._hits and world.component(int(selection.rows[0]), "text"):
                self._click_done = self._wants_entry = True
        elif not self._hits and self.document.open_prefabs:
            self.editor.trigger("prefab.close")

    def drag(self, pointer: PointerEvent) -> None:
        if self._step is None:
            if math.dist(pointer.position, self._press.position) < DRAG_THRESHOLD:
                return
            self._step = self._start_drag()
        self._step(pointer)

    def release(self, pointer: PointerEvent) -> None:
        document, band, dragged = self.document, self._band, self._step is not None
        self.cancel()
        if band:
            rows = self.viewport.picker.enclosed(band)
            document.select_rows(
                np.union1d(document.selection.rows, rows) if self._press.shift else rows
            )
        elif not dragged and not self._click_done:
            self._click()
        elif not dragged and self._wants_entry and document.selection:
            self._entry = TextEntry(self.viewport, document.selection.ids[0])

    def cancel(self) -> None:
        self._step = self._band = None

    def paint(self, painter: QPainter) -> None:
        if frame := self.viewport.gizmo.frame():
            self._paint_selection(painter, frame)
        if self._band:
            painter.setPen(pen("accent"))
            painter.setBrush(theme.color("accent", 0.15))
            painter.drawRect(qt_rect(self._band))
        if self._entry and self.typing:
            self._entry.paint_caret(painter)

    def _start_drag(self) -> DragUpdate:
        """With Alt, a move takes copies."""
        document, gizmo, drag = self.document, self.viewport.gizmo, type(self).body_drag
        copying = self._press.alt and drag is moving
        if copying and self._hits and not self._on_selection():
            document.select(self._hits[:1])
        frame = gizmo.frame()
        grabs = self._on_selection() or (self.drags_from_anywhere and not self._hits)
        if not frame or not grabs or frame.locked:
            return self._stretch_band
        if copying:
            copies.duplicate(document, document.selection.ids, repeat_move=False)
        return drag(self.viewport, gizmo.frame() or frame, self._press.position)

    def _on_selection(self) -> bool:
        """Whether the press was on the selection or its pivot."""
        world, selection = self.document.world, self.document.selection
        # What was reached by clicking through can be dragged from behind its cover.
        hits = self._hits if self._clicked_through is selection else self._hits[:1]
        lineage = [each for row in world.rows(hits) for each in (row, *world.tree.ancestors(row))]
        frame = self.viewport.gizmo.frame()
        at_pivot = frame is not None and math.dist(frame.pivot, self._press.position) < 7
        return at_pivot or bool(np.isin(selection.rows, lineage).any())

    def _click(self) -> None:
        document, hits, press = self.document, self._hits, self._press
        selected = document.selection.ids
        if press.alt and hits:
            at = next((index for index, hit in enumerate(hits) if hit in selected), -1)
            document.select([hits[(at + 1) % len(hits)]])
            self._clicked_through = document.selection
        elif press.shift:
            toggled = {*selected} ^ {*hits[:1]}
            document.select(each for each in (*selected, *hits[:1]) if each in toggled)
        else:
            document.select(hits[:1])

    def _stretch_band(self, pointer: PointerEvent) -> None:
        xs, ys = zip(self._press.position, pointer.position, strict=True)
        self._band = Box(min(xs), min(ys), max(xs), max(ys))

    def _paint_selection(self, painter: QPainter, frame: SelectionBox) -> None:
        picker = self.viewport.picker
        if 1 < len(frame.rows) <= MAX_OUTLINES:
            painter.setPen(pen(theme.color("handle", 0.7)))
            boxes, matrices = picker.own_boxes(frame.rows), picker.matrices(frame.rows)
            for box, matrix in zip(boxes.tolist(), matrices.T.tolist(), strict=True):
                painter.drawPolygon(polygon(corners(Box(*box), Affine(*matrix))))
        x, y = frame.pivot
        for stroke in (pen(OVERLAY_DARK, 3), pen("handle")):
            painter.setPen(stroke)
            painter.drawPolygon(polygon(corners(frame.box, frame.matrix)))
            if not self.typing:
                painter.drawLines([QLineF(x - 6, y, x + 6, y), QLineF(x, y - 6, x, y + 6)])
                self.paint_guides(painter, frame, QPointF(x, y))

    def paint_guides(self, painter: QPainter, frame: SelectionBox, pivot: QPointF) -> None:
        """Lines that lead to this tool's handles."""
