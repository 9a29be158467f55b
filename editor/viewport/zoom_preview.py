"""While the wheel turns over a scene that is slow to draw, its last picture is only stretched."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QElapsedTimer, QRectF
from PySide6.QtGui import QPainter, QRegion

from editor import theme
from editor.throttle import delayed
from editor.viewport.screens import Screen
from render.canvas import Image
from render.geometry import Affine, Box, Rect
from render.gpu import Device

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport

SLOW_MS = 70
SETTLE_MS = 140


class _LastFrame(NamedTuple):
    image: Image
    area: Rect
    matrix: Affine
    """From the stage plane to device pixels, when it was drawn."""


class ZoomPreview:
    """Stretches the last frame during a wheel zoom, if drawing at a new scale was slow."""

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport = viewport
        self._last: _LastFrame | None = None
        self._since_rescale = QElapsedTimer()
        self.is_slow = False
        """Whether the last frame at a new scale took more than `SLOW_MS`."""
        self._settle = delayed(viewport, SETTLE_MS, viewport.update)
        viewport.frameSwapped.connect(self._time_frame)

    def prolong(self) -> None:
        """The gesture goes on. The exact picture follows when it pauses."""
        if self.is_slow:
            self._settle.start()

    def keep(self, image: Image, area: Rect) -> None:
        """Remember the frame just drawn, and where it was shown."""
        self._last = _LastFrame(image, area, self._viewport.device_matrix())

    def forget(self) -> None:
        self._last = None

    def draw(self, device: Device, screen: Screen) -> bool:
        """Draw the stretched frame if a zoom is under way, and return whether it did."""
        viewport = self._viewport
        if self._last is None or viewport.wipe or not self._settle.isActive():
            if self._last is None or self._last.matrix.a != viewport.device_matrix().a:
                self._since_rescale.start()
            return False
        image, shown, drawn_at = self._last
        area = (viewport.device_matrix() @ drawn_at.inverted()).box(Box(*shown))
        if max(map(abs, area)) > 2**15:
            return False
        left, top, right, bottom = map(round, area)
        ratio, size = viewport.devicePixelRatioF(), (right - left, bottom - top)
        with QPainter(screen.paint_device) as painter:
            covered = QRectF(left / ratio, top / ratio, size[0] / ratio, size[1] / ratio).toRect()
            painter.setClipRegion(
                QRegion(viewport.rect()) - QRegion(covered.adjusted(1, 1, -1, -1))
            )
            painter.fillRect(viewport.rect(), theme.color("canvas"))
        screen.show(device, image, Rect(left, top, right, bottom), smooth=False)
        return True

    def _time_frame(self) -> None:
        if self._since_rescale.isValid():
            self.is_slow = self._since_rescale.elapsed() > SLOW_MS
            self._since_rescale.invalidate()
