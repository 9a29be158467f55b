from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from editor.edits import entities
from editor.target import SCENE, EditTarget
from editor.viewport import Wipe
from render.ecs import InsertionPoint
from render.scene import Blur, Light, Marker, Occluder, Sprite
from tests.editor.fixtures import saved
from tests.editor.hand import ALT, CTRL, MIDDLE, SHIFT

pytestmark = pytest.mark.usefixtures("without_panels")


def test_clicks_pick_by_visible_pixel_and_go_through(hand, document):
    document.set(EditTarget.entities("rock1"), "position", (160, 130))
    hand.click(hand.at("hero", -15, 15))  # a clear corner of the disc
    assert document.selection.ids == ("rock1",)
    document.select()
    hand.click(hand.at("hero", 0, 9))
    assert document.selection.ids == ("hero",)
    hand.click(hand.at("hero", 0, 9), ALT)
    assert document.selection.ids == ("rock1",)
    hand.click(hand.at("rock2"), SHIFT)
    assert document.selection.ids == ("rock1", "rock2")
    hand.click(hand.at("rock2"), SHIFT)
    assert document.selection.ids == ("rock1",)
    hand.key("Esc")
    assert not document.selection and len(document.history) == 1


def test_locked_and_hidden_things_are_not_picked(hand, document):
    document.set(EditTarget.entities("hero"), "locked", True)
    document.set(EditTarget.layers("mid"), "locked", True)
    document.set(EditTarget.layers("far"), "visible", False)
    for entity_id in ("hat", "rock1", "hill"):
        hand.click(hand.at(entity_id))
        assert not document.selection
    hand.key("Ctrl+A")
    assert not document.selection


def test_a_box_selects_what_it_encloses(hand, document):
    hand.drag(hand.at("rock1", -30, 20), hand.at("rock2", 0, -70))
    assert set(document.selection.ids) == {"rock1", "hero"}


def test_a_group_is_picked_whole_until_it_is_entered(hand, document):
    group = entities.group(document, ["rock1", "rock2"])
    document.select()
    hand.click(hand.at("rock1"))
    assert document.selection.ids == (group,)
    hand.double_click(hand.at("rock1", 3, 0))
    assert document.selection.ids == ("rock1",)
    hand.click(hand.at("rock2"))
    assert document.selection.ids == ("rock2",)


def test_a_marker_is_picked_by_its_outline(hand, document):
    marker = entities.add(document, {"marker": Marker("rect")}, position=(160, 120))
    document.select()
    hand.click(hand.at("hero"))
    assert document.selection.ids == ("hero",)
    hand.click(hand.at(marker, 32, 20))
    assert document.selection.ids == (marker,)


def test_the_wheel_zooms_at_the_cursor_and_a_trackpad_pans(hand):
    before = hand.at("rock1")
    hand.wheel(before, 4)
    assert hand.viewport.state.zoom == pytest.approx(4)
    assert hand.at("rock1") == pytest.approx(before, abs=1)
    before = hand.at("rock1")
    hand.wheel(before, 1, phase=Qt.ScrollUpdate, pixels=(7, -20))
    assert hand.at("rock1") == pytest.approx(np.add(before, (7, -20)))
    hand.wheel(before, -4, CTRL, Qt.ScrollUpdate)
    assert hand.viewport.state.zoom == pytest.approx(2)


def test_a_slow_scene_is_stretched_while_zooming_and_settles_exactly(hand, qtbot):
    hand.hide_overlays()
    hand.settle()
    hand.viewport.pictures.zoom_preview.is_slow = True
    with hand.editor.drawing() as engine:
        submitted = engine.renderer.device.submissions
        hand.wheel(hand.at("hero"), -2)
        hand.viewport.paintGL()
        assert engine.renderer.device.submissions == submitted
        qtbot.waitUntil(lambda: engine.renderer.device.submissions > submitted)
    with hand.editor.drawing() as engine:
        exact = engine.capture(view=replace(engine.view, cache=False))
    assert np.abs(hand.picture() - exact[..., :3]).max() <= 4


def test_middle_and_space_drags_pan_and_edit_nothing(hand, document):
    before = hand.at("hero")
    hand.drag(before, np.add(before, (30, 10)), button=MIDDLE)
    QTest.keyPress(hand.viewport, Qt.Key_Space)
    hand.drag(hand.at("hero"), np.add(before, (50, 50)))
    QTest.keyRelease(hand.viewport, Qt.Key_Space)
    assert hand.at("hero") == pytest.approx(np.add(before, 50))
    assert not document.selection and not document.modified


def test_framing_centres_the_selection(hand, document):
    document.select(["rock2"])
    hand.key("F")
    assert hand.at("rock2") == pytest.approx(np.divide(hand.viewport.extent, 2), abs=1)


def test_dragging_the_camera_previews_parallax(hand, document):
    before, hill, rock = saved(document), hand.at("hill"), hand.at("rock1")
    tab = np.add(hand.viewport.stage_matrix().point(0, 0), (30, -12))
    hand.drag(tab, np.add(tab, (80, 0)))
    assert document.view.camera == (200, 90) and saved(document) == before
    assert hand.at("rock1") == pytest.approx(rock)
    assert hand.at("hill") == pytest.approx(np.add(hill, (40, 0)))
    hand.editor.trigger("view.parallax")
    assert hand.at("hill") == pytest.approx(hill)


def test_the_wipe_shows_the_other_view_on_the_left(hand, document):
    hand.viewport.set_wipe(Wipe(lambda view: replace(view, only_layers=frozenset({"far"}))))
    picture = hand.picture()
    colors = [picture[int(y), int(x)].tolist() for x, y in map(hand.at, ("rock1", "rock2"))]
    assert colors == [[0x20] * 3, [0x30, 0x60, 0xC0]]


def test_undo_leaves_nothing_stale(hand, document):
    document.set(SCENE, "ambient.level", 0.7)
    entities.add(document, {"light": Light()}, InsertionPoint("mid"), position=(120, 140))
    document.set(EditTarget.entities("rock1"), "occluder", Occluder())
    hand.hide_overlays()
    steps, pictures = document.history.position, [hand.picture()]
    for edit in (
        lambda: document.set(EditTarget.entities("rock1"), "position", (80, 100)),
        lambda: document.set(EditTarget.layers("far"), "filters", (Blur(),)),
        lambda: document.set(EditTarget.entities("hill"), "sprite", Sprite("disc.png")),
        lambda: entities.delete(document, ["rock1"]),
        lambda: document.set(SCENE, "post.preset", "noir"),
    ):
        edit()
        pictures.append(hand.picture())
        assert np.abs(pictures[-1] - pictures[-2]).max() > 20
    while document.history.position > steps:
        pictures.pop()
        hand.key("Ctrl+Z")
        document.select()
        assert np.abs(hand.picture() - pictures[-1]).max() <= 4
