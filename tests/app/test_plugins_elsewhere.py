"""Plugins in `check` and in baked exports, and modules that several scripts import."""

from pathlib import Path

from msgspec.structs import replace
from PIL import Image

from assets import AssetLibrary, load_scene, save_scene
from tests.app.test_plugins import HEALTH, WHITE, count, demo, run, write_scene  # noqa: F401
from tests.app.window import full_scene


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


def test_merge_and_update_keep_a_plugins_values_without_it(run):  # noqa: F811
    track = {"field": "demo.gauge.share", "keys": [{"time": 0, "value": 1}]}
    base = HEALTH | {"components": {"demo.gauge": {"width": 60}, "animation": {"tracks": [track]}}}
    theirs = base | {"components": base["components"] | {"demo.gauge": {"width": 70}}}
    for name, entity in (("base", base), ("ours", base | {"name": "Bar"}), ("theirs", theirs)):
        write_scene(Path(f"{name}.json"), entity)
    assert run("merge base.json ours.json theirs.json").exit_code == 0
    merged = load_scene(write_scene(Path("wanted.json"), theirs | {"name": "Bar"}))
    assert load_scene("ours.json") == merged

    full_scene.paint(Path("a.ora"))
    assert run("import a.ora -o b.json").exit_code == 0
    painted = load_scene("b.json")
    save_scene(replace(painted, layers=painted.layers + merged.layers), "b.json")
    full_scene.paint(Path("a.ora"), version=9)
    assert run("update b.json").exit_code == 0
    *updated, kept = load_scene("b.json").layers
    assert (kept,) == merged.layers and tuple(updated) != painted.layers
