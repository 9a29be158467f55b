import re

import pytest

from assets.readers.old_imports import refuse_old_imports


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from render import Event, Script as S",
            "from multiplane import Event, Script as S",
        ),
        ("from render import scene", "from multiplane import scene"),
        ("from render.scene import (\n    Text,\n)", "from multiplane.scene import Text"),
        ("from render.draw.drawable import Stamp", "from multiplane.drawables import Stamp"),
        ("from render.segments.suggest import Trial", "from multiplane.segments import Trial"),
        ("from editor.widgets import BoundForm", "from multiplane.editor import BoundForm"),
        ("from assets import load_scene", "from multiplane import load_scene"),
        ("from history import History", "from multiplane import History"),
        ("import os, render", "import multiplane as render"),
        ("import render.scene as s", "import multiplane.scene as s"),
        ("import render.gpu", "import multiplane.gpu"),
    ],
)
def test_an_old_import_is_told_a_new_line_that_works(tmp_path, old, new):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "hero.png").touch()
    with pytest.raises(SyntaxError, match=re.escape(f"write `{new}`")) as caught:
        refuse_old_imports(f"import math\n{old}".encode(), tmp_path / "game.py", tmp_path)
    assert caught.value.lineno == 2
    exec(new, {})


def test_a_private_module_is_refused_inside_a_function_too(tmp_path):
    with pytest.raises(SyntaxError, match=r"`render\.ecs` is private"):
        refuse_old_imports(
            b"def start():\n    from render.ecs import World", tmp_path / "game.py", tmp_path
        )


@pytest.mark.parametrize("place", ["levels", "on_the_path"])
@pytest.mark.parametrize(
    ("own", "line"),
    [("render.py", "from render import Script"), ("assets/loader.py", "import assets.loader")],
)
def test_a_games_own_module_is_not_an_old_name(tmp_path, monkeypatch, place, own, line):
    monkeypatch.syspath_prepend(tmp_path / "on_the_path")
    script = tmp_path / "levels" / "game.py"
    with pytest.raises(SyntaxError):
        refuse_old_imports(line.encode(), script, script.parent)
    (tmp_path / place / own).parent.mkdir(parents=True)
    (tmp_path / place / own).touch()
    refuse_old_imports(line.encode(), script, script.parent)
