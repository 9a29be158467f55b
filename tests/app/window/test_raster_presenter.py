"""Without a GPU, frames go to the screen without Qt's compositing."""

from contextlib import nullcontext

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel, QWidget

from editor.target import EditTarget
from editor.viewport.pacing import FramePacer
from render.gpu.device import Device, is_software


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


def pixels(image):
    image = image.convertToFormat(QImage.Format_RGBX8888)
    return np.array(image.constBits(), int).reshape(image.height(), image.width(), 4)


def on_screen(viewport):
    return pixels(viewport.screen().grabWindow(viewport.winId()).toImage())


def hide_overlays(viewport):
    for name in viewport.overlays:
        viewport.show_overlay(name, False)


def test_the_screen_shows_what_opengl_would(viewport, qtbot):
    assert composited_frames(viewport, qtbot) == 0
    # The two of Qt's paint engines differ along the overlays' edges.
    assert (on_screen(viewport) != pixels(viewport.grabFramebuffer())).any(axis=2).mean() < 0.02
    hide_overlays(viewport)
    assert composited_frames(viewport, qtbot) == 0
    assert (on_screen(viewport) == pixels(viewport.grabFramebuffer())).all()


@pytest.mark.parametrize("draft", [2, 4])
def test_a_draft_is_enlarged_as_opengl_would(viewport, qtbot, monkeypatch, draft):
    monkeypatch.setattr(FramePacer, "frame", lambda *_: nullcontext())
    hide_overlays(viewport)
    with viewport.drawing() as engine:
        engine.view.draft = draft
    composited_frames(viewport, qtbot)
    assert np.abs(on_screen(viewport) - pixels(viewport.grabFramebuffer())).max() <= 16


def test_a_texture_is_read_again_only_when_something_was_drawn(viewport, qtbot, monkeypatch):
    reads, read = [], Device.read_words
    monkeypatch.setattr(Device, "read_words", lambda *given: reads.append(1) or read(*given))
    hide_overlays(viewport)
    composited_frames(viewport, qtbot)
    before = len(reads)
    with qtbot.waitSignal(viewport.frameSwapped):
        viewport.update()
    assert len(reads) == before > 0
    with qtbot.waitSignal(viewport.frameSwapped):
        viewport.document.set(EditTarget.entities("hero"), "rotation", 40.0)
    assert (on_screen(viewport) == pixels(viewport.grabFramebuffer())).all()


def test_an_uncovered_window_shows_the_latest_frame(viewport, qtbot):
    hide_overlays(viewport)
    composited_frames(viewport, qtbot)
    latest = on_screen(viewport)
    cover = QWidget(f=Qt.WindowType.X11BypassWindowManagerHint)
    cover.setGeometry(viewport.screen().geometry())
    with qtbot.waitExposed(cover):
        cover.show()
    with qtbot.waitSignal(viewport.frameSwapped):
        cover.hide()
    qtbot.waitUntil(lambda: bool((on_screen(viewport) == latest).all()))


def test_qt_composites_while_a_widget_lies_over_the_picture(viewport, qtbot):
    QLabel("over", viewport).show()
    assert composited_frames(viewport, qtbot) > 0
