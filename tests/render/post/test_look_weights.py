"""Looks that show by their weight: as the scene's default, and keyframed."""

import pytest
from msgspec.structs import replace

from render import scene as s
from tests.render.scenes import WHITE, block, scene

DUSK = s.Look("dusk", s.Ambient(0.4))
NIGHT = s.Look("night", s.Ambient(0.8), post=s.Post(vignette=0.6))
WALL = scene(block(0, 0, 64, 48))
NIGHTFALL = s.Animation("once", (s.Track("looks.1.weight", (s.Key(0, 0), s.Key(4, 1))),))


def darkness(engine, time):
    engine.view.post = False
    return pytest.approx(1 - engine.capture(time)[24, 32, 0] / 255, abs=0.006)


def test_the_default_look_shows_until_another_is_chosen(open_engine):
    made = replace(WALL, looks=(DUSK, replace(NIGHT, weight=1)))
    engine = open_engine(made, WHITE)
    assert darkness(engine, 0) == 0.8
    engine.mood.set_look("dusk")
    assert (darkness(engine, 0), engine.world.settings.post) == (0.4, s.Post())
    engine.mood.set_look(None)
    engine.mood.adjust_post(lens=0.5)
    assert darkness(engine, 0) == 0.8
    assert engine.world.settings.post == s.Post(vignette=0.6, lens=0.5)
    assert engine.world.to_scene() == made


def test_a_track_blends_one_look_into_the_next(open_engine):
    made = replace(WALL, looks=(replace(DUSK, weight=1), NIGHT), animation=NIGHTFALL)
    engine = open_engine(made, WHITE)
    for time in (0, 3, 1, 4):
        assert darkness(engine, time) == 0.4 + 0.4 * time / 4
    engine.world.set_settings(replace(engine.world.authored_settings, animation=None))
    assert darkness(engine, 4) == 0.4


def test_a_timed_change_starts_from_the_keyframed_mix(open_engine):
    engine = open_engine(replace(WALL, looks=(DUSK, NIGHT), animation=NIGHTFALL), WHITE)
    assert darkness(engine, 3) == 0.6
    engine.mood.set_look("dusk", duration=2)
    assert [darkness(engine, time) for time in (3, 4, 5)] == [0.6, 0.6 - 0.2 * 0.75, 0.4]


def test_other_tracks_play_on_top_of_the_mix(open_engine):
    level = s.Track("ambient.level", (s.Key(0, 0.1),))
    animation = replace(NIGHTFALL, tracks=(*NIGHTFALL.tracks, level))
    engine = open_engine(replace(WALL, looks=(DUSK, NIGHT), animation=animation), WHITE)
    assert darkness(engine, 2) == 0.1
