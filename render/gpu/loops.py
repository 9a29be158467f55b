"""Keeps the loops of users' shaders from running for ever.

A bound alone would still cost minutes for a frame, so a shader is first tried on a few pixels.
"""

import re
import weakref
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from render.gpu.data import Draw, Pass, Program, Sampled, Submission, Texture
from render.gpu.device import Device
from render.gpu.errors import ShaderError
from render.gpu.source_text import without_comments

MAX_TURNS = 60_000
"""Of all loops together, for one pixel or vertex. llvmpipe silently ends them at 65,535."""
TURNS = "multiplaneTurns"
_SIDE = 8
_TOKEN = re.compile(r"\b(for|while)\s*\(|[()]")
_SEMICOLON = re.compile(r"\s*;")
_EXTENSIONS = re.compile(r"(?s).*#\s*extension\b[^\n]*\n(?:\s*#\s*(?:else|endif)\b[^\n]*\n)*")
_UNTOUCHED = 0.3125, 0.8125, 0.1875, 0.5625
_MAX_KNOWN = 1024
_known: dict[Any, bool] = {}


def bounded(text: str) -> str:
    """GLSL without a version line, whose loops end after `MAX_TURNS`. Lines keep their numbers."""
    code, insertions = without_comments(text), []
    unclosed: list[re.Match[str]] = []
    for token in _TOKEN.finditer(code):
        if token[0] != ")":
            unclosed.append(token)
        elif unclosed and (head := unclosed.pop())[1]:
            if head[1] == "while" and _SEMICOLON.match(code, token.end()):  # it may end a `do`
                insertions += [(head.end(), f"++{TURNS} <= {MAX_TURNS} && ("), (token.end(), ")")]
            else:
                insertions.append((token.end(), f" if (++{TURNS} > {MAX_TURNS}) break; else "))
    if not insertions:
        return text
    start = found.end() if (found := _EXTENSIONS.match(code)) else 0
    line = code.count("\n", 0, start) + 1
    insertions.append((start, f"int {TURNS} = 0;\n#line {line}\n"))
    for at, addition in sorted(insertions, reverse=True):
        code = code[:at] + addition + code[at:]
    return code


def has_loops(program: Program) -> bool:
    """Whether `bounded` found any."""
    return TURNS in program.fragment or TURNS in program.vertex


def check_loops(
    device: Device,
    program: Program,
    uniforms: Mapping[str, Any],
    vertices: NDArray[Any] | None = None,
) -> None:
    """Raises `ShaderError` if a `bounded` program reaches its bound with these values.

    Samplers without a value read a test card, and `vertices` are the four corners of a strip.
    """
    if not has_loops(program):
        return
    values = (weakref.ref(v.texture) if isinstance(v, Sampled) else v for v in uniforms.values())
    key = program, *uniforms, *values
    if key not in _known:
        if len(_known) >= _MAX_KNOWN:
            _known.clear()
        _known[key] = _runs_away(device, _trial_of(program), uniforms, vertices)
    if _known[key]:
        stage = " or ".join(name for name, text in vars(program).items() if TURNS in text)
        raise ShaderError(stage, f"a loop does not end within {MAX_TURNS:,} turns")


def _runs_away(
    device: Device, trial: Program, uniforms: Mapping[str, Any], vertices: NDArray[Any] | None
) -> bool:
    samplers = (name for name, each in device.uniforms(trial).items() if each.type == "sampler2D")
    given = {**dict.fromkeys(samplers, Sampled(_test_card(), smooth=True)), **uniforms}
    draw = Draw(trial, 4, vertices, primitive="strip", uniforms=given)
    target = Texture(_SIDE, _SIDE, "rgba32f")
    device.submit(Submission([Pass(target, (0, 0, _SIDE, _SIDE), [draw], _UNTOUCHED)]))
    return bool((device.read_pixels(target) != _UNTOUCHED).any())


@lru_cache(maxsize=32)
def _trial_of(program: Program) -> Program:
    """It runs for every pixel of the target, and draws only where the bound was reached."""

    def followed_by(text: str, declaration: str, ending: str) -> str:
        counter = re.search(rf"{TURNS}\w*", text)
        ending = ending.replace("COUNT", counter[0] if counter else "0")
        text = re.sub(r"\bmain\b", "multiplaneMain", text)
        return f"{text}\n{declaration}\nvoid main() {{ multiplaneMain(); {ending} }}\n"

    fragment = program.fragment
    if counter := re.search(rf"{TURNS}\w*", fragment):
        fragment = re.sub(
            r"\bdiscard\b", f"if ({counter[0]} <= {MAX_TURNS}) discard; else", fragment
        )
    return Program(
        followed_by(
            program.vertex,
            "flat out int multiplaneCount;",
            "multiplaneCount = COUNT;"
            "gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0, 0.0, 1.0);",
        ),
        followed_by(
            fragment,
            "flat in int multiplaneCount;",
            f"if (max(COUNT, multiplaneCount) <= {MAX_TURNS}) discard;",
        ),
    )


@cache
def _test_card() -> Texture:
    """Opaque colours around a patch each of clear, translucent, black and white."""
    pixels = np.random.default_rng(0).integers(1, 256, (_SIDE, _SIDE, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[2:4, 2:4], pixels[2:4, 4:6] = 0, 128
    pixels[4:6, 2:4, :3], pixels[4:6, 4:6] = 0, 255
    return Texture.of(pixels)
