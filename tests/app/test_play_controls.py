"""Controls in the editor and in Play, with real Qt events."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QInputMethodQueryEvent
from PySide6.QtTest import QTest

from app.actions.add_controls import ACTIONS
from app.play import player_of
from assets import AssetLibrary, load_scene
from assets.storage import SceneStorage
from render import Engine, World
from tests.app.test_play import EXAMPLE
from tests.editor.fixtures import *  # noqa: F403
from tests.editor.fixtures import saved


def add(editor, key):
    next(action for action in ACTIONS if action.id == f"add.{key}").run(editor)
    return editor.document.selection.ids[0]


def test_controls_are_added_on_a_screen_layer_in_one_step_each(hand, document):
    before, world = saved(document), document.world
    added = [add(hand.editor, key) for key in ("bar", "text_input", "scroll_area", "button")]
    assert {world.layer(world.tree.layer_of(row)).space for row in world.rows(added)} == {"screen"}
    assert world.ids[world.tree.parent[world.row(added[3])]] == added[2]
    for _ in added:
        document.history.undo()
    assert saved(document) == before


def test_keys_clipboard_input_methods_and_touches_reach_play(hand):
    key, viewport = add(hand.editor, "text_input"), hand.viewport
    hand.key("F7")
    viewport.repaint()
    player = player_of(hand.editor)
    engine, downs = player.engine, []
    engine.pointer.on("down", lambda event: downs.append(event.pointer_id))

    def field():
        player.step()
        viewport.repaint()
        return engine.entity(key).get("textInput")

    def caret():
        query = QInputMethodQueryEvent(Qt.ImEnabled | Qt.ImCursorRectangle)
        QGuiApplication.sendEvent(viewport, query)
        return query.value(Qt.ImEnabled) and query.value(Qt.ImCursorRectangle)

    assert not caret()
    screen, middle = QTest.createTouchDevice(), viewport.rect().center()
    QTest.touchEvent(viewport, screen).press(0, middle, viewport).commit()
    assert field().editing and caret().center().y() == pytest.approx(middle.y(), abs=2)
    QTest.touchEvent(viewport, screen).release(0, middle, viewport).commit()
    QTest.keyClicks(viewport, "Hi you")
    QTest.keyClick(viewport, Qt.Key_Left, Qt.ControlModifier | Qt.ShiftModifier)
    QTest.keyClick(viewport, Qt.Key_X, Qt.ControlModifier)
    assert (field().text, QGuiApplication.clipboard().text()) == ("Hi ", "you")
    QGuiApplication.sendEvent(viewport, QInputMethodEvent("しろ", []))
    assert (field().text, field().editing.composing) == ("Hi ", "しろ")
    commit = QInputMethodEvent()
    commit.setCommitString("城")
    QGuiApplication.sendEvent(viewport, commit)
    QTest.keyClick(viewport, Qt.Key_V, Qt.ControlModifier)
    assert (field().text, field().editing.composing) == ("Hi 城you", "")
    QTest.keyClick(viewport, Qt.Key_Z, Qt.ControlModifier)
    assert field().text == "Hi 城" and key in hand.editor.document.world
    QTest.touchEvent(viewport, screen).press(0, QPoint(9, 9), viewport).press(
        1, QPoint(30, 9), viewport
    ).commit()
    QTest.touchEvent(viewport, screen).release(0, QPoint(9, 9), viewport).release(
        1, QPoint(30, 9), viewport
    ).commit()
    assert not field().editing and len(downs) == 3 and len(set(downs)) == 2


def test_the_example_remembers_its_best_score(gl, tmp_path):
    def started():
        file = EXAMPLE / "playable.scene.json"
        world, storage = World(load_scene(file)), SceneStorage(file, tmp_path)
        engine = Engine(AssetLibrary(EXAMPLE), world, allow_scripts=True, storage=storage)
        engine.advance(0)
        return engine

    with started() as engine:
        engine.keyboard.type("Zoë")
        engine.keyboard.command("submit")
        engine.advance(1 / 60)
        engine.entity("hero").position = engine.entity("pond").position
        engine.advance(61 / 60)
        assert engine.entity("health").get("bar").value == 0.75
        for number in range(1, 7):
            engine.entity(f"gem{number}").visible = False
        engine.advance(62 / 60)
    with started() as engine:
        assert engine.entity("best").get("text").text == "Best: 675, Zoë"
