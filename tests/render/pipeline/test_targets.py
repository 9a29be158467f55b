import numpy as np
import pytest

from render import EngineError, Script, View
from render.scene import Ambient, Animation, Blur, Key, Light, Post, Track, ViewTarget
from tests.render.pipeline.stagecraft import BLACK, GREEN, RED, WHITE, area_of, at, box

STEP = 1 / 60


def test_a_minimap_follows_its_entity(engine, layer):
    box(layer, 200, 100, 8, 8, RED)
    eye = layer.create(ViewTarget("map", (10, 10), zoom=0.5), position=(200, 100))
    box(engine.add_layer("hud", space="screen"), 30, 0, 10, 10, image="view:map")
    assert area_of(engine.capture(), RED) == (35, 5, 4, 4)
    eye.move(8, 4)
    assert area_of(engine.capture(), RED) == (31, 3, 4, 4)
    assert area_of(engine.capture_target("map"), RED) == (1, 3, 4, 4)
    assert engine.problems() == [] and not engine.timed


def test_a_target_has_the_parallax_of_a_camera_at_that_place(engine):
    box(engine.add_layer("far", parallax=(0.5, 0.5)), 30, 20, 2, 2, RED)
    engine.layer("main").create(ViewTarget("map", (20, 10)), position=(40, 25))
    engine.camera.position = 40, 25
    assert np.array_equal(engine.capture_target("map"), engine.capture()[10:20, 10:30])
    assert area_of(engine.capture_target("map"), RED) == (10, 5, 2, 2)


def test_an_unchanged_target_is_not_drawn_again(engine, layer):
    box(layer, 0, 0, 4, 4)
    layer.create(ViewTarget("map", (10, 10)))
    box(engine.add_layer("hud", space="screen"), 30, 0, 10, 10, image="view:map")
    engine.frame(0)
    before = engine.renderer.device.submissions
    engine.frame(1)
    engine.frame(2)
    assert engine.renderer.device.submissions == before


@pytest.mark.parametrize("order", ["abc", "cba", "bca"])
def test_targets_are_drawn_after_those_that_they_show(engine, layer, order):
    shown = {"a": "view:b", "b": "view:c", "c": "white"}
    boxes = {n: box(engine.add_layer(n), 0, 0, 40, 30, image=shown[n]) for n in "abc"}
    for name in order:
        engine.add_target(name, View(engine.world, only_layers=frozenset(name)))
    engine.view.only_layers = frozenset({"main"})
    box(layer, 0, 0, 4, 3, image="view:a")
    assert area_of(engine.capture(), WHITE) == (0, 0, 4, 3)
    boxes["c"].tint = "#00ff00"
    assert area_of(engine.capture(), GREEN) == (0, 0, 4, 3)


def test_a_removed_target_is_no_longer_shown(engine, layer):
    box(engine.add_layer("source"), 0, 0, 40, 30, image="white")
    engine.add_target("a", View(engine.world, only_layers=frozenset({"source"})))
    engine.view.only_layers = frozenset({"main"})
    box(layer, 0, 0, 4, 3, image="view:a")
    assert area_of(engine.capture(), WHITE) == (0, 0, 4, 3)
    engine.remove_target("a")
    assert not (engine.capture() == 255).all(axis=2).any()


@pytest.fixture(params=["keyframes", "script"])
def trailing(request, stage):
    """A dot that moves two pixels a step, over half of the previous frame."""

    class Mover(Script):
        def update(self, frame):
            self.entity.position = 120 * frame.time, 0

    def trailing():
        engine = stage()
        layer = engine.layer("main")
        echo = box(layer, 0, 0, 40, 30, image="view:echo", alpha=0.5)
        echo.set(ViewTarget("echo", (40, 30), follow="camera"))
        dot = box(layer, 0, 0, 2, 2, id="dot")
        if request.param == "script":
            dot.add_script(Mover())
        else:
            dot.set(Animation("once", (Track("position", (Key(0, (0, 0)), Key(1, (120, 0)))),)))
        return engine

    return trailing


def trail(engine, time=None):
    return engine.capture_target("echo", time)[0, 0:12:2, 0].tolist()


def test_a_target_that_reads_itself_gets_its_previous_frame(trailing):
    engine = trailing()
    assert trail(engine, 3 * STEP) == pytest.approx([32, 64, 128, 255, 0, 0], abs=1)
    assert trail(engine, 3.5 * STEP) == trail(engine) == trail(trailing(), 3 * STEP)
    assert engine.timed


def test_trails_at_a_time_equal_those_of_a_sequence(trailing):
    sequence = trailing()
    frames = [sequence.capture(n / 25) for n in range(6)]
    for n in (3, 5):
        assert np.array_equal(trailing().capture(n / 25), frames[n])


def test_an_edit_shows_in_a_trail_without_lengthening_it(trailing):
    engine = trailing()
    engine.frame(2 * STEP)
    engine.entity("dot").tint = "#400000"
    assert trail(engine) == pytest.approx([64, 128, 64, 0, 0, 0], abs=1)


@pytest.mark.parametrize("trailing", ["keyframes"], indirect=True)
def test_trails_can_be_scrubbed(trailing):
    engine = trailing()
    engine.frame(5 * STEP)
    assert trail(engine, STEP) == pytest.approx([128, 255, 0, 0, 0, 0], abs=1)
    engine.limit_trails(STEP)
    assert trail(engine, 5 * STEP) == pytest.approx([0, 0, 0, 0, 128, 255], abs=1)


def test_two_targets_may_show_each_other(engine):
    for name, other in ("ab", "ba"):
        box(engine.add_layer(name), 1, 0, 40, 30, image=f"view:{other}")
        engine.add_target(name, View(engine.world, only_layers=frozenset(name)))
    box(engine.layer("a"), 0, 0, 1, 1)
    row = engine.capture_target("a", 2 * STEP)[0, :8, 0]
    assert row.tolist() == [255, 0, 255, 0, 255, 0, 0, 0]


def test_filters_lights_and_post_work_inside_a_target(stage):
    engine = stage(ambient=Ambient(0.8), post=Post(saturation=0), filters=(Blur((2, 2)),))
    layer = engine.layer("main")
    box(layer, 5, 5, 30, 20, RED)
    layer.create(Light(radius=14), position=(12, 15))
    eye = layer.create(ViewTarget("t", (40, 30), post=True), position=(20, 15))
    inside = engine.capture_target("t")
    assert np.abs(inside.astype(int) - engine.capture()).max() <= 1
    red, green, _ = at(inside, 12, 15)
    assert red == green > at(inside, 30, 15)[0] and at(inside, 4, 15) != BLACK
    eye.update(ViewTarget, post=False, light=False)
    assert area_of(engine.capture_target("t"), RED) == (5, 5, 30, 20)


def test_a_removed_target_leaves_its_sprites_empty_and_is_reported(engine, layer):
    box(layer, 100, 100, 10, 10, RED)
    eye = layer.create(ViewTarget("map", (10, 10)), position=(105, 105))
    box(engine.add_layer("hud", space="screen"), 0, 0, 10, 10, image="view:map", id="screen")
    assert area_of(engine.capture(), RED) == (0, 0, 10, 10)
    eye.destroy()
    assert area_of(engine.capture(), RED) is None
    assert [each[:2] for each in engine.problems()] == [('there is no view named "map"', "screen")]
    with pytest.raises(EngineError, match="no view named"):
        engine.capture_target("map")


def test_a_repeated_name_and_an_unknown_layer_are_problems(engine, layer):
    layer.create(ViewTarget("map", layers=("gone",)), id="first")
    layer.create(ViewTarget("map"), id="second")
    assert [each[:2] for each in engine.problems()] == [
        ('the view shows "gone", which is no layer', "first"),
        ('another view has the name "map"', "second"),
    ]
