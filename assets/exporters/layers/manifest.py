"""The form of `layers.json`. docs/export.md describes it."""

from collections.abc import Iterable
from typing import Any

from assets.exporters.media import Media
from assets.exporters.records import Pair, Record
from render.scene import Property


class SparseRecord(Record, kw_only=True, omit_defaults=True):
    """A record that omits its defaults, because there may be thousands."""


class MotionRecord(SparseRecord, kw_only=True):
    """Keyframes with linear interpolation. Times are in seconds."""

    duration: float
    loop: str
    tracks: dict[str, list[list[float]]]
    """By field, keys of a time and its numbers. Straight lines join them."""
    start: float = 0


class EntityRecord(SparseRecord, kw_only=True):
    """An entity that the game can move or read. Its transform is relative to its parent."""

    name: str = ""
    layer: str = ""
    parent: str | None = None
    position: Pair | None = None
    rotation: float | None = None
    scale: Pair | None = None
    skew: float | None = None
    alpha: float | None = None
    tint: tuple[float, ...] | None = None
    animation: MotionRecord | None = None
    properties: list[dict[str, Any]] = []
    components: dict[str, Any] = {}


class FrameRecord(SparseRecord, kw_only=True):
    """One atlas frame of a sprite. `until` is the time, in seconds, at which it ends."""

    frame: str
    matrix: tuple[float, ...]
    """From the frame's pixels to the entity's space."""
    until: float | None = None


class SpriteRecord(SparseRecord, kw_only=True):
    """The frames that an entity shows. With `once`, they do not loop."""

    entity: str
    frames: list[FrameRecord]
    once: bool = False


class ImageRecord(Record, kw_only=True):
    """A baked PNG file, and the position of its top left corner in the layer's pixels."""

    image: str
    position: Pair


class LayerRecord(Record, kw_only=True):
    """Baked images or sprites that share a parallax and a blend mode."""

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
    animation: MotionRecord | None = None
    bounds: tuple[float, ...] = (0, 0, 0, 0)
    images: list[ImageRecord] = []
    sprites: list[SpriteRecord] = []


class MarkerRecord(Record, kw_only=True):
    """A marker, with its entity's placement in the layer."""

    id: str
    name: str
    layer: str
    position: Pair
    rotation: float
    scale: Pair
    skew: float
    properties: list[dict[str, Any]]
    kind: str
    type: str
    size: Pair
    anchor: Pair
    points: tuple[Pair, ...]


class Manifest(Record, kw_only=True):
    """The root of `layers.json`."""

    format: str = "multiplane-layers"
    version: int = 1
    stage: dict[str, Any]
    camera: dict[str, Any]
    properties: list[dict[str, Any]]
    atlases: list[str]
    layers: list[LayerRecord]
    source_layers: list[dict[str, Any]]
    markers: list[MarkerRecord]
    entities: dict[str, EntityRecord]
    lights: list[dict[str, Any]] = []
    occluders: list[dict[str, Any]] = []
    tile_maps: list[dict[str, Any]] = []
    pictures: list[str] = []
    """The files that those three name by index."""
    sounds: list[dict[str, Any]] = []
    videos: list[dict[str, Any]] = []
    media: list[Media] = []
    """The files that those two name by index."""
    ambient: dict[str, Any] = {}
    post: dict[str, Any] = {}
    grade: str | None = None


def listed(properties: Iterable[Property]) -> list[dict[str, Any]]:
    return [{"name": each.name, "type": each.type, "value": each.value} for each in properties]
