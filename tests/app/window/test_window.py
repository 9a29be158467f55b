from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from app.window import MainWindow
from app.window.action_set import ActionSet
from editor.target import EditTarget
from editor.widgets import ElidedLabel
from render.scene import Blur
from tests.editor.fixtures import discard


def test_no_two_actions_share_a_key(window):
    keys = Counter(
        k.toString() for key in window.commands.declared for k in window.commands.keys_of(key)
    )
    assert "" not in keys and [key for key, count in keys.items() if count > 1] == []


def test_the_palette_runs_what_is_typed(window, hand, document):
    document.select_layers(["far"])
    hand.key("Ctrl+Shift+P")
    QTest.keyClicks(window.command_palette.search.field, "add blur")
    QTest.keyClick(window.command_palette.search.field, Qt.Key_Return)
    assert document.get(EditTarget.layers("far"), "filters") == (Blur(radius=(8, 8)),)
    assert not window.command_palette.isVisible()


def test_a_rebound_key_is_taken_from_its_action_and_remembered(window, hand, document, dialogs):
    def rebind(dialog):
        dialog.search.field.setText("flip vertically")
        dialog.rebind(QKeySequence("X"))
        assert "Flip Horizontally" in dialog.note.text()
        QTest.keyClick(dialog.search.field, Qt.Key_Return)  # which must not restore the defaults
        dialog.reject()

    dialogs.answers = [rebind]
    window.editor.trigger("help.shortcuts")
    hand.viewport.setFocus()
    document.select(["hill"])
    window.commands.bound["arrange.flip_y"].trigger()
    assert document.get(document.target, "scale") == (1, -1)
    assert window.commands.bound["arrange.flip_y"].shortcuts() == [QKeySequence("X")]
    again = ActionSet(window, window.editor, window.commands.declared.values())
    assert (again.keys_text("arrange.flip_y"), again.keys_text("arrange.flip_x")) == ("X", "")


def test_the_window_fits_a_laptop_and_leaves_a_desktop_to_the_viewport(window, hand, qtbot):
    for panel_id in window.docks.docks:
        window.editor.show_panel(panel_id)
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700
    window.resize(1920, 1080)
    window.editor.trigger("window.reset")
    qtbot.waitUntil(lambda: 0.6 * 1920 <= hand.viewport.width() < 1700)
    hand.viewport.setFocus()
    hand.key("Tab")
    qtbot.waitUntil(lambda: hand.viewport.width() == 1920)
    hand.key("Tab")
    qtbot.waitUntil(lambda: hand.viewport.width() < 1700)


def test_every_button_has_a_name(window, document):
    document.select(["hero"])
    for panel_id in window.docks.docks:
        window.editor.show_panel(panel_id)
        nameless = [
            button.parent()
            for button in window.findChildren(QAbstractButton)
            if button.isVisible()
            and not (button.text() or button.accessibleName())
            and not button.objectName().startswith("qt_")
            and not button.parent().inherits("QLineEdit")
        ]
        assert nameless == []


def test_the_session_the_view_and_the_layout_come_back(window, document, art, settings):
    window.files.save_to(document, path := art / "one.scene.json")
    window.editor.viewport.zoom_to(3)
    window.editor.trigger("theme.light")
    first = next(iter(window.docks.docks))
    window.docks.docks[first].hide()
    assert window.close()
    again = MainWindow(settings, window.editor.data_folder)
    again.start(None)
    assert (again.editor.document.path, again.editor.document.view.zoom) == (path, 3)
    assert again.theme_name == "light" and again.docks.docks[first].isHidden()
    again.editor.trigger("window.reset")
    assert again.docks.is_shown(first) and again.files.memory.recent == [path]
    again.shut_down()
    discard(again)


def test_an_idle_editor_draws_no_frames(hand, qtbot, document):
    document.select(["hero"])
    frames = []
    hand.editor.frame_drawn.connect(lambda: frames.append(1))

    def is_still():
        frames.clear()
        hand.move((200, 200))
        qtbot.wait(600)
        return not frames

    qtbot.waitUntil(is_still, timeout=20_000)


def test_a_small_screen_shows_the_scenes_labels_and_the_presets_names_whole(window, qapp):
    window.resize(1258, 707)  # as it opens on a screen of 1366 by 768
    window.editor.trigger("window.reset")
    window.editor.document.flush()
    qapp.processEvents()
    labels = window.panels["inspector"].findChildren(ElidedLabel)
    label = next(each for each in labels if each.text() == "Background")
    assert label.fontMetrics().horizontalAdvance(label.text()) <= label.contentsRect().width()
    window.editor.show_panel("post_presets")
    qapp.processEvents()
    for card in window.panels["post_presets"].gallery.cards:
        assert card.fontMetrics().horizontalAdvance(card.choice.title) <= card.width() - 6


def test_a_packaged_app_first_suggests_the_users_home(window, monkeypatch):
    assert window.files.memory.folder == Path.cwd()
    monkeypatch.setattr("sys.frozen", True, raising=False)
    assert window.files.memory.folder == Path.home()
