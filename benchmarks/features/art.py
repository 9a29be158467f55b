"""Layered documents, SVG and animated images, beside psd-tools, Pillow, zlib and Qt."""

import io
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from assets import AssetLibrary
from benchmarks import layered
from benchmarks.case import Step, Timed, command, sized
from benchmarks.features.window import application, opened
from benchmarks.paintings import drifting, engine_of, painting, playing, saved
from render.scene import Flipbook, Sprite
from tests.assets.layered import writers

DOCUMENTS = (512, 5), (2048, 30)
"""The side of the canvas, and the number of layers."""


def _import(file: Path) -> Step:
    """Touching the file outdates what is remembered of it."""
    return lambda: (file.touch(), layered.open_scene(file))


def _document(suffix: str, size: tuple[int, int], folder: Path) -> Timed:
    layered.write(file := folder / f"a.{suffix}", *size)
    return Timed(_import(file), partial(layered.decode, file))


def _krita(size: tuple[int, int], folder: Path) -> Timed:
    """The layers are copies of one painting, since packing LZF in Python is slow."""
    side, count = size
    pixels = np.asarray(painting(side * 3 // 8, side // 4))
    layer = '<layer nodetype="paintlayer" name="{0}" filename="{0}" x="{0}"/>'
    files = dict.fromkeys(range(count), writers.krita_tiles(pixels))
    (file := folder / "a.kra").write_bytes(
        writers.krita("".join(map(layer.format, files)), files, (side, side))
    )
    png = writers.png(pixels)
    return Timed(_import(file), lambda: [Image.open(io.BytesIO(png)).load() for _ in files])


def _aseprite(size: tuple[int, int], folder: Path) -> Timed:
    side, count = size
    cels = [each & 0xE0 | (each & 0x80) // 128 * 31 for each in drifting(side, side, count, False)]
    frames = [[writers.cel(index, cel) for index in range(6)] for cel in cels]
    frames[0][:0] = [writers.layer(str(index)) for index in range(6)]
    (file := folder / "a.aseprite").write_bytes(writers.aseprite(*frames, size=(side, side)))
    packed = [zlib.compress(cel.tobytes()) for cel in cels] * 6
    return Timed(_import(file), lambda: list(map(zlib.decompress, packed)))


def _as_command(size: tuple[int, int], folder: Path) -> Timed:
    layered.write(file := folder / "a.psd", *size)
    return Timed(command("import", file, "-o", folder / "a.scene.json", "--force"), 1000)


def _in_window(size: tuple[int, int], folder: Path) -> Iterator[Timed]:
    layered.write(file := folder / "a.psd", *size)
    with opened(saved(folder)) as session:

        def ours() -> None:
            file.touch()
            document = session.window.files.open(file)
            session.draw()
            document.assets.wait()
            session.draw()
            session.editor.remove_document(document)

        yield Timed(ours, 1000)


def _svg(count: int, folder: Path) -> Path:
    chance = np.random.default_rng(0)
    paths = "".join(
        '<path d="m{} {}c{} {} {} {} {} {}z" '.format(*at, *chance.integers(-90, 90, 6))
        + f'style="fill:#{chance.integers(1 << 24):06x};stroke:#222"/>'
        for at in chance.integers(0, (1280, 720), (count, 2))
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="1280" height="720">{paths}</svg>'
    (folder / "a.svg").write_text(svg)
    return saved(folder, {"sprite": Sprite("a.svg")})


def _by_qt(renderer: QSvgRenderer) -> None:
    image = QImage(1280, 720, QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        renderer.render(painter)


def _draw_svg(count: int, folder: Path) -> Timed:
    application()
    _svg(count, folder)
    return Timed(
        lambda: AssetLibrary(folder).image("a.svg"),
        lambda: _by_qt(QSvgRenderer(str(folder / "a.svg"))),
    )


def _zoom_svg(count: int, folder: Path) -> Iterator[Timed]:
    scene, renderer = _svg(count, folder), QSvgRenderer(str(folder / "a.svg"))

    def zoom() -> None:
        """With a new engine, which has no tiles from the last round."""
        with engine_of(scene) as engine:
            step = playing(engine, lambda n: setattr(engine.camera, "zoom", 1.3 ** (n - 1)))
            for _ in range(8):
                step()

    yield Timed(zoom, lambda: [_by_qt(renderer) for _ in range(8)])


def _animation(suffix: str, side: int, folder: Path) -> Path:
    first, *rest = (Image.fromarray(each) for each in drifting(side, side, side // 8))
    quick = {"method": 0, "compress_level": 1}
    first.save(
        file := folder / f"a.{suffix}", save_all=True, append_images=rest, duration=33, **quick
    )
    return file


def _read_animation(suffix: str, side: int, folder: Path) -> Timed:
    file = _animation(suffix, side, folder)
    return Timed(
        lambda: AssetLibrary(folder).image_frames(file.name),
        lambda: [each.convert("RGBA") for each in ImageSequence.Iterator(Image.open(file))],
    )


def _play_animation(side: int, folder: Path) -> Iterator[Timed]:
    sprite = Sprite(_animation("webp", side, folder).name, flipbook=Flipbook())
    with engine_of(saved(folder, {"sprite": sprite})) as engine:
        yield Timed(playing(engine), 33)


_SIZE = "{0[1]} layers on {0[0]:,} px"
CASES = [
    *sized(f"Photoshop, {_SIZE}", "psd-tools", partial(_document, "psd"), *DOCUMENTS),
    *sized(f"OpenRaster, {_SIZE}", "Pillow", partial(_document, "ora"), *DOCUMENTS),
    *sized(f"Krita, {_SIZE}", "Pillow, on the layers as PNG", _krita, *DOCUMENTS),
    *sized("Aseprite, {0[1]} frames of {0[0]} px", "zlib", _aseprite, (32, 8), (256, 100)),
    *sized(f"import Photoshop, {_SIZE}, as a command", "1 s", _as_command, *DOCUMENTS),
    *sized(f"window: open Photoshop, {_SIZE}", "1 s", _in_window, *DOCUMENTS),
    *sized("read and draw an SVG of {:,} paths", "QSvgRenderer", _draw_svg, 30, 3000),
    *sized("zoom in 8 steps into {:,} paths", "QSvgRenderer draws 8", _zoom_svg, 3000),
    *sized("read a GIF of {} px", "Pillow", partial(_read_animation, "gif"), 64, 400),
    *sized("read an animated WebP of {} px", "Pillow", partial(_read_animation, "webp"), 400),
    *sized("play an animated WebP of {} px", "33 ms", _play_animation, 400),
]
