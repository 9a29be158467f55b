"""Components that arrange, cut or describe an entity, and draw nothing themselves."""

from typing import Annotated, Any, Literal

import msgspec

from render.scene.fields import (
    Data,
    EntityId,
    Number,
    Point,
    Property,
    Rectangle,
    ScriptPath,
    Size,
    Whole,
    about,
)


class Order(Data, frozen=True, gc=False):
    """Draws the entity out of its turn. It never leaves its layer or group."""

    z_index: Annotated[Whole, about("Higher is in front of its siblings.")] = 0
    depth: Annotated[
        Number | None, about("Higher is in front, across the layer; by default the parent's.")
    ] = None
    relative: Annotated[bool, about("Add the depth to the parent's.")] = False


class Clip(Data, frozen=True):
    """Shows the entity and its descendants only inside a rectangle."""

    rect: Annotated[Rectangle, about("In the entity's space.", "px")] = (-50.0, -50.0, 100.0, 100.0)


class Mask(Data, frozen=True):
    """Shows the entity and its descendants only where another entity, then unseen, is opaque."""

    entity: Annotated[EntityId, about("The id of the mask.")] = ""
    invert: Annotated[bool, about("Show where the mask is clear instead.")] = False


class RenderGroup(Data, frozen=True):
    """Gives the entity and its descendants an instruction set of their own."""

    cache_as_texture: Annotated[bool, about("Keep their picture on the GPU.")] = False


class Instance(Data, frozen=True):
    """Shows the entities of another scene file, a prefab, with its (0, 0) at this entity."""

    scene: Annotated[str, about("The prefab's file.", editor="scene", path=True)]
    overrides: Annotated[
        dict[str, dict[str, Any]],
        about("By a part's id, then by a field such as light.color.", editor="hidden"),
    ] = {}


class Marker(Data, frozen=True):
    """A place for the game. The editor shows it; renders leave it out."""

    kind: Annotated[
        Literal["point", "rect", "ellipse", "polygon", "polyline"], about("Its form.")
    ] = "point"
    type: Annotated[str, about("What it means to the game.")] = ""
    size: Annotated[Size, about("Of a rectangle or ellipse.", "px")] = (64.0, 64.0)
    anchor: Annotated[Point, about("The point of `size` at the entity's position.")] = (0.5, 0.5)
    points: Annotated[tuple[Point, ...], about("Its corners.", "px", editor="points")] = ()


class Properties(Data, frozen=True):
    """Typed values for the game."""

    items: Annotated[tuple[Property, ...], about("The values.")] = ()


class Script(Data, frozen=True):
    """Python that runs in play, and only when scripts are allowed."""

    path: Annotated[ScriptPath, about("A Python file.")]
    class_name: Annotated[str, about("A class in it.")] = msgspec.field(name="class", default="")
