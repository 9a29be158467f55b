"""Particle emitters. Each `…Variance` adds that much times a random number in −1..1."""

from typing import Annotated, Any, Literal

import msgspec

from render.scene.cycles import Period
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
from render.scene.shapes import Stop
from render.scene.splines import LEVEL, Spline

MAX_PARTICLES = 1_000_000
UNTINTED = (Stop(0.0, "#ffffff"), Stop(1.0, "#ffffff"))
_VARIES = about("How much it varies.")


class Particles(Data, frozen=True):
    """A seeded emitter: the same time always shows the same particles."""

    image: Annotated[ImagePath, about("One particle; by default a soft dot.")] = ""
    max_particles: Annotated[
        int, between(0, MAX_PARTICLES), about("The most that live at once.", soft=(1, 2000))
    ] = 200
    lifespan: Annotated[
        float, between(0.001, 1e6), about("How long one lives.", "s", soft=(0.1, 10))
    ] = 2.0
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
    stretch: Annotated[
        Positive, about("Above 1, they are streaks along their way.", soft=(1, 30))
    ] = 1.0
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
    prewarm: Annotated[bool, about("Start as if it had long been running.")] = False
    seed: Annotated[Count, about("Another seed gives other particles.")] = 0
    carry: Annotated[bool, about("Particles follow the emitter when it moves.")] = False
    size_over_life: Annotated[Spline, about("Multiplies the size, from birth to death.")] = LEVEL
    alpha_over_life: Annotated[Spline, about("Multiplies the opacity likewise.")] = LEVEL
    color_over_life: Annotated[
        tuple[Stop, ...], msgspec.Meta(min_length=1), about("Multiplies the tint likewise.")
    ] = UNTINTED
    period: Period = None


def _stops(*colors: str) -> tuple[Stop, ...]:
    return tuple(Stop(index / (len(colors) - 1), color) for index, color in enumerate(colors))


_PRESETS: dict[str, dict[str, Any]] = {
    "fire": {
        "max_particles": 160, "lifespan": 1.0, "lifespan_variance": 0.3, "area": (44, 12),
        "area_shape": "ellipse", "angle_variance": 10, "speed": 60, "speed_variance": 25,
        "gravity": (0, -110), "start_size": 44, "start_size_variance": 14, "end_size": 44,
        "start_alpha": 0.3, "end_alpha": 0.3, "blend": "add",
        "size_over_life": ((0, 0.55), (0.2, 1), (1, 0.15)),
        "alpha_over_life": ((0, 0), (0.12, 1), (0.6, 0.7), (1, 0)),
        "color_over_life": _stops("#ffb050", "#ff7a20", "#f04c10", "#c02808", "#601008"),
    },
    "smoke": {
        "max_particles": 70, "lifespan": 4.0, "lifespan_variance": 1.0, "area": (20, 8),
        "angle_variance": 12, "speed": 45, "speed_variance": 12, "gravity": (8, -4),
        "start_size": 30, "end_size": 150, "end_size_variance": 40, "start_alpha": 0.4,
        "start_color": "#77777c", "end_color": "#b4b4b8",
        "alpha_over_life": ((0, 0), (0.12, 1), (1, 0.6)),
    },
    "rain": {
        "max_particles": 500, "lifespan": 1.0, "area": (1500, 0), "angle": 100,
        "angle_variance": 1, "speed": 900, "speed_variance": 150, "start_size": 3, "end_size": 3,
        "stretch": 14, "start_alpha": 0.7, "end_alpha": 0.5, "start_color": "#b8d0f0",
        "end_color": "#b8d0f0",
    },
    "snow": {
        "max_particles": 600, "lifespan": 12.0, "area": (1500, 0), "angle": 90,
        "angle_variance": 25, "speed": 75, "speed_variance": 25, "start_size": 9,
        "start_size_variance": 5, "end_size": 7, "end_size_variance": 3, "end_alpha": 0.6,
        "alpha_over_life": ((0.9, 1), (1, 0)),
    },
    "sparks": {
        "max_particles": 120, "lifespan": 0.8, "lifespan_variance": 0.4, "angle_variance": 55,
        "speed": 280, "speed_variance": 130, "gravity": (0, 520), "start_size": 6, "end_size": 3,
        "stretch": 4, "end_alpha": 1, "blend": "add", "alpha_over_life": ((0.6, 1), (1, 0)),
        "color_over_life": _stops("#fffbe0", "#ffd860", "#ff9424", "#ff5a14", "#b02008"),
    },
    "fireflies": {
        "max_particles": 40, "lifespan": 4.0, "lifespan_variance": 1.5, "area": (500, 260),
        "area_shape": "ellipse", "angle_variance": 180, "speed": 12, "tangential_variance": 12,
        "start_size": 16, "start_size_variance": 5, "end_size": 16, "end_alpha": 1,
        "start_color": "#eaff80", "end_color": "#9cff50", "blend": "add",
        "size_over_life": ((0, 0.4), (0.25, 1), (0.5, 0.6), (0.75, 1), (1, 0.4)),
        "alpha_over_life": ((0, 0), (0.25, 1), (0.5, 0.25), (0.75, 1), (1, 0)),
    },
}  # fmt: skip
PARTICLE_PRESETS = {name: Particles(prewarm=True, **values) for name, values in _PRESETS.items()}
"""Rain and snow fall from a line that is a little wider than the default stage."""
