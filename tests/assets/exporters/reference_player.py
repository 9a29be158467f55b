"""Runs a compiled scene's materials and chains as the model's docstrings say, in desktop OpenGL.

The shaders are compiled as GLSL ES 3.00, so the driver holds them to WebGL's rules.
"""

import numpy as np

from assets.exporters.live.glsl import for_webgl
from render.geometry import Affine, Box
from render.gpu import Draw, Pass, Program, Sampled, Submission, Texture

HEAD = "#version 300 es\nprecision highp float;precision highp int;precision highp sampler2D;\n"
QUAD = """out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
}
"""
CALLS = {"pass": "shade(uv)", "patch": "shade(uv)", "sprite": "shade(uv, vec4(1.0))"}
CORNERS = """flat out vec4 found;
void main() {
    vec4 color;
    int slot = gl_VertexID / 2;
    found = vec4(place(slot, vec2(0.0), color), place(slot, vec2(1.0), color));
    if (gl_VertexID % 2 == 1) found = color;
    gl_Position = vec4((float(gl_VertexID) + 0.5) / COUNT - 1.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
"""


def folded(time, end, loop):
    return time if time <= end else end if loop is None else loop + (time - loop) % (end - loop)


def value_of(track, time):
    keys = np.array(track.keys)
    time = folded(time, keys[-1, 0], track.loop)
    return tuple(float(np.interp(time, keys[:, 0], lane)) for lane in keys.T[1:])


class ReferencePlayer:
    def __init__(self, compiled, device):
        self.scene, self._pixels, self._device = compiled.scene, compiled.pixels, device

    def shade(self, material, time, size, **given):
        """Premultiplied floats, with the top row first."""
        shader = self.scene.shaders[material.shader]
        main = f"in vec2 uv; out vec4 color; void main() {{ color = {CALLS[shader.kind]}; }}"
        program = Program(HEAD + QUAD, HEAD + for_webgl(shader) + main)
        uniforms = self._uniforms(material, time, given)
        return self._run(Draw(program, 4, primitive="strip", uniforms=uniforms), size)

    def particles(self, emitter, time):
        """[particle, (two opposite corners, colour)] of those that live."""
        vertex = for_webgl(self.scene.shaders[emitter.material.shader])
        vertex += CORNERS.replace("COUNT", f"{emitter.count}.0")
        fragment = "flat in vec4 found; out vec4 color; void main() { color = found; }"
        program, count = Program(HEAD + vertex, HEAD + fragment), 2 * emitter.count
        uniforms = self._uniforms(emitter.material, time, {})
        found = self._run(Draw(program, count, primitive="points", uniforms=uniforms), (count, 1))
        found = found.reshape(-1, 8)
        return found[found[:, :4].any(axis=1)]

    def filtered(self, chain, time, picture, area, frame):
        """`picture` covers `area`. Returns the result within `frame`."""
        moment = folded(time, chain.end, chain.loop)
        passes = [each.passes for each in chain.lists if each.start <= moment][-1]
        results = {-1: (picture, area)}
        for index, each in enumerate(passes):
            to_texels = Affine.of(scale=each.scale)
            texels = to_texels.box(area).rounded_out()
            own = to_texels.inverted().box(texels)
            if each.frame is not None:
                own = frame.grown(each.frame)
                texels = to_texels.box(own).rounded_out()
            given = {"uArea": tuple(own), "uFrame": tuple(frame)}
            for name, source in each.inputs.items():
                given |= {name: results[source][0], f"{name}Area": tuple(results[source][1])}
            results[index] = self.shade(each.material, time, texels.size, **given), own
        return _sampled(*results[len(passes) - 1], frame)

    def _uniforms(self, material, time, given):
        shader = self.scene.shaders[material.shader]
        values = material.uniforms | {n: value_of(t, time) for n, t in material.tracks.items()}
        values |= {n: self._pixels[i] for n, i in material.pictures.items()} | given
        assert shader.uniforms.keys() - {"uTime"} <= values.keys()
        uniforms = {"uTime": time}
        for name, value in values.items():
            if isinstance(value, np.ndarray):
                wrap = "repeat" if name in shader.repeating else "clamp"
                uniforms[name] = Sampled(Texture.of(value), name not in shader.nearest, wrap)
            else:
                uniforms[name] = value[0] if len(value) == 1 else value
        return uniforms

    def _run(self, draw, size):
        target = Texture(*size, "rgba32f")
        self._device.submit(Submission([Pass(target, (0, 0, *size), [draw], (0, 0, 0, 0))]))
        return np.ascontiguousarray(self._device.read_pixels(target)[::-1])


def _sampled(picture, area: Box, frame: Box):
    for axis, (start, stop) in enumerate((frame[1::2], frame[::2])):
        low, high, count = area[1 - axis], area[3 - axis], picture.shape[axis]
        at = ((np.arange(start, stop) + 0.5 - low) / (high - low) * count - 0.5).clip(0, count - 1)
        share = np.expand_dims(at % 1, (1 - axis, 2))
        before, after = (picture.take(way(at).astype(int), axis) for way in (np.floor, np.ceil))
        picture = before + (after - before) * share
    return picture
