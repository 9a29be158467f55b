"""Atmosphere through the window: the Add menu, the handles and the curve editor."""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.target import SCENE, EditTarget
from render.animation.fields import find_field, root_of
from render.scene import Light
from tests.editor.fixtures import saved

HERO = EditTarget.entities("hero")


def grip(hand, words):
    hand.settle()
    handles = hand.viewport.overlays["atmosphere"].handles()
    return next(each.position for each in handles if words in each.hint)


def at(hand, x, y, layer=None):
    return hand.viewport.layer_matrix(layer).point(x, y)


@pytest.mark.parametrize(
    ("target", "level"), [(SCENE, 120), (HERO, 136), (EditTarget.layers(["far", "mid"]), 120)]
)
def test_water_is_added_and_its_line_dragged_in_one_step_each(hand, document, target, level):
    document.select_target(target)
    start = saved(document)
    hand.editor.trigger("add.water")
    assert document.get(target, "filters.0.level") == level
    x, _ = line = grip(hand, "water line")
    hand.drag(line, (x, at(hand, 0, 100)[1]))
    assert document.get(target, "filters.0.level") == 100
    document.history.undo()
    assert document.get(target, "filters.0.level") == level
    document.history.undo()
    assert saved(document) == start


def test_shafts_are_placed_and_sized_by_their_grips(hand, document):
    document.select()
    hand.editor.trigger("add.light_shafts")
    hand.viewport.zoom_to(1)
    hand.drag(grip(hand, "comes from"), at(hand, 100, 30))
    hand.drag(grip(hand, "reach"), at(hand, 130, 70))
    (step,) = document.get(SCENE, "filters")
    assert (step.origin, step.radius) == ((100, 30), 100)


def test_shafts_from_a_selected_light_follow_it(hand, document):
    document.set(HERO, "light", Light(radius=40.0))
    document.select(["hero"])
    hand.editor.trigger("add.light_shafts")
    document.set(HERO, "position", (100.0, 50.0))
    assert math.dist(grip(hand, "reach"), at(hand, 100, 50)) == pytest.approx(2 * 30)


def test_sway_goes_on_sprites_and_has_grips(hand, document):
    document.select(["hero"])
    hand.editor.trigger("add.sway")
    assert document.get(EditTarget.entities("hat"), "shader") is None
    hand.drag(grip(hand, "sways"), hand.at("hero", 16, -16))
    hand.drag(grip(hand, "held"), hand.at("hero", 8, 8))
    shader = document.get(HERO, "shader")
    assert (shader.kind, shader.sway, shader.foot) == ("sway", 0.25, 0.75)


def test_every_setting_takes_keyframes(hand, document):
    for action in ("sway", "water", "curves", "levels"):
        document.select(["hero"])
        hand.editor.trigger(f"add.{action}")
    root = root_of(document.world, document.world.row("hero"))
    for path in ("shader.sway", "filters.0.level", "filters.1.all.1", "filters.2.gamma"):
        assert find_field(root, path).kind == "number"


def test_a_curve_is_drawn_with_the_mouse_and_the_keys(hand, document):
    document.select()
    hand.editor.trigger("add.curves")
    hand.editor.show_panel("filter_graph")
    hand.settle()
    panel = hand.window.panels["filter_graph"]
    panel.session.select({0})
    field = panel.settings.forms[""].rows["red"].field
    steps = len(document.history)

    def drag(start, end):
        QTest.mousePress(field, Qt.LeftButton, pos=field.place_of(start).toPoint())
        QTest.mouseMove(field, field.place_of(end).toPoint())

    drag((0.5, 0.5), (0.25, 0.75))
    QTest.mouseRelease(field, Qt.LeftButton)
    _, point, _ = drawn = document.get(SCENE, "filters.0.red")
    assert point == pytest.approx((0.25, 0.75), abs=0.01)
    assert len(document.history) == steps + 1
    drag(point, (2, 0.1))
    assert document.get(SCENE, "filters.0.red")[1][0] == 0.99
    QTest.keyClick(field, Qt.Key_Escape)
    QTest.mouseRelease(field, Qt.LeftButton)
    assert document.get(SCENE, "filters.0.red") == drawn
    QTest.keyClick(field, Qt.Key_Up)
    assert document.get(SCENE, "filters.0.red")[1][1] == pytest.approx(point[1] + 0.01)
    for _ in range(2):
        QTest.keyClick(field, Qt.Key_Delete)
    assert document.get(SCENE, "filters.0.red") == ((0, 0), (1, 1))
    assert "Set red of Curves" in document.history.undo_labels


def test_a_layer_whose_art_ends_high_stands_on_its_reflection(hand, document, art):
    hand.editor.trigger("layer.add")
    layer = document.target
    hand.drop([art / "disc.png"], at(hand, 100, 50))
    _, y = document.get(document.target, "position")
    document.select_target(layer)
    hand.editor.trigger("add.water")
    assert document.get(layer, "filters.0.level") == y + 32 / 2
