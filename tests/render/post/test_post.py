from dataclasses import replace as replace_view

import numpy as np
import pytest
from msgspec.structs import replace

from render.post import resolved
from render.scene import PRESETS, EntityData, LayerData, Light, Look, Post, Scene, Sprite, Stage
from render.view import View, Window
from tests.render.post import reference

WIDTH, HEIGHT = 96, 64


def art():
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    pixels = np.dstack([x * 2.5, y * 3.5, 200 - x * 2, np.full_like(x, 255)]).astype(np.uint8)
    pixels[20:30, 30:44, :3] = 255
    pixels[:6, 80:, :3] = (255, 240, 120)
    return {"art": pixels, "spark": np.full((6, 6, 4), 255, np.uint8)}


def scene(post, *more, size=(WIDTH, HEIGHT), layers=()):
    backdrop = EntityData(
        "art", position=(size[0] / 2, size[1] / 2), components={"sprite": Sprite("art", size=size)}
    )
    return Scene(
        stage=Stage(size), post=post, layers=(LayerData("a", entities=(backdrop, *more)), *layers)
    )


def spark(x, y):
    return EntityData("spark", position=(x, y), components={"sprite": Sprite("spark")})


def error(first, second):
    return np.abs(first[..., :3].astype(float) - second[..., :3]).max()


OPERATIONS = [
    Post(lens=1.1, center=(0.4, 0.6), lens_radius=0.3),
    Post(lens=0.5, center=(1.6, -0.4), lens_radius=1.5, glow=1.0),
    Post(chromatic=0.05),
    Post(glow=1.0),
    Post(glow=0.7, bloom_threshold=0.4, bloom_radius=2.5),
    Post(vignette=0.8),
    Post(scanline=0.6),
    Post(saturation=0.3),
    Post(contrast=1.4),
    Post(brightness=-0.2),
    Post(tint=(1.5, 0.5, 0.8), tint_amount=0.6),
    Post(posterize=5.0),
    Post(blood=0.7),
    Post(lens=0.6, chromatic=0.03, glow=0.8, contrast=1.2, saturation=1.3, blood=0.3),
    *(Post(preset, grain=0.0, posterize=0.0) for preset in PRESETS),
]


@pytest.mark.parametrize("post", OPERATIONS, ids=range(len(OPERATIONS)))
def test_operations_follow_their_formulas(draw, post):
    expected = reference.post(art()["art"][..., :3] / 255, resolved(post)) * 255
    # The bloom is kept at a quarter of the stage's size, and its formula at a half.
    assert error(draw(scene(post), art()), expected) <= (5 if resolved(post).glow else 3)


@pytest.mark.parametrize("size", [(95, 63), (12, 10)])
def test_bloom_of_odd_and_tiny_stages(draw, size):
    plain, post = draw(scene(Post(), size=size), art()), Post(glow=1.0, bloom_threshold=0.5)
    expected = reference.post(plain[..., :3] / 255, resolved(post)) * 255
    assert error(draw(scene(post, size=size), art()), expected) <= 3


@pytest.mark.parametrize("margin", [0, 30])
def test_a_frame_that_is_drawn_in_parts_follows_the_formula_to_its_rim(open_engine, margin):
    size, post = (384, 256), Post(chromatic=0.03, glow=0.8, vignette=0.3)
    plain = open_engine(scene(Post(), size=size), art()).capture()
    engine = open_engine(scene(post, spark(-8, 99), size=size), art())
    engine.renderer.encoder.saves_pixels = True
    engine.view.size = size[0] + 2 * margin, size[1] + 2 * margin
    engine.view.window = Window(-margin, -margin)
    drawn = engine.capture()
    expected = reference.post(plain[..., :3] / 255, resolved(post)) * 255
    assert error(drawn[margin : margin + size[1], margin : margin + size[0]], expected) <= 5
    assert engine.renderer.report(engine.view).draw_calls >= 5 + 4 * bool(margin)
    engine.renderer.encoder.saves_pixels = False
    assert error(engine.capture(view=replace_view(engine.view)), drawn) <= 3


def test_grain_is_even_grey_noise_that_changes_sixty_times_a_second(open_engine):
    engine = open_engine(Scene(stage=Stage((128, 128), "#808080"), post=Post(grain=0.5)))
    first, soon, later = (engine.capture(time).astype(float) for time in (0, 0.016, 1 / 60))
    assert (first == soon).all()
    assert (first[..., 0] == first[..., 2]).all()
    noise = (first[..., 0] - 128) / 127.5 + 0.5
    assert np.histogram(noise, 4, (-0.01, 1.01))[0] == pytest.approx([4096] * 4, rel=0.08)
    for other in (later[..., 0], np.roll(noise, 1, 0), np.roll(noise, 1, 1)):
        assert abs(np.corrcoef(noise.ravel(), other.ravel())[0, 1]) < 0.03


def test_grain_counts_stage_texels_at_any_size(draw):
    grainy = Scene(stage=Stage((32, 32), "#808080"), post=Post(grain=0.5))
    assert (draw(grainy, size=(64, 64)) == draw(grainy).repeat(2, 0).repeat(2, 1)).all()


def test_a_larger_output_looks_the_same(draw):
    dream = scene(Post("dream", grain=0.0))
    large = draw(dream, art(), size=(WIDTH * 3, HEIGHT * 3))
    shrunk = large.reshape(HEIGHT, 3, WIDTH, 3, 4).mean(axis=(1, 3))
    assert np.abs(shrunk - draw(dream, art())).mean() < 1.5


@pytest.mark.parametrize("by", [2, 4])
def test_a_smaller_output_glows_as_the_formula_does(draw, by):
    size, post = (4 * WIDTH, 4 * HEIGHT), Post(glow=1.0)
    plain = draw(scene(Post(), size=size), art())
    expected = reference.post(plain[..., :3] / 255, resolved(post)) * 255
    shrunk = expected.reshape(size[1] // by, by, size[0] // by, by, 3).mean(axis=(1, 3))
    small = draw(scene(post, size=size), art(), size=(size[0] // by, size[1] // by))
    assert np.abs(small[..., :3] - shrunk).mean() < 1


def test_a_pan_past_the_frame_soon_makes_no_more_textures(open_engine):
    engine = open_engine(scene(Post(glow=1.0, chromatic=0.02)), art())
    engine.view.size, made = (200, 150), []
    for step in range(24):
        engine.view.window = Window((step - 40) / 0.7, -30 / 0.7, 0.7)
        engine.frame()
        made.append(engine.renderer.device.counts["textures"].created)
    assert made[4] == made[-1]  # by then each cache has moved once


def test_the_frame_looks_the_same_in_a_wider_window(draw):
    horror = scene(Post("horror", lens=0.4, glow=1.0), spark(-4, 30))
    wide = draw(horror, art(), size=(WIDTH + 40, HEIGHT + 20), window=Window(-20, -10))
    assert error(wide[10:-10, 20:-20], draw(horror, art())) <= 2


def test_outside_the_frame_the_position_is_that_of_the_edge(draw):
    grey = Scene(stage=Stage((100, 100), "#808080"), post=Post(vignette=1.0))
    wide = draw(grey, size=(200, 200), window=Window(-50, -50))
    corner = 128 * (1 - reference.smoothstep(0.35, 0.9, np.hypot(0.5, 0.5)))
    assert wide[[0, 40], [0, 30], 0] == pytest.approx(corner, abs=1)


def test_post_joins_the_last_pass_and_bloom_costs_two_more(open_engine):
    def draws(post):
        engine = open_engine(scene(post), art())
        engine.capture()
        return engine.renderer.report(engine.view).draw_calls

    neutral = draws(Post())
    assert draws(Post(vignette=5e-5, tint_amount=1.0, bloom_radius=3.0)) == neutral
    assert draws(Post("noir", glow=0.0)) == neutral
    assert draws(Post("noir")) == neutral + 2


def test_a_slider_redraws_one_pass(open_engine):
    engine = open_engine(scene(Post("dream")), art())
    engine.capture()
    settings = engine.world.authored_settings
    engine.world.set_settings(replace(settings, post=Post("dream", contrast=1.5)))
    engine.capture()
    assert engine.renderer.report(engine.view).draw_calls == 1


def test_screen_layers_are_not_graded(draw):
    hud = LayerData("hud", space="screen", entities=(spark(3, 3),))
    assert (draw(scene(Post("bloodmoon"), layers=(hud,)), art())[:6, :6] == 255).all()


def test_a_transparent_export_keeps_its_alpha(draw):
    half = replace(spark(8, 8), alpha=0.5)
    layers = (LayerData("a", entities=(half,)),)
    dimmed = Scene(stage=Stage((16, 16)), post=Post(brightness=-0.4), layers=layers)
    picture = draw(dimmed, art(), transparent=True)
    assert picture[8, 8] == pytest.approx([153, 153, 153, 128], abs=2)
    assert not picture[0, 0].any()


@pytest.mark.parametrize("post", [Post("bloodmoon", glow=2.0), Post("dream", lens=0.7)])
def test_cached_equals_live_through_edits_pans_and_zooms(open_engine, post):
    engine = open_engine(scene(post, spark(10, 10)), art())
    world, random = engine.world, np.random.default_rng(3)
    view = View(world, size=(70, 50), window=Window())
    for step in range(24):
        world.set_authored(world.row("spark"), "position", random.uniform(-10, 90, 2))
        if step % 2:
            x, y = np.add(view.window[:2], random.integers(-9, 10, 2))
            view.window = Window(x, y, (1, 2.5, 0.4)[step // 8])
        live = replace_view(view, cache=False)
        assert error(engine.capture(step / 7, view), engine.capture(step / 7, live)) <= 3


def test_tiles_join_up(draw):
    dream = scene(Post("dream", lens=0.5))
    tiles = [[draw(dream, art(), tile=(x, y, 48, 32)) for x in (0, 48)] for y in (0, 32)]
    assert error(np.vstack([np.hstack(row) for row in tiles]), draw(dream, art())) <= 2


def test_a_view_may_have_a_look_of_its_own(open_engine, draw):
    engine = open_engine(scene(Post()), art())
    noir = View(engine.world, look=Look("preview", post=Post("noir")))
    assert (engine.capture(view=noir) == draw(scene(Post("noir")), art())).all()
    assert (engine.capture() == art()["art"]).all()


@pytest.mark.parametrize("far", [Light(kind="sun"), Light(radius=1e6)])
def test_many_small_changes_beside_a_vast_one(open_engine, far):
    sun = EntityData("far", components={"light": far})
    engine = open_engine(scene(Post(vignette=0.5), sun), art())
    engine.renderer.encoder.saves_pixels = True
    places = np.random.default_rng(0).uniform(0, 64, (80, 2))
    lamps = engine.world.create("a", 80, {"light": Light(radius=3.0)}, position=places)
    engine.frame()
    engine.world.set_authored(lamps, "position", places + 1)
    engine.entity("far").set(replace(far, intensity=0.3))
    assert error(engine.capture(), engine.capture(view=View(engine.world, cache=False))) <= 1
