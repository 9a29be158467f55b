"""Turns commands into a list of OpenGL calls, without those that would change nothing."""

import operator
import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_5

from render.gpu.data import (
    Buffer,
    Command,
    Copy,
    Draw,
    Lap,
    Pass,
    Sampled,
    Solid,
    Stencil,
    Texture,
)
from render.gpu.errors import GpuError
from render.gpu.objects import TARGETS, GlObjects, pointer
from render.gpu.programs import Call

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
_WRITE_ALL = (True,) * 4
_CLEAR_DEPTH: list[Call] = [
    (GL.glDepthMask, (True,)),
    (GL.glDepthFunc, (GL.GL_LEQUAL,)),
    (GL.glClear, (GL.GL_DEPTH_BUFFER_BIT,)),
]


class Recording:
    """A submission as OpenGL calls. It assumes no state, so it can be played again."""

    def __init__(self, commands: Sequence[Command], objects: GlObjects) -> None:
        self._commands = [(c, tuple(c.draws) if isinstance(c, Pass) else ()) for c in commands]
        self.calls: list[Call] = []
        self.draw_calls = 0
        self.inputs: list[Texture | Buffer] = []
        self._objects = objects
        self._state: dict[Any, Any] = {}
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
        for new, (old, draws) in zip(commands, self._commands, strict=True):
            if isinstance(new, Pass) and isinstance(old, Pass):
                same = len(new.draws) == len(draws) and all(map(operator.is_, new.draws, draws))
                if not same or new._replace(draws=()) != old._replace(draws=()):
                    return False
            elif new is not old:
                return False
        return True

    def pull_uploads(self) -> None:
        for data in self.inputs:
            if isinstance(data, Texture):
                self._objects.texture(data)
            else:
                self._objects.buffer(data)

    def play(self) -> None:
        for function, arguments in self.calls:
            function(*arguments)

    def _set(self, slot: Any, function: Callable[..., Any], *arguments: Any) -> None:
        if self._state.get(slot) != arguments:
            self._state[slot] = arguments
            self.calls.append((function, arguments))

    def _switch(self, capability: int, on: bool) -> None:
        if self._state.get(capability) is not on:
            self._state[capability] = on
            self.calls.append((GL.glEnable if on else GL.glDisable, (capability,)))

    def _copy(self, copy: Copy) -> None:
        source, (x, y, width, height), target, to_x, to_y = copy
        self.inputs += source, target
        framebuffer = self._objects.framebuffer
        self._set("read", GL.glBindFramebuffer, GL.GL_READ_FRAMEBUFFER, framebuffer(source))
        self._set("draw", GL.glBindFramebuffer, GL.GL_DRAW_FRAMEBUFFER, framebuffer(target))
        self._switch(GL.GL_SCISSOR_TEST, False)
        corners = (x, y, x + width, y + height, to_x, to_y, to_x + width, to_y + height)
        self.calls.append((GL.glBlitFramebuffer, (*corners, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)))

    def _pass(self, step: Pass) -> None:
        target = step.target
        self.inputs.append(target)
        stencilled = any(draw.stencil or draw.solid for draw in step.draws)
        if step.packed:
            framebuffer = self._objects.packed_framebuffer(target)
        else:
            framebuffer = self._objects.framebuffer(target, stencilled)
        self._set("draw", GL.glBindFramebuffer, GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        self._switch(GL.GL_SCISSOR_TEST, True)
        self._set("scissor", GL.glScissor, *step.scissor)
        if step.clear is not None:
            self._set("colorMask", GL.glColorMask, *_WRITE_ALL)
            self._set("clearColor", GL.glClearColor, *step.clear)
            self.calls.append((GL.glClear, (GL.GL_COLOR_BUFFER_BIT,)))
            if stencilled:
                self.calls += _CLEAR_DEPTH
        for draw in step.draws:
            self._draw(draw, target)

    def _draw(self, draw: Draw, target: Texture) -> None:
        objects, state = self._objects, self._state
        linked = objects.linked(draw.program)
        self._set("program", GL.glUseProgram, linked.name)
        self._set(
            "viewport", GL.glViewport, *(draw.viewport or (0, 0, target.width, target.height))
        )
        self._switch(GL.GL_BLEND, draw.blend is not None)
        if draw.blend is not None:
            self._set("blend", GL.glBlendFuncSeparate, *map(_FACTORS.__getitem__, draw.blend))
        self._stencil(draw.stencil)
        for name, value in draw.uniforms.items():
            if name in linked.units:
                self._bind(linked.units[name], value, target)
            elif name in linked.setters:
                slot = linked.name, name
                if type(value) not in (tuple, float, int) or state.get(slot) != value:
                    state[slot] = value if type(value) in (tuple, float, int) else None
                    self.calls.append(linked.setters[name](value))
        buffer = draw.vertices if isinstance(draw.vertices, Buffer) else None
        records = draw.vertices.data if isinstance(draw.vertices, Buffer) else draw.vertices
        layout = _NO_VERTICES if records is None else records.dtype
        array = objects.vertex_array(linked, layout, draw.instanced, buffer)
        self._set("vertexArray", GL.glBindVertexArray, array)
        if buffer is not None:
            objects.buffer(buffer)
            self.inputs.append(buffer)
        elif records is not None:
            self._set("arrayBuffer", GL.glBindBuffer, GL.GL_ARRAY_BUFFER, objects.stream)
            upload = (GL.GL_ARRAY_BUFFER, records.nbytes, pointer(records), GL.GL_STREAM_DRAW)
            self.calls.append((GL_1_5.glBufferData, upload))
        if draw.primitive == "points":
            self._switch(GL.GL_PROGRAM_POINT_SIZE, True)
        shape = (_PRIMITIVES[draw.primitive], 0, draw.vertex_count)
        if draw.solid:
            self._solid(draw.solid, draw.vertex_count)
        elif draw.instanced and records is not None:
            self.calls.append((GL.glDrawArraysInstanced, (*shape, len(records))))
        else:
            self.calls.append((GL.glDrawArrays, shape))
        if draw.clip_planes:
            planes = [(GL.GL_CLIP_DISTANCE0 + index,) for index in range(draw.clip_planes)]
            self.calls[-1:-1] = [(GL.glEnable, plane) for plane in planes]
            self.calls += [(GL.glDisable, plane) for plane in planes]
        self.draw_calls += 1

    def _solid(self, solid: Solid, count: int) -> None:
        """Its tests are off again afterwards, so that no other draw has to think of them."""
        tests = [(GL.GL_DEPTH_TEST,), *[(GL.GL_CULL_FACE,)] * solid.culled]
        self.inputs.append(solid.indices)
        self.calls += [
            *((GL.glEnable, test) for test in tests),
            (GL.glDepthMask, (solid.hides,)),
            (GL.glBindBuffer, (GL.GL_ELEMENT_ARRAY_BUFFER, self._objects.buffer(solid.indices))),
            (GL.glDrawElements, (GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, None)),
            *((GL.glDisable, test) for test in tests),
        ]

    def _stencil(self, stencil: Stencil | None) -> None:
        self._switch(GL.GL_STENCIL_TEST, stencil is not None)
        self._set(
            "colorMask", GL.glColorMask, *((False,) * 4 if stencil and stencil.step else _WRITE_ALL)
        )
        if stencil is not None:
            if stencil == (0, 1):
                self.calls += [
                    (GL.glStencilMask, (255,)),
                    (GL.glClear, (GL.GL_STENCIL_BUFFER_BIT,)),
                ]
            self._set("stencilFunc", GL.glStencilFunc, GL.GL_EQUAL, stencil.level, 255)
            self._set("stencilOp", GL.glStencilOp, GL.GL_KEEP, GL.GL_KEEP, _STEPS[stencil.step])

    def _bind(self, unit: int, sampled: Sampled, target: Texture) -> None:
        texture = sampled.texture
        if texture is target:
            raise GpuError("a draw samples its own target")
        self.inputs.append(texture)
        binding = TARGETS[texture.kind], self._objects.texture(texture)
        if self._state.get(("texture", unit)) != binding:
            self._set("unit", GL.glActiveTexture, GL.GL_TEXTURE0 + unit)
            self._set(("texture", unit), GL.glBindTexture, *binding)
        self._set(("sampler", unit), GL.glBindSampler, unit, self._objects.sampler(sampled))


def _lap(lap: Lap) -> None:
    GL.glFinish()
    lap.watch.seconds += -time.perf_counter() if lap.start else time.perf_counter()
