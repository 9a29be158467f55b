"""The lens's tabs and the stack view, under the mouse."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from editor import theme
from editor.panels.timeline.recorder import Recorder
from editor.target import SCENE, EditTarget
from render.scene import Camera
from tests.editor.fixtures import saved

pytestmark = pytest.mark.usefixtures("without_panels")
FAR, MID = EditTarget.layers("far"), EditTarget.layers("mid")


def tab(hand, index):
    return np.array(list(hand.viewport.overlays["lens"].handles())[index].position)


@pytest.fixture
def stack(hand, qtbot):
    hand.editor.trigger("view.stack")
    shown = hand.viewport.takeover
    qtbot.waitUntil(lambda: len(shown.pictures.images) == 4)
    return shown


def on_pane(stack, layer_id, x, y):
    """Where a point of the sample's stage shows on a layer's pane."""
    drawing = stack.drawing()
    pane = next(pane for pane in drawing.panes if pane.layer.id == layer_id)
    return np.array(drawing.perspective.point(x / 160 - 1, y / 90 - 1, pane.depth))


def test_the_tabs_set_the_lens_in_one_step_and_record_keys(hand, document):
    before = saved(document)
    hand.drag(tab(hand, 0), np.add(tab(hand, 0), (150, 0)))
    assert document.get(SCENE, "camera") == Camera(dolly=0.3)
    document.history.undo()
    assert saved(document) == before
    hand.drag(tab(hand, 2), np.add(tab(hand, 2), (40, 0)))
    assert document.get(SCENE, "camera") == Camera(aperture=4)
    hand.double_click(tab(hand, 2))
    assert saved(document) == before
    Recorder().record(document)
    document.set_time(2)
    hand.drag(tab(hand, 1), np.add(tab(hand, 1), (-100, 0)))
    (track,) = document.get(SCENE, "animation").tracks
    assert (track.field, [(k.time, k.value) for k in track.keys]) == (
        "camera.focus",
        [(0, 1), (2, 0.5)],
    )


def test_a_drag_follows_the_pointer_under_a_dolly_and_a_passed_layer_is_not_picked(hand, document):
    document.set(SCENE, "camera.dolly", 0.4)
    hand.drag(hand.at("hill"), np.add(hand.at("hill"), (50, 0)))
    assert document.get(EditTarget.entities("hill"), "position") == (60 + 50 / 2 * 0.8, 50)
    document.set(SCENE, "camera.dolly", 1.0)
    assert hand.viewport.picker.shown(document.world.rows(["hill", "hero"])).tolist() == [
        document.world.row("hill")
    ]


def test_the_stack_shows_each_layers_art_on_a_pane_of_its_segments_colour(hand, stack):
    picture = hand.picture()
    for layer_id, point, color in (("far", (60, 50), 2), ("actors", (160, 120), 0)):
        x, y = on_pane(stack, layer_id, *point).astype(int)
        assert picture[y, x].argmax() == color and picture[y, x].max() > 170
    hues = [pane.color.hue() for pane in stack.drawing().panes]
    assert hues == [theme.color(role).hue() for role in ("cached", "cached", "live")]
    hand.editor.trigger("view.copy_stack")
    assert QGuiApplication.clipboard().image().width() == 2400


def test_a_dragged_pane_stays_under_the_pointer_and_is_one_step(hand, stack, document):
    before, start = saved(document), on_pane(stack, "far", 60, 50)
    drawing = stack.drawing()
    depth = drawing.panes[0].depth
    end = drawing.perspective.point(60 / 160 - 1, 50 / 90 - 1, depth + 0.1)
    hand.press(start)
    hand.move(end)
    assert on_pane(stack, "far", 60, 50) == pytest.approx(end, abs=2)
    hand.release(end)
    across, down = document.get(FAR, "parallax")
    assert across == down > 0.5 and document.selection.layers == ("far",)
    document.history.undo()
    assert saved(document) == before


def test_escape_cancels_a_drag_and_then_leaves(hand, stack, document):
    document.set(MID, "parallax", (0.8, 1.0))
    before, start = saved(document), stack.drawing().tags["mid"].center().toTuple()
    hand.press(start)
    hand.move(np.add(start, (-900, -400)))
    assert document.get(MID, "parallax") == (0, 1)
    hand.key("Escape")
    hand.release(start)
    assert (saved(document), hand.viewport.takeover) == (before, stack)
    hand.key("Escape")
    assert hand.viewport.takeover is None


def test_turning_and_locked_panes_edit_nothing_and_a_double_click_focuses(hand, stack, document):
    document.set(FAR, "locked", True)
    before, yaw = saved(document), stack.orbit.yaw
    hand.drag(on_pane(stack, "far", 60, 50), (500, 400))
    hand.drag((5, 5), (405, 5), button=Qt.RightButton)
    hand.wheel((5, 5), 2)
    assert saved(document) == before and stack.orbit.yaw > yaw and stack.orbit.spread > 1
    hand.double_click(stack.drawing().tags["far"].center().toTuple())
    assert document.get(SCENE, "camera.focus") == 0.5
