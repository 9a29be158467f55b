"""Select, move, rotate, scale and pivot, each with its handles."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from editor.tools import drags
from editor.tools.selecting import DragFactory, SelectingTool
from editor.viewport.gizmo import SelectionBox
from editor.viewport.painting import pen
from editor.viewport.tool import Handle, Point, PointerEvent
from render.geometry import Affine

_Cursor = Qt.CursorShape
AXIS_LENGTH = 60
ROTATE_HANDLE_OFFSET = 26
MIN_SIDE = 24
"""Handles stand at least this far apart, so that a small entity can still be grabbed."""
AXIS_COLORS = ("#ff6464", "#7ddc6a")
_SIZE_CURSORS = (
    _Cursor.SizeHorCursor,
    _Cursor.SizeFDiagCursor,
    _Cursor.SizeVerCursor,
    _Cursor.SizeBDiagCursor,
)


class _WithHandles(SelectingTool):
    def handles(self) -> list[Handle]:
        frame = self.viewport.gizmo.frame()
        return [] if frame is None or frame.locked or self.typing else list(self.handles_of(frame))

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        yield from ()

    def _handle(
        self, frame: SelectionBox, position: Point, drag: DragFactory, **looks: Any
    ) -> Handle:
        steps: list[drags.DragUpdate] = []

        def step(pointer: PointerEvent) -> None:
            if not steps:
                steps.append(drag(self.viewport, frame, position))
            steps[0](pointer)

        return Handle(position, step, **looks)

    def _size_handles(self, frame: SelectionBox) -> Iterator[Handle]:
        if frame.box.empty:
            return
        place, middle = _roomy(frame).point, frame.at(0.5, 0.5)
        for u, v in ((u, v) for u in (0, 0.5, 1) for v in (0, 0.5, 1) if (u, v) != (0.5, 0.5)):
            side = math.dist(place(0, 0), place(u == 0.5, v == 0.5))
            if 0.5 in (u, v) and side < 2 * MIN_SIDE:
                continue
            x, y = np.subtract(place(u, v), middle).tolist()
            eighth = round(math.degrees(math.atan2(y, x)) / 45) % 4
            if 0.5 not in (u, v) and frame.matrix.upright:
                eighth = 1 if x * y > 0 else 3
            yield self._handle(
                frame,
                place(u, v),
                partial(drags.resizing, u=u, v=v),
                shape="square",
                cursor=_SIZE_CURSORS[eighth],
                hint="Drag to scale, or across to flip. Shift keeps the aspect, Alt the pivot.",
            )

    def _turn_handle(self, frame: SelectionBox, position: Point) -> Handle:
        hint = "Drag to rotate. Shift turns by 15°."
        return self._handle(frame, position, drags.rotating, cursor=_Cursor.CrossCursor, hint=hint)

    def _pivot_handle(self, frame: SelectionBox) -> Handle:
        hint = "Drag to move the pivot. The picture stays where it is."
        return self._handle(frame, frame.pivot, drags.pivoting, shape="diamond", hint=hint)


class SelectTool(_WithHandles):
    """Selects and moves, with handles that scale and rotate."""

    id, title, icon, shortcut = "select", "Select", "mdi6.cursor-default-outline", "Q"
    hint = "Click: Shift adds, Alt goes deeper. Drag: Alt copies, Ctrl inverts snapping."
    body_drag = drags.moving

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        yield from self._size_handles(frame)
        if not frame.box.empty:
            yield self._turn_handle(frame, _stalk(frame)[1])

    def paint_guides(self, painter: QPainter, frame: SelectionBox, pivot: QPointF) -> None:
        if not frame.box.empty:
            painter.drawLine(*(QPointF(*end) for end in _stalk(frame)))


class MoveTool(_WithHandles):
    """Moves the selection, freely or by a handle for each axis."""

    id, title, icon, shortcut = "move", "Move", "mdi6.cursor-move", "W"
    hint = "Drag to move. Shift locks the axis, Alt copies, and Ctrl inverts snapping."
    body_drag, drags_from_anywhere = drags.moving, True

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        for axis, color in enumerate(AXIS_COLORS):
            drag = partial(drags.moving, axis=axis)
            yield self._handle(frame, self._tip(frame, axis), drag, shape="diamond", color=color)

    def paint_guides(self, painter: QPainter, frame: SelectionBox, pivot: QPointF) -> None:
        for axis, color in enumerate(AXIS_COLORS):
            painter.setPen(pen(QColor(color), 2))
            painter.drawLine(pivot, QPointF(*self._tip(frame, axis)))

    def _tip(self, frame: SelectionBox, axis: int) -> Point:
        matrix = self.viewport.layer_matrix(frame.layer)
        x, y = np.multiply(
            matrix[2 * axis : 2 * axis + 2], AXIS_LENGTH / matrix.stretch[axis]
        ).tolist()
        return frame.pivot[0] + x, frame.pivot[1] + y


class RotateTool(_WithHandles):
    """Rotates the selection about its pivot."""

    id, title, icon, shortcut = "rotate", "Rotate", "mdi6.rotate-right", "E"
    hint = "Drag to rotate about the pivot. Shift turns by 15°."
    body_drag, drags_from_anywhere = drags.rotating, True

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        x, y = np.multiply(frame.matrix[:2], AXIS_LENGTH / frame.matrix.stretch[0]).tolist()
        yield self._turn_handle(frame, (frame.pivot[0] + x, frame.pivot[1] + y))
        yield self._pivot_handle(frame)

    def paint_guides(self, painter: QPainter, frame: SelectionBox, pivot: QPointF) -> None:
        painter.drawEllipse(pivot, AXIS_LENGTH, AXIS_LENGTH)


class ScaleTool(_WithHandles):
    """Scales the selection, evenly about its pivot or by the handles of its box."""

    id, title, icon, shortcut = "scale", "Scale", "mdi6.resize", "S"
    hint = "Drag to scale evenly about the pivot, or drag a handle."
    body_drag, drags_from_anywhere = drags.scaling, True

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        yield from self._size_handles(frame)
        yield self._pivot_handle(frame)


class PivotTool(_WithHandles):
    """Moves the point about which the selection rotates and scales."""

    id, title, icon, shortcut = "pivot", "Pivot", "mdi6.crosshairs", "V"
    hint = "Drag the pivot, about which the selection turns and scales. Ctrl frees it from the box."
    body_drag, drags_from_anywhere = drags.pivoting, True

    def handles_of(self, frame: SelectionBox) -> Iterator[Handle]:
        yield self._pivot_handle(frame)


def _roomy(frame: SelectionBox) -> Affine:
    """From fractions of the box to the widget. It is grown to `MIN_SIDE` if it is smaller there."""
    sides = (
        side * stretch for side, stretch in zip(frame.box.size, frame.matrix.stretch, strict=True)
    )
    across, down = (max(MIN_SIDE / side, 1) for side in sides)
    grown = Affine(across, 0, 0, down, (1 - across) / 2, (1 - down) / 2)
    return frame.matrix @ Affine.onto(frame.box) @ grown


def _stalk(frame: SelectionBox) -> tuple[Point, Point]:
    """From the middle of the top side to the handle that turns."""
    top, middle = _roomy(frame).point(0.5, 0), frame.at(0.5, 0.5)
    x, y = (np.subtract(top, middle) * ROTATE_HANDLE_OFFSET / math.dist(top, middle)).tolist()
    return frame.at(0.5, 0), (top[0] + x, top[1] + y)
