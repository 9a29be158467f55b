import gc
import os
import subprocess
import sys

import numpy as np
import pytest
from OpenGL import GL

from render.gpu import (
    Buffer,
    Copy,
    Device,
    Draw,
    GpuError,
    Pass,
    Program,
    Sampled,
    ShaderError,
    Stencil,
    Submission,
    Texture,
    offscreen_context,
    program,
)
from render.gpu.errors import ContextLostError

FILL = """#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
"""
COLUMNS = """#version 330 core
in float shade; in float column; flat out float value;
void main() {
    value = shade;
    gl_Position = vec4((column + gl_VertexID % 2) / 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1);
}
"""
WHOLE = 0, 0, 4, 4
RECORD = np.dtype([("column", "f4"), ("unused", "f4", 3), ("shade", "f4")])


def shading(declarations, color, vertex=FILL):
    body = f"{declarations}\nout vec4 color;\nvoid main() {{ color = {color}; }}"
    return program(vertex, f"#version 330 core\n{body}")


SOLID = shading("uniform vec4 uColor;", "uColor")
LOOKUP = shading("uniform sampler2D uImage;", "texelFetch(uImage, ivec2(gl_FragCoord.xy), 0)")
SHADED = shading("flat in float value;", "vec4(value / 255)", COLUMNS)


@pytest.fixture
def device(gl):
    device = Device()
    yield device
    device.dispose()


@pytest.fixture
def target():
    return Texture(4, 4)


def solid(*color, **rest):
    return Draw(SOLID, 3, uniforms={"uColor": color}, **rest)


def showing(texture):
    return Draw(LOOKUP, 3, uniforms={"uImage": Sampled(texture)})


def columns(shades):
    return Buffer(np.array([(n, 0, shade) for n, shade in enumerate(shades)], RECORD))


def in_columns(vertices):
    return Draw(SHADED, 4, vertices, instanced=True, primitive="strip")


def drawn(device, target, *draws):
    device.submit(Submission([Pass(target, WHOLE, draws, (0, 0, 0, 0))]))
    return device.read_pixels(target)[::-1]


def noise(seed=0, shape=(4, 4, 4)):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


def live(device):
    return {kind: count.live for kind, count in device.counts.items() if count.live}


def test_a_submission_of_passes_and_copies(device, target):
    other = Texture(4, 4)
    commands = [
        Pass(other, WHOLE, clear=(0, 0, 1, 1)),
        Pass(other, (0, 0, 4, 1), [solid(0.5, 0, 0, 0.5, blend=("1", "1-srcAlpha") * 2)]),
        Pass(target, WHOLE, clear=(0, 1, 0, 1)),
        Copy(other, (0, 0, 1, 2), target, 3, 1),
    ]
    assert device.submit(Submission(commands))
    expected = np.full((4, 4, 4), (0, 255, 0, 255))
    expected[1:3, 3] = (0, 0, 255, 255), (128, 0, 128, 255)
    assert np.abs(device.read_pixels(target) - expected).max() <= 1


def test_a_stencil_limits_later_draws(device, target):
    mask = in_columns(columns([0]).data)._replace(stencil=Stencil(0, 1))
    pixels = drawn(device, target, mask, solid(1, 1, 1, 1, stencil=Stencil(1)))
    assert pixels[0, :, 0].tolist() == [255, 0, 0, 0]


def test_objects_are_cached_by_the_identity_of_their_data(device, target):
    pixels = noise()
    first, twin = Texture.of(pixels), Texture.of(pixels)
    for _ in range(3):
        drawn(device, target, showing(first), showing(first))
    assert (device.counts["textures"].created, device.counts["programs"].created) == (2, 1)
    drawn(device, target, showing(twin))
    assert device.counts["textures"].created == 3


def test_objects_are_released_with_their_data(device, target):
    drawn(device, target, solid(0, 0, 0, 0), showing(Texture.of(noise())))
    device.collect()
    before = live(device)
    texture, buffer = Texture.of(noise()), columns([1])
    own = Program(SHADED.vertex, SHADED.fragment)
    drawn(device, target, showing(texture), in_columns(buffer)._replace(program=own))
    grown = {kind for kind, count in live(device).items() if count > before.get(kind, 0)}
    assert grown == {"textures", "buffers", "vertexArrays", "programs"}
    del texture, buffer, own
    drawn(device, target)
    assert live(device) == before


def test_only_the_changed_range_of_a_buffer_is_uploaded(device, target):
    buffer = columns([10, 20, 30, 40])
    drawn(device, target, in_columns(buffer))
    assert device.uploaded_bytes == 4 * RECORD.itemsize
    buffer.data["shade"] = 11, 21, 31, 41
    buffer.changed(1, 3)
    assert device.uploaded_bytes == 4 * RECORD.itemsize
    for _ in range(2):
        assert drawn(device, target, in_columns(buffer))[0, :, 0].tolist() == [10, 21, 31, 40]
        assert device.uploaded_bytes == 6 * RECORD.itemsize


def test_a_buffer_survives_more_changes_than_it_lists_and_a_new_length(device):
    buffer = Buffer(np.zeros((50, 2), np.float32))
    device.read_buffer(buffer)
    for changes in (3, 50):
        for row in range(changes):
            buffer.data[row] = changes, row
            buffer.changed(row, row + 1)
        assert np.array_equal(device.read_buffer(buffer), buffer.data)
    buffer.data = np.ones((7, 2), np.float32)
    assert np.array_equal(device.read_buffer(buffer), buffer.data)
    assert device.counts["buffers"].bytes == 56


def test_only_the_written_part_of_a_texture_is_uploaded(device, target):
    pixels, patch = noise(), noise(1, (1, 2, 4))
    texture = Texture.of(pixels.copy())
    drawn(device, target, showing(texture))
    texture.write(patch, x=1, y=2)
    pixels[2, 1:3] = patch[0]
    for _ in range(2):
        assert np.array_equal(drawn(device, target, showing(texture)), pixels)
        assert device.uploaded_bytes == 64 + 8


def test_an_unchanged_version_submits_nothing(device, target):
    def submit(red, version):
        return device.submit(Submission([Pass(target, WHOLE, [solid(red, 0, 0, 1)])], version))

    assert submit(1, 7)
    calls = device.gl_calls
    assert not submit(0, 7) and device.gl_calls == calls
    assert device.read_pixels(target)[0, 0, 0] == 255
    assert submit(0, 8) and submit(0, None) and submit(0, None)


def test_an_unchanged_sequence_is_replayed_with_fresh_uploads(device, target):
    buffer, texture = columns([10]), Texture.of(noise())
    draws = showing(texture), in_columns(buffer)
    drawn(device, target, *draws)
    buffer.data["shade"] = 99
    buffer.changed()
    texture.write(noise(2))
    expected = noise(2)
    expected[:, 0] = 99
    assert np.array_equal(drawn(device, target, *draws), expected) and device.replays == 1
    assert np.array_equal(drawn(device, target, *draws[::-1]), noise(2)) and device.replays == 1


def test_a_pass_whose_draws_were_changed_in_place_is_recorded_again(device, target):
    step = Pass(target, WHOLE, [solid(1, 0, 0, 1)])
    device.submit(Submission([step]))
    step.draws.append(solid(0, 1, 0, 1))
    device.submit(Submission([step]))
    assert device.read_pixels(target)[0, 0].tolist() == [0, 255, 0, 255]


def test_redundant_state_changes_are_skipped(device, target):
    def calls(draws):
        before = device.gl_calls
        drawn(device, target, *draws)
        return device.gl_calls - before

    image = Texture.of(noise())
    assert calls(showing(image) for _ in range(10)) == calls([showing(image)]) + 9
    first = calls([solid(0, 0, 0, 1)])
    one = calls([solid(0, 0, 0, 1)])
    assert one == first - 1  # the program still holds its colour
    assert calls(solid(0, 0, 0, 1) for _ in range(10)) == one + 9
    assert calls(solid(n / 10, 0, 0, 1) for n in range(10)) == one + 2 * 9


def test_a_replay_puts_back_the_uniforms_that_it_found(device, target):
    drawn(device, target, solid(1, 0, 0, 1))
    passes = [
        Pass(target, WHOLE, [solid(1, 0, 0, 1)]),
        Pass(target, (0, 0, 1, 4), [solid(0, 1, 0, 1)]),
    ]
    for _ in range(2):
        device.submit(Submission(passes))
        assert device.read_pixels(target)[0, :2].tolist() == [[0, 255, 0, 255], [255, 0, 0, 255]]
    assert device.replays == 1


def test_uniforms_are_bound_by_reflection(device):
    declared = "uniform bool uOn; uniform ivec2 uPair; uniform mat2 uTurn; uniform float uList[3];"
    reading = shading(declared, "vec4(uOn, uPair.y, uTurn[1][0], uList[1] + uList[2])")
    uniforms = {"uOn": True, "uPair": (1, 2), "uTurn": (0, 0, 3, 0), "uList": (0, 4), "uNot": 1}
    target = Texture(4, 4, "rgba32f")
    assert drawn(device, target, Draw(reading, 3, uniforms=uniforms))[0, 0].tolist() == [1, 2, 3, 4]
    assert {name: each[:3] for name, each in device.uniforms(reading).items()} == {
        "uOn": ("bool", 1, 1),
        "uPair": ("ivec2", 2, 1),
        "uTurn": ("mat2", 4, 1),
        "uList": ("float", 1, 3),
    }


def test_attributes_are_bound_by_name(device, target):
    swapped = np.array([(50, 2)], [("shade", "f4"), ("column", "f4")])
    pixels = drawn(device, target, in_columns(columns([7]).data), in_columns(swapped))
    assert pixels[0, :, 0].tolist() == [7, 0, 50, 0]
    with pytest.raises(GpuError, match="no column"):
        drawn(device, target, in_columns(np.zeros(1, [("shade", "f4")])))


def test_a_part_of_a_texture_is_read_back_top_row_first(device):
    pixels = noise(shape=(5, 3, 4))
    assert np.array_equal(device.read_pixels(Texture.of(pixels), (1, 2, 2, 3)), pixels[:1:-1, 1:])


@pytest.mark.parametrize("context_lost", [False, True])
def test_counters_by_kind_are_all_zero_after_dispose(device, target, context_lost):
    image, buffer = Texture(4, 4, "rgba16f"), columns([1, 2])
    drawn(device, target, showing(image), in_columns(buffer)._replace(stencil=Stencil(0, 1)))
    sizes = {kind: count.bytes for kind, count in device.counts.items() if count.bytes}
    assert sizes == {"textures": 64 + 128, "buffers": 2 * RECORD.itemsize, "stencils": 64}
    assert len(live(device)) == 7
    device.dispose(context_lost)
    for count in device.counts.values():
        assert count.created == count.freed > 0 and (count.live, count.bytes) == (0, 0)


def test_the_same_data_draws_the_same_in_a_new_context(qapp, target):
    texture, buffer, pictures = Texture.of(noise()), columns([5]), []
    texture.write(noise(3, (1, 1, 4)), 2, 2)
    for _ in range(2):
        with offscreen_context():
            device = Device()
            pictures.append(drawn(device, target, showing(texture), in_columns(buffer)))
        device.dispose(context_lost=True)
    assert np.array_equal(*pictures) and np.array_equal(pictures[1][2, 2], noise(3, 4))


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (lambda target: Draw(Program(FILL, "#version 330 core\n\nnonsense"), 3), ShaderError),
        (lambda target: showing(target), GpuError),
        (lambda target: showing(Texture(1 << 20, 1)), GpuError),
        (lambda target: solid(0, 0, 0, 0)._replace(vertex_count=-1), GpuError),
    ],
)
def test_an_error_leaks_nothing_and_the_next_submission_works(device, target, fault, error):
    drawn(device, target, showing(Texture.of(noise())), solid(0, 0, 0, 1))
    device.collect()
    before = live(device)
    with pytest.raises(error):
        drawn(device, target, showing(Texture.of(noise())), fault(target))
    gc.collect()
    assert drawn(device, target, solid(0, 1, 0, 1))[0, 0].tolist() == [0, 255, 0, 255]
    assert live(device) == before


def test_a_shaders_error_has_its_line(device):
    with pytest.raises(ShaderError) as caught:
        device.uniforms(Program(FILL, "#version 330 core\n\nvoid main() { nonsense; }"))
    assert (caught.value.stage, caught.value.line) == ("fragment", 3)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_context_needs_no_display():
    code = "from render.gpu import *\nwith offscreen_context(): print(Device().max_texture_size)"
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=bare)) >= 1024


def test_an_error_that_someone_else_left_is_not_ours(device, target):
    GL.glEnable(0)
    assert (drawn(device, target, solid(1, 1, 1, 1)) == 255).all()
    GL.glEnable(0)
    assert device.read_pixels(Texture.of(noise())).any()


def test_a_lost_context_is_named(device, target, monkeypatch):
    monkeypatch.setattr("render.gpu.gl.glGetError", lambda: 0x0507)
    with pytest.raises(ContextLostError):
        drawn(device, target)


@pytest.mark.parametrize("format", ["rgba16f", "rgba32f"])
def test_new_float_textures_hold_zeros(device, format):
    assert not device.read_pixels(Texture(64, 64, format)).any()


def test_only_llvmpipe_draws_wide_points(device):
    assert bool(device.max_point_size) == GL.glGetString(GL.GL_RENDERER).startswith(b"llvmpipe")
