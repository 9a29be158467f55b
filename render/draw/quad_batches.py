"""Quads as vertex data. A small batch is worked out once, and serves while its levels hold."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from render.art.atlas import Atlas, Ints
from render.art.drawable import Quads
from render.draw.resolving import AtlasQuads, levels_of, resolve
from render.geometry import Affine, Rect

_PLACE = [
    ("aAxes", "4f4"),
    ("aOrigin", "2f4"),
    ("aRegion", "4f4"),
    ("aPage", "f4"),
    ("aRadius", "f4"),
]
_QUAD, _TINTED_QUAD = np.dtype(_PLACE), np.dtype([*_PLACE, ("aColor", "4f4")])
_MAX_KEPT_QUADS, _MAX_KEPT_BATCHES = 128, 512
_ZOOM_AHEAD = 1.25


class QuadLook(NamedTuple):
    """What a batch depends on, besides its quads and their scale."""

    smooth: bool
    mipmaps: bool
    tinted: bool
    untiled: bool
    replacing: bool


@dataclass(slots=True)
class QuadBatch:
    """Instances for quad.vert or point.vert, cut where they need another draw."""

    quads: AtlasQuads
    cuts: list[int]
    """With both ends; empty if there is nothing to draw."""
    states: dict[int, tuple[int, bool, bool]]
    """By region: its texture, whether that is smooth, and whether its clear fringe is spared."""
    forms: bool
    levels: Ints | None
    scales: tuple[float, float]
    """The least and the greatest at which its quads are known to have those levels."""
    near_change: bool = False
    """A scale a little beyond those was found to have other levels."""
    filled_from: object = None
    """The origins and colours that the fields below are of."""
    tinted: bool = field(init=False)
    instances: Any = field(init=False)

    def holds_at(self, scale: float) -> bool:
        return self.levels is None or self.scales[0] <= scale <= self.scales[1]

    def fill(self, quads: Quads, look: QuadLook) -> None:
        """With a new array of instances, since a draw may still hold the last."""
        placement, colors = self.quads.placed(quads)
        self.tinted = look.tinted or bool(colors is not None and colors.size and colors.min() < 1)
        records = np.empty((placement.shape[1], 16 if self.tinted else 12), np.float32)
        records[:, :6], records[:, 6:12] = placement.T, self.quads.uv
        if self.tinted:
            records[:, 12:] = 1 if colors is None else colors
        self.instances = np.frombuffer(records, _TINTED_QUAD if self.tinted else _QUAD)


def batch_of(atlas: Atlas, quads: Quads, matrix: Affine, clip: Rect, look: QuadLook) -> QuadBatch:
    """It is valid until the next call. Quads that only move or change colour keep their batch."""
    placement, pictures, colors, crops = quads[:4]
    a, b, c, d, _, _ = matrix
    scale, key, contents, batch = math.hypot(a, b), None, None, None
    if len(pictures) <= _MAX_KEPT_QUADS and not atlas.rough:
        numbers = placement.tobytes()
        axes = numbers[: len(numbers) * 2 // 3]
        onto_grid = (a == d and b == -c) or (a, b, c, d)  # one scale, or else both axes
        key = look, onto_grid, pictures.tobytes(), axes, crops is None or crops.tobytes()
        contents, batch = (numbers, colors is None or colors.tobytes()), atlas.memo.get(key)
    if batch is None or not batch.holds_at(scale):
        levels = levels_of(atlas, quads, matrix, look.smooth, look.mipmaps)
        if batch is not None and _same(levels, batch.levels):
            _widen(batch, scale, atlas, quads, look)
        else:
            resolved = resolve(atlas, quads, levels, matrix, clip, look.untiled)
            batch = _built(resolved, look, levels, scale)
            if key and resolved.source is None:
                if len(atlas.memo) >= _MAX_KEPT_BATCHES:
                    atlas.memo.clear()
                atlas.memo[key] = batch
    if contents is None or contents != batch.filled_from:
        batch.fill(quads, look)
        batch.filled_from = contents
    return batch


def _widen(batch: QuadBatch, scale: float, atlas: Atlas, quads: Quads, look: QuadLook) -> None:
    """To a scale at which its levels hold, and if it can, to one that a zoom will soon reach.

    Levels only grow with the scale, so those that are the same at two scales are so between.
    """
    least, greatest = batch.scales
    if not batch.near_change:
        ahead = scale * _ZOOM_AHEAD if scale > greatest else scale / _ZOOM_AHEAD
        levels = levels_of(atlas, quads, Affine(ahead, 0, 0, ahead), look.smooth, look.mipmaps)
        batch.near_change = not _same(levels, batch.levels)
        scale = scale if batch.near_change else ahead
    batch.scales = min(least, scale), max(greatest, scale)


def _same(levels: Ints | None, others: Ints | None) -> bool:
    return levels is not None and others is not None and levels.tobytes() == others.tobytes()


def _built(quads: AtlasQuads, look: QuadLook, levels: Ints | None, scale: float) -> QuadBatch:
    forms, states = False, {}
    for region, (texture, sampling, vector, radius) in quads.used.items():
        forms = forms or radius < 0
        smooth = sampling == "linear" if sampling else look.smooth
        states[region] = texture, smooth, look.replacing and (vector or radius < 0)
    cuts = _cuts(quads.regions, states) if states else []
    return QuadBatch(quads, cuts, states, forms, levels, (scale, scale))


def _cuts(regions: Ints, states: Mapping[int, Hashable]) -> list[int]:
    """Both ends, and where the state that each region is drawn in changes."""
    numbers = {state: number for number, state in enumerate(set(states.values()))}
    if len(numbers) == 1:
        return [0, len(regions)]
    table = np.empty(max(states) + 1, np.intp)
    table[list(states)] = [numbers[state] for state in states.values()]
    own = table.take(regions)
    return [0, *((own[1:] != own[:-1]).nonzero()[0] + 1).tolist(), len(regions)]
