"""The vocabulary of declarations.

A setting is declared once, as a typed field of a `Data` struct. Its file form, validation, JSON
Schema, inspector row, animation track and reference entry all follow from that declaration.
"""

from typing import Annotated, Any, Literal, get_args

import msgspec

from render.scene.color import COLOR_PATTERN

LARGEST = 1e9
"""No number in a scene is larger, so that products of them stay finite."""
NEGLIGIBLE = 1e-9
"""A length up to this counts as 0, so that quotients stay finite too."""


class Data(
    msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True, omit_defaults=True
):
    """Immutable plain data. Change it with `msgspec.structs.replace`."""


def about(text: str, unit: str = "", **hints: Any) -> msgspec.Meta:
    """Help for a field, with hints for its editor.

    `editor` names a special one: color, multiline, glsl, entity, points or hidden, or the kind of
    file that a path names (image, font, bitmapFont, lut, script). `soft` is a slider's range.
    `group` titles the part of a form in which the field stands.
    """
    return msgspec.Meta(description=text, extra={"unit": unit, **hints})


def between(low: float, high: float) -> msgspec.Meta:
    """An inclusive range. It also keeps NaN and infinity out."""
    return msgspec.Meta(ge=low, le=high)


def _edited_as(editor: str, **hints: Any) -> msgspec.Meta:
    return msgspec.Meta(extra={"editor": editor, **hints})


Number = Annotated[float, between(-LARGEST, LARGEST)]
Length = Annotated[float, between(0, LARGEST)]
Positive = Annotated[float, msgspec.Meta(gt=0, le=LARGEST)]
Fraction = Annotated[float, between(0, 1)]
Whole = Annotated[int, between(-(10**9), 10**9)]
Count = Annotated[int, between(0, 10**9)]
Pixels = Annotated[int, between(1, 10**6)]
Point = tuple[Number, Number]
Size = tuple[Length, Length]
Rectangle = tuple[Number, Number, Length, Length]
"""x, y, width, height."""
PixelRectangle = tuple[Count, Count, Pixels, Pixels]
Id = Annotated[str, msgspec.Meta(min_length=1)]
Color = Annotated[str, msgspec.Meta(pattern=COLOR_PATTERN), _edited_as("color")]
EntityId = Annotated[str, _edited_as("entity")]
"""A reference to an entity. In a copy it follows that entity's copy."""
Glsl = Annotated[str, _edited_as("glsl")]

# `path` marks every field that names a file, so Save As, relink and bundling find them all.
ImagePath = Annotated[str, _edited_as("image", path=True)]
FontPath = Annotated[str, _edited_as("font", path=True)]
BitmapFontPath = Annotated[str, _edited_as("bitmapFont", path=True)]
LutPath = Annotated[str, _edited_as("lut", path=True)]
ScriptPath = Annotated[str, _edited_as("script", path=True)]
ShaderPath = Annotated[str, _edited_as("shader", path=True)]

Uniform = bool | Number | tuple[bool | Number, ...]
Sampling = Literal["linear", "nearest"]
Loop = Literal["repeat", "pingpong", "once"]
Blend = Literal[
    "alpha", "add", "multiply", "screen", "erase", "none",
    "overlay", "darken", "lighten", "difference", "exclusion", "hardLight", "softLight",
    "colorDodge", "colorBurn", "hue", "saturation", "color", "luminosity",
    "multiplyOver", "linearDodge", "linearBurn", "linearLight", "vividLight", "pinLight",
    "hardMix", "subtract", "divide", "darkerColor", "lighterColor",
]  # fmt: skip
BLENDS: tuple[Blend, ...] = get_args(Blend)


class SourceType(Data, frozen=True):
    """The type that a value, or a member of it, has in the map that it came from."""

    type: Annotated[str, about("Tiled's name for it, such as class or color.")] = "class"
    name: Annotated[str, about("The name of its class or enum.")] = ""
    path: Annotated[tuple[str, ...], about("The keys that lead to the member.")] = ()


class PropertyOrigin(Data, frozen=True):
    """Where an imported property stood in its map, so that an export can put it back."""

    role: Annotated[
        Literal["value", "class", "group", "shapes"],
        about("A plain value, or the holder of a class, a layer's groups or collision shapes."),
    ] = "value"
    of_tile: Annotated[bool, about("An object has it from its tile.")] = False
    group: Annotated[tuple[str, ...], about("A layer has it from this group.")] = ()
    default: Annotated[Any, about("The value, if its class gave it.")] = None
    types: Annotated[tuple[SourceType, ...], about("Its classes and enums.")] = ()


class Property(Data, frozen=True):
    """A named value for the game; Multiplane only carries it."""

    name: Annotated[str, about("The name that the game looks up.")]
    type: Annotated[
        Literal["string", "int", "float", "bool", "color", "file", "entity", "json"],
        about("How the value is edited and exported."),
    ] = "string"
    value: Annotated[Any, about("The value.")] = ""
    origin: Annotated[PropertyOrigin | None, about("Set by an import.", editor="hidden")] = None
