"""Whole shaders of the editor, as functions that Godot's shaders call."""

import re

import resources
from assets.exporters.live.glsl import godot_functions
from render.canvas import source

_STAGE = re.compile(r'(?m)^#include "(\w+/(\w+)\.(vert|frag)|(?:canvas|picture)\.glsl)"')
_QUALIFIERS = re.compile(r"(?m)^(?:flat )?(?:in|out|uniform(?! sampler)) ")
_BUILT_IN = {"gl_Position": "position", "gl_VertexID": "corner", "gl_FragCoord": "fragment"}
_SHADERS = {
    "shadows": ("blend_premul_alpha, skip_vertex_transform", "casts shadowCorner hiddenShare"),
    "walls": ("blend_disabled, skip_vertex_transform", "casts wallCorner"),
    "soften": ("blend_disabled", "softened"),
}


def stage_code(name: str) -> str:
    """A file of resources/godot/glsl, with the Godot shader of the same name."""
    (modes, entries), file = _SHADERS[name], "shadows" if name == "walls" else name
    functions = functions_in(file, entries.split())
    head = f"shader_type canvas_item;\nrender_mode unshaded, {modes};\n\n"
    return f'{head}{functions}\n#define {name.upper()}\n#include "{file}.gdshaderinc"\n'


def functions_in(file: str, entries: list[str]) -> str:
    """Of a file of resources/godot/glsl, in Godot's language."""
    text = (resources.ROOT / "godot" / "glsl" / f"{file}.glsl").read_text("utf-8")
    return godot_functions(_STAGE.sub(_as_function, text), entries)


def _as_function(found: re.Match[str]) -> str:
    """Its inputs and outputs become variables, and the `main` of light/wall.vert `wall_vert`."""
    text = _QUALIFIERS.sub("", source(found[1])).replace('#include "canvas.glsl"', "")
    text = text.replace("void main(", f"void {found[2]}_{found[3]}(")
    return re.sub(r"\bgl_\w+", lambda name: _BUILT_IN.get(name[0], name[0]), text)
