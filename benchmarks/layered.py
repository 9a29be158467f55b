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

SIDE, LAYERS = 4096, 50


def paintings():
    """A full background, and then ellipses of 1,536 × 1,024 with smooth colours."""
    rng = np.random.default_rng(0)
    for index in range(LAYERS):
        size = (1536, 1024) if index else (SIDE, SIDE)
        image = Image.fromarray(rng.integers(0, 255, (9, 9, 3), np.uint8)).resize(size)
        edge = Image.radial_gradient("L").resize(size).point(lambda level: (170 - level) * 20)
        image.putalpha(edge if index else 255)
        yield image, *(rng.integers(0, SIDE - 1536, 2).tolist() if index else (0, 0))


def write(folder):
    psd, stack = PSDImage.new("RGBA", (SIDE, SIDE)), []
    with zipfile.ZipFile(folder / "large.ora", "w") as archive:
        for index, (image, x, y) in enumerate(paintings()):
            psd.create_pixel_layer(image, f"Layer {index}", top=y, left=x)
            stack.insert(0, f'<layer name="Layer {index}" src="{index}.png" x="{x}" y="{y}"/>')
            with archive.open(f"{index}.png", "w") as entry:
                image.save(entry, "PNG", compress_level=1)
        xml = f'<image w="{SIDE}" h="{SIDE}"><stack>{"".join(stack)}</stack></image>'
        archive.writestr("stack.xml", xml)
    psd._update_record()  # save() would spend minutes on a merged picture
    with (folder / "large.psd").open("wb") as stream:
        psd.low_level.write(stream)


def decode(file):
    if file.suffix == ".psd":
        return [layer.topil() for layer in PSDImage.open(file)]
    with zipfile.ZipFile(file) as archive:
        return [Image.open(archive.open(f"{index}.png")).load() for index in range(LAYERS)]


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
    if not (folder / "large.psd").exists():
        write(folder)
    for file in (folder / "large.psd", folder / "large.ora"):
        rounds = [[seconds(work, file) for work in (decode, open_scene)] for _ in range(3)]
        theirs, ours = np.min(rounds, axis=0)
        print(f"{file.name}: decoding {theirs:.2f} s, opening {ours:.2f} s, {ours / theirs:.2f}×")
