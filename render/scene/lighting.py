"""Lights, occluders, darkness and fog."""

from typing import Annotated, Literal

from render.scene.cycles import Period
from render.scene.fields import (
    Color,
    Data,
    Fraction,
    Id,
    ImagePath,
    Length,
    Number,
    Point,
    Size,
    about,
    between,
)

BRIGHTEST = 16
"""The most that a light or an emission multiplies a colour by."""


class Occluder(Data, frozen=True):
    """Casts shadow: a box, a polygon, or else the outline of the entity's picture or tiles."""

    size: Annotated[Size | None, about("A centred box.", "px")] = None
    points: Annotated[
        tuple[Point, ...], about("A polygon; two points make a segment.", "px", editor="points")
    ] = ()
    self_shadow: Annotated[bool, about("Let it shade its own face.")] = False
    height: Annotated[
        Length | None, about("Under a higher light its shadow ends.", "px", soft=(0, 300))
    ] = None
    repeats: Annotated[bool, about("It repeats with a repeating layer.")] = True


class Emission(Data, frozen=True):
    """The entity's picture shines by itself, so darkness does not dim it."""

    amount: Annotated[
        float, between(0, BRIGHTEST), about("The least light on it; 1 is as painted.", soft=(0, 4))
    ] = 1.0
    image: Annotated[
        ImagePath | None, about("Only what is bright in this shines. It is laid out as the art.")
    ] = None


class Flicker(Data, frozen=True):
    """A light's power wavers, like a flame."""

    amount: Annotated[Fraction, about("The share of the power that comes and goes.")] = 0.15
    speed: Annotated[Length, about("How fast.", "rad/s", soft=(0, 30))] = 7.0
    period: Period = None


class Light(Data, frozen=True):
    """A point, cone or area light, or a sun."""

    radius: Annotated[Length, about("How far it reaches, at any scale.", "px", soft=(0, 1500))] = (
        200.0
    )
    color: Annotated[Color, about("Its colour.")] = "#ffffff"
    intensity: Annotated[float, between(0, BRIGHTEST), about("Its power.", soft=(0, 4))] = 1.0
    falloff: Annotated[Length, about("Higher fades sooner.", soft=(0, 6))] = 2.0
    inner: Annotated[Fraction, about("The share of the radius at full power.")] = 0.0
    cone: Annotated[float, between(0, 360), about("The full angle; 0 is all round.", "°")] = 0.0
    cone_softness: Annotated[Fraction, about("How much of the cone fades.")] = 0.25
    shadows: Annotated[bool, about("Occluders block it.")] = True
    shadow_softness: Annotated[
        Length, about("The radius of the source; 0 gives hard shadows.", "px", soft=(0, 40))
    ] = 0.0
    mode: Annotated[
        Literal["illuminate", "glow"], about("Light up what is there, or add a visible glow.")
    ] = "illuminate"
    punch: Annotated[bool, about("A glow that darkness and fog do not dim.")] = False
    flicker: Annotated[Flicker | None, about("Waver like a flame.")] = None
    area: Annotated[Size | None, about("Shine from a strip of this size.", "px")] = None
    samples: Annotated[int, between(1, 8), about("Points along that strip.")] = 3
    core: Annotated[bool, about("Show the strip itself.")] = False
    occluders: Annotated[
        tuple[Occluder, ...], about("Occluders for this light alone, in its entity's space.")
    ] = ()
    layers: Annotated[
        Literal["all"] | tuple[Id, ...] | None,
        about(
            "What it lights: all layers, or those listed. By default, those that move with it.",
            editor="layers",
        ),
    ] = None
    kind: Annotated[
        Literal["point", "sun"], about("A sun shines everywhere, along the entity's rotation.")
    ] = "point"
    height: Annotated[
        Length, about("Above the plane. Lower gives more relief.", "px", soft=(1, 500))
    ] = 100.0
    elevation: Annotated[float, between(0, 90), about("A sun's angle above the plane.", "°")] = 45.0
    shadow_strength: Annotated[Fraction, about("How much of it a shadow takes away.")] = 1.0
    image: Annotated[
        ImagePath | None, about("Multiplies the light, over the square around its radius.")
    ] = None
    repeats: Annotated[bool, about("It repeats with a repeating layer.")] = True


class Ambient(Data, frozen=True):
    """The darkness where no light falls."""

    level: Annotated[Fraction, about("How dark it is where no light falls.")] = 0.0
    color: Annotated[Color, about("The colour of full darkness.")] = "#000000"


class LightMap(Data, frozen=True):
    """Gathers light at half resolution."""

    enabled: Annotated[bool, about("Softer and cheaper light.")] = False
    intensity: Annotated[Length, about("Multiplies all lights but glows.", soft=(0, 3))] = 1.0
    softness: Annotated[Length, about("Blurs the light, when enabled.", "px", soft=(0, 32))] = 0.0
    bounce: Annotated[
        Fraction, about("How much light the occluders throw back, and emissive art gives off.")
    ] = 0.0
    bounce_reach: Annotated[
        float, between(16, 4096), about("How far that light carries.", "px", soft=(64, 1024))
    ] = 256.0


class ScreenFog(Data, frozen=True):
    """Drifting bands of mist over the camera's frame."""

    color: Annotated[Color, about("The colour of the mist.")] = "#9fb3c8"
    density: Annotated[Fraction, about("How thick it is.")] = 0.35
    layers: Annotated[int, between(1, 12), about("How many bands.")] = 4
    speed: Annotated[Number, about("Of their drift.", "rad/s", soft=(0, 3), reach="amp")] = 0.35
    amp: Annotated[Length, about("How far, as a share of the height.", soft=(0, 0.5))] = 0.1
    thickness: Annotated[Length, about("A band's height over its step.", soft=(0, 4))] = 1.8
    ground: Annotated[Fraction, about("1 gathers it at the bottom.")] = 0.0
    wisps: Annotated[Fraction, about("Breaks the bands into drifting wisps.")] = 0.0
    wisp_size: Annotated[
        float, between(1, 1e6), about("How long a wisp is.", "px", soft=(20, 800))
    ] = 240.0
    wind: Annotated[Number, about("Carries the wisps right.", "px/s", soft=(-100, 100))] = 16.0


class Fog(ScreenFog, frozen=True):
    """Drifting bands of mist in a box."""

    density: Annotated[Fraction, about("How thick it is.")] = 0.4
    size: Annotated[Size, about("The box, centred on the entity.", "px")] = (640.0, 260.0)
