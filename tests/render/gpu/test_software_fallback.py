"""PyOpenGL is given a library without OpenGL, as useless as Windows' own is beside Qt's Mesa."""

import subprocess
import sys

import pytest

from tests.manual import ROOT

DRAW_RED = """
import ctypes
import OpenGL
OpenGL.ERROR_CHECKING = OpenGL.ERROR_DEBUG_OUTPUT = False
from OpenGL import platform
platform.PLATFORM.GL = platform.PLATFORM.OpenGL = ctypes.CDLL("libm.so.6")
platform.PLATFORM.getExtensionProcedure = lambda name: None
platform.PLATFORM.GetCurrentContext = platform.GetCurrentContext = lambda: None

from PySide6.QtGui import QGuiApplication
from multiplane import Engine, World, offscreen_context
from multiplane.scene import Scene, Shape, Stage
from render.gpu import software_fallback

application = QGuiApplication([])
with offscreen_context():
    {mend}
    with Engine(world=World(Scene(Stage((8, 8))))) as engine:
        engine.add_layer("a").create(Shape(size=(40, 40), fill="#ff0000"))
        print(*engine.capture(0)[4, 4])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for Windows")
def test_it_draws_with_the_functions_of_qts_context(qapp):
    if qapp.platformName() == "offscreen":
        pytest.skip("without a display, contexts come from EGL and not from Qt")

    def run(mend):
        command = [sys.executable, "-c", DRAW_RED.format(mend=mend)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)

    assert "NullFunctionError" in run("pass").stderr
    done = run("software_fallback.take_functions_from_qt()")
    assert done.stdout == "255 0 0 255\n", done.stderr
