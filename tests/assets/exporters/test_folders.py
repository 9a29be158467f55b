"""What holds for every export to a folder, and the bundle and the plan."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from app.cli import cli
from assets import load_scene, used_paths
from assets.exporters import TARGETS, Cancelled, Job, PictureOptions, export_folder, export_picture
from assets.importers import read_plan
from render import scene as s
from tests.assets.exporters.peers import pixels_of
from tests.assets.exporters.scenes import DISC, HOSTILE, blended, layer, lit, scene, thing

PLAIN = scene(layer("main", thing("a", 20, 20)))


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("target", TARGETS)
def test_the_command_writes_the_main_file_or_nothing(project, target):
    out = project.root / "new" / "folder"

    def export():
        arguments = ["export", str(project.file), "--to", target, "-o", str(out)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False)

    project.job(scene(layer("main", thing("a", 0, 0, {"sprite": s.Sprite("gone.png")}))))
    refused = export()
    assert refused.exit_code == 1 and "gone.png" in refused.stderr and not out.parent.exists()
    project.job(replace(PLAIN, post=s.Post("noir")))
    done = export()
    assert done.exit_code == 0 and (out / TARGETS[target].main_file).is_file()
    assert ("post look" in done.stderr) == (target in ("layers", "tiled", "plan"))


@pytest.mark.parametrize("target", ["layers", "tiled"])
def test_an_export_is_the_same_each_time_and_a_cancelled_one_changes_nothing(project, target):
    out = project.export(lit(), target).parent
    before, calls = contents(out), []
    assert before == contents(project.export(lit(), target).parent)

    def progress(done, total):
        calls.append(done)
        if done >= total // 2:
            raise Cancelled

    job = project.job(blended())
    job.progress = progress
    with pytest.raises(Cancelled):
        export_folder(job, target, out)
    assert contents(out) == before and calls == sorted(calls)


@pytest.mark.parametrize("target", ["layers", "tiled", "pixi"])
def test_names_stay_text_and_files_stay_inside(project, target):
    carried = (s.Property(HOSTILE, value=HOSTILE),)
    parts = DISC | {"marker": s.Marker(type=HOSTILE), "properties": s.Properties(carried)}
    named = scene(
        layer(HOSTILE, thing(HOSTILE, 9, 9, parts, name=HOSTILE), filters=(s.Blur(),)),
        layer("..", thing("b", 9, 9), name="..", parallax=(2, 2), properties=carried),
    )
    project.file = project.folder / "<img src=x onerror=alert(1)>.scene.json"
    main = project.export(named, target)
    assert {p.name for p in project.root.iterdir()} == {"project", main.parent.name}
    if target == "tiled":
        found = ElementTree.parse(main).find(".//object[@type]")
        expected = HOSTILE.replace("\x01", "\ufffd")  # XML cannot hold it
        assert found.get("name") == found.find(".//property").get("value") == expected
    else:
        (marker,) = json.loads((main.parent / "layers.json").read_bytes())["markers"]
        assert marker["name"] == marker["properties"][0]["value"] == HOSTILE
        assert b"<img" not in main.read_bytes()


@pytest.mark.parametrize(("target", "code"), [("pixi", "*.js"), ("godot", "*.gd")])
def test_a_players_code_carries_its_licence(project, target, code):
    out = project.export(PLAIN, target).parent
    text = (out / "multiplane-license.txt").read_text()
    assert "The Multiplane authors" in text and "Permission is hereby granted" in text
    heads = {file.read_text("utf-8").partition("\n")[0] for file in out.rglob(code)}
    assert len(heads) == 1 and "The Multiplane authors. MIT" in heads.pop()


def test_source_art_is_never_replaced(project):
    (project.folder / "baked").mkdir()
    shutil.copy(project.folder / "disc.png", project.folder / "baked" / "main.png")
    job = project.job(
        scene(layer("main", thing("a", 9, 9, {"sprite": s.Sprite("baked/main.png")})))
    )
    before = contents(project.folder)
    for target in ("layers", "bundle"):
        with pytest.raises(s.MultiplaneError, match="would replace"):
            export_folder(job, target, project.folder)
    assert contents(project.folder) == before


def test_a_linked_folder_does_not_lead_an_export_elsewhere(project):
    (project.root / "out").mkdir()
    (project.root / "out" / "baked").symlink_to(project.folder)
    with pytest.raises(s.MultiplaneError, match="leads out"):
        export_folder(project.job(PLAIN), "layers", project.root / "out")


def test_a_moved_bundle_renders_the_same_without_the_originals(project):
    for name, source in (("sheets", "tiles.png"), ("other", "disc.png"), ("pages", "tiles.png")):
        (project.root / name).mkdir()
        shutil.copy(project.folder / source, project.root / name / "same.png")
    frame = {"frame": {"x": 8, "y": 0, "w": 16, "h": 16}}
    sheet = {"frames": {"one": frame}, "meta": {"image": "../pages/same.png"}}
    (project.root / "sheets" / "sheet.json").write_text(json.dumps(sheet))
    (project.folder / "scene.json").write_text(json.dumps(sheet))
    sprites = [
        s.Sprite("../sheets/sheet.json", "one"), s.Sprite("scene.json", "one"),
        s.Sprite("../sheets/same.png"), s.Sprite(str(project.root / "other" / "same.png")),
        s.Sprite(".\\disc.png"),
    ]  # fmt: skip
    text = {"bitmapText": s.BitmapText("font.fnt", "aa"), "script": s.Script("game.py")}
    original = scene(
        layer(
            "a", *(thing(f"s{n}", 12 + 24 * n, 20, {"sprite": x}) for n, x in enumerate(sprites))
        ),
        layer("b", thing("text", 60, 60, text), filters=(s.Lut(file="invert.cube"),)),
    )
    expected, bundle = project.render(original), project.export(original, "bundle").parent
    for folder in ("project", "sheets", "other", "pages"):
        shutil.rmtree(project.root / folder)
    moved = bundle.rename(project.root / "moved") / "scene.json"
    export_picture(Job.open(moved), project.root / "moved.png", PictureOptions())
    assert np.array_equal(pixels_of(project.root / "moved.png"), expected)
    assert all((moved.parent / path).is_file() for path in used_paths(load_scene(moved)))


def test_a_plan_has_the_public_form_and_imports_again(project):
    plan = s.Plan(
        segments=(s.SegmentDefinition("RETAINED"), s.SegmentDefinition("CONTINUOUS", "b"))
    )
    file = project.export(scene(layer("a"), layer("b"), plan=plan), "plan")
    segments = [{"strategy": "RETAINED"}, {"strategy": "CONTINUOUS", "startLayerId": "b"}]
    assert json.loads(file.read_bytes()) == {"schemaVersion": 1, "segments": segments}
    assert read_plan(file) == plan
    with pytest.raises(s.MultiplaneError, match='"b", which is missing'):
        project.export(scene(layer("a"), plan=plan), "plan")
