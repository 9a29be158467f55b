"""Linked programs, and what reflection says about them."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from render.gpu.data import Program
from render.gpu.direct import direct
from render.gpu.errors import ShaderError
from render.gpu.source_text import array_lengths, without_comments

Call = tuple[Callable[..., Any], tuple[Any, ...]]

_TYPES: dict[int, tuple[str, int]] = {
    GL.GL_FLOAT: ("float", 1),
    GL.GL_INT: ("int", 1),
    GL.GL_BOOL: ("bool", 1),
    GL.GL_SAMPLER_2D: ("sampler2D", 1),
    GL.GL_SAMPLER_3D: ("sampler3D", 1),
    GL.GL_SAMPLER_2D_ARRAY: ("sampler2DArray", 1),
}
for _n in (2, 3, 4):
    for _constant, _prefix in (("FLOAT", ""), ("INT", "i"), ("BOOL", "b")):
        _TYPES[getattr(GL, f"GL_{_constant}_VEC{_n}")] = f"{_prefix}vec{_n}", _n
    _TYPES[getattr(GL, f"GL_FLOAT_MAT{_n}")] = f"mat{_n}", _n * _n


class Uniform(NamedTuple):
    """An active uniform."""

    type: str
    """As GLSL spells it, or "unsupported"."""
    components: int
    length: int
    """Of an array, as it is declared; else 1."""
    location: int
    elements_read: int = 0
    """How far into an array the shader may read; 0 for anything else."""

    def takes(self, numbers: int) -> bool:
        """Whether that many fit it. An array needs only the elements that are read."""
        if self.elements_read and self.components:
            elements, rest = divmod(numbers, self.components)
            return elements >= self.elements_read and not rest
        return numbers == self.components


class LinkedProgram:
    """A program on the GPU, with its uniforms and attributes by name."""

    def __init__(self, program: Program) -> None:
        self.name: int = _link(program)
        self.uniforms: dict[str, Uniform] = {}
        self.attributes: dict[str, int] = {}
        self.setters: dict[str, Callable[[Any], Call]] = {}
        self.units: dict[str, int] = {}
        self.values: dict[str, Any] = {}
        """What its uniforms are known to hold."""
        GL.glUseProgram(self.name)
        for index in range(GL.glGetProgramiv(self.name, GL.GL_ACTIVE_UNIFORMS)):
            raw_name, length, kind = GL.glGetActiveUniform(self.name, index)
            name = _text(raw_name).removesuffix("[0]")
            location = int(GL.glGetUniformLocation(self.name, name))
            length, read = int(length), 0
            if length > 1 or _text(raw_name) != name:
                length, read = array_lengths(f"{program.vertex}\n{program.fragment}", name, length)
            uniform = Uniform(*_TYPES.get(kind, ("unsupported", 0)), length, location, read)
            self.uniforms[name] = uniform
            if uniform.type.startswith("sampler"):
                self.units[name] = len(self.units)
                GL.glUniform1i(location, self.units[name])
            elif uniform.components:
                self.setters[name] = _setter(uniform)
        for index in range(GL.glGetProgramiv(self.name, GL.GL_ACTIVE_ATTRIBUTES)):
            name = _text(GL.glGetActiveAttrib(self.name, index)[0])
            if not name.startswith("gl_"):
                self.attributes[name] = int(GL.glGetAttribLocation(self.name, name))
        self.inputs = tuple(self.attributes.items())


def _text(name: Any) -> str:
    return bytes(name).partition(b"\0")[0].decode(errors="replace")


def _link(program: Program) -> int:
    name = GL.glCreateProgram()
    try:
        for stage, kind, source in (
            ("vertex", GL.GL_VERTEX_SHADER, program.vertex),
            ("fragment", GL.GL_FRAGMENT_SHADER, program.fragment),
        ):
            shader = GL.glCreateShader(kind)
            GL.glAttachShader(name, shader)
            GL.glDeleteShader(shader)  # it lives as long as the program that it is attached to
            # GLSL 3.30 is ASCII, and some drivers hold comments to that too.
            GL.glShaderSource(shader, without_comments(source).encode())
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise ShaderError(stage, _text(GL.glGetShaderInfoLog(shader) or b""))
        GL.glLinkProgram(name)
        if not GL.glGetProgramiv(name, GL.GL_LINK_STATUS):
            raise ShaderError("linked", _text(GL.glGetProgramInfoLog(name) or b""))
    except ShaderError:
        GL.glDeleteProgram(name)
        raise
    return int(name)


def _setter(uniform: Uniform) -> Callable[[Any], Call]:
    kind, count, length, location, _ = uniform
    letter, numbers = "i" if kind[0] in "ib" else "f", count * length
    pack = struct.Struct(f"{numbers}f").pack
    head: tuple[int, ...] = location, length
    if kind.startswith("mat"):
        function, head = direct(f"glUniformMatrix{kind[-1]}fv"), (*head, False)
    else:
        function = direct(f"glUniform{count}{letter}v")

    plain = direct(f"glUniform{min(count, 4)}i")

    def call(value: Any) -> Call:
        if type(value) in (float, int):
            value = (value,)
        if type(value) is tuple and len(value) == numbers:
            if letter == "f":
                return function, (*head, pack(*value))
            if length == 1:
                return plain, (location, *map(int, value))
        return function, (*head, _flat(value, np.int32 if letter == "i" else np.float32, numbers))

    def vector(value: Any) -> Call:
        """The most frequent case, without the choices."""
        if type(value) is tuple and len(value) == count:
            return function, (location, 1, pack(*value))
        return call(value)

    return vector if kind.startswith("vec") and length == 1 else call


def _flat(value: Any, dtype: type, numbers: int) -> bytes:
    """Zeros fill a short array, so the driver never reads past its end."""
    flat: Any = np.zeros(numbers, dtype)
    given = np.ravel(value)[:numbers]
    flat[: len(given)] = given
    return bytes(flat.data)
