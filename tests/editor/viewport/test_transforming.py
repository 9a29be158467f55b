import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QLineEdit

from app.documents import DocumentFiles
from editor.edits import entities
from editor.target import SCENE, EditTarget
from render.ecs import InsertionPoint
from render.scene import Animation, Camera, Key, Sprite, Track
from tests.editor.fixtures import saved
from tests.editor.hand import ALT, CTRL, RIGHT, SHIFT

pytestmark = pytest.mark.usefixtures("without_panels")
ROCK = EditTarget.entities("rock1")


def handle_near(hand, point):
    handles = [handle.position for handle in hand.viewport.tool.handles()]
    return np.array(min(handles, key=lambda at: np.hypot(*np.subtract(at, point))))


def test_a_drag_is_one_step_in_whole_pixels(hand, document):
    hand.drag(hand.at("rock1", 5, 0), np.add(hand.at("rock1", 5, 0), (41.3, -19.6)))
    assert document.get(ROCK, "position") == (71, 140)
    assert document.history.undo_labels == ["Move Rock 1"]


def test_a_drag_that_returns_leaves_no_step(hand, document):
    start = hand.at("rock1")
    hand.press(start)
    hand.move(np.add(start, 50))
    hand.move(start)
    hand.release(start)
    assert len(document.history) == 0


@pytest.mark.parametrize(
    ("options", "keys", "expected"),
    [
        ({}, SHIFT, (89, 150)),
        ({}, CTRL, (96, 128)),
        ({"snap_grid": True}, SHIFT, (96, 150)),
        ({"snap_grid": True}, CTRL, (89.25, 138)),
        ({"snap_objects": True}, SHIFT, (89, 150)),
    ],
)
def test_modifiers_and_snapping(hand, document, options, keys, expected):
    for name, value in options.items():
        setattr(hand.viewport.options, name, value)
    document.select(["rock1"])
    hand.drag(hand.at("rock1"), hand.at("rock1", 39.25, -12), keys)
    assert document.get(ROCK, "position") == expected


def test_edges_snap_to_objects_and_to_a_guide_from_the_ruler(hand, document):
    hand.viewport.options.snap_objects = True
    hand.drag(hand.at("rock1"), hand.at("rock2", -42, -1))
    assert document.get(ROCK, "position") == (220, 150)
    hand.viewport.options.snap_objects = False
    hand.drag((5, 200), (hand.viewport.layer_matrix(None).point(100, 0)[0], 200))
    assert document.view.guides == ([100], [])
    hand.drag(hand.at("rock1"), hand.at("rock1", -98, 0))
    assert document.get(ROCK, "position") == (120, 150)


def test_handles_scale_flip_and_rotate(hand, document):
    document.select(["rock1"])
    fixed, corner = hand.at("rock1", -20, -10), handle_near(hand, hand.at("rock1", 20, 10))
    hand.drag(corner, np.add(corner, (80, 20)))
    assert document.get(ROCK, "scale") == (2, 1.5)
    assert hand.at("rock1", -20, -10) == pytest.approx(fixed)
    hand.drag(hand.at("rock1", 20, 0), hand.at("rock1", -10, 0), ALT)
    assert (document.get(ROCK, "scale"), document.get(ROCK, "rotation")) == ((-1, 1.5), 0)
    knob = handle_near(hand, hand.at("rock1", 0, -40))
    hand.drag(knob, np.add(hand.at("rock1"), (100, -4)), SHIFT)
    assert document.get(ROCK, "rotation") == 90


def test_many_turn_about_their_middle(hand, document):
    document.select(["rock1", "rock2"])
    hand.key("E")
    middle = np.mean([hand.at("rock1"), hand.at("rock2")], axis=0)
    hand.drag(np.add(middle, (150, 0)), np.add(middle, (0, 150)))
    assert document.get_all(document.target, "position") == [(155, 45), (155, 255)]
    assert document.get(document.target, "rotation") == 90


def test_moving_the_pivot_moves_no_pixel(hand, document):
    document.set(EditTarget.entities("hero"), "scale", (-2, 2))
    hand.hide_overlays()
    before = hand.picture()
    document.select(["hero"])
    hand.key("V")
    hand.drag(hand.at("hero"), np.add(hand.at("hero", 0, 16), 2))
    assert document.get(document.target, "sprite.anchor") == (0.5, 1)
    assert document.get(document.target, "position") == (160, 152)
    document.select()
    assert np.abs(hand.picture() - before).max() <= 1


def test_dragging_what_is_keyed_moves_its_whole_motion(hand, document):
    def motion(x, y):
        return Animation(tracks=(Track("position", (Key(0, (x, y)), Key(2, (x + 60, y)))),))

    hero = EditTarget.entities("hero")
    document.set(hero, "animation", motion(100, 100))
    document.set_time(1)
    start = hand.at("hero")
    hand.drag(start, np.add(start, (20, -40)))
    assert hand.at("hero") == pytest.approx(np.add(start, (20, -40)))
    assert document.get(hero, "animation") == motion(110, 80)
    entities.group(document, ["hero", "rock1"])
    assert hand.at("hero") == pytest.approx(np.add(start, (20, -40)))


def test_keys_nudge_flip_align_and_distribute(hand, document):
    document.select(["rock1"])
    for keys in ("Right", "Right", "Shift+Up", "X"):
        hand.key(keys)
    assert (document.get(ROCK, "position"), document.get(ROCK, "scale")) == ((52, 140), (-1, 1))
    assert document.history.undo_labels == ["Nudge Rock 1", "Flip Rock 1"]
    document.select(["rock1", "rock2", "hill"])
    hand.editor.trigger("arrange.align_bottom")
    hand.editor.trigger("arrange.distribute_horizontal")
    assert document.get_all(document.target, "position") == [(52, 150), (260, 150), (156, 150)]


def test_letters_do_not_fire_from_a_text_field(hand, window, document):
    document.select(["rock1"])
    field = QLineEdit(window)
    field.show()
    field.setFocus()
    for keys in ("X", "W", "Backspace"):
        hand.key(keys)
    assert field.text() == "x" and not document.modified and hand.viewport.tool.id == "select"


INTERRUPTIONS = {
    "escape": lambda hand: hand.key("Esc"),
    "undo": lambda hand: hand.key("Ctrl+Z"),
    "right button": lambda hand: hand.press((5, 5), button=RIGHT),
    "tab switch": lambda hand: hand.editor.service(DocumentFiles).new(),
    "lost focus": lambda hand: hand.viewport.clearFocus(),
    "another tool": lambda hand: hand.key("E"),
    "delete": lambda hand: (hand.key("Del"), hand.editor.document.history.undo()),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
def test_nothing_that_interrupts_a_drag_leaves_half_an_edit(hand, document, interruption):
    document.set(ROCK, "alpha", 0.9, "Earlier")
    document.select(["rock1"])
    before = saved(document)
    for grip in ((0, 0), (20, 10)):
        hand.editor.activate(document)
        hand.viewport.set_tool("select")
        start = hand.at("rock1", *grip)
        hand.press(start)
        hand.move(np.add(start, 30))
        assert saved(document) != before
        INTERRUPTIONS[interruption](hand)
        hand.move(np.add(start, 60))
        hand.release(np.add(start, 60))
        assert saved(document) == before and document.history.undo_labels == ["Earlier"]
        assert document.history.gesture is None and document.selection.ids == ("rock1",)


def test_exact_in_nested_flipped_parallax_groups(hand, document, art):
    document.set(SCENE, "camera.position", (100, 120))
    document.set(SCENE, "camera.zoom", 1.25)
    outer = entities.add(
        document, {}, InsertionPoint("far"), position=(90, 40), rotation=30, scale=(-2, 1)
    )
    inner = entities.add(document, {}, InsertionPoint(parent=outer), rotation=-70, scale=(1, -0.75))
    entities.add(
        document, {"sprite": Sprite("disc.png")}, InsertionPoint(parent=inner), position=(500, 0)
    )
    document.select([inner])
    hand.viewport.options.snap_pixels = False
    point = np.add(hand.at("hill"), (150, 20))
    hand.drop([art / "disc.png"], point)
    (disc,) = document.selection.ids
    assert document.world.ids[document.world.tree.parent[document.selection.rows[0]]] == inner
    assert hand.at(disc) == pytest.approx(point, abs=0.05)

    hand.drag(hand.at(disc, 4, 3), np.add(hand.at(disc, 4, 3), (37, -21)))
    assert hand.at(disc) == pytest.approx(np.add(point, (37, -21)), abs=0.05)
    fixed, corner = hand.at(disc, -16, -16), hand.at(disc, 16, 16)
    hand.drag(corner, hand.at(disc, 24, 20))
    assert document.get(document.target, "scale") == pytest.approx((1.25, 1.125), abs=1e-4)
    assert hand.at(disc, -16, -16) == pytest.approx(fixed, abs=0.01)

    hand.hide_overlays()
    ratio, picture = hand.viewport.devicePixelRatioF(), hand.picture()
    assert ratio == float(os.environ.get("QT_SCALE_FACTOR", 1))
    for local, inside in (((14, 0), True), ((0, -14), True), ((13, 13), False), ((18, 0), False)):
        x, y = hand.at(disc, *local)
        assert (picture[int(y * ratio), int(x * ratio), 0] == 220) == inside
        assert (disc in hand.viewport.picker.at((x, y))) == inside


@pytest.mark.parametrize(
    ("target", "path", "value"),
    [
        (ROCK, "scale", (0, 0)),
        (ROCK, "scale", (0, 1)),
        (ROCK, "scale", (1e9, -1e-9)),
        (ROCK, "position", (1e9, -1e9)),
        (EditTarget.entities("hero"), "scale", (0, 1)),
        (SCENE, "camera", Camera((-1e9, 5), 1e4, 33)),
        (SCENE, "camera", Camera(zoom=1e-4, rotation=180)),
    ],
)
def test_extreme_values_upset_no_tool(hand, document, target, path, value):
    hand.window.resize(500, 400)
    document.set(target, path, value)
    before = saved(document)
    hand.viewport.show_overlay("grid", True)
    for tool, ids in zip(
        ("select", "rotate", "scale", "pivot"), (["rock1"], ["hat"]) * 2, strict=True
    ):
        for selected in (ids, ["rock1", "hat"]):
            document.select(selected)
            hand.viewport.set_tool(tool)
            hand.editor.trigger("view.frame")
            hand.viewport.makeCurrent()
            hand.viewport.paintGL()
            for handle in hand.viewport.tool.handles()[-2:]:
                hand.drag(np.clip(handle.position, -1e4, 1e4), (100, 100))
            hand.editor.trigger("arrange.flip_x")
            hand.editor.trigger("arrange.align_left")
            document.history.jump(1)
    assert saved(document) == before


def test_the_same_on_a_screen_at_150_percent():
    test = f"{__file__}::test_exact_in_nested_flipped_parallax_groups"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    done = subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": "1.5"}, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
