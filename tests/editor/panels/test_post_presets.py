import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from editor.document import Document
from editor.panels.post_presets.forms import PostForm
from editor.panels.post_presets.panel import PostPanel
from editor.panels.timeline.recorder import Recorder
from editor.target import SCENE, EditTarget
from editor.widgets.field import FieldEdit
from editor.widgets.lazy import LazyWidget
from render.post import resolved
from render.scene import Ambient, Blur, Look, Post
from tests.editor.fixtures import discard, saved

NIGHT = Look("night", ambient=Ambient(0.75))


@pytest.fixture
def panel(editor):
    made = PostPanel(editor)
    made.resize(290, 700)
    made.show()
    yield made
    for later in made.findChildren(LazyWidget):
        later.fill()  # gives the forms a parent, with which they are freed
    discard(made)


def card(panel, title):
    return next(card for card in panel.gallery.cards if card.choice.title == title)


def run(menu, title):
    next(action for action in menu.actions() if action.text() == title).trigger()


def test_hover_previews_and_a_click_applies(panel, document, qtbot):
    document.set(SCENE, "post", Post("dream", lens=1.0))
    before, noir = saved(document), card(panel, "Noir")
    QApplication.sendEvent(noir, QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert (document.world.settings.post, saved(document)) == (Post("noir"), before)
    QApplication.sendEvent(noir, QEvent(QEvent.Leave))
    assert document.world.settings.post == Post("dream", lens=1.0)
    qtbot.mouseClick(noir, Qt.LeftButton)
    document.flush()
    assert (document.get(SCENE, "post"), noir.current) == (Post("noir"), True)
    document.history.undo()
    assert saved(document) == before


def test_sliders_show_the_preset_override_it_and_reset(panel, document, qtbot):
    qtbot.waitUntil(lambda: panel.findChild(PostForm) is not None)
    card(panel, "Horror").click()
    document.flush()
    row = panel.post_form.rows["vignette"]
    assert (row.field.number_boxes()[0].placeholderText(), row.button.isVisible()) == (
        "0.78",
        False,
    )
    panel.post_form.submit(FieldEdit(("vignette",), 0.0))
    document.flush()
    assert document.get(SCENE, "post") == Post("horror", vignette=0.0)
    assert row.button.isVisible()
    assert card(panel, "Horror").adjusted
    row.button.click()
    assert document.get(SCENE, "post") == Post("horror")


def test_a_blend_plays_from_the_preset_before_and_changes_nothing(panel, document):
    card(panel, "Horror").click()
    card(panel, "Noir").click()
    before = saved(document)
    panel.play.click()
    panel.looks.show_blend(0.5)
    assert resolved(document.world.settings.post).blood == pytest.approx(0.18 * 0.25)
    panel.looks.show_blend(1)
    assert (document.world.settings.post, saved(document)) == (Post("noir"), before)
    assert not panel.looks.blending


def test_a_preview_does_not_outlive_its_tab(panel, editor, document):
    panel.looks.preview(Post("retro"))
    editor.add_document(Document())
    assert document.world.settings.post == Post()


def test_while_a_look_shows_the_panel_edits_it(panel, document):
    document.set(SCENE, "looks", (NIGHT,))
    document.set(SCENE, "post", Post("dream"))
    document.flush()
    panel.chooser.activated.emit(1)
    assert document.world.settings.ambient == Ambient(0.75)
    panel.post_form.submit(FieldEdit(("blood",), 0.5))
    assert document.get(SCENE, "looks.0.post") == Post("dream", blood=0.5)
    card(panel, "Noir").click()
    panel.look_form.submit(FieldEdit(("ambient", "level"), 0.5))
    assert document.get(SCENE, "looks") == (Look("night", Ambient(0.5), post=Post("noir")),)
    assert (document.get(SCENE, "post"), document.get(SCENE, "ambient")) == (
        Post("dream"),
        Ambient(),
    )


def test_looks_are_added_renamed_applied_and_deleted(panel, document):
    document.set(SCENE, "looks", (NIGHT,))
    panel.looks.show("night")
    panel.add_look.click()
    panel.look_form.submit(FieldEdit(("name",), "night"))
    assert panel.looks.names == ["night", "untitled"]
    panel.look_form.submit(FieldEdit(("name",), "dusk"))
    assert panel.looks.name == "dusk"
    document.history.undo()
    assert panel.looks.name == "untitled"
    document.set(SCENE, "filters", (Blur(),))
    run(panel.menu(), "Copy the Scene's Filters to This Look")
    assert document.get(SCENE, "looks.1.filters") == (Blur(),)
    run(panel.menu(), "Delete This Look")
    assert (panel.looks.names, panel.looks.name) == (["night"], None)
    panel.looks.show_next()
    run(panel.menu(), "Apply This Look to the Scene")
    assert (document.get(SCENE, "ambient"), panel.looks.name) == (Ambient(0.75), None)


def test_own_presets_travel_as_files_and_scenes_hold_a_copy(
    panel, document, dialogs, tmp_path, monkeypatch
):
    post, file = Post("noir", lens=0.3), tmp_path / "mine.post.json"
    document.set(SCENE, "post", post)
    dialogs.answers = [lambda dialog: (dialog.setTextValue("<b>../mine"), dialog.accept())]
    run(panel.menu(), "Save as a Preset…")
    assert card(panel, "<b>../mine").current
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(file), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(file)], ""))
    run(panel.card_menu(card(panel, "<b>../mine").choice), "Export…")
    run(panel.card_menu(card(panel, "<b>../mine").choice), "Delete")
    assert len(panel.gallery.cards) == 8
    run(panel.menu(), "Import Presets…")
    card(panel, "Neutral").click()
    card(panel, "<b>../mine").click()
    assert document.get(SCENE, "post") == post
    assert b"mine" not in saved(document)


def test_thumbnails_are_of_the_scene_and_are_drawn_only_when_seen(hand, document, qtbot):
    def colourful(title):
        image = card(panel, title).grab(card(panel, title).picture_area).toImage()
        red, _, blue, _ = image.pixelColor(image.width() // 2, image.height() * 2 // 3).getRgb()
        return red > blue + 60

    panel = hand.window.panels["post_presets"]
    hand.editor.show_panel("post_presets")
    qtbot.waitUntil(lambda: bool(panel.gallery.cards))
    hand.settle()
    thumbnails = panel.gallery.thumbnails
    seen = sum(not card.visibleRegion().isEmpty() for card in panel.gallery.cards)
    qtbot.waitUntil(lambda: thumbnails.drawn == seen, timeout=60_000)
    assert (colourful("Neutral"), colourful("Adventure")) == (True, True)
    card(panel, "Adventure").click()
    panel.gallery.repaint()
    QApplication.processEvents()
    assert thumbnails.drawn == seen
    hand.editor.show_panel("history")
    document.set(EditTarget.entities("hero"), "position", (20, 20))
    with qtbot.waitSignal(thumbnails.changed):
        pass
    QApplication.processEvents()
    assert thumbnails.drawn == seen
    hand.editor.show_panel("post_presets")
    qtbot.waitUntil(lambda: thumbnails.drawn >= 2 * seen, timeout=60_000)
    assert not colourful("Neutral")
    document.history.undo()
    qtbot.waitUntil(lambda: colourful("Neutral"), timeout=60_000)


def test_the_wipe_compares_with_no_post_or_with_another_look(hand, document):
    def sides():
        picture = hand.picture()
        row, middle = picture.shape[0] // 2 - 40, picture.shape[1] // 2
        return picture[row, [middle - 30, middle + 30], 0]

    panel = hand.window.panels["post_presets"]
    hand.hide_overlays()
    document.set(SCENE, "post", Post(brightness=0.2))
    document.set(SCENE, "looks", (NIGHT,))
    panel.compare.click()
    assert np.allclose(sides(), [32, 32 + 51], atol=1)
    panel.looks.compare_with("night")
    assert np.allclose(sides(), [8 + 51, 32 + 51], atol=1)
    hand.editor.trigger("view.compare_post")
    assert (hand.viewport.wipe, panel.compare.isChecked()) == (None, False)


def test_the_default_look_is_saved_and_is_what_the_panel_edits(panel, editor, document):
    document.set(SCENE, "looks", (Look("day", weight=1), NIGHT))
    before = saved(document)
    panel.looks.show("night")
    run(panel.menu(), "Make This Look the Default")
    panel.looks.show(None)
    assert [look.weight for look in document.get(SCENE, "looks")] == [0, 1]
    assert (document.world.settings.ambient, panel.chooser.currentText()) == (
        NIGHT.ambient,
        "Scene (night)",
    )
    panel.looks.set_post(Post("noir"), "Pick Noir")
    assert (document.world.settings.post, document.get(SCENE, "post")) == (Post("noir"), Post())
    for _ in range(2):
        document.history.undo()
    assert saved(document) == before


def test_a_recorded_weight_follows_its_look_when_another_is_deleted(panel, document):
    document.set(SCENE, "looks", (Look("day"), NIGHT))
    panel.looks.show("day")
    Recorder().record(document)
    document.set_time(3)
    panel.mixer.forms[1].submit(FieldEdit(("weight",), 1.0))
    assert panel.looks.edited is None
    for name, fields in (("day", ["looks.0.weight"]), ("night", [])):
        panel.looks.show(name)
        run(panel.menu(), "Delete This Look")
        assert [track.field for track in document.get(SCENE, "animation").tracks] == fields
