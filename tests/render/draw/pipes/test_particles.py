import numpy as np
import pytest
from msgspec.structs import replace

from render.draw.pipes.emitter import Emitter
from render.scene import Animation, Key, Particles, Track
from render.scene.particles import PARTICLE_PRESETS
from tests.render.draw.pipes.staging import assert_cached_equals_live, assert_close, staged
from tests.render.scenes import WHITE

SQUARES = Particles(
    "white", 2, angle=0, angle_variance=0, speed=0, start_size=4, end_size=4, end_alpha=1
)
SWIRL = Particles(
    max_particles=80, lifespan_variance=0.5, speed=20, speed_variance=9, angle_variance=180,
    gravity=(0, 5), radial=-15, tangential=20, tangential_variance=9, area=(9, 9), prewarm=True,
)  # fmt: skip


def squares(*places):
    picture = np.zeros((64, 64, 3))
    for x, y, side, color in places:
        picture[y - side // 2 : y + side // 2, x - side // 2 : x + side // 2] = color
    return picture


def test_flight_size_colour_and_alpha_follow_the_formulas(draw):
    emitter = replace(
        SQUARES,
        speed=20,
        gravity=(0, 16),
        end_size=12,
        end_alpha=0,
        start_color="#ff0000",
        end_color="#0000ff",
    )
    # Born at 0 and 1 s, they are three quarters and a quarter through their lives.
    older = 40, 28, 10, np.multiply((0.25, 0, 0.75), 255 * 0.25)
    younger = 20, 12, 6, np.multiply((0.75, 0, 0.25), 255 * 0.75)
    assert_close(draw(staged(at=(10, 10), particles=emitter), WHITE, 1.5), squares(older, younger))


@pytest.mark.parametrize(("carry", "xs"), [(False, (10, 30)), (True, (40, 40))])
def test_particles_stay_where_they_were_born_unless_carried(draw, carry, xs):
    walk = Animation("once", (Track("position", (Key(0, (10, 10)), Key(2, (50, 10)))),))
    picture = draw(staged(particles=replace(SQUARES, carry=carry), animation=walk), WHITE, 1.5)
    assert_close(picture, squares(*((x, 10, 4, 255) for x in xs)), 0)


def test_radial_and_tangential_pushes_match_a_fine_integration():
    emitter = replace(
        SQUARES, max_particles=1, speed=50, gravity=(3, 10), radial=-20, tangential=30
    )
    place, velocity, dt = np.array([1e-9, 0]), np.array([50.0, 0]), 1e-4
    for _ in range(15_000):
        n = place / np.hypot(*place)
        velocity += dt * (np.array([3, 10]) - 20 * n + 30 * np.array([-n[1], n[0]]))
        place += dt * velocity
    (found,) = Emitter(emitter).at(90).position
    assert (found.real, found.imag) == pytest.approx(place, abs=1)


def test_any_way_to_a_time_gives_the_same_picture(open_engine, draw):
    world = staged(at=(32, 32), particles=SWIRL)
    engine = open_engine(world)
    for time in (0, 5, *np.arange(0, 2.5, 1 / 24)):
        engine.frame(time)
    assert_close(engine.capture(2.5), draw(world, time=2.5), 0)
    assert_cached_equals_live(engine, 2.6)
    assert (
        draw(staged(at=(32, 32), particles=replace(SWIRL, seed=1)), time=2.6) != engine.capture()
    ).any()


def test_counts_and_variances():
    settings = Particles(max_particles=4000, speed_variance=40, area=(60, 20), area_shape="ellipse")
    assert len(Emitter(settings).at(60).number) == 2001
    flock = Emitter(settings).at(60 * 10**7)
    speeds, angles = np.abs(flock.velocity), np.angle(flock.velocity, deg=True)
    assert len(speeds) == 4000
    assert np.percentile(speeds, (0, 25, 100)) == pytest.approx((40, 60, 120), abs=2)
    assert np.percentile(angles, (0, 75, 100)) == pytest.approx((-110, -80, -70), abs=1)
    assert abs(np.corrcoef(speeds, angles)[0, 1]) < 0.05
    places = Emitter(replace(settings, speed=0, speed_variance=0)).at(600).position
    squared = (places.real / 30) ** 2 + (places.imag / 10) ** 2
    assert np.percentile(squared, (50, 100)) == pytest.approx((0.5, 1), abs=0.03)


def test_a_duration_ends_the_emission(open_engine):
    engine = open_engine(staged(at=(9, 9), particles=replace(SQUARES, duration=1.5)), WHITE)
    assert [bool(engine.capture(time)[..., 0].any()) for time in (2.9, 3.1)] == [True, False]
    engine.frame(3.2)
    assert engine.renderer.report(engine.view).damaged_pixels == 0


def test_its_own_blend_mode_adds_overlapping_particles(draw):
    emitter = replace(SQUARES, start_color="#404040", end_color="#404040", blend="add")
    assert_close(draw(staged(at=(9, 9), particles=emitter), WHITE, 1.5), squares((9, 9, 4, 128)))


@pytest.mark.parametrize("name", PARTICLE_PRESETS)
def test_presets_show_at_time_zero(draw, name):
    picture = draw(staged((200, 200), (100, 100), particles=PARTICLE_PRESETS[name]))
    assert (picture[..., :3].max(axis=2) > 40).sum() > 30
