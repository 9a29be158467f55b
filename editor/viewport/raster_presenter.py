"""Shows the viewport's frames without Qt's OpenGL, which is slow where there is no GPU.

Qt draws every frame of a `QOpenGLWidget` twice more on the way to the screen. On llvmpipe that
takes longer than most frames do, and twenty times as long as handing X11 the pixels.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QBackingStore, QGuiApplication, QRegion
from PySide6.QtWidgets import QWidget

from editor.throttle import delayed
from editor.viewport.screens import RasterScreen, Reader
from render.gpu.device import is_software

if TYPE_CHECKING:
    from editor.viewport.widget import Viewport


class RasterPresenter:
    """Draws the frames that the editor asks for. Qt still draws those that the system does."""

    def __init__(self, viewport: "Viewport") -> None:
        self._viewport, self._suits = viewport, False
        self._store: QBackingStore | None = None
        self._reader = Reader()
        self._due = delayed(viewport, 0, self._present)
        self.is_ahead = False
        """Whether the screen shows a later frame than the widget's framebuffer holds."""
        viewport.aboutToCompose.connect(self._catch_up)

    def adopt_context(self) -> None:
        self._suits = QGuiApplication.platformName() == "xcb" and is_software()

    def request(self) -> bool:
        """Returns whether it will draw the frame."""
        if self._possible() and not self._due.isActive():
            self._due.start(0)
        return self._due.isActive()

    def _possible(self) -> bool:
        """Only Qt can put other widgets, such as the text tool's field, over the picture."""
        viewport, direct = self._viewport, Qt.FindChildOption.FindDirectChildrenOnly
        window = viewport.windowHandle()
        over: Iterable[QWidget] = viewport.findChildren(QWidget, options=direct)
        return (
            self._suits
            and bool(window and window.isExposed())
            and viewport.updatesEnabled()
            and not any(each.isVisible() for each in over)
        )

    def _present(self) -> None:
        viewport = self._viewport
        if not (self._possible() and viewport.pictures.make_current()):
            QWidget.update(viewport)
            return
        if self._store is None or self._store.window() is not viewport.windowHandle():
            self._store = QBackingStore(viewport.windowHandle())
        store, whole = self._store, QRegion(viewport.rect())
        if store.size() != viewport.size():
            store.resize(viewport.size())
        store.beginPaint(whole)
        try:
            viewport.draw(RasterScreen(store.paintDevice(), viewport.pictures.size(), self._reader))
        finally:
            store.endPaint()
        store.flush(whole)
        self.is_ahead = True
        viewport.frameSwapped.emit()

    def _catch_up(self) -> None:
        """Qt shows the widget's framebuffer by itself when the window is uncovered."""
        viewport = self._viewport
        if self.is_ahead:
            viewport.makeCurrent()
            viewport.paintGL()
            viewport.context().functions().glFinish()
