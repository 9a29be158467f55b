"""Changes the colours of approximate layers until, together, they show a given picture."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

from assets.layered.blending import Floats
from assets.layered.compositing import as_bytes, as_floats, bands, flattened, strength
from assets.layered.model import Cel, Node, walk, within
from render.geometry import Rect
from render.scene import Rgba8

_ROUNDS = 4
_CLOSE = 2.5 / 255
_SAMPLED_ROWS = 96
_GRID = 17
"""Steps along each side of a learnt look-up table."""
_Seen = tuple[Node, Rect, Floats]


def recolor(layers: list[Node], target: Cel, area: Rect) -> None:
    """Replaces the cels of the visible, approximate layers."""
    for node in walk(layers, visible_only=True):
        if node.approximate:
            node.cels = [cel._replace(pixels=cel.pixels.copy()) for cel in node.cels]
    if any(node.adjusted_by for node in walk(layers)):
        _learn_adjustments(layers, target, area)
    for band in bands(area):
        for _ in range(_ROUNDS):
            if not _step_closer(layers, target.part(band), band):
                break


def seen_through(nodes: list[Node], rect: Rect) -> Floats:
    """How much of what lies below these nodes shows, indexed [row, column]."""
    through = np.ones(rect.size[::-1], np.float32)
    for _ in _visibility(nodes, rect, np.ones_like(through), through):
        pass
    return through


def _visibility(nodes: list[Node], area: Rect, share: Floats, through: Floats) -> Iterator[_Seen]:
    """Front to back, how much each normal layer counts in the picture. It dims `through`."""
    for node in reversed(nodes):
        if not node.visible or (rect := node.rect.intersect(area)).empty:
            continue
        at = within(rect, area)
        own = share[at] * strength(node, rect)
        if node.is_group and node.blend == "alpha":
            yield from _visibility(node.children, rect, own, through[at])
        elif not node.is_group:
            pixels = node.cels[0].part(rect)
            own *= as_floats(pixels[..., 3])
            if node.blend == "alpha":
                yield node, rect, own * through[at]
                through[at] *= 1 - own
            elif node.blend in ("multiply", "multiplyOver"):
                through[at] *= 1 - own * (1 - as_floats(pixels[..., :3].max(axis=2)))
            elif node.blend == "screen":
                through[at] *= 1 - own * as_floats(pixels[..., :3].min(axis=2))


def _approximate(layers: list[Node], rect: Rect) -> list[_Seen]:
    share = np.ones(rect.size[::-1], np.float32)
    return [seen for seen in _visibility(layers, rect, share, share.copy()) if seen[0].approximate]


def _color_error(ours: Rgba8, theirs: Rgba8) -> Floats:
    alpha = as_floats(np.minimum(ours[..., 3:], theirs[..., 3:]))
    return (as_floats(theirs[..., :3]) - as_floats(ours[..., :3])) * alpha


def _step_closer(layers: list[Node], wanted: Rgba8, band: Rect) -> bool:
    """Each layer takes on the error as far as it is seen, so hidden paint gets no ghost."""
    ours = flattened(layers, band).pixels
    error = _color_error(ours, wanted)
    too_dense = ours[..., 3] > wanted[..., 3].astype(np.int16) + 2
    if np.abs(error).max() <= _CLOSE and not too_dense.any():
        return False
    seen, total = _approximate(layers, band), np.full(band.size[::-1], 1e-3, np.float32)
    for _, rect, weight in seen:
        total[within(rect, band)] += weight**2
    wrong = np.abs(error).max(axis=2) > _CLOSE
    for node, rect, weight in seen:
        pixels, at = node.cels[0].part(rect), within(rect, band)
        where = np.nonzero(wrong[at] & (weight > 0))
        change = np.asarray(error[at][where] * (weight[where] / total[at][where])[:, None])
        pixels[..., :3][where] = as_bytes(as_floats(pixels[..., :3][where]) + change)
        where = np.nonzero(too_dense[at])
        kept = wanted[at][..., 3][where] / ours[at][..., 3][where]
        pixels[..., 3][where] = np.rint(pixels[..., 3][where] * kept)
    return True


def _adjustment_strength(node: Node, rect: Rect) -> Floats:
    return np.asarray(np.max([strength(each, rect) for each in node.adjusted_by], axis=0))


def _learn_adjustments(layers: list[Node], target: Cel, area: Rect) -> None:
    """What became of a layer's colours where it is seen is done to all of it.

    Parallax will uncover the rest, and that must match.
    """
    samples: dict[Node, list[Floats]] = {}
    for y in np.unique(np.linspace(area.y0, area.y1 - 1, _SAMPLED_ROWS).astype(int)).tolist():
        row = Rect(area.x0, y, area.x1, y + 1)
        error = _color_error(flattened(layers, row).pixels, target.part(row))
        adjusted, total = [], np.full(row.size[::-1], 1e-6, np.float32)
        for node, rect, weight in _approximate(layers, row):
            if node.adjusted_by:
                adjusted.append((node, rect, weight * _adjustment_strength(node, rect)))
                total[within(rect, row)] += adjusted[-1][2]
        for node, rect, weight in adjusted:
            at = within(rect, row)
            colors, change = node.cels[0].part(rect)[..., :3], error[at] / total[at][..., None]
            trust = (weight * (weight / total[at]) ** 4)[..., None]
            found = np.concatenate([as_floats(colors), change * trust, trust], axis=2)
            samples.setdefault(node, []).append(found[weight > 0.05])
    for node, found_in_rows in samples.items():
        if len(found := np.concatenate(found_in_rows)):
            _apply_table(node, _table_of_changes(found[:, :3], found[:, 3:]))


def _table_of_changes(colors: Floats, weighted: Floats) -> Floats:
    """[blue, green, red, channel]. A colour that was never seen changes as the nearest do."""
    sums = np.zeros((_GRID, _GRID, _GRID, 4), np.float32)
    np.add.at(sums, tuple(np.rint(colors[:, ::-1].T * (_GRID - 1)).astype(int)), weighted)
    steps = np.arange(_GRID)
    nearness = 0.03 ** np.abs(steps[:, None] - steps)  # float64, since it falls to 1e-73
    spread = np.einsum("ai,bj,ck,ijkn->abcn", nearness, nearness, nearness, sums, optimize=True)
    return np.asarray(spread[..., :3] / np.maximum(spread[..., 3:], 1e-300), np.float32)


def _apply_table(node: Node, changes: Floats) -> None:
    unchanged = np.moveaxis(np.indices(changes.shape[:3])[::-1], 0, -1) / (_GRID - 1)
    table = ImageFilter.Color3DLUT(_GRID, np.clip(unchanged + changes, -1, 2).astype(np.float32))
    cel = node.cels[0]
    for band in bands(cel.rect):
        before = Image.fromarray(cel.part(band))
        share = Image.fromarray(as_bytes(_adjustment_strength(node, band)))
        cel.part(band)[:] = np.asarray(Image.composite(before.filter(table), before, share))
