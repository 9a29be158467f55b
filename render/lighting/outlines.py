"""The outlines that an entity's occluders have, in its own space."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from render.draw.damage_tracker import DamageTracker
from render.geometry import Affine, Box
from render.lighting.edges import Edges, as_points, cross, is_convex, placed, polygon_edges
from render.lighting.silhouette import UNIT_SQUARE, silhouette
from render.lighting.sweep import Rule
from render.lighting.tile_outlines import TileOutlines
from render.scene.lighting import Occluder


class OccluderOutline(NamedTuple):
    """All of an occluder, or for a tile map one chunk of it."""

    edges: Edges
    box: Box
    rule: Rule
    solid: bool
    """It is closed and shades its own face, so from outside only its near edges matter."""


class Outlines:
    """Finds and keeps the outlines of a world's occluders."""

    def __init__(self, content: DamageTracker) -> None:
        self._content = content
        self._tiles: dict[int, tuple[TileOutlines, dict[tuple[int, bool], OccluderOutline]]] = {}
        self._silhouettes: dict[tuple[int, bool], list[OccluderOutline]] = {}

    def begin(self, rows: list[int]) -> None:
        """These entities are about to be read again."""
        self._silhouettes.clear()
        for row in self._tiles.keys() & rows:
            if self._content.world.component(row, "tileMap") is None:
                del self._tiles[row]

    def occluders(self, row: int) -> Iterator[tuple[int, Occluder]]:
        """Number 0 is the entity's own; the others are for its light alone."""
        world = self._content.world
        if occluder := world.component(row, "occluder"):
            yield 0, occluder
        if light := world.component(row, "light"):
            yield from enumerate(light.occluders, 1)

    def of(self, row: int, occluder: Occluder) -> list[OccluderOutline]:
        if occluder.self_shadow and occluder.height is not None:  # light falls on its top
            occluder = replace(occluder, self_shadow=False)
        if not follows_picture(occluder):
            return _drawn(occluder)
        content, solid = self._content, occluder.self_shadow
        if tile_map := content.world.component(row, "tileMap"):
            tiles, old = self._tiles.get(row) or (TileOutlines(), {})
            # A chunk is not closed by itself, so its far edges always count.
            rule = Rule.WALL if solid else Rule.TILED
            kept = {
                (id(edges), solid): old.get((id(edges), solid)) or _outline(edges, rule)
                for edges in tiles.of(tile_map)
            }
            self._tiles[row] = tiles, kept
            return list(kept.values())
        drawable = content.items.drawable(row)
        if drawable is None:
            return []
        if (id(drawable), solid) not in self._silhouettes:
            edges = silhouette(drawable, content.resources.atlas.pictures)
            found = (
                [_outline(edges, Rule.WALL if solid else Rule.TRACED, solid)] if len(edges) else []
            )
            self._silhouettes[id(drawable), solid] = found
        return self._silhouettes[id(drawable), solid]


def follows_picture(occluder: Occluder) -> bool:
    return occluder.size is None and not occluder.points


@lru_cache(maxsize=4096)
def _drawn(occluder: Occluder) -> list[OccluderOutline]:
    if occluder.points:
        corners = as_points(occluder.points)
    else:
        width, height = occluder.size or (0, 0)
        corners = placed(UNIT_SQUARE, Affine(width, 0, 0, height, -width / 2, -height / 2))[:, 0]
    spokes = corners - corners[0]
    farthest = spokes[np.abs(spokes).argmax()]
    if not farthest:
        return []
    if np.abs(cross(spokes, farthest)).max() <= 1e-9 * abs(farthest) ** 2:
        along = (spokes * farthest.conjugate()).real
        return [_outline(corners[[along.argmin(), along.argmax()]][None], Rule.WALL)]
    edges = (
        polygon_edges(corners) if occluder.points else np.stack([corners, corners[[1, 2, 3, 0]]], 1)
    )
    if occluder.self_shadow:
        return [_outline(edges, Rule.WALL, solid=True)]
    return [
        _outline(edges, Rule.CONVEX if not occluder.points or is_convex(edges) else Rule.CONCAVE)
    ]


def _outline(edges: Edges, rule: Rule, solid: bool = False) -> OccluderOutline:
    x, y = edges.real, edges.imag
    return OccluderOutline(edges, Box(x.min(), y.min(), x.max(), y.max()), rule, solid)
