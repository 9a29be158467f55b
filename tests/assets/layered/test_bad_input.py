"""Damaged and oversized documents give an error that names the file."""

import io
import struct
import zipfile
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assets.importers import import_file
from assets.layered import limits
from assets.readers import read_frames, read_image
from render.scene import AssetError
from tests.assets.layered import writers as w

ART = w.solid(w.RED)
PAINT = '<layer nodetype="paintlayer" filename="a" compositeop="multiply" x="1"/>'
FIRST_FRAME = [
    *(w.palette(w.RED), w.tileset(np.array([ART, ART])), w.layer("group", kind=1)),
    *(w.layer("tiles", kind=2, level=1, more=bytes(4)), w.layer("paint", blend=3)),
    *(w.tile_cel(1, [[1]]), w.cel(2, ART, z=-1), w.tag("t", 0, 1)),
    w.slice_("s", 0, 0, 4, 4, (1, 1)),
]  # fmt: skip
SAMPLES = {
    "ase": w.aseprite(FIRST_FRAME, [w.linked_cel(2, 0)]),
    "kra": w.krita(PAINT * 2, {"a": w.krita_tiles(ART)}),
    "ora": w.openraster('<stack opacity="0.5"><layer src="a" x="2"/></stack>', a=ART),
}
edits = st.lists(st.tuples(st.integers(0, 2000), st.binary(max_size=2)), min_size=1, max_size=3)
numbers = count()


def damaged(data, changes):
    data = bytearray(data)
    for at, new in changes:
        data[at % len(data) : at % len(data) + (len(new) or 1)] = new
    return bytes(data)


def damaged_inside(data, changes):
    """Past the archive's checksums, so that our own parsers meet the damage."""
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        entries = {name: source.read(name) for name in source.namelist()[1:]}
    name = list(entries)[changes[0][0] % len(entries)]
    return w.archive(entries | {name: damaged(entries[name], changes)})


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=120)
@given(changes=edits)
def test_damage_gives_a_picture_or_names_the_file(saved, tmp_path, suffix, changes):
    damage = damaged if suffix == "ase" else damaged_inside
    file = saved(f"{next(numbers)}.{suffix}", damage(SAMPLES[suffix], changes))
    try:
        size = import_file(file, tmp_path).scene.stage.size
        assert read_image(file).shape[1::-1] == size
        read_frames(file)
    except AssetError as error:
        assert str(error).count(str(file)) == 1


def huge_png(side):
    return w.png(ART)[:16] + struct.pack(">II", side, side)


def stack_of(layers, picture):
    xml = f'<image w="8" h="8"><stack>{layers}</stack></image>'
    return w.archive({"stack.xml": xml, "a": picture})


LAYER = '<layer src="a"/>'
REFUSED = {
    "canvas.ase": (w.aseprite([], size=(60000, 60000)), "pixels, but the limit"),
    "cel.ase": (w.aseprite([w.layer(), (0x2005, bytes(16) + b"\xff" * 4)]), "in one layer"),
    "cut.ase": (SAMPLES["ase"][:200], "cut short"),
    "pixels.ora": (stack_of(LAYER * 11, huge_png(10_000)), "over all layers"),
    "layers.ora": (stack_of("<stack/>" * (limits.LAYERS + 1), b""), "layers, but the limit"),
    "deep.ora": (stack_of("<stack>" * 99 + "</stack>" * 99, b""), "levels of groups"),
    "bomb.kra": (w.krita(PAINT, {"a": w.krita_tiles(ART) + bytes(10**6)}), "bytes unpacked"),
    "lacking.kra": (w.krita(PAINT, {}), "lacks layers/a"),
    "empty.psd": (b"", "empty"),
    "lfs.psd": (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    "cut.psd": (b"8BPS\0\1", "cannot be read"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_the_cause_is_given(saved, tmp_path, name):
    data, cause = REFUSED[name]
    with pytest.raises(AssetError, match=f"{name}: .*{cause}"):
        import_file(saved(name, data), tmp_path)
