"""Plugins in `check` and in baked exports, and modules that several scripts import."""

from pathlib import Path

from PIL import Image

from assets import AssetLibrary
from tests.app.test_plugins import HEALTH, WHITE, count, demo, run, write_scene  # noqa: F401


def test_check_knows_a_plugins_component(run, demo):  # noqa: F811
    track = {"field": "demo.gauge.share", "keys": [{"time": 0, "value": 1}]}
    components = {"demo.gauge": {}, "animation": {"tracks": [track]}}
    write_scene(Path("a.json"), HEALTH | {"components": components})
    assert run("check a.json --plugin demo.py").exit_code == 0
    write_scene(Path("a.json"), HEALTH | {"components": {"demo.gauge": {"share": 2}}})
    assert 'entity "bar": demo.gauge' in run("check a.json --plugin demo.py").stdout


def test_a_plugins_picture_is_baked_once_and_its_values_are_kept(run, demo):  # noqa: F811
    bar = {"id": "bar", "position": [5, 5], "components": {"demo.gauge": {"width": 61}}}
    shape = {"shape": {"size": [200, 200], "fill": "#ff0000"}}
    red = {"id": "red", "blend": "add", "components": shape}  # so it is a picture of its own
    write_scene(Path("a.json"), {"id": "both", "children": [red, bar]})
    assert run("export a.json --to layers -o out --plugin demo.py").exit_code == 0
    pictures = [Image.open(file).convert("RGBA") for file in Path("out").rglob("*.png")]
    assert sum(count(picture, WHITE) for picture in pictures) == 61 * 8
    assert any("demo.gauge" in file.read_text() for file in Path("out").rglob("*.js*"))


def test_a_scenes_scripts_share_a_module_until_the_next_play(tmp_path):
    (tmp_path / "score.py").write_text("points = []")
    for name in "ab":
        (tmp_path / f"{name}.py").write_text("import score\nclass S:\n points = score.points")
    one, other = AssetLibrary(tmp_path), AssetLibrary(tmp_path)
    assert one.script("a.py", "").points is one.script("b.py", "").points
    assert one.script("a.py", "").points is not other.script("a.py", "").points
