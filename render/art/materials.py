"""Sprite shaders."""

import math
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import numpy as np

from render.art.drawable import Material
from render.art.resources import Resources
from render.canvas import ShaderSource as Sources
from render.canvas import source
from render.canvas.shaders import build
from render.gpu import ShaderError
from render.gpu.loops import bounded, check_loops
from render.gpu.programs import Uniform
from render.gpu.source_text import without_comments
from render.scene.color import parse_color
from render.scene.sources import MultiplaneError
from render.scene.sprites import Shader

STARTER = """\
in vec2 vTextureCoord;
uniform sampler2D uSampler;
out vec4 color;

void main() {
    color = texture(uSampler, vTextureCoord);
}
"""
"""What a custom shader without any source does."""
_OWN = "_user"
"""Ends those of the user's names that our shaders have too."""
_SURROUNDING = ("picture.glsl", "compose.glsl", "blend_modes.glsl", "canvas.glsl", "plane.glsl")
_QUALIFIER = r"(?:(?:highp|mediump|lowp)\s+)?"
_GIVEN = re.compile(
    rf"#\s*version\b.*|\bin\s+{_QUALIFIER}vec2\s+vTextureCoord\s*;"
    rf"|\buniform\s+{_QUALIFIER}sampler2D\s+uSampler\s*;"
)
_OUTPUT = re.compile(rf"(?:layout\s*\([^()]*\)\s*)?\bout\s+{_QUALIFIER}vec4\s+(\w+)\s*;")
_TRIAL_QUAD = np.array(
    [((1, 0, 0, 1), (0, 0), (0, 0, 1, 1), 0, 0)] * 4,
    [("aAxes", "4f4"), ("aOrigin", "2f4"), ("aRegion", "4f4"), ("aPage", "f4"), ("aRadius", "f4")],
)
_FRAME = """\
#include "picture.glsl"
#include "compose.glsl"
#define vTextureCoord vLocal
#define texture(sampler, uv) picture(uv)
#line 1
{body}
void main() {{ main{own}(); emit({output} * vColor); }}
// Programs keep the uniforms that are not set, so each set of names has its own: {names}
"""


def material_for(shader: Shader, resources: Resources) -> Material:
    """Raises `ShaderError`, or another `MultiplaneError`, if it cannot be drawn with."""
    if shader.kind == "custom":
        return _custom(shader, resources)
    if shader.kind == "sway":
        return _sway(shader.sway, shader.foot, shader.speed)
    color = shader.color or ("#ff8844" if shader.kind == "dissolve" else "#ffffff")
    uniforms = {
        "uAmount": shader.amount,
        "uColor": parse_color(color),
        "uThreshold": shader.threshold,
        "uScale": shader.scale,
        "uOffset": shader.offset,
        "uAmplitude": shader.amplitude,
        "uFrequency": shader.frequency,
        "uPhase": shader.phase % math.tau,
    }
    return Material(source(f"sprite/{shader.kind}.frag"), uniforms)


@lru_cache(maxsize=256)
def _sway(sway: float, foot: float, speed: float) -> Material:
    """Equal settings give one object, so that a meadow is one draw."""
    vertex = source("quad.vert").replace("void main()", "void placeQuad()")
    return Material(
        source("sprite/sway.frag"),
        {"uSway": sway, "uFoot": foot, "uSpeed": speed},
        timed=bool(sway and speed),
        quad_vertex=vertex + source("sprite/sway.vert"),
        overhang=sway,
    )


def _custom(shader: Shader, resources: Resources) -> Material:
    """The user's lines keep their numbers, while `texture` reads the sprite's part of the atlas."""
    body = without_comments(shader.fragment if shader.fragment.strip() else STARTER)
    body = _GIVEN.sub(_blank, _kept_apart(body))
    output = _OUTPUT.search(body)
    if output is None:
        raise MultiplaneError("the sprite shader needs one output, such as: out vec4 color;")
    if not re.search(rf"\bmain{_OWN}\b", body):
        raise MultiplaneError("the sprite shader needs a function main()")
    body = _OUTPUT.sub(lambda found: f"vec4 {found[1]};{_blank(found)}", body, 1)
    uniforms = {_kept_apart(name): value for name, value in shader.uniforms.items()}
    names = sorted(name for name in uniforms if name.isidentifier() and name.isascii())
    fragment = _FRAME.format(body=bounded(body), own=_OWN, output=output[1], names=" ".join(names))
    try:
        program = build(Sources(source("quad.vert"), fragment, ("LOCAL_UV",)))
        declared = resources.device.uniforms(program)
    except ShaderError as error:
        raise ShaderError(error.stage, error.log.replace(_OWN, "")) from None
    _check(declared, uniforms)
    active = {name: value for name, value in uniforms.items() if name in declared}
    check_loops(resources.device, program, active | {"uTime": 1}, _TRIAL_QUAD)
    return Material(fragment, uniforms, "uTime" in declared)


def _check(declared: Mapping[str, Uniform], uniforms: dict[str, Any]) -> None:
    """Also gives each value the form that its uniform takes."""
    for name, uniform in declared.items():
        shown = f'the sprite shader\'s {uniform.type} "{name.removesuffix(_OWN)}"'
        if name == "uTime" and (uniform.type, uniform.length) != ("float", 1):
            raise MultiplaneError(f"{shown} must be a float")
        if "sampler" in uniform.type and name != "uPicture":
            raise MultiplaneError(f"{shown} has no image: only uSampler has")
        if name in uniforms:
            numbers = np.ravel(uniforms[name]).tolist()
            wanted = uniform.components * uniform.length
            if not uniform.takes(len(numbers)):
                raise MultiplaneError(f"{shown} takes {wanted} numbers, not {len(numbers)}")
            uniforms[name] = tuple(numbers) if wanted > 1 else numbers[0]


def _blank(found: re.Match[str]) -> str:
    return " " + "\n" * found[0].count("\n")


def _kept_apart(text: str) -> str:
    return _our_names().sub(rf"\g<0>{_OWN}", text)


@cache
def _our_names() -> re.Pattern[str]:
    """Every function and variable at the top level of the shaders around the user's."""
    text = "\n".join(map(source, (*_SURROUNDING, "quad.vert", "triangle.vert")))
    declarations = re.findall(r"(?m)^(?:\w+ )+?(\w+(?:, \w+)*)(?=[(;]| =)", text)
    return re.compile(r"\b(?:{})\b".format("|".join(declarations).replace(", ", "|")))
