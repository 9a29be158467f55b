import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from app.cli import cli
from assets import limits, load_scene
from tests.assets import samples


@pytest.fixture
def run(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (20, 20)).save("set.png")
    return lambda *arguments: CliRunner().invoke(cli, arguments, catch_exceptions=False)


def write_scene(file, *entities, layer=None, **top):
    layers = [{"id": "main", "entities": entities} | (layer or {})]
    file.write_text(json.dumps({"format": "multiplane", "version": 1, "layers": layers} | top))


def test_with_no_command_the_editor_opens(run, monkeypatch):
    opened = []
    monkeypatch.setattr("app.editor_main.run_editor", lambda file, _: opened.append(str(file)) or 0)
    assert [run().exit_code, run("my map.tmx").exit_code] == [0, 0]
    assert opened == ["None", "my map.tmx"]


@pytest.mark.parametrize("arguments", [["rendr"], ["check"], ["import", "a.tmx"], ["a.tmx", "b"]])
def test_wrong_usage_exits_with_2(arguments, run):
    assert run(*arguments).exit_code == 2


def test_help_lists_every_command(run):
    listed = run("--help").stdout.split("Commands:")[1]
    assert {"render", "import", "export", "check", "diagnose", "play", "schema"} <= {
        *listed.split()
    }


def test_import_writes_a_scene_that_checks_clean(run, tmp_path):
    (tmp_path / "a.ldtk").write_text(samples.LDTK)
    result = run("import", "a.ldtk", "-o", "new/folder/a.scene.json")
    assert (result.exit_code, "Hill" in result.stderr) == (0, True)
    result = run("check", "new/folder/a.scene.json")
    assert (result.exit_code, result.output) == (0, "")


def test_a_plan_is_imported_onto_a_scene(run, tmp_path):
    write_scene(tmp_path / "a.json", {"id": "kept"})
    (tmp_path / "plan.json").write_text('{"segments": [{"strategy": "CONTINUOUS"}]}')
    assert run("import", "plan.json", "-o", "a.json").exit_code == 0
    scene = load_scene("a.json")
    assert (scene.plan.segments[0].strategy, scene.layers[0].entities[0].id) == (
        "CONTINUOUS",
        "kept",
    )


@pytest.mark.parametrize(
    "arguments",
    [
        ["gone.tmx", "-o", "b"],
        ["a.tmx", "-o", "a.tmx"],
        ["a.tmx", "-o", "set.png"],
        ["set.png", "-o", "b"],
    ],
)
def test_a_refused_import_changes_no_file(arguments, run, tmp_path):
    (tmp_path / "a.tmx").write_text(samples.TMX)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = run("import", *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert arguments[0] in result.stderr or arguments[2] in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_check_lists_every_problem_on_a_line_of_its_own(run, tmp_path):
    (tmp_path / "act.py").write_text("open('ran', 'w')\nclass (:")
    track = {"field": "postion", "keys": [{"time": 0, "value": 1}]}
    write_scene(
        tmp_path / "a.json",
        *({"id": f"tree{n}", "components": {"sprite": {"image": "gone.png"}}} for n in range(5)),
        {"id": "a", "alpah": 1, "tint": "red", "components": {"lihgt": {}}},
        {"id": "b", "components": {"animation": {"tracks": [track]}, "script": {"path": "act.py"}}},
        {"id": "c", "filters": [{"type": "custom", "fragment": "not\nglsl"}]},
        {"id": "c", "filters": [{"type": "lut", "file": "off.cube", "enabled": False}]},
        layer={"visible": False},
        looks=[{"name": "night", "filters": [{"type": "custom", "fragment": "void main() {"}]}],
        plan={"segments": [{"strategy": "SOMETIMES"}]},
    )
    result = run("check", "a.json")
    causes = ["gone.png", "alpah", "#rrggbb", "lihgt", "postion", "act.py: line 2", 'entity "c"']
    causes += ['duplicate entity id "c"', "off.cube", 'look "night"', "SOMETIMES"]
    lines = result.stdout.splitlines()
    assert {cause: sum(cause in line for line in lines) for cause in causes} == dict.fromkeys(
        causes, 1
    )
    assert (result.exit_code, len(lines)) == (1, len(causes))
    assert not (tmp_path / "ran").exists()


def test_check_repairs_duplicate_ids_when_asked(run, tmp_path):
    write_scene(tmp_path / "a.json", {"id": "a"}, {"id": "a"})
    assert run("check", "a.json").exit_code == 1
    assert run("check", "a.json", "--repair-ids").exit_code == 0
    assert len(load_scene("a.json").layers[0].entities) == 2


def test_the_program_needs_no_display_and_shows_no_traceback(tmp_path, pytestconfig):
    def program(*arguments):
        command = [sys.executable, pytestconfig.rootpath / "main.py", *arguments]
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    write_scene(tmp_path / "good.json")
    write_scene(tmp_path / "new.json", version=3)
    assert program("check", "good.json").returncode == 0
    refused = program("check", "new.json")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "new.json: version 3" in refused.stderr
    assert json.loads(program("schema").stdout)["title"] == "Multiplane scene"


def test_a_numbered_pattern_without_frames_is_wrong_usage(run, tmp_path):
    write_scene(tmp_path / "a.json")
    assert run("render", "a.json", "-o", "out/f%03d.png").exit_code == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", [["render", "-o", "a.png"], ["diagnose"]])
def test_scripts_that_are_not_allowed_are_mentioned_and_not_run(command, run, tmp_path):
    (tmp_path / "act.py").write_text("open('ran', 'w').close()\nclass Act: ...")
    script = {"script": {"path": "act.py", "class": "Act"}}
    write_scene(tmp_path / "a.json", {"id": "a", "components": script}, stage={"size": [8, 8]})
    result = run(*command, "a.json")
    assert (result.exit_code, "--allow-scripts" in result.stderr) == (0, True)
    assert not (tmp_path / "ran").exists()
    result = run(*command, "a.json", "--allow-scripts")
    assert (result.exit_code, result.stderr, (tmp_path / "ran").exists()) == (0, "", True)


def test_filtered_groups_nested_to_the_limit_are_drawn(run, tmp_path):
    entity = {"id": "leaf", "components": {"shape": {"fill": "#ff0000"}}}
    for level in range(1, limits.NESTING):
        entity = {"id": str(level), "filters": [{"type": "colorMatrix"}], "children": [entity]}
    write_scene(tmp_path / "a.json", entity, stage={"size": [8, 8]})
    assert run("render", "a.json", "-o", "a.png").exit_code == 0
    assert Image.open("a.png").getpixel((4, 4)) == (255, 0, 0)
