"""Shader sources, with includes and switches."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import resources
from render.canvas.hoisting import hoisted
from render.gpu import Program, program


class ShaderSource(NamedTuple):
    """GLSL 330 without its version line. `#include "name"` pulls in a file of resources/shaders."""

    vertex: str
    fragment: str
    defines: tuple[str, ...] = ()
    small_primitives: bool = False
    """It draws so many that the work for each vertex counts as much as that for each pixel."""

    def defining(self, *defines: str) -> "ShaderSource":
        """Each is a name, or a name and a value."""
        if not defines:
            return self
        vertex, fragment, own, small = self
        return tuple.__new__(ShaderSource, (vertex, fragment, own + defines, small))


@cache
def source(name: str) -> str:
    return (resources.ROOT / "shaders" / name).read_text(encoding="utf-8")


@cache
def shader(fragment: str, vertex: str = "fill.vert") -> ShaderSource:
    """From two files. The default vertex shader covers the whole canvas."""
    return ShaderSource(source(vertex), source(fragment))


@lru_cache(maxsize=256)
def build(shader: ShaderSource, software: bool = False) -> Program:
    head = "#version 330 core\n" + "".join(f"#define {name}\n" for name in shader.defines)
    vertex, fragment = _expanded(shader.vertex), _expanded(shader.fragment)
    if software and not shader.small_primitives:
        vertex, fragment = hoisted(vertex, fragment)
    return program(head + vertex, head + fragment)


def _expanded(text: str) -> str:
    return re.sub(r'(?m)^#include "([\w/]+\.glsl)"', lambda m: _expanded(source(m[1])), text)
