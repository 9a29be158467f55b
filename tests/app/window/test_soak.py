"""Long use leaves memory, GPU objects, threads and open files flat. `SOAK=full` runs longer."""

import gc
import os
import random
import sys
import threading
import weakref
from functools import lru_cache
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QDialog, QProgressDialog

from app.export import Exports
from app.export_dialog import ExportRequest
from assets.exporters import PictureOptions
from editor.edits import entities, layers
from editor.target import SCENE, EditTarget
from render.scene import PRESETS, Blur, Light, Sprite
from tests.app.window import full_scene

EDITS, OPENS, ROUNDS = (10_000, 200, 40) if os.environ.get("SOAK") == "full" else (400, 8, 6)
BOUNDED_CACHE = type(lru_cache(int))


def python_blocks(window):
    """Counted without the history and those caches whose lengths are bounded."""
    for kept in gc.get_objects():
        if type(kept) is BOUNDED_CACHE and kept.cache_parameters()["maxsize"]:
            kept.cache_clear()
    window.editor.document.history.clear()
    QApplication.sendPostedEvents(None, QEvent.DeferredDelete)
    gc.collect()
    return sys.getallocatedblocks()


def gpu_objects(editor):
    with editor.drawing() as engine:
        engine.renderer.device.collect()
        return sum(count.live for count in engine.renderer.device.counts.values())


def test_mixed_edits(window, hand, document, monkeypatch):
    # These three are bounded. Made short, they are full before the counting starts.
    monkeypatch.setattr("render.ecs.journal.MAX_ENTRIES", 400)
    monkeypatch.setattr("render.draw.damage_tracker._MAX_LOGGED_BOXES", 2000)
    monkeypatch.setattr("render.filters.chain_info._MAX_KNOWN", 16)
    chance, hero, far = random.Random(1), EditTarget.entities("hero"), EditTarget.layers("far")
    edits = [
        lambda: document.set(hero, "position", (chance.uniform(0, 320), chance.uniform(0, 180))),
        lambda: document.set(hero, "sprite.size", (chance.uniform(8, 90), 30)),
        lambda: document.set(hero, "light", Light(chance.uniform(20, 200))),
        lambda: document.set(far, "filters", (Blur(radius=(chance.uniform(0, 9), 2)),)),
        lambda: document.set(SCENE, "post.preset", chance.choice(PRESETS)),
        lambda: entities.add(document, {"sprite": Sprite("disc.png")}, position=(99, 99)),
        lambda: entities.duplicate(document, ["hero"]),
        lambda: entities.group(document, ["rock1", "rock2"]),
        lambda: layers.duplicate(document, ["mid"]),
        lambda: layers.move(document, ["mid"], chance.choice([None, "far", "actors"])),
    ]
    window.resize(900, 500)

    def work(count):
        for _ in range(count // 100):
            for step in range(100):
                chance.choice(edits)()
                if step % 50 == 25:
                    hand.settle()
            document.history.jump(0)
            hand.settle()
        return python_blocks(window), gpu_objects(window.editor)

    warm_blocks, warm_objects = work(EDITS // 2)
    blocks, objects = work(EDITS // 2)
    print(f"blocks {warm_blocks} to {blocks}, GPU objects {warm_objects} to {objects}")
    assert blocks - warm_blocks < 3000
    assert objects <= warm_objects + 16  # the pool of idle targets may still be filling


def test_opening_and_closing(window, hand, document, art):
    window.resize(900, 500)
    window.files.save_to(document, art / "a.scene.json")
    (art / "b.scene.json").write_bytes(document.path.read_bytes())

    def work(count):
        for _ in range(count):
            opened = window.files.open(art / "b.scene.json")
            opened.select(["hero"])
            hand.settle()
            with window.editor.drawing() as engine:
                device, world = engine.renderer.device, weakref.ref(opened.world)
            window.files.close(opened)
            hand.settle()
            assert not any(each.live or each.bytes for each in device.counts.values())
        del opened, engine, device
        objects = len(window.findChildren(QObject))  # first: it makes Qt load its classes
        counted = python_blocks(window), objects
        assert world() is None
        return counted

    warm_blocks, warm_objects = work(OPENS // 2)
    blocks, objects = work(OPENS // 2)
    print(f"blocks {warm_blocks} to {blocks}, Qt objects {warm_objects} to {objects}")
    assert blocks - warm_blocks < 3000 and objects == warm_objects


def system_handles():
    """Threads and open files. Pools fill slowly to a fixed size, and timers end by themselves."""
    passing = [
        each
        for each in threading.enumerate()
        if each.name.rpartition("_")[2].isdigit() or isinstance(each, threading.Timer)
    ]
    threads, files = (len(list(Path("/proc/self", name).iterdir())) for name in ("task", "fd"))
    return threads - len(passing), files


@pytest.mark.skipif(sys.platform != "linux", reason="counts in /proc")
def test_playing_exporting_and_updating_a_scene_with_everything(
    window, hand, document, art, monkeypatch
):
    editor, viewport, exports = window.editor, hand.viewport, window.editor.service(Exports)
    window.resize(900, 500)
    viewport.zoom_to(1)
    full_scene.fill(hand)
    window.files.save_to(document, file := art / "all.scene.json")
    assert window.files.close(document)
    clip = ExportRequest("mp4", str(art / "out" / "a.mp4"), PictureOptions((64, 36), frames=3))
    page = ExportRequest("pixi", str(art / "out" / "web"))

    def edit(opened):
        for time in (0.1, 0.0):
            opened.set_time(time)
            hand.settle()
        viewport.set_tool("scatter")
        hand.drag(hand.at("rock1"), hand.at("rock2"))
        viewport.set_tool("select")
        opened.select_rows(opened.world.store("instance").rows()[:1])
        for action_id in ("prefab.edit", "add.ellipse", "prefab.close", "file.update"):
            editor.trigger(action_id)
        hand.settle()
        assert len(opened.history) == 5
        opened.history.jump(0)

    def export():
        assert exports.run(clip) and exports.run(page)
        with monkeypatch.context() as patch:
            patch.setattr(QProgressDialog, "wasCanceled", lambda dialog: dialog.value() > 0)
            assert not exports.run(clip)
        for report in window.findChildren(QDialog, "report"):
            report.close()

    def work(count):
        for turn in range(count):
            full_scene.paint(art / "painting.ora", 1 + turn)
            opened = window.files.open(file)
            edit(opened)
            for action_id in ("play.play", "play.step", "play.stop"):
                editor.trigger(action_id)
                hand.picture()
            export()
            with editor.drawing() as engine:
                device, world = engine.renderer.device, weakref.ref(opened.world)
            assert window.files.close(opened)
            hand.settle()
            assert not any(each.live or each.bytes for each in device.counts.values())
        del opened, engine, device
        window.findChildren(QObject)  # it makes Qt load its classes
        blocks = python_blocks(window)
        assert world() is None
        return blocks, len(window.findChildren(QObject)), *system_handles()

    warm, last = work(ROUNDS // 2), work(ROUNDS // 2)
    print(f"blocks, Qt objects, threads and files: {warm} to {last}")
    assert last[0] - warm[0] < 3000 and last[1:] == warm[1:]
