"""Finds entities by their visible pixels."""

from collections.abc import Iterator

import numpy as np

from render.art.drawable import Drawable, DrawableStack, Quads, Triangles
from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import InstructionSet, LayerContent
from render.draw.repeating import shifts
from render.geometry import Affine, Box

MIN_ALPHA = 0.05


def pick(
    content: DamageTracker, layer: LayerContent, x: float, y: float, zoom: float
) -> Iterator[int]:
    """The rows that show at a point of the layer, frontmost first."""
    for across, down in reversed(shifts(layer, Box(x, y, x, y)).T.tolist()):
        for row, alpha in _hits(content, layer.content, x - across, y - down, zoom):
            if alpha >= MIN_ALPHA:
                yield row


def _hits(
    content: DamageTracker, within: InstructionSet, x: float, y: float, zoom: float
) -> Iterator[tuple[int, float]]:
    world = content.world
    for slot in within.culler.find(Box(x, y, x, y).grown(1 / zoom))[::-1].tolist():
        row = int(within.rows[slot])
        matrix, group = world.matrix(row), within.groups.get(slot)
        if not matrix.determinant:
            continue
        local = matrix.inverted().point(x, y)
        if group is None:
            drawable = content.items.drawable(row)
            if drawable is not None and world.placement().color[row, 3] > 0:
                yield row, _alpha(content, drawable, *local, zoom * max(matrix.stretch))
            continue
        if group.clip and not (
            group.clip.x0 <= local[0] < group.clip.x1 and group.clip.y0 <= local[1] < group.clip.y1
        ):
            continue
        through = 1.0
        if group.mask is not None:
            mask = max((alpha for _, alpha in _hits(content, group.mask, x, y, zoom)), default=0.0)
            through = 1 - mask if group.inverted_mask else mask
        for inner, alpha in _hits(content, group.content, x, y, zoom):
            yield inner, alpha * through


def _alpha(content: DamageTracker, drawable: Drawable, x: float, y: float, zoom: float) -> float:
    if isinstance(drawable, DrawableStack):
        return max(_alpha(content, member, x, y, zoom) for member in drawable.members)
    alphas = [0.0]
    for part in drawable.parts(Box(x, y, x, y).grown(1 / zoom)) if drawable.pickable else ():
        if isinstance(part, Quads):
            alphas += _on_quads(content, part, x, y, zoom)
        elif isinstance(part, Triangles):
            alphas += _on_triangles(part, x, y)
    return max(alphas)


def _unit_coordinates(placement: np.ndarray, x: float, y: float) -> np.ndarray:
    a, b, c, d, left, top = placement
    with np.errstate(divide="ignore", invalid="ignore"):
        scaled = np.array([d * (x - left) - c * (y - top), a * (y - top) - b * (x - left)])
        return np.asarray(scaled / (a * d - b * c))


def _on_quads(
    content: DamageTracker, quads: Quads, x: float, y: float, zoom: float
) -> Iterator[float]:
    unit = _unit_coordinates(quads.placement, x, y)
    for index in np.flatnonzero(((unit >= 0) & (unit < 1)).all(axis=0)).tolist():
        u, v = unit[:, index].tolist()
        if quads.crops is not None:
            u, v = Affine.onto(Box(*quads.crops[:, index].tolist())).point(u, v)
        picture = content.resources.atlas.pictures[int(quads.pictures[index])]
        opacity = 1.0 if quads.colors is None else float(quads.colors[index, 3])
        yield picture.alpha_at(u, v, (zoom, zoom)) * opacity


def _on_triangles(part: Triangles, x: float, y: float) -> Iterator[float]:
    first = part.positions[::3]
    placement = np.hstack([part.positions[1::3] - first, part.positions[2::3] - first, first]).T
    unit = _unit_coordinates(placement, x, y)
    with np.errstate(invalid="ignore"):
        weights = np.vstack([1 - unit.sum(axis=0), unit])
    for index in np.flatnonzero((weights >= 0).all(axis=0)).tolist():
        corners, weight = slice(3 * index, 3 * index + 3), weights[:, index]
        u, v = np.clip(weight @ part.uvs[corners], 0, 1).tolist()
        yield part.picture.alpha_at(u, v) * float(weight @ part.colors[corners, 3])
