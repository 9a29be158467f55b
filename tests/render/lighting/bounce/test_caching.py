from dataclasses import replace as replace_view

import numpy as np
import pytest
from msgspec.structs import replace

from render.ecs import World
from render.scene import Camera, Flicker, LightMap, Stage
from render.scene.lighting import Emission
from render.view import View, Window
from tests.render.lighting.bounce.test_formulas import HALL, walls
from tests.render.lighting.bounce.traced import SIZE, Wall, bounced, bouncing
from tests.render.lighting.reference import box, error, lamp
from tests.render.lighting.test_caching import busy_scene, edit
from tests.render.lighting.test_shadows import grey_hook


def hall(*more, **light):
    ember = Wall(60, 50, 10, 10, "#ff8000").entity("ember", occluder=None, emission=Emission(2.0))
    things = lamp(80, 90, radius=300.0, **light), ember, *walls(HALL), *more
    return bouncing(*things, stage=Stage(SIZE, "#808080"))


def probes_of(engine):
    (only,) = engine.renderer.compositor(engine.view).lighting.bounce.maps.values()
    return only.probes


def traced(engine, time=0.0):
    engine.capture(time)
    return probes_of(engine).patches.traced + probes_of(engine).emitters.traced


@pytest.mark.parametrize("seed", range(2))
def test_cached_equals_live_after_any_edits(open_engine, seed):
    random = np.random.default_rng(seed)
    world = (engine := open_engine(busy_scene(random), {"hook": grey_hook()})).world
    view, light_map = View(world, size=(120, 90), window=Window()), LightMap(bounce=1.0)
    for step in range(30):
        edit(world, view, random)
        row = random.choice(np.flatnonzero(world.alive))
        if step % 3 == 0:
            world.set_component(row, "emission", [Emission(), Emission(4.0), None][step // 3 % 3])
        if step % 7 == 6:
            bounce, reach = random.choice([0.0, 0.5, 1.0, 1.0]), random.choice([64.0, 256.0])
            light_map = LightMap(intensity=bounce + 0.5, bounce=bounce, bounce_reach=reach)
        world.set_settings(replace(world.authored_settings, light_map=light_map))
        cached = engine.capture(step // 4 / 10, view)
        if step % 2:
            uncached = replace_view(view, world=World(world.to_scene()), cache=False)
            assert error(cached, engine.renderer.capture(uncached, engine.time)) <= 2, step


def test_it_is_anchored_to_the_world(open_engine):
    engine = open_engine(hall())
    whole = bounced(engine, (-300, -200, 1), (700, 500))
    for x, y in (0, 0), (37, -11), (143, 101), (-200, 30):
        part = whole[200 + y : 200 + y + SIZE[1], 300 + x : 300 + x + SIZE[0]]
        assert np.abs(bounced(engine, (x, y, 1)) - part).max() < 0.001


def test_a_pan_only_shifts_the_picture(open_engine):
    engine = open_engine(hall())
    first = engine.capture()
    for step in range(1, 5):
        engine.view.camera = Camera((SIZE[0] / 2 + 45 * step, SIZE[1] / 2))
        assert error(engine.capture()[:, : -45 * step], first[:, 45 * step :]) <= 1


def test_tiles_join_up(draw):
    tiles = [draw(hall(), tile=tile, cache=False) for tile in ((0, 0, 61, 192), (61, 0, 195, 192))]
    assert error(np.hstack(tiles), draw(hall())) <= 1


def test_every_run_gives_the_same(open_engine):
    assert np.array_equal(bounced(open_engine(hall())), bounced(open_engine(hall())))


def test_lights_that_flicker_or_move_trace_nothing_again(open_engine):
    engine = open_engine(hall(flicker=Flicker(0.5)))
    first = traced(engine)
    assert traced(engine, 0.3) == first > 0
    engine.world.set_authored(engine.world.row("lamp"), "position", (100, 60))
    assert traced(engine, 0.3) == first


def test_a_moved_wall_is_traced_only_by_the_sources_that_see_it(open_engine):
    engine = open_engine(hall(box(-40, 96, 8, 8, "behind")))
    first = traced(engine)
    engine.world.set_authored(engine.world.row("behind"), "position", (-44, 96))
    assert 0 < traced(engine) - first < first / 2


def test_a_sprite_that_walks_over_the_floor_repaints_only_itself(open_engine):
    engine = open_engine(hall(Wall(100, 120, 8, 8).entity("walker", occluder=None)))
    engine.capture()
    engine.world.set_authored(engine.world.row("walker"), "position", (103, 120))
    engine.capture()
    assert 0 < engine.renderer.report(engine.view).damaged_pixels < 30 * 30


def test_it_costs_nothing_at_0(open_engine):
    def draws(engine, bounce):
        settings = replace(engine.world.authored_settings, light_map=LightMap(bounce=bounce))
        engine.world.set_settings(settings)
        engine.capture()
        return engine.renderer.report(engine.view).draw_calls

    engine = open_engine(hall())
    engine.view.cache = False
    assert draws(engine, 0.0) < draws(engine, 1.0) > draws(engine, 0.0)
    assert not engine.renderer.compositor(engine.view).lighting.bounce.maps
