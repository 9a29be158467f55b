import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from editor import theme
from editor.panels.timeline import lanes
from editor.panels.timeline.lanes import LABELS, ROW
from editor.target import SCENE, EditTarget
from editor.widgets.field import FieldEdit
from editor.widgets.search_popup import SearchPopup
from render.scene import Animation, Key, Post, Track
from tests.editor.fixtures import saved
from tests.editor.hand import pinch

HERO = EditTarget.entities("hero")
TURN = Track("rotation", (Key(0, 0), Key(1, 90), Key(2, 30)))


@pytest.fixture
def timeline(hand):
    hand.editor.document.select(["hero"])
    hand.editor.show_panel("timeline")
    hand.settle()
    return hand.window.panels["timeline"]


@pytest.fixture
def sheet(timeline, document):
    document.set(HERO, "animation", Animation(tracks=(TURN,)))
    document.flush()
    return timeline.sheet


def spot(sheet, time, lane=0):
    """Lane -1 is the ruler."""
    return QPoint(round(sheet.lanes.x(time)), sheet.lanes.top(lane) + ROW // 2)


def click(sheet, point, keys=Qt.NoModifier):
    QTest.mouseClick(sheet.viewport(), Qt.LeftButton, keys, point)


def drag(sheet, *points, release=True):
    QTest.mousePress(sheet.viewport(), Qt.LeftButton, pos=points[0])
    for point in points[1:]:
        QTest.mouseMove(sheet.viewport(), point)
    if release:
        QTest.mouseRelease(sheet.viewport(), Qt.LeftButton, pos=points[-1])


def keys_of(document, target=HERO):
    return [(key.time, key.value) for key in document.get(target, "animation.tracks.0.keys")]


def test_scrubbing_poses_the_scene_and_edits_nothing(sheet, document):
    before = saved(document)
    drag(sheet, spot(sheet, 0.2, -1), spot(sheet, 0.5, -1))
    assert document.time == 0.5
    assert document.world.evaluated["rotation"][document.world.row("hero")] == 45
    assert saved(document) == before


def test_a_track_is_found_by_typing_and_starts_from_the_value_shown(timeline, document):
    document.set(SCENE, "post", Post("noir"))
    document.select()
    timeline.add_track.click()
    search = timeline.findChild(SearchPopup).search
    QTest.keyClicks(search, "vignette")
    QTest.keyClick(search, Qt.Key_Return)
    assert document.get(SCENE, "animation.tracks") == (Track("post.vignette", (Key(0, 0.62),)),)


def test_keys_are_set_on_the_curve(sheet, document):
    QTest.mouseDClick(sheet.viewport(), Qt.LeftButton, pos=spot(sheet, 0.5))
    document.set_time(1.5)
    click(sheet, QPoint(LABELS - ROW // 2, spot(sheet, 0).y()))
    assert keys_of(document) == [(0, 0), (0.5, 45), (1, 90), (1.5, 60), (2, 30)]


def test_a_drag_across_another_key_is_one_step_and_spares_it(sheet, document):
    steps = len(document.history)
    drag(sheet, spot(sheet, 1), spot(sheet, 2), spot(sheet, 2.5))
    assert keys_of(document) == [(0, 0), (2, 30), (2.5, 90)]
    assert len(document.history) == steps + 1
    document.history.undo()
    assert document.get(HERO, "animation.tracks") == (TURN,)


def test_escape_cancels_a_drag(sheet, document, hand):
    drag(sheet, spot(sheet, 1), spot(sheet, 1.5), release=False)
    hand.key("Esc")
    QTest.mouseRelease(sheet.viewport(), Qt.LeftButton, pos=spot(sheet, 1.7))
    assert document.get(HERO, "animation.tracks") == (TURN,)


def test_delete_takes_the_boxed_keys_and_not_the_entity(sheet, document, hand):
    drag(sheet, spot(sheet, 2.4, 1), spot(sheet, 0.6))
    hand.key("Del")
    assert keys_of(document) == [(0, 0)]
    hand.key("Ctrl+A")
    hand.key("Del")
    assert "hero" in document.world and document.get(HERO, "animation") is None


def test_the_form_edits_the_selected_key(timeline, sheet, document):
    click(sheet, spot(sheet, 1))
    for path, value in (("value", 12.0), ("ease", "bounce"), ("time", 1.25)):
        timeline.key_form.form.submit(FieldEdit((path,), value))
    assert document.get(HERO, "animation.tracks.0.keys.1") == Key(1.25, 12, "bounce")
    timeline.loop.activated.emit(2)
    assert document.get(HERO, "animation.loop") == "once"


def test_recording_keys_a_drag_in_its_own_step(timeline, document, hand):
    before = saved(document)
    timeline.record.click()
    document.set_time(1)
    hand.drag(hand.at("hero"), hand.at("hero", 30, 0))
    assert keys_of(document) == [(0, (160, 120)), (1, (190, 120))]
    document.history.undo()
    assert saved(document) == before and document.history.can_redo


def test_recording_a_typed_x_leaves_y_on_its_curve(timeline, document):
    rise = Track("position", (Key(0, (0, 0)), Key(2, (0, 100))))
    document.set(HERO, "animation", Animation(tracks=(rise,)))
    timeline.record.click()
    document.set_time(1)
    document.set(HERO, "position.0", 7)
    assert keys_of(document)[1] == (1, (7, 50))
    timeline.hide()
    document.set(HERO, "alpha", 0.5)
    assert len(document.get(HERO, "animation.tracks")) == 1


def test_a_broken_track_is_shown_and_can_be_removed(timeline, sheet, document):
    document.set(HERO, "animation.tracks", (TURN, replace(TURN, field="light.radius")))
    document.flush()
    assert [lane.field for lane in sheet.lanes.rows] == ["rotation", None]
    assert not timeline.grab().isNull()
    sheet.remove_track(sheet.lanes.rows[1])
    assert document.get(HERO, "animation.tracks") == (TURN,)


def test_preview_runs_the_time_until_it_is_rewound(hand, document, qtbot):
    hand.key("K")
    qtbot.waitUntil(lambda: document.time > 0)
    hand.key("Shift+K")
    qtbot.wait(40)
    assert document.time == 0


def test_the_context_menu_eases_sets_and_removes(sheet, document):
    def choose(time, text):
        at = spot(sheet, time)
        event = QContextMenuEvent(QContextMenuEvent.Mouse, at, sheet.viewport().mapToGlobal(at))
        QApplication.sendEvent(sheet.viewport(), event)
        menu = QApplication.activePopupWidget()
        next(action for action in menu.findChildren(QAction) if action.text() == text).trigger()
        menu.close()

    choose(1, "Step")
    assert document.get(HERO, "animation.tracks.0.keys.1.ease") == "step"
    choose(2, "Delete Keys")
    document.set_time(0.5)
    choose(1.5, "Set Key at Playhead")
    assert keys_of(document) == [(0, 0), (0.5, 45), (1, 90)]
    choose(1.5, "Remove Track")
    assert document.get(HERO, "animation") is None


def test_a_pinch_zooms_time(sheet):
    zoom = sheet.lanes.zoom
    pinch(sheet.viewport(), spot(sheet, 1).toTuple(), 0.5)
    assert sheet.lanes.zoom == pytest.approx(1.5 * zoom)


def test_many_keys_are_copies_of_a_few_pictures(sheet, document, monkeypatch):
    keys = tuple(Key(n / 100, n) for n in range(200))
    document.set(HERO, "animation", Animation(tracks=(Track("rotation", keys),)))
    document.flush()
    painted, paint = [], lanes.diamond
    monkeypatch.setattr(lanes, "diamond", lambda *given: painted.append(paint(*given)))
    picture = sheet.viewport().grab().toImage()
    assert len(painted) <= 5  # the lane's own, and four places within a pixel
    assert picture.pixelColor(spot(sheet, 1.99) + QPoint(1, 2)) == theme.color("text")
