import json

import numpy as np
import pytest
from PIL import Image

from assets import AssetLibrary
from render.pipeline import Window
from render.scene import Flipbook, Grid, Mesh, Sprite
from render.scene.sources import Sheet, SheetFrame
from tests.render.draw.pipes.staging import (
    assert_cached_equals_live,
    assert_close,
    messages,
    on_black,
    speckled,
    staged,
)
from tests.render.scenes import ROUNDING

ART = speckled(12, 8)
CORNER = (0, 0)


def test_a_trimmed_and_rotated_frame_stands_upright_on_its_pivot(draw):
    page = np.zeros((20, 20, 4), np.uint8)
    page[3:15, 2:10] = Image.fromarray(ART).rotate(-90, expand=True)
    frame = SheetFrame("page", (2, 3, 8, 12), (20, 16), (5, 6), rotated=True, pivot=(0.25, 1))
    assets = {"page": page, "a.json": Sheet({"f": frame})}
    expected = np.zeros((64, 64, 4))
    expected[20:28, 30:42] = ART
    assert_close(draw(staged(at=(30, 30), sprite=Sprite("a.json", "f")), assets), expected, 0)


def test_a_magnified_grid_cell_takes_nothing_from_its_neighbours(draw):
    page = np.full((11, 16, 4), (255, 0, 0, 255), np.uint8)
    page[6:10, 6:10] = 0, 255, 0, 255
    sprite = Sprite("page", "4", CORNER, (64, 64), grid=Grid((4, 4), margin=1, spacing=1))
    assert (draw(staged(sprite=sprite), {"page": page}) == (0, 255, 0, 255)).all()


@pytest.mark.parametrize(
    ("book", "expected"),
    [
        (Flipbook(fps=10), [0, 1, 2, 3, 0, 1, 2]),
        (Flipbook(fps=10, loop="pingpong"), [0, 1, 2, 3, 2, 1, 0]),
        (Flipbook(frames=("3", "1"), durations=(0.2, 0.1), loop="once"), [3, 3, 1, 1, 1, 1, 1]),
        (Flipbook("walk"), [1, 1, 2, 2, 2, 1, 1]),
    ],
)
def test_flipbooks(open_engine, book, expected):
    strip = speckled(4, 1)
    frames = {
        str(n): SheetFrame("strip", (n, 0, 1, 1), (1, 1), duration=(n + 1) / 10) for n in range(4)
    }
    assets = {"strip": strip, "a.json": Sheet(frames, {"walk": ("1", "2")})}
    sprite = Sprite("a.json", anchor=CORNER, flipbook=book)
    engine = open_engine(staged((2, 2), sprite=sprite), assets)
    shown = [engine.capture(step / 10)[0, 0].tolist() for step in range(7)]
    assert shown == strip[0, expected].tolist()


def test_nine_slice_keeps_its_borders(draw):
    sprite = Sprite("art", anchor=CORNER, size=(40, 23), fill="nineSlice", slices=(2, 1, 3, 2))
    expected = ART.repeat([1] * 2 + [5] * 7 + [1] * 3, 1).repeat([1] + [4] * 5 + [1] * 2, 0)
    assert_close(
        draw(staged((40, 23), sampling="nearest", sprite=sprite), {"art": ART}), expected, 0
    )


def test_nine_slice_borders_shrink_when_they_do_not_fit(draw):
    sprite = Sprite("art", anchor=CORNER, size=(4, 4), fill="nineSlice", slices=(99, 99, 99, 99))
    picture = draw(staged((8, 8), sprite=sprite), {"art": ART})
    assert picture[..., :3].any(axis=2).tolist() == (np.indices((8, 8)).max(axis=0) < 4).tolist()


def test_repeat_fill_ends_in_a_part_of_the_image(draw):
    sprite = Sprite("art", anchor=CORNER, size=(290, 141), fill="repeat")
    expected = np.zeros((150, 300, 4))
    expected[:141, :290] = np.tile(ART, (18, 25, 1))[:141, :290]
    assert_close(draw(staged((300, 150), sprite=sprite), {"art": ART}), expected, 0)


@pytest.mark.parametrize("zoom", [1e-4, 0.37, 1.7])
def test_a_huge_repeat_has_no_seams_and_few_quads(open_engine, zoom):
    sprite = Sprite("white", size=(1e7, 1e7), fill="repeat")
    engine = open_engine(
        staged((200, 200), sprite=sprite), {"white": np.full((1, 1, 4), 255, np.uint8)}
    )
    engine.view.window = Window(0.3, 0.3, zoom)
    assert (engine.capture() == 255).all()


@pytest.mark.parametrize(
    ("sprite", "message"),
    [
        (Sprite("a.json", "wlak"), 'a.json: it has no frame "wlak"; did you mean "walk"?'),
        (Sprite("a.json", flipbook=Flipbook("run")), 'a.json: it has no animation "run"'),
        (Sprite("art", "6", grid=Grid((4, 4))), 'art: its grid has the frames 0 to 5, not "6"'),
        (Sprite("art", "walk"), 'art: an image has no frame "walk"; give the sprite a grid'),
    ],
)
def test_wrong_frames_are_named(open_engine, sprite, message):
    assets = {"art": ART, "a.json": Sheet({"walk": SheetFrame("art", (0, 0, 4, 4), (4, 4))})}
    assert messages(open_engine(staged(sprite=sprite), assets)) == [message]


def test_twenty_thousand_sprites_over_two_hundred_images_are_one_draw(open_engine):
    images = {f"{n}.png": speckled(8 + n % 25, 8 + n % 17, n) for n in range(200)}
    engine = open_engine(staged((256, 256)), images)
    sprites = np.array([Sprite(path) for path in images] * 100)
    places = np.random.default_rng(0).uniform(0, 256, (20_000, 2))
    engine.world.create("layer", 20_000, {"sprite": sprites}, position=places, scale=0.2)
    engine.view.cache = False
    engine.frame()
    assert engine.renderer.report(engine.view).draw_calls == 1 + ROUNDING


def test_every_corpus_sheet_is_drawn_as_pillow_cuts_it(open_engine, corpus):
    cases = [c for c in json.loads((corpus / "manifest.json").read_bytes()) if c["kind"] == "sheet"]
    assert len(cases) == 8
    for case in cases:
        library, facts = AssetLibrary(corpus), case["facts"]
        engine = open_engine(staged((400, 400), sprite=Sprite(case["file"])), library)
        if failures := messages(engine):
            assert facts["image_as_written"] in failures[0]
            continue
        page = Image.open(corpus / facts["image"]).convert("RGBA")
        for name, size in list(facts["source_sizes"].items())[:8]:
            frame = library.sheet(case["file"]).frames[name]
            x, y, width, height = frame.region
            part = page.crop((x, y, x + width, y + height)).rotate(90 * frame.rotated, expand=True)
            whole = Image.new("RGBA", (400, 400))
            whole.paste(part, tuple(map(int, frame.offset)))
            row = engine.world.row("it")
            engine.world.set_component(row, "sprite", Sprite(case["file"], name, CORNER))
            assert_close(engine.capture(), on_black(np.asarray(whole)))
            assert engine.renderer.local_bounds(engine.world, row).size == tuple(size)


def test_a_mesh_blends_its_vertex_colours(draw):
    mesh = Mesh(((0, 0), (64, 0), (0, 64)), colors=("#ff0000", "#00ff00", "#0000ff"))
    v, u = (np.mgrid[:64, :64] + 0.5) / 64
    expected = np.dstack([1 - u - v, u, v]) * 255
    picture = draw(staged(mesh=mesh))
    assert_close(picture[u + v < 0.99], expected[u + v < 0.99])
    assert not picture[u + v > 1.01, :3].any()


def test_a_mesh_maps_its_image_by_uvs_and_indices(open_engine):
    mirrored = ((1, 0), (0, 0), (0, 1), (1, 1))
    mesh = Mesh(((0, 0), (12, 0), (12, 8), (0, 8)), (0, 1, 2, 0, 2, 3), mirrored, image="art")
    engine = open_engine(staged((12, 8), mesh=mesh), {"art": ART})
    assert_close(engine.capture(), ART[:, ::-1])
    assert_cached_equals_live(engine, 0)
