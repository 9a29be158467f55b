"""Opening, saving, reading and importing, beside the bare libraries and Tiled's rasteriser."""

import base64
import json
import os
import shutil
import subprocess
import sys
import zlib
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from assets import AssetLibrary, load_scene, rebased, save_scene
from assets.importers import import_file
from benchmarks.case import Timed, command, sized
from render.ecs import World
from render.scene import EntityData, LayerData, Scene, Sprite

TILE = 8


def _noise(file: Path, side: int) -> None:
    coarse = np.random.default_rng(0).integers(0, 256, (side // 4, side // 4, 4), np.uint8)
    coarse[..., 3] = 255
    Image.fromarray(coarse.repeat(4, 0).repeat(4, 1)).save(file)


def scene_file(folder: Path, count: int) -> Path:
    _noise(folder / "0.png", 16)
    for number in range(1, min(count, 200)):
        shutil.copy(folder / "0.png", folder / f"{number}.png")
    places = np.random.default_rng(0).uniform(0, 4000, (count, 2)).round(2).tolist()
    entities = (
        EntityData(f"{n:016x}", position=(x, y), components={"sprite": Sprite(f"{n % 200}.png")})
        for n, (x, y) in enumerate(places)
    )
    save_scene(Scene(layers=(LayerData("a", entities=tuple(entities)),)), folder / "a.scene.json")
    return folder / "a.scene.json"


def _run(*line: object) -> None:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(list(map(str, line)), check=True, capture_output=True, env=environment)


def _open(count: int, folder: Path) -> Timed:
    file = scene_file(folder, count)
    return Timed(lambda: World(load_scene(file)), lambda: json.loads(file.read_bytes()))


def _save(count: int, folder: Path) -> Timed:
    file = scene_file(folder, count)
    world, plain = World(load_scene(file)), json.loads(file.read_bytes())

    def dump() -> None:
        with (folder / "plain.json").open("w") as stream:
            stream.write(json.dumps(plain))
            stream.flush()
            os.fsync(stream.fileno())

    return Timed(lambda: save_scene(world.to_scene(), file), dump)


def _rebase(count: int, folder: Path) -> Timed:
    file = scene_file(folder, count)
    scene = load_scene(file)
    return Timed(
        lambda: rebased(scene, folder, folder / "b"), lambda: json.loads(file.read_bytes())
    )


def _check(count: int, folder: Path) -> Timed:
    return Timed(
        command("check", scene_file(folder, count)),
        partial(_run, sys.executable, "-c", "import numpy, OpenGL.GL, PIL.Image"),
    )


def _image(side: int, folder: Path) -> Timed:
    _noise(folder / "a.png", side)
    return Timed(
        lambda: AssetLibrary(folder).image("a.png"),
        lambda: np.asarray(Image.open(folder / "a.png")),
    )


def _lut(side: int, folder: Path) -> Timed:
    rows = np.random.default_rng(0).random((side**3, 3))
    np.savetxt(folder / "a.cube", rows, "%.6f", header=f"LUT_3D_SIZE {side}", comments="")
    return Timed(
        lambda: AssetLibrary(folder).lut("a.cube"),
        lambda: np.loadtxt(folder / "a.cube", skiprows=1),
    )


def _sheet(count: int, folder: Path) -> Timed:
    frames = {f"f{n}": {"frame": {"x": n, "y": 0, "w": 8, "h": 8}} for n in range(count)}
    (file := folder / "a.json").write_text(json.dumps({"frames": frames}))
    return Timed(
        lambda: AssetLibrary(folder).sheet("a.json"), lambda: json.loads(file.read_bytes())
    )


def map_file(folder: Path, side: int, objects: int = 0, painted: int = 0) -> Path:
    _noise(folder / "set.png", 8 * TILE)
    cells = np.random.default_rng(0).integers(1, 65, side * side, np.uint32)
    cells[:painted] = 1
    data = base64.b64encode(zlib.compress(cells.astype("<u4").tobytes())).decode()
    size, cell = f'width="{side}" height="{side}"', f'tilewidth="{TILE}" tileheight="{TILE}"'
    things = "".join(f'<object id="{n + 1}" gid="1" x="{n}" y="8"/>' for n in range(objects))
    (folder / "map.tmx").write_text(
        f'<map orientation="orthogonal" {size} {cell}>'
        f'<tileset firstgid="1" {cell}><image source="set.png"/></tileset>'
        f'<layer {size}><data encoding="base64" compression="zlib">{data}</data></layer>'
        f"<objectgroup>{things}</objectgroup></map>"
    )
    return folder / "map.tmx"


def _import_and_render(side: int, folder: Path) -> Timed:
    file, scene = map_file(folder, side), folder / "map.scene.json"

    def ours() -> None:
        command("import", file, "-o", scene, "--force")()
        command("render", scene, "-o", folder / "ours.png")()

    return Timed(ours, partial(_run, "tmxrasterizer", "--no-smoothing", file, folder / "tiled.png"))


def _import_objects(count: int, folder: Path) -> Timed:
    file = map_file(folder, 16, count)
    return Timed(lambda: import_file(file, folder), lambda: ElementTree.parse(file))


def _import_ldtk(side: int, folder: Path) -> Timed:
    _noise(folder / "set.png", 8 * TILE)
    tiles = [{"px": [x * TILE, y * TILE], "src": [0, 0]} for y in range(side) for x in range(side)]
    grid: dict[str, Any] = {
        "__cWid": side,
        "__cHei": side,
        "__gridSize": TILE,
        "__tilesetDefUid": 1,
    }
    layer = grid | {"__identifier": "a", "__type": "Tiles", "gridTiles": tiles}
    level = {"identifier": "a", "pxWid": 800, "pxHei": 800, "layerInstances": [layer]}
    tileset = {"uid": 1, "tileGridSize": TILE, "relPath": "set.png", "pxWid": 8 * TILE}
    file = folder / "a.ldtk"
    file.write_text(json.dumps({"defs": {"tilesets": [tileset]}, "levels": [level]}))
    return Timed(lambda: import_file(file, folder), lambda: json.loads(file.read_bytes()))


CASES = [
    *sized("open {:,} entities", "json.loads", _open, 100, 100_000),
    *sized("save {:,} entities", "json.dumps and fsync", _save, 100, 100_000),
    *sized("rebase the paths of {:,} entities", "json.loads", _rebase, 100_000),
    *sized("check {:,} entities, as a command", "importing the libraries", _check, 100, 100_000),
    *sized("read a PNG of {0:,}×{0:,}", "Pillow", _image, 64, 4096),
    *sized("read a LUT of size {:,}", "numpy.loadtxt", _lut, 17, 65),
    *sized("read a sheet of {:,} frames", "json.loads", _sheet, 50, 5000),
    *sized("import {:,} Tiled objects", "ElementTree.parse", _import_objects, 100, 10_000),
    *sized("import {0:,}×{0:,} LDtk tiles", "json.loads", _import_ldtk, 32, 320),
]
if shutil.which("tmxrasterizer"):
    CASES += sized(
        "import and render {0:,}×{0:,} tiles", "tmxrasterizer", _import_and_render, 50, 1000
    )
