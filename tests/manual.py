"""The manual's samples, and the files that they start from."""

import json
import re
import shutil
from pathlib import Path

from PIL import Image

import resources
from assets import load_scene
from tests.assets import samples

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
FENCE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(page, language):
    """Each is padded to start at its own line, which tracebacks then show."""
    text = (DOCS / page).read_text("utf-8")
    found = [each for each in FENCE.finditer(text) if each[1] == language]
    assert found
    return ["\n" * text.count("\n", 0, each.start(2)) + each[2] for each in found]


def scene_text(settings="", **entity):
    layers = [{"id": "a", "entities": [{"id": "e", **entity}]}]
    rest = json.dumps({"format": "multiplane", "version": 1, "layers": layers})
    return f"{{{settings},{rest[1:]}" if settings else rest


def write_sample_files():
    """Into the working folder."""
    forest = resources.ROOT / "examples" / "forest" / "forest.scene.json"
    looks = [{"name": look.name} for look in load_scene(forest).looks]
    small = scene_text(f'"stage": {{"size": [16, 9]}}, "looks": {json.dumps(looks)}')
    texts = {
        "forest.scene.json": small,
        "map.scene.json": small,
        "levels/cave.scene.json": small,
        "plan.json": '{"segments": [{"strategy": "CONTINUOUS"}]}',
        "maps/town.tmx": samples.TMX,
        "world.ldtk": samples.LDTK.replace('"Hill"', '"Cave"'),
    }
    for name, text in texts.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    Image.new("RGBA", (20, 20), "red").save("set.png")
    shutil.copy("set.png", "maps")
