import random

import numpy as np
import pytest
from msgspec.structs import replace

from render.runtime.plan_trial import Trial
from render.scene import (
    RETAINED,
    Animation,
    Key,
    LayerData,
    MemoryAssets,
    Plan,
    Scene,
    SegmentDefinition,
    Stage,
    Track,
)
from render.segments import resolve
from tests.render.scenes import WHITE, block

SIZE = (256, 192)
HEAVY = 1500


def moving(field, start, end, seconds=2.0):
    return Animation("pingpong", (Track(field, (Key(0, start), Key(seconds, end))),))


def heavy(key, *more):
    chance = random.Random(key)
    dots = [block(*map(chance.randrange, SIZE), 4, 4, "#80c0ff80") for _ in range(HEAVY)]
    return LayerData(key, entities=(*dots, *more))


def weather(key="weather", **fields):
    fading = {"animation": moving("alpha", 0.2, 0.6)}
    return LayerData(key, entities=(block(0, 0, *SIZE, components=fading),), **fields)


@pytest.fixture
def suggest(gl):
    def suggest(*layers, **settings):
        scene = Scene(stage=Stage(SIZE), layers=layers, **settings)
        trial = Trial(scene, MemoryAssets(WHITE))
        progress = list(trial.steps())
        assert progress == sorted(progress)
        ids = [layer.id for layer in layers]
        segments = resolve(trial.suggestion.plan, ids).segments
        text = " | ".join(" ".join([s.strategy[0], *ids[s.begin : s.end]]) for s in segments)
        return text, trial.suggestion, scene

    return suggest


def test_full_screen_animation_between_heavy_layers_goes_live(suggest, draw):
    layers = heavy("sea"), heavy("land"), weather(), heavy("labels")
    poor = Plan(segments=(SegmentDefinition(RETAINED), SegmentDefinition(RETAINED, "land")))
    text, suggestion, scene = suggest(*layers, plan=poor)
    assert text == "R sea land | C weather | R labels"
    assert suggestion.before.quads >= 2 * HEAVY
    assert suggestion.after.quads == 1
    before, after = (
        draw(each, WHITE, 0.7) for each in (scene, replace(scene, plan=suggestion.plan))
    )
    assert np.abs(before.astype(int) - after).max() <= 4


def test_a_still_scene_needs_no_live_layer(suggest):
    text, suggestion, _ = suggest(heavy("a"), weather(visible=False), LayerData("empty"))
    assert (text, suggestion.moves, suggestion.after.quads) == ("R a weather empty", False, 0)


def test_movement_out_of_sight_does_not_count_but_late_movement_does(suggest):
    away = block(900, 0, 9, 9, components={"animation": moving("rotation", 0, 90)})
    late = Animation(tracks=(Track("position", (Key(5, (0, 0)), Key(8, (90, 90)))),))
    layers = (
        LayerData("away", entities=(away,)),
        LayerData("late", entities=(block(0, 0, 9, 9, components={"animation": late}),)),
    )
    assert suggest(*layers)[0] == "R away | C late"


def test_a_heavy_layer_with_one_small_mover_keeps_a_cache_of_its_own(suggest):
    mover = block(50, 50, 6, 6, components={"animation": moving("rotation", 0, 90)})
    text, suggestion, _ = suggest(
        heavy("back"), heavy("town", mover), LayerData("empty"), weather()
    )
    assert text == "R back | R town empty | C weather"
    assert suggestion.after.quads < HEAVY / 10


@pytest.mark.parametrize(
    ("track", "expected"),
    [(("camera.position", (128, 96), (160, 96)), "R a"), (("camera.zoom", 1, 2), "C a")],
)
def test_caches_follow_a_panning_camera_but_not_a_zooming_one(suggest, track, expected):
    assert suggest(heavy("a"), animation=moving(*track))[0] == expected
