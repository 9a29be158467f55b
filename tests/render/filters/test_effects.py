"""Every built-in filter against its numpy reference."""

import json

import numpy as np
import pytest

from assets.readers.luts import read_lut
from render.canvas import Canvas
from render.filters import combined_matrix
from render.pipeline import View
from render.scene import (
    Bloom,
    Blur,
    ColorMatrix,
    Displacement,
    DropShadow,
    Glow,
    GradientMap,
    Graph,
    Haze,
    Lut,
    Mix,
    Outline,
    Pass,
    Pixelate,
    Stop,
)  # fmt: skip
from render.scene.sources import ColorTable
from tests.render.filters import reference
from tests.render.filters.bench import art, premultiplied, staged, worst
from tests.render.scenes import WHITE, block, scene

MATRIX = (0.2, 0.7, 0, 0, 20, 0.9, 0, 0.3, 0, -30, 0, 0.5, 0.5, 0.1, 0, 0, 0.1, 0, 0.8, 0)
STOPS = Stop(0.1, "#102060"), Stop(0.6, "#ff4000"), Stop(1, "#ffffc080")
# The tolerance is in levels of 255. A triangular kernel is 4.5 from a Gaussian at each edge.
CASES = [
    ([Blur((3, 3))], 5),
    ([Blur((12, 12))], 9),
    ([Blur((20, 0))], 9),
    ([Blur((2, 19), quality=4)], 4),
    ([ColorMatrix(MATRIX)], 2),
    ([ColorMatrix(MATRIX), Haze()], 2),
    ([Glow()], 12),
    ([Glow(color="#00ffc0", strength=1, alpha=0.7, inner=True)], 6),
    ([Glow(strength=1, knockout=True)], 6),
    ([Glow(strength=1, knockout=True, inner=True)], 6),
    ([DropShadow()], 6),
    ([DropShadow(distance=9, angle=200, color="#203040", hide_object=True)], 6),
    ([DropShadow(distance=5, angle=90, radius=(0, 0), inner=True)], 2),
    ([Bloom(threshold=0.5)], 8),
    ([Bloom(threshold=0.3, intensity=0.6, radius=14, blur_scale=1)], 6),
    ([Outline(thickness=1.5, color="#ff8000")], 2),
    ([Outline(thickness=1, knockout=True)], 2),
    ([Pixelate((6, 4))], 2),
    ([Pixelate((3, 12))], 2),
    ([GradientMap(STOPS, amount=0.8)], 2),
    ([Haze("#8090ff", 0.6)], 2),
    ([Blur((6, 6)), DropShadow(distance=8), Haze()], 8),
]
on_all_input = pytest.mark.parametrize(("translucent", "zoom"), [(0, 1), (1, 1), (0, 2), (1, 2)])


@on_all_input
@pytest.mark.parametrize(("filters", "tolerance"), CASES, ids=lambda case: str(case)[:40])
def test_matches_its_formula(filtered, filters, tolerance, translucent, zoom):
    before, after = filtered(filters, zoom, translucent)
    assert worst(before, after) > 20
    assert worst(after, reference.apply(before, filters, zoom)) <= tolerance


@pytest.mark.parametrize("on", ["layer", "scene"])
def test_layers_and_the_scene_take_chains_too(filtered, on):
    filters = [DropShadow(distance=7), Blur((5, 5)), Haze()]
    before, after = filtered(filters, on=on)
    assert worst(after, reference.apply(before, filters)) <= 8


@on_all_input
def test_displacement(filtered, translucent, zoom):
    y, x = np.mgrid[0:16, 0:24] * 2 * np.pi
    waves = np.dstack([np.sin(x / 24), np.cos(y / 16), x * 0, x * 0 + 1])
    pixels = np.rint(128 + 127 * waves).astype(np.uint8)
    step = Displacement("map", scale=(3, -2), offset=(5, 1))
    before, after = filtered([step], zoom, translucent, assets={"map": pixels})
    # The GPU interpolates the map in bytes, and a level there is 1/127 of the move.
    assert worst(after, reference.displacement(before, step, zoom, pixels)) <= 4 + 6 * zoom


@on_all_input
def test_lut(filtered, translucent, zoom):
    table = np.random.default_rng(1).uniform(-0.1, 1.1, (3, 3, 3, 3)).astype(np.float32)
    before, after = filtered([Lut("t")], zoom, translucent, assets={"t": ColorTable(None, table)})
    assert worst(after, reference.cube(before, table)) <= 2


def test_every_lut_of_the_corpus_gives_its_samples(show, corpus):
    manifest = json.loads((corpus / "manifest.json").read_text())
    cases = [case for case in manifest if case["kind"] == "lut"]
    assert cases
    for case in cases:
        given, expected = ([s[side] for s in case["facts"]["samples"]] for side in ("in", "out"))
        for color, result in zip(given, expected, strict=True):
            # A matrix makes the exact colour, which bytes could not hold.
            rows = [(0, 0, 0, 0, 255 * channel) for channel in color] + [(0, 0, 0, 1, 0)]
            filters = ColorMatrix(tuple(np.ravel(rows).tolist())), Lut("table")
            engine = show(staged(filters), {"table": read_lut(corpus / case["file"])})
            assert worst(premultiplied(engine)[35, 42, :3], np.clip(result, 0, 1)) <= 1, case[
                "file"
            ]


@on_all_input
@pytest.mark.parametrize("mode", ["alpha", "add", "multiply", "screen", "erase", "difference"])
def test_mix_blends_two_inputs(filtered, mode, translucent, zoom):
    graph = Graph(
        (Pass(ColorMatrix(MATRIX)), Pass(Mix(mode, 0.6), "original", textures={"uOver": 0}))
    )
    d, after = filtered([graph], zoom, translucent)
    s = reference.apply(d, [ColorMatrix(MATRIX)]) * 0.6
    sa, da = s[..., 3:], d[..., 3:]
    both = reference.with_alpha(abs(reference.straight(s) - reference.straight(d)), sa * da)
    expected = {
        "alpha": s + d * (1 - sa),
        "add": np.minimum(s + d, 1),
        "multiply": np.dstack([(s * d + d * (1 - sa))[..., :3], da]),
        "screen": s + d - s * d,
        "erase": d * (1 - sa),
        "difference": s * (1 - da) + d * (1 - sa) + both,
    }[mode]
    assert worst(after, expected) <= 2


@pytest.mark.parametrize("quality", [1, 16])
@pytest.mark.parametrize("radius", [0.5, 1, 2, 4, 6, 9, 13, 19, 30, 70, 200])
def test_a_blur_has_the_spread_of_its_radius_and_stays_in_place(show, radius, quality):
    sigma = reference.sigma(radius)
    half = int(4 * sigma) + 7
    edge = block(-900, -900, 900 + half, 2000)
    engine = show(scene(edge, size=(2 * half, 4), filters=(Blur((radius,) * 2, quality),)), WHITE)
    alpha = premultiplied(engine)[2, :, 3]
    kernel, places = -np.diff(alpha), np.arange(1, 2 * half) - half
    assert (alpha[0], alpha[-1]) == (1, 0)
    assert abs(kernel @ places) <= 0.05 * sigma + 0.05
    assert np.sqrt(kernel @ places**2) == pytest.approx(sigma, rel=0.07)


@pytest.mark.parametrize("x", range(30, 36))
def test_a_thin_line_does_not_flicker_under_a_wide_blur(show, x):
    line = block(x, -90, 1, 200)
    engine = show(scene(line, size=(64, 8), filters=(Blur((19, 19)),)), WHITE)
    sigma = reference.sigma(19)
    expected = np.exp(-0.5 * ((np.arange(64) - x) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))
    assert worst(premultiplied(engine)[4, :, 3], expected) <= 3.5


@pytest.mark.parametrize("thickness", [5, 14])
def test_a_thick_outline_is_round_and_has_no_gaps(show, thickness):
    engine = show(
        scene(block(20, 20, 1, 1), size=(41, 41), filters=(Outline(thickness=thickness),)), WHITE
    )
    alpha, distance = premultiplied(engine)[..., 3], np.hypot(*np.mgrid[-20:21, -20:21])
    assert alpha[distance <= thickness - 1.5].min() > 0.95
    assert alpha[distance >= thickness + 2].max() < 0.05


@pytest.mark.parametrize(
    "sharp",
    [
        ColorMatrix((1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 40, -5000)),
        Pixelate((3, 3)),
    ],
)
def test_sharp_steps_after_a_blur_stay_sharp(filtered, sharp):
    soft = filtered([Blur((20, 20))])[1]
    after = filtered([Blur((20, 20)), sharp])[1]
    # One level of the blurred alpha is 40 after the matrix.
    assert worst(after[..., 3], reference.apply(soft, [sharp])[..., 3]) <= 45
    steps = np.abs(np.diff(after[48, :, 3]))
    assert steps.max() > 2.5 * np.abs(np.diff(soft[48, :, 3])).max()


@pytest.mark.parametrize("background", ["#000000", "#ffffff", None])
@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("radius", [0, 3, 20])
def test_soft_white_art_has_no_dark_fringe(show, background, cache, radius):
    soft = art()
    soft[..., 3] = np.clip(400 * (1 - np.hypot(*np.mgrid[-1:1:32j, -1:1:40j])), 0, 255)
    soft[..., :3] = 255 * (soft[..., 3:] > 0)  # black where it is clear, as editors save it
    engine = show(staged([Blur((radius, radius))]), {"art": soft})
    picture = premultiplied(engine, 1.5)
    assert np.array_equal(picture[..., 0], picture[..., 3])
    if background:
        stage = scene(
            *staged([Blur((radius, radius))]).layers[0].entities,
            size=(120, 96),
            background=background,
        )
        engine = show(stage, {"art": soft})
        seen = premultiplied(engine, view=View(engine.world, (180, 144), cache=cache))
        assert worst(seen[..., 0], 1 if background == "#ffffff" else picture[..., 3]) <= 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (ColorMatrix(), (0.8, 0.4, 0.2)),
        (ColorMatrix(saturation=0), [0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.2] * 3),
        (ColorMatrix(brightness=0.1, contrast=2), (1.2, 0.4, 0.0)),
        (ColorMatrix(preset="invert"), (0.2, 0.6, 0.8)),
        (ColorMatrix(hue=180), (0.1412, 0.5412, 0.7412)),  # mirrored about its luma, 0.4706
        (ColorMatrix(hue=90), (0.2, 0.5846, 0.1416)),  # as CSS's hue-rotate gives it
    ],
)
def test_the_friendly_form_of_a_colour_matrix(settings, expected):
    matrix = np.reshape(combined_matrix(settings), (4, 5))
    assert matrix @ (0.8, 0.4, 0.2, 1, 1 / 255) == pytest.approx((*expected, 1), abs=2e-3)


@pytest.mark.parametrize("radius", [2.0, 5.0, 11.0])
def test_the_blur_of_a_gpu_equals_that_of_a_software_renderer(engine, show, radius, monkeypatch):
    def blurred():
        square = block(20, 14, 20, 20, filters=(Blur((radius, radius)),))
        return show(scene(square), WHITE).capture()

    in_software = blurred()
    monkeypatch.setattr(engine.renderer.device, "software", False)
    assert np.abs(blurred().astype(int) - in_software).max() <= 1


@pytest.mark.parametrize(
    ("step", "mixed"),
    [(Outline(thickness=3), []), (Blur((4, 4)), []), (DropShadow(), ["r32f"])],
)
def test_software_mixes_four_texels_only_where_it_must(engine, show, step, mixed, monkeypatch):
    formats, draw = [], Canvas.draw

    def spy(canvas, shader, uniforms, *rest, **named):
        taps = (value for name, value in uniforms.items() if "Image_" in name)
        formats.extend(tap.texture.format for tap in taps if tap.smooth)
        draw(canvas, shader, uniforms, *rest, **named)

    if not engine.renderer.device.software:
        pytest.skip("a GPU mixes texels for free")
    monkeypatch.setattr(Canvas, "draw", spy)
    assert premultiplied(show(scene(block(20, 14, 20, 20, filters=(step,))), WHITE)).any()
    assert formats == mixed


@pytest.mark.parametrize("translucent", [False, True])
@pytest.mark.parametrize("radius", [4.0, 4.7, 5.4])
def test_a_narrow_blur_of_a_layer_is_exact_on_half_the_grid(
    filtered, monkeypatch, radius, translucent
):
    scales, draw = [], Canvas.draw

    def spy(canvas, shader, uniforms, *rest, **named):
        scales.extend(canvas.image.scale for name in uniforms if name.startswith("uTaps"))
        draw(canvas, shader, uniforms, *rest, **named)

    monkeypatch.setattr(Canvas, "draw", spy)
    before, after = filtered(blur := [Blur((radius, radius))], 1, translucent, on="layer")
    assert worst(after, reference.apply(before, blur)) <= 4
    assert scales == [(0.5, 0.5)] * 2


@pytest.mark.parametrize("width", [1, 2, 3, 5])
@pytest.mark.parametrize("place", [20, 21])
def test_a_dot_is_blurred_alike_on_either_side_of_a_coarse_texel(show, place, width):
    dot, sharp = block(place, place, width, width), np.zeros((40, 40, 4))
    sharp[place : place + width, place : place + width] = 1
    engine = show(scene(dot, size=(40, 40), filters=(Blur((4, 4)),)), WHITE)
    assert worst(premultiplied(engine), reference.gaussian(sharp, (4, 4), 1)) <= 4
