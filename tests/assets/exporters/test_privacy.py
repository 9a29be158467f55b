"""What must stay out of an export: private files, and the names of the user's folders."""

import json
import os
import shutil

import pytest
from click.testing import CliRunner

from app.cli import cli
from assets import load_scene, used_paths
from assets.exporters import TARGETS, Job, PictureOptions, export_picture
from render import scene as s
from tests.assets.exporters.scenes import DISC, layer, scene, thing
from tests.assets.exporters.test_folders import contents

SECRET = b"# a secret"
DIARY, PHOTO = "../clients/diary.txt", "../clients/photo.png"


@pytest.fixture(autouse=True)
def clients(project):
    (folder := project.root / "clients").mkdir()
    for file in (folder / "diary.txt", project.folder / ".env"):
        file.write_bytes(SECRET)
    (folder / "photo.png").write_bytes((project.folder / "disc.png").read_bytes() + SECRET)
    shutil.copy(project.folder / "disc.png", folder / "art.png")
    frame = {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}
    pages = [
        {"image": "disc.png", "frames": {"a": frame}},
        {"image": DIARY, "frames": {"b": frame}},
    ]
    (project.folder / "sheet.json").write_text(json.dumps({"textures": pages}))
    if os.name == "posix":
        (project.folder / "notes.txt").symlink_to(DIARY)
        (project.folder / "linked").symlink_to(folder)
    return folder


def holding(components, **fields):
    return scene(layer("main", thing("a", 20, 20, components, **fields)))


def naming(path):
    return holding(DISC | {"properties": s.Properties((s.Property("p", "file", path),))})


def everything(folder):
    return b"".join(os.fsencode(name) + data for name, data in contents(folder).items())


PRIVATE = {
    "property": naming(DIARY),
    "picture in a property": naming(PHOTO),
    "hidden file": naming(".env"),
    "script": holding({"script": s.Script(DIARY)}),
    "disabled shader": holding(DISC, filters=(s.Custom(file=DIARY, enabled=False),)),
    "shader of a look": scene(looks=(s.Look("x", filters=(s.Custom(file=DIARY),)),)),
    "hidden sprite": holding({"sprite": s.Sprite(PHOTO)}, visible=False),
    "clear sprite": holding({"sprite": s.Sprite(PHOTO)}, alpha=0),
    "unused page": holding({"sprite": s.Sprite("sheet.json", "a")}),
}
if os.name == "posix":
    PRIVATE |= {"link": naming("notes.txt"), "linked folder": naming("linked/diary.txt")}


@pytest.mark.parametrize("case", PRIVATE)
def test_a_bundle_takes_a_private_file_only_when_told_to(project, case):
    bundle = project.export(PRIVATE[case], "bundle")
    assert SECRET not in everything(bundle.parent) and "--include-outside" in project.report
    assert b"clients" not in bundle.read_bytes()
    export_picture(Job.open(bundle), project.root / "still drawn.png", PictureOptions())
    arguments = ["export", str(project.file), "--to", "bundle", "-o", str(bundle.parent)]
    assert CliRunner().invoke(cli, [*arguments, "--include-outside"]).exit_code == 0
    assert SECRET in everything(bundle.parent)
    assert all((bundle.parent / path).is_file() for path in used_paths(load_scene(bundle)))
    assert CliRunner().invoke(cli, arguments).exit_code == 0
    assert SECRET not in everything(bundle.parent)


def test_outside_art_that_fades_in_or_masks_comes_along(project):
    fade = s.Animation(tracks=(s.Track("alpha", (s.Key(0, 0), s.Key(1, 1))),))
    made = scene(
        layer(
            "main",
            thing("a", 9, 9, {"sprite": s.Sprite(PHOTO), "animation": fade}, alpha=0),
            thing("b", 9, 9, DISC | {"mask": s.Mask("c")}),
            thing("c", 9, 9, {"sprite": s.Sprite("../clients/art.png")}, visible=False),
        )
    )
    outside = project.export(made, "bundle").parent / "external"
    assert sorted(file.name for file in outside.glob("1/*")) == ["art.png", "photo.png"]


@pytest.mark.parametrize("target", TARGETS)
def test_no_export_or_report_names_a_folder_of_this_machine(project, clients, target):
    paths = [clients / "diary.txt", clients / "gone.wav", project.folder / "font.fnt"]
    paths += ["C:\\Users\\clients\\a.wav", "//clients/share/a.wav"]
    carried = tuple(s.Property(f"p{n}", "file", str(path)) for n, path in enumerate(paths))
    made = scene(
        layer(
            "main",
            thing("a", 9, 9, {"sprite": s.Sprite(str(clients / "art.png"))}),
            thing("b", 9, 9, {"particles": s.Particles(image="../clients/art.png")}),
            thing("c", 9, 9, {"script": s.Script(str(project.folder / "game.py"))}),
            thing("d", 9, 9, {"properties": s.Properties(carried)}),
        ),
        properties=carried,
    )
    written = everything(project.export(made, target).parent)
    assert b"clients" not in written
    assert project.root.name not in written.decode("latin-1") + project.report


def test_a_bundle_has_the_modules_that_its_scripts_import(project):
    (project.folder / "game.py").write_text("import json\nfrom rules import speed\n")
    (project.folder / "rules").mkdir()
    (project.folder / "rules" / "speed.py").write_text("FAST = 2\n")
    bundle = project.export(holding({"script": s.Script("game.py")}), "bundle").parent
    assert (bundle / "rules" / "speed.py").read_text() == "FAST = 2\n"


def test_a_bundle_of_a_bundle_keeps_its_paths_apart_from_new_outside_art(project, clients):
    (project.folder / "external" / "1").mkdir(parents=True)
    shutil.copy(project.folder / "tiles.png", project.folder / "external" / "1" / "art.png")
    paths = "../clients/art.png", "external/1/art.png"
    made = scene(layer("main", *(thing(p[:2], 9, 9, {"sprite": s.Sprite(p)}) for p in paths)))
    bundle = project.export(made, "bundle")
    for path, entity in zip(paths, load_scene(bundle).layers[0].entities, strict=True):
        copy = bundle.parent / entity.components["sprite"].image
        assert copy.read_bytes() == (project.folder / path).read_bytes()
