import pytest
from msgspec.structs import replace

from render.animation import Animator
from render.ecs import World
from render.post import PRESET_VALUES, blend_looks, resolved, with_look
from render.runtime import Engine
from render.runtime.mood import Mood
from render.scene import (
    PRESETS,
    Ambient,
    Animation,
    Blur,
    Key,
    Look,
    MultiplaneError,
    Post,
    Scene,
    ScreenFog,
    Settings,
    Track,
    parse_color,
)

NIGHT = Look(
    "night", ambient=Ambient(0.8, "#204080"), fog=ScreenFog(density=0.4), post=Post("noir")
)
SCENE = Scene(post=Post("dream", vignette=0.0), looks=(Look("day"), NIGHT))
TABLE = """
value        neutral  adventure  forest_night  horror  bloodmoon  retro  noir  dream
glow         0        0.5        0.34          0.22    0.35       0.45   0.3   0.85
vignette     0        0.2        0.46          0.78    0.7        0.3    0.62  0.12
chromatic    0        0.0015     0             0.004   0.006      0      0     0.003
grain        0        0.008      0.03          0.1     0.07       0      0.07  0.02
scanline     0        0          0             0.05    0          0.22   0     0
posterize    0        0          0             0       0          6      0     0
saturation   1        1.22       0.95          0.22    0.5        0.92   0     1.15
contrast     1        1.06       1.08          1.3     1.2        1.05   1.35  0.94
brightness   0        0.02       -0.02         -0.06   0          0      0     0.06
tint_R       1        1.06       0.88          1.3     1.65       1      1     1.02
tint_G       1        1.0        1.02          0.5     0.42       1      1     1.0
tint_B       1        0.94       1.05          0.5     0.42       1      1     1.08
tint_amount  0        0.35       0.4           0.35    0.55       0      0     0.3
blood        0        0          0             0.18    0.35       0      0     0
"""


def test_presets_keep_the_values_that_saved_scenes_rely_on():
    (_, *presets), *rows = map(str.split, TABLE.strip().splitlines())
    assert tuple(presets) == PRESETS
    for name, *cells in rows:
        for preset, cell in zip(presets, cells, strict=True):
            values = PRESET_VALUES[preset]
            tint = dict(zip(("tint_R", "tint_G", "tint_B"), values.tint, strict=True))
            assert (values._asdict() | tint)[name] == float(cell)


def test_an_override_touches_only_its_own_field():
    assert resolved(Post("horror", vignette=0.0)) == PRESET_VALUES["horror"]._replace(vignette=0)


def test_a_look_keeps_what_it_does_not_set():
    assert with_look(SCENE, "day") == SCENE
    night = with_look(replace(SCENE, filters=(Blur(),)), "night")
    assert (night.ambient, night.post, night.filters) == (NIGHT.ambient, NIGHT.post, (Blur(),))


def test_an_unknown_look_lists_the_known_ones():
    with pytest.raises(MultiplaneError, match=r'"dusk".*"day", "night"'):
        with_look(SCENE, "dusk")


def test_a_timed_change_eases_out_and_leaves_nothing_behind():
    world = World(Scene(post=Post("horror")))
    mood = Mood(world)
    mood.advance(10)
    mood.set_post("retro", duration=2)
    mood.advance(11)
    assert resolved(world.settings.post).vignette == pytest.approx(0.78 + (0.3 - 0.78) * 0.75)
    assert mood.changing
    mood.advance(12)
    assert world.settings.post == Post("retro")
    assert not mood.changing
    assert world.authored_settings.post == Post("horror")


def test_an_interrupted_change_goes_on_from_where_it_is():
    world = World(SCENE)
    mood = Mood(world)
    mood.set_look("night", duration=2)
    mood.advance(1)
    mood.set_look(None, duration=2)
    assert world.settings.ambient.level == pytest.approx(0.6)
    mood.advance(2)
    assert world.settings.ambient.level == pytest.approx(0.15)
    mood.advance(3)
    assert world.settings == world.authored_settings


def test_adjusting_sits_on_top_of_the_look():
    world = World(SCENE)
    mood = Mood(world)
    mood.set_look("night")
    mood.adjust_post(blood=0.5)
    assert world.settings.post == Post("noir", blood=0.5)
    with pytest.raises(MultiplaneError, match="vignette"):
        mood.adjust_post(vignette=7.0)
    with pytest.raises(MultiplaneError, match="sepia"):
        mood.set_post("sepia")


def test_deleting_the_look_that_shows_returns_to_the_scene():
    world = World(SCENE)
    Mood(world).set_look("night")
    world.set_settings(replace(world.authored_settings, looks=()))
    assert world.settings.ambient == Ambient()


def test_half_way_between_looks_all_is_half_way():
    start = Settings(filters=(Blur(radius=(2.0, 2.0)),))
    end = replace(with_look(start, NIGHT), filters=(Blur(radius=(6.0, 10.0)),))
    half = blend_looks(start, end, 0.5)
    assert (half.ambient.level, parse_color(half.ambient.color)) == (0.4, parse_color("#204080"))
    assert half.fog == ScreenFog(density=0.2)
    assert half.filters == (Blur(radius=(4.0, 6.0)),)
    assert resolved(half.post).saturation == 0.5


@pytest.mark.parametrize("look_first", [True, False])
def test_a_track_plays_on_top_of_a_look_whenever_that_is_chosen(look_first):
    track = Track("ambient.level", (Key(0, 0.25),))
    world = World(replace(SCENE, animation=Animation(tracks=(track,))))
    steps = [lambda: Mood(world).set_look("night"), lambda: Animator(world).apply(0)]
    for step in steps if look_first else steps[::-1]:
        step()
    assert world.settings.ambient == Ambient(0.25, NIGHT.ambient.color)


def test_a_look_goes_with_its_level_and_the_next_fades_in_from_then():
    first = World(SCENE)
    with Engine(world=first) as engine:
        engine.mood.set_look("night")
        engine.advance(50)
        engine.world = second = World(SCENE)
        assert first.settings == first.authored_settings
        engine.mood.set_look("night", duration=2)
        engine.advance(51)
        assert 0 < second.settings.ambient.level < NIGHT.ambient.level
    assert second.settings == second.authored_settings


def test_a_post_is_checked_as_it_is_chosen():
    with pytest.raises(MultiplaneError, match="vignette"):
        Mood(World()).set_post(Post(vignette=3))
