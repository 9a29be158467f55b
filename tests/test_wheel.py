"""The wheel, built from the sdist and installed, works beside a game's own `assets` or `app`."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import venv
from pathlib import Path

import pytest
from PIL import Image

from scripts.wheel_hook import with_moved_imports
from tests.manual import ROOT, blocks, scene_text, write_sample_files

GAME_MODULES = ("app", "assets", "editor", "history", "render", "resources")
SHOW_WINDOWS_AND_QUIT = """
from PySide6.QtWidgets import QApplication

def show_windows(application):
    application.processEvents()
    print(*(each.windowTitle() for each in application.topLevelWidgets() if each.isVisible()))
    application.closeAllWindows()
    return 0

QApplication.exec = show_windows
from multiplane.__main__ import main
main()
"""


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(source, target, folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder, cwd=source)
    [made] = folder.iterdir()
    return made


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The paths of a new environment that holds the wheel, and borrows our dependencies."""
    folder = tmp_path_factory.mktemp("wheel")
    with tarfile.open(build(ROOT, "sdist", folder / "sdist")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder / "source")
    wheel = build(next((folder / "source").iterdir()), "wheel", folder / "wheel")
    venv.create(prefix := folder / "venv", symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": prefix, "platbase": prefix})
    scripts, packages = Path(paths["scripts"]), Path(paths["purelib"])
    # Python reads no .pth file in a folder that one adds, so the checkout stays out.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    run(scripts / "python", "-m", "installer", "--no-compile-bytecode", wheel, cwd=folder)
    return scripts, packages


@pytest.fixture
def python(installed, tmp_path, monkeypatch):
    """Runs the installed Python in a game's folder, which comes first on its path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("MULTIPLANE_HOME", str(tmp_path / "home"))
    for name in GAME_MODULES:
        Path(f"{name}.py").write_text("OWNER = 'game'\n")
    return lambda *arguments: run(installed[0] / "python", *arguments)


def test_it_adds_one_name_and_the_command(installed):
    scripts, packages = installed
    added = {each.name for each in packages.iterdir() if each.suffix != ".dist-info"}
    assert added == {"multiplane", "dependencies.pth"}
    assert (packages / "multiplane" / "py.typed").exists()
    [licence] = packages.glob("*.dist-info/licenses/LICENSE")
    assert licence.read_text("utf-8").startswith("MIT License")
    assert run(scripts / "multiplane", "--version").startswith("multiplane, version")


def test_every_public_name_loads_and_the_game_keeps_its_own(python):
    code = f"""
import importlib, pkgutil, sys
import multiplane
from multiplane import AssetLibrary, load_scene
assert multiplane.scene.Light and not {{"OpenGL", "PySide6"}} & sys.modules.keys()
from multiplane import *
for module in pkgutil.walk_packages(multiplane.__path__, "multiplane."):
    importlib.import_module(module.name)
assert not sys.modules.keys() & {GAME_MODULES}
print(*{{importlib.import_module(name).OWNER for name in {GAME_MODULES}}})
"""
    assert python("-c", code) == "game\n"


def test_the_manual_runs(python):
    write_sample_files()
    pages = "python-api.md", "extending.md", "import.md", "export.md", "scene-format.md"
    samples = [block for page in pages for block in blocks(page, "python")]
    Path("manual.py").write_text("\n".join(samples), "utf-8")
    python("manual.py")
    for made in ("gauge.scene.json", "map/map.tmx", "archive/cave.scene.json"):
        assert Path(made).exists()


def test_a_built_in_component_is_still_validated(python):
    code = """
from multiplane import Engine
from multiplane.scene import Light
try:
    Engine().add_layer("a").create(Light(radius="far"))
except ValueError as error:
    print(error)
"""
    assert "radius" in python("-c", code)


def test_it_renders(python):
    square = {"shape": {"size": [8, 8], "fill": "#ff0000"}}
    text = scene_text('"stage": {"size": [16, 9]}', position=[8, 4], components=square)
    Path("red.scene.json").write_text(text)
    python("-m", "multiplane", "render", "red.scene.json", "-o", "red.png")
    with Image.open("red.png") as picture:
        assert picture.getpixel((8, 4))[:3] == (255, 0, 0)


def test_the_editor_starts(python):
    Path("cave.scene.json").write_text(scene_text())
    assert "cave" in python("-c", SHOW_WINDOWS_AND_QUIT, "cave.scene.json")


def test_it_passes_the_smoke_test(installed, qapp):
    program = shutil.which("multiplane", path=installed[0])
    assert "check_window: passed" in run(sys.executable, "-m", "scripts.smoke", program, cwd=ROOT)


def test_the_hook_moves_only_our_import_statements():
    source = b'import render as r\nfrom renderer import x\n"""\nfrom render import y\n"""\n'
    moved = source.replace(b"import render as", b"from multiplane._internal import render as")
    assert with_moved_imports(source, ["render"]) == moved
    with pytest.raises(ValueError, match="cannot be moved"):
        with_moved_imports(b"import render.scene", ["render"])
