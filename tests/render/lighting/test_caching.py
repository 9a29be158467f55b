from dataclasses import replace as replace_view

import numpy as np
import pytest
from msgspec.structs import replace

from render.lighting import shadow_masks
from render.lighting.arrangement import SETTLING_FRAMES
from render.scene import (
    Ambient,
    Blur,
    Camera,
    Flicker,
    Fog,
    LayerData,
    Light,
    LightMap,
    Occluder,
    ScreenFog,
    Sprite,
)
from render.scene.tiles import with_cells
from render.view import View, Window
from tests.render.lighting.reference import box, entity, error, lamp, night
from tests.render.lighting.test_shadows import CLEAR_TILES, grey_hook, tile_map
from tests.render.scenes import ROUNDING

LIGHTS = [
    Light(radius=50.0),
    Light(radius=70.0, color="#ff8040", falloff=1.0, flicker=Flicker(0.5)),
    Light(radius=60.0, cone=80.0, inner=0.3),
    Light(radius=40.0, shadow_softness=3.0),
    Light(radius=40.0, area=(30.0, 4.0), core=True),
    Light(radius=30.0, mode="glow", color="#204080", flicker=Flicker()),
    Light(radius=30.0, mode="glow", punch=True, shadow_softness=1.0),
    Light(radius=45.0, occluders=(Occluder(points=((8, -5), (8, 5))),)),
    None,
]
OCCLUDERS = [Occluder(size=(12, 7)), Occluder(size=(5, 20), self_shadow=True), Occluder(), None]
SETTINGS = [
    {"ambient": Ambient(0.7, "#102040")},
    {"ambient": Ambient()},
    {"light_map": LightMap(True, 1.2, 9.0)},
    {"light_map": LightMap(True)},
    {"light_map": LightMap(intensity=0.7)},
    {"light_map": LightMap()},
    {"fog": ScreenFog()},
    {"fog": None},
    {"filters": (Blur(radius=(12.0, 12.0)),)},
    {"filters": ()},
    {"camera": Camera((70, 40), 1.3, 20)},
    {"camera": Camera((80, 55))},
    {"camera": Camera((50, 41))},
]


def busy_scene(random):
    def things(layer):
        for index in range(4):
            components = {
                "light": LIGHTS[random.integers(len(LIGHTS))],
                "occluder": OCCLUDERS[index],
                "sprite": Sprite("hook", size=(20, 20)) if index % 2 == 0 else None,
            }
            place = random.uniform(0, 110, 2).tolist()
            yield entity(f"{layer}{index}", *place, **{k: v for k, v in components.items() if v})

    fog = entity("fog", 60, 60, fog=Fog(size=(50.0, 30.0)))
    far = LayerData("far", parallax=(0.5, 0.5), lighting="noShadows", entities=tuple(things("far")))
    near = LayerData("near", entities=(*things("near"), fog))
    return night(*things("main"), layers=(far, near), ambient=Ambient(0.8))


def edit(world, view, random):
    def any_of(values):
        return values[random.integers(len(values))]

    row = any_of(np.flatnonzero(world.alive))
    match random.integers(12):
        case 0 | 1 | 2:
            world.set_authored(
                row, "position", world.authored["position"][row] + random.normal(0, 9, 2)
            )
        case 3:
            world.set_authored(
                row, *any_of([("rotation", 50.0), ("scale", (2, -1)), ("alpha", 0.5)])
            )
        case 4:
            world.set_authored(row, "visible", not world.value(row, "visible"))
        case 5:
            world.set_component(row, "light", any_of(LIGHTS))
        case 6:
            world.set_component(row, "occluder", any_of(OCCLUDERS))
        case 7:
            world.destroy(row)
            components = {"light": any_of(LIGHTS[:-1])}
            world.create(any_of(world.layer_ids), 1, components, position=random.uniform(0, 99, 2))
        case 8:
            world.set_settings(replace(world.authored_settings, **any_of(SETTINGS)))
        case 9:
            change = any_of(
                [
                    {"offset": (7, -3)},
                    {"alpha": 0.6},
                    {"lighting": "none"},
                    {"parallax": (0.5, 0.5)},
                ]
            )
            world.set_layer(replace(any_of(world.authored_layers), **change))
        case 10:
            x, y = np.add(view.window[:2], random.integers(-20, 21, 2)).tolist()
            view.window = Window(x, y, view.window.scale)
        case 11:
            view.window = view.window._replace(scale=any_of([0.5, 1.0, 1.7]))


@pytest.mark.parametrize("seed", range(3))
def test_cached_equals_live_after_any_edits(open_engine, seed):
    random = np.random.default_rng(seed)
    world = (engine := open_engine(busy_scene(random), {"hook": grey_hook()})).world
    view = View(world, size=(120, 90), window=Window())
    for step in range(40):
        edit(world, view, random)
        cached = engine.capture(step // 4 / 10, view)
        if step % 2:
            # A copy of the world shares none of the first one's shadows.
            fresh = type(world)(world.to_scene())
            live = engine.renderer.capture(
                replace_view(view, world=fresh, cache=False), engine.time
            )
            engine.renderer.forget(fresh)
            assert error(cached, live) <= 6, step


def test_tiles_join_up(draw):
    scene = replace(busy_scene(np.random.default_rng(1)), light_map=LightMap(True, softness=5.0))
    art = {"hook": grey_hook()}
    tiles = [draw(scene, art, tile=tile, cache=False) for tile in ((0, 0, 61, 96), (61, 0, 67, 96))]
    assert error(np.hstack(tiles), draw(scene, art)) <= 2


def counters(engine):
    engine.capture()
    return engine.renderer.diagnostics(engine.view).lights


def test_only_lights_that_a_change_reaches_build_their_shadows_again(open_engine):
    lamps = [lamp(20, 48, "left", radius=30.0), lamp(100, 48, "right", radius=30.0)]
    boxes = box(35, 48, 4, 4), box(60, 900, 4, 4, "far away")
    engine = open_engine(night(*lamps, lamp(900, 48, "out of sight"), *boxes))
    world = engine.world
    first = {"lights": 3, "moving": 0, "occluders": 8, "built": 2, "cached": 0}
    assert counters(engine) == first | {"considered": 3, "culled": 13}
    assert counters(engine) == first | {"built": 0, "cached": 2, "considered": 0, "culled": 0}
    for name, field, value, built in [
        ("box", "position", (36, 50), 1),
        ("far away", "position", (70, 900), 0),
        ("right", "position", (99, 48), 1),
        ("right", "alpha", 0.5, 0),
        ("right", "rotation", 30.0, 0),
    ]:
        world.set_authored(world.row(name), field, value)
        assert counters(engine)["built"] == built, (name, field)
    world.set_settings(replace(world.authored_settings, camera=Camera((60, 50), 1.2, 15)))
    assert counters(engine)["built"] == 0


def test_painting_a_tile_disturbs_only_the_lights_near_its_chunk(open_engine):
    tiles = tile_map([(3, 3, 1), (100, 3, 1)], tile_size=(1, 1))
    lamps = lamp(8, 8, "left", radius=20.0), lamp(105, 8, "right", radius=20.0)
    engine = open_engine(
        night(*lamps, entity("map", tileMap=tiles, occluder=Occluder())), CLEAR_TILES
    )
    assert counters(engine)["built"] == 2
    chunks = with_cells(tiles.chunks, np.array([4]), np.array([3]), np.array([1], np.uint32))
    engine.world.set_component(engine.world.row("map"), "tileMap", replace(tiles, chunks=chunks))
    assert counters(engine)["built"] == 1


def test_a_moving_light_is_one_draw_and_rebuilds_no_segment(open_engine):
    still = [lamp(10 * index, 20, f"still{index}") for index in range(10)]
    scene = night(*still, lamp(30, 50, radius=20.0), entity("art", 60, 40, sprite=Sprite("hook")))
    engine = open_engine(scene, {"hook": grey_hook()})
    for x in (30, 31, 32):
        engine.world.set_authored(engine.world.row("lamp"), "position", (x, 50))
        engine.capture()
    report = engine.renderer.report(engine.view)
    assert (report.draw_calls, report.quads, report.damaged_pixels) == (1 + ROUNDING, 0, 41 * 40)
    assert [s.builds for s in engine.renderer.compositor(engine.view).layout.segments] == [1]


def test_a_light_that_stops_settles_without_a_visible_change(open_engine):
    engine = open_engine(
        night(lamp(30, 50), entity("art", 900, 0, sprite=Sprite("hook"))), {"hook": grey_hook()}
    )
    engine.capture()
    engine.world.set_authored(engine.world.row("lamp"), "position", (40, 50))
    assert counters(engine)["moving"] == 1
    moving = engine.capture()
    for step in range(SETTLING_FRAMES):
        engine.world.set_authored(engine.world.row("art"), "rotation", step + 1.0)
        engine.frame()
    engine.view.window = Window()
    assert counters(engine)["moving"] == 0
    assert error(engine.capture(), moving) <= 1


def test_hundreds_of_moving_lights_lose_nothing_to_rounding(open_engine):
    engine = open_engine(night())
    faint = {"light": Light(radius=400.0, inner=0.9, intensity=1 / 300)}
    rows = engine.world.create("main", 300, faint, position=(60, 40))
    engine.capture()
    engine.world.set_authored(rows, "position", (61, 40))
    assert counters(engine)["moving"] == 300
    assert error(engine.capture(), np.full((1, 1, 3), 128)) <= 1


def test_flickering_lights_keep_many_pages_of_masks(open_engine, monkeypatch):
    monkeypatch.setattr(shadow_masks, "_PAGE_WIDTH", 1)
    monkeypatch.setattr(shadow_masks, "_PAGE_HEIGHT", 1)  # a page for each light
    lamps = [lamp(20 + 10 * n, 20, f"lamp{n}", flicker=Flicker()) for n in range(5)]
    engine = open_engine(night(*lamps, entity("post", 40, 40, occluder=Occluder((8, 8)))))
    for time in (0.1, 0.2, 0.3):
        engine.frame(time)
    drawn, shader = [], shadow_masks.shader
    monkeypatch.setattr(shadow_masks, "shader", lambda *files: drawn.append(1) or shader(*files))
    engine.frame(0.4)
    assert engine.renderer.report(engine.view).draw_calls >= 5
    assert not drawn


def test_a_turning_cone_repaints_its_wedge_and_takes_its_shadows_along(open_engine):
    cone = Light(radius=45.0, cone=40.0, flicker=Flicker())
    posts = [box(64 + x, 48 + y, 4, 4, f"post{x}{y}") for x, y in ((20, 0), (0, 20), (-20, 0))]
    engine = open_engine(night(entity("lamp", 64, 48, light=cone), *posts))
    live = replace_view(engine.view, cache=False)
    for time, turn in enumerate((0.0, 0.0, 90.0, 90.0, 180.0, 180.0)):
        engine.world.set_authored(engine.world.row("lamp"), "rotation", turn)
        cached, report = engine.capture(time), engine.renderer.report(engine.view)
        assert error(cached, engine.renderer.capture(live, time)) <= 1
        if time % 2:  # the wedge's box is 45 by 2 × 45 × sin 20°, and the circle's 90 by 90
            assert 0 < report.damaged_pixels <= 47 * 33
