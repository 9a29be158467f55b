"""Where typing, new things and new files go."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from app.documents.files import examples
from app.export_dialog import suggested_path
from editor.target import EditTarget
from tests.editor.widgets.using import named

FAR = EditTarget.layers("far")


def test_typing_stays_with_what_it_was_about(window, hand, document):
    document.select_target(FAR)
    field = named(window.panels["inspector"], "Alpha")
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "0.3")
    hand.key("Ctrl+Shift+N")
    assert document.target != FAR
    assert hand.viewport.hasFocus()
    assert [document.get(each, "alpha") for each in (FAR, document.target)] == [0.3, 1]


def test_the_wheel_moves_the_depth_only_while_it_has_the_focus(window, document):
    document.select_target(FAR)
    slider, at = named(window.panels["inspector"], "Depth"), QPointF(5, 5)
    for steps in (0, 1):
        notch = QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        QApplication.sendEvent(slider, QWheelEvent(at, at, *notch))
        assert len(document.history) == steps
        slider.setFocus()


@pytest.mark.usefixtures("without_panels")
def test_new_things_avoid_a_hidden_layer_or_say_why_they_do_not_show(window, document, qtbot):
    document.set(EditTarget.layers("actors"), "visible", False)
    assert document.current_layer == "mid"
    document.select_layers(["actors"])
    with qtbot.waitSignal(window.editor.message) as said:
        window.editor.trigger("add.arc")
    assert said.args == ["Arc does not show, because its layer is hidden", True]


@pytest.mark.usefixtures("without_panels")
def test_bitmap_text_is_added_from_a_font_file(window, hand, document, art, monkeypatch):
    letters = (f"char id={ord(c)} x=0 y=0 width=32 height=32 xoffset=0 yoffset=0 xadvance=32 page=0"
               for c in "Text")  # fmt: skip
    head = 'info face="Discs" size=32', "common lineHeight=32 base=32", 'page id=0 file="disc.png"'
    (art / "discs.fnt").write_text("\n".join([*head, *letters]))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(art / "discs.fnt")], ""))
    window.editor.trigger("add.bitmap_text")
    hand.settle()
    hand.settle()  # the font, and then its page
    assert hand.viewport.picker.joined_box(document.selection.rows).size == (4 * 32 * 2, 32 * 2)


@pytest.mark.usefixtures("without_panels")
def test_nothing_is_suggested_inside_the_program(window, document, monkeypatch):
    window.editor.relocate(document, examples()[0].parent)
    window.files.memory.folder, asked = document.folder, []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: (asked.append(a[2]), ""))
    window.files.save_as(document)
    assert Path(asked[0]).parent == suggested_path(document, "png").parent == Path.home()


@pytest.mark.usefixtures("without_panels")
def test_a_scenes_notice_does_not_show_over_the_welcome_page(window):
    window.workspace.pose("About this scene", {})
    window.workspace.show_welcome()
    assert window.workspace.notice.isHidden()
