"""Looking through the game camera, and moving the camera itself."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace as changed
from typing import Any

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from editor.actions import Action
from editor.context import Editor
from editor.document import Document
from editor.edits import keys
from editor.edits.key_shapes import tidy
from editor.overlays.camera import CameraFrame
from editor.target import SCENE
from editor.viewport import Viewport
from editor.viewport.painting import OVERLAY_DARK, draw_label, pen, qt_rect
from editor.viewport.tool import Handle, Overlay, Point, PointerEvent
from render.geometry import Box
from render.scene import Key

_DIMMING, _BELOW_RULER = 205, 20
_PIXELS_TO_DOUBLE, _DEGREES_A_PIXEL = 200, 0.25
_GRIPS = {
    "Turn": ("rotation", "Drag sideways to turn the camera. Shift turns by 15°."),
    "Zoom": ("zoom", "Drag sideways to zoom the camera."),
    "Move": ("position", "Drag to move the camera. Shift locks the axis."),
}
_LABELS = {"position": "Move camera", "zoom": "Zoom camera", "rotation": "Turn camera"}


class Shot(Overlay):
    """While we look through the camera, dims the rest, and has grips to move, zoom and turn it."""

    id = "shot"

    def paint(self, painter: QPainter) -> None:
        if self.viewport.options.through_camera:
            color, (width, height) = QColor(OVERLAY_DARK), self.viewport.extent
            color.setAlpha(_DIMMING)
            seen = self._frame().toRect() & self.viewport.rect()
            left, top, across, down = seen.x(), seen.y(), seen.width(), seen.height()
            painter.fillRect(0, 0, width, top, color)
            painter.fillRect(0, top + down, width, height, color)
            painter.fillRect(0, top, left, down, color)
            painter.fillRect(left + across, top, width, down, color)
            for title, area in self._grips():
                draw_label(painter, (area.left(), area.top()), title)
                painter.setPen(pen("handle"))
                painter.drawRoundedRect(area, 3, 3)

    def handles(self) -> Iterator[Handle]:
        viewport = self.viewport
        for title, area in self._grips() if viewport.options.through_camera else ():
            name, hint = _GRIPS[title]
            cursor = (
                Qt.CursorShape.SizeAllCursor if title == "Move" else Qt.CursorShape.SizeHorCursor
            )
            yield Handle(
                (area.left(), area.top()),
                _drag(viewport, name),
                cursor=cursor,
                hint=hint,
                covers=lambda point, area=area: area.contains(*point),  # type: ignore[misc]
            )

    def _frame(self) -> QRectF:
        stage = Box(0, 0, *self.document.world.settings.stage.size)
        return qt_rect(self.viewport.stage_matrix().box(stage))

    def _grips(self) -> Iterator[tuple[str, QRectF]]:
        """Over the frame's right end, or at the viewport's edge if that is out of sight."""
        metrics, frame = self.viewport.fontMetrics(), self._frame()
        right, height = min(frame.right(), self.viewport.width() - 4), metrics.height() + 4
        top = max(frame.top() - height - 4, _BELOW_RULER)
        for title in _GRIPS:
            width = metrics.horizontalAdvance(title) + 10
            yield title, QRectF(right - width, top, width, height)
            right -= width + 4


class CameraLabel(Overlay):
    """While recording or looking through the camera, its label edits it, and previews nothing."""

    id = "camera_label"

    def handles(self) -> Iterator[Handle]:
        viewport = self.viewport
        edits = viewport.options.through_camera or self.document.recording
        if edits and viewport.shows(CameraFrame.id):
            label = next(iter(viewport.overlays[CameraFrame.id].handles()))
            move, hint = _drag(viewport, "position"), _GRIPS["Move"][1]
            yield changed(label, drag=move, hint=hint, double_click=None)


def _drag(viewport: Viewport, name: str) -> Callable[[PointerEvent], None]:
    document, field = viewport.document, f"camera.{name}"
    to_world = viewport.layer_matrix(None).inverted()
    start: Any = None

    def drag(pointer: PointerEvent) -> None:
        nonlocal start
        start = keys.shown_value(document, SCENE, field) if start is None else start
        pressed = viewport.pressed_at
        across = pointer.position[0] - pressed[0]
        value: Any
        if name == "position":
            to = to_world.point(*axis_locked(pressed, pointer))
            value = tidy(start + np.subtract(to, to_world.point(*pressed)).round())
            readout = "{:g}, {:g}".format(*value)
        elif name == "zoom":
            value = min(max(round(start * 2 ** (across / _PIXELS_TO_DOUBLE), 3), 1e-3), 1e4)
            readout = f"{value:.0%}"
        else:
            value = start + across * _DEGREES_A_PIXEL
            value = round(value / 15) * 15.0 if pointer.shift else value
            readout = f"{value:g}°"
        with world_held_still(viewport):
            viewport.state.camera = None
            _set(document, name, value)
        viewport.show_readout(pointer.position, readout)

    return drag


def _set(document: Document, name: str, value: Any) -> None:
    """As with an entity: Record sets a key, and else a keyed field's whole motion follows."""
    field, label = f"camera.{name}", _LABELS[name]
    shown, track = (ask(document, SCENE, field) for ask in (keys.shown_value, keys.track_index))

    def follow(key: Key) -> Key:
        old: Any = np.array(key.value)
        new = np.round(old / shown * value if name == "zoom" else old - shown + value, 6)
        return replace(key, value=tuple(new.tolist()) if new.ndim else float(new))

    with document.transaction(label):
        if document.recording:
            keys.record(document, SCENE, field, shown, value)
        elif track is None:
            document.set(SCENE, field, value, label)
        else:
            keys.change_track(document, SCENE, track, lambda old: map(follow, old), label)


def axis_locked(start: Point, pointer: PointerEvent) -> Point:
    """The pointer's place; with Shift, straight across or down from `start`."""
    x, y = pointer.position
    ways = ((x, start[1]), (start[0], y)) if pointer.shift else ((x, y),)
    return min(ways, key=lambda way: math.dist(way, (x, y)))


@contextmanager
def world_held_still(viewport: Viewport) -> Iterator[None]:
    """If the camera moves meanwhile, its frame slides over the world, unless we look through it."""
    before = viewport.layer_matrix(None).point(0, 0)
    yield
    after = viewport.layer_matrix(None).point(0, 0)
    if before != after and not viewport.options.through_camera:
        viewport.pan(before[0] - after[0], before[1] - after[1])


def _look_through(editor: Editor) -> None:
    options, view = editor.viewport.options, editor.document.view
    options.through_camera ^= True
    options.save(editor.settings)
    if options.through_camera:
        view.camera = view.center = None
    editor.viewport.redraw_view()


LOOK_THROUGH = Action(
    "view.through_camera",
    "Look Through Camera",
    _look_through,
    "View",
    "C",
    "mdi6.video-outline",
    checked=lambda editor: editor.viewport.options.through_camera,
    toolbar=True,
    section="effects",
    help="Dim what the camera does not see. Its frame stays put while you move it.",
)
