"""Shader files, and the materials that use them."""

import re
from functools import partial
from typing import Any, NamedTuple

from assets.exporters.godot.animations import Animations
from assets.exporters.godot.stages import functions_in, stage_code
from assets.exporters.godot.textures import Textures
from assets.exporters.godot.tscn import File, Node, Resource, built, vector
from assets.exporters.live import model
from assets.exporters.live.glsl import for_godot, godot_functions
from assets.exporters.output import OutputFolder
from render.canvas import source
from render.canvas.blending import BACKDROP_BLENDS

_RENDER_MODES = {"multiply": "blend_mul", "none": "blend_disabled"}
_UNLIT_BLENDS = BACKDROP_BLENDS | {"multiply", "erase"}
_GLIDING = re.compile(r"float|vec\d|mat3")
_PASS = """shader_type canvas_item;
render_mode unshaded, blend_disabled;

{}
void fragment() {{
	COLOR = shade(UV);
}}
"""


class Lighting(NamedTuple):
    """How an item is lit: its light mask, and the switches of item.gdshaderinc."""

    key: str
    """Tells its materials from those of other lightings, and is the same in every export."""
    mask: int = 0
    switches: tuple[str, ...] = ()


UNLIT = Lighting("unlit")


class Materials:
    """Gives nodes their materials, and writes each shader into the export once."""

    def __init__(
        self,
        scene: model.LiveScene,
        output: OutputFolder,
        textures: Textures,
        animations: Animations,
    ) -> None:
        self._scene, self._output = scene, output
        self._textures, self._animations = textures, animations
        self._written: set[str] = set()

    def dress(
        self,
        node: Node,
        lighting: Lighting,
        blend: str = "alpha",
        switches: tuple[str, ...] = (),
        material: model.Material | None = None,
        owner: str = "",
    ) -> Resource:
        """Items that are drawn alike share one, unless an `owner` names one of its own."""
        lighting = UNLIT if blend in _UNLIT_BLENDS else lighting
        switches = lighting.switches + tuple(
            each
            for each in switches
            if lighting.switches or each not in ("SHINES", "RELIEF", "WARPED")
        )
        shader = self._scene.shaders[material.shader] if material else None
        name = "-".join([shader.name if shader else "item", blend, *switches]).lower()
        file = self._file(name, partial(_item_code, shader, blend, switches))
        key = ascii((name, lighting.key, owner))
        resource = self._material(node, key, file, material)
        resource.values["metadata/lit"] = bool(lighting.switches) or None
        resource.values["metadata/shaded"] = "SHADED" in switches or None
        resource.values["metadata/reads_screen"] = reads_screen(blend) or None
        node.values["light_mask"] = lighting.mask
        return resource

    def dress_pass(self, node: Node, material: model.Material, owner: str) -> None:
        shader = self._scene.shaders[material.shader]
        file = self._file(shader.name, lambda: _PASS.format(_functions(shader)))
        self._material(node, owner, file, material)
        node.values["light_mask"] = 0

    def stage(self, name: str) -> File:
        return self._file(name, partial(stage_code, name))

    def _file(self, name: str, code: Any) -> File:
        path = f"shaders/{name}.gdshader"
        if path not in self._written:
            self._written.add(path)
            self._output.write(path, code().encode())
        return File("Shader", path)

    def _material(
        self, node: Node, key: str, file: File, material: model.Material | None
    ) -> Resource:
        values: dict[str, Any] = {"resource_local_to_scene": True, "shader": file}
        node.values["material"] = resource = Resource("ShaderMaterial", key, values)
        if material is None:
            return resource
        types = self._scene.shaders[material.shader].uniforms
        given = {name: numbers for name, numbers in material.uniforms.items() if name in types}
        for name, numbers in given.items():
            values[f"shader_parameter/{name}"] = _uniform(types[name], *numbers)
        for name in sorted(material.pictures.keys() & types):
            values[f"shader_parameter/{name}"] = self._textures.plain(material.pictures[name])
        for name in sorted(material.tracks.keys() & types):
            property, convert = f"material:shader_parameter/{name}", partial(_uniform, types[name])
            self._animations.key(node, property, [material.tracks[name]], convert)
        values["metadata/timed"] = "uTime" in types or None
        values["metadata/glides"] = [name for name in given if _GLIDING.fullmatch(types[name])]
        return resource


def reads_screen(blend: str) -> bool:
    return blend in BACKDROP_BLENDS or blend == "screen"


def _item_code(shader: model.Shader | None, blend: str, switches: tuple[str, ...]) -> str:
    modes = [
        _RENDER_MODES.get(blend, "blend_premul_alpha"),
        *["unshaded"] * ("LIT" not in switches),
    ]
    defines, functions = list(switches), []
    if shader:
        defines.append(shader.kind.upper())
        functions.append(_functions(shader))
    if "RELIEF" in switches:
        functions.append(_renamed(source("light/normals.glsl"), ["relief", "turnedNormal"]))
    if "RECT" in switches or "ELLIPSE" in switches:
        functions.append(functions_in("forms", ["formCoverage"]))
    if blend in BACKDROP_BLENDS:
        defines.append(f"BLEND item_blend_{blend}")
        names = ["composite", "straight", f"blend_{blend}"]
        functions.append(_renamed(source("blend_modes.glsl"), names))
    elif blend in ("add", "multiply", "screen", "erase"):
        defines.append(blend.upper())
    head = ["shader_type canvas_item;", f"render_mode {', '.join(modes)};", ""]
    tail = [*(f"#define {each}" for each in defines), '#include "item.gdshaderinc"', ""]
    return "\n".join(head + functions + tail)


def _functions(shader: model.Shader) -> str:
    """A matrix arrives as its columns, since Godot would tween it as a turn and a scale."""
    text = for_godot(shader)
    for name, type in shader.uniforms.items():
        if re.fullmatch(r"mat\d", type):
            columns = ", ".join(f"{name}[{index}]" for index in range(int(type[3])))
            parts = text.split(f"uniform {type} {name};")
            parts = [re.sub(rf"\b{name}\b", f"{type}({columns})", part) for part in parts]
            text = f"uniform vec{type[3]} {name}[{type[3]}];".join(parts)
    return text


def _renamed(text: str, names: list[str]) -> str:
    """These functions with `item_` before their names, which a user's shader may have too."""
    return re.sub(rf"\b({'|'.join(names)})(?=\()", r"item_\1", godot_functions(text, names))


def _uniform(type: str, *numbers: float) -> Any:
    if type.endswith("]"):
        # Godot forgets an array of any other type than this.
        items = "Int32" if type.startswith(("i", "u", "b")) else "Float32"
        return built(f"Packed{f'Vector{type[3]}' if type[0] == 'v' else items}Array", *numbers)
    scalars: dict[str, Any] = {"float": float, "int": round, "uint": round, "bool": bool}
    if type in scalars:
        return scalars[type](numbers[0])
    if type.startswith("vec"):
        return vector(*numbers)
    if type.startswith("bvec"):
        return sum(bool(each) << index for index, each in enumerate(numbers))
    if type.startswith("mat"):
        return built(f"PackedVector{type[3]}Array", *numbers)
    return built(f"Vector{len(numbers)}i", *map(round, numbers))
