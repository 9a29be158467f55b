"""glTF models: a prop of 500 triangles, and a textured, skinned figure of 50,000."""

import io
import itertools
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from pygltflib import GLTF2

from assets import AssetLibrary
from benchmarks.case import Timed, command, sized
from benchmarks.features.window import opened
from benchmarks.paintings import engine_of, painting, playing, saved
from editor.target import EditTarget
from render.scene import Ambient, Light, Model, Occluder
from scripts.examples.gltf import GltfWriter, turns

PROP, FIGURE = 500, 50_000
JOINTS = 30


def _write(triangles: int, folder: Path) -> bytes:
    """A column of two units, which a chain of joints bends. Returns its texture's file."""
    gltf, side, texture = GltfWriter(), round((triangles / 2) ** 0.5), io.BytesIO()
    painting(*[128 if triangles == PROP else 1024] * 2, opaque=True).save(texture, "PNG")
    image = gltf.add("images", bufferView=gltf.view(texture.getvalue()), mimeType="image/png")
    base = {"baseColorTexture": {"index": gltf.add("textures", source=image)}}
    material = gltf.add("materials", pbrMetallicRoughness=base)
    mesh = gltf.lathe(
        [(0.4 + np.sin(9 * y) / 9, y) for y in np.linspace(-1, 1, side)], side, material
    )
    v, u = np.indices((side, side)).reshape(2, -1) / side
    joint, share = np.divmod(v * (JOINTS - 1), 1)
    gltf.document["meshes"][mesh]["primitives"][0]["attributes"] |= {
        "NORMAL": gltf.accessor(
            np.transpose([np.sin(u * 2 * np.pi), 0 * u, np.cos(u * 2 * np.pi)])
        ),
        "TEXCOORD_0": gltf.accessor(np.transpose([u, v])),
        "JOINTS_0": gltf.accessor(np.transpose([joint, joint + 1, 0 * u, 0 * u]), "uint8"),
        "WEIGHTS_0": gltf.accessor(np.transpose([1 - share, share, 0 * u, 0 * u])),
    }
    chain = [gltf.add("nodes", children=[n + 1]) for n in range(JOINTS - 1)] + [gltf.add("nodes")]
    gltf.add("nodes", mesh=mesh, skin=gltf.add("skins", joints=chain))
    gltf.animation("bend", *((n, "rotation", [0, 5, 10], turns(2, -1, 1, -1)) for n in chain))
    gltf.save(folder / "a.glb")
    return texture.getvalue()


def _read(triangles: int, folder: Path) -> Timed:
    texture = _write(triangles, folder)
    return Timed(
        lambda: AssetLibrary(folder).model("a.glb"),
        lambda: (GLTF2.load(folder / "a.glb"), Image.open(io.BytesIO(texture)).load()),
    )


def _scene(triangles: int, folder: Path, count: int = 1, lit: bool = False) -> Path:
    _write(triangles, folder)
    model = partial(Model, "a.glb", 200 if count == 1 else 50, shading=0.8, animation="bend")
    shadow = {"occluder": Occluder()} if lit else {}
    parts = [{"model": model(time=n / 7), **shadow} for n in range(count)]
    lamps = [{"light": Light(800)}] * lit
    return saved(folder, *parts, *lamps, ambient=Ambient(0.6 * lit))


def _play(triangles: int, folder: Path, **options: object) -> Iterator[Timed]:
    with engine_of(_scene(triangles, folder, **options)) as engine:
        yield Timed(playing(engine), 33)


def _crowd(count: int, folder: Path) -> Iterator[Timed]:
    return _play(PROP, folder, count=count)


def _turn(triangles: int, folder: Path) -> Iterator[Timed]:
    with opened(_scene(triangles, folder)) as session:
        document, angles = session.editor.document, itertools.count(1.0)
        document.select(["0"])
        turn = partial(document.set, EditTarget.entities(["0"]), "model.rotation.1", merge="drag")
        yield Timed(session.drawn(lambda: turn(next(angles))), 33)


def _render(triangles: int, folder: Path) -> Timed:
    return Timed(command("render", _scene(triangles, folder), "-o", folder / "a.png"), 1000)


CASES = [
    *sized("read {:,} triangles", "pygltflib and Pillow", _read, PROP, FIGURE),
    *sized("animate {:,} triangles", "33 ms", _play, PROP, FIGURE),
    *sized("animate {:,}, lit and with a shadow", "33 ms", partial(_play, lit=True), PROP, FIGURE),
    *sized("animate {} props, out of step", "33 ms", _crowd, 30),
    *sized("window: turn {:,} triangles", "33 ms", _turn, PROP, FIGURE),
    *sized("render {:,} triangles, as a command", "1 s", _render, FIGURE),
]
