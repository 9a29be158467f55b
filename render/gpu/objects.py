"""OpenGL objects, made for plain data on first use and released with it."""

import ctypes
import weakref
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from render.gpu import gl as GL
from render.gpu.data import Buffer, Program, Texture
from render.gpu.direct import DirectCalls
from render.gpu.errors import ContextLostError, GpuError, ShaderError
from render.gpu.programs import LinkedProgram

TARGETS = {"flat": GL.GL_TEXTURE_2D, "array": GL.GL_TEXTURE_2D_ARRAY, "volume": GL.GL_TEXTURE_3D}
_FORMATS = {
    "rgba8": GL.GL_RGBA8,
    "rgba16": GL.GL_RGBA16,
    "r32f": GL.GL_R32F,
    "rgba16f": GL.GL_RGBA16F,
    "rgba32f": GL.GL_RGBA32F,
}
_WORD_FORMATS = {"rgba8": GL.GL_R32UI, "rgba16": GL.GL_RG32UI}
_FLOAT_FORMATS = frozenset({"r32f", "rgba16f", "rgba32f"})
_CONTEXT_LOST = 0x0507
_MAX_ERROR_FLAGS = 8
_WRAPS = {
    "clamp": GL.GL_CLAMP_TO_EDGE,
    "repeat": GL.GL_REPEAT,
    "mirror": GL.GL_MIRRORED_REPEAT,
    "clear": GL.GL_CLAMP_TO_BORDER,
}
_KINDS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "textures": (GL.glGenTextures, GL.glDeleteTextures),
    "views": (GL.glGenTextures, GL.glDeleteTextures),
    "framebuffers": (GL.glGenFramebuffers, GL.glDeleteFramebuffers),
    "stencils": (GL.glGenRenderbuffers, GL.glDeleteRenderbuffers),
    "buffers": (GL.glGenBuffers, GL.glDeleteBuffers),
    "vertexArrays": (GL.glGenVertexArrays, GL.glDeleteVertexArrays),
    "samplers": (GL.glGenSamplers, GL.glDeleteSamplers),
}


@dataclass
class ObjectCount:
    """How many OpenGL objects of one kind were made and freed, and the bytes they hold now."""

    created: int = 0
    freed: int = 0
    bytes: int = 0

    @property
    def live(self) -> int:
        return self.created - self.freed


class _Name(NamedTuple):
    kind: str
    name: int


@dataclass(eq=False)
class _Holding:
    """The objects that belong to one piece of data."""

    owner: "weakref.ref[Any] | None" = None
    names: dict[Any, _Name] = field(default_factory=dict)
    bytes: dict[str, int] = field(default_factory=dict)
    shape: object = None
    version: int = 0
    linked: LinkedProgram | ShaderError | None = None


@dataclass(slots=True)
class GlTexture:
    """The names by which a texture is used. Its framebuffer is 0 until it is drawn on."""

    binding: tuple[int, int]
    """The arguments of `glBindTexture`."""
    state: tuple[int, int, int, int] = (0, 0, 0, 0)
    """The version, width, height and layers that it holds."""
    framebuffer: int = 0


class GlObjects:
    """The OpenGL objects behind plain data. Each lives as long as its data."""

    def __init__(self, software: bool) -> None:
        """`software` allows llvmpipe's short cuts, which need OpenGL 4.4."""
        self.software = software
        self.calls = DirectCalls()
        self.counts: defaultdict[str, ObjectCount] = defaultdict(ObjectCount)
        self.uploaded_bytes = 0
        self.samplers: dict[tuple[bool, str], int] = {}
        """Those that `sampler` has made."""
        self._held: dict[int, _Holding] = {}
        self._textures: dict[int, GlTexture] = {}
        self._dead: list[_Holding] = []
        self._own = _Holding()
        self.stream = self._name(self._own, "buffers")

    def linked(self, program: Program) -> LinkedProgram:
        held = self._held.get(id(program)) or self._holding(program)
        if type(held.linked) is LinkedProgram:
            return held.linked
        if held.linked is None:
            try:
                held.linked = LinkedProgram(program)
                held.names["programs"] = _Name("programs", held.linked.name)
                self.counts["programs"].created += 1
            except ShaderError as error:
                # Not the error itself: its traceback would keep the whole frame's data alive.
                held.linked = ShaderError(error.stage, error.log)
        if isinstance(held.linked, ShaderError):
            raise ShaderError(held.linked.stage, held.linked.log)
        return held.linked

    def knows(self, texture: Texture) -> bool:
        return id(texture) in self._textures

    def texture(self, texture: Texture) -> GlTexture:
        """With the writes that it has not had yet uploaded."""
        known = self._textures.get(id(texture))
        state = texture.version, texture.width, texture.height, texture.layers
        if known is not None and known.state == state:
            return known
        held, target = self._holding(texture), TARGETS[texture.kind]
        if known is None:
            known = self._textures[id(texture)] = GlTexture((target, self._name(held, "textures")))
        GL.glBindTexture(*known.binding)
        pending = texture.version - known.state[0]
        if known.state[1:] != state[1:]:
            _allocate(target, texture, self.software)
            self._weigh(held, "textures", texture.bytes)
            pending = len(texture.writes)
        for write in texture.writes[max(0, len(texture.writes) - pending) :]:
            _upload(target, *write)
            self.uploaded_bytes += write.pixels.nbytes
        known.state = state
        if texture.format in _FLOAT_FORMATS and texture.kind == "flat" and not texture.writes:
            # Unwritten floats may be NaN, which spoils a linear sample even at a weight of 0.
            _clear(self.framebuffer(texture))
        return known

    def framebuffer(self, texture: Texture, stencil: bool = False) -> int:
        known = self.texture(texture)
        if known.framebuffer and not stencil:
            return known.framebuffer
        held = self._holding(texture)
        if not known.framebuffer:
            known.framebuffer = self._name(held, "framebuffers")
            _attach(known.framebuffer, known.binding[1])
        framebuffer = known.framebuffer
        if stencil and "stencils" not in held.names:
            buffer = self._name(held, "stencils")
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, buffer)
            GL.glRenderbufferStorage(
                GL.GL_RENDERBUFFER, GL.GL_DEPTH24_STENCIL8, texture.width, texture.height
            )
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            GL.glFramebufferRenderbuffer(
                GL.GL_FRAMEBUFFER, GL.GL_DEPTH_STENCIL_ATTACHMENT, GL.GL_RENDERBUFFER, buffer
            )
            self._weigh(held, "stencils", texture.width * texture.height * 4)
        return framebuffer

    def packed_framebuffer(self, texture: Texture) -> int:
        """Onto the same memory as an rgba8 texture's, with each texel as one unsigned integer."""
        (_, view), held = self.as_words(texture), self._holding(texture)
        if "packed" not in held.names:
            _attach(self._name(held, "framebuffers", "packed"), view)
        return held.names["packed"].name

    def as_words(self, texture: Texture) -> tuple[int, int]:
        """The binding of the same memory as unsigned integers of 32 bits."""
        (target, name), held = self.texture(texture).binding, self._holding(texture)
        if "views" not in held.names:
            view = self._name(held, "views")
            GL.glTextureView(view, target, name, _WORD_FORMATS[texture.format], 0, 1, 0, 1)
        return target, held.names["views"].name

    def buffer(self, buffer: Buffer) -> int:
        """Its name, with the ranges that changed uploaded."""
        held, data = self._holding(buffer), buffer.data
        name, pending = self._name(held, "buffers"), buffer.version - held.version
        if held.shape != data.nbytes or pending > len(buffer.changes):
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
            GL.glBufferData(GL.GL_ARRAY_BUFFER, data.nbytes, pointer(data), GL.GL_DYNAMIC_DRAW)
            self._weigh(held, "buffers", data.nbytes)
            self.uploaded_bytes += data.nbytes
        elif pending:
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
            for start, stop in buffer.changes[-pending:]:
                part, offset = data[start:stop], start * data[:1].nbytes
                GL.glBufferSubData(GL.GL_ARRAY_BUFFER, offset, part.nbytes, pointer(part))
                self.uploaded_bytes += part.nbytes
        held.shape, held.version = data.nbytes, buffer.version
        return name

    def vertex_array(
        self, linked: LinkedProgram, layout: np.dtype[Any], instanced: bool, buffer: Buffer | None
    ) -> int:
        """Binds the record's fields to the program's inputs of the same name."""
        held = self._own if buffer is None else self._holding(buffer)
        key = linked.inputs, layout, instanced
        if (known := held.names.get(key)) is None:
            fields: Any = layout.fields or {}
            missing = linked.attributes.keys() - fields.keys()
            if missing:
                raise GpuError(f"the vertices have no {', '.join(sorted(missing))}")
            source = self.stream if buffer is None else self.buffer(buffer)
            GL.glBindVertexArray(self._name(held, "vertexArrays", key))
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, source)
            for name, location in linked.attributes.items():
                kind, offset = fields[name][:2]
                start = ctypes.c_void_p(offset)
                GL.glEnableVertexAttribArray(location)
                GL.glVertexAttribPointer(
                    location, kind.itemsize // 4, GL.GL_FLOAT, False, layout.itemsize, start
                )
                GL.glVertexAttribDivisor(location, int(instanced))
        return (known or held.names[key]).name

    def sampler(self, smooth: bool, wrap: str) -> int:
        name = self._name(self._own, "samplers", (smooth, wrap))
        for parameter in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glSamplerParameteri(name, parameter, GL.GL_LINEAR if smooth else GL.GL_NEAREST)
        for parameter in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T, GL.GL_TEXTURE_WRAP_R):
            GL.glSamplerParameteri(name, parameter, _WRAPS[wrap])
        self.samplers[smooth, wrap] = name
        return name

    def collect(self, delete: bool = True) -> None:
        """Release what belongs to data that is gone."""
        while self._dead:
            held = self._dead.pop()
            for kind, name in held.names.values():
                self.counts[kind].freed += 1
                if delete and kind == "programs":
                    GL.glDeleteProgram(name)
                elif delete:
                    _KINDS[kind][1](1, (ctypes.c_uint * 1)(name))
            for kind, size in held.bytes.items():
                self.counts[kind].bytes -= size

    def release_all(self, delete: bool) -> None:
        self._dead += [*self._held.values(), self._own]
        self._held, self._textures, self.samplers, self._own = {}, {}, {}, _Holding()
        self.collect(delete)

    def _holding(self, data: object) -> _Holding:
        key = id(data)
        held = self._held.get(key)
        if held is None:
            # The context may not be current when data dies, so deleting waits for `collect`.
            held = self._held[key] = _Holding(weakref.ref(data, lambda _: self._bury(key)))
        return held

    def _bury(self, key: int) -> None:
        self._textures.pop(key, None)
        if key in self._held:
            self._dead.append(self._held.pop(key))

    def _name(self, held: _Holding, kind: str, key: Any = None) -> int:
        key = key or kind
        if key not in held.names:
            held.names[key] = _Name(kind, *GL.ask(_KINDS[kind][0], 1, kind=ctypes.c_uint))
            self.counts[kind].created += 1
        return held.names[key].name

    def _weigh(self, held: _Holding, kind: str, size: int) -> None:
        self.counts[kind].bytes += size - held.bytes.get(kind, 0)
        held.bytes[kind] = size


def pointer(array: Any) -> Any:
    """Keeps the array alive."""
    return np.ascontiguousarray(array).ctypes.data_as(ctypes.c_void_p)


def take_errors() -> list[int]:
    """Clears OpenGL's error flags, and returns those that were set. A lost context raises."""
    errors: list[int] = []
    while len(errors) < _MAX_ERROR_FLAGS and (error := GL.glGetError()):
        if error == _CONTEXT_LOST:
            raise ContextLostError
        errors.append(int(error))
    return errors


def _attach(framebuffer: int, texture: int) -> None:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glFramebufferTexture2D(
        GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, texture, 0
    )


def _clear(framebuffer: int) -> None:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glDisable(GL.GL_SCISSOR_TEST)
    GL.glColorMask(True, True, True, True)
    GL.glClearColor(0, 0, 0, 0)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT)


def _allocate(target: int, texture: Texture, viewable: bool) -> None:
    flat = texture.kind == "flat"
    size = (texture.width, texture.height) + (() if flat else (texture.layers,))
    GL.glTexParameteri(target, GL.GL_TEXTURE_MAX_LEVEL, 0)
    allocate: Callable[..., Any] = GL.glTexImage2D if flat else GL.glTexImage3D
    if viewable and flat and texture.format in _WORD_FORMATS:
        GL.glTexStorage2D(target, 1, _FORMATS[texture.format], *size)
    else:
        allocate(
            target, 0, _FORMATS[texture.format], *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None
        )
    if errors := take_errors():
        described = f"a {'×'.join(map(str, size))} texture"
        if GL.GL_OUT_OF_MEMORY in errors:
            raise GpuError(f"the GPU has no room for {described}")
        raise GpuError(f"OpenGL refused {described}: error {errors[0]}")


def _upload(target: int, pixels: Any, x: int, y: int, layer: int) -> None:
    kind = GL.GL_UNSIGNED_BYTE if pixels.itemsize == 1 else GL.GL_FLOAT
    data = pointer(pixels if pixels.itemsize == 1 else pixels.astype(np.float32, copy=False))
    height, width = pixels.shape[-3:-1]
    if target == GL.GL_TEXTURE_2D:
        GL.glTexSubImage2D(target, 0, x, y, width, height, GL.GL_RGBA, kind, data)
    else:
        depth = len(pixels) if pixels.ndim == 4 else 1
        GL.glTexSubImage3D(target, 0, x, y, layer, width, height, depth, GL.GL_RGBA, kind, data)
