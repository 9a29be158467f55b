"""The frame around the selection, and transforms of the selection given in the widget's pixels."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from editor.edits.transforms import TransformEdit, as_column, inverted
from editor.target import title_of
from editor.viewport.tool import Point
from render.ecs.placement import multiplied
from render.ecs.rows import Column, Rows
from render.geometry import IDENTITY, Affine, Box

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport


class SelectionBox(NamedTuple):
    """The box around the selection. It rotates with a single entity, and is upright for several."""

    rows: Rows
    """The selected entities that have no selected ancestor."""
    layer: str | None
    matrix: Affine
    """From the frame's space to the widget. It has an inverse."""
    box: Box
    pivot: Point
    """In the widget."""
    locked: bool

    def at(self, u: float, v: float) -> Point:
        """The widget position at fractions `u` and `v` of the box's width and height."""
        return (self.matrix @ Affine.onto(self.box)).point(u, v)


class Gizmo:
    """Measures the selection's box and pivot, cached until the scene or the view changes."""

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self._made_from: object = None
        self._frame: SelectionBox | None = None
        self._shared_pivot: Point | None = None
        viewport.editor.selection_changed.connect(lambda: self.set_shared_pivot(None))
        viewport.editor.document_changed.connect(lambda: self.set_shared_pivot(None))

    def frame(self) -> SelectionBox | None:
        viewport = self._viewport
        document = viewport.document
        document.world.placement()
        inputs = (
            document.selection,
            document.world.revision,
            document.assets.revision,
            viewport.layer_matrix(None),
            document.time,
            viewport.isValid(),
            viewport.pictures.effects["parallax"],
        )
        if inputs != self._made_from:
            self._frame, self._made_from = self._measure(), inputs
        return self._frame

    def set_shared_pivot(self, point: Point | None) -> None:
        """Where several entities turn, in the frame's layer. It lasts as long as the selection."""
        self._shared_pivot, self._made_from, self._frame = point, None, None

    def _measure(self) -> SelectionBox | None:
        viewport, world = self._viewport, self._viewport.document.world
        rows = world.topmost(viewport.document.selection.rows)
        if not len(rows):
            return None
        layer, matrix = world.tree.layer_of(rows[-1]), viewport.entity_matrix(int(rows[-1]))
        locked = len(viewport.picker.unlocked(rows)) < len(rows)
        if len(rows) == 1 and abs(matrix.determinant) > 1e-12:
            box = viewport.picker.joined_box(rows, matrix.inverted())
            return SelectionBox(rows, layer, matrix, box, (matrix.tx, matrix.ty), locked)
        box = viewport.picker.joined_box(rows)
        pivot = Affine.onto(box).point(0.5, 0.5)
        if self._shared_pivot:
            pivot = viewport.layer_matrix(layer).point(*self._shared_pivot)
        return SelectionBox(rows, layer, IDENTITY, box, pivot, locked)


class WidgetTransform:
    """Transforms entities by changes given in widget pixels, always from their starting state."""

    def __init__(self, viewport: "Viewport", rows: Rows, verb: str) -> None:
        self.edit = TransformEdit(viewport.document, rows, shown=True)
        self.label = f"{verb} {title_of(viewport.document.world, self.edit.target)}"
        to_widget = viewport.picker.layer_matrices(rows)
        self._to_layer = inverted(to_widget)
        self._in_widget = multiplied(to_widget, self.edit.matrices)

    def transform(self, change: Affine) -> None:
        self._place(multiplied(as_column(change), self._in_widget))

    def shift(self, moves: Column) -> None:
        """Move each entity by its own offset, given as [entity, axis]."""
        self._place(np.concatenate([self._in_widget[:4], self._in_widget[4:] + moves.T]))

    def _place(self, in_widget: Column) -> None:
        self.edit.place(multiplied(self._to_layer, in_widget), self.label)


def about(point: Point, change: Affine) -> Affine:
    """`change` with this point, not the origin, held still."""
    return Affine.of(point) @ change @ Affine.of((-point[0], -point[1]))
