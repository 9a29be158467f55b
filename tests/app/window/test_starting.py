"""What a start loads, and in which order the window fills."""

import os
import subprocess
import sys
from pathlib import Path

from app.window import MainWindow
from tests.editor.fixtures import discard

FIRST_FRAME = """
import builtins, os, sys
from app.editor_main import run_editor
from app.window.docks import Docks

def report(*_, hook=builtins.__import__):
    assert builtins.__import__ is hook
    print(*sys.modules, flush=True)
    os._exit(0)

Docks._fill = report
sys.exit(run_editor(None))
"""
HEAVY = {
    "av", "miniaudio", "psd_tools", "pygltflib", "qtawesome", "qtpy", "scipy",
    "PySide6.QtNetwork", "assets.exporters.live", "assets.exporters.godot", "assets.exporters.pixi",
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


def test_the_panels_fill_once_the_scene_is_on_the_screen(
    qtbot, settings, tmp_path, art, monkeypatch
):
    monkeypatch.setattr("app.window.docks.FIRST_FRAME_PATIENCE_MS", 10**6)
    (file := art / "a.scene.json").write_text('{"format": "multiplane", "version": 1}')
    window, shown_at_frames = MainWindow(settings, tmp_path / "data"), []
    inspector = window.panels["inspector"]
    window.editor.frame_drawn.connect(lambda: shown_at_frames.append(inspector.isVisible()))
    window.docks.wait_for_first_frame()
    window.start(file)
    qtbot.waitUntil(inspector.isVisible, timeout=60_000)
    assert shown_at_frames[0] is False and not window.docks.is_shown("history")
    window.shut_down()
    discard(window)
