"""Copies, text, meshes, solo, the tree and the assets, through the window."""

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from editor.edits import entities
from editor.edits.points import grid_mesh
from editor.panels.asset_browser.listing import BrowserLocation
from editor.panels.scene_tree.folds import TreeFolds
from editor.target import SCENE, EditTarget
from render.scene import Ambient, Light, Particles, Text
from tests.editor.fixtures import saved
from tests.editor.hand import ALT, SHIFT
from tests.editor.widgets.using import click_row, titles

HILL = EditTarget.entities("hill")


def shown_at(hand, entity, x=0, y=0):
    column, row = map(int, hand.at(entity, x, y))
    return hand.picture()[row, column].tolist()


@pytest.mark.usefixtures("without_panels")
def test_copies_are_numbered_reseeded_and_repeat_their_move(hand, document):
    document.set(EditTarget.entities("hat"), "particles", Particles(max_particles=0))
    before = saved(document)
    hand.press(hand.at("hero", 8, 8), ALT)
    hand.move(hand.at("hero", 40, 8), ALT)
    hand.key("Esc")
    hand.release((0, 0))
    assert saved(document) == before
    hand.drag(hand.at("hero", 8, 8), hand.at("hero", 48, -2), ALT)
    hand.key("Ctrl+D")
    hand.key("Ctrl+C")
    hand.key("Ctrl+V")
    heroes = document.world.to_scene().layers[2].entities
    assert [(hero.name, hero.position) for hero in heroes] == [
        ("Hero", (160, 120)), ("Hero 2", (200, 110)), ("Hero 3", (240, 100)),
        ("Hero 4", (240, 100)),
    ]  # fmt: skip
    assert len({hero.children[0].components["particles"].seed for hero in heroes}) == 4
    assert len(document.history) == 1 + 3
    document.select(["rock1", "rock2"])
    hand.key("Ctrl+D")
    assert document.get_all(document.target, "name") == ["Rock 3", "Rock 4"]
    assert document.get_all(document.target, "position") == [(50, 150), (260, 150)]


@pytest.mark.usefixtures("without_panels")
def test_text_is_typed_in_place_and_aligns_on_whole_pixels(window, hand, document):
    title = entities.add(document, {"text": Text("Text")}, position=(101, 60), scale=(3, 3))
    hand.double_click(hand.at(title, 5, 0))
    for letter in "Swept":  # each is also a tool's key
        QTest.keyClick(window.windowHandle(), letter)
    hand.click(hand.at(title, hand.viewport.picker.own_boxes(document.selection.rows)[0, 0] + 1, 0))
    QTest.keyClick(window.windowHandle(), "x")
    hand.key("Esc")
    assert (document.get(document.target, "text.text"), hand.viewport.tool.id) == (
        "xSwept",
        "select",
    )
    assert document.history.undo_labels[1:] == ["Edit text"]
    window.editor.trigger("arrange.align_center")
    assert document.get(document.target, "position") == (160, 60)


@pytest.mark.usefixtures("without_panels")
def test_mesh_vertices_are_added_and_deleted(hand, document):
    key = entities.add(document, {"mesh": grid_mesh("disc.png", (80, 80), 2)}, position=(160, 90))
    hand.viewport.set_tool("points")

    def count_and_area():
        mesh = document.get(document.target, "mesh")
        a, b, c = np.array(mesh.vertices)[np.reshape(mesh.indices, (-1, 3)).T]
        area = np.abs(np.linalg.det(np.stack([b - a, c - a], axis=1))).sum() / 2
        return len(mesh.vertices), round(area, 3)

    hand.click(hand.at(key, -30, -30), SHIFT)
    assert document.get(document.target, "mesh.uvs")[-1] == (0.125, 0.125)
    hand.click(hand.at(key, 20, 0), SHIFT)  # on a side that two triangles share
    assert count_and_area() == (11, 6400)
    hand.double_click(hand.at(key, 0, 0))
    hand.double_click(hand.at(key, 0, -40))
    assert count_and_area() == (9, 6400)
    hand.click(hand.at(key, 60, 20), SHIFT)
    assert count_and_area() == (10, 6400 + 40 * 20 / 2)


@pytest.mark.usefixtures("without_panels")
def test_a_light_icon_leaves_its_lamp_in_sight(hand, document):
    plain = shown_at(hand, "hero")
    entities.add(document, {"light": Light(intensity=0)}, position=(160, 120))
    document.select()
    assert shown_at(hand, "hero") == pytest.approx(plain, abs=1)


def test_solo_keeps_the_light_of_other_layers(window, hand, document):
    document.set(SCENE, "ambient", Ambient(1.0))
    entities.add(document, {"light": Light(400, inner=1.0)}, position=(160, 20))
    document.select_layers(["mid"])
    window.editor.trigger("layer.solo")
    assert shown_at(hand, "rock1") == pytest.approx([0x30, 0x60, 0xC0], abs=1)
    assert shown_at(hand, "hero") == pytest.approx([0x20] * 3, abs=1)
    hand.key("Ctrl+A")
    assert set(document.selection.ids) == {"rock1", "rock2"}


def test_the_tree_selects_matches_shows_art_and_keeps_folds(window, hand, document, qtbot, art):
    panel = window.panels["scene_tree"]
    tree, world = panel.tree, document.world
    panel.search.setFocus()
    QTest.keyClicks(panel.search, "shape")
    tree.setFocus()
    hand.key("Ctrl+A")
    assert set(document.selection.ids) == {"hill", "rock1", "rock2", "hat"}
    panel.search.setFocus()
    hand.key("Esc")
    assert (tree.search, len(document.selection)) == ("", 4)

    qtbot.waitUntil(lambda: tree.thumbnails.image_of(world.row("hero")) is not None)
    document.select()
    picture = tree.viewport().grab().toImage()
    for title, color in (("Hero", "#dc2828"), ("Hill", "#3060c0")):
        row = titles(tree).index(title)
        assert picture.pixelColor(
            tree.name_left(row) - 13, tree.area_of(row).center().y()
        ) == QColor(color)

    document.path = art / "night.scene.json"
    click_row(tree, "Mid", x=8)
    assert TreeFolds(window.editor.settings).of(document).layers == {"mid"}


def test_assets_of_one_name_are_told_apart(window, art, qtbot):
    for name in ("day/tree.png", "night/tree.png", "night/tree.webp", "night/treetop.png"):
        (art / name).parent.mkdir(exist_ok=True)
        (art / name).write_bytes((art / "disc.png").read_bytes())
    panel = window.panels["asset_browser"]
    panel.go(BrowserLocation(art))
    panel.search.setText("tree")
    expected = {"day/tree", "night/tree.png", "night/tree.webp", "treetop"}
    qtbot.waitUntil(lambda: {item.title for item in panel.grid.items} == expected)
