"""Long use leaves memory and the GPU's counters flat. `SOAK=full` runs the whole length."""

import gc
import os
import random
import sys
import weakref
from functools import lru_cache

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from editor.edits import entities, layers
from editor.target import SCENE, EditTarget
from render.scene import PRESETS, Blur, Light, Sprite

EDITS, OPENS = (10_000, 200) if os.environ.get("SOAK") == "full" else (400, 8)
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
