"""A command imports only what it uses."""

import subprocess
import sys
from pathlib import Path

import pytest

from assets import save_scene
from render.scene import Scene

RUN = """
import atexit, gc, sys
from app.cli import main

atexit.register(lambda: print(gc.isenabled(), *sys.modules))
main()
"""
MAP = '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"/>'


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("import a.tmx -o b.scene.json", {"OpenGL", "render.draw", "assets.importers.ldtk"}),
        ("merge a.scene.json a.scene.json a.scene.json", {"OpenGL", "render.draw"}),
        ("check a.scene.json", {"assets.exporters", "assets.importers"}),
    ],
)
def test_a_command_leaves_out_what_it_does_not_use(tmp_path, words, unused):
    (tmp_path / "a.tmx").write_text(MAP)
    save_scene(Scene(), tmp_path / "a.scene.json")
    arguments = [str(tmp_path / word) if "." in word else word for word in words.split()]
    done = subprocess.run(
        [sys.executable, "-c", RUN, *arguments],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    collecting, *loaded = done.stdout.split()
    assert collecting == "True"
    assert "render.scene" in loaded
    assert not {"PySide6", *unused}.intersection(loaded)
