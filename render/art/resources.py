"""What pipes draw on: the scene's assets, as pictures."""

from collections.abc import Callable, Hashable, Set
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from render.art.atlas import Atlas
from render.art.drawable import Drawable
from render.art.pictures import AnalyticShape, Bitmap, LivePicture, Picture, Region, resized
from render.canvas import Image
from render.gpu import Device
from render.scene.color import parse_color
from render.scene.fields import Sampling
from render.scene.sources import (
    AssetError,
    AssetPending,
    AssetSource,
    Drawing,
    Rgba8,
    data_image,
    drawing_of,
)
from render.scene.views import VIEW_PREFIX

P = TypeVar("P", bound=Picture)
Pipe = Callable[[Any, "Resources"], Drawable | None]
"""Makes the drawable of a component. It may raise `AssetError` and `AssetPending`."""


class Resources:
    """Gives pipes their pictures, and notes which files each one read, for reloading."""

    def __init__(self, source: AssetSource, device: Device) -> None:
        self.device = device
        self.atlas = Atlas(device.max_texture_size)
        self.source = source
        """Reading it directly leaves no trace; pipes use `read`."""
        self._pictures: WeakValueDictionary[Hashable, Picture] = WeakValueDictionary()
        self._views: dict[str, Image] = {}
        self._view_changed_at: dict[str, int] = {}
        self._view_revision = 0
        self._used: set[str] = set()
        self.white = self.register(Bitmap(np.full((1, 1, 4), 255, np.uint8)))
        self.forms = {
            "rect": self.register(AnalyticShape(False)),
            "ellipse": self.register(AnalyticShape(True)),
        }

    @property
    def revision(self) -> tuple[int, int]:
        return self.source.revision, self._view_revision

    def changed_since(self, revision: tuple[int, int]) -> Set[str]:
        views = {path for path, at in self._view_changed_at.items() if at > revision[1]}
        return views.union(self.source.changed_since(revision[0]))

    def show_view(self, name: str, image: Image | None) -> None:
        """What sprites with the image `view:NAME` show from now on."""
        path = VIEW_PREFIX + name
        if image is None:
            self._views.pop(path, None)
        else:
            self._views[path] = image
        self._view_revision += 1
        self._view_changed_at[path] = self._view_revision

    def tracking(self) -> "_Tracking":
        """Gives the paths that are read inside a `with` block."""
        return _Tracking(self)

    def read(self, path: str) -> AssetSource:
        """The source, as in `read(path).sheet(path)`, noting that the drawable needs this file."""
        self._used.add(path)
        return self.source

    def register(self, picture: P) -> P:
        self.atlas.register(picture)
        return picture

    def kept(self, key: Hashable, make: Callable[[], P]) -> P:
        """One registered picture for equal keys, for as long as someone uses it."""
        picture: Any = self._pictures.get(key)
        if picture is None:
            picture = self._pictures[key] = self.register(make())
        return picture  # type: ignore[no-any-return]

    def picture(
        self,
        path: str,
        region: Region | None = None,
        sampling: Sampling | None = None,
        color_key: str | None = None,
        as_data: bool = False,
    ) -> Picture:
        """An image or a part of it. Each part is a picture of its own, so none bleeds.

        With `as_data` it has the numbers that the file stores, whatever its colour profile.
        """
        self._used.add(path)
        if path.startswith(VIEW_PREFIX):
            if path not in self._views:
                raise AssetPending(path)
            return self.register(LivePicture(self._views[path], sampling))
        if color_key is None and not as_data and (drawing := drawing_of(self.source, path)):
            return self.kept((drawing, region), lambda: _svg_picture(path, drawing, region))
        whole = data_image(self.source, path) if as_data else self.source.image(path)
        # A key from a map editor is the stored colour, and one picked here the colour shown.
        stored = data_image(self.source, path) if color_key else whole
        return self.part(path, whole, region, sampling, color_key, stored)

    def part(
        self,
        path: str,
        whole: Rgba8,
        region: Region | None,
        sampling: Sampling | None,
        color_key: str | None,
        stored: Rgba8 | None = None,
    ) -> Picture:
        """The same, of pixels that came from the file `path`."""
        forms = (whole,) if stored is None or stored is whole else (whole, stored)

        def make() -> Bitmap:
            parts = [_cropped(path, form, region) for form in forms]
            pixels = parts[0]
            if color_key is not None:
                keyed = np.rint(np.multiply(parse_color(color_key)[:3], 255))
                for part in parts:
                    if part.shape == pixels.shape:  # the two reload one after the other
                        pixels = pixels * (part[..., :3] != keyed).any(axis=2, keepdims=True)
            picture = Bitmap(pixels, sampling)
            picture.origins = forms
            if region is not None:
                size = whole.shape[1], whole.shape[0]
                picture.recut = lambda other: _cropped(path, resized(other, size), region)
            return picture

        return self.kept((*map(id, forms), region, sampling, color_key), make)


class _Tracking:
    """It runs for each drawable, and a generator would take three times as long."""

    def __init__(self, resources: Resources) -> None:
        self._resources, self._outer = resources, resources._used

    def __enter__(self) -> set[str]:
        self._resources._used = set()
        return self._resources._used

    def __exit__(self, *_: object) -> None:
        self._resources._used = self._outer


def _cropped(path: str, whole: Rgba8, region: Region | None) -> Rgba8:
    if region is None:
        return whole
    x, y, width, height = region
    _check_region(path, region, whole.shape[1], whole.shape[0])
    pixels = whole[y : y + height, x : x + width]
    lacking = (0, height - pixels.shape[0]), (0, width - pixels.shape[1]), (0, 0)
    return pixels if pixels.shape[:2] == (height, width) else np.pad(pixels, lacking)


def _check_region(path: str, region: Region, width: int, height: int) -> None:
    if region[0] >= width or region[1] >= height:
        raise AssetError(f"{path}: the region {list(region)} lies outside its {width}×{height}")
    if region[2] * region[3] > 16 * width * height:
        raise AssetError(f"{path}: the region {list(region)} is far larger than it")


def _svg_picture(path: str, drawing: Drawing, region: Region | None) -> Picture:
    from render.art.svg import SvgPicture  # it imports Qt, which other scenes need not wait for

    if region is not None:
        _check_region(path, region, *drawing.size)
    try:
        return SvgPicture(drawing, region)
    except AssetError as error:
        raise AssetError(f"{path}: {error}") from None
