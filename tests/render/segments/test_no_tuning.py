"""What the renderer saves by itself, with the default plan."""

import numpy as np
import pytest
from msgspec.structs import replace

from render.canvas import Canvas, Surface
from render.draw import quad_batches
from render.geometry import Rect
from render.pipeline import View, Window
from render.scene import (
    RETAINED,
    Blur,
    Camera,
    EntityData,
    LayerData,
    Plan,
    Post,
    Scene,
    SegmentDefinition,
    Sprite,
    Stage,
)
from tests.render.scenes import WHITE, block, scene

SIZE = 320, 240


def crowd(name):
    places = np.random.default_rng(len(name)).uniform(0, 300, (400, 2)).tolist()
    return LayerData(name, entities=tuple(block(x, y, 9, 9, "#ffffff80") for x, y in places))


def quads_of_a_late_frame(open_engine, plan):
    weather = LayerData("weather", entities=(block(0, 0, 300, 200, "#ff000040", id="veil"),))
    layers = crowd("land"), weather, crowd("labels")
    engine = open_engine(Scene(stage=Stage(SIZE), layers=layers, plan=plan), WHITE)
    for step in range(8):
        engine.entity("veil").position = step, 0
        cached = engine.capture()
    quads = engine.renderer.report(engine.view).quads
    live = engine.capture(view=View(engine.world, cache=False))
    assert np.abs(cached.astype(int) - live).max() <= 1
    return quads, engine.renderer.diagnostics(engine.view).segments


def test_the_default_plan_caches_around_what_keeps_changing(open_engine):
    quads, (segment,) = quads_of_a_late_frame(open_engine, Plan())
    assert quads == 1 and '"weather" keeps changing' in segment.live_reason


def test_a_draft_starts_out_knowing_what_keeps_changing(open_engine):
    weather = LayerData("weather", entities=(block(0, 0, 300, 200, "#ff000040", id="veil"),))
    engine = open_engine(Scene(stage=Stage(SIZE), layers=(crowd("land"), weather)), WHITE)
    for step in range(10):
        engine.entity("veil").position, engine.view.draft = (step, 0), 1 if step < 8 else 2
        engine.frame()
    assert engine.renderer.report(engine.view).quads == 1


def test_an_explicit_plan_rules(open_engine):
    plan = Plan(segments=(SegmentDefinition(RETAINED), SegmentDefinition(RETAINED, "labels")))
    assert quads_of_a_late_frame(open_engine, plan)[0] > 200


@pytest.mark.parametrize("sampling", ["linear", "nearest"])
def test_a_slow_pan_glides_over_painted_art_and_steps_over_pixel_art(open_engine, sampling):
    engine = open_engine(scene(block(20, 10, 16, 20), stage={"sampling": sampling}), WHITE)
    engine.capture()
    for shift in (0.125, 0.25, 0.375, 0.75):
        engine.camera.position = 32 - shift, 24
        row = engine.capture()[20, :, 0].astype(float)
        middle = np.average(np.arange(64) + 0.5, weights=row)
        moved = shift if sampling == "linear" else round(shift)
        assert middle == pytest.approx(28 + moved, abs=0.01)
        assert moved == 1 or engine.renderer.report(engine.view).quads == 0


def hills():
    """Opaque from its 40th row down, under a ragged skyline."""
    pixels = np.random.default_rng(0).integers(0, 256, (200, 160, 4), np.uint8)
    pixels[40:, :, 3] = 255
    return pixels


def strips(**fields):
    hidden = LayerData("far", parallax=(0.2, 0.2), entities=(block(50, 150, 30, 30, id="hidden"),))
    art = EntityData("art", position=(0, 60), components={"sprite": Sprite("hills", anchor=(0, 0))})
    front = LayerData("front", repeat=(160, 0), entities=(art,), **fields)
    return Scene(stage=Stage(SIZE, "#ff00ff"), layers=(LayerData("sky"), hidden, front))


@pytest.mark.parametrize(
    ("fields", "quads"),
    [({}, 0), ({"filters": (Blur((3, 3)),)}, 0), ({"alpha": 0.9}, 1), ({"blend": "add"}, 1)],
)
def test_what_lies_behind_the_opaque_part_of_a_strip_is_skipped(open_engine, fields, quads):
    engine = open_engine(strips(**fields), WHITE | {"hills": hills()})
    engine.capture()
    with_hidden = engine.renderer.report(engine.view).quads
    engine.entity("hidden").visible = False
    engine.view.cache = False
    engine.capture()
    assert with_hidden - engine.renderer.report(engine.view).quads == quads


@pytest.mark.parametrize("zoom", [0.23, 0.6, 1.0, 2.7])
@pytest.mark.parametrize("filters", [(), (Blur((6, 6)),)])
def test_skipping_changes_no_pixel(draw, monkeypatch, zoom, filters):
    shot = replace(strips(filters=filters), camera=Camera((150.3, 120.6), zoom))
    skipping = draw(shot, WHITE | {"hills": hills()})
    monkeypatch.setattr("render.segments.span.opaque_parts", lambda *_: ())
    assert np.array_equal(skipping, draw(shot, WHITE | {"hills": hills()}))


@pytest.mark.parametrize(("saves_pixels", "rectangles"), [(True, 2), (False, 1)])
def test_a_gpu_composites_distant_changes_at_once_and_draws_no_more_sprites(
    open_engine, saves_pixels, rectangles
):
    corners = block(0, 0, 4, 4, id="first"), block(630, 470, 4, 4, id="last")
    between = [block(x, 200, 4, 4) for x in range(100, 500, 10)]
    engine = open_engine(scene(*corners, *between, size=(640, 480)), WHITE)
    engine.renderer.encoder.saves_pixels = saves_pixels
    engine.frame()
    engine.entity("first").position, engine.entity("last").position = (1, 1), (631, 471)
    engine.frame()
    report = engine.renderer.report(engine.view)
    assert (len(report.damage), report.quads) == (rectangles, 2)


def test_a_pan_within_what_was_drawn_ahead_sends_nothing_to_the_gpu(open_engine):
    engine = open_engine(Scene(stage=Stage(SIZE), layers=(crowd("land"),)), WHITE)
    for step in range(6):
        engine.camera.position = 160 + 3 * step, 120
        sent = engine.renderer.device.submissions
        cached = engine.capture()
    assert engine.renderer.device.submissions == sent
    live = engine.capture(view=View(engine.world, cache=False))
    assert np.abs(cached.astype(int) - live).max() <= 1


def test_a_zoom_works_out_a_batch_again_only_when_its_mipmap_level_changes(
    open_engine, monkeypatch
):
    art = np.random.default_rng(0).integers(0, 256, (32, 32, 4), np.uint8)
    sprite = EntityData("art", position=(32, 24), components={"sprite": Sprite("art")})
    engine, resolved = open_engine(scene(sprite), {"art": art}), []
    resolve = quad_batches.resolve
    monkeypatch.setattr(quad_batches, "resolve", lambda *a: resolved.append(a) or resolve(*a))
    for zoom in np.linspace(1.5, 0.4, 30):  # a bitmap is halved once, at 62%
        engine.camera.zoom = zoom
        last = engine.capture()
    assert len(resolved) == 2
    fresh = open_engine(engine.world.to_scene(), {"art": art})
    assert (last == fresh.capture()).all()


@pytest.mark.parametrize("way", [(5, 0), (-5, 0), (0, 5), (-4, -3)])
def test_most_steps_of_a_free_pan_draw_nothing_and_all_are_right(open_engine, way):
    graded = Scene(stage=Stage(SIZE), layers=(crowd("land"),), post=Post(glow=1.0, vignette=0.5))
    engine, drawn = open_engine(graded, WHITE), 0
    engine.view.size = 200, 150
    for step in range(30):
        engine.view.window = Window(60 + way[0] * step, 40 + way[1] * step)
        cached, report = engine.capture(), engine.renderer.report(engine.view)
        assert report.submitted  # or whoever shows this view would keep its last picture
        drawn += report.draw_calls > 0
        live = View(engine.world, (200, 150), engine.view.window, cache=False)
        assert np.abs(cached.astype(int) - engine.capture(view=live)).max() <= 1
    assert drawn <= 8


@pytest.mark.parametrize("way", [(40, 0), (-40, 0), (7, 40), (-30, -40)])
def test_a_long_pan_keeps_its_pixels_and_in_software_its_textures(open_engine, way):
    engine, made = open_engine(Scene(stage=Stage(SIZE), layers=(crowd("land"),)), WHITE), []
    engine.view.size, device = (100, 100), engine.renderer.device
    whole = engine.capture(view=View(engine.world, (700, 700), Window(-200, -200), cache=False))
    for step in range(-5, 6):
        x, y = 100 + way[0] * step, 100 + way[1] * step
        engine.view.window = Window(x, y)
        expected = whole[y + 200 : y + 300, x + 200 : x + 300]
        assert np.abs(engine.capture().astype(int) - expected).max() <= 1
        made.append(device.counts["textures"].created)
    assert made[2] == made[-1] or not device.software


@pytest.mark.parametrize("way", [(3, 0), (-3, 0), (0, 3), (0, -3)])
def test_a_cache_moves_within_its_texture_while_there_is_room(open_engine, way):
    encoder, surface, textures = open_engine(Scene()).renderer.encoder, Surface(), []
    for step in range(12):
        window = Rect(0, 0, 70, 70).shifted(way[0] * step, way[1] * step)
        textures.append(surface.image(encoder, window, Canvas.clear).texture)
        assert surface.kept.room.contains(window) and surface.shows(window)
    assert len(set(textures[1:])) == 1
