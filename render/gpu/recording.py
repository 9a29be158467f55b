"""Turns commands into a list of OpenGL calls, without those that would change nothing."""

import ctypes
import struct
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import repeat
from operator import index, is_
from typing import Any

import numpy as np

from render.gpu import gl as GL
from render.gpu.data import (
    Area,
    Buffer,
    Command,
    Copy,
    Draw,
    Factors,
    Lap,
    Pass,
    Sampled,
    Solid,
    Stencil,
    Texture,
)
from render.gpu.direct import direct
from render.gpu.errors import GpuError
from render.gpu.objects import GlObjects, pointer
from render.gpu.programs import Call, LinkedProgram

_FACTORS = {
    "0": GL.GL_ZERO,
    "1": GL.GL_ONE,
    "srcAlpha": GL.GL_SRC_ALPHA,
    "1-srcAlpha": GL.GL_ONE_MINUS_SRC_ALPHA,
    "src": GL.GL_SRC_COLOR,
    "1-src": GL.GL_ONE_MINUS_SRC_COLOR,
    "dst": GL.GL_DST_COLOR,
    "dstAlpha": GL.GL_DST_ALPHA,
    "1-dstAlpha": GL.GL_ONE_MINUS_DST_ALPHA,
}
_PRIMITIVES = {"triangles": GL.GL_TRIANGLES, "strip": GL.GL_TRIANGLE_STRIP, "points": GL.GL_POINTS}
_STEPS = {-1: GL.GL_DECR, 0: GL.GL_KEEP, 1: GL.GL_INCR}
_NO_VERTICES = np.dtype([])
_CLEAR_DEPTH: list[Call] = [
    (GL.glDepthMask, (True,)),
    (GL.glDepthFunc, (GL.GL_LEQUAL,)),
    (GL.glClear, (GL.GL_DEPTH_BUFFER_BIT,)),
]
_IMMUTABLE = frozenset({tuple, float, int})
_QUICKER_COPIED = 1 << 15
"""Up to this many bytes are copied sooner than ctypes makes a pointer."""
_UNKNOWN: Any = object()


class Recording:
    """A submission as OpenGL calls. It assumes no state but the uniforms that programs hold."""

    def __init__(self, commands: Sequence[Command], objects: GlObjects, once: bool) -> None:
        self.calls: list[Call] = []
        self.draw_calls = 0
        self._objects, self._gl = objects, objects.calls
        self._commands = tuple(commands)
        self._draws = [] if once else [tuple(c.draws) for c in commands if isinstance(c, Pass)]
        self._buffers: list[Buffer] = []
        self._assumed: dict[LinkedProgram, dict[str, Any]] = {}
        self._uniforms: dict[LinkedProgram, dict[str, Any]] = {}
        """What each program holds before the calls, and after them."""
        self._textures: dict[int, Texture | None] = {}
        self._samplers: dict[int, int] = {}
        """Both by texture unit."""
        self._switches: dict[int, bool] = {}
        self._target = self._scissor = self._viewport = self._program = self._array = _UNKNOWN
        self._scissoring = self._factors = _UNKNOWN
        self._blend = self._stencil = self._writing = self._unit = self._clear_color = _UNKNOWN
        self._streaming = False
        self._only_cleared: Texture | None = None
        self._most_copied = _QUICKER_COPIED if once else -1  # a replay reads arrays again
        for command in commands:
            if isinstance(command, Pass):
                self._pass(command)
            elif isinstance(command, Copy):
                self._copy(command)
            else:
                self.calls.append((_lap, (command,)))

    def matches(self, commands: Sequence[Command]) -> bool:
        """Whether these are the very same draws, in passes that are set up alike."""
        if len(commands) != len(self._commands):
            return False
        recorded = iter(self._draws)
        for new, old in zip(commands, self._commands, strict=True):
            if isinstance(new, Pass) and isinstance(old, Pass):
                draws = next(recorded)
                same = len(new.draws) == len(draws) and all(map(is_, new.draws, draws))
                if not same or new._replace(draws=()) != old._replace(draws=()):
                    return False
            elif new is not old:
                return False
        return True

    def rewind(self) -> None:
        """Before it is played again: upload what changed, and put back the uniforms it assumed."""
        for texture in _textures_of(self._commands):
            self._objects.texture(texture)
        for buffer in self._buffers:
            self._objects.buffer(buffer)
        for linked, assumed in self._assumed.items():
            self._gl.use_program(linked.name)
            for name, value in assumed.items():
                if (
                    name in linked.setters
                    and value is not _UNKNOWN
                    and value != linked.values[name]
                ):
                    function, arguments = linked.setters[name](value)
                    function(*arguments)

    def play(self) -> None:
        for linked in self._uniforms:
            linked.values = {}  # should a call fail
        for function, arguments in self.calls:
            function(*arguments)
        for linked, values in self._uniforms.items():
            linked.values = values

    def _switch(self, capability: int, on: bool) -> None:
        if self._switches.get(capability) is not on:
            self._switches[capability] = on
            self.calls.append((self._gl.enable if on else self._gl.disable, (capability,)))

    def _copy(self, copy: Copy) -> None:
        source, (x, y, width, height), target, to_x, to_y = copy
        gl, calls = self._gl, self.calls
        if source is self._only_cleared:
            # Mesa 22's zink puts a clear off until a draw, and a copy would miss it.
            calls.append((GL.glFlush, ()))
        reading, self._target = map(self._objects.framebuffer, (source, target))
        corners = (x, y, x + width, y + height, to_x, to_y, to_x + width, to_y + height)
        if self._scissoring is not False:
            self._scissoring = False
            calls.append((gl.disable, (GL.GL_SCISSOR_TEST,)))
        calls += (
            (gl.bind_framebuffer, (GL.GL_READ_FRAMEBUFFER, reading)),
            (gl.bind_framebuffer, (GL.GL_DRAW_FRAMEBUFFER, self._target)),
            (gl.blit, (*map(index, corners), GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)),
        )

    def _pass(self, step: Pass) -> None:
        (target, scissor, draws, clear, packed), gl, calls = step, self._gl, self.calls
        objects, stencilled = self._objects, False
        for draw in draws:
            if draw.stencil or draw.solid:
                stencilled = True
        aim = (
            objects.packed_framebuffer(target)
            if packed
            else objects.framebuffer(target, stencilled)
        )
        if aim != self._target:
            self._target = aim
            calls.append((gl.bind_framebuffer, (GL.GL_DRAW_FRAMEBUFFER, aim)))
        if self._scissoring is not True:
            self._scissoring = True
            calls.append((gl.enable, (GL.GL_SCISSOR_TEST,)))
        if scissor != self._scissor:
            self._scissor = scissor
            calls.append((gl.scissor, _plain(scissor)))
        if clear is not None:
            self._clear(target, scissor, clear, stencilled)
        for draw in draws:
            self._draw(draw, target)
        self._only_cleared = None if draws else target
        self.draw_calls += len(draws)

    def _clear(self, target: Texture, area: Area, color: tuple[float, ...], depth: bool) -> None:
        if self._objects.software and not depth and _is_part(area, target):
            # llvmpipe clears a part by drawing a quad, which takes seven times as long as this.
            (x, y, width, height), (_, name) = area, self._objects.texture(target).binding
            given = GL.GL_RGBA, GL.GL_FLOAT, struct.pack("4f", *color)
            arguments = name, 0, x, y, 0, width, height, 1, *given
            self.calls.append((direct("glClearTexSubImage", waits=True), arguments))
            return
        if self._writing is not True:
            self._set_stencil(None)
        if color != self._clear_color:
            self._clear_color = color
            self.calls.append((self._gl.clear_color, color))
        self.calls.append((self._gl.clear, (GL.GL_COLOR_BUFFER_BIT,)))
        if depth:
            self.calls += _CLEAR_DEPTH

    def _draw(self, draw: Draw, target: Texture) -> None:
        (
            program,
            count,
            records,
            instanced,
            mode,
            uniforms,
            blend,
            stencil,
            viewport,
            clips,
            solid,
        ) = draw
        linked, gl, calls = self._objects.linked(program), self._gl, self.calls
        if linked is not self._program:
            self._program = linked
            calls.append((gl.use_program, (linked.name,)))
        if (viewport := viewport or (0, 0, target.width, target.height)) != self._viewport:
            self._viewport = viewport
            calls.append((gl.viewport, _plain(viewport)))
        if blend != self._blend:
            self._set_blend(blend)
        if stencil is not self._stencil or stencil == (0, 1):
            self._set_stencil(stencil)
        self._set_uniforms(linked, uniforms, target)
        call: Call = gl.draw, (_PRIMITIVES[mode], 0, index(count))
        # A program without inputs draws with any vertex array.
        if records is not None or linked.attributes or self._array is _UNKNOWN:
            instances = self._set_vertices(linked, records, instanced)
            if instanced and records is not None:
                call = gl.draw_instances, (*call[1], instances)
        if mode == "points":
            self._switch(GL.GL_PROGRAM_POINT_SIZE, True)
        if not (clips or solid):
            calls.append(call)
            return
        planes = [(GL.GL_CLIP_DISTANCE0 + plane,) for plane in range(clips)]
        calls += zip(repeat(gl.enable), planes)
        if solid:
            self._solid(solid, count)
        else:
            calls.append(call)
        calls += zip(repeat(gl.disable), planes)

    def _solid(self, solid: Solid, count: int) -> None:
        """Its tests are off again afterwards, so that no other draw has to think of them."""
        tests = [(GL.GL_DEPTH_TEST,), *[(GL.GL_CULL_FACE,)] * solid.culled]
        self._buffers.append(solid.indices)
        self.calls += [
            *((GL.glEnable, test) for test in tests),
            (GL.glDepthMask, (solid.hides,)),
            (GL.glBindBuffer, (GL.GL_ELEMENT_ARRAY_BUFFER, self._objects.buffer(solid.indices))),
            (GL.glDrawElements, (GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, None)),
            *((GL.glDisable, test) for test in tests),
        ]

    def _set_blend(self, blend: Factors | None) -> None:
        self._blend = blend
        self._switch(GL.GL_BLEND, blend is not None)
        if blend is not None and blend != self._factors:
            self._factors = blend
            self.calls.append((self._gl.blend_function, _factor_codes(blend)))

    def _set_stencil(self, stencil: Stencil | None) -> None:
        self._stencil, calls = stencil, self.calls
        self._switch(GL.GL_STENCIL_TEST, stencil is not None)
        if (writing := not (stencil and stencil.step)) is not self._writing:
            self._writing = writing
            calls.append((self._gl.color_mask, (writing,) * 4))
        if stencil == (0, 1):
            calls += (GL.glStencilMask, (255,)), (GL.glClear, (GL.GL_STENCIL_BUFFER_BIT,))
        if stencil is not None:
            calls.append((GL.glStencilFunc, (GL.GL_EQUAL, stencil.level, 255)))
            calls.append((GL.glStencilOp, (GL.GL_KEEP, GL.GL_KEEP, _STEPS[stencil.step])))

    def _set_uniforms(
        self, linked: LinkedProgram, uniforms: Mapping[str, Any], target: Texture
    ) -> None:
        held = self._uniforms.get(linked)
        if held is None:
            self._assumed[linked] = linked.values
            held = self._uniforms[linked] = linked.values.copy()
        setters, units, calls = linked.setters, linked.units, self.calls
        for name, value in uniforms.items():
            if name in setters:
                if type(value) not in _IMMUTABLE:
                    held[name] = _UNKNOWN
                elif held.get(name) == value:
                    continue
                else:
                    held[name] = value
                calls.append(setters[name](value))
            elif name in units:
                self._bind(units[name], value, target)

    def _bind(self, unit: int, sampled: Sampled, target: Texture) -> None:
        (texture, smooth, wrap, words), objects, gl = sampled, self._objects, self._gl
        if texture is target:
            raise GpuError("a draw samples its own target")
        if self._textures.get(unit) is not texture or words:
            self._textures[unit] = None if words else texture
            if unit != self._unit:
                self._unit = unit
                self.calls.append((gl.active_texture, (GL.GL_TEXTURE0 + unit,)))
            binding = objects.as_words(texture) if words else objects.texture(texture).binding
            self.calls.append((gl.bind_texture, binding))
        sampler = objects.samplers.get((smooth, wrap)) or objects.sampler(smooth, wrap)
        if self._samplers.get(unit) != sampler:
            self._samplers[unit] = sampler
            self.calls.append((gl.bind_sampler, (unit, sampler)))

    def _set_vertices(self, linked: LinkedProgram, vertices: Any, instanced: bool) -> int:
        """Returns how many records there are."""
        objects, calls = self._objects, self.calls
        buffer = vertices if isinstance(vertices, Buffer) else None
        records = vertices if buffer is None else buffer.data
        layout = _NO_VERTICES if records is None else records.dtype
        array = objects.vertex_array(linked, layout, instanced, buffer)
        if array != self._array:
            self._array = array
            calls.append((self._gl.bind_vertex_array, (array,)))
        if records is None:
            return 0
        if buffer is not None:
            objects.buffer(buffer)
            self._buffers.append(buffer)
        else:
            if not self._streaming:
                self._streaming = True
                calls.append((self._gl.bind_buffer, (GL.GL_ARRAY_BUFFER, objects.stream)))
            size = records.nbytes
            data = records.tobytes() if size <= self._most_copied else pointer(records)
            upload = (GL.GL_ARRAY_BUFFER, ctypes.c_ssize_t(size), data, GL.GL_STREAM_DRAW)
            calls.append((self._gl.buffer_data, upload))
        return len(records)


@lru_cache(maxsize=256)
def _plain(area: Area) -> tuple[int, ...]:
    """Without numpy's integers, which ctypes does not take."""
    return tuple(map(index, area))


@cache
def _factor_codes(blend: Factors) -> tuple[int, ...]:
    return tuple(_FACTORS[factor] for factor in blend)


def _textures_of(commands: Sequence[Command]) -> Iterator[Texture]:
    for command in commands:
        if isinstance(command, Copy):
            yield from (command.source, command.target)
        elif isinstance(command, Pass):
            yield command.target
            values = (value for draw in command.draws for value in draw.uniforms.values())
            yield from (value.texture for value in values if isinstance(value, Sampled))


def _is_part(area: Area, texture: Texture) -> bool:
    x, y, width, height = area
    spare = min(x, y, texture.width - x - width, texture.height - y - height)
    return spare >= 0 and (width, height) != (texture.width, texture.height)


def _lap(lap: Lap) -> None:
    GL.glFinish()
    lap.watch.seconds += -time.perf_counter() if lap.start else time.perf_counter()
