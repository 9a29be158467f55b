import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QWidget

from editor.document import Document
from editor.edits import entities
from editor.panels.inspector.panel import InspectorPanel
from editor.target import SCENE, EditTarget
from editor.widgets.lazy import LazyWidget
from render.scene import (
    COMPONENTS,
    Animation,
    Blur,
    Glow,
    Haze,
    Key,
    Layer,
    Light,
    Settings,
    Shape,
    Track,
)
from tests.editor.fixtures import saved
from tests.editor.widgets.using import enter, named, scrub, search
from tests.editor.widgets.using import show as show


@pytest.fixture
def panel(editor, show):
    return show(InspectorPanel(editor))


def sections(panel):
    panel.document.flush()
    return [panel.parts[key].section.header.title for key in panel.shown]


def test_it_follows_the_selection(panel, document):
    assert sections(panel) == ["Stage", "Camera", "Ambient", "Light map", "More"]
    enter(named(panel, "Size W"), "640")
    assert document.get(SCENE, "stage.size") == (640, 180)
    document.select(["hero", "hill"])
    assert sections(panel) == ["Entity", "Sprite (1 of 2)", "Shape (1 of 2)"]
    panel.layer.click()
    assert (document.selection.layers, sections(panel)[0]) == (("far",), "Layer")
    assert named(panel, "Parallax X").text() == "0.5"


@pytest.mark.parametrize(("target", "kind"), [(SCENE, Settings), (EditTarget.layers("far"), Layer)])
def test_no_setting_is_out_of_reach(panel, document, target, kind):
    document.select_target(target)
    for part in panel.findChildren(LazyWidget):  # as scrolling to it would
        part.fill()
    forms = [w for w in panel.findChildren(QWidget) if hasattr(w, "bind") and w.isVisible()]
    reached = {name for form in forms for name in form.path or form.rows}
    elsewhere = {"id", "filters", "plan", "post", "looks", "type", "source", "source_layer"}
    elsewhere.add("timeline")
    assert reached == set(kind.__struct_fields__) - elsewhere


def test_it_shows_undo_and_survives_deletion(panel, document):
    document.select(["hill"])
    enter(named(panel, "Position X"), "+=5")
    document.history.undo()
    document.flush()
    assert named(panel, "Position X").text() == "60"
    entities.delete(document, ["hill"])
    assert sections(panel)[0] == "Stage"


def test_a_component_is_added_by_search_to_those_that_lack_it(panel, document):
    document.set(EditTarget.entities("hill"), "light", Light(radius=9))
    document.select(["hill", "hero"])
    panel.add_button.click()
    search(panel, "lig")
    assert document.get_all(document.target, "light.radius") == [9, 200]
    named(panel, "Light options").click()
    menu = panel.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Remove").trigger()
    menu.close()
    assert "Light" not in sections(panel)


def test_every_component_can_be_added_and_undone(panel, document, dialogs, art):
    def choose_disc(dialog):
        dialog.selectFile(str(art / "disc.png"))
        dialog.accept()

    before, dialogs.answers = saved(document), [choose_disc] * len(COMPONENTS)
    document.select(["hat"])
    for name in COMPONENTS:
        panel._add(name)
    assert len(sections(panel)) == 2 + len(COMPONENTS)  # an instance also has its overrides
    assert document.get(document.target, "sprite.image") == "disc.png"
    document.history.jump(0)
    assert saved(document) == before


def test_a_foreign_component_is_shown_kept_and_editable(panel, document):
    document.select(["hill"])
    document.set(document.target, ("game.health",), {"points": 3})
    assert "game.health" in sections(panel)
    enter(named(panel, "Rotation"), "10")
    text = named(panel, "game.health as JSON")
    assert '"points": 3' in text.toPlainText()
    for typed, points in (("{oops", 3), ('{"points": 4}', 4)):
        text.selectAll()
        text.insertPlainText(typed)
        text.parent().apply.click()
        assert document.get(document.target, ("game.health", "points")) == points


def test_filters_are_edited_in_place(panel, document):
    document.select_layers(["far"])
    document.set(document.target, "filters", (Blur(),))
    assert "Blur" in sections(panel)
    enter(named(panel, "Radius X"), "9")
    assert document.get(document.target, "filters") == (Blur(radius=(9, 4)),)
    named(panel, "Remove blur").click()
    assert "Blur" not in sections(panel)


def test_ten_thousand_entities_are_edited_as_one(panel, document):
    xs = np.arange(10_000.0)
    rows = document.world.create("mid", 10_000, {"shape": Shape()}, position=np.c_[xs, xs * 0])
    document.select(["hill"])
    widgets = len(panel.findChildren(QWidget))
    document.select_rows(rows)
    revision = document.world.revision
    assert [named(panel, f"Position {axis}").text() for axis in "XY"] == ["", "0"]
    enter(named(panel, "Position X"), "*2")
    assert document.world.revision == revision + 1
    scrub(named(panel, "Position X"), 10)
    assert np.array_equal(document.world.authored["position"][rows, 0], xs * 2 + 10)
    assert (len(document.history), len(panel.findChildren(QWidget))) == (2, widgets)


def test_sizes_start_from_the_art(window, hand, document):
    panel = window.panels["inspector"]
    document.select(["hero"])
    named(panel, "Set size").click()
    assert document.get(document.target, "sprite.size") == (32, 32)
    document.select_layers(["mid"])
    named(panel, "Repeat across").click()
    assert document.get(document.target, "repeat") == (260 - 50 + 40, 0)


def test_typing_does_not_follow_to_another_tab(panel, editor, document):
    QTest.keyClicks(box := named(panel, "Zoom"), "7")
    editor.add_document(other := Document())
    QTest.keyClick(box, Qt.Key_Return)
    assert (len(document.history), len(other.history), box.text()) == (0, 0, "1")


def test_a_deletion_and_its_undoing_each_read_the_forms_once(panel, document, monkeypatch):
    document.select(["hero"])
    readings, read = [], panel.on_document
    monkeypatch.setattr(panel, "on_document", lambda: readings.append(read()))
    entities.delete(document, ["hero"])
    assert (sections(panel)[0], len(readings)) == ("Stage", 1)
    document.history.undo()
    assert (sections(panel)[0], len(readings)) == ("Entity", 2)


def keyed(*fields):
    return Animation(tracks=tuple(Track(field, (Key(0, 1.0),)) for field in fields))


def test_tracks_stay_with_their_filters_when_one_is_removed(panel, document):
    document.select_layers(["far"])
    document.set(document.target, "filters", (Blur(), Glow()))
    fields = "filters.0.radius", "filters.1.radius", "filters.1.unknown", "alpha"
    document.set(document.target, "animation", keyed(*fields))
    before = saved(document)
    document.flush()
    named(panel, "Remove blur").click()
    layer = document.world.authored_layer("far")
    assert layer.filters == (Glow(),)
    assert layer.animation == keyed("filters.0.radius", "filters.0.unknown", "alpha")
    document.history.undo()
    assert saved(document) == before


def test_depth_takes_no_filter_from_under_a_track(panel, document):
    document.select_layers(["far"])
    document.set(document.target, "filters", (Blur(), Haze(amount=0.5), Glow()))
    document.set(document.target, "animation", keyed("filters.2.radius"))
    document.flush()
    named(panel, "Depth").setValue(0)
    assert document.get(document.target, "filters.2") == Glow()
