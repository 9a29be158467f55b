import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import resources
from assets import AssetLibrary
from render.draw.pipes import glyph_masks
from render.draw.pipes import text as text_pipe
from render.scene import BitmapText, Text, TextRun
from render.scene.sources import BitmapFont, Glyph
from tests.render.draw.pipes.staging import (
    assert_close,
    extent,
    messages,
    on_black,
    speckled,
    staged,
)


def installed(family):
    found = subprocess.run(
        ["fc-list", f"{family}:weight=80:slant=0:width=100", "-f", "%{file}\n"],
        capture_output=True,
        text=True,
    )
    if not found.stdout:
        pytest.skip(f"needs the font {family}")
    return Path(found.stdout.splitlines()[0])


@pytest.fixture
def write(draw):
    def write(words, zoom=1, **fields):
        text = Text(words, **{"font": "DejaVu Sans", "anchor": (0, 0), **fields})
        return draw(staged((240, 120), (10, 10), text=text), size=(240 * zoom, 120 * zoom))

    installed("DejaVu Sans")
    return write


@pytest.mark.parametrize("zoom", [1, 4])
def test_letters_match_pillows_at_any_zoom(draw, zoom):
    file, words = installed("DejaVu Serif"), "<b>Hg&lt;"
    text = Text(words, font_file="font", font_size=30, anchor=(0, 0))
    picture = draw(
        staged((200, 50), text=text), {"font": file.read_bytes()}, size=(200 * zoom, 50 * zoom)
    )
    peer = Image.new("L", (3200, 800))
    ImageDraw.Draw(peer).text((0, 0), words, 255, ImageFont.truetype(file, 480))
    expected = np.asarray(peer.reduce(16 // zoom)).astype(float)
    assert np.abs(picture[..., 0] - expected).sum() < 0.2 * expected.sum()


def test_wrapping_and_alignment(write):
    left, center, right = (
        write("HHHH HHHH H", width=100, align=a) for a in ("left", "center", "right")
    )
    # In DejaVu Sans an H is 0.752 em wide, a space 0.318 and a line 1.164.
    assert extent(left)[3] == pytest.approx(10 + 24 * (1.164 + 0.928), abs=1.5)
    spare = 100 - 4 * 0.752 * 24
    for picture, share in ((center, 0.5), (right, 1)):
        assert extent(picture[:38])[0] - extent(left[:38])[0] == pytest.approx(spare * share, abs=1)


def test_an_outline_surrounds_the_letters_and_leaves_them_whole(write):
    plain, outlined = (
        write("H", font_size=60),
        write("H", font_size=60, outline=4, outline_color="#0000ff"),
    )
    assert np.subtract(extent(outlined), extent(plain)) == pytest.approx((-4, -4, 4, 4), abs=1)
    assert_close(outlined[..., :1], plain[..., :1], 2)


def test_runs_have_their_own_colour_and_size(write):
    picture = write("H", color="#ff0000", runs=(TextRun("H", "#00ff00", 48),))
    small, large = extent(picture[..., :1]), extent(picture[..., 1:2])
    assert small[3] == pytest.approx(large[3], abs=1) and small[2] < large[0]
    assert large[3] - large[1] == pytest.approx(0.729 * 48, abs=1.5)


def test_an_underline_lies_below_its_own_run(write):
    picture = write("H", color="#ff0000", runs=(TextRun("HH", "#00ff00", underline=True),))
    plain, (x0, y0, x1, y1) = extent(picture[..., :1]), extent(picture[..., 1:2])
    assert y0 == plain[1] and 1 <= y1 - plain[3] <= 4
    assert (x0, x1) == pytest.approx((10 + 0.752 * 24, 10 + 3 * 0.752 * 24), abs=1)


def test_hebrew_starts_on_the_right(write):
    picture = write("שלום ", color="#ff0000", runs=(TextRun("עולם", "#00ff00"),))
    assert extent(picture[..., 1:2])[2] < extent(picture[..., :1])[0]


def test_cjk_falls_back_to_a_font_that_has_it(write):
    installed("Noto Sans CJK JP")
    x0, y0, x1, y1 = extent(write("一", font_size=60))  # one stroke across, unlike a missing glyph
    assert x1 - x0 > 45 and y1 - y0 < 10


@pytest.mark.parametrize("outline", [0, 2])
def test_emoji_are_in_colour(write, outline):
    installed("Noto Color Emoji")
    red, _, blue = write("😀", font_size=48, outline=outline)[..., :3].reshape(-1, 3).T.astype(int)
    assert (red - blue > 150).sum() > 500


@pytest.mark.parametrize("size", [48, 200])
def test_emoji_take_the_alpha_of_their_colour(draw, size):
    installed("Noto Color Emoji")
    text = Text("😀", font_size=size, color="#ffffff40")
    alpha = draw(staged(at=(32, 32), text=text), transparent=True)[..., 3].max()
    assert 64 - 2 <= alpha <= 64  # Qt rounds an image's opacity down, twice


def test_missing_fonts_are_reported_and_the_text_still_shows(open_engine):
    for fields, warning in (({"font": "No Such Face"}, True), ({"font_file": "gone.ttf"}, False)):
        engine = open_engine(staged(at=(32, 32), text=Text("H", **fields)))
        assert engine.capture()[..., 0].max() == 255
        (problem,) = engine.problems()
        assert next(iter(fields.values())) in problem.message and problem.warning == warning


PAGES = {"one": speckled(16, 16, 1), "two": speckled(16, 16, 2)}
GLYPHS = {
    65: Glyph(0, (1, 2, 5, 7), (1, 2), 8),
    66: Glyph(1, (6, 3, 4, 6), (0, 3), 6),
    32: Glyph(0, (0, 0, 0, 0), (0, 0), 4),
}
FONT = {"font": BitmapFont("", 10, 12, 9, dict(enumerate(PAGES)), GLYPHS, {(65, 66): -2}), **PAGES}


def test_bitmap_text_kerns_wraps_and_aligns_across_pages(draw):
    text = BitmapText("font", "AB BA\nB", align="right", width=20, anchor=(0, 0))
    expected = np.zeros((64, 64, 4))
    for x, y in ((8 + 1, 2), (12 + 1, 14)):
        expected[y : y + 7, x : x + 5] = PAGES["one"][2:9, 1:6]
    for x, y in ((14, 3), (6, 15), (14, 27)):
        expected[y : y + 6, x : x + 4] = PAGES["two"][3:9, 6:10]
    assert_close(draw(staged(bitmapText=text), FONT), expected, 0)


def test_a_missing_glyph_is_a_warning(open_engine):
    assert messages(open_engine(staged(bitmapText=BitmapText("font", "AZ")), FONT)) == [
        'font has no glyph for "Z"'
    ]


def test_every_corpus_font_is_drawn_from_its_pages(open_engine, corpus):
    cases = [c for c in json.loads((corpus / "manifest.json").read_bytes()) if c["kind"] == "font"]
    assert len(cases) == 3
    for case in cases:
        library = AssetLibrary(corpus)
        font = library.bitmap_font(case["file"])
        engine = open_engine(staged((96, 96), (16, 16)), library)
        for code, glyph in list(font.glyphs.items())[::-1][:12]:
            page, (x, y, width, height), (left, top), *_ = glyph
            text = BitmapText(case["file"], chr(code), anchor=(0, 0))
            engine.world.set_component(engine.world.row("it"), "bitmapText", text)
            drawn = engine.capture()[16 + int(top) :, 16 + int(left) :][:height, :width]
            if width and height:
                assert_close(
                    drawn, on_black(library.image(font.pages[page])[y:, x:][:height, :width])
                )


def test_a_paragraph_takes_its_direction_from_its_first_letter(draw):
    def middle_of_the_mark(words):
        text = Text(words, (TextRun("!", "#ff0000"),), "DejaVu Sans", color="#0000ff")
        picture = draw(staged((200, 60), (100, 30), text=text), size=(200, 60))
        return np.nonzero(picture[..., 0] > 128)[1].mean()

    installed("DejaVu Sans")
    assert middle_of_the_mark("שלום עולם") < 100 < middle_of_the_mark("abc שלום")


def test_letters_that_no_font_has_are_named(open_engine):
    letter = "\U0001e7e0"
    if subprocess.run(["fc-list", f":charset={ord(letter):x}"], capture_output=True).stdout:
        pytest.skip("needs a letter that no font has")
    (message,) = messages(open_engine(staged(text=Text(f"é\u200d{letter}"))))
    assert f'"{letter}"' in message


@pytest.mark.parametrize("size", [24, 300])
def test_only_the_lines_in_view_are_outlined(write, monkeypatch, size):
    outlined = []
    for module, name in ((text_pipe, "outline_of"), (glyph_masks, "glyphs_of")):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda run, do=original: outlined.append(1) or do(run))
    style = {"font_size": size, "outline": 2, "outline_color": "#ff0000"}
    long = write("line\n" * 1000, **style)
    assert 0 < len(outlined) < 100
    assert_close(long, write("line\n" * 6, **style))


def test_the_outline_of_a_glyph_is_stroked_once_for_all_texts(write):
    glyph_masks._mask.cache_clear()
    for number in range(20):
        write(f"{number:08b}", outline=2)
    places_in_a_pixel = 4
    assert 2 <= glyph_masks._mask.cache_info().misses <= 2 * places_in_a_pixel


@pytest.mark.parametrize(
    "style",
    [
        {"outline": 1, "bold": True, "italic": True},
        {"outline": 6, "outline_color": "#ff000080"},
        {"font_size": 70, "outline": 3, "outline_color": "#ff0000", "color": "#0000ff40"},
    ],
)
def test_masks_look_as_qt_draws_the_curves(write, monkeypatch, style):
    masked = write("Aمرحبا", **style).astype(int)
    monkeypatch.setattr(glyph_masks, "_mask", glyph_masks._mask.__wrapped__)
    monkeypatch.setattr(glyph_masks, "_PHASES", 64)
    finely_placed = write("Aمرحبا", **style)
    monkeypatch.setattr(text_pipe, "LARGEST_MASK", 0)
    curves = write("Aمرحبا", **style)
    assert masked[..., :3].sum() == pytest.approx(curves[..., :3].sum(), rel=0.01)
    assert_close(finely_placed, curves, 255 // 16)


def test_the_bundled_font_is_its_file_and_not_the_default_of_old_scenes(draw):
    def picture(**font):
        file = (resources.ROOT / "fonts" / "OpenSans-Regular.ttf").read_bytes()
        scene = staged((200, 50), text=Text("Moon lake", font_size=30, anchor=(0, 0), **font))
        return draw(scene, {"font": file})

    system = picture(font="sans-serif")
    assert np.array_equal(picture(font="Open Sans"), picture(font_file="font"))
    assert np.array_equal(picture(), system)
