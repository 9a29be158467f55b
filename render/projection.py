"""Where layers fall in a view.

A view draws on a grid of output pixels whose origin is the stage's top left corner. Each layer
has a grid of its own, shifted against that, so that a pan only shifts its cache.
"""

import copy
import math
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from render.geometry import Affine, Box, Rect
from render.scene.lens import PLAIN_LENS, Lens, lens_for
from render.scene.stage import ScaleMode
from render.scene.tree import Layer
from render.view import View

Pair = tuple[float, float]
NO_FRACTION: Pair = (0.0, 0.0)
_GLIDE_STEPS = 64
"""In a pixel."""


class Plane(NamedTuple):
    """Where a layer lies in a view: a matrix, and then a shift by whole pixels."""

    matrix: Affine
    """From the layer's space to its own grid."""
    x: int
    y: int
    """Added to that gives the view's grid."""
    fraction: Pair = NO_FRACTION
    """The rest of the camera's move, from 0 up to a pixel. The finished picture is moved by it."""

    @property
    def to_view(self) -> Affine:
        return self.matrix.shifted(self.x + self.fraction[0], self.y + self.fraction[1])

    def exact(self) -> "Plane":
        """With the fraction in the matrix, for what cannot be moved as a picture."""
        return Plane(self.matrix.shifted(*self.fraction), self.x, self.y)


def fit(mode: ScaleMode, content: Pair, screen: Pair, pixel_ratio: float = 1) -> tuple[Pair, Pair]:
    """The scale, and the size of the logical stage."""
    across, down = screen[0] / content[0], screen[1] / content[1]
    if mode == "exactFit":
        return (across, down), content
    small, large = min(across, down), max(across, down)
    scale = {
        "noScale": pixel_ratio, "showAll": small, "noBorder": large, "fixedWidth": across,
        "fixedHeight": down, "fixedNarrow": small, "fixedWide": large,
    }[mode]  # fmt: skip
    keeps_size = mode in ("showAll", "noBorder")
    return (scale, scale), content if keeps_size else (screen[0] / scale, screen[1] / scale)


class Projection:
    """Maps layers to a view's pixels. Make another when the view, stage or camera changes."""

    def __init__(self, view: View) -> None:
        settings = view.world.settings
        self.stage, self.camera = settings.stage, view.camera or settings.camera
        self._parallax, self._fitted = view.parallax, view.fitted
        self._snaps = self.stage.snaps
        self._snap: Pair = 1.0, 1.0
        """One output pixel, on this grid."""
        width, height = view.size or self.stage.size
        self.scale: Pair
        """Grid pixels for each stage pixel."""
        self.stage_size: Pair
        if view.window is None:
            mode = self.stage.scale_mode if view.fitted else "noScale"
            self.scale, self.stage_size = fit(
                mode, self.stage.size, (width, height), view.pixel_ratio
            )
            left = round((self.stage_size[0] * self.scale[0] - width) / 2)
            top = round((self.stage_size[1] * self.scale[1] - height) / 2)
            self._fraction = 0.0, 0.0
        else:
            self.scale, self.stage_size = (view.window.scale,) * 2, self.stage.size
            x, y = view.window.x * view.window.scale, view.window.y * view.window.scale
            left, top = _nearest(x), _nearest(y)
            self._fraction = (0.0, 0.0) if self._snaps else (_tidy(left - x), _tidy(top - y))
        across, down = self.stage_size if self._fitted else self.stage.size
        self.home: Pair = across / 2, down / 2
        self._deep = view.parallax and bool(self.camera.dolly or self.camera.aperture)
        self.output = Rect(left, top, left + width, top + height)
        """The part of the grid that the output shows."""
        if view.tile is not None:
            x, y, width, height = view.tile
            self.output = Rect(x, y, x + width, y + height).shifted(left, top)
        self._derive()

    def _derive(self) -> None:
        from_stage, frame, letterbox = _framing(self.scale, self._fraction, self.stage_size)
        self.from_stage = from_stage
        """From the stage's plane to the grid."""
        self.frame = frame
        """The camera's frame on the grid."""
        self.letterbox = letterbox
        """The frame in whole pixels. A fitted view shows nothing outside it."""
        self._planes: dict[object, Plane] = {}
        self._without_depth = self._from_world(self.camera.zoom)

    @property
    def optics(self) -> tuple[object, ...]:
        """Equal for two projections in which every plane has the same scale, turn and blur."""
        camera = self.camera
        lens = camera.dolly, camera.aperture, camera.aperture and camera.focus
        return self.scale, camera.zoom, camera.rotation, self._parallax and lens

    def lens(self, layer: Layer) -> Lens:
        """A view without parallax has no depth for the camera to move into."""
        return lens_for(self.camera, layer) if self._deep else PLAIN_LENS

    def _from_world(self, zoom: float) -> Affine:
        """To the grid, with the camera at home."""
        return _at_home(self.from_stage, self.stage_size, self.home, self.camera.rotation, zoom)

    def plane(self, layer: Layer) -> Plane:
        key = layer.space, layer.parallax, layer.offset
        plane = self._planes.get(key)
        if plane is None:
            plane = self._planes[key] = self._place(layer)
        return plane

    def _place(self, layer: Layer) -> Plane:
        matrix, x, y = self.from_stage, 0.0, 0.0
        if layer.space == "world":
            matrix = self._without_depth
            if self._deep:
                matrix = self._from_world(self.camera.zoom * self.lens(layer).scale)
            if (position := self.camera.position) is not None:
                across, down = layer.parallax if self._parallax else (1, 1)
                home, origin = self.home, self.stage.parallax_origin or self.home
                x = (origin[0] - position[0]) * across + (home[0] - origin[0])
                y = (origin[1] - position[1]) * down + (home[1] - origin[1])
        a, b, c, d, tx, ty = matrix
        x, y = a * x + c * y, b * x + d * y
        if not self._fitted:  # no place is special, so the layer's origin is what moves
            x, y, tx, ty = x + tx, y + ty, 0.0, 0.0
        left, top = layer.offset
        left, top = a * left + c * top, b * left + d * top
        if self._snaps:
            across, down = self._snap
            left, top = _nearest((x + left) / across) * across, _nearest((y + top) / down) * down
            x = y = 0.0
        own, whole_x, whole_y = _on_own_grid(a, b, c, d, left + tx, top + ty)
        across, x = divmod(round(x * _GLIDE_STEPS), _GLIDE_STEPS)
        down, y = divmod(round(y * _GLIDE_STEPS), _GLIDE_STEPS)
        return Plane(own, whole_x + across, whole_y + down, (x / _GLIDE_STEPS, y / _GLIDE_STEPS))

    def to_output(self, layer: Layer) -> Affine:
        """From a layer's space to the output's pixels."""
        return self.plane(layer).to_view.shifted(-self.output.x0, -self.output.y0)

    def scaled(self, scale: Pair) -> "Projection":
        """The same view on a finer or coarser grid."""
        if scale == (1, 1):
            return self
        other = copy.copy(self)
        other.stage = replace(self.stage, sampling="linear", mipmaps=True)  # or fine art aliases
        other._snap = self._snap[0] * scale[0], self._snap[1] * scale[1]
        other.scale = self.scale[0] * scale[0], self.scale[1] * scale[1]
        other._fraction = self._fraction[0] * scale[0], self._fraction[1] * scale[1]
        other.output = self.output.scaled(*scale)
        other._derive()
        return other


@lru_cache(maxsize=16)
def _framing(scale: Pair, fraction: Pair, stage_size: Pair) -> tuple[Affine, Box, Rect]:
    from_stage = Affine(scale[0], 0.0, 0.0, scale[1], *fraction)
    frame = from_stage.box(Box(0, 0, *stage_size))
    return from_stage, frame, Rect(*map(_nearest, frame))


@lru_cache(maxsize=64)
def _on_own_grid(*matrix: float) -> tuple[Affine, int, int]:
    """A matrix that moves by less than a pixel, and the whole pixels that it leaves out."""
    a, b, c, d, tx, ty = matrix
    tx, ty = _tidy(tx), _tidy(ty)
    return Affine(a, b, c, d, tx % 1, ty % 1), math.floor(tx), math.floor(ty)


@lru_cache(maxsize=64)
def _at_home(from_stage: Affine, size: Pair, home: Pair, rotation: float, zoom: float) -> Affine:
    turned = Affine.of((size[0] / 2, size[1] / 2), -rotation, (zoom, zoom))
    return from_stage @ turned @ Affine(tx=-home[0], ty=-home[1])


def _nearest(value: float) -> int:
    return math.floor(_tidy(value) + 0.5)


def _tidy(value: float) -> float:
    """Without the noise of floating point, which would make equal planes differ."""
    return round(value * 1024) / 1024
