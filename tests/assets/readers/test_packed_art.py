"""Sheets, animated images and bitmap fonts, from the file to the picture."""

import json

import numpy as np
import pytest
from PIL import Image

from assets import AssetLibrary, limits
from assets.readers import read_bitmap_font, read_frames, read_sheet
from render.scene import AssetError, BitmapText, Flipbook, Sprite
from render.scene.sources import BitmapFont, Glyph, SheetFrame
from tests.assets.readers import art_samples
from tests.assets.readers.art_samples import COLORS, animation, aseprite_sheet
from tests.assets.samples import box
from tests.render.draw.pipes.staging import assert_close, speckled, staged

CORNER = (0, 0)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def show(draw, tmp_path):
    return lambda size, **components: draw(staged(size, **components), AssetLibrary(tmp_path))


def test_a_cropped_frame_forgets_where_it_stood(write):
    frame = {"frame": box(0, 0, 14, 22), "trimmed": False, "spriteSourceSize": box(9, 12, 14, 22)}
    sheet = read_sheet(write("a.json", json.dumps({"frames": {"a": frame}})))
    assert (sheet.frames["a"].offset, sheet.frames["a"].size) == ((0, 0), (14, 22))


@pytest.mark.parametrize("rotated", [False, True])
def test_a_polygon_takes_nothing_from_its_neighbour(rotated, write, show):
    write("a.png", page := speckled(12, 12))
    mesh = {"verticesUV": [[2, 3], [10, 3], [2, 7]], "triangles": [[0, 1, 2]], "rotated": rotated}
    frame = {"frame": box(2, 3, 4, 8) if rotated else box(2, 3, 8, 4), **mesh}
    write("a.json", json.dumps({"frames": {"a": frame}}))
    y, x = np.mgrid[:4, :8] + 0.5
    expected = np.rot90(page[3:7, 2:10] * (x / 8 + y / 4 < 1)[..., None], rotated)
    assert_close(show(expected.shape[1::-1], sprite=Sprite("a.json", anchor=CORNER)), expected, 0)


def test_tags_and_slices_count_the_documents_frames(write):
    sheet = read_sheet(write("a.json", art_samples.TAGGED))
    places = {
        tag: [sheet.frames[name].region[::2] for name in names]
        for tag, names in sheet.animations.items()
    }
    assert places["blink"] == [(0, 8), (0, 0), (2, 8)]
    assert places["walk"] == [(3, 8), (4, 8)]
    assert [x for x, _ in places["nod"]] == [2, 3, 4, 3, 2]
    assert sheet.plays == {"walk": 2, "nod": 1}
    pivots = [frame.pivot for frame in sheet.frames.values()]
    assert pivots == [None, None, (0.25, 0.5), (0.25, 0.5), (1, 1)]


@pytest.mark.parametrize(
    ("name", "numbers", "expected"),
    [
        ("hero {}.aseprite", [1, 2, 3], [1, 2]),  # the first frame was empty
        ("hero_{:03}", [1, 2, 3], [2, 3]),  # they count from 1
        ("hero2 (Arm) {}.ase", [0, 2, 3], [0, 2]),
    ],
)
def test_frame_numbers_in_names(name, numbers, expected, write):
    text = aseprite_sheet(numbers, name, frameTags=[{"name": "t", "from": 1, "to": 2}])
    sheet = read_sheet(write("a.json", text))
    assert [sheet.frames[frame].region[0] for frame in sheet.animations["t"]] == expected


def test_libgdx_atlas(write):
    sheet = read_sheet(write("a.atlas", art_samples.ATLAS), "art/a.atlas")
    new = {"image": "art/new page.png", "premultiplied": True}
    assert sheet.frames == {
        "run_10": SheetFrame("art/old.png", (1, 2, 4, 3), (10, 20), (5, 10), 3),
        "run_9": SheetFrame(region=(7, 8, 3, 4), size=(4, 6), offset=(1, 2), **new),
        "rock": SheetFrame(region=(0, 0, 5, 6), size=(5, 6), rotated=2, **new),
    }
    assert sheet.animations == {"run": ("run_9", "run_10")}


def test_a_libgdx_frame_is_turned_back_and_premultiplied_once(write, show):
    art = speckled(6, 4) // 2
    art[..., 3] = 128
    write("a.png", np.asarray(Image.fromarray(art).rotate(90, expand=True)))
    write("a.atlas", "a.png\npma: true\nrock\nbounds: 0, 0, 6, 4\nrotate: 90\n")
    assert_close(show((6, 4), sprite=Sprite("a.atlas", anchor=CORNER)), art)


@pytest.mark.parametrize("kind", ["GIF", "WEBP", "PNG"])
def test_an_animated_image_plays_with_its_own_timing(kind, write, open_engine):
    def shown(data, **fields):
        file = write(f"a.{kind.lower()}", data)
        scene = staged((2, 2), sprite=Sprite(file.name, **fields))
        engine = open_engine(scene, AssetLibrary(file.parent))
        times = 0.05, 0.15, 0.35, 0.45, 0.65, 1.25
        return [COLORS.index(tuple(engine.capture(time)[0, 0, :3])) for time in times]

    twice = animation(kind, loop=1 if kind == "GIF" else 2)
    assert shown(animation(kind), flipbook=Flipbook()) == [0, 1, 1, 2, 0, 0]
    assert shown(twice, flipbook=Flipbook()) == [0, 1, 1, 2, 0, 2]
    assert shown(twice, flipbook=Flipbook(loop="repeat")) == [0, 1, 1, 2, 0, 0]
    assert shown(twice) == [0] * 6
    assert shown(twice, frame="2") == [2] * 6


def test_a_poster_is_no_frame_and_no_delay_is_a_tenth(write):
    data = animation("PNG", default_image=True, duration=[0, 50])
    frames = read_frames(write("a.png", data)).frames.values()
    found = [(tuple(frame.pixels[0, 0, :3]), frame.duration) for frame in frames]
    assert found == [(COLORS[1], 0.1), (COLORS[2], 0.05)]


def test_too_large_an_animation_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "ANIMATION_PIXELS", 47)
    with pytest.raises(AssetError, match=r"a\.gif: 48 pixels over all frames"):
        read_frames(write("a.gif", animation("GIF")))


def test_binary_bitmap_font(write):
    glyphs, pages = {34: Glyph(1, (1, 2, 3, 4), (-1, 5), 6)}, {0: "p0.png", 1: "p1.png"}
    expected = BitmapFont("Old Town", 16, 20, 15, pages, glyphs, {(34, 34): -2})
    assert read_bitmap_font(write("a.fnt", art_samples.BINARY_FONT), "a.fnt") == expected
    with pytest.raises(AssetError, match="cut short"):
        read_bitmap_font(write("a.fnt", art_samples.BINARY_FONT[:-1]))


COVERAGE = np.uint8([[0, 64, 192, 255]])
WHITE_ON_BLUE = [[0, 0, 255], [64, 64, 255], [192, 192, 255], [255, 255, 255]]
OUTLINED = [[0, 0, 255], [0, 0, 127], [129, 129, 129], [255, 255, 255]]


@pytest.mark.parametrize(
    ("channel", "common", "chnl", "expected"),
    [
        (None, "", 15, WHITE_ON_BLUE),
        (None, "alphaChnl=2", 15, OUTLINED),
        (0, "packed=1", 4, WHITE_ON_BLUE),
        (2, "packed=1", 1, WHITE_ON_BLUE),
        (3, "packed=1 alphaChnl=2", 8, OUTLINED),
        (1, "alphaChnl=3 redChnl=4 greenChnl=0", 15, WHITE_ON_BLUE),
    ],
)
def test_a_glyph_is_taken_from_its_channel(channel, common, chnl, expected, write, draw, tmp_path):
    page = COVERAGE
    if channel is not None:
        page = np.full((1, 4, 4), (9, 99, 199, 0), np.uint8)
        page[..., channel] = COVERAGE
    write("a.png", page)
    write("blue.png", np.full((1, 4, 3), (0, 0, 255), np.uint8))
    glyph = f"char id=65 width=4 height=1 xadvance=4 chnl={chnl}"
    write("a.fnt", f"common lineHeight=1 {common}\npage id=0 file=a.png\n{glyph}")
    text, back = BitmapText("a.fnt", "A", anchor=CORNER), Sprite("blue.png", anchor=CORNER)
    picture = draw(staged((4, 1), sprite=back, bitmapText=text), AssetLibrary(tmp_path))
    assert_close(picture, np.array([expected]))
