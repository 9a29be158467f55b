"""What a model's file holds, as the renderer takes it. Axes and units are glTF's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.scene.sources import AssetError, AssetSource, Rgba8, Triple

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Wrap = Literal["repeat", "clamp", "mirror"]
Motion = Literal["translation", "rotation", "scale"]

VERTEX = np.dtype(
    [
        ("aPosition", "4f4"),
        ("aNormal", "3f4"),
        ("aColor", "4f4"),
        ("aUv", "2f4"),
        ("aGlowUv", "2f4"),
    ]
)
"""The colour is linear, and includes the material's. A position at rest ends in 1."""


@dataclass(frozen=True, eq=False)
class ModelTexture:
    """An image in sRGB with straight alpha, and how it is sampled."""

    pixels: Rgba8
    smooth: bool
    wrap: tuple[Wrap, Wrap]


class ModelMaterial(NamedTuple):
    """How a surface is coloured, beside its vertices' colours."""

    texture: ModelTexture | None
    glow: Triple
    """Linear colour that it emits."""
    glow_texture: ModelTexture | None
    blended: bool
    cutoff: float
    """Less alpha than this is not drawn."""
    double_sided: bool
    unlit: bool


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles of one material."""

    vertices: NDArray[Any]
    """Records of `VERTEX`."""
    triangles: Indices
    """[triangle, corner], anticlockwise from the front."""
    material: ModelMaterial
    joints: Indices | None = None
    """[vertex, influence]: places in a skin's joints."""
    weights: Floats | None = None


class Skin(NamedTuple):
    """The nodes that bend a primitive."""

    joints: Indices
    inverse_binds: Floats
    """[joint, 4, 4]"""


class ModelPart(NamedTuple):
    """A primitive that follows a node, or else a skin."""

    primitive: Primitive
    node: int
    skin: Skin | None


class Nodes(NamedTuple):
    """The node tree at rest, as columns."""

    links: Sequence[tuple[int, int]]
    """Each child with its parent; a parent's own link comes first."""
    rest: Mapping[Motion, Floats]
    """[node, component]; rotations are quaternions, x, y, z and w."""
    matrices: Mapping[int, Floats]
    """For the nodes that give one instead."""


class Channel(NamedTuple):
    """The keys of one motion of one node."""

    node: int
    motion: Motion
    interpolation: str
    """LINEAR, STEP or CUBICSPLINE."""
    times: Floats
    values: Floats
    """[key, 1, component]; or [key, 3, component], with a tangent on each side."""


class ModelAnimation(NamedTuple):
    """Channels that play together, for so many seconds."""

    channels: Sequence[Channel]
    duration: float


@dataclass(frozen=True, eq=False)
class ModelData:
    """A model that has been read and checked: every index in it is in range."""

    nodes: Nodes
    parts: Sequence[ModelPart]
    animations: Mapping[str, ModelAnimation]
    buffer_files: Sequence[str] = ()
    image_files: Sequence[str] = ()
    """Both from the model's folder."""
    warning: str = ""
    """What of the file is not drawn."""
    error: str = ""
    """The textures that it has to do without."""


def model_of(source: AssetSource, path: str) -> ModelData:
    if not hasattr(source, "model"):
        raise AssetError(f"{path}: this source of assets has no models")
    data: ModelData = source.model(path)
    return data
