"""Translates GLSL 330 to GLSL ES 3.00 and to Godot's shading language.

Only what the named functions need is kept. Each function raises `Untranslatable` for what the
translator does not know.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from assets.exporters.live.glsl.expressions import Definition
from assets.exporters.live.glsl.preprocessor import Untranslatable, included, preprocessed
from assets.exporters.live.glsl.statements import ShaderReader, declared
from assets.exporters.live.model import Shader

__all__ = [
    "Untranslatable",
    "for_godot",
    "for_webgl",
    "godot_functions",
    "included",
    "uniforms_of",
]
_ENTRIES = ("shade", "place")


def for_webgl(shader: Shader) -> str:
    """Uniforms and functions, to go between a version line and a `main` that calls the entry."""
    return _written(_needed(shader.source, _ENTRIES, ()), _ENTRIES)


def for_godot(shader: Shader) -> str:
    """Uniforms and functions, to follow `shader_type`.

    The entry of a sprite's shader takes the picture, with straight alpha, as its last argument.
    """

    def hints(name: str) -> str:
        repeat = "enable" if name in shader.repeating else "disable"
        return f" : filter_{'nearest' if name in shader.nearest else 'linear'}, repeat_{repeat}"

    needed = _needed(shader.source, _ENTRIES, ("STRAIGHT_ALPHA",))
    passed = ["uPicture"] * (shader.kind == "sprite")
    return _written(needed, _ENTRIES, godot=True, hints=hints, passed=passed)


def godot_functions(text: str, names: Sequence[str]) -> str:
    return _written(_needed(text, tuple(names), ()), names, godot=True)


def uniforms_of(text: str) -> dict[str, str]:
    """The types of those that a `Shader` with this source reads."""
    needed = _needed(text, _ENTRIES, ())
    return {each.name: each.type for each in needed if each.storage == "uniform"}


@lru_cache(maxsize=256)
def _needed(text: str, entries: tuple[str, ...], defines: tuple[str, ...]) -> list[Definition]:
    """Variables in the source's order, and then each function after those that it calls."""
    every = ShaderReader(preprocessed(text, defines), entries).definitions.values()
    roots = [each for each in every if each.name in entries or "out" in each.storage]
    reached = _reached(roots)
    variables = [each for each in every if each in reached and each.storage != "function"]
    return variables + [each for each in reached if each.storage == "function"]


def _reached(roots: Iterable[Definition]) -> dict[Definition, None]:
    found: dict[Definition, None] = {}

    def visit(definition: Definition) -> None:
        if definition not in found:
            for other in definition.uses:
                visit(other)
            found[definition] = None

    for root in roots:
        visit(root)
    return found


def _written(
    needed: list[Definition],
    entries: Collection[str],
    godot: bool = False,
    hints: Callable[[str], str] = lambda name: "",
    passed: Collection[str] = (),
) -> str:
    """Godot has no global variables, so there each entry owns them, and hands them down."""

    def handed(function: Definition) -> list[Definition]:
        reached = _reached([function]) if godot else ()
        return [d for d in needed if d in reached and (d.storage == "global" or d.name in passed)]

    parts, extras = [], {}
    for each in needed:
        if each.storage == "function":
            taken = [] if each.name in entries else handed(each)
            extras[each.name] = "".join(f", {other.name}" for other in taken)
            parameters = [
                f"{way} {declared(type, name)}".strip() for way, type, name in each.members
            ]
            parameters += [
                "inout " * (other.storage == "global") + declared(other.type, other.name)
                for other in taken
            ]
            body = each.text
            if each.name in entries:
                parameters += [f"sampler2D {name}" for name in passed]
                body = "{\n" + _starts(each, needed, godot) + body[2:]
            parts.append(f"\n{each.type} {each.name}({', '.join(parameters)}) {body}")
        elif each.storage == "struct":
            fields = "".join(f"\t{declared(type, name)};\n" for _, type, name in each.members)
            parts.append(f"struct {each.name} {{\n{fields}}};")
        elif each.storage == "global":
            parts += [] if godot else [f"{declared(each.type, each.name)};"]
        elif each.name not in passed:
            hint = hints(each.name) if each.type == "sampler2D" else ""
            parts.append(f"{each.storage} {declared(each.type, each.name, each.text)}{hint};")
    text = re.sub(r"@(\w+)@", lambda found: extras[found[1]], "\n".join(parts))
    return text.replace("(, ", "(") + "\n"


def _starts(entry: Definition, needed: list[Definition], godot: bool) -> str:
    """Gives the globals their first values, which GLSL ES takes only if they are constants."""
    reached = _reached([entry])
    own = [each for each in needed if each in reached and each.storage == "global"]
    if godot:
        return "".join(f"\t{declared(each.type, each.name, each.text)};\n" for each in own)
    return "".join(f"\t{each.name} = {each.text};\n" for each in own if each.text)
