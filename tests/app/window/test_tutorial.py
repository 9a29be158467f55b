"""docs/tutorial.md, step by step, with the names that it gives."""

import av
import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QTabBar

from editor.panels.timeline.lanes import ROW
from editor.target import SCENE, EditTarget
from tests.editor.hand import LEFT, PLAIN
from tests.editor.widgets.using import click_row, enter, named, pick


class Reader:
    def __init__(self, hand):
        self.hand, self.window = hand, hand.window
        self.inspector, self.tree = hand.window.panels["inspector"], self.panel("scene_tree").tree

    def panel(self, panel_id):
        return self.window.panels[panel_id]

    def field(self, name):
        self.hand.settle()
        return named(self.inspector, name)

    def on_stage(self, x, y):
        return self.hand.viewport.stage_matrix().point(x, y)

    def drag_in(self, name, x, y):
        grid = self.panel("asset_browser").grid
        (index,) = grid.model().match(grid.model().index(0, 0), Qt.DisplayRole, name, 1)
        self.hand.drop(grid.model().mimeData([index]), self.on_stage(x, y))
        return self.hand.editor.document.selection.ids[0]

    def choose(self, menu, title):
        (action,) = (each for each in self.window.menus[menu].actions() if each.text() == title)
        action.trigger()
        self.hand.settle()

    def click_tool(self, title):
        (action,) = (each for each in self.window.toolbar.actions() if each.text() == title)
        assert self.window.toolbar.widgetForAction(action).isVisible()
        QTest.mouseClick(self.window.toolbar.widgetForAction(action), LEFT)

    def click_tab(self, title):
        for bar in self.window.findChildren(QTabBar):
            titles = [bar.tabText(at) for at in range(bar.count())]
            if bar.isVisible() and title in titles:
                QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(titles.index(title)).center())
        self.hand.settle()

    def new_layer(self, name):
        for keys in ("Ctrl+Shift+N", "F2"):
            self.hand.key(keys)
            self.hand.settle()
        self.type(name, "Return")

    def type(self, text, last_key):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.hand.key(last_key)
        self.hand.settle()

    def handle(self, hint):
        return next(each.position for each in self.hand.viewport.handles() if hint in each.hint)


def test_the_tutorial_ends_in_a_looping_video(window, hand, dialogs, tmp_path, monkeypatch, qtbot):
    def mountains(_parent, _title, folder, _filters):
        return [f"{folder}/mountains.png"], ""

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", mountains)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (f"{tmp_path}/lake", ""))
    you = Reader(hand)
    you.choose("Help", "New Scene with Tutorial Art")
    document = window.editor.document
    get = document.get

    enter(you.field("Background"), "#0d204c")
    hand.key("Ctrl+I")
    enter(you.field("Position Y"), "280")
    qtbot.waitUntil(lambda: len(you.panel("asset_browser").grid.items) > 1, timeout=30_000)
    you.drag_in("moon", 700, 130)
    click_row(you.tree, "Layer 1")
    enter(you.field("Name"), "Far")
    enter(you.field("Parallax X"), "0.1")
    pick(you.field("Lighting"), "None")
    you.choose("Add/Atmosphere", "Water")

    you.new_layer("Shore")
    bank = EditTarget.entities(you.drag_in("bank", 640, 630))
    pick(you.field("Fill"), "Repeat")
    you.field("Set size").click()
    enter(you.field("Size W"), "1600")
    hand.key("Ctrl+L")
    pine = you.drag_in("pine-1", 150, 400)
    hand.key("Ctrl+D")
    hand.drag(hand.at(*document.selection.ids, 0, 60), you.on_stage(1130, 460))
    rock = you.drag_in("rock", 800, 640)
    you.click_tool("Casts Shadow")
    assert (get(bank, "sprite.fill"), get(bank, "sprite.size")[0]) == ("repeat", 1600)
    assert get(bank, "locked") and get(EditTarget.entities(rock), "occluder")
    assert abs(get(EditTarget.entities(pine), "position")[0] - 150) < 10

    you.drag_in("wanderer", 560, 580)
    lantern = you.drag_in("lantern", 620, 540)
    you.click_tool("Light")
    assert np.allclose(hand.at(*document.selection.ids), hand.at(lantern), atol=3)
    assert get(SCENE, "ambient.level") < 1 and get(document.target, "light.layers") != "all"
    you.field("Set flicker").click()
    assert get(document.target, "light.flicker")
    you.choose("Add/Particle Presets", "Fireflies")
    enter(you.field("Position Y"), "580")

    you.new_layer("Title")
    pick(you.field("Space"), "Screen")
    you.choose("Add", "Text")
    (title,) = document.selection.ids
    hand.double_click(hand.at(title))
    you.type("Lantern Lake", "Esc")
    hand.drag(hand.at(title, 20, 0), you.on_stage(300, 90))
    assert get(EditTarget.entities(title), "text.text") == "Lantern Lake"
    assert [(each.name, each.parallax[0], each.space) for each in document.world.layers] == [
        ("Far", 0.1, "world"), ("Shore", 1, "world"), ("Title", 1, "screen"),
    ]  # fmt: skip

    click_row(you.tree, "Scene")
    you.choose("Window", "Timeline")
    timeline = you.panel("timeline")
    QTest.mouseClick(record := timeline.record, LEFT)
    at = QPoint(round(timeline.sheet.lanes.x(3)), timeline.sheet.lanes.top(-1) + ROW // 2)
    assert timeline.sheet.viewport().rect().contains(at)
    QTest.mouseClick(timeline.sheet.viewport(), LEFT, PLAIN, at)
    tab = you.handle("into the layers")
    assert hand.viewport.rect().contains(*map(int, tab))
    hand.drag(tab, np.add(tab, (50, 0)))
    QTest.mouseClick(record, LEFT)
    (track,) = get(SCENE, "animation.tracks")
    assert [(key.time, key.value) for key in track.keys] == [(0, 0), (3, 0.1)]
    hand.key("K")
    qtbot.waitUntil(lambda: document.time != 3, timeout=30_000)
    hand.key("K")
    hand.key("Shift+K")
    assert document.time == 0

    post = you.panel("post_presets")
    you.click_tab("Post")
    assert post.isVisible()
    QTest.mouseClick(next(c for c in post.gallery.cards if c.choice.title == "Forest night"), LEFT)
    hand.key("Ctrl+S")

    def export(dialog):
        dialog.pixels[0].setValue(160)  # to be quick
        dialog.fps.setValue(2)
        enter(named(dialog, "Length"), "6")

    dialogs.answers = [export]
    hand.key("Ctrl+Shift+M")
    with av.open(tmp_path / "lake.mp4") as video:
        frames = np.array([each.to_ndarray(format="rgb24") for each in video.decode()], int)
    assert frames.shape == (12, 90, 160, 3) and dialogs.seen == ["Export As"]
    from_first = np.abs(frames - frames[0]).mean(axis=(1, 2, 3))
    assert from_first[-1] < from_first[6] / 1.5  # the camera has come back
