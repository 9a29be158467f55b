"""Hands a fragment shader its uniforms as flat inputs, which llvmpipe reads ten times as fast.

It fetches a uniform anew for every four pixels, and a flat input once for a whole block.
"""

import re

_UNIFORMS = re.compile(r"(?m)^uniform (float|int|i?vec[234]|mat[34]) (\w[\w, ]*)(?:\[(\d+)\])?;")
_MAX_COMPONENTS = 96
"""Of llvmpipe's 128, so that the shader's own inputs fit beside them."""
_MAIN = "void main()"
_WORD = re.compile(r"(\w+)")
# A pattern that began with `\b` would be tried at every letter, which is ten times as slow.
_PIXEL = re.compile(r"gl_FragCoord(?<!\wgl_FragCoord)\.xy\b")
_LOOKUP = re.compile(r"gl_FragCoord(?<!\wgl_FragCoord)\.xy \* flat_(\w+)\.xy \+ flat_\1\.zw")
_PIXEL_OF_FILL = "(0.5 * gl_Position.xy + 0.5) * uCanvas.zw"
_PIXEL_OF_GRID = (
    "vec2(uViewport.x - uCanvas.x, uCanvas.y + uCanvas.w - uViewport.y)"
    " + (gl_Position.xy + vec2(1.0, -1.0)) / uViewport.z"
)


def hoisted(vertex: str, fragment: str) -> tuple[str, str]:
    """Both sources, with their includes expanded. Lines after a `#line` keep their numbers."""
    outputs: dict[str, str] = {}
    room = _MAX_COMPONENTS

    def as_inputs(found: re.Match[str]) -> str:
        nonlocal room
        kind, names, length = found[1], re.findall(r"\w+", found[2]), found[3]
        components = len(names) * _components(kind, length)
        if components > room or (length and len(names) > 1):
            return found[0]
        room -= components
        declared = f"{kind}[{length}]" if length else kind
        outputs.update(dict.fromkeys(names, declared))
        return f"flat in {declared} {', '.join(names)};"

    fragment = _UNIFORMS.sub(as_inputs, fragment)
    if not outputs:
        return vertex, fragment
    fragment = "".join(f"flat_{x}" if x in outputs else x for x in _WORD.split(fragment))
    own = {name for found in _UNIFORMS.finditer(vertex) for name in re.findall(r"\w+", found[2])}
    needed = {"uCanvas": "vec4"} | outputs
    declarations = [f"uniform {kind} {name};" for name, kind in needed.items() if name not in own]
    declarations += [f"flat out {kind} flat_{name};" for name, kind in outputs.items()]
    copies = [f"flat_{name} = {name};" for name in outputs]
    if _PIXEL.search(fragment) and "#extension" not in fragment:
        fragment, varyings = _interpolated(fragment)
        declarations += [f"noperspective out vec2 {name};" for name in varyings]
        copies.append(f"vec2 pixel = {_PIXEL_OF_GRID if 'uViewport' in own else _PIXEL_OF_FILL};")
        copies += [f"{name} = {value};" for name, value in varyings.items()]
    vertex = vertex.replace(_MAIN, "void placeVertex()")
    main = f"{_MAIN} {{ placeVertex(); {' '.join(copies)} }}"
    return "\n".join([vertex, *declarations, main, ""]), fragment


def _interpolated(fragment: str) -> tuple[str, dict[str, str]]:
    """With inputs in place of `gl_FragCoord`, whose row Mesa flips by two uniforms of its own.

    Also returns the value of each input at a vertex that lies on `pixel`.
    """
    varyings = {
        f"uv_{name}": f"pixel * {name}.xy + {name}.zw" for name in _LOOKUP.findall(fragment)
    }
    varyings["nearPixel"] = "pixel"
    fragment = _LOOKUP.sub(r"uv_\1", fragment)
    fragment = _PIXEL.sub("vec2(gl_FragCoord.x, floor(nearPixel.y) + 0.5)", fragment)
    return f"noperspective in vec2 {', '.join(varyings)};\n{fragment}", varyings


def _components(kind: str, length: str | None) -> int:
    """Only lone numbers and pairs are sure to share a vector with others."""
    if length or kind.startswith("mat"):
        return 4 * int(length or 1) * (int(kind[-1]) if kind.startswith("mat") else 1)
    return {"2": 2, "3": 4, "4": 4}.get(kind[-1], 1)
