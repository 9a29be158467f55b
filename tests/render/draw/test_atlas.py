import numpy as np
import pytest

from assets import AssetLibrary
from render.art.svg import SvgPicture
from render.pipeline import Window
from render.scene import Camera, EntityData, Sprite
from tests.render.scenes import WHITE, block, scene


def sprite(image, position=(0, 0), scale=1, **fields):
    components = {"sprite": Sprite(image, anchor=(0, 0), **fields)}
    return EntityData(
        f"{image}{position}", position=position, scale=(scale, scale), components=components
    )


def noise(width, height):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def test_art_at_its_own_size_is_exact(draw):
    assert np.array_equal(draw(scene(sprite("a")), {"a": noise(64, 48)}), noise(64, 48))


def test_nearest_sampling_keeps_square_pixels(draw):
    picture = draw(scene(sprite("a", scale=4), stage={"sampling": "nearest"}), {"a": noise(16, 12)})
    assert np.array_equal(picture, noise(16, 12).repeat(4, 0).repeat(4, 1))


@pytest.mark.parametrize("scale", [0.07, 0.3, 0.77, 1.3])
def test_a_part_of_an_image_takes_no_colour_from_its_neighbours(draw, scale):
    sheet = np.full((96, 96, 4), (255, 0, 0, 255), np.uint8)
    sheet[31:64, 31:64] = (0, 200, 0, 255)
    sheet[40, 40] = (0, 255, 0, 255)
    picture = draw(scene(sprite("a", (3.3, 2.6), scale, region=(31, 31, 33, 33))), {"a": sheet})
    assert picture[..., 1].any() and not picture[..., 0].any()


@pytest.mark.parametrize("zoom", [0.37, 0.5, 1.13, 2.9])
def test_abutting_sprites_leave_no_seam(draw, zoom):
    tiles = [
        block(x, y, 16, 16, "#808080", alpha=0.5)
        for x in range(-96, 160, 16)
        for y in range(-96, 160, 16)
    ]
    picture = draw(scene(*tiles), WHITE, camera=Camera((31.7, 22.2), zoom, 17))
    assert (picture[..., 0] == 64).all()


@pytest.mark.parametrize("scale", [0.55, 0.23, 0.06])
def test_fine_detail_drawn_small_is_calm(draw, scale):
    chequer = np.dstack(
        [np.indices((1024, 1280)).sum(0) % 2 * 255] * 3 + [np.full((1024, 1280), 255)]
    )
    picture = draw(scene(sprite("a", (-0.3, -0.4), scale)), {"a": chequer.astype(np.uint8)})
    assert np.abs(picture[..., 0].astype(int) - 128).max() <= 2


def test_an_image_wider_than_the_gpus_limit_draws(open_engine):
    engine = open_engine(scene(sprite("a")))
    width = engine.renderer.device.max_texture_size + 500
    engine.assets.put("a", noise(width, 48))
    for left in (0, 2020, width - 64):
        engine.view.window = Window(left, 0)
        assert np.array_equal(engine.capture(), noise(width, 48)[:, left : left + 64])


def test_an_output_past_the_gpus_limit_is_drawn_in_tiles(draw):
    assert np.array_equal(
        draw(scene(sprite("a"), size=(17000, 8)), {"a": noise(17000, 8)}), noise(17000, 8)
    )


def test_soft_white_art_has_no_dark_fringe(draw):
    art = np.zeros((8, 8, 4), np.uint8)
    art[2:6, 2:6] = 255
    picture = draw(scene(sprite("a", (1.5, 1.5), 4.3), background="#ffffff"), {"a": art})
    assert picture.min() >= 254


def test_missing_art_is_a_placeholder_until_it_comes(open_engine):
    engine = open_engine(scene(sprite("a")))
    assert engine.capture().any(axis=(0, 1))[0]
    [problem] = engine.renderer.problems(engine.world)
    assert "a: " in problem.message and not problem.warning
    engine.assets.put("a", noise(64, 48))
    assert np.array_equal(engine.capture(), noise(64, 48))
    assert engine.renderer.problems(engine.world) == []


def test_reloaded_art_gives_its_texture_back(open_engine):
    engine = open_engine(scene(sprite("a")))
    sizes = []
    for _ in range(9):
        engine.assets.put("a", noise(600, 600))
        engine.frame(0)
        sizes.append(engine.renderer.device.counts["textures"].bytes)
    assert sizes[8] == sizes[5]


@pytest.mark.parametrize("flip", [1, -1])
def test_many_round_sprites_match_bilinear_sampling(open_engine, flip):
    """Enough of them to be drawn as points; each is compared with its texture, turned in numpy."""
    y, x = np.mgrid[-1:1:16j, -1:1:16j]
    alpha = np.rint(np.clip(3 * (0.9 - np.hypot(x, y)), 0, 1) * (170 + 80 * x))
    engine = open_engine(
        scene(size=(240, 180)), {"a": np.dstack([alpha * 0 + 255] * 3 + [alpha]).astype(np.uint8)}
    )
    places = np.mgrid[-3.3:240:30, 4.6:180:30].reshape(2, -1).T
    turns = np.arange(len(places)) * 37.0
    engine.world.create(
        "layer",
        len(places),
        {"sprite": Sprite("a")},
        position=places,
        rotation=turns,
        scale=(1.4 * flip, 1.4),
    )
    expected, (rows, columns) = np.zeros((180, 240)), np.mgrid[:180, :240] + 0.5
    for (left, top), turn in zip(places, np.radians(turns), strict=True):
        local = ((columns - left) + 1j * (rows - top)) * np.exp(-1j * turn) / 1.4
        across, down = (
            np.clip(1 - np.abs(v[..., None] + 7.5 - np.arange(16)), 0, 1)
            for v in (local.real * flip, local.imag)
        )
        expected += np.einsum("yxr,rc,yxc->yx", down, alpha, across, optimize=True)
    assert np.abs(engine.capture()[..., 0] - expected).max() <= 2.5


@pytest.mark.parametrize("side", [1e4, 1e5, 1e8])
def test_a_quad_far_larger_than_the_view_fills_it(draw, side):
    assert (draw(scene(block(-side / 2, -side / 2, side, side)), WHITE) == 255).all()


def test_a_drawing_is_rasterised_little_past_the_view(open_engine, monkeypatch, tmp_path):
    drawn, part = [], SvgPicture._part
    monkeypatch.setattr(SvgPicture, "_part", lambda *at: drawn.append(at[2]) or part(*at))
    (tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10"><circle r="9"/></svg>'
    )
    open_engine(scene(sprite("a.svg", (-2010, -2010), 400)), AssetLibrary(tmp_path)).capture()
    assert 0 < max(max(rect.size) for rect in drawn) <= 2 * 256
