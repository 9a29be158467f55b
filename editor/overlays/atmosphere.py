"""Handles for the water, the light shafts and the sway of what is selected."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from editor.target import EditTarget
from editor.viewport.painting import pen, polygon, qt_rect, qt_transform
from editor.viewport.tool import Handle, Overlay, Point, PointerEvent
from render.ecs.rows import as_rows
from render.geometry import Affine, Box
from render.scene import Filter, Graph, LightShafts, Shader, Water

Path = tuple[str | int, ...]
MAX_GRIPPED = 8
_WATER, _SHAFTS, _SWAY = "#7fd4ff", "#ffd678", "#a6e88a"


class _Guide(NamedTuple):
    """One effect's lines and grips, in the widget's pixels."""

    lines: QPainterPath
    color: str
    handles: list[Handle]


class AtmosphereOverlay(Overlay):
    """With nothing selected, it shows the scene's own water and light shafts."""

    id, title, icon = "atmosphere", "Atmosphere Handles", "mdi6.waves"

    def paint(self, painter: QPainter) -> None:
        for guide in self._guides():
            painter.strokePath(guide.lines, pen(QColor(16, 18, 22, 110), 3))
            painter.strokePath(guide.lines, pen(QColor(guide.color), dashed=True))

    def handles(self) -> Iterator[Handle]:
        for guide in self._guides():
            yield from guide.handles

    def _guides(self) -> Iterator[_Guide]:
        waters: list[tuple[EditTarget, Path, Water, Affine]] = []
        for target, filters, matrix in self._chains():
            for path, step in _steps(filters) if matrix.determinant else ():
                if isinstance(step, Water):
                    waters.append((target, path, step, matrix))
                elif isinstance(step, LightShafts):
                    yield self._shafts(target, path, step, matrix)
        for _, _, water, matrix in waters:
            # Layers that share a lake share its line.
            alike = [each[:2] for each in waters if each[2].level == water.level]
            yield self._water(alike, water, matrix)
        for row in self._rows():
            shader = self.document.world.component(row, "shader")
            if shader and shader.kind == "sway":
                yield from self._sway(row, shader)

    def _rows(self) -> list[int]:
        rows, picker = self.document.selection.rows, self.viewport.picker
        return picker.unlocked(picker.shown(rows)).tolist() if 0 < len(rows) <= MAX_GRIPPED else []

    def _chains(self) -> Iterator[tuple[EditTarget, tuple[Filter, ...], Affine]]:
        world, target = self.document.world, self.document.selection.target
        matrix_of = self.viewport.layer_matrix
        if target.kind == "scene" and world.settings.filters:
            yield target, world.settings.filters, matrix_of(None)
        for layer in self.document.selection.layers[:MAX_GRIPPED]:
            yield EditTarget.layers(layer), world.layer(layer).filters, matrix_of(layer)
        for row in self._rows():
            if filters := world.component(row, "filters"):
                own = EditTarget.entities(world.ids[row])
                yield own, filters, matrix_of(world.tree.layer_of(row))

    def _water(self, fields: list[tuple[EditTarget, Path]], water: Water, matrix: Affine) -> _Guide:
        def drag(pointer: PointerEvent) -> None:
            level = round(matrix.inverted().point(*pointer.position)[1])
            for target, path in fields:
                self.document.set(target, (*path, "level"), float(level), "Move the water line")
            self.viewport.show_readout(pointer.position, f"{level} px")

        x0, _, x1, _ = matrix.inverted().box(Box(0, 0, *self.viewport.extent))
        lines = QPainterPath()
        lines.addPolygon(polygon(matrix.point(x, water.level) for x in (x0, x1)))
        # Off the middle, where a centred picture has handles of its own.
        at = matrix.point(x0 + 0.4 * (x1 - x0), water.level)
        hint = "Drag to set the water line"
        grip = Handle(at, drag, "diamond", Qt.CursorShape.SizeVerCursor, hint, _WATER)
        return _Guide(lines, _WATER, [grip])

    def _shafts(self, target: EditTarget, path: Path, step: LightShafts, matrix: Affine) -> _Guide:
        world, inverse, origin = self.document.world, matrix.inverted(), step.origin
        follows = target.kind == "scene" and step.follow in world
        if follows:
            origin = (inverse @ self.viewport.entity_matrix(world.row(step.follow))).point(0, 0)

        def move(pointer: PointerEvent) -> None:
            x, y = map(round, inverse.point(*pointer.position))
            self._set(pointer, target, (*path, "origin"), (float(x), float(y)), f"{x}, {y}")

        def resize(pointer: PointerEvent) -> None:
            radius = round(2 * math.dist(origin, inverse.point(*pointer.position)))
            self._set(pointer, target, (*path, "radius"), float(radius), f"{radius} px")

        # The ring is where they have half of their power: their end is seldom in view.
        lines, half = QPainterPath(), step.radius / 2
        lines.addEllipse(qt_rect(Box(*origin, *origin).grown(half)))
        # Its grip faces the middle of the view, where it is most likely to show.
        x, y = inverse.point(*(side / 2 for side in self.viewport.extent))
        facing = math.degrees(math.atan2(y - origin[1], x - origin[0]))
        rim = (matrix @ Affine.of(origin, facing)).point(half, 0)
        grips = [Handle(rim, resize, "square", hint="Drag to set their reach", color=_SHAFTS)]
        if not follows:
            hint = "Drag to where the light comes from"
            grips.append(Handle(matrix.point(*origin), move, hint=hint, color=_SHAFTS))
        return _Guide(qt_transform(matrix).map(lines), _SHAFTS, grips)

    def _sway(self, row: int, shader: Shader) -> Iterator[_Guide]:
        box = Box(*self.viewport.pictures.bounds(as_rows(row))[0].tolist())
        matrix = self.viewport.entity_matrix(row) @ Affine.onto(box)
        if box.empty or not matrix.determinant:
            return
        target, foot = EditTarget.entities(self.document.world.ids[row]), shader.foot
        tip = float(foot < 0.5)

        def lean(pointer: PointerEvent) -> None:
            sway = round(min(abs(matrix.inverted().point(*pointer.position)[0] - 0.75), 2), 3)
            self._set(pointer, target, ("shader", "sway"), sway, f"{sway:.0%}")

        def hold(pointer: PointerEvent) -> None:
            share = round(min(max(matrix.inverted().point(*pointer.position)[1], 0.0), 1.0), 2)
            self._set(pointer, target, ("shader", "foot"), share, f"{share:.0%}")

        def bent(share: float, side: int) -> Point:
            # Beside the middle, so that the grips stay clear of those that scale.
            return matrix.point(0.75 + side * shader.sway * share**2, foot + (tip - foot) * share)

        lines = QPainterPath()
        for side in (-1, 1):
            lines.addPolygon(polygon(bent(step / 12, side) for step in range(13)))
        grips = [
            Handle(bent(1, 1), lean, hint="Drag to set how far it sways", color=_SWAY),
            Handle(bent(0, 1), hold, "diamond", hint="Drag to where it is held", color=_SWAY),
        ]
        yield _Guide(lines, _SWAY, grips)

    def _set(
        self, pointer: PointerEvent, target: EditTarget, path: Path, value: Any, readout: str
    ) -> None:
        owner = "sway" if path[0] == "shader" else "light shafts"
        self.document.set(target, path, value, f"Adjust the {owner}")
        self.viewport.show_readout(pointer.position, readout)


def _steps(filters: tuple[Filter, ...]) -> Iterator[tuple[Path, Filter]]:
    """The enabled filters, also those in graphs, with their paths."""
    for index, step in enumerate(filters):
        if isinstance(step, Graph) and step.enabled:
            for inner, each in enumerate(step.passes):
                if each.filter.enabled:
                    yield ("filters", index, "passes", inner, "filter"), each.filter
        elif step.enabled:
            yield ("filters", index), step
