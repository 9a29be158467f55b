import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import (
    QImage,
    QInputDevice,
    QPainter,
    QPointingDevice,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from editor import theme
from editor.overlays.rulers import WIDTH, _piece
from editor.view_state import MARGIN
from editor.viewport.painting import pen
from tests.editor.hand import pinch

pytestmark = pytest.mark.usefixtures("without_panels")


def test_a_pinch_zooms_at_the_fingers(hand):
    spot = hand.at("rock1")
    pinch(hand.viewport, spot, 0.5)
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


@pytest.mark.parametrize(("wayland", "zoom"), [(False, 2), (True, 4)])
def test_the_wheel_zooms_where_qt_calls_every_mouse_a_touchpad(hand, monkeypatch, wayland, zoom):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    if not wayland:
        monkeypatch.delenv("WAYLAND_DISPLAY")
    kinds, at = QInputDevice.DeviceType, QPointF(100, 100)
    finger, position = QPointingDevice.PointerType.Finger, QInputDevice.Capability.Position
    pad = QPointingDevice("touchpad", 7, kinds.TouchPad, finger, position, 2, 0)
    plain = Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False, Qt.MouseEventNotSynthesized
    QApplication.sendEvent(
        hand.viewport, QWheelEvent(at, at, QPoint(), QPoint(0, 480), *plain, pad)
    )
    assert hand.viewport.state.zoom == pytest.approx(zoom)


def test_a_line_is_twice_as_many_pixels_wide_at_200_percent(qapp):
    image = QImage(20, 20, QImage.Format_RGB32)
    image.setDevicePixelRatio(2)
    image.fill(Qt.black)
    with QPainter(image) as painter:
        painter.setPen(pen("handle", 2))
        painter.drawLine(5, 0, 5, 10)
    assert sum(image.pixelColor(x, 10).value() > 0 for x in range(20)) == 4


def test_a_pan_moves_the_rulers_marks_without_drawing_them_again(hand):
    viewport = hand.viewport
    viewport.pan(viewport.width() // 2 - viewport.layer_matrix(None).tx, 0)

    def has_mark_at_the_origin():
        image = QImage(viewport.size(), QImage.Format_RGB32)
        with QPainter(image) as painter:
            viewport.overlays["rulers"].paint(painter)
        x = round(viewport.layer_matrix(None).tx)
        return [image.pixelColor(at, WIDTH - 6) == theme.color("muted") for at in (x - 1, x)]

    assert has_mark_at_the_origin() == [False, True]
    drawn = _piece.cache_info().misses
    viewport.pan(7, 0)
    assert has_mark_at_the_origin() == [False, True]
    assert _piece.cache_info().misses == drawn
