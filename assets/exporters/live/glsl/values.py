"""The types of GLSL's expressions, with every conversion written out.

Desktop GLSL turns integers into floats unasked, and builds a vector from anything. GLSL ES does
not do the first, and Godot does neither.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assets.exporters.live.glsl.preprocessor import Untranslatable

BUILT_IN_TYPE = re.compile(r"void|bool|u?int|float|[biu]?vec[234]|mat[234]|[iu]?sampler\w+")
_PREFIXES = {"bool": "b", "int": "i", "uint": "u", "float": ""}
_BASES = {prefix: base for base, prefix in _PREFIXES.items()}
_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")
_OF_FLOATS = """radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp
    log exp2 log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step
    smoothstep cross normalize faceforward reflect refract matrixCompMult transpose inverse dFdx
    dFdy fwidth length distance dot determinant isnan isinf outerProduct"""
_OF_ANY = """abs sign min max clamp not any all lessThan lessThanEqual greaterThan greaterThanEqual
    equal notEqual floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"""
_LOOKUPS = ("texture", "textureLod", "textureGrad", "textureProj")


class Value(NamedTuple):
    """An expression, as translated text, with its type."""

    text: str
    type: str

    @property
    def base(self) -> str:
        """The type of one component."""
        if "vec" in self.type and len(self.type) <= 5:
            return _BASES.get(self.type[:-4], self.type)
        return "float" if self.matrix else self.type

    @property
    def size(self) -> int:
        """Components of a vector, or columns of a matrix."""
        return int(self.type[-1]) if self.base != self.type else 1

    @property
    def matrix(self) -> bool:
        return self.type in ("mat2", "mat3", "mat4")

    def part(self, suffix: str, type: str) -> "Value":
        simple = re.fullmatch(r"[\w.]+", self.text)
        return Value(f"{self.text}{suffix}" if simple else f"({self.text}){suffix}", type)

    def with_base(self, base: str) -> "Value":
        if self.base == base or self.base not in _PREFIXES or base not in _PREFIXES:
            return self
        if base in ("float", "uint") and self.text.isdecimal():
            return Value(self.text + (".0" if base == "float" else "u"), base)
        wanted = vector(base, self.size)
        return Value(f"{wanted}({self.text})", wanted)

    def as_type(self, type: str) -> "Value":
        return self.with_base(Value("", type).base)


def vector(base: str, size: int) -> str:
    return base if size == 1 else f"{_PREFIXES[base]}vec{size}"


def literal(token: str) -> Value:
    if token in ("true", "false"):
        return Value(token, "bool")
    digits = token.rstrip("uU")
    if not (token[:2] in ("0x", "0X") or digits.isdecimal()):
        mantissa, mark, exponent = repr(float(token.rstrip("fF"))).partition("e")
        return Value(mantissa + ".0" * ("." not in mantissa) + mark + exponent, "float")
    number = int(digits, 16 if digits[1:2] in ("x", "X") else 8 if digits[0] == "0" else 10)
    if digits != token:
        return Value(f"{number}u", "uint")
    return Value(str(number) if number < 2**31 else f"int({number}u)", "int")


def alike(values: Sequence[Value]) -> list[Value]:
    """With one base type, as desktop GLSL would choose it."""
    base = next((base for base in ("float", "uint") if any(v.base == base for v in values)), "")
    return [value if value.base == "bool" else value.with_base(base) for value in values]


def operated(left: Value, sign: str, right: Value) -> Value:
    if sign == "^^":
        return Value(f"(({left.text}) != ({right.text}))", "bool")
    shift = sign in ("<<", ">>")
    left, right = (left, right.with_base(left.base)) if shift else alike([left, right])
    widest = max(left, right, key=lambda value: (value.size, not value.matrix))
    if sign in ("&", "|", "^"):  # Godot wants both sides alike
        left, right = (
            each if each.type == widest.type else called(widest.type, [each], widest.type)
            for each in (left, right)
        )
    type = "bool" if sign in _COMPARISONS else widest.type
    return Value(f"{left.text} {sign} {right.text}", type)


def constructed(type: str, arguments: Sequence[Value]) -> Value:
    """A scalar, a vector or a matrix, from parts that fit it exactly."""
    made = Value("", type)
    parts = [argument.with_base(made.base) for argument in arguments]
    if [part.type for part in parts] == [type] and parts[0] is not arguments[0]:
        return parts[0]
    if made.matrix and not (len(parts) == 1 and (parts[0].matrix or parts[0].size == 1)):
        if any(part.size != made.size for part in parts):
            numbers = [number for part in parts for number in _components(part)]
            columns = (numbers[at : at + made.size] for at in range(0, made.size**2, made.size))
            parts = [constructed(vector("float", made.size), column) for column in columns]
    elif not made.matrix:
        if any(part.matrix for part in parts):
            parts = [number for part in parts for number in _components(part)][: made.size]
        if (spare := sum(part.size for part in parts) - made.size) > 0:
            kept = parts[-1].size - spare
            parts[-1] = parts[-1].part("." + "xyzw"[:kept], vector(made.base, kept))
    return called(type, parts, type)


def built_in(name: str, arguments: list[Value]) -> Value:
    """A call of one of GLSL's own functions."""
    if name in ("texelFetch", "textureSize"):
        return called(name, arguments, "vec4" if name == "texelFetch" else "ivec2")
    if name not in (*_OF_FLOATS.split(), *_OF_ANY.split(), *_LOOKUPS):
        raise Untranslatable(f"the function {name}()")
    floats = [] if name in _OF_ANY.split() else [literal("0.0")]
    arguments = alike([*arguments, *floats])[: len(arguments)]
    widest = max(arguments, key=lambda value: value.size)
    type = widest.type
    if name in _LOOKUPS:
        type = "vec4"
    elif name in ("length", "distance", "dot", "determinant"):
        type = "float"
    elif name in ("any", "all"):
        type = "bool"
    elif name == "outerProduct":
        type = f"mat{widest.size}"
    elif re.search(r"Than|[eE]qual|^is", name):
        type = vector("bool", widest.size)
    elif "BitsTo" in name:
        type = vector(name.partition("BitsTo")[2].lower(), widest.size)
    return called(name, arguments, type)


def called(name: str, arguments: Sequence[Value], type: str) -> Value:
    return Value(f"{name}({', '.join(argument.text for argument in arguments)})", type)


def element_of(value: Value) -> str:
    """The type of an array's item, a matrix's column or a vector's component."""
    if value.type.endswith("]"):
        return value.type.partition("[")[0]
    return vector("float", value.size) if value.matrix else value.base


def _components(value: Value) -> list[Value]:
    if value.matrix:
        columns = (value.part(f"[{index}]", element_of(value)) for index in range(value.size))
        return [number for column in columns for number in _components(column)]
    if value.size == 1:
        return [value]
    return [value.part(f".{axis}", value.base) for axis in "xyzw"[: value.size]]
