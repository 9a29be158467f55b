"""What the renderer saves by itself, with the default plan."""

import numpy as np
import pytest
from msgspec.structs import replace

from render.pipeline import View
from render.scene import (
    RETAINED,
    Blur,
    Camera,
    EntityData,
    LayerData,
    Plan,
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
