"""llvmpipe forgives what real drivers do not, so this runs Mesa's others, and Wayland."""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from PIL import Image

import resources
from tests.manual import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa")

EXAMPLES = sorted(folder.name for folder in (resources.ROOT / "examples").iterdir())
# What macOS gives: nothing deprecated, and no newer GLSL.
STRICT = {"MESA_GL_VERSION_OVERRIDE": "3.3FC", "MESA_GLSL_VERSION_OVERRIDE": "330"}
DRIVERS = {
    "llvmpipe": {"GALLIUM_DRIVER": "llvmpipe"},
    "zink": {"GALLIUM_DRIVER": "zink"},
    "softpipe": {"GALLIUM_DRIVER": "softpipe"},
    "strict-llvmpipe": {"GALLIUM_DRIVER": "llvmpipe", **STRICT},
    "strict-zink": {"GALLIUM_DRIVER": "zink", **STRICT},
}
# With these, unwritten memory is never zero, and Mesa prints each call that it refuses.
SUSPICIOUS = {"LIBGL_ALWAYS_SOFTWARE": "1", "MALLOC_PERTURB_": "128", "MESA_DEBUG": "1"}
DRAW = """
import sys
from multiplane.__main__ import main
from render.gpu import GpuError, offscreen_context
from render.gpu.device import renderer_name

try:
    with offscreen_context():
        print(renderer_name())
except GpuError:
    sys.exit()
main()
"""
MAIN_JOB = [
    *(sys.executable, "-m", "pytest", "-q", "-s", "--no-xvfb", "-p", "no:cacheprovider"),
    *("tests/app/window/test_main_job.py", "-k", "from_dropped_art and own"),
]


def run(command, settings, unset=()):
    inherited = {name: value for name, value in os.environ.items() if name not in unset}
    done = subprocess.run(
        command, cwd=ROOT, env=inherited | SUSPICIOUS | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    refused = [line for line in done.stderr.splitlines() if "User error" in line]
    assert [line for line in refused if "glDrawBuffers" not in line] == []  # that call is Qt's
    return done.stdout


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    """picture(driver, example): two frames, so that the second is repainted from the first."""

    @cache
    def picture(driver, example):
        folder, settings = tmp_path_factory.mktemp(driver), DRIVERS[driver]
        scene = resources.ROOT / "examples" / example / f"{example}.scene.json"
        command = [sys.executable, "-c", DRAW, "render", scene, "-o", folder / "%d.png"]
        command += ["--size", "480x270", "--time", "1.5", "--frames", "2"]
        used = run(command, settings, unset=("DISPLAY", "WAYLAND_DISPLAY"))
        if not used.startswith(settings["GALLIUM_DRIVER"]):
            pytest.skip(f"needs Mesa's {settings['GALLIUM_DRIVER']} driver")
        assert "strict" not in driver or "OpenGL 3.3" in used
        return np.array([Image.open(file) for file in sorted(folder.iterdir())], float)

    return picture


@pytest.mark.parametrize("driver", list(DRIVERS)[1:])
@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_matches_llvmpipe(picture, example, driver):
    error = np.abs(picture(driver, example) - picture("llvmpipe", example)).max(axis=-1)
    # The others end in llvmpipe's rasteriser. softpipe rounds edges and samples in its own way.
    assert np.percentile(error, 99) <= 4 if driver == "softpipe" else error.max() <= 2
    assert error.max() <= 32


def test_the_main_job_in_a_strict_context(qapp):
    assert "1 passed" in run(MAIN_JOB, STRICT)


@pytest.mark.skipif(not all(map(shutil.which, ("weston", "xdotool"))), reason="needs weston")
def test_the_main_job_on_wayland(qtbot):
    """There the viewport reaches the screen as it does on Windows and macOS."""
    weston = "weston --backend=x11-backend.so --use-pixman --socket=wl --idle-time=0 --no-config"
    with TemporaryDirectory() as folder:  # the path of a socket must be short
        settings = {"XDG_RUNTIME_DIR": folder}
        command = [*weston.split(), "--width=1700", "--height=1000"]
        with subprocess.Popen(command, env=os.environ | settings) as compositor:
            try:
                qtbot.waitUntil(Path(folder, "wl").exists, timeout=30_000)
                run(["xdotool", "search", "--sync", "--class", "weston", "windowfocus"], {})
                settings |= {"WAYLAND_DISPLAY": "wl", "QT_QPA_PLATFORM": "wayland"}
                assert "1 passed" in run(MAIN_JOB, settings, unset=("DISPLAY",))
            finally:
                compositor.terminate()
