"""What holds for the whole scene."""

from typing import Annotated, Literal

import msgspec

from render.scene.animation import Animation, Timeline
from render.scene.fields import (
    Color,
    Data,
    Fraction,
    Id,
    Number,
    Pixels,
    Point,
    Property,
    Sampling,
    about,
    between,
)
from render.scene.filters import Filter, Filters
from render.scene.lighting import Ambient, LightMap, ScreenFog
from render.scene.plan import Plan
from render.scene.post import Post

ScaleMode = Literal[
    "showAll", "noScale", "exactFit", "noBorder",
    "fixedWidth", "fixedHeight", "fixedNarrow", "fixedWide",
]  # fmt: skip
MAX_DOLLY, MAX_APERTURE = 100.0, 1000.0


class Stage(Data, frozen=True):
    """The frame that the camera shows, and how art is sampled in it."""

    size: Annotated[tuple[Pixels, Pixels], about("The camera's frame.", "px")] = (1280, 720)
    background: Annotated[Color, about("Drawn first.")] = "#000000"
    scale_mode: Annotated[ScaleMode, about("How the stage fits another size.")] = "showAll"
    sampling: Annotated[Sampling, about("Nearest suits pixel art.")] = "linear"
    mipmaps: Annotated[bool, about("Keep art calm when it is drawn small.")] = True
    pixel_snap: Annotated[
        bool | None, about("Move layers by whole pixels. By default, only with nearest sampling.")
    ] = None
    parallax_origin: Annotated[
        Point | None,
        about("Layers line up with the camera here; by default at the stage's centre.", "px"),
    ] = None

    @property
    def snaps(self) -> bool:
        return self.sampling == "nearest" if self.pixel_snap is None else self.pixel_snap


class Camera(Data, frozen=True):
    """Where the stage looks into the world."""

    position: Annotated[
        Point | None, about("The world point in the middle; by default the stage's centre.", "px")
    ] = None
    zoom: Annotated[
        float, msgspec.Meta(ge=1e-4, le=1e4), about("2 shows all twice as large.", soft=(0.1, 8))
    ] = 1.0
    rotation: Annotated[Number, about("Turns the camera clockwise.", "°", soft=(-180, 180))] = 0.0
    dolly: Annotated[
        float,
        between(-MAX_DOLLY, MAX_DOLLY),
        about(
            "Moves into the layers, so near ones grow faster. 1 reaches parallax 1.", soft=(-1, 1)
        ),
    ] = 0.0
    focus: Annotated[Number, about("The parallax that is sharp.", soft=(0, 2))] = 1.0
    aperture: Annotated[
        float,
        between(0, MAX_APERTURE),
        about("The blur of a layer whose parallax is 1 away from the focus.", "px", soft=(0, 32)),
    ] = 0.0


class Look(Data, frozen=True):
    """A named mood. What it does not set stays as in the scene."""

    name: Annotated[Id, about("Such as day, dusk or night.")]
    ambient: Annotated[Ambient | None, about("The darkness.")] = None
    fog: Annotated[ScreenFog | None, about("Mist over the frame.")] = None
    light_map: Annotated[LightMap | None, about("The power and softness of all lights.")] = None
    filters: Annotated[tuple[Filter, ...] | None, about("Scene filters.", editor="hidden")] = None
    post: Annotated[Post | None, about("The post look.")] = None
    weight: Annotated[
        Fraction, about("How much of it shows while no look is chosen. 1 makes it the default.")
    ] = 0.0


class LinkedSource(Data, frozen=True):
    """The file that the scene was imported from, and what it took from it."""

    file: Annotated[str, about("The map or document.", editor="source", path=True)]
    level: Annotated[str | None, about("The level of an LDtk project.")] = None
    layer_ids: Annotated[dict[str, str], about("By the source's own id for each layer.")] = {}
    taken: Annotated[str, about("The last import, compressed.")] = ""


class Settings(Data, frozen=True):
    """Everything in a scene but its layers."""

    stage: Annotated[Stage, about("The picture's size and ground.")] = Stage()
    camera: Annotated[Camera, about("The game's camera.")] = Camera()
    plan: Annotated[Plan, about("Which layers are cached.", editor="hidden")] = Plan()
    ambient: Annotated[Ambient, about("The darkness that lights dispel.")] = Ambient()
    light_map: Annotated[LightMap, about("The power and softness of all lights.")] = LightMap()
    fog: Annotated[ScreenFog | None, about("Mist over the frame.")] = None
    filters: Filters = ()
    post: Annotated[Post, about("The final grade.", editor="hidden")] = Post()
    looks: Annotated[tuple[Look, ...], about("Other moods of this scene.", editor="hidden")] = ()
    animation: Annotated[Animation | None, about("Tracks such as camera.zoom.")] = None
    properties: Annotated[tuple[Property, ...], about("Values for the game.")] = ()
    source: Annotated[LinkedSource | None, about("What `update` reads.", editor="hidden")] = None
    timeline: Annotated[Timeline, about("Length and loop range.", editor="hidden")] = Timeline()
