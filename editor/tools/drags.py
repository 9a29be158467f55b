"""One function for each kind of drag. It is called at the start, and returns the step."""

import math
from collections.abc import Callable

import numpy as np

from editor.edits.pivot import PivotMove
from editor.viewport.gizmo import SelectionBox, WidgetTransform, about
from editor.viewport.tool import Point, PointerEvent
from editor.viewport.widget import Viewport
from render.ecs.hierarchy import NO_PARENT
from render.geometry import IDENTITY, Affine, Box

DragUpdate = Callable[[PointerEvent], None]
COARSE_ANGLE = 15
MIN_FACTOR = 1e-3
"""A drag never scales to 0, from where no other drag could lead back."""
PIVOT_SNAP_DISTANCE = 7


def moving(
    viewport: Viewport, frame: SelectionBox, start: Point, axis: int | None = None
) -> DragUpdate:
    """Move the selection, along one `axis` if it is given."""
    grip = WidgetTransform(viewport, frame.rows, "Move")
    to_widget = viewport.layer_matrix(frame.layer)
    to_layer = to_widget.inverted()
    origin = grip.edit.matrices[4:, -1]
    box = (to_layer @ frame.matrix).box(frame.box)
    grabbed = to_layer.points(start)

    def step(pointer: PointerEvent) -> None:
        # The view may be zoomed or panned in mid-drag.
        to_pointer = viewport.layer_matrix(frame.layer).inverted().points(pointer.position)
        move = to_pointer - grabbed
        along = int(abs(move[1]) > abs(move[0])) if axis is None and pointer.shift else axis
        if along is not None:
            move[1 - along] = 0
        moved_box = Affine.of((move[0], move[1])).box(box)
        x, y = (origin + move).tolist()
        move = (
            viewport.snapper.point((x, y), frame.layer, pointer.ctrl, moved_box, frame.rows)
            - origin
        )
        if along is not None:
            move[1 - along] = 0
        grip.shift(to_widget.points([move]) - to_widget[4:])
        viewport.show_readout(pointer.position, "{:g}, {:g}".format(*(origin + move).round(2)))

    return step


def rotating(viewport: Viewport, frame: SelectionBox, start: Point) -> DragUpdate:
    world, grip = viewport.document.world, WidgetTransform(viewport, frame.rows, "Rotate")
    alone = len(frame.rows) == 1
    # Measured in the parent's space, one entity follows the pointer under any flip or stretch.
    space, parent = IDENTITY, int(world.tree.parent[frame.rows[0]])
    if alone and parent != NO_PARENT and viewport.entity_matrix(parent).determinant:
        space = viewport.entity_matrix(parent).inverted()
    base = float(grip.edit.start["rotation"][0]) if alone else 0.0

    def bearing(point: Point) -> float:
        x, y = space.points(point) - space.points(frame.pivot)
        return math.degrees(math.atan2(y, x))

    turned = 0.0

    def step(pointer: PointerEvent) -> None:
        nonlocal turned
        turned += (bearing(pointer.position) - bearing(start) - turned + 180) % 360 - 180
        unit = COARSE_ANGLE if pointer.shift else 0.1 if pointer.ctrl else 1
        angle = round(round((base + turned) / unit) * unit, 1) + 0.0
        if alone:
            grip.edit.pose(grip.label, rotation=np.array([angle]))
        else:
            grip.transform(about(frame.pivot, Affine.of(rotation=angle)))
        viewport.show_readout(pointer.position, f"{angle:g}°")

    return step


def resizing(
    viewport: Viewport, frame: SelectionBox, start: Point, u: float, v: float
) -> DragUpdate:
    """Scale by the handle at fractions `u`, `v` of the box. Past the opposite side, it flips."""
    grip, to_frame = WidgetTransform(viewport, frame.rows, "Scale"), frame.matrix.inverted()
    held = frame.at(u, v)

    def step(pointer: PointerEvent) -> None:
        to_widget = viewport.layer_matrix(frame.layer)
        x, y = to_widget.inverted().points(np.add(held, pointer.position) - start).tolist()
        if frame.matrix.upright:
            x, y = viewport.snapper.point((x, y), frame.layer, pointer.ctrl, moving=frame.rows)
        fixed = to_frame.point(*(frame.pivot if pointer.alt else frame.at(1 - u, 1 - v)))
        before, after = to_frame.points([held, to_widget.point(x, y)]) - fixed
        free = np.not_equal((u, v), 0.5) & (np.abs(before) > 1e-9)
        factors = np.divide(after, before, out=np.ones(2), where=free)
        if pointer.shift and free.any():
            factors = np.copysign(np.abs(factors[free]).max(), factors)
        _scale(viewport, grip, frame, fixed, factors, pointer)

    return step


def scaling(viewport: Viewport, frame: SelectionBox, start: Point) -> DragUpdate:
    """Scale evenly about the pivot."""
    grip = WidgetTransform(viewport, frame.rows, "Scale")
    fixed = frame.matrix.inverted().point(*frame.pivot)
    reach = math.dist(start, frame.pivot)

    def step(pointer: PointerEvent) -> None:
        factor = 1 + (math.dist(pointer.position, frame.pivot) - reach) / max(reach, 24)
        factor = round(max(factor, 0.01), 1 if pointer.shift else 2)
        _scale(viewport, grip, frame, fixed, np.full(2, factor), pointer)

    return step


def pivoting(viewport: Viewport, frame: SelectionBox, _start: Point) -> DragUpdate:
    """Move the pivot, which snaps to the box's corners, sides and centre."""
    landmarks = [frame.at(u, v) for u in (0, 0.5, 1) for v in (0, 0.5, 1)]
    own = Box(*viewport.picker.own_boxes(frame.rows[:1])[0].tolist())
    alone = len(frame.rows) == 1 and frame.matrix is not IDENTITY
    edit = PivotMove(viewport.document, int(frame.rows[0]), own) if alone else None

    def step(pointer: PointerEvent) -> None:
        to_widget = viewport.layer_matrix(frame.layer)
        point = min(landmarks, key=lambda landmark: math.dist(landmark, pointer.position))
        if pointer.ctrl or math.dist(point, pointer.position) > PIVOT_SNAP_DISTANCE:
            point = to_widget.point(*viewport.snap(pointer.position, frame.layer))
        if edit:
            edit.to(frame.matrix.inverted().point(*point))
        else:
            viewport.gizmo.set_shared_pivot(to_widget.inverted().point(*point))

    return step


def _scale(
    viewport: Viewport,
    grip: WidgetTransform,
    frame: SelectionBox,
    fixed: Point,
    factors: np.ndarray,
    at: PointerEvent,
) -> None:
    x, y = np.copysign(np.maximum(np.abs(factors), MIN_FACTOR), factors).round(6).tolist()
    grip.transform(frame.matrix @ about(fixed, Affine.of(scale=(x, y))) @ frame.matrix.inverted())
    viewport.show_readout(at.position, f"{x:.0%} × {y:.0%}")
