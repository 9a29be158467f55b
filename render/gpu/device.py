"""The one door to OpenGL. Its context must be current in every call."""

import ctypes
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.gpu import gl as GL
from render.gpu.data import Area, Buffer, Command, Lap, Program, Submission, Texture
from render.gpu.errors import GpuError
from render.gpu.objects import GlObjects, ObjectCount, pointer, take_errors
from render.gpu.programs import Uniform
from render.gpu.recording import Recording

_UNITS_TO_RESET = 16
_PACK_INVERT_MESA = 0x8758


def renderer_name() -> str:
    """The current context's GPU and driver."""
    return f"{_string(GL.GL_RENDERER) or '?'}, OpenGL {_string(GL.GL_VERSION) or '?'}"


def _string(name: int) -> str:
    """Empty without a current context."""
    text = ctypes.cast(GL.glGetString(name), ctypes.c_char_p).value
    return (text or b"").decode(errors="replace")


def is_software() -> bool:
    """Whether the current context is llvmpipe's, and not zink's on top of it."""
    return renderer_name().startswith("llvmpipe")


class Device:
    """Runs submissions on the OpenGL context that was current when it was made.

    Once that context is lost, submitting, reading and presenting raise `ContextLostError`.
    """

    def __init__(self) -> None:
        version = _string(GL.GL_VERSION)
        if not version:
            raise GpuError("no OpenGL context is current")
        if tuple(int(part[:1]) for part in version.split(".")[:2] if part[:1].isdigit()) < (3, 3):
            raise GpuError(f"Multiplane needs OpenGL 3.3, and this is {version}")
        self.description = _string(GL.GL_RENDERER)
        self.software = is_software()
        self.max_texture_size: int = GL.ask(GL.glGetIntegerv, GL.GL_MAX_TEXTURE_SIZE)[0]
        self.max_viewport_size: int = min(
            GL.ask(GL.glGetIntegerv, GL.GL_MAX_VIEWPORT_DIMS, count=2)
        )
        _, widest = GL.ask(GL.glGetFloatv, GL.GL_POINT_SIZE_RANGE, kind=ctypes.c_float, count=2)
        # Only llvmpipe gains by wide points, and other drivers clip them in ways of their own.
        self.max_point_size: float = widest * self.software
        self.max_texture_units: int = GL.ask(GL.glGetIntegerv, GL.GL_MAX_TEXTURE_IMAGE_UNITS)[0]
        self.submissions = self.replays = self.draw_calls = self.gl_calls = 0
        self._objects = GlObjects(self.software)
        self._last: Recording | None = None
        self._last_version: object = None

    @property
    def counts(self) -> Mapping[str, ObjectCount]:
        """Objects and bytes, by kind."""
        return self._objects.counts

    @property
    def uploaded_bytes(self) -> int:
        """To textures and retained buffers, so far."""
        return self._objects.uploaded_bytes

    def uniforms(self, program: Program) -> Mapping[str, Uniform]:
        """The active uniforms. Raises `ShaderError` if the program does not build."""
        return self._objects.linked(program).uniforms

    def attributes(self, program: Program) -> set[str]:
        """The vertex inputs that the program reads."""
        return set(self._objects.linked(program).attributes)

    def submit(self, submission: Submission, once: bool = False) -> bool:
        """Returns whether anything was sent. With `once`, nothing is kept to replay it by."""
        commands, version = submission
        if not commands or (version is not None and version == self._last_version):
            return False
        take_errors()  # those of Qt, or of whoever else uses the context
        recording, self._last, self._last_version = self._last, None, None
        if recording is not None and recording.matches(commands):
            self.replays += 1
            recording.rewind()
            self._play(recording)
        else:
            recording = None
            self._objects.collect()
            for part in self._parts(commands) if once and self.software else [commands]:
                self._play(recording := Recording(part, self._objects, once))
        self._last, self._last_version = None if once else recording, version
        self.submissions += 1
        return True

    def _parts(self, commands: Sequence[Command]) -> Iterator[Sequence[Command]]:
        """Cut before each new target, so that llvmpipe draws while its memory is being cleared."""
        start, known = 0, self._objects.knows
        for index, command in enumerate(commands):
            if index > start and not isinstance(command, Lap) and not known(command.target):
                yield commands[start:index]
                GL.glFlush()
                start = index
        yield commands[start:]

    def _play(self, recording: Recording) -> None:
        recording.play()
        if errors := take_errors():
            raise GpuError(f"OpenGL refused a frame: error {errors[0]}")
        self.draw_calls += recording.draw_calls
        self.gl_calls += len(recording.calls)

    def finish(self) -> None:
        """Wait until all that was submitted is drawn."""
        GL.glFinish()

    def collect(self) -> None:
        """Release now what belongs to data that is gone. A new submission does so too."""
        self._last = None
        self._objects.collect()

    def read_pixels(self, texture: Texture, area: Area | None = None) -> NDArray[Any]:
        """[row, column, channel], with the top row first."""
        x, y, width, height = area or (0, 0, texture.width, texture.height)
        in_bytes = texture.format in ("rgba8", "rgba16")
        pixels = np.empty((height, width, 4), np.uint8 if in_bytes else np.float32)
        take_errors()
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._objects.framebuffer(texture))
        kind = GL.GL_UNSIGNED_BYTE if in_bytes else GL.GL_FLOAT
        GL.glReadPixels(x, y, width, height, GL.GL_RGBA, kind, pointer(pixels))
        if errors := take_errors():
            raise GpuError(f"OpenGL refused to read a picture: error {errors[0]}")
        return pixels[::-1]

    def read_words(self, texture: Texture) -> NDArray[np.uint32]:
        """[row, column] of 0xAARRGGBB, with the top row first. Only for a software device."""
        area = 0, 0, texture.width, texture.height
        pixels = np.empty((texture.height, texture.width), np.uint32)
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._objects.framebuffer(texture))
        GL.glPixelStorei(_PACK_INVERT_MESA, True)
        GL.glReadPixels(*area, GL.GL_BGRA, GL.GL_UNSIGNED_INT_8_8_8_8_REV, pointer(pixels))
        GL.glPixelStorei(_PACK_INVERT_MESA, False)
        return pixels

    def read_buffer(self, buffer: Buffer) -> NDArray[Any]:
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._objects.buffer(buffer))
        data = np.empty(buffer.data.shape, buffer.data.dtype)
        GL.glGetBufferSubData(GL.GL_ARRAY_BUFFER, 0, data.nbytes, pointer(data))
        return data

    def present(
        self, texture: Texture, area: Area, framebuffer: int, target: Area, smooth: bool = True
    ) -> None:
        """Stretch over a part of someone else's framebuffer, and leave that bound for Qt."""
        (left, bottom, width, height), (x, y, across, down) = area, target
        sampling = GL.GL_LINEAR if smooth and (width, height) != (across, down) else GL.GL_NEAREST
        take_errors()
        GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._objects.framebuffer(texture))
        GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, framebuffer)
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_BLEND, GL.GL_STENCIL_TEST):
            GL.glDisable(capability)
        GL.glColorMask(True, True, True, True)
        GL.glBlitFramebuffer(
            left, bottom, left + width, bottom + height, x, y, x + across, y + down,
            GL.GL_COLOR_BUFFER_BIT, sampling,
        )  # fmt: skip
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
        GL.glViewport(*target)
        GL.glBindVertexArray(0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, 0)
        GL.glUseProgram(0)
        GL.glActiveTexture(GL.GL_TEXTURE0)
        for unit in range(_UNITS_TO_RESET):
            GL.glBindSampler(unit, 0)

    def dispose(self, context_lost: bool = False) -> None:
        """Release everything. Objects of a lost context are gone already, and only forgotten."""
        self._last = None
        self._objects.release_all(delete=not context_lost)
