"""How much of each eye's source is hidden, as tiles of a few textures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from render.canvas import Canvas, Encoder, Image, shader
from render.geometry import Affine, Box, Rect
from render.gpu import Texture
from render.gpu.data import BYTES_PER_TEXEL, Factors, Format
from render.lighting.casters import (
    CASTER,
    CASTER_FLOATS,
    NEVER_ENDS,
    SOFTNESS,
    STRETCH,
    SWEEP,
    WINDING,
)
from render.lighting.lights import Eye

_INSTANCE = np.dtype([*CASTER.descr, ("aEye", "3f4"), ("aTile", "4f4")])
_PAGE_WIDTH, _PAGE_HEIGHT, _SIZE_STEP = 1408, 1408, 128
"""All of a page is cleared, and a square one has little left over in its last row."""
_FEW_PAGES, _KEPT_BYTES = 2, 64 << 20
"""A few pages are always kept. Of more that will be read again, as many as fit in these bytes."""
_ADDING: Factors = ("1", "1", "1", "1")
_SPARING_FACES: Factors = ("1-dstAlpha", "1", "1", "1")


class PlacedEye(NamedTuple):
    """An eye on a grid."""

    eye: Eye
    x: float
    y: float
    radius: float
    """In its plane."""
    box: Box
    """On the grid, from its place and in radii: what it shines on."""


@dataclass(eq=False)
class MaskPage:
    """One texture's worth of tiles."""

    members: list[int] = field(default_factory=list)
    """Indices of the eyes."""
    shifts: list[tuple[int, int]] = field(default_factory=list)
    """From the grid to each one's tile."""
    tiles: list[Rect] = field(default_factory=list)
    width: int = 0
    height: int = 0
    texture: Texture | None = None


class ShadowMasks:
    """For some eyes within an area. A page is drawn on first use, and kept until `release`."""

    def __init__(self, eyes: Sequence[PlacedEye], matrix: Affine, area: Rect) -> None:
        """`matrix` turns and scales the eyes' plane onto the grid."""
        self._eyes, self._matrix = eyes, matrix
        self.pages: list[MaskPage] = []
        self.unshaded: list[int] = []
        """The eyes that have nothing in their way."""
        x = top = 0
        for index, (eye, across, down, radius, (x0, y0, x1, y1)) in enumerate(eyes):
            if eye.casters is None:
                self.unshaded.append(index)
                continue
            box = Box(
                across + x0 * radius - 1,
                down + y0 * radius - 1,
                across + x1 * radius + 1,
                down + y1 * radius + 1,
            )
            if (seen := box.rounded_out().intersect(area)).empty:
                continue
            width, height = seen.size
            if x and x + width > _PAGE_WIDTH:
                x, top = 0, self.pages[-1].height
            if not self.pages or (top and top + height > _PAGE_HEIGHT):
                self.pages.append(MaskPage())
                x = top = 0
            page = self.pages[-1]
            page.members.append(index)
            page.shifts.append((x - seen.x0, top - seen.y0))
            page.tiles.append(Rect(x, top, x + width, top + height))
            x += width
            page.width, page.height = max(page.width, x), max(page.height, top + height)

    def draw_ahead(self, encoder: Encoder) -> None:
        """Draw the pages now, if they are few enough to be kept."""
        if len(self.pages) <= _FEW_PAGES:
            for page in self.pages:
                self.texture(encoder, page, reread=True)

    def texture(self, encoder: Encoder, page: MaskPage, reread: bool) -> Texture:
        """It may be passed to `Encoder.give_back` after its last reader."""
        if page.texture is not None:
            return page.texture
        eyes = [self._eyes[index] for index in page.members]
        casters = [eye.casters for eye, *_ in eyes if eye.casters is not None]
        tiles = [
            (x + across, y + down, radius, *tile)
            for (_, x, y, radius, _), (across, down), tile in zip(
                eyes, page.shifts, page.tiles, strict=True
            )
        ]
        counts = list(map(len, casters))
        records = np.empty((sum(counts), _INSTANCE.itemsize // 4), np.float32)
        np.concatenate(casters, out=records[:, :CASTER_FLOATS])
        records[:, CASTER_FLOATS:] = np.array(tiles, np.float32).repeat(counts, axis=0)
        faces = np.count_nonzero(records[:, WINDING])
        ends = bool(np.count_nonzero(records[:, STRETCH] < NEVER_ENDS))
        hard = not (np.count_nonzero(records[:, SOFTNESS]) or np.count_nonzero(records[:, SWEEP]))
        switches = ["ENDS"] * ends + ["HARD"] * hard
        with_alpha: Format = "rgba32f" if encoder.device.software else "rgba16f"
        limit = encoder.device.max_texture_size
        width, height = (
            min(-(-side // _SIZE_STEP) * _SIZE_STEP, limit) for side in (page.width, page.height)
        )
        format: Format = with_alpha if faces else "r32f"
        held = sum(each.texture.bytes for each in self.pages if each.texture)
        fits = held + width * height * BYTES_PER_TEXEL[format] <= _KEPT_BYTES
        kept = len(self.pages) <= _FEW_PAGES or (reread and fits)
        obtain = encoder.take if kept else encoder.borrow
        texture, whole = obtain((width, height), format), Rect(0, 0, width, height)
        canvas = Canvas(encoder, Image(texture, 0, 0, whole), whole, whole)
        canvas.clear()
        canvas.draw(
            shader("light/shadow.frag", "light/shadow.vert").defining(*switches),
            {"uAxes": self._matrix[:4]},
            _SPARING_FACES if faces else _ADDING,
            np.frombuffer(records, _INSTANCE),
            quads=True,
            corners=6,
            clip_planes=4,
        )
        page.texture = texture if kept else None
        return texture

    def release(self, encoder: Encoder) -> None:
        for page in self.pages:
            if page.texture is not None:
                encoder.pool.idle.append(page.texture)
                page.texture = None
