import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFileOpenEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressDialog

from app.finder import FileRequests, qt_arguments
from app.window.reasons import UNKNOWN, reason_for
from assets import save_scene
from editor.edits import EditError, keys
from editor.target import EditTarget
from editor.tools.text_entry import TextEntry
from render.geometry import Box
from render.scene import Blur, Custom, Graph, Pass
from tests.editor.fixtures import sample_scene

HILL = EditTarget.entities("hill")


@pytest.fixture
def on_a_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")


def test_steps_and_tracks_are_named_in_words(window, document):
    graph = Graph(passes=(Pass(Blur()), Pass(Custom(uniforms={"uEdgeWidth": 1.0}))))
    document.set(HILL, "filters", (graph,))
    document.set(HILL, "filters.0.passes.0.filter.radius", (3, 3))
    with pytest.raises(EditError, match=r"^blur radius X: [^$]*$"):
        document.set(HILL, "filters.0.passes.0.filter.radius.0", -1)
    document.set(HILL, "filters.0.passes.1.filter.uniforms.uEdgeWidth", 3)
    document.set(HILL, "shape.size.1", 3)
    keys.set_key(document, HILL, "position.1")
    document.select(["hill"])
    for panel_id in ("history", "timeline"):
        window.editor.show_panel(panel_id)
    assert [window.panels["history"].list.text_of(row) for row in range(2, 6)] == [
        "Set blur radius of Hill",
        "Set shader edge width of Hill",
        "Set shape height of Hill",
        "Set key on position Y",
    ]
    assert [lane.title for lane in window.panels["timeline"].sheet.lanes.rows] == ["Position Y"]


@pytest.mark.usefixtures("without_panels")
def test_the_palette_says_why_a_command_is_off(window, hand):
    hand.key("Ctrl+Shift+P")
    search = window.command_palette.search
    QTest.keyClicks(search.field, "ungroup")
    assert [search.list.currentItem().text(n) for n in (0, 1)] == ["Ungroup", "Select an entity"]
    QTest.keyClick(search.field, Qt.Key_Return)
    assert window.command_palette.isVisible()
    window.command_palette.close()
    declared = window.commands.declared.values()
    assert [a.id for a in declared if a.enabled and reason_for(a) == UNKNOWN] == []


def test_the_timeline_and_the_filters_open_together_under_the_whole_stage(window, hand):
    viewport = hand.viewport
    viewport.pan(0, 110)  # the user's own view, with the stage low in it
    for panel_id in ("problems", "timeline", "filter_graph"):
        window.editor.show_panel(panel_id)
        hand.settle()
        hand.settle()
        left, top, right, bottom = viewport.stage_matrix().box(Box(0, 0, 320, 180))
        assert 0 <= left < right <= viewport.width() and 0 <= top < bottom <= viewport.height()
    assert not window.docks.is_shown("problems")
    for panel in (window.panels["timeline"], window.panels["filter_graph"]):
        assert panel.visibleRegion().boundingRect() == panel.rect() and panel.width() > 600
    assert (window.width(), window.height()) == (1366, 768) and viewport.height() > 300
    assert all(window.toolbar.widgetForAction(a).isVisible() for a in window.toolbar.actions())
    assert max(menu.sizeHint().height() for menu in window.menus.values()) < 768 - 50


def test_a_layout_with_the_drawer_in_tabs_shows_both_panels_too(window, hand):
    window.tabifyDockWidget(window.docks.docks["filter_graph"], window.docks.docks["timeline"])
    for panel_id in ("timeline", "filter_graph"):
        window.editor.show_panel(panel_id)
        hand.settle()
    assert window.docks.is_shown("timeline") and window.docks.is_shown("filter_graph")


@pytest.mark.usefixtures("without_panels")
def test_macos_keeps_its_own_keys_and_hints_name_its_keyboard(window, on_a_mac):
    commands = window.commands
    taken = [keys for action_id in commands.declared for keys in commands.keys_of(action_id)]
    for reserved in ("Tab", "Shift+Tab", "H", "Alt+H", "M", "Space", "`", "Alt+D", "Alt+Esc"):
        assert QKeySequence(f"Ctrl+{reserved}") not in taken
    assert len(taken) == len({keys.toString() for keys in taken})
    assert commands.keys_of("window.next_tab") == [QKeySequence("Meta+Tab")]
    window.editor.viewport.show_hint("Alt goes deeper; Ctrl inverts snapping.")
    assert window.status.text.text() == "Option goes deeper; Cmd inverts snapping."


@pytest.mark.usefixtures("without_panels")
def test_files_from_the_finder_open_whether_or_not_the_window_is_there(window, art):
    early, late, requests = art / "früh.scene.json", art / "late.scene.json", FileRequests()
    for path in (early, late):
        save_scene(sample_scene(), path)
    assert requests.take(QFileOpenEvent(str(early))) and not requests.take(QEvent(QEvent.Quit))
    requests.open_with(window.files.open)
    requests.take(QFileOpenEvent(str(late)))
    assert [document.path for document in window.editor.documents[-2:]] == [early, late]


def test_a_file_from_the_finder_waits_until_a_dialog_is_answered(window, qtbot):
    opened, requests, dialog = [], FileRequests(), QProgressDialog(window, modal=True)
    requests.open_with(opened.append)
    dialog.show()
    requests.take(QFileOpenEvent("a.scene.json"))
    assert not opened
    dialog.close()
    qtbot.waitUntil(lambda: [path.name for path in opened] == ["a.scene.json"])


def test_qt_is_told_of_the_arguments_that_macos_would_send_as_files(monkeypatch):
    monkeypatch.setattr(sys, "orig_argv", ["python", "main.py", "--plugin", "p.py", "a.tmx"])
    assert qt_arguments() == ["multiplane", "main.py", "p.py", "a.tmx"]


def test_two_panels_in_the_drawer_leave_a_small_window_as_wide_as_it_was(window, hand):
    window.resize(1000, 700)
    for panel_id in ("timeline", "filter_graph"):
        window.editor.show_panel(panel_id)
        hand.settle()
    assert window.width() == 1000


def test_the_hint_for_typing_goes_when_the_typing_ends(window, hand):
    window.editor.trigger("add.text")
    entry = TextEntry(window.editor.viewport, window.editor.document.selection.ids[0])
    assert window.status.text.text().startswith("Type the text")
    QTest.keyClick(entry, Qt.Key_Escape)
    assert window.status.text.text().startswith("Click")
