"""Particle emitters. Each `…Variance` adds that much times a random number in −1..1."""

from typing import Annotated, Literal

from render.scene.fields import (
    Blend,
    Color,
    Count,
    Data,
    Fraction,
    ImagePath,
    Length,
    Number,
    Point,
    Positive,
    Size,
    about,
    between,
)

MAX_PARTICLES = 1_000_000
_VARIES = about("How much it varies.")


class Particles(Data, frozen=True):
    """A seeded emitter: the same time always shows the same particles."""

    image: Annotated[ImagePath, about("One particle; by default a soft dot.")] = ""
    max_particles: Annotated[
        int, between(0, MAX_PARTICLES), about("How many live at once.", soft=(1, 2000))
    ] = 200
    lifespan: Annotated[Positive, about("How long one lives.", "s", soft=(0.1, 10))] = 2.0
    lifespan_variance: Annotated[Length, _VARIES] = 0.0
    area: Annotated[Size, about("The box in which they are born.", "px")] = (0.0, 0.0)
    area_shape: Annotated[Literal["rect", "ellipse"], about("All of it, or its oval.")] = "rect"
    angle: Annotated[Number, about("Where they head; 0 is right.", "°", soft=(-180, 180))] = -90.0
    angle_variance: Annotated[Length, _VARIES] = 20.0
    speed: Annotated[Number, about("How fast they start.", "px/s", soft=(0, 600))] = 80.0
    speed_variance: Annotated[Length, _VARIES] = 0.0
    gravity: Annotated[Point, about("A steady pull.", "px/s²")] = (0.0, 0.0)
    radial: Annotated[Number, about("A push away from the birthplace.", "px/s²")] = 0.0
    radial_variance: Annotated[Length, _VARIES] = 0.0
    tangential: Annotated[Number, about("A push around the birthplace.", "px/s²")] = 0.0
    tangential_variance: Annotated[Length, _VARIES] = 0.0
    start_size: Annotated[Length, about("Width at birth.", "px", soft=(0, 128))] = 16.0
    start_size_variance: Annotated[Length, _VARIES] = 0.0
    end_size: Annotated[Length, about("Width at death.", "px", soft=(0, 128))] = 16.0
    end_size_variance: Annotated[Length, _VARIES] = 0.0
    start_rotation: Annotated[Number, about("Rotation at birth.", "°")] = 0.0
    start_rotation_variance: Annotated[Length, _VARIES] = 0.0
    end_rotation: Annotated[Number, about("Rotation at death.", "°")] = 0.0
    end_rotation_variance: Annotated[Length, _VARIES] = 0.0
    start_alpha: Annotated[Fraction, about("Opacity at birth.")] = 1.0
    start_alpha_variance: Annotated[Fraction, _VARIES] = 0.0
    end_alpha: Annotated[Fraction, about("Opacity at death.")] = 0.0
    end_alpha_variance: Annotated[Fraction, _VARIES] = 0.0
    start_color: Annotated[Color, about("Tint at birth.")] = "#ffffff"
    end_color: Annotated[Color, about("Tint at death.")] = "#ffffff"
    blend: Annotated[Blend | None, about("By default the entity's.")] = None
    duration: Annotated[Length | None, about("Stop emitting after this long.", "s")] = None
    seed: Annotated[Count, about("Another seed gives other particles.")] = 0
    carry: Annotated[bool, about("Particles follow the emitter when it moves.")] = False
