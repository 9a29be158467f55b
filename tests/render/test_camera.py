"""Dolly, focus and the parallax origin, against their formulas."""

import numpy as np
import pytest
from msgspec.structs import replace

from render import scene as s
from render.pipeline import Projection, View
from tests.render.scenes import WHITE, block, color_at, scene

SIZE = 128, 96


def layered(*layers, background="#203040", **settings):
    return s.Scene(stage=s.Stage(SIZE, background), layers=layers, **settings)


def layer(name, parallax, *entities, **fields):
    return s.LayerData(name, parallax=(parallax, parallax), entities=entities, **fields)


def difference(first, second):
    return np.abs(first.astype(int) - second).max()


def centre_and_area(picture):
    cover = picture[..., 0] / 255
    y, x = np.mgrid[: cover.shape[0], : cover.shape[1]] + 0.5
    return (cover * x).sum() / cover.sum(), (cover * y).sum() / cover.sum(), cover.sum()


@pytest.mark.parametrize("origin", [None, (50.0, 60.0)])
@pytest.mark.parametrize(
    ("parallax", "dolly"), [((0.25, 0.25), 0.8), ((1.5, 1), 0.3), ((1, 1), -1)]
)
def test_a_point_is_seen_where_the_formula_puts_it(open_engine, parallax, dolly, origin):
    camera, point = s.Camera((70.0, 44.0), 1.25, dolly=dolly), np.array([72, 52])
    square = block(64, 44, 16, 16, id="square")
    made = scene(square, size=SIZE, stage={"parallax_origin": origin}, parallax=parallax)
    engine, middle = open_engine(replace(made, camera=camera), WHITE), np.divide(SIZE, 2)
    scale, home = 1.25 / (1 - parallax[0] * dolly), middle if origin is None else np.array(origin)
    seen = middle + scale * (point - home - np.multiply(parallax, camera.position - home))
    *centre, area = centre_and_area(engine.capture(0))
    assert centre == pytest.approx(seen, abs=0.6)
    assert area**0.5 == pytest.approx(16 * scale, abs=1)
    for across, hit in ((7, True), (9, False)):
        assert (
            bool(list(engine.renderer.pick(engine.view, seen[0] + across * scale, seen[1]))) == hit
        )


def test_with_an_origin_a_resized_stage_moves_no_layer_against_another(open_engine):
    def far_against_near(size, camera):
        made = scene(size=size, stage={"parallax_origin": (10.0, 20.0)})
        projection = Projection(View(open_engine(made).world, camera=camera))
        return np.subtract(*(projection.to_output(layer("", p))[4:] for p in (0.5, 1))).tolist()

    for size in (SIZE, (300, 200)):
        assert far_against_near(size, s.Camera((110.0, 60.0))) == [50, 20]
        assert far_against_near(size, s.Camera()) == [0, 0]


@pytest.mark.parametrize(
    ("dolly", "level"), [(0.4, 255), (0.4375, 128), (0.475, 0), (0.5, 0), (3, 0)]
)
def test_a_layer_fades_as_the_camera_reaches_it(open_engine, dolly, level):
    made = scene(block(0, 0, *SIZE), size=SIZE, parallax=(2, 2))
    engine = open_engine(replace(made, camera=s.Camera(dolly=dolly)), WHITE)
    assert abs(int(engine.capture(0)[48, 64, 0]) - level) <= 1
    assert bool(list(engine.renderer.pick(engine.view, 64, 48))) == bool(level)


@pytest.mark.parametrize("own", [(), (s.ColorMatrix(preset="invert"),)], ids=["bare", "filtered"])
@pytest.mark.parametrize("blend", ["alpha", "add", "multiply", "screen", "overlay", "erase"])
def test_out_of_focus_is_a_blur_filter_of_the_formulas_radius(draw, blend, own):
    def picture(camera, *blur):
        art = block(40, 30, 40, 30, "#e08040")
        near = layer("near", 1.5, art, blend=blend, filters=own + blur)
        ground = layer("ground", 0.5, block(0, 0, 64, 96, "#60a0c0"))
        return draw(layered(ground, near, camera=camera), WHITE)

    camera = s.Camera(dolly=0.2, focus=0.5)
    defocused = picture(replace(camera, aperture=6))
    assert difference(defocused, picture(camera, s.Blur((6, 6)))) <= 2
    assert difference(defocused, picture(camera)) > 10


def test_a_sky_out_of_focus_keeps_its_edges_and_a_glow_goes_on_adding(draw):
    sky = layer("sky", 0, block(0, 0, *SIZE, "#406080"))
    glows = layer("glows", 0.2, block(0, 0, 4, 4), block(24, 8, 80, 80, "#202020", blend="add"))
    picture = draw(layered(sky, glows, camera=s.Camera(aperture=8), background="#000000"), WHITE)
    assert (color_at(picture, 127, 95), color_at(picture, 64, 48)) == ("#406080", "#6080a0")


def test_screen_layers_and_other_views_are_left_alone(open_engine, draw):
    hud = layer("hud", 0.3, block(4, 4, 20, 10), space="screen")
    made = layered(layer("far", 0.3, block(60, 40, 20, 10)), hud)
    plain = draw(made, WHITE)
    engine = open_engine(replace(made, camera=s.Camera(dolly=0.5, aperture=4)), WHITE)
    assert (engine.capture(0)[:20] == plain[:20]).all()
    assert difference(engine.capture(0), plain) > 100
    for view in (View(engine.world, camera=s.Camera()), View(engine.world, parallax=False)):
        assert (engine.capture(0, view) == plain).all()


@pytest.mark.parametrize("mode", [{}, {"mode": "glow"}, {"mode": "glow", "punch": True}])
@pytest.mark.parametrize("dolly", [0.9, 1.2])
def test_light_shadow_and_fog_of_a_plane_grow_with_it(draw, mode, dolly):
    light = s.Light(40, shadow_softness=2, **mode)
    things = (
        block(-50, -50, 300, 300, "#808080"),
        s.EntityData("lamp", position=(55, 45), components={"light": light}),
        s.EntityData("wall", position=(70, 48), components={"occluder": s.Occluder((6, 12))}),
        s.EntityData("mist", position=(64, 60), components={"fog": s.Fog(size=(50, 20))}),
    )
    made = layered(layer("far", 0.5, *things), ambient=s.Ambient(0.5))
    dollied = draw(made, WHITE, camera=s.Camera((70.0, 50.0), dolly=dolly))
    zoomed = draw(made, WHITE, camera=s.Camera((70.0, 50.0), 1 / (1 - 0.5 * dolly)))
    assert np.abs(dollied.astype(int) - zoomed).mean() < 0.3
    assert difference(dollied, draw(made, WHITE)) > 40


@pytest.mark.parametrize(("dolly", "share"), [(0.4, 1), (0.4375, 0.5), (0.6, 0)])
def test_a_light_fades_with_its_layer(open_engine, dolly, share):
    light = s.Light(500, inner=1, layers="all")
    lamp = s.EntityData("lamp", position=(64, 48), components={"light": light})
    wall = layer("wall", 0, block(0, 0, *SIZE))
    engine = open_engine(layered(wall, layer("near", 2, lamp), ambient=s.Ambient(1)), WHITE)
    engine.frame(0)
    engine.camera.dolly = dolly
    assert abs(engine.capture(0)[48, 64, 0] - 255 * share) <= 1


def test_a_focus_pull_is_keyframed(open_engine, draw):
    track = s.Track("camera.focus", (s.Key(0, 0.2), s.Key(1, 0.3)))
    made = layered(layer("near", 1, block(40, 30, 40, 30)), camera=s.Camera(aperture=5))
    engine = open_engine(replace(made, animation=s.Animation(tracks=(track,))), WHITE)
    engine.frame(0)
    pulled = engine.capture(0.5)
    assert difference(pulled, draw(made, WHITE, camera=s.Camera(focus=0.25, aperture=5))) <= 1


@pytest.mark.parametrize("field", ["dolly", "aperture"])
def test_a_running_change_of_the_lens_keeps_no_caches(open_engine, field):
    engine = open_engine(layered(layer("far", 0.5, block(40, 30, 40, 30))), WHITE)
    for value in (0, 0.1, 0.2):
        setattr(engine.camera, field, value)
        engine.frame(0)
    assert engine.renderer.encoder.cache_bytes == 0


@pytest.mark.parametrize("strategy", ["RETAINED", "CONTINUOUS"])
def test_a_pan_blurs_nothing_again(open_engine, strategy):
    plan = s.Plan(segments=(s.SegmentDefinition(strategy),))
    far = layer("far", 0.5, block(40, 30, 40, 30))
    engine = open_engine(layered(far, camera=s.Camera(aperture=8), plan=plan), WHITE)
    for x in (64, 66, 68, 70):
        engine.camera.position = x, 48
        engine.frame(0)
    assert engine.renderer.report(engine.view).quads == 0


def test_the_background_is_whole_around_a_blurred_layer_that_glides(draw):
    far = layer("far", 0.5, block(60, 40, 8, 8))
    made = layered(far, camera=s.Camera((64.5, 48.5), aperture=2), background="#ff8000")
    assert color_at(draw(made, WHITE, cache=False), 2, 2) == "#ff8000"
