import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from app import registry
from editor.panels.timeline import DOCK
from editor.target import SCENE, EditTarget
from editor.widgets.field import FieldEdit
from render.scene import Animation, Key, Timeline, Track
from tests.editor.fixtures import saved
from tests.editor.hand import ALT
from tests.editor.panels.test_timeline import HERO, click, drag, keys_of, sheet, spot, timeline

__all__ = ["sheet", "timeline"]
WALK = Track("position", (Key(0, (60, 60)), Key(1, (150, 60)), Key(2, (150, 150))))


@pytest.fixture(autouse=True)
def only_the_timeline(monkeypatch):
    monkeypatch.setattr(registry, "PANELS", [DOCK])


def key(document, index, target=HERO):
    return document.get(target, f"animation.tracks.0.keys.{index}")


def camera_label(hand):
    return np.add(hand.viewport.stage_matrix().point(0, 0), (20, -12))


def test_the_curve_editor_shapes_an_ease_and_moves_a_value(timeline, sheet, document):
    timeline.curves.click()
    steps, at = len(document.history), lambda *place: sheet.graph.point(*place).toPoint()
    drag(sheet, at(1 / 3, 30), at(0.5, 10), at(0.75, 9))
    assert key(document, 0).ease == pytest.approx((0.75, 0.1, 2 / 3, 2 / 3), abs=0.01)
    timeline.key_form.form.submit(FieldEdit(("arrive", 1), 1.0))
    assert key(document, 0).ease[3] == 1
    drag(sheet, at(2, 30), at(2.5, 60))
    assert keys_of(document)[2] == pytest.approx((2.5, 60), abs=1)
    assert len(document.history) == steps + 3
    assert not timeline.grab().isNull()


def test_easy_ease_slows_both_sides_of_a_key(sheet, document, hand):
    click(sheet, spot(sheet, 1))
    hand.key("F9")
    assert key(document, 0).ease == pytest.approx((1 / 3, 1 / 3, 2 / 3, 1), abs=1e-4)
    assert key(document, 1).ease == pytest.approx((1 / 3, 0, 2 / 3, 2 / 3), abs=1e-4)


def test_keys_are_pasted_at_the_playhead_of_another_entity(sheet, document, hand):
    drag(sheet, spot(sheet, 2.4, 1), spot(sheet, 0.6))
    hand.key("Ctrl+C")
    document.select(["hill"])
    document.set_time(3)
    hand.key("Ctrl+V")
    assert keys_of(document, EditTarget.entities("hill")) == [(3, 90), (4, 30)]


def test_a_preview_stays_in_the_loop_range(timeline, sheet, document, hand, qtbot):
    timeline.length.selectAll()
    QTest.keyClicks(timeline.length, "3\r")
    drag(sheet, QPoint(spot(sheet, 3).x() - 2, 3), spot(sheet, 1.2))
    document.set_time(1)
    hand.key("B")
    assert document.get(SCENE, "timeline") == Timeline(3, 1, 1.2)
    document.set_time(0)
    times = []
    hand.editor.time_changed.connect(times.append)
    hand.key("Space")
    qtbot.waitUntil(lambda: times != sorted(times), timeout=20_000)
    hand.key("Space")
    assert 1 <= min(times) <= max(times) <= 1.2


def test_a_path_is_moved_and_bent_by_its_handles(hand, document):
    document.set(HERO, "animation", Animation(tracks=(WALK,)))
    document.select(["hero"])
    at = hand.viewport.layer_matrix("actors").point
    hand.drag(at(150, 150), at(240, 60))
    assert keys_of(document) == [(0, (60, 60)), (1, (150, 60)), (2, (240, 60))]
    hand.drag(at(180, 60), at(150, 100))
    assert (key(document, 1).path_out, key(document, 1).path_in) == ((0, 40), (0, -30))
    hand.drag(at(150, 100), at(170, 100), ALT)
    assert (key(document, 1).path_out, key(document, 1).path_in) == ((20, 40), (0, -30))
    document.set_time(1.3)
    assert document.world.evaluated["position"][document.world.row("hero")][1] > 70
    hand.double_click(at(150, 60))
    assert key(document, 1) == Key(1, (150, 60))
    assert document.history.undo_labels[-4:] == ["Move key", "Bend path", "Bend path", "Round key"]


def test_a_recorded_motion_stays_at_its_last_key_and_plays_again(timeline, document, hand, qtbot):
    timeline.record.click()
    document.set_time(1)
    document.set(HERO, "rotation", 40)
    document.set_time(2)
    assert document.world.evaluated["rotation"][document.world.row("hero")] == 40
    document.set_time(500)
    hand.key("K")
    qtbot.waitUntil(lambda: document.time < 500)


def test_record_keys_a_drag_of_the_camera(timeline, document, hand):
    hand.viewport.zoom_to(1)
    before, world = saved(document), hand.at("hero")
    timeline.record.click()
    document.set_time(2)
    hand.drag(camera_label(hand), camera_label(hand) + np.array([30, 10]))
    assert keys_of(document, SCENE) == [(0, (160, 90)), (2, (190, 100))]
    assert hand.at("hero") == pytest.approx(world) and document.view.camera is None
    document.history.undo()
    assert saved(document) == before


def test_through_the_camera_the_frame_stays_and_the_rest_is_dim(hand, document):
    document.set(SCENE, "stage.background", "#ffffff")
    hand.key("C")
    hand.viewport.zoom_to(2)
    frame, world = hand.viewport.stage_matrix(), hand.at("hero")
    hand.drag(camera_label(hand), camera_label(hand) + np.array([60, 0]))
    assert document.get(SCENE, "camera.position") == (190, 90)
    assert hand.viewport.stage_matrix() == frame
    assert hand.at("hero") == pytest.approx((world[0] - 60, world[1]))
    picture = hand.picture()
    inside, outside = (picture[round(y), round(x)] for x, y in map(frame.point, (300, 340), (9, 9)))
    assert inside.min() == 255 and outside.max() < 80
    hints = {handle.hint: np.add(handle.position, 8) for handle in hand.viewport.handles()}
    zoom = hints["Drag sideways to zoom the camera."]
    hand.drag(zoom, zoom + np.array([200, 0]))
    assert document.get(SCENE, "camera.zoom") == 2


def test_without_record_a_keyed_camera_takes_its_whole_motion_along(hand, document):
    pan = Track("camera.position", (Key(0, (160, 90)), Key(2, (260, 90))))
    document.set(SCENE, "animation", Animation(tracks=(pan,)))
    hand.key("C")
    hand.viewport.zoom_to(2)
    hand.drag(camera_label(hand), camera_label(hand) + np.array([0, 40]))
    assert keys_of(document, SCENE) == [(0, (160, 110)), (2, (260, 110))]
