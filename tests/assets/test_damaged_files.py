"""Whatever is done to a file, a reader gives a result or our own error.

MULTIPLANE_FUZZ_RUNS sets the number of damaged files for each reader, for a longer run.
"""

import io
import json
import os
import re
from random import Random

import pytest
from PIL import Image

from assets import encode_scene, load_scene
from assets.importers import import_file, read_plan
from assets.post_presets import read_preset
from assets.readers import (
    read_bitmap_font,
    read_drawing,
    read_frames,
    read_image,
    read_lut,
    read_sheet,
)
from assets.scene_file.salvage import salvage
from render.ecs import World
from render.scene import MultiplaneError
from tests.assets import samples
from tests.assets.layered.writers import aseprite, cel, layer
from tests.assets.random_data import RandomData
from tests.assets.readers import art_samples

RUNS = int(os.environ.get("MULTIPLANE_FUZZ_RUNS", 120))
VALUES = [
    None,
    True,
    0,
    -1,
    0.5,
    2**31,
    2**64,
    10**9,
    1e308,
    "",
    "x",
    "\0",
    "..",
    [],
    {},
    [[]],
    [0],
]
TOKENS = [b"", b"0", b"-1", b"1e999", b"nan", b"999999999", b"9" * 30, b"1e-320", b"\xff", b"x"]


def picture(kind):
    stream = io.BytesIO()
    Image.linear_gradient("L").resize((20, 20)).save(stream, kind)
    return stream.getvalue()


def import_here(file):
    return import_file(file, file.parent)


SCENE = encode_scene(RandomData(Random(7)).scene())
PLAN = '{"schemaVersion": 1, "segments": [{"strategy": "RETAINED", "startLayerId": "a"}]}'
POST = '{"version": 1, "name": "Film", "post": {"preset": "noir", "tint": [1, 0.5, 0]}}'
READERS = {
    "a.scene.json": (lambda file: encode_scene(World(load_scene(file)).to_scene()), SCENE),
    "b.scene.json": (lambda file: salvage(file.read_bytes(), file.name), SCENE),
    "plan.json": (read_plan, PLAN),
    "a.post.json": (read_preset, POST),
    "sheet.json": (read_sheet, samples.PACKED),
    "sheet.xml": (read_sheet, samples.STARLING),
    "text.fnt": (read_bitmap_font, samples.FONT_TEXT),
    "xml.fnt": (read_bitmap_font, samples.FONT_XML),
    "tags.json": (read_sheet, art_samples.TAGGED),
    "a.atlas": (read_sheet, art_samples.ATLAS),
    "binary.fnt": (read_bitmap_font, art_samples.BINARY_FONT),
    "a.svg": (read_drawing, art_samples.SVG),
    "a.gif": (read_frames, art_samples.animation("GIF")),
    "a.cube": (read_lut, samples.CUBE),
    "a.png": (read_image, picture("PNG")),
    "a.jpg": (read_image, picture("JPEG")),
    "a.ase": (read_image, aseprite([layer(), cel(0, [[[9, 9]] * 2])], depth=16)),
    "a.tmx": (import_here, samples.TMX),
    "a.tmj": (import_here, samples.TMJ),
    "a.ldtk": (import_here, samples.LDTK),
    "style.json": (import_here, samples.STYLE),
}


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def damaged(data, random):
    if data.startswith(b"{") and random.random() < 0.7:
        document = json.loads(data)
        for _ in range(random.randint(1, 2)):
            holder, key = random.choice(list(slots(document)))
            holder[key] = json.loads(json.dumps(random.choice(VALUES)))
            if random.random() < 0.2:
                del holder[key]
        return json.dumps(document).encode()
    for _ in range(random.randint(1, 2)):
        spans = [found.span() for found in re.finditer(rb'-?[\d.]+|\w+="[^"]*"|<[^<]*/>', data)]
        at = random.randrange(len(data) + 1)
        start, end = random.choice(spans) if spans and random.random() < 0.7 else (at, at + 1)
        new = random.choice([*TOKENS, data[start:end] * 2, random.randbytes(1)])
        data = data[:start] + new + data[end:] * (random.random() < 0.95)
    return data


@pytest.mark.parametrize("name", READERS)
@pytest.mark.filterwarnings("error")
def test_only_our_own_error_comes_out(name, tmp_path):
    read, clean = READERS[name]
    clean, file = clean if isinstance(clean, bytes) else clean.encode(), tmp_path / name
    (tmp_path / "set.png").write_bytes(picture("PNG"))
    file.write_bytes(clean)
    read(file)
    random, refused = Random(name), 0
    for _ in range(RUNS):
        file.write_bytes(damaged(clean, random))
        try:
            read(file)
        except MultiplaneError as error:
            assert name in str(error)
            refused += 1
    assert refused
