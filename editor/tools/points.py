"""Edits the points of a polygon, path, mesh, marker or occluder."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QPushButton, QWidget

from editor.edits import meshes, points
from editor.edits.points import EditablePath, Steps
from editor.edits.tracks import following_items
from editor.tools import drags
from editor.tools.selecting import SelectingTool
from editor.viewport.gizmo import SelectionBox
from editor.viewport.painting import pen, qt_transform
from editor.viewport.tool import Handle, Point, PointerEvent
from editor.widgets import hbox
from render.draw.pipes.shape import outline_of
from render.geometry import Affine, Box
from render.scene import PathStep, Shape

MAX_HANDLES = 600
_SHORTEST_SIDE = 28
"""On the screen. A shorter one has no handle in its middle, which would hide its ends."""
_PLAIN, _CONTROL = "#f5f6fa", "#5aa2ff"


class PointsTool(SelectingTool):
    """Moves, adds and deletes the points of the one selected entity, and bends its sides."""

    id, title, icon, shortcut = "points", "Points", "mdi6.vector-polyline-edit", "P"
    hint = "Drag a point, or double-click to delete it. Shift+click adds one."
    body_drag = drags.moving

    _grown: tuple[EditablePath, int] | None = None
    """An outline with the point that this press added."""

    def options(self) -> QWidget:
        button = QPushButton("Convert to Points")
        button.setToolTip("Give a rectangle, ellipse, arc, marker or occluder points to edit.")
        button.clicked.connect(self.convert)
        return hbox(button, 1, margin=2)

    def convert(self) -> None:
        selection = self.document.selection
        boxes = self.viewport.picker.own_boxes(selection.rows).tolist()
        with self.document.transaction("Convert to points"):
            for entity, box in zip(selection.ids, boxes, strict=True):
                points.convert(self.document, entity, Box(*box))

    def press(self, pointer: PointerEvent) -> None:
        self._grown = None
        if not (pointer.shift and (outlines := self._outlines())):
            super().press(pointer)
            return
        outline, to = outlines[0], self._local(pointer)
        self._grown = outline, len(outline.steps)
        if outline.component == "mesh":
            grow = partial(meshes.with_vertex, point=to)
            self.document.update(self.document.target, "mesh", grow, "Add vertex")
        else:
            self._store(outline, (*outline.steps, PathStep(to)), "Add point")
        self._grown = self._outlines()[0], len(outline.steps)

    def drag(self, pointer: PointerEvent) -> None:
        if self._grown is None:
            super().drag(pointer)
        elif self._grown[1] < len(self._grown[0].steps):  # unless the point was refused
            self._move(*self._grown, pointer)

    def release(self, pointer: PointerEvent) -> None:
        if self._grown is None:
            super().release(pointer)

    def handles(self) -> list[Handle]:
        area = Box(0, 0, *self.viewport.extent)
        every = (handle for outline in self._outlines() for handle in self._handles_of(outline))
        seen = (
            h
            for h in every
            if area.x0 <= h.position[0] <= area.x1 and area.y0 <= h.position[1] <= area.y1
        )
        return list(islice(seen, MAX_HANDLES))

    def paint_guides(self, painter: QPainter, frame: SelectionBox, pivot: QPointF) -> None:
        for outline in self._outlines():
            matrix = self._matrix()
            painter.setPen(pen("accent", 1.5))
            if outline.component == "mesh":
                mesh = self.document.get(self.document.target, "mesh")
                order = np.reshape(mesh.indices or np.arange(len(mesh.vertices)), (-1, 3))
                corners = matrix.points(np.reshape(mesh.vertices, (-1, 2)))[order[:MAX_HANDLES]]
                edges = np.dstack([corners, np.roll(corners, 1, axis=1)]).reshape(-1, 4)
                painter.drawLines([QLineF(*edge) for edge in edges.tolist()])
                continue
            path = outline_of(Shape("path", path=outline.steps, closed=outline.closed))
            painter.strokePath(qt_transform(matrix).map(path), painter.pen())
            painter.setPen(pen("accent", dashed=True))
            for _, side in outline.sides():
                for arm in (side[:2], side[-2:]) if len(side) > 2 else ():
                    painter.drawLine(QLineF(*matrix.points(arm).ravel().tolist()))

    def _outlines(self) -> list[EditablePath]:
        rows = self.document.selection.rows
        if len(rows) != 1 or not len(self.viewport.picker.unlocked(rows)):
            return []
        outlines = points.outlines_of(self.document.world, int(rows[0]))
        return list(outlines) if self._matrix().determinant else []

    def _matrix(self) -> Affine:
        return self.viewport.entity_matrix(int(self.document.selection.rows[0]))

    def _local(self, pointer: PointerEvent) -> Point:
        world, row = self.document.world, int(self.document.selection.rows[0])
        in_layer = self.viewport.snap(pointer.position, world.tree.layer_of(row), pointer.ctrl)
        x, y = world.matrix(row).inverted().point(*in_layer)
        return round(x, 3) + 0.0, round(y, 3) + 0.0

    def _store(self, outline: EditablePath, steps: Steps, label: str) -> None:
        points.store(self.document, self.document.selection.ids[0], outline, steps, label)

    def _store_rearranged(
        self, outline: EditablePath, steps: Steps, order: Sequence[int | None], label: str
    ) -> None:
        document, path = self.document, (outline.component, outline.field)
        # A drag stores its new point again at each move, and the tracks follow only once.
        paths = [path] if len(document.get(document.target, path)) != len(steps) else []
        with document.transaction(label), following_items(document, document.target, paths, order):
            self._store(outline, steps, label)

    def _handles_of(self, outline: EditablePath) -> Iterator[Handle]:
        matrix = self._matrix()
        for index, step in enumerate(outline.steps):
            yield Handle(
                matrix.point(*step.to),
                partial(self._move, outline, index),
                shape="square",
                hint="Drag to move the point. Double-click deletes it.",
                double_click=partial(self._delete, outline, index),
            )
            for which, control in enumerate(step.controls if index and not step.move else ()):
                yield Handle(
                    matrix.point(*control),
                    partial(self._steer, outline, index, which),
                    hint="Drag to shape the curve. Double-click makes it straight.",
                    color=_CONTROL,
                    double_click=partial(self._straighten, outline, index),
                )
        bends = " Alt+drag bends the side." if outline.component == "shape" else ""
        for index, side in outline.sides() if outline.component != "mesh" else ():
            if np.ptp(matrix.points(side), axis=0).max() >= _SHORTEST_SIDE:
                middle = matrix.point(*points.halves(side)[1][0])
                yield Handle(
                    middle,
                    partial(self._pull, outline, index, side),
                    shape="diamond",
                    cursor=Qt.CursorShape.CrossCursor,
                    hint="Drag to add a point." + bends,
                    color=_PLAIN,
                )

    def _move(self, outline: EditablePath, index: int, pointer: PointerEvent) -> None:
        self._store(outline, outline.moved(index, self._local(pointer)), "Move point")

    def _delete(self, outline: EditablePath, index: int) -> None:
        if outline.component == "mesh":
            self._delete_vertex(index)
        else:
            order = [at for at in range(len(outline.steps)) if at != index]
            self._store_rearranged(outline, outline.without(index), order, "Delete point")

    def _delete_vertex(self, index: int) -> None:
        document, target = self.document, self.document.target
        mesh, kept = meshes.without_vertex(document.get(target, "mesh"), index)
        paths = [("mesh", name) for name in meshes.VERTEX_LISTS]
        with document.transaction("Delete vertex"), following_items(document, target, paths, kept):
            document.set(target, "mesh", mesh)

    def _straighten(self, outline: EditablePath, index: int) -> None:
        self._store(outline, outline.controlled(index, ()), "Straighten side")

    def _steer(self, outline: EditablePath, index: int, which: int, pointer: PointerEvent) -> None:
        controls = list(outline.steps[index].controls)
        controls[which] = self._local(pointer)
        self._store(outline, outline.controlled(index, tuple(controls)), "Shape curve")

    def _pull(
        self, outline: EditablePath, index: int, side: tuple[Point, ...], pointer: PointerEvent
    ) -> None:
        to = self._local(pointer)
        if pointer.alt and outline.component == "shape":
            self._store(outline, outline.bent(index, side, to), "Bend side")
        else:
            order = [*range(index), None, *range(index, len(outline.steps))]
            steps = outline.split(index, side).moved(index, to)
            self._store_rearranged(outline, steps, order, "Add point")
