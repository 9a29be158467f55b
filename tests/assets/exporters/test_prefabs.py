"""Every export shows an instance as it shows the same entities written out by hand."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace

from assets import load_scene, save_scene
from assets.checking import scene_problems
from assets.exporters import Job, PictureOptions, export_picture
from render.scene import Instance, Light, MultiplaneError, Scene, Sprite
from tests.assets.exporters.peers import pixels_of
from tests.assets.exporters.scenes import STAGE, layer, thing


def lamp(prefix, art, color="#ffffff"):
    flame = thing(f"{prefix}flame", 0, -5, {"light": Light(30, color)})
    return thing(f"{prefix}post", 3, 0, {"sprite": Sprite(art)}, skew=20), flame


def scene_of(*entities):
    return Scene(STAGE, layers=(layer("a", *entities),))


@pytest.fixture
def scenes(project):
    """With instances, and by hand."""
    save_scene(scene_of(*lamp("", "../disc.png")), project.folder / "parts" / "lamp.scene.json")
    plain = Instance("parts/lamp.scene.json")
    changes = {"flame": {"light.color": "#ff0000"}, "post": {"sprite.image": "tiles.png"}}
    return (
        scene_of(
            thing("x", 20, 30, {"instance": plain}),
            thing("y", 70, 30, {"instance": replace(plain, overrides=changes)}),
        ),
        scene_of(
            thing("x", 20, 30, {}, children=lamp("x/", "disc.png")),
            thing("y", 70, 30, {}, children=lamp("y/", "tiles.png", "#ff0000")),
        ),
    )


@pytest.mark.parametrize("target", ["layers", "tiled", "pixi"])
def test_the_files_are_the_same(project, scenes, target):
    def files(scene):
        folder = project.export(scene, target).parent
        kinds = ("*.png", "layers.json", "*.tmx")
        return {f.relative_to(folder): f.read_bytes() for k in kinds for f in folder.rglob(k)}

    assert files(scenes[0]) == files(scenes[1]) != {}


def test_a_render_and_a_moved_bundle_show_the_same(project, scenes):
    expected = project.render(scenes[1])
    assert np.array_equal(project.render(scenes[0]), expected)
    bundle = project.export(scenes[0], "bundle")
    shutil.rmtree(project.folder)
    export_picture(Job.open(bundle), project.root / "moved.png", PictureOptions(post=False))
    assert np.array_equal(pixels_of(project.root / "moved.png"), expected)


@pytest.mark.parametrize("visible", [True, False])
def test_an_outside_prefab_is_taken_only_if_it_shows(project, visible):
    save_scene(scene_of(thing("a", 0, 0, {}, name="diary")), project.root / "private.scene.json")
    instance = thing("x", 0, 0, {"instance": Instance("../private.scene.json")}, visible=visible)
    assert ("diary" in project.export(scene_of(instance), "bundle").read_text()) == visible


def test_faults_of_prefabs_stop_an_export_and_are_checked(project, scenes):
    file = project.folder / "parts" / "lamp.scene.json"
    itself = thing("again", 0, 0, {"instance": Instance("../parts/lamp.scene.json")})
    save_scene(scene_of(itself), file)
    with pytest.raises(MultiplaneError, match=r"parts/lamp\.scene\.json contains itself"):
        project.export(scenes[0], "layers")
    save_scene(scene_of(*lamp("", "lost.png")), file)
    assert any("lost.png: no such file" in line for line in scene_problems(project.file))
    assert load_scene(project.file) == scenes[0]
