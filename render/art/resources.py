"""What pipes draw on: the scene's assets, as pictures."""

from collections.abc import Callable, Hashable, Iterator, Set
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np

from render.art.atlas import Atlas
from render.art.drawable import Drawable
from render.art.pictures import AnalyticShape, Bitmap, LivePicture, Picture
from render.canvas import Image
from render.gpu import Device
from render.scene.color import parse_color
from render.scene.fields import Sampling
from render.scene.sources import AssetError, AssetPending, AssetSource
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

    @contextmanager
    def tracking(self) -> Iterator[set[str]]:
        """Gives the paths that are read inside the block."""
        outer, self._used = self._used, set()
        try:
            yield self._used
        finally:
            self._used = outer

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
        region: tuple[int, int, int, int] | None = None,
        sampling: Sampling | None = None,
        color_key: str | None = None,
    ) -> Picture:
        """An image or a part of it. Each part is a picture of its own, so none bleeds."""
        self._used.add(path)
        if path.startswith(VIEW_PREFIX):
            if path not in self._views:
                raise AssetPending(path)
            return self.register(LivePicture(self._views[path], sampling))
        whole = self.source.image(path)
        key = id(whole), region, sampling, color_key
        picture = self._pictures.get(key)
        if picture is None:
            pixels = whole
            if region is not None:
                x, y, width, height = region
                if x >= whole.shape[1] or y >= whole.shape[0]:
                    size = f"{whole.shape[1]}×{whole.shape[0]}"
                    raise AssetError(f"{path}: the region {list(region)} lies outside its {size}")
                pixels = whole[y : y + height, x : x + width]
                if pixels.shape[:2] != (height, width):
                    lacking = (0, height - pixels.shape[0]), (0, width - pixels.shape[1]), (0, 0)
                    if width * height > 4 * whole.size:
                        raise AssetError(f"{path}: the region {list(region)} is far larger than it")
                    pixels = np.pad(pixels, lacking)
            if color_key is not None:
                keyed = np.rint(np.multiply(parse_color(color_key)[:3], 255))
                pixels = pixels * (pixels[..., :3] != keyed).any(axis=2, keepdims=True)
            picture = self._pictures[key] = self.register(Bitmap(pixels, sampling))
            picture.origin = whole
        return picture
