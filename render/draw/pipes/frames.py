"""The frames of an image: those of a sheet, of a grid, its own, or the whole of it."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from render.art.cutting import upright_frame
from render.art.pictures import Bitmap, Picture
from render.art.resources import Resources
from render.scene import AssetError, Grid, Rgba8, Sheet, SheetFrame, Sprite, nearest
from render.scene.sources import own_frames
from render.scene.sprites import is_sheet
from render.scene.views import VIEW_PREFIX

MAX_FRAMES = 4096
_MAX_PIXELS = 1 << 26


class SpriteFrame(NamedTuple):
    """One frame of a sprite: its picture, and how that lies in the untrimmed frame."""

    picture: Picture
    """Upright, and maybe trimmed."""
    size: tuple[float, float]
    offset: tuple[float, float] = (0, 0)
    pivot: tuple[float, float] | None = None
    duration: float | None = None

    @property
    def trimmed(self) -> bool:
        return self.size != self.picture.box.size or any(self.offset)

    def whole(self, resources: Resources) -> Picture:
        """With the clear border that trimming took."""
        width, height = (max(round(side), 1) for side in self.size)
        if not self.trimmed or width * height > _MAX_PIXELS:
            return self.picture
        x, y = map(round, self.offset)

        def padded(pixels: Rgba8) -> Rgba8:
            whole = np.zeros((height, width, 4), np.uint8)
            part = pixels[max(-y, 0) : max(height - y, 0), max(-x, 0) : max(width - x, 0)]
            whole[max(y, 0) :, max(x, 0) :][: part.shape[0], : part.shape[1]] = part
            return whole

        return derived(self.picture, ("whole", x, y, width, height), padded, resources)


def derived(
    picture: Picture, how: Hashable, change: Callable[[Rgba8], Rgba8], resources: Resources
) -> Picture:
    """A bitmap made from another's pixels. A view's picture has none, and stays as it is."""
    if not isinstance(picture, Bitmap):
        return picture
    return resources.kept((picture, how), partial(picture.changed, change))


def sheet_of(sprite: Sprite, resources: Resources) -> Sheet | None:
    """The sheet that it names, or the frames of its animated image unless a grid cuts that."""
    path = sprite.image
    if is_sheet(path):
        return resources.read(path).sheet(path)
    if sprite.grid or path.startswith(VIEW_PREFIX):
        return None
    sheet = own_frames(resources.read(path), path)
    return sheet if sheet.frames else None


def frames_of(sprite: Sprite, resources: Resources) -> list[SpriteFrame]:
    """Those that its flipbook plays, or else the one that it shows."""
    path, book = sprite.image, sprite.flipbook
    names: Sequence[str] = book.frames if book else () if sprite.frame is None else (sprite.frame,)
    if sheet := sheet_of(sprite, resources):
        if book and book.animation and not names:
            _require(path, "animation", book.animation, list(sheet.animations))
            names = sheet.animations[book.animation]
        names = names or list(sheet.frames)[: MAX_FRAMES if book else 1]
        for name in names:
            if name not in sheet.frames:
                _require(path, "frame", name, list(sheet.frames))
        return [_of_sheet(sprite, sheet.frames[name], resources) for name in names]
    regions = [sprite.region]
    if sprite.grid:
        regions = _cells(sprite, sprite.grid, names, resources)
    elif names:
        raise AssetError(f'{path}: an image has no frame "{names[0]}"; give the sprite a grid')
    pictures = (resources.picture(path, r, sprite.sampling, sprite.color_key) for r in regions)
    return [SpriteFrame(picture, picture.box.size) for picture in pictures]


def _require(path: str, what: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise AssetError(f'{path}: it has no {what} "{name}"{nearest(name, known)}')


def _of_sheet(sprite: Sprite, frame: SheetFrame, resources: Resources) -> SpriteFrame:
    look = sprite.sampling, sprite.color_key
    if not all(frame.region[2:]):
        picture: Picture = resources.kept("clear", lambda: Bitmap(np.zeros((1, 1, 4), np.uint8)))
    elif frame.pixels is None:
        picture = resources.picture(frame.image, frame.region, *look)
    elif sprite.region and frame.size == frame.region[2:]:
        picture = resources.part(frame.image, frame.pixels, sprite.region, *look)
        return SpriteFrame(picture, picture.box.size, duration=frame.duration)
    else:
        picture = resources.part(frame.image, frame.pixels, frame.region, *look)
    if any(packing := (frame.rotated, frame.triangles, frame.premultiplied)):
        picture = derived(picture, packing, partial(upright_frame, frame), resources)
    size = frame.size if all(frame.size) else picture.box.size
    return SpriteFrame(picture, size, frame.offset, frame.pivot, frame.duration)


def _cells(
    sprite: Sprite, grid: Grid, names: Sequence[str], resources: Resources
) -> list[tuple[int, int, int, int] | None]:
    path = sprite.image
    x, y, *size = sprite.region or (0, 0, *resources.read(path).image(path).shape[1::-1])
    steps = [side + grid.spacing for side in grid.cell]
    columns, rows = (
        max((side - grid.margin + grid.spacing) // step, 1)
        for side, step in zip(size, steps, strict=True)
    )
    count = columns * rows
    for name in names:
        if not (name.isdecimal() and len(name) < 12 and int(name) < count):
            raise AssetError(f'{path}: its grid has the frames 0 to {count - 1}, not "{name}"')
    numbers = [*map(int, names)] or range(min(count, MAX_FRAMES) if sprite.flipbook else 1)
    x, y = x + grid.margin, y + grid.margin
    return [(x + n % columns * steps[0], y + n // columns * steps[1], *grid.cell) for n in numbers]
