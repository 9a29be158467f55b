"""Shader sources, with includes and switches."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import resources
from render.gpu import Program, program


class ShaderSource(NamedTuple):
    """GLSL 330 without its version line. `#include "name"` pulls in a file of resources/shaders."""

    vertex: str
    fragment: str
    defines: tuple[str, ...] = ()

    def defining(self, *defines: str) -> "ShaderSource":
        """Each is a name, or a name and a value."""
        return ShaderSource(self.vertex, self.fragment, self.defines + defines) if defines else self


@cache
def source(name: str) -> str:
    return (resources.ROOT / "shaders" / name).read_text(encoding="utf-8")


@cache
def shader(fragment: str, vertex: str = "fill.vert") -> ShaderSource:
    """From two files. The default vertex shader covers the whole canvas."""
    return ShaderSource(source(vertex), source(fragment))


@lru_cache(maxsize=128)
def build(shader: ShaderSource) -> Program:
    head = "#version 330 core\n" + "".join(f"#define {name}\n" for name in shader.defines)
    return program(head + _expanded(shader.vertex), head + _expanded(shader.fragment))


def _expanded(text: str) -> str:
    return re.sub(r'(?m)^#include "([\w/]+\.glsl)"', lambda m: _expanded(source(m[1])), text)
