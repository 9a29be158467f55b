import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication

from editor.view_state import MARGIN

pytestmark = pytest.mark.usefixtures("without_panels")


def test_a_pinch_zooms_at_the_fingers(hand):
    spot = hand.at("rock1")
    at, pad = QPointF(*spot), QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, pad, 2, at, at, at, 0.5, QPointF())
    QApplication.sendEvent(hand.viewport, pinch)
    assert hand.viewport.state.zoom == 3
    assert hand.at("rock1") == pytest.approx(spot, abs=1)


def test_putting_the_camera_back_leaves_the_world_where_it_is(hand):
    before, (x, y) = hand.at("rock1"), hand.viewport.stage_matrix().point(20, -6)
    hand.drag((x, y), (x + 80, y))
    assert hand.viewport.state.camera == (200, 90)
    hand.double_click((x + 80, y))
    assert (hand.viewport.state.camera, hand.at("rock1")) == (None, pytest.approx(before))


def test_the_stage_stays_fitted_until_the_user_moves(window):
    viewport = window.editor.viewport
    for size in ((700, 450), (900, 300)):
        viewport.resize(*size)
        zoom = min((size[0] - 2 * MARGIN) / 320, (size[1] - 2 * MARGIN) / 180)
        assert viewport.state.zoom == pytest.approx(zoom)
    viewport.pan(5, 0)
    viewport.resize(700, 450)
    assert viewport.state.zoom == pytest.approx(zoom)
