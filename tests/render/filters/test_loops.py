"""Loops in users' shaders end, and those that would not are problems."""

import numpy as np
import pytest
from msgspec.structs import replace

from render.filters import register_filter
from render.gpu.loops import MAX_TURNS
from render.scene import Custom, Data, PluginFilter, Shader
from tests.render.filters.bench import glsl, premultiplied, set_filters, staged

OWN = "texture(uSampler, vTextureCoord)"
RUNAWAYS = [
    "for (int i = 0; i < 8; i--) color += texture(uSampler, vTextureCoord + float(i));",
    f"for (int i = 0; i < 8; i++) for (int j = 0; j < 8; i--) color += {OWN};",
    f"while (color.a < 2.0) color = {OWN};",
    f"do {{ color = {OWN}; }} while ((color.a) < 2.0);",
    f"for (;;) {{ color = {OWN}; if (color.r < 2.0) continue; break; }} if (color.r < 2.) discard;",
]


def shaded(fragment, **uniforms):
    made = staged()
    entity = made.layers[0].entities[0]
    components = {
        **entity.components,
        "shader": Shader("custom", fragment=fragment, uniforms=uniforms),
    }
    layer = replace(made.layers[0], entities=(replace(entity, components=components),))
    return replace(made, layers=(layer,))


def filtered_by(fragment, **uniforms):
    return staged([Custom(fragment, uniforms=uniforms)])


def messages(engine):
    return [problem.message for problem in engine.problems()]


@pytest.mark.parametrize("stage", [shaded, filtered_by])
@pytest.mark.parametrize("loop", RUNAWAYS)
def test_a_runaway_is_a_problem_and_is_left_out(show, stage, loop):
    plain = premultiplied(show(staged()))
    engine = show(stage(glsl(f"color = vec4(0.0); {loop}")))
    (message,) = messages(engine)
    assert "fragment shader: a loop does not end" in message
    assert np.array_equal(premultiplied(engine), plain)


def test_so_is_one_in_a_vertex_shader(show):
    vertex = (
        "in vec2 aVertexPosition; out vec2 vTextureCoord; void main() { vec2 p = aVertexPosition;"
        "for (int i = 0; i < 4; i--) p = sin(p); vTextureCoord = p; gl_Position = p.xyxy; }"
    )
    (message,) = messages(show(staged([Custom(glsl(f"color = {OWN};"), vertex=vertex)])))
    assert "vertex shader: a loop does not end" in message


def test_and_one_in_a_plugins_filter(show):
    class Smear(Data, frozen=True):
        step: float = 1.0

    code = (
        "uniform float uStep; vec4 apply() { vec4 c = source();"
        "for (float x = 0.0; x < 4.0; x += uStep) c = sqrt(c); return c; }"
    )
    unregister = register_filter("test.smear", Smear, code)
    try:
        assert not messages(show(staged([PluginFilter("test.smear")])))
        assert messages(show(staged([PluginFilter("test.smear", {"step": 0})])))
    finally:
        unregister()


def test_a_value_that_makes_a_loop_endless_is_caught_and_each_is_tried_once(show):
    source = glsl(
        f"color = {OWN}; for (float x = 0.0; x < 1.0; x += gap) color *= 0.9;", "uniform float gap;"
    )
    engine = show(filtered_by(source, gap=0.25))
    premultiplied(engine)
    submissions = engine.renderer.device.submissions
    assert not messages(engine) and engine.renderer.device.submissions == submissions
    set_filters(engine.world, [Custom(source, uniforms={"gap": 0})])
    assert messages(engine)


def test_a_runaway_that_the_trial_misses_still_ends(show):
    body = (
        "float turns = 0.0; while (uTime > 2.0 && gl_FragCoord.x < 1.0) turns += 1.0;"
        f"color = vec4(turns / {2 * MAX_TURNS}.0, 0.0, 0.0, 1.0);"
    )
    picture = premultiplied(show(filtered_by(glsl(body, "uniform float uTime;"))), time=3)
    assert picture[40, 40, 0] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("stage", [shaded, filtered_by])
@pytest.mark.parametrize(
    "body",
    [
        "for (int i = 0, j = 0; i < 100; i++) for (j = 0; j < 100; j++) n += 0.01;",
        "int i = 0; do n += 1.0; while (++i < 100);",
        "if (n > 0.0) for (;;) n = 1.0; else for (int i = 0; i < 100; i++) /* for ( */ n++;",
        "while (bool more = n < 100.0) n++; // while (",
        "while (++n < 100.0);",
        "\n#define TIMES(count) for (int i = 0; i < (count); i++)\nTIMES(100) n++;",
    ],
)
def test_honest_loops_count_as_they_are_written(show, stage, body):
    engine = show(stage(glsl(f"float n = 0.0; {body}\ncolor = vec4(n / 255.0, 0.0, 0.0, 1.0);")))
    assert not messages(engine)
    assert round(premultiplied(engine)[40, 50, 0] * 255) == 100


def test_extensions_and_line_numbers_survive(show):
    head = (
        "#version 330\n#ifdef GL_ARB_gpu_shader5\n#extension GL_ARB_gpu_shader5 : enable\n#endif\n"
    )
    body = "out vec4 c;\nvoid main() {\nfor (int i = 0; i < 2; i++)\nc = vec4(%s);\n}"
    assert not messages(show(filtered_by(head + body % "1")))
    assert [each.line for each in show(filtered_by(head + body % "oops")).problems()] == [8]


@pytest.mark.parametrize("stage", [shaded, filtered_by])
@pytest.mark.parametrize("declaration", ["float w[4]", "float[4] w", "float w[N]"])
def test_an_array_is_as_long_as_it_is_declared_whatever_is_read(show, stage, declaration):
    source = glsl("color = vec4(w[0], w[1], 0.0, 1.0);", f"const int N = 4; uniform {declaration};")
    for values in (1.0, 0.5, 0.0, 0.0), (1.0, 0.5):
        engine = show(stage(source, w=values))
        assert np.abs(premultiplied(engine)[40, 50] * 255 - (255, 128, 0, 255)).max() <= 1
    (message,) = messages(show(stage(source, w=(1.0,))))
    assert "takes 4 numbers, not 1" in message
