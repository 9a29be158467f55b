"""Each exporter but those of `clips`, and the start of the commands that draw."""

import json
import shutil
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from assets import save_scene
from assets.exporters import TARGETS, Job, PictureOptions, export_folder, export_picture
from benchmarks.case import Case, Timed, command
from benchmarks.paintings import example, saved
from render import scene as s
from render.scene import with_cells

LIVE = "pixi", "godot"
Source = Callable[[Path], Path]


def _example(name: str, _folder: Path) -> Path:
    return example(name)


def _saved(folder: Path, entities: list[s.EntityData], strategy: str = "RETAINED") -> Path:
    shutil.copy(_example("dungeon", folder).parent / "art" / "tiles.png", folder)
    plan = s.Plan(segments=(s.SegmentDefinition(strategy),))
    layers = (s.LayerData("main", entities=tuple(entities)),)
    save_scene(s.Scene(plan=plan, layers=layers), folder / "a.scene.json")
    return folder / "a.scene.json"


def _crowd(count: int, folder: Path, strategy: str = "RETAINED") -> Path:
    art = [{"sprite": s.Sprite("tiles.png", str(n), grid=s.Grid((16, 16)))} for n in range(40)]
    places = np.random.default_rng(0).uniform(0, (1280, 720), (count, 2)).round().tolist()
    entities = [
        s.EntityData(str(n), position=(x, y), components=art[n % 40])
        for n, (x, y) in enumerate(places)
    ]
    return _saved(folder, entities, strategy)


def _tiles(side: int, folder: Path) -> Path:
    cells = np.random.default_rng(0).integers(1, 41, side * side, np.uint32)
    chunks = with_cells((), *np.indices((side, side)).reshape(2, -1), cells)
    tileset = s.Tileset(image="tiles.png", tile_size=(16, 16))
    tiles = s.TileMap((16, 16), tilesets=(tileset,), chunks=chunks)
    return _saved(folder, [s.EntityData("map", components={"tileMap": tiles})])


def _lively(count: int, folder: Path) -> Path:
    """Animated sprites that cast shadows, and a flickering light for every ten."""
    parts = [{"light": s.Light(120, flicker=s.Flicker())}] * (count // 10)
    for n in range(count):
        track = s.Track("rotation", (s.Key(0, 0, "sine"), s.Key(1 + n / count, 90)))
        sprite = s.Sprite("tiles.png", str(n % 40), grid=s.Grid((16, 16)))
        animation = s.Animation(tracks=(track,))
        parts.append({"sprite": sprite, "occluder": s.Occluder(), "animation": animation})
    shutil.copy(example("dungeon").parent / "art" / "tiles.png", folder)
    return saved(folder, *parts, ambient=s.Ambient(0.7))


def _command(name: str, *arguments: str) -> Case:
    def prepare(folder: Path) -> nullcontext[Timed]:
        run = command(name, _crowd(10, folder), *arguments, cwd=folder)
        return nullcontext(Timed(run, 1000))

    return Case(f"{' '.join([name, *arguments])}: a small scene, as a command", "1 s", prepare)


def _picture(name: str, file: str, options: PictureOptions) -> Case:
    def prepare(folder: Path) -> nullcontext[Timed]:
        def ours() -> None:
            export_picture(Job.open(_example(name, folder)), folder / file, options)

        def floor() -> None:
            with Job.open(_example(name, folder)).engine() as engine:
                engine.view.size = options.size
                for number in range(options.frames or 1):
                    engine.capture(number / options.fps)
            encode()

        ours()
        encode = _encoding(sorted(folder.iterdir()), folder)
        return nullcontext(Timed(ours, floor))

    what = f"{options.frames} frames" if options.frames else "×".join(map(str, options.size or ()))
    return Case(f"{name} as {file} {what}".strip(), "drawing it, and Pillow on the result", prepare)


def _folder(title: str, source: Source, target: str) -> Case:
    def prepare(folder: Path) -> nullcontext[Timed]:
        scene, out = source(folder), folder / "out"

        def ours() -> None:
            export_folder(Job.open(scene), target, out)

        def floor() -> None:
            json.dumps(json.loads(scene.read_bytes()))
            export_picture(Job.open(scene), folder / "one.png", PictureOptions())
            encode()

        ours()
        encode = _encoding([] if target == "bundle" else sorted(out.rglob("*.png")), folder)
        return nullcontext(Timed(ours, floor))

    return Case(f"{title} to {target}", "one render, and Pillow on its pictures", prepare)


def _encoding(files: list[Path], folder: Path) -> Callable[[], None]:
    def encode() -> None:
        for file in files:
            with Image.open(file) as image:
                image.save(folder / f"again{file.suffix}", lossless=True)

    return encode


CASES = [
    _command("render", "-o", "a.png"),
    _command("diagnose"),
    *(_command("export", "--to", target, "-o", "out") for target in ("layers", *LIVE)),
    *(_picture("dungeon", f"a.{kind}", PictureOptions()) for kind in ("png", "jpg", "webp")),
    _picture("dungeon", "a.png", PictureOptions(size=(3840, 2160))),
    _picture("dungeon", "f%03d.png", PictureOptions(frames=10)),
    *(_folder("forest", partial(_example, "forest"), target) for target in TARGETS),
    *(_folder("20,000 sprites", partial(_crowd, 20_000), x) for x in ("bundle", "layers", "tiled")),
    *(_folder("20,000 sprites", partial(_crowd, 20_000), x) for x in LIVE),
    *(_folder("500 lit, animated sprites", partial(_lively, 500), x) for x in ("layers", *LIVE)),
    _folder("20,000 live sprites", partial(_crowd, 20_000, strategy="CONTINUOUS"), "layers"),
    *(_folder("250×250 tiles", partial(_tiles, 250), x) for x in ("layers", *LIVE)),
    _folder("1,000×1,000 tiles", partial(_tiles, 1000), "tiled"),
]
