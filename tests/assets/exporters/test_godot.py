"""Godot 4 draws the exported scene, and a game uses it."""

import json
import re
import subprocess

import numpy as np
import pytest
from msgspec.structs import replace

import resources
from assets.exporters import export_folder
from assets.exporters.godot import videos
from render import scene as s
from render.scene.filters import Displacement
from tests.assets.exporters import godot_scenes, live_scenes, pixi_scenes, scenes
from tests.assets.exporters.godot_peer import godot_command, running_godot
from tests.assets.exporters.godot_scenes import NIGHT, lamp
from tests.assets.exporters.peers import pixels_of, psnr
from tests.assets.exporters.scenes import HOSTILE, box, layer, scene, thing
from tests.assets.media_files import counting, write_video

EXAMPLES = sorted(folder.name for folder in (resources.ROOT / "examples").glob("*/"))
OWN = {
    each.__name__: each
    for each in (
        *live_scenes.SCENES.values(),
        *(scenes.lit, scenes.blended, scenes.animated),
        *(pixi_scenes.turned, pixi_scenes.shadows, pixi_scenes.soft_light, pixi_scenes.depth),
        *(godot_scenes.night, godot_scenes.moonlit, godot_scenes.crowded, godot_scenes.halos),
        *(godot_scenes.lake, godot_scenes.tiled, godot_scenes.meshes, godot_scenes.blurred),
        *(godot_scenes.cells, pixi_scenes.keyed),
        *(pixi_scenes.reshaped, pixi_scenes.reordered),
    )
}
MOMENTS = (0.7, (0.11, -0.03)), (2.45, (-0.08, 0.04, 1.25)), (7.3, (0.05, 0.02, 0.9, 0.2))
"""A time, and a camera whose place is a share of the stage away from its middle."""


@pytest.fixture(scope="module")
def godot(tmp_path_factory):
    with running_godot(tmp_path_factory.mktemp("game")) as godot:
        yield godot


def arguments(time, camera):
    return [f"--time={time}", f"--camera={','.join(map(str, camera))}"]


def likeness(project, godot, made):
    """The PSNR at each of the moments. It also checks the file's names against ClassDB."""
    main, (width, height) = project.export(made, "godot"), made.stage.size
    moments = [
        (time, (round(width * (0.5 + x)), round(height * (0.5 + y)), *rest))
        for time, (x, y, *rest) in MOMENTS
    ]
    folder = godot.take(main)
    shots = godot.ask("moments", folder, (width, height), [arguments(*each) for each in moments])
    assert godot.ask("unknown_names", folder, sections(main.read_text())) == []
    return [
        psnr(godot.picture(shot), project.render(made, time=time, camera=camera, post=True))
        for shot, (time, camera) in zip(shots, moments, strict=True)
    ]


def sections(text):
    """The class, the node's path and the plain properties of each kind of section in a scene."""
    found = {}
    for head, body in re.findall(r"(?m)^\[((?:node|sub_resource) .*)\]\n((?:.+\n)*)", text):
        fields = dict(re.findall(r'(\w+)="(.*?)"', head))
        path = f"{fields['parent']}/{fields['name']}" if "parent" in fields else "."
        names = tuple(re.findall(r"(?m)^(\w+) = ", body))
        found[fields["type"], names] = "name" in fields and path
    return [(kind, path, names) for (kind, names), path in found.items()]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_examples_away_from_home_with_post(project, godot, name):
    assert min(likeness(project, godot, scenes.example(name, project.folder))) >= 30


@pytest.mark.parametrize("name", OWN)
def test_every_feature_away_from_home_with_post(project, godot, name):
    assert min(likeness(project, godot, OWN[name]())) >= 30


@pytest.mark.parametrize("renderer", ["forward_plus", "mobile"])
def test_the_vulkan_renderers(project, tmp_path, renderer):
    (tmp_path / "game").mkdir()
    with running_godot(tmp_path / "game", renderer) as godot:
        try:
            used = godot.ask("renderer")
        except AssertionError:
            used = None
        if used != renderer:
            pytest.skip("needs a Vulkan driver on which Godot can draw a plain sprite")
        for name, make in OWN.items():
            assert min(likeness(project, godot, make())) >= 30, name


def test_the_project_previews_a_moment_in_a_window_of_the_stages_size(project, tmp_path):
    made, camera = godot_scenes.night(), (70, 44, 1.2, 0.1)
    command = godot_command(project.export(made, "godot").parent)
    command += ["--write-movie", tmp_path / "frame.png", "--quit-after", "2"]
    done = subprocess.run([*command, "--", *arguments(1.5, camera)], capture_output=True, text=True)
    assert "ERROR" not in done.stderr
    expected = project.render(made, time=1.5, camera=camera, post=True)
    for frame in range(2):
        assert psnr(pixels_of(tmp_path / f"frame{frame:08}.png"), expected) >= 30


def test_the_clock_runs_and_the_scenes_camera_moves(project, godot):
    made = scenes.animated()
    shot, time = godot.ask("running", godot.take(project.export(made, "godot")), (128, 96), 40)
    assert time == pytest.approx(40 / 60, abs=0.02)
    assert psnr(godot.picture(shot), project.render(made, time=time)) >= 30


def test_a_copy_that_the_game_adds_follows_the_clock(project, godot):
    spin = scenes.DISC | {"animation": scenes.moving("rotation", 0, 90)}
    folder = godot.take(project.export(scene(layer("main", thing("a", 9, 9, spin))), "godot"))
    assert godot.ask("copied", folder, (128, 96), "main/a", 1) == pytest.approx([45, 45], abs=0.01)


@pytest.mark.parametrize("y_sort", [False, True])
def test_the_draw_order_follows_its_keys(project, godot, y_sort):
    made, times = pixi_scenes.reordered(y_sort), pixi_scenes.ORDER_TIMES
    folder = godot.take(project.export(made, "godot"))
    shots = godot.ask("moments", folder, (128, 96), [[f"--time={time}"] for time in times])
    for shot, time in zip(shots, times, strict=True):
        assert psnr(godot.picture(shot), project.render(made, time=time)) >= 55, time


def test_plain_shapes_stay_sharp_when_the_camera_comes_close(project, godot):
    made, camera = pixi_scenes.forms(), (64, 48, 4)
    folder = godot.take(project.export(made, "godot"))
    (shot,) = godot.ask("moments", folder, (128, 96), [arguments(1.5, camera)])
    assert psnr(godot.picture(shot), project.render(made, time=1.5, camera=camera)) >= 50


def test_a_lamp_on_a_wall_stays_outside_it(project, godot):
    assert min(likeness(project, godot, pixi_scenes.lamp_on_a_wall((54, 48)))) >= 30


def test_a_marker_follows_its_keys(project, godot):
    folder = godot.take(project.export(pixi_scenes.reshaped(), "godot"))
    for corners in godot.ask("marker", folder, "main/zone", 1):
        assert np.allclose(corners, [[-15, -10], [15, -10], [15, 10], [-15, 10]], atol=1e-3)


def test_a_look_glides(project, godot):
    def mood(level, vignette):
        return {"ambient": s.Ambient(level), "post": s.Post(vignette=vignette, saturation=vignette)}

    made = scene(layer("main", godot_scenes.GROUND), **mood(0.1, 0.1))
    made = replace(made, looks=(s.Look(HOSTILE, **mood(0.9, 0.9)),))
    folder = godot.take(project.export(made, "godot"))
    for elapsed in 0.2, 0.6, 1:
        share = 0.1 + 0.8 * (1 - (1 - elapsed) ** 2)
        shot = godot.picture(godot.ask("gliding", folder, (128, 96), HOSTILE, elapsed))
        assert psnr(shot, project.render(replace(made, **mood(share, share)), post=True)) >= 40


def with_hero(made, layer_id, place, torch):
    light = s.Light(60, "#ffc080", falloff=1)
    hero = thing("the hero", *place, box(8, 8, "#ffffff") | ({"light": light} if torch else {}))
    layers = (
        replace(each, entities=(*each.entities, hero)) if each.id == layer_id else each
        for each in made.layers
    )
    return replace(made, layers=tuple(layers))


def test_a_hero_with_a_torch_walks_through_the_dungeon(project, godot):
    dungeon, start = scenes.example("dungeon", project.folder), (248, 130)
    folder = godot.take(project.export(dungeon, "godot"))
    played = godot.ask("game", folder, dungeon.stage.size, "Props", start, (0, -2))
    end = tuple(played["end"])
    assert 0 < end[1] < start[1] - 40, "he walks, and the north wall stops him"
    shots = list(map(godot.picture, played["pictures"]))
    drawn = [
        project.render(with_hero(dungeon, "props", place, torch), camera=place, post=True)
        for place, torch in ((start, True), (end, True), (end, False))
    ]
    assert min(map(psnr, shots, drawn)) >= 30
    near = np.s_[114:174, 226:286]
    assert psnr(shots[1][near], drawn[1][near]) > psnr(shots[2][near], drawn[1][near]) + 6


def test_tiles_stop_the_hero_and_his_light_and_keep_their_data(project, godot):
    room = godot_scenes.room()
    folder = godot.take(project.export(room, "godot"))
    played = godot.ask("game", folder, (128, 96), "actors", (40, 48), (3, 0))
    assert played["end"] == [92, 48]
    expected = project.render(with_hero(room, "actors", (92, 48), True), camera=(92, 48))
    assert psnr(godot.picture(played["pictures"][1]), expected) >= 35
    hardness, corners = godot.ask("cell", folder, "level/walls/Tiles", 12, 5, "hardness")
    assert (hardness, sorted(corners)) == (3, [[-4, -4], [-4, 4], [4, -4], [4, 4]])


def test_the_games_occluders_and_materials_mix_with_ours(project, godot):
    def room(*more):
        wall, light = godot_scenes.post("wall", 70, 48), lamp("lamp", 20, 48, 150, height=80)
        return scene(layer("main", godot_scenes.GROUND, wall, light, *more), ambient=NIGHT)

    def with_guests(*places):
        square = thing("square", 100, 48, box(8, 8, "#ffffff"))
        low = {"occluder": s.Occluder((8, 8), height=30)}
        return room(square, *(thing("crate", 40, y, low) for y in places))

    folder = godot.take(project.export(room(), "godot"))
    played = godot.ask("guests", folder, (128, 96), "main", "main/lamp/Light")
    assert played["unchanged"], "the game sees its lights as it left them"
    for shot, places in zip(played["pictures"], ([20], [76], [76], []), strict=True):
        shown, expected = godot.picture(shot), project.render(with_guests(*places))
        assert psnr(shown, expected) >= 45
        assert psnr(shown[44:52, 96:104], expected[44:52, 96:104]) >= 40, "the square is in shadow"


def test_a_video_shows_the_frame_of_the_time(project, godot):
    write_video(project.folder / "count.mov", counting(40), "png", "rgba", rate=10)
    made = scene(
        layer(
            "main",
            thing("loops", 30, 20, {"video": s.Video("count.mov", start=0.5)}),
            thing("ends", 90, 20, {"video": s.Video("count.mov", False, (48, 24))}, tint="#80ff80"),
            thing("bent", 64, 64, {"sprite": s.Sprite("tiles.png", size=(64, 32))},
                  filters=(Displacement(map="count.mov"),)),
        )
    )  # fmt: skip
    folder, times = godot.take(project.export(made, "godot")), (0.2, 0.6, 0.7, 3.95, 5.25, 1.0)
    shots = godot.ask("moments", folder, (128, 96), [[f"--time={time}"] for time in times])
    for shot, time in zip(shots, times, strict=True):
        shown = godot.picture(shot)
        assert psnr(shown, project.render(made, time=time)) >= 40
        assert shown[20, 20, 0] == 20 + 5 * (int(max(time - 0.5, 0) * 10 + 1e-6) % 40)
    assert "count.mov" not in project.report


def test_a_long_video_gets_fewer_and_smaller_frames(project, godot, monkeypatch):
    monkeypatch.setattr(videos, "MOST_FRAMES", 20)
    monkeypatch.setattr(videos, "MOST_PIXELS", 20 * 32 * 16)
    write_video(project.folder / "count.mp4", counting(40, (64, 32)), "libx264", "yuv420p", 10)
    made = scene(layer("main", thing("film", 64, 48, {"video": s.Video("count.mp4")})))
    folder = godot.take(project.export(made, "godot"))
    assert "count.mp4 is compressed anew, as 20 of its 40 frames at 32 × 16" in project.report
    (shot,) = godot.ask("moments", folder, (128, 96), [["--time=3.15"]])
    assert psnr(godot.picture(shot), project.render(made, time=3)) >= 40


def test_words_stay_words(project, godot):
    words = HOSTILE + '\\"\n[node name="x" type="Node"]\nscript = Resource("res://evil.gd")'
    values = s.Property(words, value=words), s.Property("list", "json", [1, {"a": None}, 2.5])
    parts = {"properties": s.Properties(values), "marker": s.Marker("rect", words)}
    made = scene(layer(words, thing(words + "!", 0, 0, parts), lamp("AnimationPlayer", 5, 5)))
    project.file = project.folder / 'a "b" ${c}.scene.json'
    main = project.export(replace(made, ambient=NIGHT), "godot")
    found = godot.ask("entities", godot.take(main))
    assert found[words][1] == "Parallax2D"
    assert found[words + "!"][1:] == ["Marker2D", {words: words, "list": [1, {"a": None}, 2.5]}]
    name = json.dumps('a "b" ${c}')
    assert f"config/name={name}\n" in (main.parent / "project.godot").read_text()
    code = [*main.parent.rglob("*.gd"), *main.parent.rglob("*.gdshader*")]
    assert not any("evil" in file.read_text() for file in code)


def test_exporting_again_keeps_names_and_ids(project):
    def exported(*entities):
        made = godot_scenes.night()
        made = replace(made, layers=(layer("rocks", *entities), *made.layers))
        text = export_folder(project.job(made), "godot", project.root / "out").read_text()
        return set(re.findall(r"(?m)^\[(?:sub_resource.*|node.*\nmetadata/multiplane_id.*)", text))

    first, second, newcomer = (thing(key, name="Rock") for key in "abc")
    before = exported(first, second)
    assert before < exported(newcomer, lamp("new lamp", 0, 0), second, first)


def test_a_project_of_the_users_gets_no_other(project):
    (project.root / "project.godot").write_text("config_version=5\n")
    made = scene(layer("main"))
    assert not (project.export(made, "godot").parent / "project.godot").exists()
    export_folder(project.job(made), "godot", project.root)
    assert (project.root / "project.godot").read_text() == "config_version=5\n"


def test_the_report_names_what_godot_shows_otherwise(project):
    rock = thing("Rock", 0, 0, godot_scenes.BUMPY)
    project.export(scene(layer("main", rock, filters=(s.Custom(godot_scenes.WOBBLE),))), "godot")
    assert '"Rock" has no relief under a filter' in project.report
    things = thing("Stain", blend="multiply"), thing("Leaf")
    project.export(
        scene(layer("near", *things, parallax=(2, 2)), camera=s.Camera(aperture=3)), "godot"
    )
    assert 'Out of focus, "Stain" blends with its own layer alone' in project.report
