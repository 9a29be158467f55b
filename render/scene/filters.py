"""Filters, as data. Sizes are scene pixels."""

from typing import Annotated, Any, Literal

import msgspec

from render.scene.fields import (
    Blend,
    Color,
    Count,
    Data,
    EntityId,
    Fraction,
    Glsl,
    ImagePath,
    Length,
    LutPath,
    Number,
    Point,
    Positive,
    ShaderPath,
    Size,
    Uniform,
    about,
    between,
)
from render.scene.shapes import Stop
from render.scene.splines import DIAGONAL, Spline

MAX_PASSES = 32
MIX_INPUT = "uOver"
IDENTITY_MATRIX = tuple(float(index % 6 == 0) for index in range(20))
Scale = Annotated[float, msgspec.Meta(gt=0, le=1)]
PassInput = Literal["original"] | Count


def _type_name(class_name: str) -> str:
    return class_name[0].lower() + class_name[1:]


class FilterBase(Data, frozen=True, kw_only=True, tag_field="type", tag=_type_name):
    """The fields that every filter has."""

    enabled: Annotated[bool, about("A disabled filter passes its input on.")] = True
    resolution: Annotated[
        Positive | None, about("At most this many pixels for each scene pixel.", soft=(0.1, 2))
    ] = None
    node: Annotated[Point | None, about("Its place in the filter graph.", editor="hidden")] = None


class Blur(FilterBase, frozen=True):
    """Softens the picture."""

    radius: Annotated[Size, about("Across and down.", "px", soft=(0, 64))] = (4.0, 4.0)
    quality: Annotated[int, between(1, 16), about("Higher is smoother, and as wide.")] = 1
    edges: Annotated[
        Literal["auto", "fade", "repeat"],
        about("Fade the picture's edges, or repeat them. Auto repeats those at the stage's edge."),
    ] = "auto"


class ColorMatrix(FilterBase, frozen=True):
    """Recolours: the matrix first, then the preset and the four adjustments."""

    matrix: Annotated[
        tuple[Number, ...],
        msgspec.Meta(min_length=20, max_length=20),
        about("Four rows of R, G, B, A weights and an offset in 0..255.", columns=5),
    ] = IDENTITY_MATRIX
    preset: Annotated[
        Literal["none", "grayscale", "sepia", "invert", "night", "warm", "cool"],
        about("A ready-made recolouring."),
    ] = "none"
    hue: Annotated[float, between(-360, 360), about("Turns every hue.", "°")] = 0.0
    saturation: Annotated[float, between(0, 4), about("0 is grey, 1 unchanged.")] = 1.0
    brightness: Annotated[float, between(-1, 1), about("Added to every channel.")] = 0.0
    contrast: Annotated[float, between(0, 4), about("1 is unchanged.")] = 1.0


class Glow(FilterBase, frozen=True):
    """A coloured halo around the picture, or inside it."""

    color: Annotated[Color, about("The colour of the effect.")] = "#ff0000"
    alpha: Annotated[Fraction, about("The opacity of the effect.")] = 1.0
    radius: Annotated[Size, about("How far it spreads.", "px", soft=(0, 64))] = (6.0, 6.0)
    strength: Annotated[Length, about("Makes the edge denser.", soft=(0, 8))] = 2.0
    inner: Annotated[bool, about("Inside the picture, not around it.")] = False
    knockout: Annotated[bool, about("Leave only the effect.")] = False


class DropShadow(FilterBase, frozen=True):
    """A soft, shifted copy of the silhouette."""

    distance: Annotated[Number, about("How far it falls.", "px", soft=(0, 64))] = 4.0
    angle: Annotated[Number, about("Where it falls; 0 is right.", "°", soft=(0, 360))] = 45.0
    color: Annotated[Color, about("The colour of the shadow.")] = "#000000"
    alpha: Annotated[Fraction, about("The opacity of the shadow.")] = 1.0
    radius: Annotated[Size, about("How soft it is.", "px", soft=(0, 64))] = (4.0, 4.0)
    strength: Annotated[Length, about("Makes the shadow denser.", soft=(0, 8))] = 1.0
    inner: Annotated[bool, about("On the picture, not behind it.")] = False
    knockout: Annotated[bool, about("Cut the picture out of the shadow.")] = False
    hide_object: Annotated[bool, about("Leave the whole shadow and no picture.")] = False


class Bloom(FilterBase, frozen=True):
    """Lets bright parts shine."""

    threshold: Annotated[Fraction, about("Only what is brighter shines.")] = 0.7
    intensity: Annotated[Length, about("How strongly.", soft=(0, 4))] = 1.0
    radius: Annotated[Length, about("How far.", "px", soft=(0, 64))] = 8.0
    blur_scale: Annotated[Scale, about("The resolution of the shine.")] = 0.5


class Outline(FilterBase, frozen=True):
    """A line around the silhouette."""

    color: Annotated[Color, about("The colour of the line.")] = "#ffffff"
    thickness: Annotated[Length, about("The width of the line.", "px", soft=(0, 16))] = 2.0
    knockout: Annotated[bool, about("Leave only the line.")] = False


class Pixelate(FilterBase, frozen=True):
    """Coarse blocks of one colour each."""

    size: Annotated[tuple[Positive, Positive], about("One block.", "px", soft=(1, 64))] = (8.0, 8.0)


class Displacement(FilterBase, frozen=True):
    """Moves pixels by the red and green of a repeating map; mid-grey moves nothing."""

    map: Annotated[ImagePath, about("The map.")] = ""
    scale: Annotated[Point, about("The largest move.", "px", soft=(0, 64))] = (10.0, 10.0)
    offset: Annotated[Point, about("Slides the map.", "px")] = (0.0, 0.0)


class GradientMap(FilterBase, frozen=True):
    """Replaces each brightness with a colour."""

    stops: Annotated[tuple[Stop, ...], msgspec.Meta(min_length=1), about("From dark to light.")] = (
        Stop(0.0, "#1b1035"),
        Stop(1.0, "#ffd9a0"),
    )
    amount: Annotated[Fraction, about("0 leaves the picture as it is.")] = 1.0


class Haze(FilterBase, frozen=True):
    """Fades towards the colour of the air, as distance does."""

    color: Annotated[Color, about("The colour of the air.")] = "#9fb3c8"
    amount: Annotated[Fraction, about("1 leaves only a silhouette.")] = 0.3


class Lut(FilterBase, frozen=True):
    """Grades by a .cube look-up table."""

    file: Annotated[LutPath, about("The table.")] = ""
    amount: Annotated[Fraction, about("0 leaves the picture as it is.")] = 1.0


class Curves(FilterBase, frozen=True):
    """Grades by curves from each old value to its new one."""

    all: Annotated[Spline, about("For all three channels, after their own.")] = DIAGONAL
    red: Annotated[Spline, about("For red.")] = DIAGONAL
    green: Annotated[Spline, about("For green.")] = DIAGONAL
    blue: Annotated[Spline, about("For blue.")] = DIAGONAL
    amount: Annotated[Fraction, about("0 leaves the picture as it is.")] = 1.0


class Levels(FilterBase, frozen=True):
    """Sets the black point, the white point and the mid-tones."""

    black: Annotated[Fraction, about("What is darker becomes black.")] = 0.0
    white: Annotated[Fraction, about("What is lighter becomes white.")] = 1.0
    gamma: Annotated[
        float, between(0.1, 10), about("Above 1 lightens the mid-tones.", soft=(0.3, 3))
    ] = 1.0
    output_black: Annotated[Fraction, about("The darkest of the result.")] = 0.0
    output_white: Annotated[Fraction, about("The lightest of the result.")] = 1.0


class Water(FilterBase, frozen=True):
    """Below a line, mirrors the picture above it."""

    level: Annotated[Number, about("The line's y, in the world or the layer.", "px")] = 480.0
    amount: Annotated[Fraction, about("Less lets what lies below the line show through.")] = 1.0
    color: Annotated[Color, about("Tints the reflection.")] = "#ffffff"
    fade: Annotated[
        Positive | None, about("The reflection is gone at this depth.", "px", soft=(1, 800))
    ] = None
    ripple: Annotated[Length, about("How far waves move it.", "px", soft=(0, 24))] = 4.0
    wavelength: Annotated[
        Positive, about("Between waves, 100 px below the line.", "px", soft=(4, 80))
    ] = 12.0
    speed: Annotated[Number, about("How fast they roll.", "rad/s", soft=(0, 5))] = 1.0


class LightShafts(FilterBase, frozen=True):
    """What is bright streams away from one point, and what is dark shades the air."""

    origin: Annotated[Point, about("The point, in the world or the layer.", "px")] = (640.0, 160.0)
    follow: Annotated[
        EntityId, about("On the scene: a light or a picture whose place is the origin.")
    ] = ""
    radius: Annotated[Length, about("How far they reach.", "px", soft=(0, 2000))] = 900.0
    threshold: Annotated[Fraction, about("Only what is brighter shines.")] = 0.5
    intensity: Annotated[Length, about("How strongly.", soft=(0, 8))] = 1.5
    color: Annotated[Color, about("Tints them.")] = "#ffffff"
    streaks: Annotated[Fraction, about("Parts even light into beams.")] = 0.6
    speed: Annotated[Number, about("How fast the beams shimmer.", "rad/s", soft=(0, 3))] = 0.4


class Mix(FilterBase, frozen=True):
    """In a graph, blends a second input over the main one."""

    mode: Annotated[Blend, about("How the two are blended.")] = "alpha"
    amount: Annotated[Fraction, about("The opacity of the second input.")] = 1.0


class FilterTexture(Data, frozen=True):
    """An image that a custom shader samples."""

    image: Annotated[ImagePath, about("The image to sample.")]
    smoothing: Annotated[bool, about("Linear sampling; otherwise nearest.")] = True
    transform: Annotated[
        tuple[Number, Number, Number, Number, Number, Number],
        about("a, b, c, d, tx, ty from filter UV to image UV."),
    ] = (1.0, 0.0, 0.0, -1.0, 0.0, 1.0)


class Custom(FilterBase, frozen=True):
    """Your own GLSL 330."""

    fragment: Annotated[Glsl, about("The fragment shader.")] = ""
    file: Annotated[ShaderPath, about("A file that holds the fragment shader instead.")] = ""
    vertex: Annotated[Glsl, about("An optional vertex shader.")] = ""
    uniforms: Annotated[dict[str, Uniform], about("Values by name.")] = {}
    textures: Annotated[dict[str, ImagePath | FilterTexture], about("Images by sampler name.")] = {}
    padding: Annotated[Length, about("How far it draws outside.", "px", soft=(0, 64))] = 0.0
    reach: Annotated[
        Literal["whole", "padding", "pixel"],
        about("How much of its input one pixel reads. Less lets caches repaint less."),
    ] = "whole"


class PluginFilter(FilterBase, frozen=True, tag="plugin"):
    """A filter that a plugin provides."""

    name: Annotated[str, about("The name that it is registered by.", editor="hidden")] = ""
    settings: Annotated[dict[str, Any], about("Its own fields.", editor="hidden")] = {}


class Pass(Data, frozen=True):
    """One filter in a graph, with its inputs."""

    filter: Annotated["Filter", about("What the pass does.")]
    input: Annotated[PassInput | None, about("What it reads; by default the pass before.")] = None
    scale: Annotated[Scale, about("Its resolution, relative to the graph's.")] = 1.0
    textures: Annotated[dict[str, PassInput], about("Further inputs, by sampler name.")] = {}


class Graph(FilterBase, frozen=True):
    """Passes that read the original or any earlier pass."""

    passes: Annotated[tuple[Pass, ...], about("In order.", editor="hidden")]
    output: Annotated[
        PassInput | None, about("The result; by default the last pass.", editor="hidden")
    ] = None
    name: Annotated[str, about("What the effect is called.")] = ""

    def __post_init__(self) -> None:
        count = len(self.passes)
        if not 1 <= count <= MAX_PASSES:
            raise ValueError(f"a graph has 1 to {MAX_PASSES} passes, not {count}")
        for index, step in enumerate(self.passes):
            if isinstance(step.filter, Graph):
                raise ValueError(f"pass {index} is a nested graph")
            for source in (step.input, *step.textures.values()):
                if source == index:
                    raise ValueError(f"pass {index} reads itself, which is a cycle")
                if isinstance(source, int) and source > index:
                    raise ValueError(f"pass {index} has a forward reference to pass {source}")
        if isinstance(self.output, int) and self.output >= count:
            raise ValueError(f"the output is pass {self.output}, but there are only {count}")


Filter = (
    Blur
    | ColorMatrix
    | Glow
    | DropShadow
    | Bloom
    | Outline
    | Pixelate
    | Displacement
    | GradientMap
    | Haze
    | Lut
    | Curves
    | Levels
    | Water
    | LightShafts
    | Mix
    | Custom
    | PluginFilter
    | Graph
)
Filters = Annotated[tuple[Filter, ...], about("Effects, run in order.", editor="hidden")]
