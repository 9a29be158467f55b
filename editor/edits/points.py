"""The outlines that an entity's components are made of, as one kind of thing to edit."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace
from PySide6.QtGui import QPainterPath

from editor.commands.checks import EditError
from editor.document import Document
from editor.target import EditTarget
from render.draw.pipes.shape import outline_of
from render.ecs import World
from render.geometry import Box
from render.scene import Mesh, PathStep, Shape

Point = tuple[float, float]
Steps = tuple[PathStep, ...]


class EditablePath(NamedTuple):
    """The editable points of one component field, as path steps in the entity's local pixels.

    It is immutable: its methods return new steps, to be passed to `store`.
    """

    component: str
    field: str
    steps: Steps
    closed: bool
    min_points: int

    def moved(self, index: int, to: Point) -> Steps:
        """The steps with one point moved. Where a curve closes the path, both ends move."""
        ends = (0, len(self.steps) - 1)
        if (
            self.closed
            and index in ends
            and self.steps[-1].controls
            and self.steps[0].to == self.steps[-1].to
        ):
            return self._replace(steps=self._dragged(0, to))._dragged(ends[1], to)
        return self._dragged(index, to)

    def _dragged(self, index: int, to: Point) -> Steps:
        """A cubic curve's control point goes along with its end."""
        steps = list(self.steps)
        old = steps[index].to

        def along(point: Point) -> Point:
            return round(point[0] + to[0] - old[0], 6), round(point[1] + to[1] - old[1], 6)

        own = steps[index].controls
        steps[index] = replace(
            steps[index], to=to, controls=(own[0], along(own[1])) if len(own) == 2 else own
        )
        if index + 1 < len(steps) and len(after := steps[index + 1].controls) == 2:
            steps[index + 1] = replace(steps[index + 1], controls=(along(after[0]), after[1]))
        return tuple(steps)

    def controlled(self, index: int, controls: tuple[Point, ...]) -> Steps:
        step = replace(self.steps[index], controls=controls)
        return (*self.steps[:index], step, *self.steps[index + 1 :])

    def without(self, index: int) -> Steps:
        if len(self.steps) <= self.min_points:
            raise EditError(f"this outline needs {self.min_points} points")
        later = list(self.steps[index + 1 :])
        if later and self.steps[index].move:
            later[0] = replace(later[0], move=True)
        return (*self.steps[:index], *later)

    def sides(self) -> Iterator[tuple[int, tuple[Point, ...]]]:
        """The index that a new point on each side would take, and the side's own points."""
        steps = self.steps
        starts = [index for index, step in enumerate(steps) if step.move or not index]
        for first, end in pairwise([*starts, len(steps)]):
            for index in range(first + 1, end):
                yield index, (steps[index - 1].to, *steps[index].controls, steps[index].to)
            if self.closed and end - first > 2 and steps[end - 1].to != steps[first].to:
                yield end, (steps[end - 1].to, steps[first].to)

    def split(self, index: int, side: tuple[Point, ...]) -> "EditablePath":
        """The path with a new point half-way along a side. A curve keeps its shape."""
        first, second = halves(side)
        later = list(self.steps[index:])
        if len(side) > 2:
            later[0] = replace(later[0], controls=second[1:-1])
        return self._replace(steps=(*self.steps[:index], PathStep(first[-1], first[1:-1]), *later))

    def bent(self, index: int, side: tuple[Point, ...], through: Point) -> Steps:
        """A side as a cubic curve whose middle lies on a point."""
        middle = halves((side[0], side[-1]))[1][0]
        controls = tuple(
            (
                round(x + (through[0] - middle[0]) * 4 / 3, 6),
                round(y + (through[1] - middle[1]) * 4 / 3, 6),
            )
            for x, y in (_between(side[0], side[-1], share) for share in (1 / 3, 2 / 3))
        )
        closing = index == len(self.steps) or self.steps[index].move
        return (
            *self.steps[:index],
            PathStep(side[-1], controls),
            *self.steps[index + (not closing) :],
        )


def halves(side: tuple[Point, ...]) -> tuple[tuple[Point, ...], tuple[Point, ...]]:
    """A line or a Bézier curve cut in two, by de Casteljau's construction."""
    levels = [side]
    while len(levels[-1]) > 1:
        levels.append(tuple(_between(a, b, 0.5) for a, b in pairwise(levels[-1])))
    return tuple(level[0] for level in levels), tuple(level[-1] for level in reversed(levels))


def _between(a: Point, b: Point, share: float) -> Point:
    return round(a[0] + (b[0] - a[0]) * share, 6), round(a[1] + (b[1] - a[1]) * share, 6)


def outlines_of(world: World, row: int) -> Iterator[EditablePath]:
    shape, mesh, marker, occluder = (
        world.authored_component(row, name) for name in ("shape", "mesh", "marker", "occluder")
    )
    if shape and shape.kind == "path":
        yield EditablePath("shape", "path", shape.path, shape.closed, 2)
    elif shape and shape.kind == "polygon":
        yield EditablePath("shape", "points", _steps(shape.points), shape.closed, 2 + shape.closed)
    if mesh:
        yield EditablePath("mesh", "vertices", _steps(mesh.vertices), False, 3)
    if marker and marker.kind in ("polygon", "polyline"):
        closed = marker.kind == "polygon"
        yield EditablePath("marker", "points", _steps(marker.points), closed, 2 + closed)
    if occluder and occluder.points:
        yield EditablePath("occluder", "points", _steps(occluder.points), True, 2)


def store(document: Document, entity: str, outline: EditablePath, steps: Steps, label: str) -> None:
    """Write steps back to the entity's component. A polygon that gets a curve becomes a path."""
    target = EditTarget.entities(entity)
    if outline.component == "shape" and outline.field == "points":
        curved = any(step.controls for step in steps)
        points = () if curved else tuple(step.to for step in steps)
        fields = {"kind": "path" if curved else "polygon", "points": points, "path": steps * curved}
        document.update(target, "shape", lambda shape: replace(shape, **fields), label)
    else:
        value = steps if outline.field == "path" else tuple(step.to for step in steps)
        document.set(target, (outline.component, outline.field), value, label)


def convert(document: Document, entity: str, own_box: Box) -> None:
    """Give points to a shape, marker or occluder that has only a size, or only `own_box`."""
    target, row = EditTarget.entities(entity), document.world.row(entity)
    shape, marker, occluder = (
        document.world.authored_component(row, name) for name in ("shape", "marker", "occluder")
    )
    with document.transaction("Convert to points"):
        if shape and shape.kind not in ("polygon", "path"):
            document.set(target, "shape", _as_path(shape))
        if marker and marker.kind == "rect":
            points = _corners(marker.size, marker.anchor)
            document.set(target, "marker", replace(marker, kind="polygon", points=points))
        if occluder and not occluder.points and (occluder.size or not own_box.empty):
            x0, y0, x1, y1 = (round(edge, 2) for edge in own_box)
            points = (
                _corners(occluder.size, (0.5, 0.5))
                if occluder.size
                else ((x0, y0), (x1, y0), (x1, y1), (x0, y1))
            )
            document.set(target, "occluder", replace(occluder, size=None, points=points))


def grid_mesh(image: str, size: tuple[float, float], cells: int) -> Mesh:
    """A centred sheet of `cells`×`cells` squares, ready to be bent."""
    side = cells + 1
    uvs = tuple(
        (round(i / cells, 6), round(j / cells, 6)) for j in range(side) for i in range(side)
    )
    firsts = [j * side + i for j in range(cells) for i in range(cells)]
    indices = tuple(at + step for at in firsts for step in (0, 1, side, 1, side + 1, side))
    vertices = tuple((round((u - 0.5) * size[0], 2), round((v - 0.5) * size[1], 2)) for u, v in uvs)
    return Mesh(vertices, indices, uvs, image=image)


def _steps(points: tuple[Point, ...]) -> Steps:
    return tuple(map(PathStep, points))


def _corners(size: Point, anchor: Point) -> tuple[Point, ...]:
    unit = (0, 0), (1, 0), (1, 1), (0, 1)
    return tuple(((u - anchor[0]) * size[0], (v - anchor[1]) * size[1]) for u, v in unit)


def _as_path(shape: Shape) -> Shape:
    if shape.kind == "rect":
        return replace(
            shape, kind="polygon", points=_corners(shape.size, shape.anchor), closed=True
        )
    path = outline_of(shape).translated(
        -shape.anchor[0] * shape.size[0], -shape.anchor[1] * shape.size[1]
    )
    elements: list[Any] = [path.elementAt(index) for index in range(path.elementCount())]
    points = [(round(element.x, 3), round(element.y, 3)) for element in elements]
    steps = []
    for index, element in enumerate(elements):
        if element.type == QPainterPath.ElementType.CurveToElement:
            steps.append(PathStep(points[index + 2], tuple(points[index : index + 2])))
        elif element.type != QPainterPath.ElementType.CurveToDataElement:
            steps.append(PathStep(points[index]))
    return replace(
        shape, kind="path", path=tuple(steps), closed=shape.closed or shape.kind != "arc"
    )
