import itertools
import re

import numpy as np
import pytest

from assets import AssetLibrary
from render.scene import AssetError
from tests.assets.corpus_cases import for_each


@for_each("sheet")
def test_sheet(case, corpus):
    library, facts = AssetLibrary(corpus), case["facts"]
    sheet = library.sheet(case["file"])
    related = sum(facts.get("frames_in_related_packs", {}).values())
    assert len(sheet.frames) == facts["frames"] + related
    assert {name: list(sheet.frames[name].size) for name in facts["source_sizes"]} == (
        facts["source_sizes"]
    )
    frames = list(sheet.frames.values())[: facts["frames"]]
    assert sum(frame.rotated for frame in frames) == facts["rotated"]
    upright = [frame.region[:1:-1] if frame.rotated else frame.region[2:] for frame in frames]
    trimmed = [size != frame.size for size, frame in zip(upright, frames, strict=True)]
    assert sum(trimmed) == facts["trimmed"]
    for name, length in facts.get("animations", {}).items():
        assert len(sheet.animations[name]) == length
    for tag in facts.get("tags", ()):
        assert sheet.animations[tag["name"]] == tuple(sheet.frames)[tag["from"] : tag["to"] + 1]
    if "durations_ms" in facts:
        assert [frame.duration * 1000 for frame in frames] == facts["durations_ms"]
    if "image-path-wrong" in case["features"]:
        with pytest.raises(AssetError, match=re.escape(facts["image_as_written"])):
            library.image(frames[0].image)
    else:
        assert frames[0].image == facts["image"]
        assert list(library.image(frames[0].image).shape[1::-1]) == facts["image_size"]
    x, y, width, height = np.array([frame.region for frame in frames]).T
    assert (x + width).max() <= facts["image_size"][0]
    assert (y + height).max() <= facts["image_size"][1]


@for_each("font")
def test_bitmap_font(case, corpus):
    library = AssetLibrary(corpus)
    font = library.bitmap_font(case["file"])
    codes = re.findall(rb'char id="?(\d+)', (corpus / case["file"]).read_bytes())
    entries = len(font.glyphs) + len(codes) - len(set(codes))  # a character may be listed twice
    counts = {"pages": len(font.pages), "glyphs": entries, "kernings": len(font.kerning)}
    found = {name: getattr(font, name) for name in ("face", "size", "line_height", "base")} | counts
    assert found == {name: case["facts"][name] for name in found}
    for page in font.pages.values():
        assert library.image(page).any()


def looked_up(table, color):
    if table.curves is not None:
        length = len(table.curves)
        places = np.linspace(*table.curves_domain, length)
        color = [np.interp(color[i], places[:, i], table.curves[:, i]) for i in range(3)]
    if table.cube is None:
        return color
    low, high = np.array(table.cube_domain)
    at = ((color - low) / (high - low)).clip(0, 1) * (len(table.cube) - 1)
    return sum(
        table.cube[corner[::-1]] * (1 - abs(at - corner)).clip(0).prod()
        for corner in itertools.product(*({int(x), int(np.ceil(x))} for x in at))
    )


@for_each("lut")
def test_lut(case, corpus):
    table, facts = AssetLibrary(corpus).lut(case["file"]), case["facts"]
    sizes = [None if part is None else len(part) for part in (table.curves, table.cube)]
    assert sizes == [facts["size_1d"], facts["size_3d"]]
    for sample in facts["samples"]:
        assert list(looked_up(table, sample["in"])) == pytest.approx(sample["out"], abs=1e-5)
