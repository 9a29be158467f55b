"""A user's hand on the viewport, in the widget's own pixels."""

import numpy as np
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QImage,
    QKeySequence,
    QMouseEvent,
    QNativeGestureEvent,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

LEFT, RIGHT, MIDDLE, NO_BUTTON = Qt.LeftButton, Qt.RightButton, Qt.MiddleButton, Qt.NoButton
SHIFT, CTRL, ALT, PLAIN = Qt.ShiftModifier, Qt.ControlModifier, Qt.AltModifier, Qt.NoModifier


def pinch(widget, point, by):
    """Two fingers part, and the picture should grow by the share `by`."""
    at, pad = QPointF(*point), QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(Qt.ZoomNativeGesture, pad, 2, at, at, at, by, QPointF())
    QApplication.sendEvent(widget, event)


class Hand:
    def __init__(self, window):
        self.window, self.editor, self.viewport = window, window.editor, window.editor.viewport
        self.held = NO_BUTTON
        self.viewport.setFocus()
        self.settle()

    def settle(self):
        """Until the art is loaded and drawn."""
        self.editor.viewport.pictures.problems()  # asks for all the art
        self.editor.document.assets.wait()
        self.editor.document.flush()
        QApplication.processEvents()

    def at(self, entity_id, x=0, y=0):
        """Where a point of an entity's own space shows."""
        return self.viewport.entity_matrix(self.editor.document.world.row(entity_id)).point(x, y)

    def press(self, point, keys=PLAIN, button=LEFT, kind=QEvent.MouseButtonPress):
        self.held |= button
        self._send(kind, point, button, keys)

    def move(self, point, keys=PLAIN):
        self._send(QEvent.MouseMove, point, NO_BUTTON, keys)

    def release(self, point, keys=PLAIN, button=LEFT):
        self.held &= ~button
        self._send(QEvent.MouseButtonRelease, point, button, keys)

    def click(self, point, keys=PLAIN):
        self.press(point, keys)
        self.release(point, keys)

    def double_click(self, point):
        self.click(point)
        self.press(point, kind=QEvent.MouseButtonDblClick)
        self.release(point)

    def drag(self, start, end, keys=PLAIN, button=LEFT):
        self.press(start, keys, button)
        for share in (0.3, 0.7, 1):
            self.move(np.add(start, np.subtract(end, start) * share), keys)
        self.release(end, keys, button)

    def wheel(self, point, notches, keys=PLAIN, phase=Qt.NoScrollPhase, pixels=(0, 0)):
        at, angle = QPointF(*point), QPoint(0, 120 * notches)
        event = QWheelEvent(at, at, QPoint(*pixels), angle, NO_BUTTON, keys, phase, False)
        QApplication.sendEvent(self.viewport, event)

    def key(self, keys):
        """Through the window, as the keyboard's are, so that shortcuts and the focus count."""
        combination = QKeySequence(keys)[0]
        handle = self.window.windowHandle()
        if not self.window.isActiveWindow():  # as just after a dialog, when shortcuts are dead
            self.window.activateWindow()
            assert QTest.qWaitForWindowActive(handle)
        QTest.keyClick(handle, combination.key(), combination.keyboardModifiers())

    def drop(self, files, point, on=None):
        mime, on = files, on or self.viewport
        if not isinstance(files, QMimeData):
            mime = QMimeData()
            mime.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
        actions, at = Qt.CopyAction | Qt.MoveAction, QPointF(*point)
        QApplication.sendEvent(on, QDragEnterEvent(at.toPoint(), actions, mime, LEFT, PLAIN))
        QApplication.sendEvent(on, QDropEvent(at, actions, mime, LEFT, PLAIN))
        QApplication.processEvents()
        self.settle()

    def picture(self):
        """What the viewport shows, as [row, column, RGB] in device pixels."""
        self.settle()
        image = self.viewport.grabFramebuffer().convertToFormat(QImage.Format_RGBA8888)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
        return pixels[..., :3].astype(int)

    def hide_overlays(self):
        for overlay_id in self.viewport.overlays:
            self.viewport.show_overlay(overlay_id, False)
        self.editor.document.select()

    def _send(self, kind, point, button, keys):
        at = QPointF(*map(float, point))
        event = QMouseEvent(kind, at, self.viewport.mapToGlobal(at), button, self.held, keys)
        QApplication.sendEvent(self.viewport, event)
