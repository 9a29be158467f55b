import json
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from editor.commands.layers import segments_of
from editor.edits import layers
from editor.panels.segment_plan.panel import SegmentPlanPanel
from editor.target import SCENE, EditTarget
from render.pipeline.renderer import Renderer
from render.scene import Animation, Key, Plan, SegmentDefinition, Track
from tests.editor.fixtures import saved
from tests.editor.widgets.using import click_row, drag_row, point_in, titles
from tests.editor.widgets.using import show as show

START = "R far mid | C actors"


def plan_of(document):
    """Back to front."""
    return " | ".join(" ".join([s.strategy[0], *s.layers]) for s in segments_of(document.world))


@pytest.fixture
def view(editor, show):
    return show(SegmentPlanPanel(editor)).list


@pytest.fixture
def panel(window, hand):
    window.editor.show_panel("segment_plan")
    hand.settle()
    return window.panels["segment_plan"]


def test_layers_stand_under_their_segments_front_on_top(view):
    assert titles(view) == ["Live segment", "Actors", "Cached segment", "Mid", "Far"]


@pytest.mark.parametrize(
    ("source", "target", "share", "expected"),
    [
        ("Far", "Mid", 0.2, "R mid far | C actors"),
        ("Mid", "Actors", 0.8, "R far | C mid actors"),
        ("Far", "Live segment", 0.9, "R mid | C actors far"),
        ("Actors", "Far", 0.2, "R far actors mid"),
        ("Far", "Cached segment", 0.05, "R mid | C far | C actors"),
        ("Mid", "Live segment", 0.05, "R far | C actors | C mid"),
        ("Actors", "Far", 2.5, "R actors | R far mid"),
        ("Cached segment", "Actors", 0.2, "C actors far mid"),
    ],
)
def test_a_drag_moves_the_boundaries_in_the_same_step(
    view, document, source, target, share, expected
):
    before = saved(document)
    drag_row(view, source, target, share)
    assert plan_of(document) == expected
    document.history.undo()
    assert saved(document) == before


def test_several_layers_move_together_in_their_order(view, document):
    click_row(view, "Actors")
    click_row(view, "Far", Qt.ControlModifier)
    drag_row(view, "Far", "Mid", 0.8)
    assert plan_of(document) == "R far actors mid"


def test_a_screen_layer_stays_in_front(view, editor, document):
    heard = []
    editor.message.connect(lambda text, _: heard.append(text))
    document.set(EditTarget.layers("actors"), "space", "screen")
    drag_row(view, "Actors", "Far", 0.2)
    assert (plan_of(document), heard) == (
        START,
        ["Screen layers stay in front of all world layers"],
    )


def test_the_header_switches_the_strategy(view, document):
    click_row(view, "Cached segment", share=0.3, x=30)
    assert plan_of(document) == "C far mid | C actors"


@pytest.mark.skipif(not shutil.which("xdotool"), reason="needs xdotool")
def test_a_real_mouse_drags_a_layer_between_segments(panel, document, qtbot):
    def xdotool(command, then):
        subprocess.run(["xdotool", *command.split()], check=True, timeout=30)
        qtbot.waitUntil(then, timeout=20_000)

    def move_to(*place):
        at = view.viewport().mapToGlobal(point_in(view, *place))
        return f"mousemove {at.x()} {at.y()}"

    view = panel.list
    panel.window().raise_()
    xdotool(move_to("Mid"), view.viewport().underMouse)
    try:
        xdotool(f"{move_to('Mid')} mousedown 1", lambda: document.selection.layers == ("mid",))
        xdotool(move_to("Cached segment", 0.1), lambda: view.drop is not None)
        assert view.drop.label == "New live segment"
        xdotool(move_to("Actors", 0.8), lambda: not view.drop.label)
    finally:
        xdotool("mouseup 1 mousemove 1919 1079", lambda: view.drop is None)
    assert plan_of(document) == "R far | C mid actors"


def test_the_keyboard_does_all_of_it(panel, hand, document):
    document.select_layers(["mid"])
    panel.list.setFocus()
    for keys, expected in [
        ("Ctrl+K", "R far | R mid | C actors"),
        ("Ctrl+T", "R far | C mid | C actors"),
        ("Alt+Shift+Down", "C far mid | C actors"),
        ("Alt+Up", "C far | C mid actors"),
        ("Alt+Up", "C far | C actors mid"),
        ("Alt+Down", "C far | C mid actors"),
        ("Ctrl+Shift+T", "C far | R mid | C actors"),
        ("Del", "C far | C actors"),
    ]:
        hand.key(keys)
        assert plan_of(document) == expected, keys
    assert len(document.history) == 8


def test_solo_changes_the_picture_but_not_the_file(view, document):
    before = saved(document)
    click_row(view, "Mid", x=-50)
    added = layers.add(document)
    assert view.editor.viewport.pictures.only_layers == {"mid"}
    layers.delete(document, [added, "mid"])
    assert view.editor.viewport.pictures.only_layers is None
    document.history.jump(0)
    assert saved(document) == before


def test_an_invalid_plan_is_explained_and_repaired(view, document):
    wrong = ("RETAINED", None), ("CONTINUOUS", "actors"), ("RETAINED", "gone"), ("FAST", "mid")
    document.set(SCENE, "plan", Plan(segments=tuple(SegmentDefinition(*each) for each in wrong)))
    panel = view.parent()
    assert '"gone", which is missing' in panel.fault.text()
    assert titles(view) == ["Live segment", "Actors", "Mid", "Far"]
    panel.repair.click()
    assert (plan_of(document), panel.fault.isVisible()) == ("R far | R mid | C actors", False)


def test_headers_name_the_cause_and_are_pulled_only_while_seen(panel, hand, document, monkeypatch):
    def frame():
        hand.settle()
        panel.throttle.flush()

    frame()
    document.set(EditTarget.entities("rock1"), "position.0", 70)
    frame()
    cached = panel.list.figures[0]
    assert cached.reason == "Mid: something moved or changed"
    assert " ms" in cached.cost
    document.set(EditTarget.entities("hero"), "position.0", 70)
    frame()
    assert panel.list.figures[0].usage.split(" · ")[:2] == cached.usage.split(" · ")[:2]
    hand.editor.show_panel("scene_tree")
    monkeypatch.setattr(Renderer, "diagnostics", lambda *_: pytest.fail("pulled while hidden"))
    frame()
    with hand.editor.drawing() as engine:
        assert not engine.view.profile


def test_the_snapshot_is_copied_and_saved(panel, dialogs, tmp_path):
    panel.editor.trigger("layer.copy_snapshot")
    assert json.loads(QApplication.clipboard().text())["segmentCount"] == 2
    dialogs.answers = [
        lambda dialog: (dialog.selectFile(str(tmp_path / "d.json")), dialog.accept())
    ]
    panel.editor.trigger("layer.save_snapshot")
    assert json.loads((tmp_path / "d.json").read_text())["styleLayerCount"] == 3


def test_the_overlays(hand, document):
    def switched_on(overlay_id):
        hand.hide_overlays()
        hand.viewport.show_overlay(overlay_id, True)
        hand.settle()
        overlay = hand.viewport.overlays[overlay_id]
        overlay.throttle.flush()
        return overlay

    def hue_at(entity_id):
        x, y = np.divide(hand.at(entity_id), 2).astype(int).tolist()
        return tint.image.pixelColor(x, y).hue()

    tint = switched_on("segment_tint")
    assert 150 < hue_at("rock1") < 190
    assert 10 < hue_at("hero") < 45
    assert tint.image.pixelColor(2, 2).alpha() == 0

    assert "more than rounding" not in switched_on("cache_difference").legend

    flash = switched_on("repaint_flash")
    flash.flashes.clear()
    document.set(EditTarget.entities("rock1"), "alpha", 0.5)
    hand.viewport.repaint()
    (left, top, width, height), (x, y) = *flash.flashes, hand.at("rock1")
    assert left < x < left + width < left + 100
    assert top < y < top + height < top + 60


def test_the_difference_overlay_finds_a_wrong_cache(hand, document):
    with hand.editor.drawing() as engine:
        document.set(EditTarget.entities("rock1"), "visible", False)
        content = engine.renderer.prepared(document.world).content
        engine.renderer.compositor(engine.view)._damage_seen = content.revision  # damage is lost
    hand.viewport.show_overlay("cache_difference", True)
    hand.settle()
    overlay = hand.viewport.overlays["cache_difference"]
    overlay.throttle.flush()
    assert "pixels differ by more than rounding" in overlay.legend
    assert overlay.image.pixelColor(*map(int, hand.at("rock1"))).name() == "#ff00c8"


def test_a_suggestion_is_applied_as_one_step(panel, document, qtbot):
    sway = Animation(tracks=(Track("rotation", (Key(0, 0), Key(1, 90))),))
    document.set(EditTarget.entities("rock1"), "animation", sway)
    panel.editor.trigger("layer.suggest")
    panel.card.close_button.click()
    assert panel.card.isHidden()
    panel.editor.trigger("layer.suggest")
    qtbot.waitUntil(panel.card.apply_button.isVisible, timeout=60_000)
    assert " ms → " in panel.card.verdict.text()
    assert panel.card.details.text() == "Cached: Actors\nLive: Mid\nCached: Far"
    panel.card.apply_button.click()
    assert (plan_of(document), len(document.history)) == ("R far | C mid | R actors", 2)
