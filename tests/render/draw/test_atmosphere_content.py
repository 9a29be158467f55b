"""Sway, wisps of fog, and particles over their life, against their formulas."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from render.lighting.wisps import noise
from render.scene import EntityData, Fog, Particles, ScreenFog, Shader, Stop
from tests.render.scenes import WHITE, block, scene

SIZE = 160, 96


def wind(x, y, phase):
    return 0.65 * math.sin(phase - x / 140) + 0.35 * math.sin(2 * phase + x / 17 + y / 29)


@pytest.mark.parametrize("foot", [1, 0.7, 0])
@pytest.mark.parametrize("flip", [1, -1])
def test_a_sprite_bends_from_its_foot_and_nothing_is_cut_off(open_engine, foot, flip):
    sway = {"shader": Shader("sway", sway=0.8, foot=foot, speed=2)}
    reeds = (block(x - 10 * flip, 10, 20, 80, components=sway, scale=(flip, 1)) for x in (40, 120))
    engine = open_engine(scene(*reeds, size=SIZE), WHITE)
    down = (np.arange(80) + 0.5) / 80
    height = np.maximum((foot - down) / foot if foot else down, 0)
    for time in (0, 0.9, 0.9 + math.pi):
        picture = engine.capture(time)[10:90, :, 0] / 255
        for x in (40, 120):
            half = picture[:, x - 40 : x + 40]
            assert half.sum(axis=1) == pytest.approx(20, abs=0.05)
            middles = half @ (np.arange(80) - 39.5) / 20
            assert middles == pytest.approx(16 * wind(x, 90, 2 * time) * height**2, abs=0.1)


def test_a_meadow_is_one_draw_and_keeps_its_own_bounds(open_engine):
    def draws(count):
        reeds = (block(n, 9, 4, 9, components={"shader": Shader("sway")}) for n in range(count))
        engine = open_engine(scene(*reeds, size=SIZE), WHITE)
        engine.frame(0.5)
        assert engine.renderer.local_bounds(engine.world, 0) == (0, 0, 4, 9)
        return engine.renderer.compositor(engine.view).report.draw_calls

    assert draws(50) == draws(2)


def wispy_alpha(fog, x, y, height, time):
    cycle, table = math.tau / fog.speed, noise() / 127.5 - 1
    gathered = 0
    for share, shift in (((time / cycle + 0.5) % 1, 0), (time / cycle % 1, 0.43)):
        across = (x - fog.wind * cycle * (share - 0.5)) / (8 * fog.wisp_size) + shift
        down = y / (2 * fog.wisp_size) + shift
        found = table[(down % 1 * 512).astype(int), (across % 1 * 1024).astype(int)]
        gathered += fog.wisps * math.sin(math.pi * share) * found
    gathered = gathered.clip(-1, 1)
    depth = y / height + 0.16 * gathered
    depth = depth if isinstance(fog, Fog) else depth.clip(0, 1)
    alpha = fog.density * np.maximum(1 - np.abs(depth - 0.5) / (fog.thickness / 2), 0)
    odds = alpha / (1 - alpha) * (1 + gathered) ** 2
    return odds / (1 + odds)


@pytest.mark.parametrize("boxed", [False, True])
def test_wisps_drift_by_their_formula_and_come_round(open_engine, boxed):
    values = {"density": 0.7, "layers": 1, "amp": 0, "wisps": 0.8, "wisp_size": 53, "speed": 0.5}
    y, x = np.indices(SIZE[::-1]) + 0.5
    if boxed:
        fog = Fog("#ffffff", size=(140, 40), **values)
        made = scene(EntityData("fog", position=(80, 48), components={"fog": fog}), size=SIZE)
        ends = ((70 - np.abs(x - 80)) / (0.8 * 53)).clip(0, 1)
        expected = wispy_alpha(fog, x - 80, y - 28, 40, 2) * ends**2 * (3 - 2 * ends)
    else:
        fog = ScreenFog("#ffffff", **values)
        made, expected = replace(scene(size=SIZE), fog=fog), wispy_alpha(fog, x, y, 96, 2)
    engine = open_engine(made)
    for time in (2, 2 + 4 * math.pi):
        error = np.abs(engine.capture(time)[..., 0] - 255 * expected)
        assert error.mean() < 0.5 and np.quantile(error, 0.99) < 2
    assert np.ptp(expected[48, 45:115]) > 0.15


def test_wisps_do_not_jump_where_a_copy_of_the_noise_starts_again(open_engine):
    engine = open_engine(replace(scene(size=SIZE), fog=ScreenFog(wisps=1, speed=1, density=1)))
    for time in (math.pi, math.tau):
        before, after = (engine.capture(time + by).astype(int) for by in (-0.001, 0.001))
        assert np.abs(after - before).mean() < 0.1


@pytest.mark.parametrize("age", [0.25, 0.5, 0.75])
def test_a_particle_follows_its_curves_and_its_colours(draw, age):
    particles = Particles(
        "white", 1, lifespan=1, speed=0, start_size=80, end_size=80, start_alpha=0.8, end_alpha=0.8,
        size_over_life=((0, 1), (1, 0.2)), alpha_over_life=((0, 0), (0.5, 1), (1, 0)),
        color_over_life=(Stop(1, "#0000ff"), Stop(0, "#ff0000"), Stop(0.5, "#00ff00")),
    )  # fmt: skip
    emitter = EntityData("e", position=(80, 48), components={"particles": particles})
    picture = draw(scene(emitter, size=SIZE), WHITE, age)
    color = [np.interp(age, (0, 0.5, 1), channel) for channel in np.eye(3)]
    alpha = 0.8 * (1 if age == 0.5 else 0.625)
    assert picture[48, 80, :3] == pytest.approx(255 * alpha * np.array(color), abs=1.5)
    assert np.count_nonzero(picture[48, :, 1]) == round(80 * (1 - 0.8 * age))
