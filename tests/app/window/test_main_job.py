"""Design a scene, drag a layer between segments, preview a filter and export, in the window."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from assets import AssetLibrary, load_scene
from editor.edits.layers import segments_of
from editor.target import SCENE, EditTarget
from tests.editor.fixtures import saved
from tests.editor.hand import LEFT
from tests.editor.widgets.using import click_row, drag_row


def paint_art(folder):
    hills, tree = Image.new("RGBA", (1280, 720), "#9cc4e4"), Image.new("RGBA", (120, 200))
    ImageDraw.Draw(hills).polygon(
        [(0, 720), (0, 330), (400, 120), (800, 320), (1280, 200), (1280, 720)], "#7fa06a"
    )
    ImageDraw.Draw(tree).rectangle((50, 150, 70, 200), "#5a3a22")
    ImageDraw.Draw(tree).polygon([(0, 160), (60, 0), (120, 160)], "#2f7a3c")
    hills.save(folder / "hills.png")
    tree.save(folder / "tree.png")
    return folder / "hills.png", folder / "tree.png"


@pytest.fixture(params=["own", "corpus"])
def pictures(request, art):
    if request.param == "own":
        return paint_art(art)
    folder = request.getfixturevalue("corpus") / "art" / "sticker-knight"
    return folder / "backgroundMountain.png", folder / "hero.png"


def test_from_dropped_art_to_an_export_that_matches_the_viewport(
    window, hand, pictures, tmp_path, monkeypatch, qtbot
):
    editor, viewport = window.editor, hand.viewport
    hand.key("Ctrl+N")
    document = editor.document
    document.set(SCENE, "stage.size", (480, 270))
    hand.key("Shift+F")
    hand.key("Ctrl+0")
    hand.drop([pictures[0]], viewport.layer_matrix(None).point(240, 135))
    back, start = document.current_layer, document.history.position
    before = saved(document)

    for _ in range(2):
        hand.key("Ctrl+Shift+N")
    hand.drop([pictures[1]], viewport.layer_matrix(None).point(200, 150))
    (sprite,) = document.selection.ids
    hand.drag(hand.at(sprite, 0, 20), hand.at(sprite, 60, 10))
    assert document.get(document.target, "position") == (260, 140)

    editor.show_panel("segment_plan")
    plan = window.panels["segment_plan"].list
    hand.settle()
    click_row(plan, "Layer 3")
    editor.trigger("layer.isolate")
    hand.settle()
    drag_row(plan, "Layer 2", "Layer 3", 0.8)
    assert [len(segment.layers) for segment in segments_of(document.world)] == [1, 2]

    click_row(plan, "Layer 1")
    sharp = hand.picture()
    QTest.mouseClick(window.toolbar.widgetForAction(window.commands.bound["add.blur"]), LEFT)
    assert (
        document.get(EditTarget.layers(back), "filters")
        and np.abs(hand.picture() - sharp).max() > 8
    )
    editor.show_panel("post_presets")
    cards = window.panels["post_presets"].gallery.cards
    QTest.mouseClick(next(card for card in cards if card.choice.title == "Dream"), LEFT)
    assert document.get(SCENE, "post.preset") == "dream"

    after, steps = saved(document), document.history.position - start
    viewport.setFocus()
    for keys, expected in (("Ctrl+Z", before), ("Ctrl+Shift+Z", after)):
        for _ in range(steps):
            hand.key(keys)
        assert saved(document) == expected

    names = iter((tmp_path / "job.scene.json", tmp_path / "job.png"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(next(names)), ""))
    hand.key("Ctrl+S")
    hand.key("Ctrl+W")
    reopened = window.files.open(tmp_path / "job.scene.json")
    assert reopened is not document and saved(reopened) == saved(document)
    editor.trigger("file.export_png")
    qtbot.waitUntil((tmp_path / "job.png").exists)

    hand.hide_overlays()
    left, top = map(round, viewport.stage_matrix().point(0, 0))
    shown = hand.picture()[top : top + 270, left : left + 480]
    exported = np.asarray(Image.open(tmp_path / "job.png").convert("RGB"))
    # At the frame's edge the viewport's bloom also sees what lies outside.
    assert np.abs(shown - exported)[12:-12, 12:-12].max() <= 8


@pytest.mark.skipif(
    not all(map(shutil.which, ("xdotool", "openbox", "xvfb-run"))),
    reason="needs xdotool and openbox",
)
def test_the_yardstick_job_takes_at_most_25_real_actions(tmp_path, draw):
    paint_art(tmp_path)
    Image.new("RGB", (1400, 340), "#7fa06a").save(tmp_path / "ground.png")
    Image.new("RGB", (20, 30), "#ffd98a").save(tmp_path / "lantern.png")
    display = ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24"]
    command = [*display, sys.executable, "-m", "tests.app.window.yardstick", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr + done.stdout
    assert int(done.stdout.split()[-1]) <= 25

    scene = load_scene(tmp_path / "made.scene.json")
    far, near = scene.layers
    assert (far.parallax, near.parallax, len(far.filters)) == ((0.4, 1), (1, 1), 2)
    kinds = [sorted(entity.components) for entity in near.entities]
    assert kinds == [["sprite"], *[["occluder", "sprite"]] * 2, ["sprite"], ["light"]]
    assert near.entities[-1].position == pytest.approx(near.entities[-2].position, abs=1)
    exported = np.asarray(Image.open(tmp_path / "Untitled.png").convert("RGB")).astype(int)
    assert np.abs(draw(scene, AssetLibrary(tmp_path))[..., :3] - exported).max() <= 4
    # As far from the light as each other: behind the left tree, and in the open.
    assert exported[500, 340].sum() + 40 < exported[700, 416].sum()
