"""Quads as vertex data. A small batch is worked out once, and serves while its levels hold."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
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
    instances: Any
    cuts: list[int]
    """With both ends; empty if there is nothing to draw."""
    states: dict[int, tuple[int, bool, bool]]
    """By region: its texture, whether that is smooth, and whether its clear fringe is spared."""
    tinted: bool
    forms: bool
    levels: Ints | None
    scales: tuple[float, float]
    """The least and the greatest at which its quads are known to have those levels."""


def batch_of(atlas: Atlas, quads: Quads, matrix: Affine, clip: Rect, look: QuadLook) -> QuadBatch:
    placement, pictures, colors, crops = quads[:4]
    a, b, c, d, _, _ = matrix
    scale, key = math.hypot(a, b), None
    if len(pictures) <= _MAX_KEPT_QUADS and not atlas.rough:
        key = (
            look,
            (a == d and b == -c) or (a, b, c, d),  # one scale, or else both axes
            pictures.tobytes(),
            placement.tobytes(),
            colors is None or colors.tobytes(),
            crops is None or crops.tobytes(),
        )
        kept: QuadBatch | None = atlas.memo.get(key)
        if kept and _serves(kept, scale, atlas, quads, look):
            return kept
    levels = levels_of(atlas, quads, matrix, look.smooth, look.mipmaps)
    batch = _built(resolve(atlas, quads, levels, matrix, clip, look.untiled), look, levels, scale)
    if key and not batch.quads.tiled:
        if len(atlas.memo) >= _MAX_KEPT_BATCHES:
            atlas.memo.clear()
        batch.quads = batch.quads._replace(placement=batch.quads.placement.copy())
        atlas.memo[key] = batch
    return batch


def _serves(batch: QuadBatch, scale: float, atlas: Atlas, quads: Quads, look: QuadLook) -> bool:
    """Levels only grow with the scale, so those that are the same at two scales are so between."""
    least, greatest = batch.scales
    if batch.levels is None or least <= scale <= greatest:
        return True
    for tried in (scale * _ZOOM_AHEAD if scale > greatest else scale / _ZOOM_AHEAD, scale):
        levels = levels_of(atlas, quads, Affine(tried, 0, 0, tried), look.smooth, look.mipmaps)
        if levels is not None and levels.tobytes() == batch.levels.tobytes():
            batch.scales = min(least, tried), max(greatest, tried)
            return True
    return False


def _built(quads: AtlasQuads, look: QuadLook, levels: Ints | None, scale: float) -> QuadBatch:
    colors, forms, states = quads.colors, False, {}
    tinted = look.tinted or bool(colors is not None and colors.size and colors.min() < 1)
    for region, (texture, sampling, vector, radius) in quads.used.items():
        forms = forms or radius < 0
        smooth = sampling == "linear" if sampling else look.smooth
        states[region] = texture, smooth, look.replacing and (vector or radius < 0)
    instances, cuts = _instances(quads, tinted), _cuts(quads.regions, states) if states else []
    return QuadBatch(quads, instances, cuts, states, tinted, forms, levels, (scale, scale))


def _cuts(regions: Ints, states: Mapping[int, Hashable]) -> list[int]:
    """Both ends, and where the state that each region is drawn in changes."""
    numbers = {state: number for number, state in enumerate(set(states.values()))}
    if len(numbers) == 1:
        return [0, len(regions)]
    table = np.empty(max(states) + 1, np.intp)
    table[list(states)] = [numbers[state] for state in states.values()]
    own = table.take(regions)
    return [0, *((own[1:] != own[:-1]).nonzero()[0] + 1).tolist(), len(regions)]


def _instances(quads: AtlasQuads, tinted: bool) -> Any:
    records = np.empty((len(quads.regions), 16 if tinted else 12), np.float32)
    records[:, :6], records[:, 6:12] = quads.placement.T, quads.uv
    if tinted:
        records[:, 12:] = 1 if quads.colors is None else quads.colors
    return np.frombuffer(records, _TINTED_QUAD if tinted else _QUAD)
