"""Storage, asset groups and background work."""

import gc
import json
import threading
import time
import weakref
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PIL import Image

from assets import AssetLibrary
from assets.storage import SceneStorage
from render import Engine, EngineError, MultiplaneError
from render.scene import Text
from tests.manual import blocks


def run_until(engine, condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        engine.advance(engine.time + 1 / 60)
        time.sleep(0.001)


def test_each_scene_has_a_storage_that_outlives_its_engine(tmp_path):
    def storage(folder):
        return SceneStorage(tmp_path / folder / "a.scene.json", tmp_path / "data")

    with Engine(storage=storage("one")) as engine, Engine(storage=storage("one")) as other:
        engine.storage.update(best={"城": [1, 2.5]}, gone=1)
        engine.storage.save()
        other.storage["volume"] = 0.5
        del engine.storage["gone"]
    assert dict(storage("one")) == {"best": {"城": [1, 2.5]}, "volume": 0.5}
    assert dict(storage("two")) == {} and len(list(tmp_path.rglob("*.json"))) == 1


def test_storage_writes_once_for_many_frames_and_refuses_what_it_cannot_keep(tmp_path, monkeypatch):
    monkeypatch.setattr("render.runtime.storage.SAVE_EVERY_S", 1e9)
    storage = SceneStorage(tmp_path / "a.json", tmp_path)
    for score in range(5):
        storage["score"] = score
        storage.save_if_due()
    for value in (float("nan"), {1, 2}, "x" * 2**20):
        with pytest.raises(EngineError, match='"score"'):
            storage["score"] = value
    assert storage["score"] == 4 and json.loads(storage.file.read_text()) == {"score": 0}


def test_a_damaged_storage_is_kept_aside_and_a_failed_write_loses_nothing(tmp_path):
    storage = SceneStorage(tmp_path / "a.json", tmp_path)
    storage.file.parent.mkdir()
    storage.file.write_text('{"best": 1')
    storage["best"] = 2
    [aside] = tmp_path.rglob("*.damaged")
    assert aside.read_text() == '{"best": 1' and aside.name in storage.warnings[0]
    storage.file.mkdir()
    with pytest.raises(MultiplaneError, match=storage.file.name):
        storage.save_if_due()
    storage.file.rmdir()
    storage.save()
    assert json.loads(storage.file.read_text()) == {"best": 2}


def test_groups_load_with_progress_and_release_only_what_is_theirs_alone(tmp_path):
    for name in ("own", "shared", "page"):
        Image.new("RGBA", (4, 4)).save(tmp_path / f"{name}.png")
    frames = {"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}}
    (tmp_path / "s.json").write_text(json.dumps({"frames": frames, "meta": {"image": "page.png"}}))
    library, done = AssetLibrary(tmp_path), []
    with Engine(library) as engine:
        cave = engine.groups.load("cave", ["own.png", "shared.png", "s.json", "x.png"], done.append)
        town = engine.groups.load("town", ["shared.png"])
        assert cave.progress == 0
        run_until(engine, lambda: cave.ready and town.ready)
        assert (
            done == [cave] and cave.progress == 1 and ["x.png" in e for e in cave.errors] == [True]
        )
        for file in tmp_path.iterdir():
            file.unlink()
        held = [weakref.ref(library.image(f"{name}.png")) for name in ("own", "page", "shared")]
        engine.groups.release("cave")
        gc.collect()
        assert [each() is not None for each in held] == [False, False, True]


def test_background_work_arrives_in_a_frame_on_its_thread_unless_cancelled():
    heard, me = [], threading.get_ident()
    with Engine() as engine:
        engine.background(lambda: 1, heard.append)()
        engine.background(
            threading.get_ident, lambda r: heard.append((r == me, threading.get_ident()))
        )
        time.sleep(0.02)
        assert heard == []
        run_until(engine, lambda: heard)
        assert heard == [(False, me)]
        engine.background(lambda: 1 / 0, failed=heard.append)
        run_until(engine, lambda: len(heard) == 2)
        assert isinstance(heard[1], ZeroDivisionError)
        engine.background(lambda: 1 / 0)
        with pytest.raises(EngineError, match="ZeroDivisionError"):
            run_until(engine, lambda: False)


@pytest.mark.parametrize(
    ("name", "shown"), [("news.json", "Rain"), ("none", "No news: HTTP Error 404: File not found")]
)
def test_the_manuals_request_runs_against_a_server_of_our_own(tmp_path, monkeypatch, name, shown):
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "news.json").write_text('{"headline": "Rain"}')
    exec(*blocks("python-api.md", "py"), names := {})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server, Engine() as engine:
        threading.Thread(target=server.handle_request, daemon=True).start()
        label = engine.add_layer("hud").create(Text())
        label.add_script(names["News"]()).address = f"http://127.0.0.1:{server.server_port}/{name}"
        run_until(engine, lambda: label.get(Text).text)
        assert label.get(Text).text == shown
