"""Linked programs, and what reflection says about them."""

import ctypes
import struct
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from render.gpu import gl as GL
from render.gpu.data import Program
from render.gpu.direct import direct
from render.gpu.errors import ShaderError
from render.gpu.source_text import array_lengths, without_comments

Call = tuple[Callable[..., Any], tuple[Any, ...]]

_LONGEST_NAME = 4096
_TYPES: dict[int, tuple[str, int]] = {
    GL.GL_FLOAT: ("float", 1),
    GL.GL_INT: ("int", 1),
    GL.GL_BOOL: ("bool", 1),
    GL.GL_SAMPLER_2D: ("sampler2D", 1),
    GL.GL_UNSIGNED_INT_SAMPLER_2D: ("usampler2D", 0),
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
        for listed, length, kind in _active(
            self.name, GL.GL_ACTIVE_UNIFORMS, GL.glGetActiveUniform
        ):
            name, read = listed.removesuffix("[0]"), 0
            location = GL.glGetUniformLocation(self.name, name.encode())
            if length > 1 or listed != name:
                length, read = array_lengths(f"{program.vertex}\n{program.fragment}", name, length)
            uniform = Uniform(*_TYPES.get(kind, ("unsupported", 0)), length, location, read)
            self.uniforms[name] = uniform
            if "sampler" in uniform.type:
                self.units[name] = len(self.units)
                GL.glUniform1i(location, self.units[name])
            elif uniform.components:
                self.setters[name] = _setter(uniform)
        for name, _, _ in _active(self.name, GL.GL_ACTIVE_ATTRIBUTES, GL.glGetActiveAttrib):
            if not name.startswith("gl_"):
                self.attributes[name] = GL.glGetAttribLocation(self.name, name.encode())
        self.inputs = tuple(self.attributes.items())


def _active(
    program: int, what: int, describe: Callable[..., None]
) -> Iterator[tuple[str, int, int]]:
    """The name, length and type of each uniform or attribute."""
    name = ctypes.create_string_buffer(_LONGEST_NAME + 1)
    length, kind = (ctypes.c_int * 1)(), (ctypes.c_uint * 1)()
    for index in range(*GL.ask(GL.glGetProgramiv, program, what)):
        describe(program, index, len(name), None, length, kind, name)
        yield name.value.decode(errors="replace"), length[0], kind[0]


def _log(name: int, measure: Callable[..., None], read: Callable[..., None]) -> str:
    """Of a shader or a program."""
    text = ctypes.create_string_buffer(GL.ask(measure, name, GL.GL_INFO_LOG_LENGTH)[0] + 1)
    read(name, len(text), None, text)
    return text.value.decode(errors="replace")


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
            text = (ctypes.c_char_p * 1)(without_comments(source).encode())
            direct("glShaderSource")(shader, 1, text, None)
            GL.glCompileShader(shader)
            if not GL.ask(GL.glGetShaderiv, shader, GL.GL_COMPILE_STATUS)[0]:
                raise ShaderError(stage, _log(shader, GL.glGetShaderiv, GL.glGetShaderInfoLog))
        GL.glLinkProgram(name)
        if not GL.ask(GL.glGetProgramiv, name, GL.GL_LINK_STATUS)[0]:
            raise ShaderError("linked", _log(name, GL.glGetProgramiv, GL.glGetProgramInfoLog))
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
