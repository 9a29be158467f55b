"""Keyed fields, colours, gradients and long forms, through the window."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

from editor.edits import entities, keys
from editor.target import SCENE, EditTarget
from editor.widgets.color_picker import ColorPicker
from editor.widgets.folds import FormFolds
from editor.widgets.search_popup import SearchPopup
from render.scene import Ambient, Gradient, Light, Particles, Shape, Stop
from tests.editor.hand import SHIFT
from tests.editor.widgets.using import drag, enter, mouse, named

HILL, HERO, MID = EditTarget.entities("hill"), EditTarget.entities("hero"), EditTarget.layers("mid")


@pytest.fixture
def panel(window):
    return window.panels["inspector"]


def row_of(panel, name):
    return panel.parts[panel.shown[0]].section.body.rows[name]


def keys_of(document, target, track=0):
    return [(key.time, key.value) for key in keys.animation_of(document, target).tracks[track].keys]


def area_in(window, widget):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def test_a_keyed_field_shows_and_edits_what_is_on_screen(hand, panel, document, qtbot):
    for time, x, radius in ((0, 100.0, 10.0), (2, 200.0, 50.0)):
        document.set(HILL, "light", Light())
        keys.set_key(document, HILL, "position", (x, 50.0), time)
        keys.set_key(document, HILL, "light.radius", radius, time)
    document.select(["hill"])
    document.set_time(0.5)
    qtbot.waitUntil(lambda: named(panel, "Radius").text() == "20")
    qtbot.waitUntil(lambda: named(panel, "Position X").text() == "125")
    assert (row_of(panel, "position").label.role, row_of(panel, "alpha").key_button) == (
        "live",
        None,
    )
    enter(named(panel, "Position X"), "+=5")
    assert document.world.matrix(document.world.row("hill"))[4:] == (130, 50)
    assert keys_of(document, HILL)[1] == (0.5, (130, 50))
    named(panel, "Key position").click()
    assert (len(keys_of(document, HILL)), named(panel, "Position X").text()) == (2, "125")

    QApplication.sendEvent(row_of(panel, "alpha"), QEnterEvent(QPointF(), QPointF(), QPointF()))
    named(panel, "Key alpha").click()
    assert keys_of(document, HILL, 2) == [(0.5, 1)]

    document.select(["hill", "hero"])
    steps = len(document.history)
    enter(named(panel, "Position X"), "*2")
    assert (keys_of(document, HILL)[1], document.get(HERO, "position")) == (
        (0.5, (250, 50)),
        (320, 120),
    )
    assert len(document.history) == steps + 1

    for time, zoom in ((0, 1.0), (1, 3.0)):
        keys.set_key(document, SCENE, "camera.zoom", zoom, time)
    document.select()
    assert named(panel, "Zoom").text() == "2"


def test_esc_leaves_a_field_and_only_then_the_selection(hand, panel, document):
    document.select(["hill"])
    box = named(panel, "Rotation")
    for typed in ("", "45"):
        box.start_typing()
        QTest.keyClicks(box, typed)
        hand.key("Esc")
        assert (document.selection.ids, box.text(), len(document.history)) == (("hill",), "0", 0)
    hand.key("Esc")
    assert not document.selection


def test_forms_fit_fold_and_link_a_scale(window, hand, panel, document):
    document.select(["hero"])
    hand.settle()
    room = area_in(window, panel.scroller)
    for name in ("Alpha", "Tint", "Blend", "Image", "Fill"):
        assert room.contains(area_in(window, named(panel, name)))
    document.set(HERO, "scale", (2.0, -1.0))
    hand.settle()
    enter(named(panel, "Scale X"), "-4")
    assert document.get(HERO, "scale") == (-4, -2)
    document.select(["hero", "hill"])
    enter(named(panel, "Scale Y"), "*2")
    assert document.get_all(document.target, "scale") == [(-8, -4), (2, 2)]
    named(panel, "Link X and Y").click()
    enter(named(panel, "Scale X"), "1")
    assert document.get_all(document.target, "scale") == [(1, -4), (1, 2)]

    entities.add(document, {"particles": Particles(seed=3)})
    hand.settle()
    speed, variance = (area_in(window, named(panel, name)) for name in ("Speed", "Speed ±"))
    assert speed.top() == variance.top()
    timing = named(panel, "Timing")
    assert (timing.isChecked(), timing.changed) == (False, "seed")
    timing.click()
    again = QCheckBox()
    FormFolds(window.editor).follow(again, "Particles/Timing", False)
    assert again.isChecked()


def test_the_picker_previews_beside_the_picture_and_samples_it(window, hand, panel, document):
    document.set(SCENE, "ambient", Ambient(0.5))
    document.set(HILL, "shape.fill", "#ff0000")
    document.select(["hill"])
    hand.settle()
    named(panel, "Pick fill").click()
    picker, steps = window.findChild(ColorPicker), len(document.history)
    assert QApplication.activeModalWidget() is QApplication.activePopupWidget() is None
    assert window.rect().contains(picker.geometry())
    assert not picker.geometry().intersects(area_in(window, hand.viewport))
    square, hue, _ = picker.pads
    drag(square, QPoint(9, 9), QPoint(-5, -5), release=False)
    assert document.get(HILL, "shape.fill") == "#ffffff"
    hand.key("Esc")
    assert (document.get(HILL, "shape.fill"), len(document.history)) == ("#ff0000", steps)
    drag(hue, QPointF(9, 5), QPointF((hue.width() - 1) / 3, 5))
    assert (document.get(HILL, "shape.fill"), len(document.history)) == ("#00ff00", steps + 1)

    for held, expected in ((Qt.NoModifier, (24, 48, 96)), (SHIFT, (48, 96, 192))):
        picker.dropper.click()
        hand.click(hand.at("rock1"), held)
        assert list(bytes.fromhex(document.get(HILL, "shape.fill")[1:])) == pytest.approx(
            expected, abs=1
        )
    swatches = named(picker, "In this scene")
    mouse(
        swatches,
        QEvent.MouseButtonPress,
        swatches.area_of(swatches.colors.index("#202020")).center(),
    )
    assert (document.get(HILL, "shape.fill"), document.selection.ids) == ("#202020", ("hill",))
    hand.key("Esc")
    named(panel, "Pick tint").click()
    assert named(window, "Recent").colors == ["#202020"]
    document.select()
    assert not any(each.isVisible() for each in window.findChildren(ColorPicker))


def test_a_gradient_is_edited_on_its_bar_and_on_the_canvas(hand, panel, document):
    fill = Gradient((Stop(0, "#000000"), Stop(1, "#c86400")))
    document.set(HILL, "shape", Shape(size=(100, 80), fill=fill))
    document.select(["hill"])
    hand.settle()
    bar, steps = named(panel, "Stops bar"), len(document.history)
    drag(bar, QPointF(bar.x_of(0.5), 9), QPointF(bar.x_of(0.25), 9))
    assert document.get(HILL, "shape.fill.stops.2") == Stop(0.25, "#643200")
    assert len(document.history) == steps + 1
    # At a zoom of 2, the handles stand 8 of the shape's pixels beside the line.
    hand.drag(hand.at("hill", 8, -20), hand.at("hill", 8, 20))
    assert document.get(HILL, "shape.fill.stops.2.offset") == 0.75
    hand.drag(hand.at("hill", -8, 40), hand.at("hill", 22, 20))
    assert document.get(HILL, "shape.fill.end") == (0.8, 0.75)
    bar.setFocus()
    hand.key("Del")
    assert document.get(HILL, "shape.fill.stops") == fill.stops


def test_endless_follows_the_art_that_it_was_measured_on(hand, panel, document):
    document.select_target(MID)
    named(panel, "Repeat across").click()
    document.select(["rock2"])
    enter(named(panel, "Scale X"), "0.5")
    assert document.get(MID, "repeat") == (260 + 10 - 30, 0)
    document.history.undo()
    assert document.get(MID, "repeat") == (260 + 20 - 30, 0)
    hand.drag(hand.at("rock2", 8, 3), hand.at("rock2", -52, 3))
    assert document.get(MID, "repeat") == (200 + 20 - 30, 0)
    entities.delete(document, ["rock2"])
    assert document.get(MID, "repeat") == (40, 0)
    entities.add(document, {"shape": Shape(size=(8, 8))}, position=(70, 150))  # it overhangs
    document.set(EditTarget.entities("rock1"), "scale", (0.75, 1))
    assert document.get(MID, "repeat") == (30, 0)
    document.set(MID, "repeat", (500, 0))
    document.set(EditTarget.entities("rock1"), "scale", (1, 1))
    assert document.get(MID, "repeat") == (500, 0)


def test_new_text_has_the_bundled_font_and_fonts_show_their_face(window, hand, panel, document):
    window.editor.trigger("add.text")
    assert document.get(document.target, "text.font") == "Open Sans"
    assert not hand.viewport.pictures.problems()
    named(panel, "Choose font").click()
    popup = panel.findChild(SearchPopup)
    assert (popup.list.item(1).text(), popup.list.item(1).font().family()) == ("Open Sans",) * 2
    popup.close()
