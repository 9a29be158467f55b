"""What a component's pipe can return, and the parts that such a drawable is made of."""

from render.draw.drawable import Drawable, Host, Quads, Solid, Special, Stack, Stamp, Triangles

__all__ = ["Drawable", "Host", "Quads", "Solid", "Special", "Stack", "Stamp", "Triangles"]
