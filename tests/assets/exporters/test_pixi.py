"""Headless Chromium draws the exported page."""

import pytest
from msgspec.structs import replace

from render import scene as s
from tests.assets.exporters import scenes
from tests.assets.exporters.peers import chromium, psnr


@pytest.fixture(scope="module")
def show():
    with chromium() as show:
        yield show


@pytest.fixture
def likeness(project, show):
    """Exports once, and gives the lowest PSNR over some (time, camera) pairs."""

    def likeness(scene, *moments):
        folder, found = project.export(scene, "pixi").parent, []
        for time, camera in moments:
            query = f"time={time}" + (f"&camera={camera[0]},{camera[1]}" if camera else "")
            expected = project.render(scene, time=time, camera=camera)
            found.append(psnr(show(folder, scene.stage.size, query), expected))
        return min(found)

    return likeness


@pytest.mark.parametrize("name", scenes.EXAMPLES)
def test_the_examples_at_home_and_unlit_at_a_second_camera(project, likeness, name):
    example = scenes.example(name, project.folder)
    width, height = example.stage.size
    assert likeness(example, (0, None)) >= 35
    assert likeness(scenes.unlit(example), (0, (width / 2 + 137, height / 2 - 21))) >= 35


def test_light_fog_and_the_hud(likeness):
    assert likeness(scenes.lit(), (0, None)) >= 35


def test_blending_parallax_and_repeat(likeness):
    assert likeness(scenes.blended(), (0, None), (0, (21, 60))) >= 35


def test_animation(likeness):
    assert likeness(scenes.animated(), (0, None), (0.5, None), (4.5, None)) >= 35


def test_the_clock_runs_unless_it_is_stopped(project, show):
    wait = s.Track("alpha", (s.Key(0, 1, "step"), s.Key(1e-3, 0)))
    fading = scenes.thing("a", 64, 48, scenes.DISC | {"animation": s.Animation("once", (wait,))})
    made = scenes.scene(scenes.layer("main", fading))
    folder = project.export(made, "pixi").parent
    assert psnr(show(folder, made.stage.size, ""), project.render(made, time=1)) >= 35


def test_the_scenes_camera_and_names_that_look_like_code(project, likeness):
    project.file = project.folder / "<script>throw 1.scene.json"
    sprite = scenes.thing(scenes.HOSTILE, 60, 40, name="__proto__", tint="#ff8000")
    made = scenes.scene(scenes.layer(scenes.HOSTILE, sprite, scenes.thing("constructor", 80, 60)))
    live = s.Plan(segments=(s.SegmentDefinition("CONTINUOUS"),))
    assert likeness(replace(made, camera=s.Camera((70, 40), 1.5, 20), plan=live), (0, None)) >= 35
