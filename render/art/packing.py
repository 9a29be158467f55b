"""Places rasters on the pages of a texture array."""

import numpy as np

from render.gpu import Texture
from render.scene.sources import Rgba8

PAGE = 1024
MAX_PAGES = 64


class AtlasPages:
    """Shelves of rasters of about one height."""

    def __init__(self) -> None:
        self.texture = Texture(PAGE, PAGE, kind="array")
        self._shelves: dict[int, tuple[int, int, int]] = {}
        """By height: the page, x and y of the next free place."""
        self._page = self._top = 0

    def add(self, pixels: Rgba8) -> tuple[int, int, int] | None:
        """Its page, x and y; None when the array is full."""
        height, width = pixels.shape[:2]
        step = max(4, 1 << max(0, height.bit_length() - 3))
        shelf = -(-height // step) * step
        page, x, y = self._shelves.get(shelf, (0, PAGE, 0))
        if x + width > PAGE:
            if self._top + shelf > PAGE:
                if self._page + 1 == MAX_PAGES:
                    return None
                self._page, self._top = self._page + 1, 0
            page, x, y = self._page, 0, self._top
            self._top += shelf
        self._shelves[shelf] = page, x + width, y
        if page >= self.texture.layers:
            self.texture.layers *= 2
        self.texture.write(np.ascontiguousarray(pixels), x, y, page)
        return page, x, y
