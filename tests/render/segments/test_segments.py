import json

import numpy as np
import pytest
from msgspec.structs import replace

from render.pipeline import View
from render.scene import (
    CONTINUOUS,
    RETAINED,
    Camera,
    EntityData,
    Layer,
    LayerData,
    Plan,
    Scene,
    SegmentDefinition,
    Sprite,
    Stage,
)
from tests.render.scenes import ROUNDING, WHITE, block, color_at

LAYERS = "abcde"
SIZE = (800, 600)


def plan(text):
    """'R Cb Rd' is retained, then continuous from layer b, then retained from layer d."""
    strategies = {"R": RETAINED, "C": CONTINUOUS}
    return Plan(
        segments=tuple(
            SegmentDefinition(strategies.get(w[0], w[0]), w[1:] or None) for w in text.split()
        )
    )


@pytest.fixture
def open_plan(open_engine):
    def open_plan(text, frames=1):
        layers = tuple(
            LayerData(
                name, entities=(block(20 * index, 10, 70, 60, f"#{50 * index:02x}80ffc0", id=name),)
            )
            for index, name in enumerate(LAYERS)
        )
        engine = open_engine(Scene(stage=Stage(SIZE), layers=layers, plan=plan(text)), WHITE)
        for _ in range(frames):
            engine.frame(0)
        return engine

    return open_plan


def snapshot(engine):
    engine.frame(0)
    return engine.renderer.diagnostics(engine.view)


def members(engine):
    return [
        "".join(layer.layer_id for layer in segment.layers) for segment in snapshot(engine).segments
    ]


def builds(engine):
    return [segment.build for segment in snapshot(engine).segments]


def move(engine, name, x, y=10):
    engine.world.set_authored(engine.world.row(name), "position", (x, y))


def configure(engine, **settings):
    engine.world.set_settings(replace(engine.world.authored_settings, **settings))


def assert_same_as_live(engine):
    live = engine.capture(view=View(engine.world, cache=False))
    assert np.abs(engine.capture().astype(int) - live).max() <= 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R", ["abcde"]),
        ("C", ["abcde"]),
        ("R Cb Rd", ["a", "bc", "de"]),
        ("C Rb Rd", ["a", "bc", "de"]),
        ("R Rc Ce", ["ab", "cd", "e"]),
        ("R Cb Rc Cd Re", list("abcde")),
        ("R Rc", ["ab", "cde"]),
    ],
)
def test_segments_cover_the_layers_and_only_retained_ones_own_a_cache(open_plan, text, expected):
    engine = open_plan(text)
    assert members(engine) == expected
    state = snapshot(engine)
    assert [layer for segment in state.segments for layer in segment.layers] == state.style_layers
    assert [layer.layer_index for layer in state.style_layers] == [0, 1, 2, 3, 4]
    assert (state.retained_segment_count, state.continuous_segment_count) == (
        text.count("R"),
        text.count("C"),
    )
    for word, segment in zip(text.split(), state.segments, strict=True):
        cache = (
            segment.cache_state,
            segment.build,
            segment.texture_create,
            segment.texture_bytes > 0,
        )
        assert cache == (("valid", 1, 1, True) if word[0] == "R" else (None, None, None, False))
    assert_same_as_live(engine)


def test_caches_are_made_lazily(open_plan):
    engine = open_plan("R Rc", frames=0)
    segments = engine.renderer.diagnostics(engine.view).segments
    assert [(s.cache_state, s.texture_bytes) for s in segments] == [("unbuilt", 0)] * 2


def test_a_hidden_boundary_keeps_its_place(open_plan):
    engine = open_plan("R Cb Rd")
    before = snapshot(engine)
    for name in "bc":
        engine.world.set_layer(replace(engine.world.layer(name), visible=False))
    after = snapshot(engine)
    assert members(engine) == ["a", "bc", "de"]
    assert (after.topology_revision, after.config_revision) == (
        before.topology_revision,
        before.config_revision,
    )
    assert [layer.visible for layer in after.style_layers] == [True, False, False, True, True]
    assert builds(engine) == [1, None, 1]


@pytest.mark.parametrize(
    ("invalid", "cause"),
    [
        (plan(""), "empty"),
        (plan("R Cz"), "missing"),
        (plan("R C"), "missing"),
        (plan("R Cb Rb"), "duplicate"),
        (plan("R Cd Rb"), "out of order"),
        (plan("R Ca"), "out of order"),
        (plan("Rb Cd"), "first"),
        (plan("R Xb"), "unknown strategy"),
        (Plan(schema_version=2), "schema version"),
    ],
)
def test_an_invalid_plan_draws_live_releases_its_caches_and_recovers(open_plan, invalid, cause):
    engine = open_plan("R Cb Rd")
    picture = engine.capture()
    configure(engine, plan=invalid)
    state = snapshot(engine)
    assert (state.valid, state.fallback, state.coverage_complete, state.segments) == (
        False,
        True,
        False,
        [],
    )
    assert cause in state.last_reason and state.cache_bytes == 0
    assert [layer.layer_id for layer in state.style_layers] == list(LAYERS)
    assert np.abs(engine.capture().astype(int) - picture).max() <= 4
    configure(engine, plan=plan("R Cb Rd"))
    assert members(engine) == ["a", "bc", "de"]
    assert snapshot(engine).config_revision == state.config_revision + 1


def test_a_scene_without_layers_is_no_error(open_engine):
    engine = open_engine(Scene(stage=Stage((8, 8), "#123456")))
    assert color_at(engine.capture(), 4, 4) == "#123456"
    assert snapshot(engine).valid and not engine.renderer.problems(engine.world)


def test_an_inserted_layer_joins_the_segment_around_it(open_plan):
    engine = open_plan("R Cb Rd")
    before = snapshot(engine)
    a, b, c, d, e = engine.world.authored_layers
    engine.world.set_layers([a, Layer("x"), b, Layer("y"), c, d, e, Layer("z")])
    assert members(engine) == ["ax", "byc", "dez"]
    after = snapshot(engine)
    assert (after.topology_revision, after.config_revision) == (
        before.topology_revision + 1,
        before.config_revision,
    )


def test_a_deleted_boundary_fails_safe_and_resolves_when_it_is_back(open_plan):
    engine = open_plan("R Cb Rd")
    layers = engine.world.authored_layers
    engine.world.set_layers([layer for layer in layers if layer.id != "d"])
    assert not snapshot(engine).valid
    assert_same_as_live(engine)
    engine.world.set_layers(layers)
    assert members(engine) == ["a", "bc", "de"]


def test_with_the_cache_off_the_diagnostics_stay_whole(open_plan):
    engine = open_plan("R Cb Rd")
    engine.view.cache = False
    state = snapshot(engine)
    assert members(engine) == ["a", "bc", "de"] and state.valid and not state.enabled
    assert [(s.cache_state, s.resource_release) for s in state.segments[::2]] == [
        ("disabled", 1)
    ] * 2
    assert state.cache_bytes == 0 and state.fast_path_fallback_reason == "cache-disabled"


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("b", "c", ["a", "bc", "de"]),
        ("a", "b", ["ab", "cde"]),
        ("d", "e", ["abc", "de"]),
        ("a", "e", ["abcde"]),
    ],
)
def test_a_continuous_range_is_another_way_to_the_one_plan(open_plan, start, end, expected):
    engine = open_plan("R")
    engine.renderer.set_continuous_range(engine.world, start, end)
    assert members(engine) == expected
    state = snapshot(engine)
    assert state.config_source == "continuous-range-compat"
    assert [s.resolved_start_layer_id for s in state.segments if s.strategy == CONTINUOUS] == [
        start
    ]
    configure(engine, plan=plan("R Re"))
    assert (members(engine), snapshot(engine).config_source) == (
        ["abcd", "e"],
        "explicit-render-segment-plan",
    )


def test_a_change_invalidates_only_its_segment_and_names_the_cause(open_plan):
    engine = open_plan("R Rb Rd")
    move(engine, "c", 300)
    assert builds(engine) == [1, 2, 1]
    middle = snapshot(engine).segments[1]
    assert (middle.last_invalidation_reason, middle.last_invalidation_layer_id) == (
        "content-changed",
        "c",
    )
    assert (middle.invalidation, middle.content_revision, middle.reuse) == (1, 1, 1)


def test_a_reloaded_image_invalidates_the_segments_that_show_it(open_plan):
    engine = open_plan("R Rb Rd")
    engine.assets.put("other", WHITE["white"].copy())
    engine.world.set_component(engine.world.row("e"), "sprite", Sprite("other"))
    engine.frame(0)
    engine.assets.put("other", np.full((30, 30, 4), 200, np.uint8))
    assert builds(engine) == [1, 1, 3]
    assert snapshot(engine).segments[2].last_invalidation_reason == "asset-reloaded"


def test_the_fast_path_holds_with_several_live_segments(open_plan):
    engine = open_plan("R Cb Rc Cd Re")
    for step in range(1, 6):
        move(engine, "b", 20 + step)
        move(engine, "d", 60 + step)
        engine.frame(0)
        assert engine.renderer.report(engine.view).quads == 2
    state = engine.renderer.diagnostics(engine.view)
    assert (state.fast_path_hit, state.fast_path_miss, state.fast_path_active) == (5, 1, True)
    assert state.fast_path_miss_reasons == {"first-frame": 1}
    assert engine.renderer.report(engine.view).draw_calls == 2 + ROUNDING, (
        "drawn through the caches above them"
    )
    assert_same_as_live(engine)


def test_an_unchanged_frame_is_not_submitted(open_plan):
    engine = open_plan("R Cb Rd")
    sent = engine.renderer.device.submissions
    engine.world.set_authored(engine.world.row("a"), "name", "renamed")
    engine.frame(5)
    assert (
        engine.renderer.device.submissions == sent
        and not engine.renderer.report(engine.view).submitted
    )


def test_a_small_change_repaints_only_its_damage(open_plan):
    engine = open_plan("R")
    move(engine, "e", 600, 500)
    report = snapshot(engine).frame
    assert len(report.damage) == 2 and report.damaged_pixels <= 2 * (70 + 8) * (60 + 8)
    assert_same_as_live(engine)


def test_a_pan_shifts_the_cache(open_plan):
    engine = open_plan("R")
    drawn = 0
    for step in range(1, 21):
        configure(engine, camera=Camera((400 - 3.3 * step, 300)))
        engine.frame(0)
        drawn += engine.renderer.report(engine.view).quads
    assert builds(engine) == [2] and drawn <= 1
    assert_same_as_live(engine)


def test_what_an_opaque_layer_covers_is_skipped(open_plan):
    engine = open_plan("C Rd")
    cover = Sprite("white", anchor=(0, 0), size=SIZE)
    row = engine.world.row("d")
    engine.world.set_component(row, "sprite", cover)
    engine.world.set_authored(row, "tint", "#ffffff")
    move(engine, "d", 0, 0)
    assert snapshot(engine).frame.quads == 2


def test_past_the_budget_a_segment_draws_live_and_says_so(open_plan):
    engine = open_plan("R Rc", frames=0)
    engine.renderer.encoder.cache_budget = 6_000_000
    first, second = snapshot(engine).segments
    assert (first.cache_state, second.cache_state) == (
        "valid",
        "live",
    ) and "budget" in second.live_reason
    assert_same_as_live(engine)


def test_a_blend_that_reads_below_is_drawn_live_with_the_reason(open_plan):
    engine = open_plan("R Rc")
    engine.world.set_layer(replace(engine.world.layer("d"), blend="overlay"))
    assert 'layer "d" has the blend mode overlay' in snapshot(engine).segments[1].live_reason
    assert_same_as_live(engine)


def test_the_snapshot_as_json_has_the_agreed_names(open_engine):
    layer = LayerData(
        "roads", type="line", source="osm", source_layer="road", entities=(EntityData("e"),)
    )
    engine = open_engine(Scene(layers=(layer,)))
    engine.view.profile = True
    found = json.loads(snapshot(engine).to_json())
    top = """schemaVersion enabled configured valid configSource configRevision topologyRevision
        styleLayerCount segmentCount retainedSegmentCount continuousSegmentCount coverageComplete
        fallback lastReason fastPathEligible fastPathActive fastPathFallbackReason fastPathHit
        fastPathMiss fullCpuFrame segments styleLayers frame"""
    segment = """segmentIndex strategy configuredStartLayerId beginIndex endExclusive layers
        layerCount resolvedStartLayerId resolvedEndLayerId cacheState contentRevision
        build reuse invalidation lastInvalidationReason textureCreate compositeCreate
        resourceRelease drawCalls textureBytes"""
    assert found.keys() >= set(top.split()) and found["segments"][0].keys() >= set(segment.split())
    assert found["frame"].keys() >= {"drawCalls", "submitted", "damagedPixels"}
    assert found["segments"][0]["timeMs"] > 0
    assert found["styleLayers"] == [
        {
            "layerIndex": 0,
            "layerId": "roads",
            "layerType": "line",
            "visible": True,
            "sourceId": "osm",
            "sourceLayer": "road",
        }
    ]
