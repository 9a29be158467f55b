import errno
import json
import os
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressDialog

from app import dialogs as app_dialogs
from assets import load_scene
from editor.drops import DraggedAsset, asset_mime
from editor.edits import entities
from editor.target import SCENE, EditTarget
from render.scene import Grid, Sprite
from tests.editor.fixtures import saved
from tests.editor.hand import MIDDLE

pytestmark = pytest.mark.usefixtures("without_panels")
HERO = EditTarget.entities("hero")


@pytest.fixture
def path(window, document, art):
    assert window.files.save_to(document, art / "one.scene.json")
    return document.path


def test_open_pan_and_save_changes_no_byte_even_of_a_hand_written_file(window, hand, art):
    text = b'\xef\xbb\xbf{"version": 1, "format": "multiplane",\r\n "layers": [{"id": "a"}]}'
    (art / "hand.scene.json").write_bytes(text)
    window.files.open(art / "hand.scene.json")
    hand.drag((100, 100), (200, 150), button=MIDDLE)
    hand.key("Ctrl+S")
    assert (art / "hand.scene.json").read_bytes() == text


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_failed_save_leaves_the_file_whole_and_the_work_unsaved(
    window, document, path, dialogs, monkeypatch, code
):
    def fail(_):
        raise OSError(code, os.strerror(code))

    before = path.read_bytes()
    document.set(HERO, "rotation", 5)
    monkeypatch.setattr(os, "fsync", fail)
    assert not window.files.save(document)
    assert not window.files.save_to(document, path.parent / "sub" / "two.scene.json")
    dialogs.answers = ["Save"]
    assert not window.files.close(document)
    assert "not saved" in dialogs.seen[0] and "disk" in dialogs.seen[0]
    assert path.read_bytes() == before and document.modified and window.isWindowModified()
    assert document.path == path and document.get(HERO, "sprite.image") == "disc.png"


def test_save_as_rewrites_paths_in_the_history_too(window, document, tmp_path, monkeypatch):
    entities.duplicate(document, ["hero"])
    document.set(HERO, "sprite", Sprite("other.png"))
    entities.delete(document, document.selection.ids)
    chosen = tmp_path / "été 地图" / "b"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(chosen), ""))
    window.editor.trigger("file.save_as")
    assert document.path.name == "b.scene.json" and not document.modified
    assert document.path.read_bytes() == saved(document)
    document.history.jump(1)
    assert saved(document).count(b'"../project/disc.png"') == 2


def test_unsaved_work_is_not_dropped_without_asking(window, document, path, dialogs):
    document.set(HERO, "rotation", 5)
    dialogs.answers = ["Cancel", "Save"]
    assert not window.close() and window.isVisible()
    window.editor.trigger("file.close")
    assert load_scene(path).layers[2].entities[0].rotation == 5
    assert window.workspace.welcome.isVisible() and window.workspace.tabs.count() == 1


def test_a_file_changed_on_disk_prompts(window, document, path, dialogs):
    path.write_bytes(path.read_bytes().replace(b'"Hero"', b'"Someone else"'))
    window.files.look_at_disk()
    assert "changed by another program" in window.workspace.notice.text.text()
    document.set(HERO, "rotation", 5)
    assert not window.files.save(document) and b"Someone else" in path.read_bytes()
    dialogs.answers = ["Reload"]
    window.workspace.notice.buttons["Reload"].click()
    assert window.editor.document.get(HERO, "name") == "Someone else"
    assert len(window.editor.documents) == 1 and window.workspace.notice.isHidden()
    path.unlink()
    window.files.look_at_disk()
    window.workspace.notice.buttons["Keep Mine"].click()
    assert window.editor.document.modified


def test_bad_files_are_named_and_duplicate_ids_can_be_repaired(window, path, art, dialogs):
    (art / "<b>bad.scene.json").write_text("{")
    assert window.files.open(art / "<b>bad.scene.json") is None
    assert "<b>bad.scene.json" in dialogs.seen[0]
    (art / "twice.scene.json").write_bytes(path.read_bytes().replace(b"rock2", b"rock1"))
    dialogs.answers = ["Repair"]
    repaired = window.files.open(art / "twice.scene.json")
    assert len(repaired.world) == 5 and repaired.modified
    assert window.files.open(art / ".." / art.name / path.name).path == path
    assert len(window.editor.documents) == 2


def test_a_dropped_map_is_imported_with_its_report(window, hand, art):
    tileset = {"firstgid": 1, "image": "gone.png", "tilewidth": 8, "tileheight": 8, "name": "t"}
    layer = {"type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [1, 0]}
    sizes = {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "orientation": "orthogonal"}
    (art / "map.tmj").write_text(json.dumps(sizes | {"tilesets": [tileset], "layers": [layer]}))
    hand.drop([art / "map.tmj"], (50, 50))
    imported = window.editor.document
    assert (imported.name, imported.path, imported.get(SCENE, "stage.size")) == (
        "map",
        None,
        (16, 8),
    )
    assert window.findChild(QDialog, "report").isVisible()


def test_dropping_frames_and_things_that_are_no_art(window, hand, document, art):
    hand.drop(asset_mime([DraggedAsset(str(art / "disc.png"), "1", Grid((16, 16)))]), (300, 200))
    assert document.get(document.target, "sprite") == Sprite("disc.png", "1", grid=Grid((16, 16)))
    (art / "notes.txt").write_text("hello")
    hand.drop([art / "notes.txt", art], (300, 200))
    assert len(document.history) == 1 and str(art) in window.status.text.text()


def test_copy_and_paste_between_tabs_in_other_folders(window, hand, document, tmp_path):
    document.set(EditTarget.entities("hat"), "sprite", Sprite("disc.png"))
    document.select(["hat"])
    hand.key("Ctrl+C")
    other = window.files.new()
    window.files.save_to(other, tmp_path / "other.scene.json")
    hand.key("Ctrl+V")
    assert other.get(other.target, "sprite.image") == "project/disc.png"
    assert other.get(other.target, "position") == (160, 96)
    hand.key("Ctrl+Tab")
    document.select_layers(["mid"])
    for keys in ("Ctrl+X", "Ctrl+Tab", "Ctrl+V"):
        hand.key(keys)
    assert [layer.name for layer in other.world.layers] == ["Layer 1", "Mid"]
    assert len(other.world) == 3 and (len(document.history), len(other.history)) == (2, 2)


def test_long_work_can_be_cancelled(window, qtbot, monkeypatch):
    monkeypatch.setattr(app_dialogs, "PATIENCE_S", 0)
    release = threading.Event()
    QTimer.singleShot(0, lambda: window.findChild(QProgressDialog).reject())
    assert app_dialogs.with_progress(window, "Working", release.wait) is None
    QTimer.singleShot(0, release.set)
    assert app_dialogs.with_progress(window, "Working", lambda: release.wait() and 7) == 7
