import numpy as np
import pytest
from msgspec.structs import replace

from render.scene import EntityData, Shader, Sprite
from render.scene.sources import Sheet, SheetFrame
from tests.render.draw.pipes.staging import assert_close, speckled, staged
from tests.render.scenes import scene

ART = speckled(64, 64)
V, U = (np.mgrid[:64, :64] + 0.5) / 64
SPRITE = Sprite("art", anchor=(0, 0), sampling="nearest")
TINTED = """#version 330 core
in vec2 vTextureCoord;  // main and uTint are also the renderer's names
uniform sampler2D uSampler;
uniform vec3 uTint;
uniform float uTime, uGain = 1.0;
out vec4 fragColor;
float straight(float x) { return x; }
void main() {
    fragColor = texture(uSampler, vTextureCoord.yx) * vec4(uTint * straight(uTime) * uGain, 1.0);
}"""


@pytest.fixture
def shade(draw):
    return lambda shader, time=0: draw(staged(sprite=SPRITE, shader=shader), {"art": ART}, time)


def at(u):
    return np.take_along_axis(ART, (u * 64).astype(int).clip(0, 63)[..., None], axis=1)


def test_flash(shade):
    weight = 0.8 * 128 / 255
    expected = ART[..., :3] * (1 - weight) + np.multiply((255, 0, 0), weight)
    assert_close(shade(Shader(color="#ff000080")), expected)


def test_chroma(shade):
    expected = np.dstack([at(U + 1 / 16)[..., 0], ART[..., 1], at(U - 1 / 16)[..., 2]])
    assert_close(shade(Shader("chroma", offset=1 / 16)), expected, 0)


def test_wave(shade):
    u = U + 0.1 * np.sin(9 * V + 7)
    clear = np.abs(u * 64 - np.rint(u * 64)) > 0.02
    picture = shade(Shader("wave", amplitude=0.1, frequency=9, phase=7))
    assert_close(picture[clear], at(u)[clear], 0)


def test_dissolve_removes_its_share_in_cells_and_edges_the_next(shade):
    picture = shade(Shader("dissolve", threshold=0.3, scale=32))[..., :3]
    gone, kept = ~picture.any(axis=2), (picture == ART[..., :3]).all(axis=2)
    assert gone.mean() == pytest.approx(0.3, abs=0.04)
    assert kept.mean() == pytest.approx(0.58, abs=0.04)
    assert (gone == gone[::2, ::2].repeat(2, 0).repeat(2, 1)).all()


def test_uvs_span_the_untrimmed_upright_frame(draw):
    frame = SheetFrame("art", (0, 0, 10, 20), (64, 64), (30, 5), rotated=True)
    shader = Shader("custom", fragment="out vec4 c; void main() { c = vec4(vTextureCoord, 0, 1); }")
    world = staged(sprite=Sprite("a.json", "f", (0, 0)), shader=shader)
    picture = draw(world, {"art": ART, "a.json": Sheet({"f": frame})})
    assert_close(picture, np.dstack([U, V, 0 * U]) * 255)


@pytest.mark.parametrize("blend", ["alpha", "lighten"])
def test_a_custom_shader_has_its_uniforms_and_the_time(draw, blend):
    shader = Shader("custom", fragment=TINTED, uniforms={"uTint": (1, 0.5, 0), "unused": 1})
    doubled = replace(shader, uniforms={**shader.uniforms, "uGain": 2})
    pair = (
        EntityData(name, blend=blend, position=(x, 0), components={"sprite": SPRITE, "shader": own})
        for name, x, own in (("a", 0, doubled), ("b", 64, shader))
    )
    picture = draw(scene(*pair, size=(128, 64)), {"art": ART}, 0.5)
    expected = ART.transpose(1, 0, 2)[..., :3] * (0.5, 0.25, 0)
    assert_close(picture, np.hstack([2 * expected, expected]))


@pytest.mark.parametrize(
    ("fields", "cause", "line"),
    [
        ({"fragment": TINTED.replace("uGain, 1", "oops, 1")}, "oops", 9),
        ({"fragment": "/* a\nb */ out vec4 c;\nvoid main() { c = 1 }"}, "error", 3),
        ({"fragment": "void main() {}"}, "needs one output", None),
        ({"fragment": TINTED, "uniforms": {"uTint": 1}}, '"uTint" takes 3 numbers, not 1', None),
    ],
)
def test_a_broken_shader_is_reported_and_the_sprite_is_drawn_plain(
    open_engine, fields, cause, line
):
    engine = open_engine(staged(sprite=SPRITE, shader=Shader("custom", **fields)), {"art": ART})
    assert_close(engine.capture(), ART, 0)
    (problem,) = engine.problems()
    assert cause in problem.message and problem.line == line
