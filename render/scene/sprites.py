"""Sprites and their shaders."""

from typing import Annotated, Literal

from render.scene.fields import (
    Color,
    Count,
    Data,
    Fraction,
    Glsl,
    ImagePath,
    Length,
    Loop,
    Number,
    PixelRectangle,
    Pixels,
    Point,
    Positive,
    Sampling,
    Size,
    Uniform,
    about,
    between,
)

SHEET_SUFFIXES = (".json", ".xml", ".atlas")
SVG_SUFFIXES = (".svg", ".svgz")
AUTO = "auto"
"""In place of a normal map's path: one that is made from the art."""


def is_sheet(path: str) -> bool:
    """Whether a sprite's `image` names a sheet of frames."""
    return path.lower().endswith(SHEET_SUFFIXES)


class Grid(Data, frozen=True, gc=False):
    """Cuts an image into frames named 0, 1, 2, …, row by row."""

    cell: Annotated[tuple[Pixels, Pixels], about("One frame.", "px")] = (32, 32)
    margin: Annotated[Count, about("Around all frames.", "px")] = 0
    spacing: Annotated[Count, about("Between frames.", "px")] = 0


class Flipbook(Data, frozen=True, gc=False):
    """Plays the listed frames, or a named animation, or else all frames of the sheet or image."""

    animation: Annotated[str, about("A tag or animation of the sheet.")] = ""
    frames: Annotated[tuple[str, ...], about("Frame names, in order.")] = ()
    durations: Annotated[tuple[Positive, ...], about("For each frame.", "s")] = ()
    fps: Annotated[Positive | None, about("By default the file's timing, or 12.")] = None
    loop: Annotated[
        Loop | None, about("After the last frame; by default as the file says, or repeat.")
    ] = None


class Relief(Data, frozen=True, gc=False):
    """How a normal map is made and read."""

    bevel: Annotated[
        Length, about("Auto: how far the outline slopes inwards.", "px", soft=(0, 64))
    ] = 8.0
    detail: Annotated[Fraction, about("Auto: how far bright parts stand out.")] = 0.5
    flip_green: Annotated[bool, about("The map's green points down, as in DirectX.")] = False
    gloss: Annotated[Fraction, about("How strong the highlight is.")] = 0.0


NormalMap = Annotated[
    ImagePath | None, about("An image laid out as the art, or auto. Red is right and green up.")
]
ReliefSettings = Annotated[Relief, about("How the normal map is made and read.")]


class Sprite(Data, frozen=True, gc=False):
    """An image, or a frame of a sheet."""

    image: Annotated[ImagePath, about("An image, an SVG, a sheet's file, or view:NAME.")]
    frame: Annotated[str | None, about("A frame of the sheet, grid or animation.")] = None
    anchor: Annotated[
        Point | None, about("The point at the entity's position; by default the pivot or centre.")
    ] = None
    size: Annotated[Size | None, about("By default the image's.", "px")] = None
    fill: Annotated[
        Literal["stretch", "repeat", "nineSlice"], about("How the image fills the size.")
    ] = "stretch"
    slices: Annotated[
        tuple[Length, Length, Length, Length], about("Left, top, right and bottom borders.", "px")
    ] = (8.0, 8.0, 8.0, 8.0)
    sampling: Annotated[Sampling | None, about("By default the stage's.")] = None
    region: Annotated[PixelRectangle | None, about("Use only this part of the image.", "px")] = None
    grid: Annotated[Grid | None, about("Cut the image into frames.")] = None
    flipbook: Annotated[Flipbook | None, about("Play frames in turn.")] = None
    color_key: Annotated[Color | None, about("A colour of the image that counts as clear.")] = None
    normal_map: NormalMap = None
    relief: ReliefSettings = Relief()


class Shader(Data, frozen=True):
    """Changes how the entity's own picture is drawn."""

    kind: Annotated[
        Literal["flash", "dissolve", "chroma", "wave", "sway", "custom"], about("The effect.")
    ] = "flash"
    amount: Annotated[Fraction, about("Flash: how much of the colour.")] = 0.8
    color: Annotated[Color | None, about("Flash: white. Dissolve: an orange edge.")] = None
    threshold: Annotated[Fraction, about("Dissolve: how much is gone.")] = 0.5
    scale: Annotated[float, between(1, 1e6), about("Dissolve: cells across.", soft=(1, 128))] = 64.0
    offset: Annotated[Number, about("Chroma: how far red and blue part.", soft=(0, 0.1))] = 0.01
    amplitude: Annotated[Number, about("Wave: how far it sways.", soft=(0, 0.2))] = 0.03
    frequency: Annotated[float, between(1, 1e6), about("Wave: how often.", soft=(1, 64))] = 24.0
    phase: Annotated[Number, about("Wave: animate this to make it travel.", soft=(0, 7))] = 0.0
    fragment: Annotated[Glsl, about("Custom: the fragment shader.")] = ""
    uniforms: Annotated[dict[str, Uniform], about("Custom: values by name.")] = {}
    sway: Annotated[
        float, between(0, 2), about("Sway: how far the tip moves, in widths.", soft=(0, 0.5))
    ] = 0.08
    foot: Annotated[Fraction, about("Sway: where it is held; 0 is the top, 1 the bottom.")] = 1.0
    speed: Annotated[Number, about("Sway: how fast gusts come.", "rad/s", soft=(0, 6))] = 1.5
