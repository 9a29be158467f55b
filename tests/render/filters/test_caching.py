"""The work that chains avoid, and that avoiding it never shows."""

import random

import numpy as np
import pytest
from msgspec.structs import replace

from render.filters import chain, describe
from render.pipeline import View, Window
from render.scene import (
    CONTINUOUS,
    Bloom,
    Blur,
    Camera,
    ColorMatrix,
    Custom,
    Displacement,
    DropShadow,
    Glow,
    GradientMap,
    Graph,
    Haze,
    LayerData,
    Mix,
    Outline,
    Pass,
    Pixelate,
    Plan,
    SegmentDefinition,
)  # fmt: skip
from tests.render.filters import reference
from tests.render.filters.bench import art, glsl, premultiplied, set_filters, staged, worst
from tests.render.scenes import ROUNDING, WHITE, block, scene

LIVE = Plan(segments=(SegmentDefinition(CONTINUOUS),))
OWN = "texture(uSampler, vTextureCoord)"
RIPPLE = glsl(
    "vec2 move = sin(vTextureCoord.yx * 9.0) * 4.0 * uResolution / uTextureSize;"
    "color = texture(uSampler, vTextureCoord + move);",
    "uniform vec2 uTextureSize; uniform float uResolution;",
)
CHAINS = {
    "blur": [Blur((4, 4))],
    "wide blur": [Blur((19, 30)), Haze()],
    "reduced input": [Blur((70, 70))],
    "blurs": [Blur((25, 25)), Blur((1, 1)), Blur((2, 2))],
    "low resolution": [Glow(resolution=0.3, strength=1)],
    "shadow": [DropShadow(distance=25, radius=(14, 14), color="#ff00ff")],
    "bloom": [Blur((14, 14)), Bloom(0.2, 0.5, 20)],
    "outline": [Outline(thickness=3.5)],
    "pixelate": [Pixelate((13, 5.5))],
    "displacement": [Displacement("art", (6, 6))],
    "filling matrix": [
        ColorMatrix((1, 0, 0, 0, 90, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.5, 60)),
        Blur(),
    ],
    "custom": [Custom(RIPPLE, padding=4)],
    "custom with reach": [Custom(RIPPLE, padding=4, reach="padding"), Blur()],
    "custom pixel": [Custom(glsl(f"color = {OWN} * 0.5 + 0.2;"), reach="pixel")],
    "graph": [
        Graph((Pass(Haze(), scale=0.1), Pass(Mix("add"), "original", textures={"uOver": 0})))
    ],
}


def work(engine, view):
    engine.renderer.render(view)
    return engine.renderer.report(view)


@pytest.mark.parametrize("on", ["entity", "layer", "scene"])
@pytest.mark.parametrize("name", CHAINS)
def test_edits_and_pans_leave_the_picture_of_a_fresh_view(show, name, on):
    start = staged(CHAINS[name], on, size=(160, 120))
    (layer,) = start.layers
    parent = replace(layer.entities[0], children=(block(60, 40, 9, 9, id="child"),))
    engine = show(replace(start, layers=(replace(layer, entities=(parent,)),)), WHITE)
    world, rng = engine.world, random.Random(name)
    view = View(world, transparent=True)
    for turn in range(8):
        if turn == 4:
            world.set_settings(replace(world.settings, camera=Camera(zoom=1.7, rotation=20)))
        elif turn % 2:
            world.set_authored(
                world.row("child"), "position", (rng.uniform(20, 110), rng.uniform(10, 80))
            )
        else:
            position = rng.uniform(65, 95), rng.uniform(45, 75)
            camera = replace(world.settings.camera, position=position)
            world.set_settings(replace(world.settings, camera=camera))
        cached = premultiplied(engine, view=view)
        assert worst(cached, premultiplied(engine, view=replace_view(view, cache=False))) <= 3, turn


def replace_view(view, **fields):
    return View(view.world, view.size, view.window, transparent=view.transparent, **fields)


@pytest.mark.parametrize("zoom", [0.4, 2])
@pytest.mark.parametrize(
    "name", [name for name in CHAINS if name not in ("filling matrix", "custom pixel")]
)
def test_padding_and_margin_hold_all_that_a_chain_draws(show, name, zoom):
    # The scene's chain is not cut to any bounds, so it shows where the filters really reach.
    engine = show(
        replace(scene(block(7, 9, 21, 22), size=(64, 64)), filters=tuple(CHAINS[name])), WHITE
    )
    facts = describe(tuple(CHAINS[name]), engine.renderer.resources)
    reach = facts.padding * zoom + facts.margin + 1
    side = int(reach) + 30
    view = View(
        engine.world,
        (2 * side + 90,) * 2,
        Window(-side / zoom, -side / zoom, zoom),
        transparent=True,
    )
    rows, columns = np.nonzero(premultiplied(engine, view=view).any(axis=2))
    assert min(columns.min() - 7 * zoom, rows.min() - 9 * zoom) - side >= -reach
    assert max(columns.max() - 28 * zoom, rows.max() - 31 * zoom) - side <= reach


@pytest.mark.parametrize("name", CHAINS)
def test_tiles_of_an_export_join_without_a_seam(show, name):
    engine = show(staged(CHAINS[name], "scene"))
    whole = View(engine.world, transparent=True)
    tiles = [
        premultiplied(engine, view=replace_view(whole, tile=(x, 0, width, 96), cache=False))
        for x, width in ((0, 53), (53, 67))
    ]
    assert worst(np.hstack(tiles), premultiplied(engine)) <= 3


def test_padding_includes_descendants_and_changes_no_bounds(show):
    shadow = DropShadow(distance=15, angle=0, radius=(0, 0))
    child = block(0, 0, 10, 10, filters=(shadow,))
    parent = block(8, 8, 10, 10, id="art", children=(child,), filters=(shadow, shadow))
    engine = show(scene(parent, size=(80, 24)), WHITE)
    assert [premultiplied(engine)[12, x, 3] for x in (10, 25, 40, 55, 70)] == [1, 1, 1, 1, 0]
    assert tuple(engine.renderer.bounds(engine.world)[:, engine.world.row("art")]) == (8, 8, 18, 18)
    assert list(engine.renderer.pick(View(engine.world), 55, 12)) == []


def test_content_outside_the_view_blurs_into_it(show):
    engine = show(scene(block(-200, -200, 200, 500), filters=(Blur((10, 10)),)), WHITE)
    assert premultiplied(engine)[20, 0, 3] == pytest.approx(0.455, abs=0.02)  # Φ(−0.5 / σ)


@pytest.mark.parametrize("on", ["entity", "layer", "scene"])
def test_a_slider_redraws_no_sprites_and_no_earlier_filter(show, on):
    engine = show(staged([Outline(), Glow()], on))
    view = View(engine.world)
    first = work(engine, view)
    set_filters(engine.world, [Outline(), Glow(color="#00ff00")], on)
    recoloured = work(engine, view)
    assert (first.quads, recoloured.quads) == (1, 0)
    assert recoloured.draw_calls <= 2 < first.draw_calls - 3


def test_a_still_filter_on_a_live_layer_does_not_run_again(show):
    start = staged([Outline(), Bloom()])
    layers = (
        *start.layers,
        LayerData("top", entities=(block(0, 0, 120, 96, id="veil", alpha=0.1),)),
    )
    engine = show(replace(start, layers=layers, plan=LIVE), WHITE)
    view = View(engine.world)
    for alpha in (0.2, 0.3, 0.4):
        engine.world.set_authored(engine.world.row("veil"), "alpha", alpha)
        report = work(engine, view)
    assert (report.draw_calls, report.quads) == (2 + ROUNDING, 1)  # the kept result, and the veil


def test_a_lone_colour_matrix_runs_inline_and_neighbours_fuse(show):
    def draws(filters):
        engine = show(staged(filters))
        return work(engine, View(engine.world, cache=False)).draw_calls

    pixel = Custom(glsl(f"color = {OWN}.bgra;"), reach="pixel")
    assert draws([ColorMatrix(hue=40)]) == draws([]) == 1 + ROUNDING
    assert draws([ColorMatrix(hue=40), Haze(), pixel, GradientMap()]) == 2 + ROUNDING
    assert draws([Blur((3, 3)), Haze(), ColorMatrix(hue=40)]) == 3 + ROUNDING


def test_a_thousand_frames_of_edits_leave_the_gpu_counters_flat(show):
    engine = show(staged())
    view, device, pool = View(engine.world), engine.renderer.device, engine.renderer.encoder.pool
    custom = glsl(f"color = {OWN} * k;", "uniform float k;")
    counts = []
    for frame in range(1000):
        k = frame / 1000
        chain = Blur((2 + frame % 4,) * 2), Custom(custom, uniforms={"k": k}), ColorMatrix(hue=k)
        set_filters(engine.world, chain[frame % 2 :])
        engine.renderer.render(view)
        assert len(pool.idle) <= 32 and sum(texture.bytes for texture in pool.idle) <= 160 << 20
        if frame in (199, 999):
            device.collect()
            counts.append(
                {kind: (count.created, count.bytes) for kind, count in device.counts.items()}
            )
    assert counts[0] == counts[1]


@pytest.mark.parametrize("on", ["entity", "scene"])
@pytest.mark.parametrize(
    "filters",
    [
        [Blur((1e9, 1e9))],
        [Glow(radius=(300, 300))],
        [DropShadow(distance=5000)],
        [Custom(RIPPLE, padding=4)],
    ],
)
def test_no_zoom_or_radius_is_too_much_for_a_small_gpu(show, monkeypatch, filters, on):
    engine = show(staged(filters, on))
    monkeypatch.setattr(engine.renderer.device, "max_texture_size", 1024)
    picture = premultiplied(
        engine, view=View(engine.world, (96, 64), Window(50, 48, 200), transparent=True)
    )
    assert (
        picture[..., 3].min() == 0 if isinstance(filters[0], Blur) else picture[..., 3].min() > 0.5
    )


def test_a_view_as_large_as_the_gpus_limit_is_filtered_in_parts(show, monkeypatch):
    engine = show(staged([Blur((6, 6))], "scene", size=(256, 96)))
    expected = premultiplied(engine)
    monkeypatch.setattr(engine.renderer.device, "max_texture_size", 256)
    assert worst(premultiplied(engine), expected) <= 1


def test_the_packed_enlargement_equals_the_plain_one(show, monkeypatch):
    filters = [Blur((19, 19))]
    pictures = []
    for software in (True, False):
        engine = show(staged(filters, "scene", size=(301, 131)))
        monkeypatch.setattr(engine.renderer.device, "software", software)
        pictures.append(premultiplied(engine))
    assert worst(*pictures) <= 2
    assert (
        worst(pictures[0], reference.apply(premultiplied(show(staged(size=(301, 131)))), filters))
        <= 9
    )


def test_an_opaque_backdrop_is_copied_and_looks_as_if_drawn(show):
    wall = np.random.default_rng(0).integers(0, 256, (130, 140, 4), np.uint8) | np.uint8(
        [0, 0, 0, 255]
    )
    engine = show(staged(size=(200, 170)), {"art": wall})
    view = View(engine.world, cache=False)
    assert work(engine, view).draw_calls == ROUNDING
    assert np.allclose(premultiplied(engine, view=view)[32:162, 40:180] * 255, wall)


EXTREMES = [
    Blur((1e9, 0)),
    Blur((1e-9, 1e-9), 16, resolution=1e-9),
    Glow(radius=(0, 0), strength=1e9, resolution=1e9),
    DropShadow(distance=-1e9, angle=1e9),
    Bloom(1, 1e9, 1e9, 1e-9),
    Outline(thickness=0),
    Outline(thickness=1e9),
    Pixelate((1e-9, 1e9)),
    Displacement("art", (-1e9, 0), (1e9, 1e9)),
    ColorMatrix((1e9,) * 20),
    GradientMap(GradientMap().stops[:1]),
    Custom(RIPPLE, padding=1e9),
    Graph((Pass(Custom(RIPPLE), scale=1e-9), Pass(Blur(), scale=1e-9))),
    Mix(),
]


@pytest.mark.parametrize("step", EXTREMES, ids=lambda step: type(step).__name__)
@pytest.mark.parametrize("on", ["entity", "layer", "scene"])
def test_extreme_values_draw_and_are_no_problem(show, monkeypatch, step, on):
    engine = show(staged([step], on, size=(48, 40)))
    monkeypatch.setattr(engine.renderer.device, "max_texture_size", 1024)
    view = View(engine.world)
    for scale, zoom in (((1, 1), 1), ((0, 0), 1), ((-1, 1), 1e-4), ((1, 1), 1e4)):
        engine.world.set_authored(engine.world.row("art"), "scale", scale)
        engine.world.set_settings(replace(engine.world.settings, camera=Camera(zoom=zoom)))
        assert premultiplied(engine, view=view).shape == (40, 48, 4)
    assert engine.renderer.problems(engine.world) == []


@pytest.mark.parametrize("on", ["entity", "layer"])
def test_a_chain_that_only_recolours_is_planned_once_in_a_zoom(open_engine, monkeypatch, on):
    engine, plans, build = open_engine(staged([Haze()], on), {"art": art()}), [], chain.build
    monkeypatch.setattr(chain, "build", lambda *a: plans.append(a) or build(*a))
    for zoom in (1, 1, 1.1, 1.3, 1.3, 0.8):
        engine.camera.zoom = zoom
        last = engine.capture()
    assert len(plans) == 1
    fresh = open_engine(engine.world.to_scene(), {"art": art()}).capture()
    assert np.abs(last.astype(int) - fresh).max() <= 1
