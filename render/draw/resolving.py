"""From quads that name pictures to quads that name places in the atlas."""

import math
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from render.art.atlas import TILED, Atlas, Ints, RegionFacts
from render.art.drawable import Floats, Quads
from render.art.levels import FULL_LEVEL
from render.ecs.placement import multiplied
from render.geometry import Affine, Box, Rect

_RUN_CHUNK = 256
_THINNEST, _MAX_TILES, _MAX_TILED_PIXELS = 1e-3, 1024, 1 << 28
"""Only a picture sheared almost flat has more in view than both of those."""
_LARGEST_RADIUS = 0.58
"""Past this, filling the point costs more than a quad's second triangle does."""
_ROUNDEST = 2.05
"""The squares of a quad's sides add up to twice its area when it is a square, and else to more."""


class AtlasQuads(NamedTuple):
    """The atlas region that each quad shows. Only tiles depend on where the quads lie."""

    source: Ints | None
    """For each, the given quad that it is a part of. None unless some are tiles."""
    inner: Floats | None
    """[coefficient, quad]: where each lies in that quad's unit square. None if it fills that."""
    regions: Ints
    uv: Floats
    """[quad, number], as in `Atlas`."""
    used: dict[int, RegionFacts]
    """The different regions."""

    def placed(self, quads: Quads) -> tuple[Floats, Floats | None]:
        """Their placements and colours, from those of the given quads."""
        placement, colors = quads.placement, quads.colors
        if self.source is not None:
            placement = placement[:, self.source]
            colors = None if colors is None else colors[self.source]
        return placement if self.inner is None else multiplied(placement, self.inner), colors


def levels_of(
    atlas: Atlas, quads: Quads, matrix: Affine, smooth_stage: bool, mipmaps: bool
) -> Ints | None:
    """The scale at which each quad's picture is rasterised. None if all are at full size."""
    if not (mipmaps or atlas.has_vectors(quads.pictures)):
        return None
    return atlas.levels(quads.pictures, _sides(quads, matrix), smooth_stage, mipmaps)


def resolve(
    atlas: Atlas, quads: Quads, levels: Ints | None, matrix: Affine, clip: Rect, untiled: bool
) -> AtlasQuads:
    (regions, different), crops = atlas.regions(quads.pictures, levels), quads.crops
    source = inner = None
    if TILED in different:
        source, regions = _tiles(atlas, clip, quads, regions, levels, matrix, untiled)
        different, crops = set(regions.tolist()), None if crops is None else crops[:, source]
    used = {region: atlas.facts[region] for region in different}
    uv = atlas.uv.take(regions, axis=0)
    vectors = [region for region, facts in used.items() if facts.vector]
    if used and (vectors or source is not None or crops is not None):
        vector = np.isin(regions, vectors) if vectors and crops is not None else None
        inner = _fitted(atlas.unit.take(regions, axis=1), crops, vector, uv[:, :4])
    return AtlasQuads(source, inner, regions, uv, used)


def fit_in_points(quads: AtlasQuads, placement: Floats, matrix: Affine, largest: float) -> bool:
    """Whether an upright square around each quad's `radius` is cheaper to draw than the quad."""
    if quads.inner is not None or any(f.radius > _LARGEST_RADIUS for f in quads.used.values()):
        return False
    across, down = matrix.stretch
    conformal = math.isclose(across, down) and math.isclose(abs(matrix.determinant), across * down)
    if not conformal:
        return False
    a, b, c, d = placement[:4]
    squares = a * a + b * b + c * c + d * d
    small = squares.max() * across**2 <= largest**2
    return bool(small and (squares <= _ROUNDEST * np.abs(a * d - b * c)).all())


def apart(boxes: Floats) -> list[int]:
    """Where to cut a sequence of [edge, box] so that no two boxes in one stretch share a pixel."""
    boxes = np.ceil(np.round(boxes, 3) - 0.5)
    cuts, count = [0], boxes.shape[1]
    for first in range(0, count, _RUN_CHUNK):
        x0, y0, x1, y1 = boxes[:, first : first + _RUN_CHUNK]
        overlap = np.tril(
            (x0[:, None] < x1) & (x1[:, None] > x0) & (y0[:, None] < y1) & (y1[:, None] > y0), -1
        )
        latest = (overlap * np.arange(1, len(x0) + 1)).max(axis=1) + first
        for index, after in enumerate(latest.tolist(), first):
            if after > max(cuts[-1], first):
                cuts.append(index)
        cuts.append(first + len(x0))
    return cuts


def _tiles(
    atlas: Atlas,
    clip: Rect,
    quads: Quads,
    regions: Ints,
    levels: Ints | None,
    matrix: Affine,
    whole: bool,
) -> tuple[Ints, Ints]:
    """With each tiled quad replaced by its tiles in view: the quad and region of each."""
    counts = np.ones(len(regions), np.intp)
    found: list[int] = []
    for index in np.flatnonzero(regions == TILED).tolist():
        picture, level = (
            int(quads.pictures[index]),
            FULL_LEVEL if levels is None else int(levels[index]),
        )
        on_grid = matrix @ Affine(*quads.placement[:, index].tolist())
        if whole:
            tiles = [atlas.untiled_region(picture, level)]
        elif abs(on_grid.determinant) > _THINNEST * max(on_grid.stretch):
            part = on_grid.inverted().box(clip.grown(1))
            if quads.crops is not None:
                crop = Box(*quads.crops[:, index].tolist())
                part = Affine.onto(crop).box(part).intersect(crop)
            most = max(_MAX_TILES, _MAX_TILED_PIXELS // atlas.pictures[picture].tile_side ** 2)
            tiles = list(islice(atlas.tiles(picture, level, part), most))
        else:
            tiles = []
        counts[index] = len(tiles)
        found += tiles
    of = np.repeat(np.arange(len(regions)), counts)
    regions = regions[of]
    regions[regions == TILED] = found
    return of, regions


def _sides(quads: Quads, matrix: Affine) -> Floats:
    """[side, quad]: how long each whole picture's sides are on the grid."""
    (a, b, c, d, _, _), x, y = matrix, quads.placement[0:4:2], quads.placement[1:4:2]
    if a == d and b == -c:
        sides = np.hypot(x, y, dtype=float) * math.hypot(a, b)
    else:
        x, y = x.astype(float), y.astype(float)
        sides = np.hypot(a * x + c * y, b * x + d * y)
    if quads.crops is not None:
        sides /= np.maximum(quads.crops[2:] - quads.crops[:2], 1e-9)
    return sides


def _fitted(unit: Floats, crops: Floats | None, vector: Any, uv: Floats) -> Floats:
    """What cuts or grows each quad to what its region covers. `uv` is cut to the crops."""
    if crops is not None:
        limits = crops
        if vector is not None:
            limits = np.where(vector & (crops[2:] >= 1).all(axis=0), unit, crops)
        shown = np.concatenate([np.maximum(unit[:2], limits[:2]), np.minimum(unit[2:], limits[2:])])
        within = (shown.reshape(2, 2, -1) - unit[:2]) / (unit[2:] - unit[:2])
        uv[:] = (uv[:, :2].T + within * (uv[:, 2:] - uv[:, :2]).T).reshape(4, -1).T
        size = np.maximum(crops[2:] - crops[:2], 1e-9)
        unit = ((shown.reshape(2, 2, -1) - crops[:2]) / size).reshape(4, -1)
    inner = np.zeros((6, unit.shape[1]))
    inner[0:4:3], inner[4:] = unit[2:] - unit[:2], unit[:2]
    return inner
