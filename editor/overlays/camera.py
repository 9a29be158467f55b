"""The game camera's frame. Dragging it previews parallax, and edits nothing."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from editor.viewport.painting import OVERLAY_DARK, OVERLAY_LIGHT, draw_label, qt_rect
from editor.viewport.tool import Handle, Overlay, PointerEvent
from render.geometry import Affine, Box, Rect

TAB = (190, 22)


class CameraFrame(Overlay):
    """Outlines what the game camera sees. Dragging its label previews parallax."""

    id, title, icon = "camera", "Camera Frame", "mdi6.crop-free"

    def paint(self, painter: QPainter) -> None:
        frame = self._frame()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for grown, color in (
            (2, QColor(OVERLAY_DARK.red(), OVERLAY_DARK.green(), OVERLAY_DARK.blue(), 150)),
            (1, OVERLAY_LIGHT),
        ):
            for side in frame.grown(grown).without(frame.grown(grown - 1)):
                painter.fillRect(qt_rect(side), color)
        previewing = self.viewport.state.camera
        size = self.document.world.settings.stage.size
        text = (
            "Camera at {:g}, {:g}".format(*previewing)
            if previewing
            else "Camera {} × {}".format(*size)
        )
        draw_label(painter, (frame.x0 - 2, frame.y0 - TAB[1] - 2), text)

    def handles(self) -> Iterator[Handle]:
        viewport, frame = self.viewport, self._frame()
        state = viewport.state
        before = state.camera, state.center
        to_world = viewport.layer_matrix(None).inverted()
        x, y = to_world.point(*Affine.onto(frame).point(0.5, 0.5))

        def drag(pointer: PointerEvent) -> None:
            (x0, y0), (x1, y1) = (
                to_world.point(*viewport.pressed_at),
                to_world.point(*pointer.position),
            )
            right, down = round(x1 - x0), round(y1 - y0)
            if pointer.shift:
                right, down = (right, 0) if abs(right) > abs(down) else (0, down)
            state.camera, state.center = (round(x + right, 2), round(y + down, 2)), before[1]
            # The view pans the other way, so the world stands still and the frame moves over it.
            state.pan(*to_world.inverted()._replace(tx=0, ty=0).point(right, down))
            viewport.redraw_view()

        def cancel() -> None:
            state.camera, state.center = before

        tab = QRectF(frame.x0, frame.y0 - TAB[1] - 2, min(TAB[0], frame.size[0]), TAB[1])
        yield Handle(
            (frame.x0, frame.y0),
            drag,
            cursor=Qt.CursorShape.SizeAllCursor,
            hint="Drag the camera to preview parallax; double-click to put it back.",
            double_click=viewport.reset_camera,
            release=lambda _: self.editor.refresh_actions(),
            cancel=cancel,
            covers=lambda point: tab.contains(*point),
        )

    def _frame(self) -> Rect:
        stage = Box(0, 0, *self.document.world.settings.stage.size)
        return Rect(*map(round, self.viewport.stage_matrix().box(stage)))
