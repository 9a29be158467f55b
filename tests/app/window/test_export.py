from pathlib import Path

from PIL import Image
from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QProgressDialog

from app.export import Exports
from app.export_dialog import KINDS, ExportDialog, ExportRequest
from assets.exporters import TARGETS, PictureOptions
from editor.target import SCENE, EditTarget
from render.scene import Animation, Key, Property, Track


def choosing(kind, **values):
    def answer(dialog):
        dialog.kind.setCurrentIndex(dialog.kind.findData(kind))
        for name, value in values.items():
            getattr(dialog, name).setValue(value)
        dialog.accept()

    return answer


def test_export_png_asks_once_and_ctrl_e_repeats_it(window, hand, document, art, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(art / "shot"), ""))
    window.editor.trigger("file.export_png")
    picture = Image.open(art / "shot.png")
    assert (picture.size, picture.getpixel((60, 50))) == ((320, 180), (0x30, 0x60, 0xC0))
    monkeypatch.delattr(QFileDialog, "getSaveFileName")
    document.set(EditTarget.entities(["hill"]), "shape.fill", "#ff0000")
    hand.key("Ctrl+E")
    assert Image.open(art / "shot.png").getpixel((60, 50)) == (255, 0, 0)


def test_export_as_writes_each_kind_at_its_suggested_path(window, dialogs, art):
    for kind in KINDS:
        dialogs.answers = [choosing(kind, seconds=0.07)]
        window.editor.trigger("file.export_as")
        path = art / f"Untitled{KINDS[kind].ending}".replace("%04d", "0001")
        (path / TARGETS[kind].main_file if kind in TARGETS else path).unlink()
    assert dialogs.seen == ["Export As"] * len(KINDS)


def test_a_clip_is_by_default_the_whole_animation_as_a_loop(window, document):
    zoom = Track("camera.zoom", (Key(0, 1), Key(1.5, 2)))
    document.set(SCENE, "animation", Animation("pingpong", (zoom,)))
    document.time = 0.7
    dialog = ExportDialog(window, document, None, "mp4")
    assert (dialog.seconds.value(), dialog.request().picture) == (3, PictureOptions(loop=True))
    dialog.loop.setChecked(False)
    dialog.shape.setCurrentText("Upright, 9:16")
    assert dialog.request().picture == PictureOptions((1080, 1920), seconds=1.5, fill=True)
    dialog.pixels[0].setValue(540)
    assert dialog.request().picture == PictureOptions((540, 960), seconds=1.5, fill=True)
    dialog.kind.setCurrentIndex(dialog.kind.findData("png"))
    assert dialog.request().picture.time == 0.7


def test_the_dialog_scales_a_region_and_asks_before_replacing(window, dialogs, art):
    def region(dialog):
        dialog.area.setCurrentIndex(1)
        dialog.region[2].setValue(50)
        choosing("png", scale=2)(dialog)

    (art / "Untitled.png").write_bytes(b"old")
    dialogs.answers = [lambda d: dialogs.timer.singleShot(0, lambda: region(d)), "Replace"]
    window.editor.trigger("file.export_as")
    assert "Untitled.png" in dialogs.seen[1]
    assert Image.open(art / "Untitled.png").size == (100, 360)


def test_the_report_is_shown_and_a_refusal_names_its_cause(window, dialogs, document, art):
    exports = window.editor.service(Exports)
    document.set(SCENE, "post.preset", "noir")
    assert exports.run(ExportRequest("tiled", str(art / "map")))
    report = window.findChild(QDialog, "report").findChild(QPlainTextEdit)
    assert "post look" in report.toPlainText()
    document.set(EditTarget.entities(["hero"]), "sprite.image", "gone.png")
    assert not exports.run(ExportRequest("png", str(art / "a.png")))
    assert "gone.png" in dialogs.seen[0] and exports.last.kind == "tiled"


def test_cancel_writes_nothing_and_repainting_meanwhile_does_no_harm(window, art, monkeypatch):
    exports, set_value = window.editor.service(Exports), QProgressDialog.setValue
    request = ExportRequest("sequence", str(art / "f" / "%d.png"), PictureOptions(frames=4))

    def progress(dialog, done):
        set_value(dialog, done)
        window.editor.viewport.grabFramebuffer()
        if done == cancel_at:
            dialog.cancel()

    monkeypatch.setattr(QProgressDialog, "setValue", progress)
    cancel_at = 2
    assert not exports.run(request) and not (art / "f").exists()
    cancel_at = None
    assert exports.run(request)
    assert Image.open(art / "f" / "3.png").getpixel((60, 50)) == (0x30, 0x60, 0xC0)


def test_a_saved_scene_remembers_its_export_in_the_next_run(window, document, art):
    document.path = art / "a.scene.json"
    request = ExportRequest("png", str(art / "a.png"), PictureOptions(size=(64, 36)))
    window.editor.service(Exports).run(request)
    Path(request.path).unlink()
    Exports(window.editor).again()
    assert Image.open(request.path).size == (64, 36)


def test_export_png_asks_about_the_name_with_its_suffix(window, dialogs, art, monkeypatch):
    (art / "hero.png").write_bytes(b"mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(art / "hero"), ""))
    window.editor.trigger("file.export_png")
    assert (art / "hero.png").read_bytes() == b"mine" and "hero.png" in dialogs.seen[0]
    dialogs.answers = ["Replace"]
    window.editor.trigger("file.export_png")
    assert Image.open(art / "hero.png").size == (320, 180) and len(dialogs.seen) == 2


def test_export_again_asks_about_a_file_that_was_changed_since(window, dialogs, art):
    exports, page = window.editor.service(Exports), art / "web" / "index.html"
    assert exports.run(ExportRequest("pixi", str(page.parent)))
    page.write_text("mine")
    exports.again()
    assert page.read_text() == "mine" and str(page) in dialogs.seen[0]
    dialogs.answers = ["Replace"]
    exports.again()
    assert page.read_text() != "mine" and len(dialogs.seen) == 2


def test_a_bundle_asks_about_private_files(window, dialogs, document, art):
    (diary := art.parent / "diary.txt").write_text("private")
    document.set(SCENE, "properties", (Property("notes", "file", "../diary.txt"),))
    exports, out = window.editor.service(Exports), art / "out"
    dialogs.answers = ["Cancel", "Leave Out", "Include"]
    assert not exports.run(request := ExportRequest("bundle", str(out))) and not out.exists()
    assert exports.run(request) and not list(out.rglob("diary.txt"))
    assert exports.run(request) and list(out.rglob("diary.txt"))
    assert [str(diary) in text for text in dialogs.seen] == [True] * 3


def test_a_typed_name_gains_its_ending(window, document, art):
    dialog = ExportDialog(window, document, None, "sequence")
    dialog.path.setText("~draft")
    assert Path(dialog.request().path) == art / "~draft-frames" / "%04d.png"
