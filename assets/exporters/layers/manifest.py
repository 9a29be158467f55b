"""The form of `layers.json`. docs/export.md describes it."""

from typing import Any

import msgspec

Pair = tuple[float, float]


class Record(msgspec.Struct, rename="camel", kw_only=True):
    pass


class Sparse(Record, kw_only=True, omit_defaults=True):
    """There may be thousands, so they leave their defaults out."""


class Motion(Sparse, kw_only=True):
    duration: float
    loop: str
    tracks: dict[str, list[list[float]]]
    """By field, keys of a time and its numbers. Straight lines join them."""
    start: float = 0


class Entity(Sparse, kw_only=True):
    name: str = ""
    layer: str = ""
    parent: str | None = None
    position: Pair | None = None
    rotation: float | None = None
    scale: Pair | None = None
    alpha: float | None = None
    tint: tuple[float, ...] | None = None
    animation: Motion | None = None
    properties: list[dict[str, Any]] = []
    components: dict[str, Any] = {}


class Frame(Sparse, kw_only=True):
    frame: str
    matrix: tuple[float, ...]
    """From the frame's pixels to the entity's space."""
    until: float | None = None


class Sprite(Sparse, kw_only=True):
    entity: str
    frames: list[Frame]
    once: bool = False


class Picture(Record, kw_only=True):
    image: str
    position: Pair


class Layer(Record, kw_only=True):
    name: str
    source_layers: list[str] = []
    visible: bool = True
    space: str = "world"
    parallax: Pair = (1, 1)
    offset: Pair = (0, 0)
    repeat: Pair = (0, 0)
    blend: str = "alpha"
    alpha: float = 1
    tint: tuple[float, ...] = (1, 1, 1, 1)
    animation: Motion | None = None
    bounds: tuple[float, ...] = (0, 0, 0, 0)
    images: list[Picture] = []
    sprites: list[Sprite] = []


class Place(Record, kw_only=True):
    """A marker, with its entity's placement in the layer."""

    id: str
    name: str
    layer: str
    position: Pair
    rotation: float
    scale: Pair
    properties: list[dict[str, Any]]
    kind: str
    type: str
    size: Pair
    anchor: Pair
    points: tuple[Pair, ...]


class Manifest(Record, kw_only=True):
    format: str = "multiplane-layers"
    version: int = 1
    stage: dict[str, Any]
    camera: dict[str, Any]
    properties: list[dict[str, Any]]
    atlases: list[str]
    layers: list[Layer]
    source_layers: list[dict[str, Any]]
    markers: list[Place]
    entities: dict[str, Entity]


def in_full(value: msgspec.Struct) -> dict[str, Any]:
    """With the fields that a scene file leaves out, since a reader cannot know their defaults."""
    return dict(zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True))
