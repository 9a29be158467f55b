"""The images that shape lights."""

from collections.abc import Set

import numpy as np

from render.art.resources import Resources
from render.art.twins import optional_bitmap
from render.geometry import Rect
from render.gpu import Texture

LARGEST = 1024


class LightImages:
    """A texture for each path: premultiplied, so that what is clear gives no light."""

    def __init__(self, resources: Resources) -> None:
        self._resources, self._seen = resources, resources.revision
        self._textures: dict[str, Texture | None] = {}

    def texture(self, path: str) -> Texture | None:
        """None while it loads, or if it cannot be read."""
        if path not in self._textures:
            self._textures[path] = self._load(path)
        return self._textures[path]

    def reload(self) -> Set[str]:
        """Forgets the images whose files changed, and returns their paths."""
        seen, self._seen = self._seen, self._resources.revision
        if seen == self._seen or not self._textures:
            return frozenset()
        stale = self._textures.keys() & self._resources.changed_since(seen)
        for path in stale:
            del self._textures[path]
        return stale

    def _load(self, path: str) -> Texture | None:
        picture = optional_bitmap(self._resources, path, as_data=False)[0]
        if picture is None:
            return None
        width, height = (min(side, LARGEST) for side in picture.size)
        scale = width / picture.size[0], height / picture.size[1]
        return Texture.of(np.ascontiguousarray(picture.pixels(scale, Rect(0, 0, width, height))))
