"""Vector shapes and meshes."""

from typing import Annotated, Literal

import msgspec

from render.scene.fields import (
    Color,
    Count,
    Data,
    Fraction,
    ImagePath,
    Length,
    Number,
    Point,
    Size,
    about,
)
from render.scene.sprites import NormalMap, Relief, ReliefSettings


class Stop(Data, frozen=True):
    """A colour at one place of a gradient."""

    offset: Annotated[Fraction, about("Its place along the gradient.")]
    color: Annotated[Color, about("The colour there.")]


class Gradient(Data, frozen=True):
    """Its points are fractions of the shape's box."""

    stops: Annotated[tuple[Stop, ...], msgspec.Meta(min_length=1), about("The colours.")]
    kind: Annotated[Literal["linear", "radial"], about("Along a line, or outwards.")] = "linear"
    start: Annotated[Point, about("Where it starts, or its centre.")] = (0.5, 0.0)
    end: Annotated[Point, about("Where it ends, or a point on its rim.")] = (0.5, 1.0)


class Stroke(Data, frozen=True):
    """The line along a shape's outline."""

    color: Annotated[Color, about("The colour of the line.")] = "#000000"
    width: Annotated[Length, about("Centred on the outline.", "px", soft=(0, 32))] = 2.0
    cap: Annotated[Literal["butt", "round", "square"], about("The ends of the line.")] = "butt"
    join: Annotated[Literal["miter", "round", "bevel"], about("Its corners.")] = "miter"
    dash: Annotated[tuple[Length, ...], about("Lengths of dash and gap in turn.", "px")] = ()
    dash_offset: Annotated[Number, about("Slides the dashes along.", "px")] = 0.0


class PathStep(Data, frozen=True):
    """A line to a point; with one control point a quadratic curve, with two a cubic one."""

    to: Annotated[Point, about("Where the step ends.", "px")]
    controls: Annotated[
        tuple[Point, ...], msgspec.Meta(max_length=2), about("Control points.", "px")
    ] = ()
    move: Annotated[bool, about("Start a new outline here.")] = False


class Shape(Data, frozen=True):
    """A filled and stroked outline, sharp at any zoom."""

    kind: Annotated[
        Literal["rect", "roundedRect", "ellipse", "arc", "polygon", "path"], about("Its form.")
    ] = "rect"
    size: Annotated[Size, about("Of a rectangle, ellipse or arc.", "px")] = (100.0, 100.0)
    fill: Annotated[Color | Gradient | None, about("A colour, a gradient or none.")] = "#ffffff"
    stroke: Annotated[Stroke | None, about("A line along the outline.")] = None
    anchor: Annotated[Point, about("The point of `size` at the entity's position.")] = (0.5, 0.5)
    corner_radius: Annotated[Length, about("Of a rounded rectangle.", "px", soft=(0, 64))] = 12.0
    angles: Annotated[Point, about("Where an arc starts and ends.", "°")] = (0.0, 270.0)
    points: Annotated[tuple[Point, ...], about("A polygon's corners.", "px", editor="points")] = ()
    path: Annotated[tuple[PathStep, ...], about("A path's steps.", editor="points")] = ()
    closed: Annotated[bool, about("Join the end of the outline to its start.")] = True


class Mesh(Data, frozen=True):
    """Triangles with an image and a colour at each vertex."""

    vertices: Annotated[tuple[Point, ...], about("Positions.", "px", editor="points")] = ()
    indices: Annotated[tuple[Count, ...], about("Three to a triangle; none: in order.")] = ()
    uvs: Annotated[tuple[Point, ...], about("For each vertex, its place on the image.")] = ()
    colors: Annotated[tuple[Color, ...], about("For each vertex, its tint.")] = ()
    image: Annotated[ImagePath, about("The image; none: plain colour.")] = ""
    normal_map: NormalMap = None
    relief: ReliefSettings = Relief()

    def __post_init__(self) -> None:
        count = len(self.vertices)
        for name, values in (("uvs", self.uvs), ("colors", self.colors)):
            if values and len(values) != count:
                raise ValueError(f"{count} vertices need {count} {name}, not {len(values)}")
        if max(self.indices, default=-1) >= count:
            raise ValueError(f"index {max(self.indices)} is past the {count} vertices")
        if (len(self.indices) or count) % 3:
            raise ValueError("triangles need a multiple of three indices")
