import random

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest

from editor.document import Document
from editor.edits import entities
from editor.panels.scene_tree.lines import CollapsedIds, lines_of
from editor.panels.scene_tree.panel import SceneTreePanel
from editor.target import EditTarget
from render.ecs import World
from render.scene import EntityData, LayerData, Scene
from tests.editor.fixtures import saved
from tests.editor.widgets.using import click_row, drag_row, enter, mouse, point_in, titles
from tests.editor.widgets.using import show as show

ALL = ["Scene", "Actors", "Hero", "Shape", "Mid", "Rock 2", "Rock 1", "Far", "Hill"]


@pytest.fixture
def tree(editor, show):
    return show(SceneTreePanel(editor)).tree


@pytest.mark.parametrize("seed", range(5))
def test_lines_match_a_plain_walk_of_the_tree(seed):
    chance, ids = random.Random(seed), map("e{}".format, range(10_000))

    def grow(depth):
        count = chance.randint(0, 4 - depth) + (depth == 0)
        return tuple(
            EntityData(next(ids), chance.choice("abcdef"), children=grow(depth + 1))
            for _ in range(count)
        )

    def walk(siblings):
        for each in reversed(siblings):
            yield each.id
            yield from () if each.id in folds.entities else walk(each.children)

    def matching(siblings):
        for each in reversed(siblings):
            below = list(matching(each.children))
            yield from [each.id, *below] if below or each.name == "b" else ()

    roots, folds = grow(0), CollapsedIds()
    world = World(Scene(layers=(LayerData("x", entities=roots),)))
    folds.entities = {key for key in world.ids[world.alive] if chance.random() < 0.2}
    assert world.ids[lines_of(world, folds)[2:]].tolist() == list(walk(roots))
    assert world.ids[lines_of(world, folds, "B")[2:]].tolist() == list(matching(roots))


def test_clicks_and_keys_select(tree, document):
    assert titles(tree) == ALL
    click_row(tree, "Hero")
    click_row(tree, "Rock 2", Qt.ShiftModifier)
    assert document.selection.ids == ("hero", "hat", "rock2")
    click_row(tree, "Shape", Qt.ControlModifier)
    assert document.selection.ids == ("hero", "rock2")
    click_row(tree, "Rock 2")
    assert document.selection.ids == ("rock2",)
    QTest.keyClick(tree, Qt.Key_Up)
    assert document.selection.layers == ("mid",)
    QTest.keyClick(tree, Qt.Key_Left)
    assert "Rock 1" not in titles(tree)
    document.select(["rock1"])
    assert titles(tree)[tree.current] == "Rock 1"


def test_search_keeps_the_way_to_each_match(tree):
    tree.parent().search.setText("shape")
    assert titles(tree) == ALL
    tree.parent().search.setText("ROCK 1")
    assert titles(tree) == ["Scene", "Mid", "Rock 1"]
    tree.parent().search.setText("zebra")
    assert tree.empty_text == "Nothing matches."


def test_the_eye_and_the_lock(tree, document):
    click_row(tree, "Hill", x=-10)
    click_row(tree, "Mid", x=-30)
    assert document.history.undo_labels == ["Hide Hill", "Lock Mid"]
    assert document.get(EditTarget.entities("hill"), "visible") is False
    assert not document.target.ids


@pytest.mark.parametrize(
    ("source", "target", "share", "expected"),
    [
        ("Rock 1", "Rock 2", 0.1, "Scene/Actors/Hero/Shape/Mid/Rock 1/Rock 2/Far/Hill"),
        ("Hill", "Rock 2", 0.9, "Scene/Actors/Hero/Shape/Mid/Rock 2/Hill/Rock 1/Far"),
        ("Hero", "Far", 0.5, "Scene/Actors/Mid/Rock 2/Rock 1/Far/Hero/Shape/Hill"),
        ("Rock 1", "Hill", 3.0, "Scene/Actors/Hero/Shape/Mid/Rock 2/Far/Hill/Rock 1"),
        ("Far", "Actors", 0.1, "Scene/Far/Hill/Actors/Hero/Shape/Mid/Rock 2/Rock 1"),
        ("Actors", "Rock 2", 0.5, "Scene/Mid/Rock 2/Rock 1/Actors/Hero/Shape/Far/Hill"),
    ],
)
def test_a_drag_reorders_in_one_step(tree, document, source, target, share, expected):
    before = saved(document)
    drag_row(tree, source, target, share)
    assert "/".join(titles(tree)) == expected
    document.history.undo()
    assert (titles(tree), saved(document)) == (ALL, before)


def test_reparenting_keeps_the_place_in_the_world(tree, document):
    document.set(EditTarget.entities("hero"), "rotation", 90)
    drag_row(tree, "Hill", "Hero", 0.5)
    world = document.world
    assert world.tree.parent[world.row("hill")] == world.row("hero")
    assert tuple(world.matrix(world.row("hill"))) == pytest.approx((1, 0, 0, 1, 60, 50), abs=1e-6)


def test_a_drop_into_itself_or_after_esc_does_nothing(tree, document):
    drag_row(tree, "Hero", "Shape", 0.5)
    drag_row(tree, "Hill", "Hero", 0.5, release=False)
    assert tree.drop is not None
    QTest.keyClick(tree, Qt.Key_Escape)
    mouse(tree.viewport(), QEvent.MouseButtonRelease, point_in(tree, "Hero"))
    assert not len(document.history)


def test_f2_renames_and_esc_gives_up(window, hand, document):
    tree = window.panels["scene_tree"].tree
    window.editor.show_panel("segment_plan")
    document.select(["hill"])
    hand.key("F2")
    enter(tree.entry, "<b>Knoll")
    assert (titles(tree)[-1], tree.entry.isVisible()) == ("<b>Knoll", False)
    hand.key("F2")
    hand.key("X")
    hand.key("Esc")
    assert document.history.undo_labels == ["Rename Hill"]
    assert (document.selection.ids, tree.entry.isVisible()) == (("hill",), False)


def test_it_keeps_up_with_deletions_and_tabs(tree, editor, document):
    entities.delete(document, ["hero"])
    assert "Hero" not in titles(tree)
    editor.add_document(Document())
    assert titles(tree) == ["Scene"]
    assert "Drop art" in tree.empty_text


def test_of_100_000_rows_only_those_in_view_are_visited(tree, document, monkeypatch):
    rows = document.world.create("mid", 100_000)
    painted = []
    monkeypatch.setattr(tree, "paint_row", lambda _painter, _area, row: painted.append(row))
    tree.refill()
    document.select_rows(rows[::10])
    tree.viewport().repaint()
    assert tree.count == 100_000 + len(ALL)
    assert tree.row_of_selection() in painted
    assert len(painted) <= tree.height() // 22 + 2
