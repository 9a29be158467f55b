"""Paints the art of the example scenes, and writes the scenes: `python -m scripts.examples`."""

import shutil
import sys

import resources
from multiplane import save_scene
from scripts.examples import (
    dungeon,
    dungeon_art,
    forest,
    forest_art,
    playable,
    sea_chart,
    sea_chart_art,
)

EXAMPLES = {
    "forest": (forest, forest_art),
    "dungeon": (dungeon, dungeon_art),
    "sea-chart": (sea_chart, sea_chart_art),
    "playable": (playable, None),
}

for name in sys.argv[1:] or EXAMPLES:
    layout, art = EXAMPLES[name]
    folder = resources.ROOT / "examples" / name
    if art:
        shutil.rmtree(folder / "art", ignore_errors=True)
        (folder / "art").mkdir(parents=True)
        for stem, picture in art.pictures().items():
            picture.save(folder / "art" / f"{stem}.png", optimize=True)
    if layout is playable:
        playable.write_files(folder)
    save_scene(layout.scene(), folder / f"{name}.scene.json")
