"""Handles for the gradient of the selected shape."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QPainter, QPainterPath

from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen, qt_transform
from editor.viewport.tool import Handle, Overlay, Point, PointerEvent
from render.draw.pipes.shape import outline_of
from render.geometry import Affine, Box
from render.scene import Gradient

_ASIDE = 16
"""Handles stand so far beside the gradient's line, clear of those that resize the shape."""
_SMALLEST, _MAX_STOPS = 24, 32
_SNAP_DISTANCE = 5


class GradientHandles(Overlay):
    """Draws the line of a shape's gradient, with its ends on one side and stops on the other."""

    id, title, icon = "gradient", "Gradient Handles", "mdi6.gradient-horizontal"

    def paint(self, painter: QPainter) -> None:
        if not self.viewport.tool.selects or not (found := self._gradient()):
            return
        gradient, matrix = found
        (start, end), aside = matrix.points([gradient.start, gradient.end]), _aside(*found)
        lines = [(start, end), (start, start + aside), (end, end + aside)]
        lines += [(at, at - aside) for at in _stop_points(*found)]
        for stroke in (pen(OVERLAY_DARK, 3), pen(OVERLAY_LIGHT)):
            painter.setPen(stroke)
            painter.drawLines([QLineF(*a.tolist(), *b.tolist()) for a, b in lines])
        for at in _stop_points(*found):
            painter.drawEllipse(QPointF(*(at - aside).tolist()), 6, 6)
        if gradient.kind == "radial":
            radius = math.dist(gradient.start, gradient.end)
            rim = QPainterPath()
            rim.addEllipse(QPointF(*gradient.start), radius, radius)
            painter.strokePath(qt_transform(matrix).map(rim), pen(OVERLAY_LIGHT, dashed=True))

    def handles(self) -> Iterator[Handle]:
        if not (found := self._gradient()):
            return
        (gradient, matrix), aside = found, _aside(*found)
        for name in ("start", "end"):
            yield Handle(
                tuple((matrix.points(getattr(gradient, name)) + aside).tolist()),
                partial(self._move_end, name, matrix, aside),
                "diamond",
                hint=f"Drag the gradient's {name}. Ctrl turns snapping off.",
                color=OVERLAY_LIGHT.name(),
            )
        for index, at in enumerate(_stop_points(*found)):
            yield Handle(
                tuple((at - aside).tolist()),
                partial(self._slide, index, *matrix.points([gradient.start, gradient.end])),
                hint="Drag the stop along the gradient",
                color=gradient.stops[index].color[:7],
            )

    def _gradient(self) -> tuple[Gradient, Affine] | None:
        """With the matrix from its fractions to the widget."""
        rows, picker = self.document.selection.rows, self.viewport.picker
        shape = self.document.world.component(int(rows[0]), "shape") if len(rows) == 1 else None
        if shape is None or not isinstance(shape.fill, Gradient) or not len(picker.pickable(rows)):
            return None
        if shape.kind in ("polygon", "path"):
            rect = outline_of(shape).boundingRect()
            frame = Box(rect.left(), rect.top(), rect.right(), rect.bottom())
        else:
            (width, height), (x, y) = shape.size, shape.anchor
            frame = Box(-x * width, -y * height, (1 - x) * width, (1 - y) * height)
        matrix = self.viewport.entity_matrix(int(rows[0])) @ Affine.onto(frame)
        usable = matrix.determinant and max(matrix.stretch) >= _SMALLEST
        return (shape.fill, matrix) if usable else None

    def _move_end(
        self, name: str, matrix: Affine, aside: np.ndarray, pointer: PointerEvent
    ) -> None:
        point = matrix.inverted().points(np.subtract(pointer.position, aside))
        halves = np.round(point * 2) / 2
        near = (np.abs(point - halves) * matrix.stretch < _SNAP_DISTANCE) & (not pointer.ctrl)
        value = tuple((np.where(near, halves, point).round(3) + 0.0).tolist())
        self.document.set(self.document.target, ("shape", "fill", name), value, "Move gradient")

    def _slide(self, index: int, start: Point, end: Point, pointer: PointerEvent) -> None:
        line = np.subtract(end, start)
        share = np.subtract(pointer.position, start) @ line / max(line @ line, 1e-9)
        offset, path = round(float(np.clip(share, 0, 1)), 3), ("shape", "fill", "stops", index)
        self.document.set(self.document.target, (*path, "offset"), offset, "Move stop")
        self.viewport.show_readout(pointer.position, f"{offset:.0%}")


def _aside(gradient: Gradient, matrix: Affine) -> np.ndarray:
    x, y = matrix.points(gradient.end) - matrix.points(gradient.start)
    angle = math.atan2(y, x)
    return np.array([-math.sin(angle) * _ASIDE, math.cos(angle) * _ASIDE])


def _stop_points(gradient: Gradient, matrix: Affine) -> list[np.ndarray]:
    start, end = matrix.points([gradient.start, gradient.end])
    return [start + (end - start) * stop.offset for stop in gradient.stops[:_MAX_STOPS]]
