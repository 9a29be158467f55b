"""What a component's pipe can return, and the parts that such a drawable is made of."""

from render.art.drawable import (
    CustomDraw,
    Drawable,
    DrawableStack,
    Host,
    Quads,
    SolidFill,
    Stamp,
    Triangles,
)

__all__ = [
    "CustomDraw",
    "Drawable",
    "DrawableStack",
    "Host",
    "Quads",
    "SolidFill",
    "Stamp",
    "Triangles",
]
