"""Checks a user's shader against its values, and finds out whether it can be fused."""

import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from render.canvas import source
from render.filters.glsl import (
    Declaration,
    declared_uniforms,
    global_names,
    literals,
)
from render.filters.raw_shader import ATTRIBUTES, MAIN_INPUT
from render.gpu import Device, Program, program
from render.gpu.loops import TURNS, bounded
from render.gpu.programs import Uniform
from render.gpu.source_text import without_comments
from render.scene import MultiplaneError

RESERVED = {
    MAIN_INPUT: "sampler2D",
    "projectionVector": "vec2",
    "uTextureSize": "vec2",
    "uInputSize": "vec4",
    "uInputClamp": "vec4",
    "uOutputSize": "vec4",
    "uResolution": "float",
    "uTime": "float",
}
_VERSION = re.compile(r"(?m)^[ \t]*#[ \t]*version\b[^\n]*")
_OWN_PIXEL = re.compile(r"\btexture\s*\(\s*(\w+)\s*,\s*vTextureCoord\s*\)")
_INTERFACE = re.compile(
    r"\b(?:in\s+vec2\s+vTextureCoord|uniform\s+sampler2D\s[^;]*|precision\s[^;]*);"
)
_OUTPUT = re.compile(r"(?:\blayout\s*\([^)]*\)\s*)?\bout\s+vec4\s+(\w+)\s*;")
_NOT_OF_ONE_PIXEL = re.compile(
    r"#|\b(?:gl_\w+|vColor|discard|struct|dFd[xy]|fwidth|apply|unframed|uFrame"
    r"|projectionVector|u(?:Texture|Input|Output)Size|u\w+Clamp|uResolution)\b"
)
_READS_ELSEWHERE = re.compile(
    r"\b(?:texture|texelFetch)\w*\s*\(|\bvec2\s+vTextureCoord\b|\bvTextureCoord\s*=(?!=)"
)
_BLOCK = re.compile(r"\{[^{}]*\}")
_GENTLE_CALLS = frozenset({"min", "max", "clamp", "mix", "dot", "abs", "float", "main", "return"})
_ABRUPT = re.compile(r"[<>?]|[=!]=|/(?!\s*(?:max\s*\(\s*)?\w+\.a\b)")


class PixelCode(NamedTuple):
    """A user's shader that reads only its own pixel, rewritten so that it can be fused."""

    code: str
    samplers: tuple[str, ...]
    factor: float
    """The largest number in it; infinite if it compares, divides or calls anything abrupt."""
    placed: bool
    """It uses `vTextureCoord` as a place too, which its caller must set."""

    def gain(self, uniforms: Mapping[str, Any]) -> float:
        """An estimate of how much it can steepen contrast."""
        values = (value if isinstance(value, tuple) else (value,) for value in uniforms.values())
        return max([self.factor, *(abs(number) for value in values for number in value)])


class SettableUniform(NamedTuple):
    """A uniform of a user's shader that the scene may set."""

    type: str
    numbers: int
    initial: tuple[float, ...] | None
    array: bool = False


@lru_cache(maxsize=128)
def user_program(vertex: str, fragment: str) -> Program:
    """Errors name the user's own line numbers, with or without a version line."""
    if not fragment.strip():
        raise MultiplaneError("it has no fragment shader")
    sources = vertex if vertex.strip() else source("filters/custom.vert"), fragment
    head = "#version 330 core\n#line 1\n"
    bodies = (_VERSION.sub("", text.removeprefix("\ufeff")) for text in sources)
    return program(*(head + bounded(body) for body in bodies))


def automatic_uniforms(samplers: Collection[str]) -> dict[str, str]:
    """The types of the uniforms that the renderer sets."""
    companions = ("", "sampler2D"), ("Matrix", "mat3"), ("Clamp", "vec4")
    return {name + end: kind for name in samplers for end, kind in companions} | RESERVED


def declarations(program: Program) -> dict[str, Declaration]:
    return declared_uniforms(program.vertex) | declared_uniforms(program.fragment)


def initial_value(program: Program, name: str, uniform: Uniform) -> tuple[float, ...] | None:
    """That of `uniform vec2 a = vec2(0.5);`"""
    declared = declarations(program).get(name)
    numbers, count = declared.initial if declared else (), uniform.components
    if len(numbers) == 1 and uniform.type.startswith("mat"):
        numbers = tuple(
            numbers[0] * (index % (math.isqrt(count) + 1) == 0) for index in range(count)
        )
    elif len(numbers) == 1:
        numbers *= count
    return numbers if numbers and len(numbers) >= count * uniform.length else None


def settables(program: Program, device: Device) -> dict[str, SettableUniform]:
    active = device.uniforms(program)
    samplers = [name for name, uniform in active.items() if uniform.type.startswith("sampler")]
    automatic = automatic_uniforms(samplers)
    return {
        name: SettableUniform(
            uniform.type,
            uniform.components * uniform.length,
            initial_value(program, name, uniform),
            uniform.elements_read > 0,
        )
        for name in declarations(program)
        if (uniform := active.get(name)) and uniform.components and name not in automatic
    }


def checked_uniforms(
    program: Program, device: Device, values: Mapping[str, Any], samplers: Collection[str]
) -> dict[str, Any]:
    """The value of each active uniform that the user sets. Raises if any does not fit."""
    active, automatic = device.uniforms(program), automatic_uniforms(samplers)
    for name in sorted({*(values.keys() & automatic.keys()), *(RESERVED.keys() & samplers)}):
        raise MultiplaneError(f'"{name}" is reserved: the renderer sets it')
    for name in sorted(device.attributes(program) - ATTRIBUTES):
        known = ", ".join(sorted(ATTRIBUTES))
        raise MultiplaneError(f'the vertex shader reads "{name}", but there are only {known}')
    if sum(uniform.type == "sampler2D" for uniform in active.values()) > device.max_texture_units:
        raise MultiplaneError(f"this GPU can sample only {device.max_texture_units} images at once")
    found = {}
    for name, uniform in active.items():
        if name in automatic:
            if (uniform.type, uniform.length) != (automatic[name], 1):
                raise MultiplaneError(f'the uniform "{name}" must be a {automatic[name]}')
        elif uniform.type == "sampler2D" and uniform.length == 1:
            raise MultiplaneError(f'the sampler "{name}" has no image or input')
        elif not uniform.components or uniform.type.startswith("sampler") or uniform.location < 0:
            raise MultiplaneError(f'the uniform "{name}" is of a type that filters cannot set')
        else:
            given = values[name] if name in values else initial_value(program, name, uniform)
            found[name] = _checked(name, uniform, given)
    return found


def _checked(name: str, uniform: Uniform, given: Any) -> Any:
    kind = uniform.type + (f"[{uniform.length}]" if uniform.length > 1 else "")
    if given is None:
        raise MultiplaneError(f'the uniform "{name}" ({kind}) has no value')
    numbers = tuple(given) if isinstance(given, tuple | list) else (given,)
    count = uniform.components * uniform.length
    if not uniform.takes(len(numbers)):
        raise MultiplaneError(
            f'the uniform "{name}" ({kind}) takes {count} number{"s" * (count > 1)}, '
            f"not {len(numbers)}"
        )
    if not all(isinstance(number, int | float) and math.isfinite(number) for number in numbers):
        raise MultiplaneError(f'the uniform "{name}" has a value that is not a finite number')
    if uniform.type[0] == "i" and any(number % 1 or abs(number) >= 2**31 for number in numbers):
        raise MultiplaneError(f'the uniform "{name}" ({kind}) takes whole numbers')
    if uniform.type[0] == "b" and any(number not in (0, 1) for number in numbers):
        raise MultiplaneError(f'the uniform "{name}" ({kind}) takes true or false')
    return float(numbers[0]) if count == 1 else tuple(map(float, numbers[:count]))


@lru_cache(maxsize=128)
def as_pixel_code(fragment: str) -> PixelCode | None:
    """Rewritten as a step, if it reads its inputs only by `texture(name, vTextureCoord)`."""
    text = _VERSION.sub("", without_comments(fragment.removeprefix("\ufeff")))
    samplers = tuple(dict.fromkeys([MAIN_INPUT, *_OWN_PIXEL.findall(text)]))
    text, outputs = _OWN_PIXEL.sub(r"\1()", _INTERFACE.sub("", text)), _OUTPUT.findall(text)
    if len(outputs) != 1 or _NOT_OF_ONE_PIXEL.search(text) or _READS_ELSEWHERE.search(text):
        return None
    outermost, nested = text, 1
    while nested:
        outermost, nested = _BLOCK.subn(";", outermost)
    if "vTextureCoord" in outermost:  # a global's first value would be taken before that is set
        return None
    text = _OUTPUT.sub(r"vec4 \1;", text)
    calls = set(re.findall(r"\b(?![bi]?vec\d|mat\d)(\w+)\s*\(", text))
    abrupt = calls - _GENTLE_CALLS - global_names(text) - set(samplers) or _ABRUPT.search(text)
    factor = math.inf if abrupt else max(map(abs, literals(text)), default=1)
    out, text = outputs[0], bounded(text)
    reset = f"{out} = vec4(0.0);" + f" {TURNS} = 0;" * (TURNS in text)
    text += f"\nvec4 apply() {{ {reset} main(); return clamp({out}, 0.0, 1.0); }}\n"
    placed = "vTextureCoord" in text
    return PixelCode("vec2 vTextureCoord;" * placed + text, samplers, factor, placed)
