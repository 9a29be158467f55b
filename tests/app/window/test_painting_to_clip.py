"""A layered painting becomes a lit, looping video with a camera move."""

import av
import numpy as np
from PIL import Image
from psd_tools import PSDImage
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from editor.panels.timeline.lanes import ROW
from editor.target import SCENE
from tests.editor.hand import LEFT

GREY, WALL_TOP = 160, 40


def paint(file):
    psd = PSDImage.new("RGB", (160, 90))
    psd.create_pixel_layer(Image.new("RGB", (160, 90), (40, 60, 200)), "sky")
    psd.create_pixel_layer(Image.new("RGB", (160, 60), (40, 140, 60)), "hills", top=30)
    psd.create_pixel_layer(Image.new("RGB", (160, 50), (GREY,) * 3), "wall", top=WALL_TOP)
    psd.create_pixel_layer(Image.new("RGB", (8, 90), (220, 0, 0)), "post", left=16)
    psd.create_group(list(psd)[2:], "near")
    psd.save(file)
    return str(file)


def test_a_psd_becomes_a_lit_looping_mp4_in_ten_actions(window, hand, dialogs, art, monkeypatch):
    editor, timeline, viewport = window.editor, window.panels["timeline"], hand.viewport
    chosen = [paint(art / "valley.psd")]
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: (chosen, ""))
    dialogs.answers = ["Export"]

    def click(action_id):
        button = window.toolbar.widgetForAction(window.commands.bound[action_id])
        assert button.isVisible()
        QTest.mouseClick(button, LEFT)
        hand.settle()

    hand.key("Ctrl+O")  # 1, and 2 is choosing the file
    hand.settle()
    click("layer.spread")  # 3
    click("add.light")  # 4
    click("panel.timeline")  # 5
    QTest.mouseClick(timeline.record, LEFT)  # 6
    lanes = timeline.sheet.lanes
    on_ruler = QPoint(round(lanes.x(0.5)), lanes.top(-1) + ROW // 2)
    QTest.mouseClick(timeline.sheet.viewport(), LEFT, Qt.NoModifier, on_ruler)  # 7
    tab = np.add(viewport.stage_matrix().point(0, 90), (20, 12))
    hand.drag(tab, np.add(tab, (50, 0)))  # 8
    hand.key("Ctrl+Shift+M")  # 9, and 10 is the dialog's Export

    assert dialogs.seen == ["Export As"]
    assert [layer.parallax[0] for layer in editor.document.world.layers] == [0, 0.5, 1]
    (track,) = editor.document.get(SCENE, "animation.tracks")
    with av.open(art / "valley.mp4") as video:
        frames = np.array([each.to_ndarray(format="rgb24") for each in video.decode()], int)
    assert frames.shape == (15, 90, 160, 3)
    assert frames[0, 50, 80, 0] > GREY + 30 and frames[0, 85, 155, 0] < GREY - 30

    posts = [np.flatnonzero(row[:, 0] > 2 * row[:, 2]).mean() + 0.5 for row in frames[:, 10]]
    nearest = 80 - 60 / (1 - track.keys[-1].value)
    assert abs(posts[0] - 20) <= 1 and abs(min(posts) - nearest) <= 1 < 20 - nearest
    assert abs(posts[-1] - posts[0]) <= 1
