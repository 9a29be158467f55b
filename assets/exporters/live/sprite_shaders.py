"""An entity's `shader`, for a sprite that has a texture to itself."""

import re

from assets.exporters.live.materials import Program, as_function
from render.art.materials import material_for
from render.art.resources import Resources
from render.canvas import source
from render.filters.glsl import declared_uniforms
from render.geometry import Affine
from render.gpu.source_text import without_comments
from render.scene import Shader


def sprite_program(shader: Shader, resources: Resources, quad: Affine, overhang: float) -> Program:
    """`quad` leads from the unit square to the layer. It is drawn `overhang` wider on each side."""
    material = material_for(shader, resources)
    text = without_comments(material.fragment).replace('"picture.glsl"', '"live/picture.glsl"')
    uniforms, start = dict(material.uniforms), "vLocal = uv; vColor = tint;"
    if shader.kind == "custom":
        declared = declared_uniforms(text)
        uniforms = {name: _initial(*each) for name, each in declared.items()} | uniforms
        uniforms = {f"{name}_0": value for name, value in uniforms.items() if name != "uTime"}
        names = "|".join(["shade", "place", *declared.keys() - {"uTime"}])
        text = re.sub(rf"(?<![\w.])({names})\b", r"\1_0", text)
    elif shader.kind == "sway":
        text = source("sprite/sway.vert").partition("\nvoid main()")[0] + f"\n{text}"
        text += "\nuniform vec4 uStand;"
        uniforms["uStand"] = *quad.point(0.5, 1), -1 if quad.a < 0 else 1, overhang
        start += "vLocal.x += (2.0 * uv.x - 1.0) * uStand.w;"
        start += "vLean = uSway * uStand.z * wind(uStand.xy, uSpeed * uTime);"
    text = as_function(text, start, parameters="vec2 uv, vec4 tint")
    return Program(shader.kind, "sprite", text, uniforms)


def _initial(type: str, numbers: tuple[float, ...]) -> tuple[float, ...]:
    """What a uniform holds that the scene does not set."""
    count = int(type[-1]) if "vec" in type else 1
    return numbers if len(numbers) > 1 else (numbers or (0.0,)) * count
