"""What a start loads, and in which order the window fills."""

import os
import re
import subprocess
import sys
from pathlib import Path

import shiboken6
from PySide6.QtWidgets import QApplication

from app import registry
from app.window import MainWindow
from assets import save_scene
from tests.editor.fixtures import discard, sample_scene

FIRST_FRAME = """
import builtins, os, sys
from app.editor_main import run_editor
from app.window.docks import Docks

def report(*_, hook=builtins.__import__):
    assert builtins.__import__ is hook
    print(*sys.modules, flush=True)
    os._exit(0)

Docks.fill = report
sys.exit(run_editor(None))
"""
HEAVY = {
    "av", "miniaudio", "psd_tools", "pygltflib", "qtawesome", "qtpy", "scipy",
    "OpenGL.GL", "PySide6.QtNetwork",
    "assets.exporters.live", "assets.exporters.godot", "assets.exporters.pixi",
    "assets.exporters.pictures", "app.export", "editor.widgets.form",
}  # fmt: skip


def test_the_examples_first_frame_needs_none_of_the_heavy_modules(qapp, tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", FIRST_FRAME],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"MULTIPLANE_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
    )
    loaded = set(done.stdout.split())
    assert "render.pipeline" in loaded, done.stderr
    assert not loaded & HEAVY
    assert not [name for name in loaded if re.fullmatch(r"editor\.panels\.\w+\.panel", name)]


def test_the_panels_fill_once_the_scene_is_on_the_screen(
    qtbot, settings, tmp_path, art, monkeypatch
):
    monkeypatch.setattr("app.window.first_frame.PATIENCE_MS", 10**6)
    save_scene(sample_scene(), file := art / "a.scene.json")
    window, frames = MainWindow(settings, tmp_path / "data", scene_first=True), []
    viewport = window.editor.viewport
    window.resize(1256, 700)  # as on a small laptop
    window.docks.reset()
    window.editor.frame_drawn.connect(lambda: frames.append((len(window.panels), viewport.size())))
    window.start(file)
    qtbot.waitUntil(lambda: window.docks.is_shown("inspector"), timeout=60_000)
    QApplication.processEvents()
    assert frames[0] == (0, viewport.size())  # or the first frame would be drawn again
    checked = [
        window.commands.bound[f"panel.{key}"].isChecked() for key in ("inspector", "history")
    ]
    assert checked == [True, False]
    assert set(window.panels) == {dock.id for dock in registry.PANELS if dock.open_at_start}
    window.editor.trigger("panel.timeline")
    window.docks.docks["problems"].show()  # as Qt's own menu of docks does
    assert window.docks.is_shown("timeline") and window.docks.is_shown("problems")
    window.shut_down()
    discard(window)


def test_a_window_can_be_deleted_while_it_shows(qtbot, settings, tmp_path):
    window = MainWindow(settings, tmp_path / "data", scene_first=True)
    window.show()
    window.shut_down()
    with qtbot.captureExceptions() as raised:
        shiboken6.delete(window)
    assert not raised
