"""The post look: a preset, and overrides on top of it."""

from typing import Annotated, Literal, get_args

from render.scene.fields import Data, Fraction, Length, Number, Point, about, between

Preset = Literal[
    "neutral", "adventure", "forest_night", "horror", "bloodmoon", "retro", "noir", "dream"
]
ToneMap = Literal["clip", "filmic"]
PRESETS: tuple[Preset, ...] = get_args(Preset)


class Post(Data, frozen=True):
    """A field that is not set takes the preset's value."""

    preset: Annotated[Preset, about("The starting point.")] = "neutral"
    glow: Annotated[Length | None, about("Bright parts shine.", soft=(0, 2))] = None
    bloom_threshold: Annotated[Fraction | None, about("Only what is brighter shines.")] = None
    bloom_radius: Annotated[Length | None, about("How far it shines.", soft=(0, 4))] = None
    vignette: Annotated[Fraction | None, about("Darkens the corners.")] = None
    chromatic: Annotated[Length | None, about("Parts red and blue.", soft=(0, 0.03))] = None
    grain: Annotated[Length | None, about("Film noise.", soft=(0, 0.3))] = None
    scanline: Annotated[Fraction | None, about("Dark lines, as on a tube.")] = None
    lens: Annotated[Length | None, about("Bulges the picture.", soft=(0, 2))] = None
    center: Annotated[Point | None, about("The middle of the lens.", soft=(0, 1))] = None
    lens_radius: Annotated[Length | None, about("The size of the lens.", soft=(0, 1))] = None
    posterize: Annotated[Length | None, about("Levels for each channel.", soft=(0, 16))] = None
    saturation: Annotated[Length | None, about("0 is grey, 1 unchanged.", soft=(0, 2))] = None
    contrast: Annotated[Length | None, about("1 is unchanged.", soft=(0, 2))] = None
    brightness: Annotated[Number | None, about("Added to all.", soft=(-0.5, 0.5))] = None
    tint: Annotated[
        tuple[Length, Length, Length] | None, about("Multiplies R, G and B.", soft=(0, 2))
    ] = None
    tint_amount: Annotated[Fraction | None, about("How much of the tint.")] = None
    blood: Annotated[Fraction | None, about("A red veil at the edges.")] = None
    exposure: Annotated[
        Annotated[float, between(-16, 16)] | None, about("Each stop doubles it.", soft=(-3, 3))
    ] = None
    tone_map: Annotated[
        ToneMap | None, about("Cut light off at white, or let it bloom and roll off.")
    ] = None
