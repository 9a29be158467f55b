"""Water, light shafts, curves and levels against their formulas, and the edges of a backdrop."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from render.filters.warps import Mirror
from render.geometry import Affine, Rect
from render.pipeline import View, Window
from render.scene import (
    Ambient,
    Bloom,
    Blur,
    Camera,
    Curves,
    Displacement,
    EntityData,
    Levels,
    Light,
    LightShafts,
    Occluder,
    Pixelate,
    Water,
)
from render.scene.splines import spline_at
from tests.render.filters.bench import SIZE, premultiplied, set_filters, staged, worst
from tests.render.scenes import WHITE, block, scene

PLACES = ["entity", "layer", "scene"]
LUMA = 0.2126, 0.7152, 0.0722


def sampled(picture, x, y):
    """Linearly, at pixel positions; clear outside."""
    padded = np.pad(picture, ((1, 2), (1, 2), (0, 0)))
    x, y = (x + 0.5).clip(0, picture.shape[1] + 1), (y + 0.5).clip(0, picture.shape[0] + 1)
    left, top, across, down = x.astype(int), y.astype(int), x[..., None] % 1, y[..., None] % 1
    rows = [padded[r, left] * (1 - across) + padded[r, left + 1] * across for r in (top, top + 1)]
    return rows[0] * (1 - down) + rows[1] * down


def centres(picture):
    return np.indices(picture.shape[:2])[::-1] + 0.5


def look_from(engine, x, y, **fields):
    engine.world.set_settings(
        replace(engine.world.authored_settings, camera=Camera((x, y), **fields))
    )


@pytest.mark.parametrize("on", PLACES)
@pytest.mark.parametrize("zoom", [1, 2])
def test_still_water_mirrors_tints_and_fades(filtered, on, zoom):
    water = Water(56, 0.8, "#80ffc0", fade=60, ripple=0)
    before, after = filtered([water], zoom, on=on)
    x, y = centres(before)
    depth = (y / zoom - 56)[..., None]
    mirrored = sampled(before, x, 2 * 56 * zoom - y) * (128 / 255, 1, 192 / 255, 1)
    share = 0.8 * (depth > 0) * (1 - depth / 60)
    assert worst(after, before + (mirrored - before) * share) <= 1.5
    assert after[75 * zoom].any()


@pytest.mark.parametrize("on", PLACES)
def test_ripples_follow_their_formula_and_come_round(filtered, engine, on):
    before, _ = filtered([Water(64, ripple=5, wavelength=20, speed=2)], on=on)
    x, y = centres(before)
    depth, phase = np.maximum(y - 64, 0), 2 * 0.7
    row, across = 40 * math.pi * np.sqrt(depth) / 20, x / 20
    swell = np.sin(0.23 * across + 0.37 * row + phase)
    first = np.sin(row + 1.9 * swell - 2 * phase)
    second = np.sin(1.618 * row - 0.31 * across - 1.3 * swell - 3 * phase)
    far = 5 * depth / (depth + 24)
    right = far * (first * (0.45 + 0.25 * swell) + 0.3 * second)
    up = np.maximum(depth - far * (0.8 * second + 0.2 * first), 0.5)
    expected = np.where(depth[..., None] > 0, sampled(before, x + right, 64 - up), before)
    for time in (0.7, 0.7 + math.pi):
        assert worst(premultiplied(engine, time=time), expected) <= 3


@pytest.mark.parametrize("on", PLACES)
@pytest.mark.parametrize("level", [100, 400, 50_000])
def test_water_stays_with_the_world_and_mirrors_what_is_out_of_view(filtered, engine, on, level):
    _, before = filtered([Blur((2, 2))], on=on)
    set_filters(engine.world, [Blur((2, 2)), Water(level, ripple=0)], on)
    view = View(engine.world, SIZE, transparent=True)
    premultiplied(engine, view=view)
    look_from(engine, 60 + 7, 2 * level - 48)
    assert worst(premultiplied(engine, view=view), np.roll(before[::-1], -7, axis=1)) <= 4
    engine.world.set_evaluated(np.array([engine.world.row("art")]), "position", (47, 32))
    assert worst(premultiplied(engine, view=view), before[::-1]) <= 4


def test_water_turns_with_the_camera_and_shows_in_a_window(filtered, engine):
    _, upright = filtered([Water(60, ripple=3)], on="scene")
    window = View(engine.world, (50, 20), window=Window(35, 70), transparent=True)
    assert worst(premultiplied(engine, view=window), upright[70:90, 35:85]) <= 1
    look_from(engine, 60, 48, rotation=180)
    assert worst(premultiplied(engine), upright[::-1, ::-1]) <= 2


def test_still_water_asks_for_no_frames_and_a_fifth_is_refused(filtered, engine):
    filtered([Water(ripple=0), LightShafts(streaks=0)])
    assert not engine.renderer.timed(engine.view)
    set_filters(engine.world, [Water()] * 5)
    assert engine.renderer.timed(engine.view)
    assert "at most 4 waters" in engine.renderer.problems(engine.world)[0].message


@pytest.mark.parametrize("on", PLACES)
def test_shafts_are_the_mean_brightness_on_the_way_to_their_origin(filtered, engine, on):
    step = LightShafts((50, 40), "", 70, 0.4, 2.0, "#ffc080", streaks=0.5, speed=1)
    before, _ = filtered([step], 4, on=on)
    luma = before[..., :3] @ LUMA / np.maximum(before[..., 3], 1e-6)
    bright = before * (np.maximum(luma - 0.4, 0) / 0.6)[..., None]
    x, y = (axis[::3, ::3] for axis in centres(before))
    right, down, plain = x - 200, y - 160, before[::3, ::3]
    shares = np.linspace(1 / 16, 1, 150)
    mean = sum(sampled(bright, 200 + right * t, 160 + down * t) for t in shares) / len(shares)

    def smooth(t):
        return t.clip(0, 1) ** 2 * (3 - 2 * t.clip(0, 1))

    far, angle = np.hypot(right, down) / 280, np.arctan2(down, right)
    bend = np.sin(5 * angle + 1)
    beams = 0.45 * np.sin(13 * angle + 1.5 * bend) + 0.35 * np.sin(29 * angle - 1 + bend)
    beams += 0.2 * np.sin(59 * angle + 2)
    power = (1 - smooth(far)) * (1 + 0.5 * smooth((far - 0.02) / 0.18) * beams)
    light = 1 - np.exp(-2 * mean[..., :3] * (1, 192 / 255, 128 / 255) * power[..., None])
    light = np.dstack([light, light.max(axis=2)])
    expected = plain + light * (1 - plain) * (1 - (plain[..., :3] @ LUMA) ** 2)[..., None]
    after = premultiplied(engine, 4, time=1 + math.tau)[::3, ::3]
    assert worst(expected, plain) > 100
    assert np.abs(after - expected).mean() * 255 < 0.6 and worst(after, expected) < 25


def test_shafts_follow_an_entity_through_its_layers_parallax(show):
    def picture(step):
        made = scene(block(50, 30, 12, 12, id="sun"), size=SIZE, parallax=(0.5, 0.5))
        engine = show(replace(made, filters=(step,), camera=Camera((80, 48))), WHITE)
        return premultiplied(engine)

    # The camera is 20 px right of home, so the layer lies 10 px right of the world.
    placed = picture(LightShafts((60, 30), radius=60))
    assert worst(picture(LightShafts((0, 0), "sun", radius=60)), placed) == 0
    assert worst(picture(LightShafts((60, 30), "gone", radius=60)), placed) == 0
    assert worst(picture(LightShafts((50, 30), radius=60)), placed) > 20


def test_a_spline_meets_its_points_without_overshoot_or_kinks():
    points = (0.1, 0.2), (0.3, 0.9), (0.4, 0.95), (0.9, 0.1)
    assert spline_at(points[::-1], [0, 0.1, 0.3, 0.4, 0.9, 1]) == pytest.approx(
        [0.2, 0.2, 0.9, 0.95, 0.1, 0.1]
    )
    values = spline_at(points, np.linspace(0.1, 0.9, 8001))
    assert (np.diff(values[:3000]) > 0).all() and (np.diff(values[3000:]) < 0).all()
    assert np.abs(np.diff(values, 2)).max() < 1e-6
    # Hermite's cubic with tangents 2 and 0 is at 0.5 + 0.5 · (2 − 0) / 8 in its middle.
    assert spline_at(((0, 0), (0.5, 1), (1, 0)), [0.25]) == pytest.approx([0.625])
    assert spline_at(((0.5, 0), (0.5, 1)), [0.4, 0.6]) == pytest.approx([0, 1])
    assert spline_at(((0.5, 0.3),), [0, 1]) == pytest.approx([0.3, 0.3])


def regraded(before, formula):
    alpha = before[..., 3:]
    return np.dstack([formula(before[..., :3] / np.maximum(alpha, 1e-6)) * alpha, alpha])


def test_curves_run_each_channel_and_then_all(filtered):
    step = Curves(((0, 0.2), (1, 1)), red=((0, 1), (1, 0)), blue=((0, 0), (0.5, 1)), amount=0.9)
    before, after = filtered([step], translucent=True)

    def formula(color):
        own = np.dstack([1 - color[..., 0], color[..., 1], np.minimum(2 * color[..., 2], 1)])
        return 0.1 * color + 0.9 * (0.2 + 0.8 * own)

    assert worst(after, regraded(before, formula)) <= 2


def test_levels(filtered):
    before, after = filtered([Levels(0.1, 0.8, 0.7, 0.05, 0.9)], translucent=True)
    expected = regraded(before, lambda c: 0.05 + 0.85 * ((c - 0.1) / 0.7).clip(0, 1) ** (1 / 0.7))
    assert worst(after, expected) <= 2


@pytest.mark.parametrize("on", PLACES)
@pytest.mark.parametrize(
    "step",
    [Bloom(0.1, 0.5, 12), Displacement("white", (9, -7)), Pixelate((14, 14)), Water(50, ripple=9)],
    ids=lambda step: type(step).__name__,
)
def test_a_backdrop_of_one_colour_stays_even_up_to_the_stages_edge(show, on, step):
    engine = show(scene(block(0, 0, *SIZE, "#808080", id="art"), size=SIZE), WHITE)
    set_filters(engine.world, [step], on)
    picture = premultiplied(engine)
    assert worst(picture, picture[40, 60]) <= 1


def test_an_entitys_reflection_counts_for_the_bounds_that_exports_bake(show):
    engine = show(staged([Water(100, ripple=0)]))
    assert engine.renderer.layer_bounds(engine.world, "layer", 0).y1 >= 200 - 32


@pytest.mark.parametrize("level", [100, 3000])
def test_the_scenes_water_mirrors_light_and_shadow_that_are_out_of_view(show, level):
    lamp = EntityData("lamp", position=(30, 40), components={"light": Light(70, "#ffc080")})
    post = block(50, 34, 8, 12, components={"occluder": Occluder()})
    made = scene(block(-20, -20, 160, 130, "#c0c0c0"), lamp, post, size=SIZE)
    engine = show(replace(made, ambient=Ambient(0.8)), WHITE)
    plain = View(engine.world, SIZE, camera=Camera(), scene_filters=False)
    below = View(engine.world, SIZE, camera=Camera((60, 2 * level - 48)))
    set_filters(engine.world, [Water(level, ripple=0)], "scene")
    for x in (30, 80, 90):
        engine.world.set_evaluated(np.array([engine.world.row("lamp")]), "position", (x, 40))
        expected = premultiplied(engine, view=plain)[::-1]
        assert worst(premultiplied(engine, view=below), expected) <= 2


@pytest.mark.parametrize("scale", [1, 0.5])
def test_rows_are_dry_only_above_a_level_line(scale):
    whole, line = Rect(0, 0, 100, 100), Affine(ty=60.4)
    dry = Mirror(line).dry_rows(whole, scale)
    assert dry[:3] == (0, 0, 100) and 60.4 - 4 < dry.y1 / scale < 60.4 - 0.5
    for turn in (10, 180):
        assert Mirror(line @ Affine.of(rotation=turn)).dry_rows(whole, scale).empty
