"""An occluder that moves repaints its shadow, and not all of the light."""

import numpy as np
import pytest

from render.scene import Ambient, EntityData, LayerData, Light, Occluder, Scene, Stage
from render.scene.lighting import LightMap
from render.view import View
from tests.render.lighting.reference import error, night
from tests.render.scenes import WHITE

SIZE = 240, 200
LIGHTS = [
    Light(radius=110.0, falloff=1.0),
    Light(radius=110.0, falloff=1.0, shadow_softness=7.0),
    Light(radius=90.0, falloff=1.0, area=(36.0, 2.0), samples=4),
]
HOOK = (-9, -9), (9, -9), (9, 9), (4, 9), (4, -4), (-9, -4)
OCCLUDERS = [
    Occluder(size=(12, 7)),
    Occluder(size=(5, 20), self_shadow=True),
    Occluder(points=HOOK),
    Occluder(points=((0, -9), (3, 9))),
]


def lit_room(open_engine, light, occluder, **settings):
    lamp = EntityData("lamp", position=(120, 100), components={"light": light})
    post = EntityData("post", position=(170, 110), components={"occluder": occluder})
    layers = (LayerData("room", entities=(lamp, post)),)
    room = Scene(Stage(SIZE, "#ffffff"), layers=layers, ambient=Ambient(0.9), **settings)
    engine = open_engine(room, WHITE)
    engine.capture()
    return engine


def test_only_the_shadow_is_repainted(open_engine):
    engine = lit_room(open_engine, LIGHTS[0], OCCLUDERS[0])
    engine.entity("post").position = 172, 111
    engine.capture()
    assert 0 < engine.renderer.report(engine.view).damaged_pixels < 220 * 200 / 8


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("occluder", OCCLUDERS)
def test_cached_equals_live_wherever_it_moves(open_engine, light, occluder):
    seed = LIGHTS.index(light) * 10 + OCCLUDERS.index(occluder)
    chance, soft = np.random.default_rng(seed), LightMap(seed % 3 == 0, softness=5.0)
    engine = lit_room(open_engine, light, occluder, light_map=soft)
    engine.camera.rotation, engine.camera.zoom = 25 * (seed % 2), 1 + seed % 4 / 5
    live, post = View(engine.world, cache=False), engine.entity("post")
    for turn in np.cumsum(chance.uniform(0, 0.7, 12)):
        place = complex(120, 100) + chance.uniform(5, 80) * np.exp(1j * turn)
        post.position, post.rotation = (place.real, place.imag), 40 * turn
        assert np.abs(engine.capture().astype(int) - engine.capture(view=live)).max() <= 1


def test_the_output_skips_what_lies_between_moving_lights(open_engine, monkeypatch):
    places = np.array([(120 + 100 * n, 120 + 160 * (n % 2) + 20 * n) for n in range(8)], float)
    engine = open_engine(night(stage=Stage((960, 640), "#808080")))
    lamps = engine.world.create("main", 8, {"light": Light(radius=120.0)}, position=places)
    engine.capture()
    encoder, areas = engine.renderer.encoder, []
    cut, encoder.saves_pixels = encoder.cut_last, True
    monkeypatch.setattr(encoder, "cut_last", lambda parts: areas.extend(parts) or cut(parts))
    engine.world.set_authored(lamps, "position", places + 3)
    cached, repainted = engine.capture(), engine.renderer.report(engine.view).damaged_pixels
    assert 0 < sum(width * height for _, _, width, height in areas) < 0.9 * repainted
    assert error(cached, engine.renderer.capture(View(engine.world, (960, 640), cache=False))) <= 1
