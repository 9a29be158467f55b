"""An export replaces only what an export wrote and nobody has changed since."""

import errno
import io
import json
import os
import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image
from PySide6.QtGui import QImage

from app.cli import cli
from assets.exporters import TARGETS, OverwriteError, PictureOptions, export_folder, export_picture
from assets.exporters.provenance import RECORD
from render import scene as s
from tests.assets.exporters.scenes import layer, scene, thing
from tests.assets.exporters.test_folders import contents

ONE = scene(layer("hill", thing("a", 20, 20)))
OTHER = scene(layer("sky", thing("a", 60, 40)))
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and signals")


@pytest.fixture
def run(project, monkeypatch):
    monkeypatch.chdir(project.root)

    def run(made, command, *arguments):
        project.job(made)
        return CliRunner().invoke(
            cli, [command, str(project.file), *arguments], catch_exceptions=False
        )

    return run


def names(folder):
    return sorted(file.relative_to(folder).as_posix() for file in Path(folder).rglob("*"))


@pytest.mark.parametrize("target", TARGETS)
def test_a_folder_export_stops_at_a_file_of_the_users_until_it_is_forced(run, target):
    main = Path("out", TARGETS[target].main_file)
    main.parent.mkdir()
    main.write_text("mine")
    export = "export", "--to", target, "-o", "out"
    refused = run(ONE, *export)
    assert refused.exit_code == 1 and str(main) in refused.stderr and "--force" in refused.stderr
    assert contents(main.parent) == {Path(main.name): b"mine"}
    assert run(ONE, *export, "--force").exit_code == 0 and main.read_text() != "mine"
    assert run(OTHER, *export).exit_code == 0
    main.write_bytes(main.read_bytes() + b" ")
    assert run(ONE, *export).exit_code == 1


def test_a_copied_export_is_still_known_and_loses_only_its_own_stale_files(project):
    out = shutil.copytree(project.export(ONE, "layers").parent, project.root / "copy")
    for text in (out / RECORD, out / "layers.json"):  # as git checks them out on Windows
        text.write_bytes(text.read_bytes().replace(b"\n", b"\r\n"))
    (out / "baked" / "mine.png").write_text("mine")
    export_folder(project.job(OTHER), "layers", out)
    assert names(out / "baked") == ["mine.png", "sky.png"]
    (out / "baked" / "sky.png").write_text("painted over")
    export_folder(job := project.job(ONE), "layers", out)
    assert names(out / "baked") == ["hill.png", "mine.png", "sky.png"]
    assert "baked/sky.png" in job.report[-1]


def test_two_kinds_of_export_share_a_folder(project):
    out = project.export(ONE, "layers").parent
    before = contents(out).keys()
    for made in (ONE, OTHER):
        export_folder(project.job(made), "bundle", out)
    export_folder(project.job(OTHER), "tiled", out)
    assert before < contents(out).keys()


def test_a_record_has_no_say_outside_its_folder(project):
    out, mine = project.export(ONE, "plan").parent, project.root / "mine.txt"
    mine.write_text("mine")
    record = json.loads((out / RECORD).read_bytes())
    record["exports"]["plan"] |= dict.fromkeys(
        ["../mine.txt", str(mine), "\0"], sha256(b"mine").hexdigest()
    )
    (out / RECORD).write_text(json.dumps(record))
    export_folder(project.job(ONE), "plan", out)
    assert mine.exists()


@pytest.mark.parametrize(
    "name", ["a.png", "a.jpg", "a.webp", "a.gif", "moving.gif", "moving.webp", "moving.apng"]
)
def test_a_picture_is_replaced_until_somebody_changes_it(run, name):
    render = "render", "-o", name, *["--frames", "2"] * name.startswith("moving")
    assert [run(made, *render).exit_code for made in (ONE, OTHER)] == [0, 0]
    with Image.open(name) as picture:
        painted = picture.convert("RGB")
    if not name.endswith(".webp"):  # Qt's reader for it is in another package
        assert QImage(name).size().toTuple() == painted.size
    painted.putpixel((0, 0), (1, 2, 3))
    painted.save(name)
    before = Path(name).read_bytes()
    assert run(ONE, *render).exit_code == 1 and Path(name).read_bytes() == before
    assert run(ONE, *render, "--force").exit_code == 0 and Path(name).read_bytes() != before
    assert {file.name for file in Path().iterdir()} == {name, "project"}


def test_an_empty_file_holds_no_work(run):
    Path("a.png").touch()
    assert run(ONE, "render", "-o", "a.png").exit_code == 0


def test_a_shorter_sequence_removes_the_old_tail_and_nothing_else(run):
    run(ONE, "render", "-o", "f/%d.png", "--frames", "6")
    run(ONE, "render", "-o", "f/2024.png")
    Path("f/2.png").unlink()
    Path("f/4.png").write_text("mine")
    done = run(ONE, "render", "-o", "f/%d.png", "--frames", "2")
    assert names("f") == ["0.png", "1.png", "2024.png", "4.png"] and "4.png" in done.stderr


def test_a_long_export_is_refused_before_it_draws(project):
    (project.root / "3.png").write_text("mine")
    job = project.job(ONE)
    job.progress = lambda *_: pytest.fail("it drew")
    with pytest.raises(OverwriteError) as refusal:
        export_picture(job, project.root / "%d.png", PictureOptions(frames=5))
    assert refusal.value.files == [project.root / "3.png"]


def test_force_never_replaces_the_scenes_art_under_any_name(run, project):
    os.link(project.folder / "disc.png", "DISC.png")
    refused = run(ONE, "render", "-o", "DISC.png", "--force")
    assert refused.exit_code == 1 and "made from" in refused.stderr


@pytest.mark.parametrize("refusals", [2, 1000])
def test_a_file_that_is_held_open_is_waited_for_or_else_nothing_changes(
    project, monkeypatch, refusals
):
    main = project.export(ONE, "layers")
    before, replace, left = contents(main.parent), os.replace, iter(range(refusals))

    arrived = []

    def held(file, to):
        if main in (Path(file), Path(to)) and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "used by another process")
        replace(file, to)
        arrived.append(Path(to).name)

    job = project.job(OTHER)
    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr("time.sleep", lambda _: None)
    if refusals == 2:
        export_folder(job, "layers", main.parent)
        assert names(main.parent / "baked") == ["sky.png"]
    else:
        with pytest.raises(s.MultiplaneError, match=r"layers\.json: .*another program has it"):
            export_folder(job, "layers", main.parent)
        assert contents(main.parent) == before
        assert "sky.png" not in arrived, "a game that watches the folder never saw half an export"


@pytest.mark.parametrize("name", [RECORD, "scene.tscn", "preview.tscn"])
def test_a_file_that_cannot_even_be_read_is_said_to_be_held(project, monkeypatch, name):
    out = project.export(ONE, "godot").parent
    if name == "preview.tscn":  # without a record, it is compared with the new one
        (out / RECORD).unlink()
    before, job, real_open = contents(out), project.job(ONE), io.open

    def held(file, *arguments, **options):
        if str(file) == str(out / name):
            raise PermissionError(errno.EACCES, "used by another process")
        return real_open(file, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr("io.open", held)
        patch.setattr("builtins.open", held)
        patch.setattr("time.sleep", lambda _: None)
        with pytest.raises(s.MultiplaneError, match=f"{name}: .*another program has it"):
            export_folder(job, "godot", out)
    assert contents(out) == before


def test_a_godot_export_that_git_gave_windows_line_ends_keeps_its_names(project):
    first, newcomer = (thing(key, name="Rock") for key in "ab")
    main = project.export(scene(layer("rocks", first)), "godot")
    for file in (main, main.with_name("project.godot")):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    settings = file.read_bytes()
    export_folder(project.job(scene(layer("rocks", newcomer, first))), "godot", main.parent)
    assert re.search(r'name="Rock" .*\nmetadata/multiplane_id = "a"', main.read_text())
    assert file.read_bytes() == settings


@posix
def test_files_are_made_with_the_usual_permissions_and_keep_their_own(project):
    (usual := project.root / "usual").mkdir()
    job, out, seen = project.job(ONE), project.root / "out", set()
    job.progress = lambda *_: seen.update(p.stat().st_mode for p in out.iterdir() if p.is_dir())
    export_picture(job, out / "%d.png", PictureOptions(frames=8))  # more than wait for the encoder
    assert seen == {usual.stat().st_mode}
    (out / "0.png").chmod(0o604)
    export_picture(job, out / "%d.png", PictureOptions(frames=2))
    assert (out / "0.png").stat().st_mode & 0o777 == 0o604


KILLED = """
import os, sys
from pathlib import Path
from assets.exporters import Job, export_folder
replace = os.replace
def dying(file, to):
    replace(file, to)
    if Path(to).name == "layers.json":
        os.kill(os.getpid(), 9)
os.replace = dying
export_folder(Job.open(sys.argv[1]), "pixi", Path(sys.argv[2]))
"""


@posix
def test_the_next_export_clears_up_after_one_that_was_killed(project, pytestconfig):
    out = project.export(ONE, "pixi").parent
    before = contents(out)
    project.job(OTHER)
    command = [sys.executable, "-c", KILLED, project.file, out]
    assert subprocess.run(command, cwd=pytestconfig.rootpath, timeout=120).returncode == -9
    assert list(out.glob(".*"))
    export_folder(project.job(ONE), "pixi", out)
    assert contents(out) == before
