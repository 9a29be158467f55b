"""Tabs under the camera's frame that set its dolly, focus and aperture."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from editor.target import SCENE
from editor.viewport.painting import draw_label
from editor.viewport.tool import Handle, Overlay, PointerEvent
from render.scene import Camera
from render.scene.fields import LARGEST
from render.scene.stage import MAX_APERTURE, MAX_DOLLY

_GAP = 4


class _Tab(NamedTuple):
    field: str
    per_pixel: float
    low: float
    high: float
    digits: int
    purpose: str


_TABS = (
    _Tab("dolly", 0.002, -MAX_DOLLY, MAX_DOLLY, 2, "move the camera into the layers"),
    _Tab("focus", 0.005, -LARGEST, LARGEST, 2, "choose the parallax that is sharp"),
    _Tab("aperture", 0.1, 0, MAX_APERTURE, 1, "blur what is out of focus"),
)


class LensTabs(Overlay):
    """Shown with the camera's frame, in a scene that has depth. A drag is an edit."""

    id = "lens"

    def paint(self, painter: QPainter) -> None:
        for _, text, rect in self._placed():
            draw_label(painter, (rect.left(), rect.top()), text)

    def handles(self) -> Iterator[Handle]:
        camera = self.document.world.settings.camera
        for tab, _, rect in self._placed():
            yield Handle(
                (rect.center().x(), rect.center().y()),
                partial(self._drag, tab, getattr(camera, tab.field)),
                cursor=Qt.CursorShape.SizeHorCursor,
                hint=f"Drag sideways to {tab.purpose}; double-click to reset.",
                double_click=partial(self._set, tab, getattr(Camera(), tab.field)),
                covers=partial(_holds, rect),
            )

    def _drag(self, tab: _Tab, start: float, pointer: PointerEvent) -> None:
        value = start + (pointer.position[0] - self.viewport.pressed_at[0]) * tab.per_pixel
        self._set(tab, round(min(max(value, tab.low), tab.high), tab.digits) + 0.0)

    def _set(self, tab: _Tab, value: float) -> None:
        self.document.set(SCENE, ("camera", tab.field), value, f"Set camera {tab.field}")

    def _placed(self) -> Iterator[tuple[_Tab, str, QRectF]]:
        world, metrics = self.document.world, self.viewport.fontMetrics()
        camera = world.settings.camera
        depths = {layer.parallax[0] for layer in world.layers if layer.space == "world"}
        if self.viewport.shows("camera") and (len(depths) > 1 or camera.dolly or camera.aperture):
            x, y = self.viewport.stage_matrix().point(0, world.settings.stage.size[1])
            for tab in _TABS:
                text = f"{tab.field.capitalize()} {getattr(camera, tab.field):.{tab.digits}f}"
                width = metrics.horizontalAdvance(text) + 10
                yield tab, text, QRectF(x - 2, y + _GAP, width, metrics.height() + 4)
                x += width + _GAP


def _holds(rect: QRectF, point: tuple[float, float]) -> bool:
    return rect.contains(*point)
