"""The scatter brush, Randomize and Replace in the real window."""

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from assets import load_scene, save_scene
from editor.drops import DraggedAsset
from editor.edits import entities, prefabs
from editor.target import EditTarget
from editor.tools.scatter_brush import ScatterBrush
from render.scene import EntityData, LayerData, Light, Mask, Scene, Sprite, parse_color
from render.scene.structure import Instance
from tests.editor.fixtures import saved
from tests.editor.hand import CTRL, SHIFT
from tests.editor.widgets.using import enter, named


@pytest.fixture
def art(art):
    for name, color in (("oak", "green"), ("pine", "teal")):
        Image.new("RGBA", (16, 24), color).save(art / f"{name}.png")
    glow = EntityData("glow", components={"sprite": Sprite("disc.png"), "light": Light()})
    save_scene(Scene(layers=(LayerData("main", entities=(glow,)),)), art / "lamp.scene.json")
    return art


@pytest.fixture
def brush(window):
    brush = window.editor.service(ScatterBrush)
    brush.random = np.random.default_rng(1)
    return brush


def choose(brush, document, *names, **settings):
    brush.take_assets(DraggedAsset(str(document.folder / name)) for name in names)
    brush.set_settings(replace(brush.settings, **settings))


def copies(document):
    return [each for each in document.world.to_scene().layers[-1].entities if each.id != "hero"]


def least_distance(entities):
    points = np.array([complex(*each.position) for each in entities])
    return np.abs(points[:, None] - points)[np.triu_indices(len(points), 1)].min()


def in_layer(hand, x, y):
    return hand.viewport.layer_matrix("actors").point(x, y)


def test_a_hundred_varied_trees_take_three_actions(window, hand, document, brush, qtbot):
    grid, before = window.panels["asset_browser"].grid, saved(document)
    qtbot.waitUntil(lambda: len(grid.items) == 4)
    row = [item.file.name for item in grid.items].index("oak.png")
    at = grid.visualRect(grid.model().index(row, 0)).center()

    QTest.mouseClick(grid.viewport(), Qt.LeftButton, pos=at)
    QTest.mouseClick(
        window.toolbar.widgetForAction(window.commands.bound["tool.scatter"]), Qt.LeftButton
    )
    hand.drag(in_layer(hand, 10, 20), in_layer(hand, 310, 160))

    trees = copies(document)
    assert len(trees) >= 100
    assert {tree.components["sprite"] for tree in trees} == {Sprite("oak.png")}
    assert least_distance(trees) >= 16 / 2
    scales = np.array([tree.scale for tree in trees])
    assert 0.8 <= scales[:, 1].min() < 0.85 < 1.15 < scales[:, 1].max() <= 1.2
    assert 0.3 < (scales[:, 0] == -scales[:, 1]).mean() < 0.7
    assert 2 < max(abs(tree.rotation) for tree in trees) <= 3
    assert 0xD0 / 255 <= min(parse_color(tree.tint)[0] for tree in trees) < 0.85
    heights = [tree.position[1] for tree in trees]
    assert heights == sorted(heights)
    x, y = map(round, hand.at(trees[-1].id))
    assert hand.picture()[y, x].argmax() == 1
    assert document.history.undo_labels == ["Scatter"]
    after = saved(document)
    document.history.undo()
    assert saved(document) == before
    document.history.redo()
    assert saved(document) == after


@pytest.mark.usefixtures("without_panels")
class TestTool:
    @pytest.fixture(autouse=True)
    def tool(self, without_panels, window, monkeypatch):
        monkeypatch.setattr(window.editor, "show_panel", lambda _: None)

    def test_with_no_radius_copies_line_the_stroke(self, hand, document, brush):
        choose(brush, document, "oak.png", spacing=20.0, radius=0.0)
        hand.key("T")
        hand.drag(in_layer(hand, 10, 50), in_layer(hand, 220, 50))
        positions = np.array(sorted(each.position for each in copies(document)))
        assert positions == pytest.approx(np.array([(10 + 20 * n, 50) for n in range(11)]), abs=2)

    def test_an_area_is_filled_with_prefabs_and_sprites_and_erased(self, hand, document, brush):
        choose(brush, document, "lamp.scene.json", "pine.png", spacing=20.0, radius=30.0)
        hand.key("T")
        for _ in range(2):
            hand.drag(in_layer(hand, 200, 160), in_layer(hand, 40, 20), CTRL)
        placed = copies(document)
        assert all(40 <= x <= 200 and 20 <= y <= 160 for x, y in (e.position for e in placed))
        assert least_distance(placed) >= 20
        assert [e.position[1] for e in placed] == sorted(e.position[1] for e in placed)
        lamps = [each for each in placed if "instance" in each.components]
        assert 10 < len(lamps) < len(placed) - 10
        assert all(f"{lamp.id}/glow" in document.world for lamp in lamps)
        hand.drag(in_layer(hand, 0, 120), in_layer(hand, 300, 120), SHIFT)
        assert copies(document) == [each for each in placed if abs(each.position[1] - 120) > 30]
        assert "hero" in document.world
        document.history.undo()
        assert copies(document) == placed

    def test_a_selected_entity_is_copied_whole_with_its_references(self, hand, document, brush):
        document.set(EditTarget.entities("hero"), "mask", Mask("hat"))
        document.set(EditTarget.entities("hero"), "scale", (3, 3))
        document.select(["hero"])
        hand.key("T")
        assert brush.spacing == 32 * 3 / 2
        hand.drag(in_layer(hand, 10, 20), in_layer(hand, 300, 20))
        assert len(copies(document)) > 5
        for copy in copies(document):
            assert copy.components["mask"].entity == copy.children[0].id != "hat"
            assert 2.4 <= copy.scale[1] <= 3.6

    def test_refused_and_cancelled_strokes_leave_nothing(self, hand, document, brush, qtbot):
        before, said = saved(document), []
        hand.editor.message.connect(lambda text, _: said.append(text))
        hand.key("T")
        hand.click((50, 50))
        choose(brush, document, "oak.png", spacing=1.0, radius=9000.0)
        hand.click((50, 50))
        choose(brush, document, spacing=None, radius=None)
        hand.press((50, 50))
        assert copies(document)
        hand.key("Esc")
        assert (saved(document), len(document.history)) == (before, 0)
        assert ["Assets" in said[0], "20,000" in said[1]] == [True, True]


@pytest.mark.usefixtures("without_panels")
def test_a_stroke_goes_into_the_prefab_that_is_open(window, hand, document, brush, monkeypatch):
    monkeypatch.setattr(window.editor, "show_panel", lambda _: None)
    lamp = entities.add(document, {"instance": Instance("lamp.scene.json")}, position=(100, 50))
    prefabs.open_in_place(document, lamp)
    choose(brush, document, "oak.png", radius=0.0)
    hand.key("T")
    hand.click(in_layer(hand, 130, 70))
    _, oak = load_scene(document.folder / "lamp.scene.json").layers[0].entities
    assert (oak.position, oak.components) == ((30, 20), {"sprite": Sprite("oak.png")})


def test_randomize_and_replace_use_the_panels_ranges_and_items(window, hand, document, brush):
    choose(brush, document, "oak.png")
    hand.key("T")
    hand.click(in_layer(hand, 50, 50))
    panel, ids = window.panels["scatter"], [each.id for each in copies(document)]
    enter(named(panel, "Scale from"), "2")
    enter(named(panel, "Scale to"), "3")
    document.select(ids)
    for _ in range(3):
        panel.buttons[0].click()
    before = copies(document)
    assert len({each.scale for each in before}) == len(ids) > 3
    assert all(2 <= each.scale[1] <= 3 for each in before)
    for name, component in (("pine.png", "sprite"), ("lamp.scene.json", "instance")):
        brush.set_items(())
        hand.drop([document.folder / name], (5, 5), on=panel)
        panel.buttons[1].click()
        for old, new in zip(before, copies(document), strict=True):
            assert replace(new, components=old.components) == old
            assert list(new.components) == [component]
            assert name in repr(new.components)
    assert len(document.history) == 6
