"""The scales at which art is rasterised."""

import numpy as np
import pytest
from PIL import Image

from render.art.levels import Grain, gauge_of, levels_for, scale_of
from render.art.pictures import Bitmap
from render.draw import quad_batches
from render.geometry import Rect
from render.scene import EntityData, Sprite, Text
from render.view import View
from tests.render.scenes import scene

SCALES = np.geomspace(0.004, 40, 499)


def rasterised_at(grain, gauge, smooth_stage=True):
    levels = levels_for(np.outer(gauge, SCALES), np.full(len(SCALES), grain), smooth_stage, True)
    return np.array([scale_of(level >> 10) for level in levels.tolist()])


@pytest.mark.parametrize("smooth", [True, False])
def test_a_bitmap_is_halved_below_62_percent_and_pixel_art_below_31(smooth):
    halvings = np.maximum(0.3 - np.log2(SCALES), 0).astype(int)
    expected = 0.5 ** (halvings * (smooth | (halvings > 1)))
    gauge = gauge_of(Bitmap(np.zeros((1, 1, 4), np.uint8)))
    assert np.array_equal(rasterised_at(Grain.AS_STAGE, gauge, smooth), expected)


def test_vector_art_is_at_most_an_eighth_finer_than_it_is_drawn():
    finer = rasterised_at(Grain.VECTOR, (1.0, 1.0)) / SCALES
    assert finer.min() >= 1 and finer.max() <= 1.125


@pytest.mark.parametrize("size", [(1024, 1024), (1023, 777)])
@pytest.mark.parametrize("opaque", [True, False])
def test_a_large_bitmap_shrinks_as_in_one_piece(size, opaque):
    straight = np.random.default_rng(1).integers(0, 256, (*size[::-1], 4), np.uint8)
    straight[: None if opaque else 300, :, 3] = 255 * opaque
    small = -(-size[0] // 4), -(-size[1] // 4)
    expected = Image.fromarray(straight).convert("RGBa").resize(small, Image.Resampling.BOX)
    found = Bitmap(straight).pixels((small[0] / size[0], small[1] / size[1]), Rect(0, 0, *small))
    assert np.abs(found.astype(int) - np.asarray(expected)).max() <= 1


def test_a_hurried_zoom_rasterises_nothing_and_the_next_frame_is_exact(qapp, open_engine):
    label = EntityData("label", position=(32, 24), components={"text": Text("Hi", font_size=20)})
    engine = open_engine(scene(label), {})
    encoder, atlas = engine.renderer.encoder, engine.renderer.resources.atlas
    engine.capture()
    before, encoder.hurried = atlas.bytes, True
    for zoom in (1.2, 1.5, 1.9):
        engine.camera.zoom = zoom
        rough = engine.capture()
    assert atlas.bytes == before
    encoder.hurried = False
    exact = engine.capture()
    assert (
        np.abs(exact.astype(int) - engine.capture(view=View(engine.world, cache=False))).max() <= 1
    )
    assert 0 < np.abs(exact.astype(int) - rough).mean() < 12


def test_a_sprite_that_moves_and_fades_keeps_its_place_in_the_atlas(open_engine, monkeypatch):
    art = {"art": np.random.default_rng(0).integers(0, 256, (16, 16, 4), np.uint8)}
    sprite = EntityData("art", position=(20, 24), components={"sprite": Sprite("art")})
    engine, resolved, resolve = open_engine(scene(sprite), art), [], quad_batches.resolve
    monkeypatch.setattr(quad_batches, "resolve", lambda *a: resolved.append(a) or resolve(*a))
    for step in range(6):
        engine.entity("art").position = 20 + 3 * step, 24
        engine.entity("art").alpha = 1 - step / 10
        last = engine.capture()
    assert len(resolved) == 1
    fresh = open_engine(engine.world.to_scene(), art).capture()
    assert np.abs(last.astype(int) - fresh).max() <= 1
