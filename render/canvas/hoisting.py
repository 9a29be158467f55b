"""Hands a fragment shader its uniforms as flat inputs, which llvmpipe reads ten times as fast.

It fetches a uniform anew for every four pixels, and a flat input once for a whole block.
"""

import re

_UNIFORMS = re.compile(r"(?m)^uniform (float|int|i?vec[234]|mat[34]) (\w[\w, ]*)(?:\[(\d+)\])?;")
_MAX_VECTORS = 24
"""Of llvmpipe's 32, so that the shader's own inputs fit beside them."""
_MAIN = "void main()"


def hoisted(vertex: str, fragment: str) -> tuple[str, str]:
    """Both sources, with their includes expanded. Line numbers stay as they are."""
    outputs: dict[str, str] = {}
    room = _MAX_VECTORS

    def as_inputs(found: re.Match[str]) -> str:
        nonlocal room
        kind, names, length = found[1], re.findall(r"\w+", found[2]), found[3]
        vectors = len(names) * int(length or 1) * (int(kind[-1]) if kind[0] == "m" else 1)
        if vectors > room or (length and len(names) > 1):
            return found[0]
        room -= vectors
        declared = f"{kind}[{length}]" if length else kind
        outputs.update(dict.fromkeys(names, declared))
        return f"flat in {declared} {', '.join(names)};"

    fragment = _UNIFORMS.sub(as_inputs, fragment)
    if not outputs:
        return vertex, fragment
    fragment = re.sub(rf"\b(?:{'|'.join(outputs)})\b", r"flat_\g<0>", fragment)
    own = {name for found in _UNIFORMS.finditer(vertex) for name in re.findall(r"\w+", found[2])}
    declarations = "".join(
        f"flat out {kind} flat_{name};\n" + f"uniform {kind} {name};\n" * (name not in own)
        for name, kind in outputs.items()
    )
    copies = "".join(f"flat_{name} = {name}; " for name in outputs)
    vertex = vertex.replace(_MAIN, "void placeVertex()")
    return f"{vertex}\n{declarations}{_MAIN} {{ placeVertex(); {copies}}}\n", fragment
