import json
import threading
from pathlib import Path
from unittest.mock import Mock

import pytest
from PIL import Image

from assets import AssetLibrary
from assets.readers import sheets
from assets.watcher import AssetWatcher
from render.scene import AssetError, AssetPending, EntityData, LayerData, Scene, Sprite, Stage


def paint(file, red):
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (2, 2), (red, 0, 0)).save(file, "PNG")


def red_of(library, path="a.png"):
    try:
        return library.image(path)[0, 0, 0]
    except (AssetError, AssetPending):
        return None


def test_each_file_of_a_multipack_is_parsed_once_and_followed(tmp_path, monkeypatch):
    def pack(name, frame, *others):
        frames = {frame: {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}
        meta = {"related_multi_packs": others}
        (tmp_path / name).write_text(json.dumps({"frames": frames, "meta": meta}))

    pack("a.json", "first", "b.json")
    library = AssetLibrary(tmp_path)
    with pytest.raises(AssetError, match=r"b\.json"):
        library.sheet("a.json")
    monkeypatch.setattr(sheets, "decode_json", parse := Mock(wraps=sheets.decode_json))
    for frame in "second", "another":
        pack("b.json", frame)
        library.refresh()
        assert list(library.sheet("a.json").frames) == ["first", frame]
    assert parse.call_count == 4


def test_an_answer_stays_the_same_object_until_its_file_changes(tmp_path):
    paint(tmp_path / "a.png", 1)
    paint(tmp_path / "b.png", 1)
    library = AssetLibrary(tmp_path)
    a, b, seen = library.image("a.png"), library.image("b.png"), library.revision
    library.refresh()
    assert library.image("a.png") is a
    assert library.revision == seen
    paint(tmp_path / "a.png", 2)
    library.reload(tmp_path / "a.png")
    assert library.changed_since(seen) == {"a.png"}
    assert red_of(library) == 2
    assert library.image("b.png") is b


def test_backslashes_spaces_accents_and_cjk(tmp_path):
    paint(tmp_path / "my art" / "né 城.PNG", 7)
    assert red_of(AssetLibrary(tmp_path), "my art\\né 城.PNG") == 7


def test_a_wrong_letter_case_names_the_file_on_disk(tmp_path):
    paint(tmp_path / "Art" / "Hero.png", 1)
    if (tmp_path / "art").exists():
        pytest.skip("this disk ignores letter case")
    with pytest.raises(AssetError, match=r"on disk is .*Art/Hero\.png"):
        AssetLibrary(tmp_path).image("art/hero.png")


@pytest.mark.parametrize("path", ["", ".", "a\0b", "x" * 5000, "https://example.com/a.png"])
def test_odd_paths_are_asset_errors(path, tmp_path):
    with pytest.raises(AssetError):
        AssetLibrary(tmp_path).image(path)


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_text_has_plain_line_ends(tmp_path, end):
    (tmp_path / "a.glsl").write_bytes(f"// one{end}two{end}".encode("utf-8-sig"))
    assert AssetLibrary(tmp_path).text("a.glsl") == "// one\ntwo\n"


def test_an_unforeseen_fault_in_the_background_ends_the_wait(tmp_path, monkeypatch):
    paint(tmp_path / "a.png", 1)
    monkeypatch.setattr("assets.readers.read_image", Mock(side_effect=MemoryError))
    library = AssetLibrary(tmp_path, background=True)
    red_of(library)
    library.wait()
    with pytest.raises(AssetError, match=r"a\.png: .*MemoryError"):
        library.image("a.png")


def test_an_import_keeps_its_letter_case_on_a_disk_that_ignores_it(tmp_path, monkeypatch):
    (tmp_path / "Random.py").touch()
    (tmp_path / "game.py").write_text("import random\nclass Game:\n    pick = random.choice")
    is_file = Path.is_file
    monkeypatch.setattr(Path, "is_file", lambda path: path.name == "random.py" or is_file(path))
    assert AssetLibrary(tmp_path).script("game.py", "").pick([3]) == 3


def test_another_folder_changes_every_answer(tmp_path):
    paint(tmp_path / "one" / "a.png", 1)
    paint(tmp_path / "two" / "a.png", 2)
    library = AssetLibrary(tmp_path / "one")
    assert red_of(library) == 1
    library.folder = tmp_path / "two"
    assert (library.changed_since(0), red_of(library)) == ({"a.png"}, 2)


def test_a_sheets_missing_page_is_named_with_the_sheet(tmp_path):
    frames = {"f": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}
    (tmp_path / "art").mkdir()
    (tmp_path / "art/s.json").write_text(json.dumps({"frames": frames, "meta": {"image": "p.png"}}))
    library = AssetLibrary(tmp_path)
    page = library.sheet("art/s.json").frames["f"].image
    assert library.files() == {tmp_path / "art/s.json", tmp_path / "art/p.png"}
    with pytest.raises(AssetError, match=r"p\.png: no such file.*art/s\.json"):
        library.image(page)


def test_background_images_load_on_another_thread(tmp_path):
    paint(tmp_path / "a.png", 5)
    library, threads = AssetLibrary(tmp_path, background=True), []
    library.on_change = lambda: threads.append(threading.current_thread())
    with pytest.raises(AssetPending):
        library.image("a.png")
    library.wait()
    assert (red_of(library), library.changed_since(0)) == (5, {"a.png"})
    assert len(threads) == 1
    assert threads[0] is not threading.current_thread()


def test_a_half_written_file_keeps_the_last_good_picture(tmp_path):
    paint(file := tmp_path / "a.png", 1)
    library = AssetLibrary(tmp_path)
    good = library.image("a.png")
    file.write_bytes(file.read_bytes()[:45])
    library.refresh()
    assert library.image("a.png") is good
    assert red_of(AssetLibrary(tmp_path)) is None
    file.unlink()
    library.refresh()
    assert red_of(library) is None


def test_a_changed_script_runs_only_when_it_is_asked_for(tmp_path):
    (file := tmp_path / "a.py").write_text("class Act:\n    speed = 1\n")
    library = AssetLibrary(tmp_path)
    assert library.script("a.py", "Act") is library.script("a.py", "")
    with pytest.raises(AssetError, match='did you mean "Act"'):
        library.script("a.py", "Akt")
    file.write_text("import pathlib\npathlib.Path(__file__ + '.ran').touch()\n1 / 0\n")
    library.refresh()
    assert not (tmp_path / "a.py.ran").exists()
    with pytest.raises(AssetError, match=r"a\.py: line 3: ZeroDivisionError"):
        library.script("a.py", "Act")


def test_a_cached_layer_shows_each_new_picture_and_survives_a_damaged_one(tmp_path, open_engine):
    (file := tmp_path / "a.png").write_bytes(b"\x89PNG")
    entity = EntityData("e", position=(1, 1), components={"sprite": Sprite("a.png")})
    scene = Scene(Stage((2, 2)), layers=(LayerData("cached", entities=(entity,)),))
    library = AssetLibrary(tmp_path)
    engine = open_engine(scene, library)
    engine.capture()
    assert "a.png" in engine.problems()[0].message
    for red in range(50, 255, 50):
        by_delete_and_rename(file, red)
        library.reload("a.png")
        assert engine.capture()[0, 0].tolist() == [red, 0, 0, 255]
    assert not engine.problems()


@pytest.fixture
def watched(tmp_path, qtbot):
    library = AssetLibrary(tmp_path, background=True)
    watcher = AssetWatcher(library)
    yield library, watcher
    watcher.close()
    library.wait()


def in_place(file, red):
    paint(file, red)


def by_rename(file, red):
    paint(file.with_suffix(".tmp"), red)
    file.with_suffix(".tmp").replace(file)


def by_delete_and_rename(file, red):
    paint(file.with_suffix(".tmp"), red)
    file.unlink()
    file.with_suffix(".tmp").rename(file)


@pytest.mark.parametrize("save", [in_place, by_rename, by_delete_and_rename])
def test_art_saved_five_times_reloads_five_times(save, watched, tmp_path, qtbot):
    library, _ = watched
    paint(tmp_path / "a.png", 0)
    for red in range(6):
        save(tmp_path / "a.png", red)
        qtbot.waitUntil(lambda red=red: bool(red_of(library) == red), timeout=20_000)


def test_art_comes_back_when_its_folder_appears_and_it_is_mended(watched, tmp_path, qtbot):
    library, watcher = watched
    file, threads = tmp_path / "new" / "art" / "a.png", set()
    watcher.changed.connect(lambda: threads.add(threading.current_thread()))
    assert red_of(library, "new/art/a.png") is None
    with qtbot.waitSignal(watcher.changed, timeout=20_000):
        file.parent.mkdir(parents=True)
        file.write_bytes(b"\x89PNG")
    paint(file, 9)
    qtbot.waitUntil(lambda: bool(red_of(library, "new/art/a.png") == 9), timeout=20_000)
    assert threads == {threading.current_thread()}
