import json
import threading

import pytest
from PIL import Image
from PySide6.QtGui import QFontMetrics

from assets import readers
from editor.drops import dragged_assets
from editor.panels.asset_browser.grid import two_lines
from editor.panels.asset_browser.listing import BrowserLocation, items_in
from editor.panels.asset_browser.panel import AssetBrowserPanel
from editor.panels.asset_browser.relink import beside_found, found_in, missing_paths, relink
from editor.target import SCENE, EditTarget
from render.scene import Displacement, Grid, Sprite
from tests.editor.fixtures import saved
from tests.editor.widgets.using import enter, named
from tests.editor.widgets.using import show as show


def picture(file, size=(8, 8)):
    file.parent.mkdir(parents=True, exist_ok=True)
    image = Image.new("RGBA", size, "#ff0000")
    image.paste("#0000ff", (size[0] // 2, 0, *size))
    image.save(file)
    return file


def write_sheet(art):
    picture(art / "page.png", (16, 8))
    frames = {
        name: {"frame": {"x": x, "y": 0, "w": 8, "h": 8}} for name, x in (("red", 0), ("blue", 8))
    }
    (art / "sheet.json").write_text(json.dumps({"frames": frames, "meta": {"image": "page.png"}}))


@pytest.fixture
def listed(qtbot):
    def listed(panel):
        """Once all thumbnails are there."""
        qtbot.waitUntil(lambda: not panel.work.waiting)
        panel.grid.viewport().repaint()
        qtbot.waitUntil(lambda: not panel.grid.thumbnails.work.waiting)
        return {item.name: item for item in panel.grid.items}

    return listed


def test_a_listing_is_in_natural_order_and_a_search_goes_deep(art):
    for name in ("tree10.png", "Tree2.PNG", "z/tree3.png", ".git/tree.png", "__pycache__/tree.png"):
        picture(art / name)
    (art / "notes.txt").touch()
    assert [item.name for item in items_in(BrowserLocation(art))] == [
        "z",
        "disc.png",
        "Tree2.PNG",
        "tree10.png",
    ]
    assert [i.name for i in items_in(BrowserLocation(art), "TREE")] == [
        "Tree2.PNG",
        "tree3.png",
        "tree10.png",
    ]


def test_a_grid_cuts_row_by_row(art):
    frames = items_in(BrowserLocation(art / "disc.png", Grid((10, 14), margin=1, spacing=2)))
    assert [(item.name, item.frame.region[:2]) for item in frames] == [
        ("0", (1, 1)), ("1", (13, 1)), ("2", (1, 17)), ("3", (13, 17))
    ]  # fmt: skip


def test_thumbnails_are_read_off_the_window_thread_and_only_in_view(
    editor, art, show, listed, monkeypatch
):
    for index in range(120):
        picture(art / f"x{index}.png", (300, 150))
    (art / "broken.png").write_bytes(b"no picture")
    threads, read = [], readers.read_image
    monkeypatch.setattr(
        readers, "read_image", lambda file: threads.append(threading.current_thread()) or read(file)
    )
    panel = show(AssetBrowserPanel(editor))
    items, of = listed(panel), panel.grid.thumbnails.of
    assert threading.main_thread() not in threads
    assert len(threads) < 60 < len(items)
    assert (of(items["x0.png"]).image.size().toTuple(), of(items["x0.png"]).detail) == (
        (112, 56),
        "300 × 150",
    )
    assert "not an image" in of(items["broken.png"]).detail


def test_it_opens_on_a_lone_art_folder_but_lets_the_user_leave(editor, art, show, listed):
    (art / "disc.png").unlink()
    picture(art / "art/tree.png")
    panel = show(AssetBrowserPanel(editor))
    assert list(listed(panel)) == ["tree.png"]
    panel.up.click()
    assert list(listed(panel)) == ["art"]


def test_new_files_appear(editor, art, show, listed, qtbot):
    panel = show(AssetBrowserPanel(editor))
    listed(panel)
    picture(art / "new.png")
    qtbot.waitUntil(lambda: "new.png" in [item.name for item in panel.grid.items])


def test_a_sheets_frame_is_dragged_into_the_scene(window, hand, document, art, listed):
    write_sheet(art)
    panel = window.panels["asset_browser"]
    panel.go(BrowserLocation(art))
    panel.open(listed(panel)["sheet.json"])
    frames = listed(panel)
    assert panel.grid.thumbnails.of(frames["blue"]).image.pixelColor(0, 0).name() == "#0000ff"
    model = panel.grid.model()
    mime = model.mimeData([model.index(list(frames).index("blue"))])
    assert dragged_assets(mime)[0].frame == "blue"
    hand.drop(mime, (200, 200))
    assert document.get(document.target, "sprite") == Sprite("sheet.json", "blue")
    panel.up.click()
    assert "disc.png" in listed(panel)


def test_one_found_file_brings_its_neighbours(art):
    a, b = picture(art / "new/a.png"), picture(art / "new/sub/b.png")
    missing = ["old/a.png", "old/sub/b.png", "old/c.png", "other/a.png"]
    assert beside_found(missing, "old/a.png", a) == {"old/a.png": a, "old/sub/b.png": b}


def test_a_folder_search_prefers_like_paths_and_never_guesses(art):
    day, _ = picture(art / "x/day/Sky.png"), picture(art / "x/night/sky.png")
    assert found_in(["old/day/sky.png", "old/sky.png", "nowhere.png"], art) == {
        "old/day/sky.png": day
    }


def test_relinking_reaches_every_use_in_one_step(document, art):
    uses = EditTarget.layers("far"), EditTarget.entities("hill"), SCENE
    for target in uses:
        document.set(target, "filters", (Displacement("old/a.png"),))
    document.set(EditTarget.entities("hero"), "sprite.image", "old/a.png")
    before = saved(document)
    assert missing_paths(document) == ["old/a.png"]
    relink(document, {"old/a.png": picture(art / "new/a.png")})
    assert saved(document) == before.replace(b"old/a.png", b"new/a.png")
    document.history.undo()
    assert saved(document) == before


def test_the_dialog_relinks_a_whole_folder(window, document, art, dialogs):
    picture(art / "moved/deep/a.png")
    document.set(EditTarget.entities("hero"), "sprite.image", "a.png")
    dialogs.answers = [lambda dialog: dialogs.timer.stop() or dialog.search(art)]
    window.editor.trigger("assets.relink")
    assert document.get(EditTarget.entities("hero"), "sprite.image") == "moved/deep/a.png"


def test_a_long_name_breaks_between_its_words(qapp):
    metrics = QFontMetrics(qapp.font())
    width = metrics.horizontalAdvance("background") + 2
    names = [
        two_lines(name, metrics, width) for name in ("tree", "backgroundArch", "tall_pine_012")
    ]
    assert names == ["tree", "background\nArch", "tall_pine_\n012"]


def test_it_stays_with_the_art_across_tabs_and_a_save_elsewhere(window, document, art, tmp_path):
    panel, place = (
        window.panels["asset_browser"],
        BrowserLocation(picture(art / "a" / "b.png").parent),
    )
    panel.go(place)
    window.files.memory.folder = tmp_path
    window.files.new()
    assert panel.place == BrowserLocation(tmp_path)
    window.editor.activate(document)
    window.files.save_to(document, tmp_path / "elsewhere.scene.json")
    assert panel.place == place


def test_an_image_is_cut_into_frames_from_its_menu(editor, show, listed, dialogs):
    def halves(dialog):
        enter(named(dialog, "Cell W"), "16")
        dialog.accept()

    panel = show(AssetBrowserPanel(editor))
    listed(panel)
    panel.grid.selectAll()
    dialogs.answers = [halves]
    panel.item_menu().actions()[-1].trigger()
    assert [item.frame.region for item in listed(panel).values()] == [
        (0, 0, 16, 32),
        (16, 0, 16, 32),
    ]
