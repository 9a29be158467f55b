"""One running Godot, with a project of its own into which exports are copied."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from tests.assets.exporters.peers import pixels_of

PROJECT = """config_version=5
[application]
run/flush_stdout_on_print=true
[display]
window/size/viewport_width=64
window/size/viewport_height=64
[rendering]
renderer/rendering_method="gl_compatibility"
"""


def godot_command(folder, renderer="gl_compatibility"):
    found = os.environ.get("GODOT") or shutil.which("godot4") or shutil.which("godot")
    if not found:
        pytest.skip("needs Godot 4: set $GODOT, as to what scripts/install_godot prints")
    if not (os.environ.get("DISPLAY") or os.name == "nt"):
        pytest.skip("Godot needs a display to draw")
    options = "--audio-driver", "Dummy", "--fixed-fps", "60", "--rendering-method", renderer
    return [found, "--path", folder, *options]


class Godot:
    """`ask` calls a function of godot_scripts/checks.gd, and fails if Godot prints an error."""

    def __init__(self, folder, process):
        self.folder, self._process, self._numbers = folder, process, count()

    def take(self, main):
        """Copies an export deep into the project, and returns its path there."""
        name = f"levels/number {next(self._numbers)}"
        shutil.copytree(main.parent, self.folder / name)
        return name

    def ask(self, *request):
        print(json.dumps(request), file=self._process.stdin, flush=True)
        said = []
        for line in self._process.stdout:
            if line.startswith("ANSWER "):
                assert not any("ERROR" in each for each in said), "".join(said)[:6000]
                return json.loads(line.removeprefix("ANSWER "), strict=False)
            said.append(line)
        raise AssertionError("Godot ended:\n" + "".join(said))

    def picture(self, name):
        return pixels_of(self.folder / name)


@contextmanager
def running_godot(folder, renderer="gl_compatibility"):
    command = [*godot_command(folder, renderer), "--script", "driver.gd"]
    shutil.copytree(Path(__file__).with_name("godot_scripts"), folder, dirs_exist_ok=True)
    (folder / "project.godot").write_text(PROJECT)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    home = {"XDG_DATA_HOME": str(folder / ".data")}
    with subprocess.Popen(command, **pipes, encoding="utf-8", env=os.environ | home) as process:
        try:
            yield Godot(folder, process)
        finally:
            process.kill()
