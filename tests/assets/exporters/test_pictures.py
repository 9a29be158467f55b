"""`multiplane render` and `multiplane diagnose`."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from PIL import Image, ImageSequence

from app.cli import cli
from assets.exporters import Cancelled, PictureOptions, export_picture
from render import scene as s
from tests.assets.exporters.peers import pixels_of, psnr
from tests.assets.exporters.scenes import DISC, box, layer, moving, scene, thing

RED, GROUND = [255, 0, 0, 255], [0x30, 0x50, 0x70, 255]
BLOCK = box(16, 16, "#ff0000")
STILL = scene(layer("main", thing("block", 40, 24, BLOCK)))
SLIDING = scene(
    layer("back", thing("disc", 100, 70)),
    layer("main", thing("block", 0, 0, BLOCK | {"animation": moving("position", (8, 8), (88, 8))})),
    plan=s.Plan(
        segments=(s.SegmentDefinition("RETAINED"), s.SegmentDefinition("CONTINUOUS", "main"))
    ),
)


@pytest.fixture
def run(project, monkeypatch):
    monkeypatch.chdir(project.root)

    def run(scene, *arguments, command="render"):
        project.job(scene)
        return CliRunner().invoke(
            cli, [command, str(project.file), *arguments], catch_exceptions=False
        )

    return run


def red_box(pixels):
    return Image.fromarray((pixels == RED).all(axis=2)).getbbox()


def files_in(folder):
    return {
        p: p.is_file() and p.read_bytes() for p in folder.rglob("*") if "project" not in p.parts
    }


@pytest.mark.parametrize(
    ("arguments", "size", "expected"),
    [
        ([], (128, 96), (32, 16, 48, 32)),
        (["--size", "256x192"], (256, 192), (64, 32, 96, 64)),
        (["--size", "328x96"], (328, 96), (132, 16, 148, 32)),
        (["--camera", "40,24"], (128, 96), (56, 40, 72, 56)),
        (["--camera", "40,24,2"], (128, 96), (48, 32, 80, 64)),
        (["--region", "-10,20,300,50"], (300, 50), (42, 0, 58, 12)),
        (["--no-cache"], (128, 96), (32, 16, 48, 32)),
    ],
)
def test_the_options_frame_the_picture(run, arguments, size, expected):
    assert run(STILL, "-o", "made/as/needed.png", *arguments).exit_code == 0
    pixels = pixels_of("made/as/needed.png")
    assert (pixels.shape[1::-1], red_box(pixels)) == (size, expected)


def test_the_camera_option_keeps_the_scenes_zoom(run):
    run(replace(STILL, camera=s.Camera(zoom=2)), "-o", "a.png", "--camera", "40,24")
    assert red_box(pixels_of("a.png")) == (48, 32, 80, 64)


def test_one_layer_without_the_background_has_straight_alpha(run):
    run(SLIDING, "-o", "a.png", "--transparent", "--layer", "back")
    pixels = pixels_of("a.png")
    assert np.array_equal(pixels[58:82, 88:112, 3], pixels_of("project/disc.png")[..., 3])
    assert pixels[pixels[..., 3] > 0][:, :3].min() == 255
    assert not pixels[:20, :20, 3].any()


@pytest.mark.parametrize(("name", "kind"), [("a.jpg", "JPEG"), ("a.WEBP", "WEBP")])
def test_the_name_chooses_the_format(run, project, name, kind):
    run(STILL, "-o", name)
    assert Image.open(name).format == kind
    assert psnr(pixels_of(name), project.render(STILL)) > 40


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png", "frames/f%03d.png"])
def test_frames_are_drawn_at_their_times(run, name):
    timing = "--time", "0.5", "--seconds", "0.75", "--fps", "4"
    assert run(SLIDING, "-o", name, *timing, *["--lossless"] * ("webp" in name)).exit_code == 0
    if "%" in name:
        frames = [pixels_of(name % number) for number in range(3)]
    else:
        frames = []
        for frame in ImageSequence.Iterator(Image.open(name)):
            frames.append(np.asarray(frame.convert("RGBA")))
            assert frame.info["duration"] == 250
    assert [red_box(frame) for frame in frames] == [(x, 0, x + 16, 16) for x in (20, 30, 40)]


@pytest.mark.parametrize("name", ["a.gif", "a.webp", "a.png"])
def test_a_transparent_animation_leaves_no_trail(run, name):
    run(SLIDING, "-o", name, "--frames", "2", "--fps", "1", "--transparent", "--layer", "main")
    animation = Image.open(name)
    animation.seek(1)
    assert animation.convert("RGBA").getchannel("A").getbbox() == (40, 0, 56, 16)


def test_a_picture_past_the_tile_size_has_no_seam_through_filters(project, monkeypatch):
    blurred = scene(
        layer(
            "a", thing("block", 64, 48, box(50, 30, "#ff8000")), filters=(s.Blur(radius=(12, 12)),)
        ),
        post=s.Post("dream"),
    )
    whole = project.render(blurred, post=True)
    monkeypatch.setattr("render.pipeline.renderer._LARGEST_TILE", 50)
    assert np.abs(project.render(blurred, post=True).astype(int) - whole).max() <= 2


def test_a_look_is_chosen_by_name(run):
    moody = replace(STILL, looks=(s.Look("night", s.Ambient(0.5)),))
    run(moody, "-o", "a.png", "--look", "night")
    assert np.abs(pixels_of("a.png")[24, 40] - np.array([127.5, 0, 0, 255])).max() <= 1.5
    refused = run(moody, "-o", "b.png", "--look", "day")
    assert refused.exit_code == 1 and "night" in refused.stderr and "test.scene" in refused.stderr


def test_scripts_run_only_when_allowed(run, project):
    (project.folder / "game.py").write_text("open('ran', 'w').close()\nclass Game: pass\n")
    scripted = scene(layer("main", thing("a", 0, 0, {"script": s.Script("game.py", "Game")})))
    assert run(scripted, "-o", "a.png").exit_code == 0
    assert not (project.root / "ran").exists()
    run(scripted, "-o", "a.png", "--allow-scripts")
    assert (project.root / "ran").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ["-o", "a.bmp"], ["-o", "a.jpg", "--transparent"], ["-o", "a.jpg", "--frames", "2"], [],
        ["-o", "a.jpg", "--loop"], ["-o", "a.mp4", "--transparent"], ["-o", "a.mp4", "--lossless"],
        ["-o", "a%d.mp4", "--frames", "2"], ["-o", "a.mp4", "--frames", "2", "--seconds", "1"],
        *(["-o", "a.png", *more] for more in (
            ["--size", "0x5"], ["--size", "12"], ["--time", "nan"], ["--fps", "0"],
            ["--frames", "0"], ["--seconds", "0"],
            ["--camera", "1"], ["--camera", "1,2,0"], ["--camera", "inf,0"],
            ["--region", "0,0,-1,4"], ["--region", "0,0,4,4", "--size", "8x8"],
        )),
    ],
)  # fmt: skip
def test_wrong_usage_exits_with_2(run, project, arguments):
    assert run(STILL, *arguments).exit_code == 2
    assert not files_in(project.root)


@pytest.mark.parametrize(
    ("entity", "arguments", "cause"),
    [
        (thing("far", 9e5, 0, {"sprite": s.Sprite("gone.png")}), [], "gone.png: no such file"),
        (thing("odd", filters=(s.Custom(fragment="void main() { nonsense }"),)), [], '"odd"'),
        (thing("a"), ["--size", "20000x20000"], "the limit is 268,435,456"),
        (thing("a"), ["--layer", "other"], 'no layer with the id "other"'),
    ],
)
@pytest.mark.parametrize("name", ["old.png", "new/f%d.png"])
def test_bad_input_makes_and_replaces_nothing(run, project, entity, arguments, cause, name):
    (project.root / "old.png").write_bytes(b"old")
    result = run(scene(layer("main", entity)), "-o", name, "--frames", "1", *arguments)
    assert result.exit_code == 1 and cause in result.stderr
    assert files_in(project.root) == {project.root / "old.png": b"old"}


def test_source_art_is_never_replaced(run, project):
    before = (project.folder / "disc.png").read_bytes()
    assert (
        run(scene(layer("main", thing("a", 0, 0, DISC))), "-o", "project/disc.png").exit_code == 1
    )
    assert (project.folder / "disc.png").read_bytes() == before


def test_a_cancelled_sequence_leaves_nothing(project):
    def progress(done, total):
        if (done, total) == (2, 5):
            raise Cancelled

    job = project.job(SLIDING)
    job.progress = progress
    with pytest.raises(Cancelled):
        export_picture(job, project.root / "new" / "f%d.png", PictureOptions(frames=5))
    assert not files_in(project.root)


def test_an_invalid_plan_is_a_warning(run):
    broken = replace(STILL, plan=s.Plan(segments=(s.SegmentDefinition("SOMETIMES"),)))
    result = run(broken, "-o", "a.png")
    assert result.exit_code == 0 and "SOMETIMES" in result.stderr
    assert red_box(pixels_of("a.png")) == (32, 16, 48, 32)
    result = run(broken, command="diagnose")
    assert result.exit_code == 0 and json.loads(result.stdout)["valid"] is False


def test_diagnose_plays_frames_through_the_caches(run):
    cached, live = json.loads(run(SLIDING, "--frames", "5", command="diagnose").stdout)["segments"]
    assert (cached["build"], cached["reuse"], live["build"]) == (1, 4, None)
    assert live["timeMs"] is not None
    assert not json.loads(run(SLIDING, "--no-cache", command="diagnose").stdout)["enabled"]


def test_rendering_needs_no_display(project):
    project.job(STILL)
    environment = {k: v for k, v in os.environ.items() if "DISPLAY" not in k}
    picture = project.root / "a.png"
    command = [sys.executable, "-c", "from app.cli import main; main()", "render", project.file]
    subprocess.run([*command, "-o", picture], env=environment, check=True, timeout=120)
    assert pixels_of(picture)[[24, 90], [40, 5]].tolist() == [RED, GROUND]
