"""The window names its renderer, and notices when the driver is reset."""

from OpenGL import GL
from PySide6.QtWidgets import QMessageBox

from app.faults import FaultHandler
from app.play import play, player_of
from app.window.window_actions import window_actions

CONTEXT_LOST = 0x0507


def renderer(window):
    with window.editor.viewport.drawing():
        return GL.glGetString(GL.GL_RENDERER).decode()


def test_the_log_and_about_name_the_renderer(window, document, monkeypatch):
    handler, shown = FaultHandler(window.editor), []
    window.editor.viewport.makeCurrent()
    window.editor.viewport.initializeGL()
    assert renderer(window) in handler.log.read_text()
    monkeypatch.setattr(QMessageBox, "about", lambda *arguments: shown.append(arguments[-1]))
    next(each for each in window_actions(window) if each.id == "help.about").run(window.editor)
    assert renderer(window) in shown[0]


def test_a_lost_context_is_shown_once_and_drawing_starts_afresh(
    window, document, qapp, monkeypatch
):
    handler, viewport = FaultHandler(window.editor), window.editor.viewport
    before = viewport.grabFramebuffer()
    with viewport.drawing() as engine:
        old = engine.renderer
    with monkeypatch.context() as patch:
        patch.setattr("render.gpu.gl.glGetError", lambda: CONTEXT_LOST)
        viewport.grabFramebuffer()
        viewport.grabFramebuffer()
    qapp.processEvents()
    (box,) = window.findChildren(QMessageBox, "fault")
    assert "driver was reset" in box.text() and "context was lost" in handler.log.read_text()
    assert viewport.grabFramebuffer() == before and engine.renderer is not old


def test_a_lost_context_pauses_play(window, document, monkeypatch):
    play(window.editor)
    with monkeypatch.context() as patch:
        patch.setattr("render.gpu.gl.glGetError", lambda: CONTEXT_LOST)
        window.editor.viewport.grabFramebuffer()
    assert player_of(window.editor).paused and "driver was reset" in player_of(window.editor).error
