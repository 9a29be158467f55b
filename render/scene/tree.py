"""Layers and entities as a tree of plain data: the form of files, clipboards and undo steps."""

import os
import sys
from typing import Annotated, Any, Literal

from render.scene.animation import Animation
from render.scene.fields import (
    Blend,
    Color,
    Data,
    Fraction,
    Id,
    Number,
    Point,
    Property,
    Size,
    about,
)
from render.scene.filters import Filters
from render.scene.stage import Settings

ENTITIES = 1_000_000
"""The most in a scene, with the parts of its instances."""
NESTING = 256
"""The most levels of entities within entities."""


def allow_deepest_nesting() -> None:
    """Raises Python's recursion limit. A walk of the tree takes up to a dozen calls a level."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * NESTING))


def new_ids(count: int) -> list[str]:
    """Random, so that entities added on two branches of a project do not collide."""
    return os.urandom(8 * count).hex(" ", 8).split()


def new_id() -> str:
    return new_ids(1)[0]


class EntityData(Data, frozen=True, gc=False):
    """An entity with its components and its descendants."""

    id: Annotated[Id, about("Unique among entities.", editor="hidden")]
    name: Annotated[str, about("What the editor calls it.")] = ""
    position: Annotated[Point, about("In its parent's space.", "px")] = (0.0, 0.0)
    rotation: Annotated[Number, about("Clockwise.", "°", soft=(-180, 180))] = 0.0
    scale: Annotated[Point, about("Negative flips.")] = (1.0, 1.0)
    visible: Annotated[bool, about("Hiding it hides its descendants.")] = True
    locked: Annotated[bool, about("The viewport does not pick it.")] = False
    alpha: Annotated[Fraction, about("Opacity; it multiplies down the tree.")] = 1.0
    tint: Annotated[Color, about("Multiplies its colours, and its descendants'.")] = "#ffffff"
    blend: Annotated[Blend | None, about("By default its parent's, or its layer's.")] = None
    filters: Filters = ()
    components: Annotated[dict[str, Any], about("By name.", editor="hidden")] = {}
    children: Annotated[tuple["EntityData", ...], about("In front of it.", editor="hidden")] = ()
    skew: Annotated[Number, about("Turns its y axis alone, clockwise.", "°", soft=(-80, 80))] = 0.0


class Layer(Data, frozen=True):
    """A layer's own settings."""

    id: Annotated[Id, about("Unique among layers.", editor="hidden")]
    name: Annotated[str, about("What the editor calls it.")] = ""
    visible: Annotated[bool, about("A hidden layer keeps its place.")] = True
    locked: Annotated[bool, about("The viewport does not pick in it.")] = False
    alpha: Annotated[Fraction, about("Multiplies its entities' opacity.")] = 1.0
    tint: Annotated[Color, about("Multiplies its entities' colours.")] = "#ffffff"
    blend: Annotated[Blend, about("The default for its entities.")] = "alpha"
    parallax: Annotated[Point, about("Below 1 is far, above 1 near.", soft=(0, 2))] = (1.0, 1.0)
    offset: Annotated[Point, about("Shifts the whole layer.", "px")] = (0.0, 0.0)
    repeat: Annotated[Size, about("Repeat without end at this step; 0: not.", "px")] = (0.0, 0.0)
    space: Annotated[
        Literal["world", "screen"], about("A screen layer ignores camera, light and post.")
    ] = "world"
    lighting: Annotated[
        Literal["full", "noShadows", "ambient", "none"], about("How it is lit.")
    ] = "full"
    y_sort: Annotated[bool, about("Draw lower entities in front.")] = False
    filters: Filters = ()
    animation: Annotated[Animation | None, about("Tracks such as alpha.")] = None
    type: Annotated[str, about("Its kind in the file that it came from.", editor="hidden")] = ""
    source: Annotated[str, about("A map style's source.", editor="hidden")] = ""
    source_layer: Annotated[str, about("A map style's source layer.", editor="hidden")] = ""
    properties: Annotated[tuple[Property, ...], about("Values for the game.")] = ()


class LayerData(Layer, frozen=True):
    """A layer with its entities."""

    entities: Annotated[tuple[EntityData, ...], about("Back to front.")] = ()


class Scene(Settings, frozen=True):
    """All that a scene file holds."""

    layers: Annotated[tuple[LayerData, ...], about("Back to front.")] = ()


def converted(value: Data, kind: type[Data], **extra: Any) -> Any:
    """`value` as a wider or narrower struct, such as a `Layer` as `LayerData`."""
    shared = (name for name in kind.__struct_fields__ if name in value.__struct_fields__)
    return kind(**{name: getattr(value, name) for name in shared} | extra)
