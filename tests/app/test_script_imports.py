"""A script imports the modules that lie beside it."""

import sys

import pytest

from app.trust import ScriptTrust
from assets.readers import read_script
from editor.target import EditTarget
from render.scene import AssetError, Script
from tests.editor.fixtures import *  # noqa: F403


def write(folder, files):
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(code)
    return folder / "hero.py"


@pytest.mark.parametrize("name", ["helper", "render", "assets", "platform"])
def test_modules_of_one_name_do_not_mix(name, tmp_path):
    before, script = sys.modules.get(name), f"def speed():\n import {name}\n return {name}.SPEED"
    one, two = (
        read_script(write(tmp_path / str(n), {"hero.py": script, f"{name}.py": f"SPEED = {n}"}))
        for n in (1, 2)
    )
    assert (one.speed(), two.speed()) == (1, 2) and sys.modules.get(name) is before


def test_packages_work_and_a_folder_of_art_hides_no_library(tmp_path):
    files = {
        "hero.py": "import json, kit.a.deep\nfrom plain import b\nfrom kit import A\n"
        "ALL = json.dumps([kit.a.deep.D, b.B, A])",
        "kit/__init__.py": "from .a.deep import D as A",
        "kit/a/deep.py": "from .. import c\nD = c.C + 1",
        "kit/c.py": "C = 1",
        "plain/b.py": "import kit\nB = kit.A * 10",
        "json/level.txt": "",
    }
    assert read_script(write(tmp_path, files)).ALL == "[2, 20, 2]"


@pytest.mark.parametrize(
    ("code", "cause"),
    [("\n1 / 0", "ZeroDivision"), ("\n1 +", "Syntax"), ("\nimport hero.part", "ModuleNotFound")],
)
def test_an_error_names_the_helper_and_its_line(code, cause, tmp_path):
    with pytest.raises(AssetError, match=f"helper.py: line 2: {cause}Error"):
        read_script(write(tmp_path, {"hero.py": "import helper", "helper.py": code}))


def test_a_changed_or_new_helper_needs_trust_again(document, settings, art):
    files = {"hero.py": "import math\ndef f():\n import a", "a.py": "from kit import b"}
    write(art, files | {"kit/b.py": "", "unused.py": ""})
    document.set(EditTarget.entities(["hero"]), "script", Script("hero.py"))
    listed = ScriptTrust(settings, document).untrusted()
    assert listed == [art / "a.py", art / "hero.py", art / "kit" / "b.py"]
    ScriptTrust(settings, document).give()
    write(art, {"kit/b.py": "B = 1", "math.py": "", "unused.py": "U = 1"})
    assert ScriptTrust(settings, document).untrusted() == [art / "kit" / "b.py", art / "math.py"]
