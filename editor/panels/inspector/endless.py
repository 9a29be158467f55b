"""Endless layers: the ticks that make one, and keeping its step equal to the art that set it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from editor.context import Editor
from editor.target import EditTarget
from editor.widgets import ElidedLabel, hbox, icon_button
from editor.widgets.controls import squeezable
from editor.widgets.rows import BUTTON
from editor.widgets.simple import CheckBox
from render.ecs import World
from render.ecs.rows import NO_ROWS, Rows

_DIGITS = 2
_NO_BOUNDS = np.empty((4, 0))


class _Span(NamedTuple):
    """A layer's step along one axis, and the entities whose outer edges are that far apart."""

    layer: str
    axis: int
    step: float
    ends: list[str]

    def stands(self, world: World, bounds: np.ndarray) -> bool:
        """Whether its ends are still a step apart."""
        if not all(
            end in world and world.tree.layer_of(world.row(end)) == self.layer for end in self.ends
        ):
            return False
        first, last = map(world.row, self.ends)
        return _near(bounds.item(self.axis + 2, last) - bounds.item(self.axis, first), self.step)


class EndlessLayers(QObject):
    """An editor service that changes a layer's step along with its art, in the same undo step.

    Only the pieces that the step was measured on count, so a tree that overhangs the end of a
    strip of ground opens no gap in it. A step that matches no art is the user's, and stays.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._following = False
        editor.document_changed.connect(self._attach)
        self._attach()

    def size_of(self, layer: str, axis: int, rows: Rows | None = None) -> float:
        """Of what these entities draw, or else the whole layer; 0 if that is nothing."""
        rows = self._editor.document.world.tree.order(layer) if rows is None else rows
        _, starts, ends = _edges(self._bounds(), axis, rows)
        return round(float(ends.max() - starts.min()), _DIGITS) if len(ends) else 0.0

    def _attach(self) -> None:
        self._editor.document.around_step = self._follow

    @contextmanager
    def _follow(self) -> Iterator[None]:
        document = self._editor.document
        if self._following:
            yield
            return
        self._following = True
        try:
            spans, revision = list(self._spans()), document.world.revision
            yield
            if spans and document.world.revision != revision:
                document.instances.sync()
                self._editor.viewport.pictures.advance()
                bounds = self._bounds()
                for span in spans:
                    if not span.stands(document.world, bounds):
                        self._refit(span)
        finally:
            self._following = False

    def _spans(self) -> Iterator[_Span]:
        world = self._editor.document.world
        layers = [layer for layer in world.authored_layers if any(layer.repeat)]
        bounds = self._bounds() if layers else _NO_BOUNDS
        for layer in layers:
            for axis, step in enumerate(layer.repeat):
                if step and len((edges := _edges(bounds, axis, world.tree.order(layer.id)))[0]):
                    rows, starts, ends = edges
                    widest = int((ends - starts).argmax())
                    for first, last in ((widest, widest), (starts.argmin(), ends.argmax())):
                        if _near(ends[last] - starts[first], step):
                            ids = [world.ids[rows[first]], world.ids[rows[last]]]
                            yield _Span(layer.id, axis, step, ids)
                            break

    def _refit(self, span: _Span) -> None:
        document, world = self._editor.document, self._editor.document.world
        target, path = EditTarget.layers(span.layer), ("repeat", span.axis)
        if not world.has_layer(span.layer) or document.get(target, path) != span.step:
            return
        rows = world.rows(filter(world.__contains__, span.ends))
        kept = [world.tree.layer_of(row) for row in rows.tolist()] == [span.layer] * 2
        size = self.size_of(span.layer, span.axis, rows if kept else None)
        if size != span.step and document.assets.loading:  # the art was swapped
            document.assets.wait()
            size = self.size_of(span.layer, span.axis, rows if kept else None)
        if size and abs(size - span.step) > 10**-_DIGITS / 2:
            document.set(target, path, size)

    def _bounds(self) -> np.ndarray:
        """[edge, row]; empty until the viewport can draw."""
        with self._editor.drawing() as engine:
            return engine.renderer.bounds(engine.world) if engine else _NO_BOUNDS


def _edges(bounds: np.ndarray, axis: int, rows: Rows) -> tuple[Rows, np.ndarray, np.ndarray]:
    """Those of the entities that draw anything, with where each starts and ends."""
    rows = rows if bounds.size else NO_ROWS
    starts, ends = bounds[axis][rows], bounds[axis + 2][rows]
    drawn = starts < ends
    return rows[drawn], starts[drawn], ends[drawn]


def _near(size: float, step: float) -> bool:
    return abs(size - step) < 10**-_DIGITS


class RepeatCheckBoxes(QWidget):
    """Check boxes that make a layer repeat at the size of its contents, and a button to refit."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self.ticks = [CheckBox(f"Repeat {way}") for way in ("across", "down")]
        label = ElidedLabel("Endless", "muted")
        choices = hbox(self.ticks[0], ElidedLabel("Across"), self.ticks[1], ElidedLabel("Down"))
        squeezable(label, 37)
        squeezable(choices, 63)
        fit = icon_button("mdi6.arrow-expand-horizontal", "Fit to all contents", self._fit, BUTTON)
        hbox(label, choices, fit, on=self)
        self.setToolTip("Repeat the layer without end, at the size of its contents.")
        for axis, tick in enumerate(self.ticks):
            tick.clicked.connect(lambda on, axis=axis: self._repeat(axis, on))

    def refresh(self) -> None:
        document = self._editor.document
        for axis, tick in enumerate(self.ticks):
            steps = document.get_all(document.target, ("repeat", axis))
            tick.show_state(any(steps), mixed=any(steps) and not all(steps))

    def _fit(self) -> None:
        with self._editor.document.transaction("Fit the repeat"):
            for axis, tick in enumerate(self.ticks):
                self._repeat(axis, tick.isChecked())

    def _repeat(self, axis: int, on: bool) -> None:
        document, layers = self._editor.document, self._editor.service(EndlessLayers)
        with document.transaction("Repeat" if on else "Stop repeating"):
            for key in document.selection.layers:
                step = layers.size_of(key, axis) or float(document.world.settings.stage.size[axis])
                document.set(EditTarget.layers(key), ("repeat", axis), step * on)
