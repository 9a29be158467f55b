"""Custom GLSL filters, graphs of them, and filters from plugins."""

from typing import Annotated

import msgspec
import numpy as np
import pytest

from assets import load_scene, save_scene
from render.filters import register_filter
from render.pipeline import View, Window
from render.scene import (
    Bloom,
    Blur,
    ColorMatrix,
    Custom,
    Data,
    Filter,
    FilterTexture,
    Graph,
    Haze,
    Lut,
    Mix,
    MultiplaneError,
    Pass,
    PluginFilter,
)  # fmt: skip
from render.scene.fields import Color, about
from tests.render.filters import reference
from tests.render.filters.bench import glsl, premultiplied, set_filters, staged, worst

OWN = "texture(uSampler, vTextureCoord)"
EXTRACT = glsl(
    f"vec4 c = {OWN};\n"
    "float y = dot(c.a > 0.0 ? c.rgb / c.a : vec3(0.0), vec3(0.2126, 0.7152, 0.0722));\n"
    "color = c * max(y - threshold, 0.0) / max(1.0 - threshold, 1e-4);",
    "uniform float threshold;",
)
COMBINE = glsl(
    f"vec4 o = texture(uOriginal, vTextureCoord), b = {OWN} * intensity;\n"
    "float a = clamp(o.a + b.a * (1.0 - o.a), 0.0, 1.0);\n"
    "color = vec4(min(o.rgb + b.rgb, a), a);",
    "uniform sampler2D uOriginal; uniform float intensity;",
)


def solid(expression, declarations="", **fields):
    return Custom(glsl(f"color = vec4({expression}, 1.0);", declarations), **fields)


@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize("reach", ["whole", "padding", "pixel"])
@pytest.mark.parametrize(
    ("on", "frame"),
    [("entity", (35, 27, 85, 69)), ("layer", (-5, -5, 125, 101)), ("scene", (-5, -5, 125, 101))],
)
def test_uvs_span_the_padded_frame_from_the_bottom_left(filtered, on, frame, reach, zoom):
    _, after = filtered([solid("vTextureCoord, 0.0", padding=5, reach=reach)], zoom, on=on)
    y, x = (np.indices(after.shape[:2]) + 0.5) / zoom
    u, v = (x - frame[0]) / (frame[2] - frame[0]), (frame[3] - y) / (frame[3] - frame[1])
    inside = (u > 0) & (u < 1) & (v > 0) & (v < 1)
    assert worst(after, np.dstack([u, v, 0 * u, 0 * u + 1]) * inside[..., None]) <= 1


@pytest.mark.parametrize("translucent", [False, True])
@pytest.mark.parametrize("zoom", [1, 2])
@pytest.mark.parametrize("reach", ["whole", "padding"])
def test_it_samples_its_neighbours(filtered, reach, zoom, translucent):
    body = """vec2 uv = vTextureCoord + vec2(3, 2) * uResolution * uInputSize.zw;
    color = texture(uSampler, clamp(uv, uInputClamp.xy, uInputClamp.zw));"""
    step = Custom(
        glsl(body, "uniform vec4 uInputSize, uInputClamp; uniform float uResolution;"),
        padding=4,
        reach=reach,
    )
    before, after = filtered([step], zoom, translucent)
    assert worst(after, reference.moved(before, -3 * zoom, 2 * zoom)) <= 1


@pytest.mark.parametrize(
    ("zoom", "resolution", "scale"), [(1, None, 1), (2, None, 0.5), (2, 0.5, 1), (1, 4, 0.25)]
)
def test_sizes_follow_the_least_resolution(filtered, zoom, resolution, scale):
    declared = "uniform vec2 uTextureSize; uniform vec4 uOutputSize; uniform float uResolution;"
    step = solid("vec3(uTextureSize.x, uOutputSize.y, uResolution * 100.0) / 255.0", declared)
    _, after = filtered([Graph((Pass(step, scale=scale),), resolution=resolution)], zoom)
    chain = min(zoom, resolution or zoom)
    expected = 40 * chain, 32 * chain * scale, 100 * chain * scale
    assert after[48 * zoom, 60 * zoom, :3] * 255 == pytest.approx(expected, abs=0.6)


@pytest.mark.parametrize(
    ("declaration", "value", "expression"),
    [
        ("float a", 0.4, "a"),
        ("int a", 4, "float(a) / 10.0"),
        ("bool a", True, "a ? 0.4 : 0.0"),
        ("vec3 a", (0, 0.4, 1), "a.y"),
        ("ivec2 a", (9, 2), "float(a.y) / 5.0"),
        ("bvec2 a", (False, True), "a.y && !a.x ? 0.4 : 0.0"),
        ("mat2 a", (0, 0, 0.4, 0), "(a * vec2(0, 1)).x"),
        ("mat4 a", tuple(np.arange(16) / 10), "a[1][0]"),
        ("float a[3]", (0, 0.4, 1), "a[1]"),
        ("float a[3]", (0.4, 0, 1), "a[0]"),
        ("vec2 a[2]", (0, 0, 0, 0.4), "a[1].y"),
        ("vec2 a = vec2(0.4)", None, "a.y"),
    ],
)
@pytest.mark.parametrize("reach", ["whole", "pixel"])
def test_uniforms_of_every_type(filtered, declaration, value, expression, reach):
    uniforms = {} if value is None else {"a": value}
    step = solid(
        f"{expression}, 0.0, 0.0", f"uniform {declaration};", uniforms=uniforms, reach=reach
    )
    assert filtered([step])[1][48, 60, 0] * 255 == pytest.approx(102)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (solid("vec3(a)", "uniform float a;"), '"a" (float) has no value'),
        (solid("a", "uniform vec3 a;", uniforms={"a": (1, 2)}), "takes 3 numbers, not 2"),
        (solid("vec3(a)", "uniform int a;", uniforms={"a": 0.5}), "whole numbers"),
        (solid("vec3(a)", "uniform bool a;", uniforms={"a": 0.5}), "true or false"),
        (solid("vec3(a)", "uniform float a;", uniforms={"a": float("nan")}), "finite"),
        (solid("vec3(a)", "uniform uint a;", uniforms={"a": 1}), "cannot set"),
        (solid("vec3(1)", uniforms={"uTime": 1}), '"uTime" is reserved'),
        (solid("uTime", "uniform vec3 uTime;"), "must be a float"),
        (solid("texture(m, vTextureCoord).rgb", "uniform sampler2D m;"), '"m" has no image'),
        (
            solid("texture(m, vTextureCoord).rgb", "uniform sampler2D m;", textures={"m": "gone"}),
            "gone",
        ),
        (
            solid(
                "vec3(1)",
                vertex="in vec4 aNo; out vec2 vTextureCoord; void main() { gl_Position = aNo; }",
            ),
            "aNo",
        ),
        (Custom(), "no fragment shader"),
        (Custom(file="gone.frag"), "gone.frag"),
        (Custom('#include "compose.glsl"\nvoid main() {}'), "fragment shader"),
        (Lut("gone.cube"), "gone.cube"),
        (PluginFilter(name="some.thing"), 'no plugin provides the filter "some.thing"'),
    ],
)
def test_a_fault_is_reported_and_does_not_stop_the_frame(show, step, message):
    engine = show(staged([Haze(), step]))
    (problem,) = engine.renderer.problems(engine.world)
    assert message in problem.message
    assert problem.message.startswith("filter 1 ")
    assert (problem.entity, problem.warning) == ("art", False)
    assert premultiplied(engine)[40, 60, 3] == 1


@pytest.mark.parametrize("version", ["#version 330 core", "#version 300 es", "// none"])
def test_a_broken_shader_names_the_users_line_and_keeps_the_last_good_picture(show, version):
    engine = show(staged([solid("0.0, 1.0, 0.0")]))
    view = View(engine.world)
    good = premultiplied(engine, view=view)
    set_filters(engine.world, [Custom(glsl("color = nope;").replace("#version 330 core", version))])
    assert np.array_equal(premultiplied(engine, view=view), good)
    (problem,) = engine.renderer.problems(engine.world)
    assert problem.line == 7


def test_a_shader_file_is_read_again_when_it_changes(show):
    engine = show(staged([Custom(file="a.frag")]), {"a.frag": solid("1.0, 0.0, 0.0").fragment})
    view = View(engine.world)
    assert tuple(premultiplied(engine, view=view)[40, 60]) == (1, 0, 0, 1)
    engine.assets.put("a.frag", solid("0.0, 0.0, 1.0").fragment.replace("\n", "\r\n"))
    assert tuple(premultiplied(engine, view=view)[40, 60]) == (0, 0, 1, 1)


@pytest.mark.parametrize("reach", ["whole", "pixel"])
def test_time_reaches_a_shader_that_asks_for_it(show, reach):
    engine = show(staged([solid("vec3(uTime)", "uniform float uTime;", reach=reach)]))
    view = View(engine.world)
    seen = [premultiplied(engine, view=view, time=time)[40, 60, 0] for time in (0.2, 0.6)]
    assert seen == pytest.approx([0.2, 0.6])


def test_an_auxiliary_image_has_its_own_sampling_matrix_and_clamp(filtered):
    pixels = np.array(
        [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [0, 0, 0, 255]]], np.uint8
    )
    body = "texture(m, clamp((mMatrix * vec3(vTextureCoord, 1)).xy, mClamp.xy, mClamp.zw)).rgb"

    def picture(binding):
        step = solid(
            body,
            "uniform sampler2D m; uniform mat3 mMatrix; uniform vec4 mClamp;",
            textures={"m": binding},
        )
        return filtered([step], assets={"map": pixels})[1][32:64, 40:80] * 255

    blocks = pixels.repeat(16, 0).repeat(20, 1)
    assert np.allclose(picture(FilterTexture("map", smoothing=False)), blocks)
    assert np.allclose(picture(FilterTexture("map", False, (-1, 0, 0, -1, 1, 1))), blocks[:, ::-1])
    assert picture("map")[0, 20, :2] == pytest.approx((121, 134), abs=2)  # 10.5 px of 20 along


def test_a_vertex_shader_moves_the_picture_within_its_padding(filtered):
    vertex = """in vec2 aVertexPosition, aTextureCoord; uniform vec2 projectionVector;
    out vec2 vTextureCoord;
    void main() {
        gl_Position = vec4((aVertexPosition + vec2(5, 3)) / projectionVector + vec2(-1, 1), 0, 1);
        vTextureCoord = aTextureCoord;
    }"""
    before, after = filtered([Custom(glsl(f"color = {OWN};"), vertex=vertex, padding=6)])
    assert worst(after, reference.moved(before, 5, 3)) <= 1


@pytest.mark.parametrize("on", ["layer", "scene"])
def test_beyond_the_cameras_frame_the_input_shows(show, on):
    engine = show(staged([solid("0.0, step(0.0, vTextureCoord.x), 0.0")], on, size=(50, 50)))
    picture = premultiplied(engine, view=View(engine.world, (120, 96), Window(), transparent=True))
    plain = premultiplied(show(staged()))
    plain[:50, :50] = 0, 1, 0, 1
    assert worst(picture, plain) == 0


def test_a_shader_that_reads_only_its_own_pixel_is_fused_without_being_told(show):
    swap = Custom(glsl(f"color = {OWN}.gbra;"))
    one, three = (show(staged([swap] * count, "scene")) for count in (1, 3))
    assert worst(premultiplied(three), premultiplied(show(staged()))) <= 1
    premultiplied(one)
    draws = [engine.renderer.report(engine.view).draw_calls for engine in (one, three)]
    assert draws[0] == draws[1]


@pytest.mark.parametrize("reach", ["whole", "pixel"])
@pytest.mark.parametrize(("translucent", "zoom"), [(False, 1), (True, 2)])
def test_a_bloom_built_by_hand_matches_the_built_in_one(filtered, reach, translucent, zoom):
    extract = Custom(EXTRACT, uniforms={"threshold": 0.5}, reach=reach)
    combine = Custom(COMBINE, uniforms={"intensity": 1.2}, reach=reach)
    graph = Graph(
        (
            Pass(extract, scale=0.5),
            Pass(Blur((8, 8)), scale=0.5),
            Pass(combine, textures={"uOriginal": "original"}),
        )
    )
    before, built_in = filtered([Bloom(0.5, 1.2)], zoom, translucent)
    assert worst(before, built_in) > 50
    assert worst(filtered([graph], zoom, translucent)[1], built_in) <= 3


def test_posterizing_after_a_blur_gives_clean_bands(filtered):
    bands = Custom(glsl(f"color = floor({OWN} * 4.0 + 0.5) / 4.0;"), reach="pixel")
    after = filtered([Blur((20, 20)), bands])[1]
    assert set(np.rint(after * 255).ravel()) <= {0, 64, 127, 128, 191, 255}


def test_fused_shaders_may_use_the_same_names(filtered):
    helper = (
        "uniform float k; const float luma = 0.5; vec4 straight(vec4 c) { return c * k * luma; }"
    )
    steps = [
        Custom(glsl(f"color = straight({OWN});", helper), uniforms={"k": k}, reach="pixel")
        for k in (1.6, 1)
    ]
    before, after = filtered(steps)
    assert worst(after, before * 0.4) <= 1


def test_a_fused_shader_may_read_a_sampler_that_it_never_uses(filtered):
    body = f"vec4 unused = texture(other, vTextureCoord); color = {OWN};"
    before, after = filtered([Custom(glsl(body, "uniform sampler2D other;"), reach="pixel")])
    assert worst(before, after) == 0


def test_the_longest_graph_reads_any_earlier_pass(filtered):
    passes = [Pass(Haze(amount=0.02)), Pass(Blur(enabled=False))]
    passes += [Pass(Mix("alpha", 0.1), textures={"uOver": index - 2}) for index in range(2, 32)]
    before, after = filtered([Graph(tuple(passes))])
    results = [reference.apply(before, [Haze(amount=0.02)])] * 2
    for _ in range(30):
        results.append(results[-2] * 0.1 + results[-1] * (1 - results[-2][..., 3:] * 0.1))
    assert worst(after, results[-1]) <= 3
    assert worst(filtered([Graph(tuple(passes), output="original")])[1], before) == 0


@pytest.mark.parametrize(
    ("passes", "message"),
    [
        (
            [{"filter": {"type": "blur"}, "input": 1}, {"filter": {"type": "blur"}}],
            "forward reference",
        ),
        ([{"filter": {"type": "mix"}, "textures": {"uOver": 0}}], "cycle"),
        ([{"filter": {"type": "graph", "passes": [{"filter": {"type": "blur"}}]}}], "nested graph"),
        ([], "1 to 32"),
        ([{"filter": {"type": "blur"}}] * 33, "1 to 32"),
    ],
)
def test_a_bad_graph_is_refused_by_name(passes, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert({"type": "graph", "passes": passes}, Filter)


class Echo(Data, frozen=True):
    shift: Annotated[float, about("To the right.", "px")] = 2.0
    tint_color: Color = "#ffffff"


ECHO = """uniform float uShift; uniform vec4 uTintColor;
vec4 apply() { return source(onGrid(vec2(-uShift, 0.0))) * uTintColor; }"""


def test_a_plugin_adds_a_filter_with_a_struct_and_a_shader(filtered, tmp_path):
    step = PluginFilter(name="test.echo", settings={"shift": 9, "tintColor": "#ff00ff"})
    save_scene(staged([step]), tmp_path / "a.scene.json")
    (step,) = load_scene(tmp_path / "a.scene.json").layers[0].entities[0].filters
    unregister = register_filter("test.echo", Echo, ECHO, lambda settings: abs(settings.shift))
    try:
        with pytest.raises(MultiplaneError, match="already"):
            register_filter("test.echo", Echo, ECHO)
        before, after = filtered([step, ColorMatrix()], zoom=2)
    finally:
        unregister()
    assert worst(after, reference.moved(before, 18, 0) * (1, 0, 1, 1)) <= 1


STRIPES = "color = OWN * step(0.5, fract(vTextureCoord.y * 7.31)) + 0.2 * vTextureCoord.x;"


@pytest.mark.parametrize("on", ["entity", "layer", "scene"])
@pytest.mark.parametrize("first", [Haze(), Blur((12, 12))])
def test_a_shader_that_asks_for_its_place_is_fused_and_gives_the_same(show, on, first):
    def drawn(own):
        shader = Custom(glsl(STRIPES.replace("OWN", own)), padding=3)
        engine = show(staged([first, shader, Blur((9, 9))], on))
        view = View(engine.world, (120, 96), transparent=True)
        return premultiplied(engine, view=view), engine.renderer.report(view).draw_calls

    (fused, few), (verbatim, many) = drawn(OWN), drawn("texture(uSampler, vTextureCoord + 0.0)")
    assert worst(fused, verbatim) <= 1
    assert few < many


@pytest.mark.parametrize(
    ("body", "declarations"),
    [
        ("color = at(1.0 - vTextureCoord);", f"vec4 at(vec2 vTextureCoord) {{ return {OWN}; }}"),
        (f"vec2 p = 1.0 - vTextureCoord, vTextureCoord = p; color = {OWN};", ""),
    ],
)
def test_a_shader_may_hide_the_name_of_its_place(filtered, body, declarations):
    before, after = filtered([Custom(glsl(body, declarations))], on="scene")
    assert worst(after, before[::-1, ::-1]) <= 1
