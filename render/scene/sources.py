"""What the renderer asks of the outside world. It reads no files itself."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from render.scene.media import Footage, Recording
from render.scene.tree import Scene

Rgba8 = NDArray[np.uint8]
"""Pixels indexed [row, column, channel], top row first."""
Triple = tuple[float, float, float]
Triangle = tuple[tuple[float, float], ...]


class MultiplaneError(Exception):
    """Bad input or a missing facility. The message is for the user: the file, place and cause."""


class AssetError(MultiplaneError):
    """A file that a scene names cannot be used."""


class AssetPending(Exception):
    """The file is loading. Its path will come up in `changed_since`."""


class Problem(NamedTuple):
    """Something that could not be drawn as written. With neither id, it is the scene's."""

    message: str
    entity: str | None = None
    layer: str | None = None
    warning: bool = False
    """The picture is still usable, as with a substituted font."""
    line: int | None = None
    """In the user's own shader or script."""


@dataclass(frozen=True)
class SheetFrame:
    """Where one frame of a sprite sheet lies, in pixels."""

    image: str
    """A path for `AssetSource.image`."""
    region: tuple[int, int, int, int]
    """x, y, width and height as they lie in the image, so swapped when rotated."""
    size: tuple[float, float]
    """Untrimmed and upright."""
    offset: tuple[float, float] = (0, 0)
    """Where the trimmed part stands within `size`."""
    rotated: int = 0
    """It lies in the image turned clockwise by so many quarters."""
    pivot: tuple[float, float] | None = None
    duration: float | None = None
    triangles: tuple[Triangle, ...] = ()
    """If it was packed as a polygon: what is its own, measured from the corner of `region`."""
    premultiplied: bool = False
    pixels: Rgba8 | None = field(default=None, compare=False)
    """In place of the image's, where a file holds its frames itself."""


@dataclass(frozen=True)
class Sheet:
    """A sprite sheet's frames and animations, by name."""

    frames: Mapping[str, SheetFrame]
    animations: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Frame names in playing order."""
    plays: Mapping[str, int] = field(default_factory=dict)
    """How often an animation plays, unless it is for ever. "" stands for all frames in turn."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """An SVG document that names no other file, and its size in pixels."""

    svg: bytes
    size: tuple[int, int]
    buffered: tuple[str, ...] = ()
    """The ids of the elements that have a mask or a filter."""
    warning: str = ""
    """What of the file is not drawn."""


class Glyph(NamedTuple):
    """One character of a bitmap font, in pixels."""

    page: int
    region: tuple[int, int, int, int]
    offset: tuple[float, float]
    advance: float
    channel: int | None = None
    """The one that holds its coverage, from 0 for red to 3 for alpha. None: as the page looks."""


@dataclass(frozen=True)
class BitmapFont:
    """A font of ready-made glyph images. Glyphs and kerning are by code point."""

    face: str
    size: float
    line_height: float
    base: float
    pages: Mapping[int, str]
    """Paths for `AssetSource.image`."""
    glyphs: Mapping[int, Glyph]
    kerning: Mapping[tuple[int, int], float]
    outlined: bool = False
    """Coverage up to one half is the outline's, and the rest the letter's."""


@dataclass(frozen=True, eq=False)
class ColorTable:
    """A .cube file. With both parts, the curves come first."""

    curves: NDArray[np.float32] | None
    """[entry, channel]"""
    cube: NDArray[np.float32] | None
    """[blue, green, red, channel]"""
    curves_domain: tuple[Triple, Triple] = ((0, 0, 0), (1, 1, 1))
    cube_domain: tuple[Triple, Triple] = ((0, 0, 0), (1, 1, 1))


class AssetSource(Protocol):
    """Files by their path as a scene writes it.

    Each reader gives the same object until the file changes, and raises `AssetError` or
    `AssetPending` when it has none to give. A source may also have the methods `data_image`,
    `image_frames` and `svg_drawing`, which the renderer calls through the functions below, and
    `model`.
    """

    @property
    def revision(self) -> int:
        """Grows whenever an answer changes."""

    def changed_since(self, revision: int) -> Set[str]: ...

    def image(self, path: str) -> Rgba8:
        """In sRGB, with straight alpha."""

    def sheet(self, path: str) -> Sheet: ...

    def bitmap_font(self, path: str) -> BitmapFont: ...

    def font(self, path: str) -> bytes: ...

    def lut(self, path: str) -> ColorTable: ...

    def text(self, path: str) -> str: ...

    def video(self, path: str) -> Footage: ...

    def sound(self, path: str) -> Recording: ...

    def prefab(self, path: str) -> Scene:
        """With its own paths as they are asked for here. It is never pending."""

    def script(self, path: str, class_name: str) -> type:
        """Imports the file, so call it only when scripts are allowed."""


def data_image(source: AssetSource, path: str) -> Rgba8:
    """The numbers that an image stores, with no colour profile applied: for maps of any kind."""
    return getattr(source, "data_image", source.image)(path)


def own_frames(source: AssetSource, path: str) -> Sheet:
    """The frames that an image file holds itself. A still has none."""
    return source.image_frames(path) if hasattr(source, "image_frames") else Sheet({})


def drawing_of(source: AssetSource, path: str) -> Drawing | None:
    """None for an image that is only pixels."""
    return source.svg_drawing(path) if hasattr(source, "svg_drawing") else None


class MemoryAssets:
    """An `AssetSource` that holds what a program puts in it."""

    def __init__(self, assets: Mapping[str, object] | None = None) -> None:
        self.revision = 0
        self._assets = dict(assets or {})
        self._changed_at: dict[str, int] = {}

    def put(self, path: str, asset: object) -> None:
        self.revision += 1
        self._assets[path] = asset
        self._changed_at[path] = self.revision

    def changed_since(self, revision: int) -> set[str]:
        return {path for path, changed in self._changed_at.items() if changed > revision}

    def _get(self, path: str) -> Any:
        if path not in self._assets:
            raise AssetError(f"{path}: no such asset")
        return self._assets[path]

    image = sheet = bitmap_font = font = lut = text = video = sound = prefab = model = _get

    def script(self, path: str, class_name: str) -> Any:
        return self._get(path)
