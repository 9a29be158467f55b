"""Without a GPU, frames go to the screen without Qt's compositing."""

import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from render.gpu.device import is_software


@pytest.fixture
def viewport(window, document, qapp, qtbot):
    viewport = window.editor.viewport
    with qtbot.waitExposed(window):
        window.show()
    with viewport.drawing():
        if qapp.platformName() != "xcb" or not is_software():
            pytest.skip("only llvmpipe under X11 takes this way")
    qtbot.wait(50)
    return viewport


def composited_frames(viewport, qtbot):
    composited = []
    viewport.aboutToCompose.connect(lambda: composited.append(1))
    with qtbot.waitSignal(viewport.frameSwapped):
        viewport.pan(37, 11)
    return len(composited)


def test_the_screen_shows_what_was_drawn(viewport, qtbot):
    assert composited_frames(viewport, qtbot) == 0
    shown = viewport.screen().grabWindow(viewport.winId()).toImage()
    drawn = viewport.grabFramebuffer()
    shown, drawn = (each.convertToFormat(QImage.Format_RGB888) for each in (shown, drawn))
    assert shown == drawn


def test_qt_composites_while_a_widget_lies_over_the_picture(viewport, qtbot):
    QLabel("over", viewport).show()
    assert composited_frames(viewport, qtbot) > 0
