import random
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from assets.layered.lzf import unpack_all
from assets.readers import read_image
from render.scene import MultiplaneError
from tests.assets.layered.writers import (
    BLUE,
    GREEN,
    RED,
    difference,
    krita,
    krita_tiles,
    lzf,
    solid,
)

BGRA = [2, 1, 0, 3]
PAINT = 'nodetype="paintlayer" filename="a"'
runs = st.lists(st.tuples(st.binary(min_size=1, max_size=40), st.integers(1, 99)), max_size=6)


@given(st.lists(runs, min_size=1, max_size=3))
def test_lzf_gives_back_what_was_packed(streams):
    plain = [b"".join(part * n for part, n in each)[:600].ljust(600, b"\0") for each in streams]
    assert [row.tobytes() for row in unpack_all([lzf(each) for each in plain], 600)] == plain


def test_lzf_copies_every_length_from_every_distance():
    start = random.Random(0).randbytes(8192)
    packed = b"".join(b"\x1f" + start[at : at + 32] for at in range(0, 8192, 32))
    plain = bytearray(start)
    for back in range(8192):
        length = 3 + back % 262
        packed += bytes([min(length - 2, 7) << 5 | back >> 8, *[length - 9] * (length > 8)])
        packed += bytes([back & 255, 0, back % 251])  # and then one literal
        plain += (plain[-back - 1 :][:length] * length)[:length] + bytes([back % 251])
    assert unpack_all([packed], len(plain)).tobytes() == plain


@pytest.mark.parametrize(
    "stream",
    [b"", b"\2abc", b"\4abcde", b"\3abc", b"\0a\x20", b"\0a\x20\1", b"\0a\xe0\0"],
    ids=["empty", "short", "long", "cut literal", "cut copy", "before its start", "cut long copy"],
)
def test_a_damaged_tile_takes_nothing_from_its_neighbours(stream):
    with pytest.raises(MultiplaneError, match="a tile is damaged"):
        unpack_all([b"\3abcd", stream, b"\3abcd"], 4)


def test_lzf_leaves_all_tiles_to_one_call_of_zlib(monkeypatch):
    inflated, decompress = [], zlib.decompress
    monkeypatch.setattr(zlib, "decompress", lambda *at: inflated.append(at) or decompress(*at))
    assert (unpack_all([b"\0a\x20\0" * 99] * 9, 396) == ord("a")).all()
    assert len(inflated) == 1


def test_tiles_stand_at_the_layers_offset(saved):
    art = np.random.default_rng(0).integers(250, 256, (3, 70, 4), np.uint8)
    for packed in (True, False):
        files = {"a": krita_tiles(art[..., BGRA], packed)}
        file = saved(f"{packed}.kra", krita(f'<layer {PAINT} x="-2" y="1"/>', files, (68, 4)))
        assert (read_image(file)[1:] == art[:, 2:]).all()


def test_sixteen_bits_and_the_default_pixel(saved):
    pixel = (np.array(RED)[BGRA] * 257).astype("<u2").tobytes()
    files = {"a": krita_tiles(np.zeros((0, 0, 8), np.uint8)), "a.defaultpixel": pixel}
    file = saved("a.kra", krita(f'<layer {PAINT} colorspacename="RGBA16"/>', files))
    assert (read_image(file) == RED).all()


def test_a_soft_mask_fades_a_group_as_one(saved, shown):
    levels = np.broadcast_to(np.arange(8, dtype=np.uint8)[:, None] * 36, (8, 8, 1))
    files = {"a": krita_tiles(solid(RED)[..., BGRA]), "m.pixelselection": krita_tiles(levels)}
    group = (
        f'<layer nodetype="grouplayer" uuid="{{1-2}}"><layers>{f"<layer {PAINT}/>" * 2}</layers>'
        '<masks><mask nodetype="transparencymask" filename="m"/></masks></layer>'
    )
    imported, picture = shown(saved("a.kra", krita(group, files)))
    assert imported.scene.layers[0].id == "layer-1-2"
    assert difference(picture, np.dstack([solid(RED)[..., :3], levels])).max() <= 1


def test_vector_text_and_fill_layers_each_keep_their_own_picture(saved, shown):
    page = '<svg xmlns="http://www.w3.org/2000/svg" width="4pt" height="4pt" viewBox="0 0 4 4">'
    color = '<color><RGB r="0" g="0" b="0.7843" space="sRGB-elle-V2-srgbtrc.icc"/></color>'
    files = {
        "text.shapelayer/content.svg": f"{page}<text>Hi</text></svg>",
        "box.shapelayer/content.svg": f'{page}<rect width="2" height="2" fill="#c80000"/></svg>',
        "sky.filterconfig": f'<params><param name="color"><![CDATA[{color}]]></param></params>',
    }
    layers = (
        '<layer nodetype="shapelayer" name="text" filename="text"/>'
        '<layer nodetype="generatorlayer" name="noise" generatorname="simplex" visible="0"/>'
        '<layer nodetype="shapelayer" name="box" filename="box"/>'
        '<layer nodetype="generatorlayer" name="sky" filename="sky" generatorname="color"/>'
    )
    merged = solid(BLUE)
    merged[:4, :4], merged[5:7, 1:7] = RED, GREEN
    imported, picture = shown(file := saved("a.kra", krita(layers, files, merged=merged)))
    assert difference(picture, merged).max() <= 1
    assert (read_image(file, part="sky") == solid(BLUE)).all()
    assert (read_image(file, part="box") == solid(RED, 4, 4)).all()
    assert read_image(file, part="text").shape == (2, 6, 4)
    assert 'Dropped: "noise", a fill layer that is hidden.' in imported.report


def random_layers(rng, depth=0):
    for _ in range(rng.randint(1, 3)):
        mode = rng.choice(["normal"] * 4 + ["multiply", "screen", "diff", "erase"])
        settings = (
            f'compositeop="{mode}" opacity="{rng.choice([255, 130])}" x="{rng.randint(-6, 6)}" '
            f'visible="{int(rng.random() > 0.1)}" channelflags="111{int(rng.random() > 0.25)}"'
        )
        mask = '<masks><mask nodetype="transparencymask" filename="m"/></masks>'
        mask *= rng.random() < 0.25
        if depth < 2 and rng.random() < 0.5:
            inside = "".join(random_layers(rng, depth + 1))
            kind = f'nodetype="grouplayer" passthrough="{rng.randint(0, 1)}"'
            yield f"<layer {kind} {settings}><layers>{inside}</layers>{mask}</layer>"
        else:
            kind = f'nodetype="paintlayer" filename="{rng.choice("ab")}"'
            yield f"<layer {kind} {settings}>{mask}</layer>"


@pytest.mark.parametrize("seed", range(12))
def test_a_scene_draws_any_tree_as_it_is_flattened(saved, shown, seed):
    """Baking relies on that."""
    art = np.random.default_rng(seed).integers(0, 256, (3, 8, 8, 4), np.uint8)
    art[1, ..., 3] = 255
    tiles = (krita_tiles(each, packed=False) for each in (art[0], art[1], art[2, ..., :1]))
    files = dict(zip(("a", "b", "m.pixelselection"), tiles, strict=True))
    file = saved("a.kra", krita("".join(random_layers(random.Random(seed))), files))
    assert difference(shown(file)[1], read_image(file)).max() <= 5
