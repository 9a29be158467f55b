"""Scrolling and pinching, as each system reports them."""

import os

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent

_ZOOM = Qt.NativeGestureType.ZoomNativeGesture


def is_trackpad(event: QWheelEvent) -> bool:
    """Windows reports two fingers as a wheel, and a pinch as a wheel with Ctrl."""
    if event.phase() != Qt.ScrollPhase.NoScrollPhase:
        return True
    # Under Wayland, also through X11, Qt calls every mouse a touchpad (QTBUG-112432).
    named_truly = "WAYLAND_DISPLAY" not in os.environ
    return named_truly and event.deviceType() == QInputDevice.DeviceType.TouchPad


def scrolled(event: QWheelEvent) -> QPointF:
    """In logical pixels, right and down."""
    pixels = event.pixelDelta()
    return QPointF(event.angleDelta()) * 0.5 if pixels.isNull() else QPointF(pixels)


def pinch_of(event: QEvent) -> tuple[float, QPointF] | None:
    """If it is a step of a pinch: the factor to zoom by, and where."""
    if isinstance(event, QNativeGestureEvent) and event.gestureType() == _ZOOM:
        return 1 + event.value(), event.position()
    return None
