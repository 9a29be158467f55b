"""Opening a 4,096 px document of 50 layers, beside decoding those layers with a library.

python -m benchmarks.layered FOLDER
"""

import sys
import time
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image
from psd_tools import PSDImage

from assets import AssetLibrary
from assets.importers import import_file
from benchmarks.paintings import painting

SIDE, LAYERS = 4096, 50


def paintings(side, count):
    """A full background, and then ellipses that are a quarter of it high."""
    places = np.random.default_rng(0).integers(0, side * 5 // 8, (count, 2)).tolist()
    yield painting(side, side, opaque=True), 0, 0
    for index in range(1, count):
        yield painting(side * 3 // 8, side // 4, index), *places[index]


def write(file, side, count):
    if file.suffix == ".psd":
        psd = PSDImage.new("RGBA", (side, side))
        for index, (image, x, y) in enumerate(paintings(side, count)):
            psd.create_pixel_layer(image, f"Layer {index}", top=y, left=x)
        psd._update_record()  # save() would spend minutes on a merged picture
        with file.open("wb") as stream:
            psd.low_level.write(stream)
        return
    with zipfile.ZipFile(file, "w") as archive:
        stack = ""
        for index, (image, x, y) in enumerate(paintings(side, count)):
            stack = f'<layer name="Layer {index}" src="{index}.png" x="{x}" y="{y}"/>{stack}'
            with archive.open(f"{index}.png", "w") as entry:
                image.save(entry, "PNG", compress_level=1)
        archive.writestr(
            "stack.xml", f'<image w="{side}" h="{side}"><stack>{stack}</stack></image>'
        )


def decode(file):
    if file.suffix == ".psd":
        return [layer.topil() for layer in PSDImage.open(file)]
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.endswith(".png")]
        return [Image.open(archive.open(name)).load() for name in names]


def open_scene(file):
    library = AssetLibrary(file.parent)
    for layer in import_file(file, file.parent).scene.layers:
        library.image_frames(layer.entities[0].components["sprite"].image)


def seconds(work, file):
    file.touch()  # so that nothing is remembered
    start = time.perf_counter()
    work(file)
    return time.perf_counter() - start


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for file in (folder / "large.psd", folder / "large.ora"):
        if not file.exists():
            write(file, SIDE, LAYERS)
        rounds = [[seconds(work, file) for work in (decode, open_scene)] for _ in range(3)]
        theirs, ours = np.min(rounds, axis=0)
        print(f"{file.name}: decoding {theirs:.2f} s, opening {ours:.2f} s, {ours / theirs:.2f}×")
