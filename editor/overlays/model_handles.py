"""The selected model's axes, with a grip to turn it about each."""

import cmath
import math
from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter

from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, pen
from editor.viewport.tool import Handle, Overlay, PointerEvent
from render.art.models.motion import turn_of
from render.geometry import Affine
from render.scene.models import Model

_RADIUS = 40
_ANGLE_STEP = 15
_GRIPS = (
    (-1j, "#ff6b6b", "Drag up or down to tip the model about x"),
    (1, "#6bdc7b", "Drag sideways to turn the model about y"),
    (cmath.rect(1, -0.75 * math.pi), "#6bb0ff", "Drag round the ring to roll the model about z"),
)
"""For each axis: the grip's place on the ring, its colour and its hint."""


class ModelHandles(Overlay):
    """A ring around the model's origin. Its size is the same at any zoom."""

    id, title, icon = "model", "Model Handles", "mdi6.rotate-orbit"

    def paint(self, painter: QPainter) -> None:
        if not self.viewport.tool.selects or not (found := self._selected()):
            return
        model, frame = found
        origin = frame.point(0, 0)
        for stroke in (pen(OVERLAY_DARK, 3), pen(OVERLAY_LIGHT)):
            painter.setPen(stroke)
            painter.drawEllipse(QPointF(*origin), _RADIUS, _RADIUS)
        axes = zip(turn_of(model.rotation).T.tolist(), _GRIPS, strict=True)
        for (x, y, _), (_, color, _) in sorted(axes, key=lambda axis: axis[0][2]):
            for stroke in (pen(OVERLAY_DARK, 4), pen(QColor(color), 2)):
                painter.setPen(stroke)
                painter.drawLine(QLineF(*origin, *frame.point(0.7 * x, -0.7 * y)))

    def handles(self) -> Iterator[Handle]:
        if found := self._selected():
            for axis, (place, color, hint) in enumerate(_GRIPS):
                yield Handle(
                    found[1].point(place.real, place.imag),
                    partial(self._turn, axis, *found),
                    hint=f"{hint}; Shift steps by 15°",
                    color=color,
                )

    def _selected(self) -> tuple[Model, Affine] | None:
        """With the matrix from a ring of radius 1, which turns and flips with the entity."""
        rows = self.document.selection.rows
        model = self.document.world.component(int(rows[0]), "model") if len(rows) == 1 else None
        if model is None or not len(self.viewport.picker.pickable(rows)):
            return None
        matrix = self.viewport.entity_matrix(int(rows[0]))
        if not matrix.determinant:
            return None
        scale = _RADIUS, math.copysign(_RADIUS, matrix.determinant)
        angle = math.degrees(math.atan2(matrix.b, matrix.a))
        return model, Affine.of((matrix.tx, matrix.ty), angle, scale)

    def _turn(self, axis: int, model: Model, frame: Affine, pointer: PointerEvent) -> None:
        """`model` is as it was when the drag began. About x and y, a pixel is a degree."""
        start, now = _GRIPS[axis][0], complex(*frame.inverted().point(*pointer.position))
        moved = (now - start) * _RADIUS
        by = (moved.imag, moved.real, -math.degrees(cmath.phase(now / start)))[axis]
        step, rotation = _ANGLE_STEP if pointer.shift else 1, list(model.rotation)
        rotation[axis] = float(round((rotation[axis] + by) / step) * step)
        self.document.set(self.document.target, "model.rotation", tuple(rotation), "Turn model")
        self.viewport.show_readout(pointer.position, f"{'xyz'[axis]} {rotation[axis]:g}°")
