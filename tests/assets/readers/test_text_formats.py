import json

import numpy as np
import pytest

from assets.readers import read_bitmap_font, read_lut, read_sheet
from render.scene import AssetError
from render.scene.sources import BitmapFont, Glyph, SheetFrame
from tests.assets import samples


@pytest.fixture(params=[("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")], ids=str)
def saved(request, tmp_path):
    """saved(text) writes it in one of the ways that people's editors do."""
    encoding, line_end = request.param

    def saved(text):
        (tmp_path / "FILE").write_bytes(text.replace("\n", line_end).encode(encoding))
        return tmp_path / "FILE"

    return saved


def test_packed_sheet(saved):
    sheet = read_sheet(saved(samples.PACKED), "art/s.json")
    expected = SheetFrame(
        "art/pages/set.png", (1, 2, 4, 3), (10, 20), (5, 6), True, (0.25, 1), 0.05
    )
    assert sheet.frames["a"] == expected
    assert {name: "".join(order) for name, order in sheet.animations.items()} == {
        "blink": "ca",
        "forward": "abc",
        "reverse": "cba",
        "pingpong": "abcb",
        "pingpong_reverse": "cbab",
    }


def test_phasers_multi_atlas_and_nameless_frames(saved):
    pages = [{"image": f"{n}.png", "frames": [{"frame": samples.box(0, 0, 1, 1)}]} for n in "xy"]
    sheet = read_sheet(saved(json.dumps({"textures": pages})), "s.json")
    assert {name: frame.image for name, frame in sheet.frames.items()} == {
        "0": "x.png",
        "1": "y.png",
    }


def test_starling_sheet(saved):
    sheet = read_sheet(saved(samples.STARLING), "s.xml")
    expected = SheetFrame("set.png", (1, 2, 4, 3), (10, 20), (5, 6), True, (0.25, 1))
    assert sheet.frames["run_9"] == expected
    assert sheet.frames["run_10"].pivot == (0.5, 0.5)
    assert sheet.animations == {"run": ("run_9", "run_10")}


@pytest.mark.parametrize("text", [samples.FONT_TEXT, samples.FONT_XML], ids=["text", "xml"])
def test_bitmap_font(text, saved):
    glyphs = {34: Glyph(1, (1, 2, 3, 4), (-1, 5), 6.5), 32: Glyph(0, (0, 0, 0, 0), (0, 0), 4)}
    pages = {0: "f/my page.png", 1: "f/set.png"}
    expected = BitmapFont("Old Town", 16, 20, 15, pages, glyphs, {(34, 32): -2})
    assert read_bitmap_font(saved(text), "f/a.fnt") == expected


def test_cube_with_a_shaper(saved):
    table = read_lut(saved(samples.CUBE))
    assert table.curves.tolist() == [[0, 0, 0], [1, 0.5, 0.25]]
    assert (table.curves_domain, table.cube_domain) == (((-1,) * 3, (3,) * 3), ((0,) * 3, (1,) * 3))
    assert np.array_equal(table.cube, np.stack(np.indices((2, 2, 2))[::-1], axis=-1))


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_sheet, "{}", "no frames"),
        (read_sheet, samples.PACKED.replace('"c",', '"d",'), 'missing frame "d"'),
        (read_sheet, samples.STARLING.replace('"4"', '"wide"'), "width"),
        (read_sheet, "<map/>", "expected <TextureAtlas>"),
        (read_sheet, '<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas/>', "entities"),
        (read_bitmap_font, "BMF\2", "version 2"),
        (read_bitmap_font, samples.FONT_TEXT.replace("page=1", "page=7"), "page 7"),
        (read_lut, samples.CUBE.replace("1.0", "1,0"), "line 8: expected three numbers"),
        (read_lut, samples.CUBE[:-6], "10 rows, but it has 9"),
        (read_lut, samples.CUBE.replace("5e-1", "nan"), "not finite"),
        (read_lut, samples.CUBE.replace("-1 3", "3 3"), "domain"),
        (read_lut, "LUT_3D_SIZE 5000", "limit of 129"),
        (read_lut, "", "lacks LUT_3D_SIZE"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_fault_is_named(read, text, message, tmp_path):
    (tmp_path / "FILE").write_text(text)
    with pytest.raises(AssetError, match=f"FILE: .*{message}"):
        read(tmp_path / "FILE")


def test_tags_count_frames_by_number_when_keys_were_sorted(tmp_path):
    frames = {f"run {n}.ase": {"frame": samples.box(n, 0, 1, 1)} for n in range(12)}
    meta = {"frameTags": [{"name": "step", "from": 1, "to": 2}]}
    (tmp_path / "a.json").write_text(json.dumps({"frames": frames, "meta": meta}, sort_keys=True))
    assert read_sheet(tmp_path / "a.json").animations == {"step": ("run 1.ase", "run 2.ase")}
