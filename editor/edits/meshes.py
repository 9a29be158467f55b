"""Adding and deleting the vertices of a mesh, while its picture stays in place."""

from collections import Counter

import numpy as np
from msgspec.structs import replace

from editor.commands.checks import EditError
from render.scene import Mesh, format_color, parse_color

Point = tuple[float, float]
Triangle = tuple[int, ...]
VERTEX_LISTS = "vertices", "uvs", "colors"
"""The fields of a mesh that hold an item for each vertex, unless they are empty."""
_NEAR_SIDE = 0.06
"""A new vertex whose opposite corner has less weight than this goes onto the side."""
_FLAT = 1e-9


def with_vertex(mesh: Mesh, point: Point) -> Mesh:
    """The new one is the last. It splits what lies under it, or else joins the nearest rim."""
    triangles, new = _triangles(mesh), len(mesh.vertices)
    solid = [each for each in triangles if abs(_area(*_corners(mesh, each))) > _FLAT]
    if not solid:
        raise EditError("the mesh has no triangle to add a vertex to")
    holder = max(solid, key=lambda each: _weights(mesh, each, point).min())
    weights = _weights(mesh, holder, point)
    if weights.min() > -_NEAR_SIDE:
        weights[weights < _NEAR_SIDE] = 0
        weights /= weights.sum()
        point = _tidy(weights @ _corners(mesh, holder))
        held = {corner for corner, weight in zip(holder, weights, strict=True) if weight}
        if len(held) == 1:
            raise EditError("there is a vertex here already")
        triangles = [
            tuple(new if corner == cut else corner for corner in each)
            for each in triangles
            for cut in (sorted(held) if held <= set(each) else [None])
        ]
    else:
        uses = Counter(frozenset(side) for each in solid for side in _sides(each))
        rim = [(s, each) for each in solid for s in _sides(each) if uses[frozenset(s)] == 1]
        (a, b), holder = min(rim, key=lambda each: _distance(point, *_corners(mesh, each[0])))
        weights = _weights(mesh, holder, point)
        triangles.append((b, a, new))
    uvs, colors = mesh.uvs, mesh.colors
    if uvs:
        uvs += (_tidy((weights @ [uvs[corner] for corner in holder]).clip(0, 1)),)
    if colors:
        mixed = (weights @ [parse_color(colors[corner]) for corner in holder]).clip(0, 1)
        colors += (format_color(mixed.tolist()),)
    indices = tuple(corner for each in triangles for corner in each)
    return replace(mesh, vertices=(*mesh.vertices, point), indices=indices, uvs=uvs, colors=colors)


def without_vertex(mesh: Mesh, index: int) -> tuple[Mesh, list[int]]:
    """Its neighbours close the hole. Any that are left in no triangle go too.

    Also returns the former index of each vertex that stays.
    """
    triangles = _triangles(mesh)
    fan = [each for each in triangles if index in each]
    triangles = [each for each in triangles if index not in each] + _filling(mesh, fan, index)
    if not triangles:
        raise EditError("a mesh needs one triangle")
    kept = sorted({corner for each in triangles for corner in each})
    renumbered = {old: new for new, old in enumerate(kept)}
    lists = {
        name: tuple(values[old] for old in kept)
        for name in VERTEX_LISTS
        if (values := getattr(mesh, name))
    }
    indices = tuple(renumbered[corner] for each in triangles for corner in each)
    return replace(mesh, indices=indices, **lists), kept


def _filling(mesh: Mesh, fan: list[Triangle], middle: int) -> list[Triangle]:
    """Ears are cut off the fan's outer sides, which are an open chain if `middle` is on the rim."""
    following: dict[int, int] = {}
    for each in fan:
        turning = each if _area(*_corners(mesh, each)) > 0 else each[::-1]
        following.update(side for side in _sides(turning) if middle not in side)
    is_ring = set(following) == set(following.values())
    ears: list[Triangle] = []

    def is_ear(ear: Triangle) -> bool:
        if _area(*_corners(mesh, ear)) <= _FLAT:
            return False
        others = _corners(mesh, tuple({*following, *following.values()} - set(ear)))
        inside = [_weights(mesh, ear, other).min() >= 0 for other in others]
        overhangs = not is_ring and _weights(mesh, ear, mesh.vertices[middle]).min() > _FLAT
        return not (any(inside) or overhangs)

    while ear := next(
        filter(is_ear, [(a, b, following[b]) for a, b in following.items() if b in following]), None
    ):
        ears.append(ear)
        following[ear[0]] = following.pop(ear[1])
    return ears


def _triangles(mesh: Mesh) -> list[Triangle]:
    indices = mesh.indices or tuple(range(len(mesh.vertices)))
    return [indices[at : at + 3] for at in range(0, len(indices), 3)]


def _sides(triangle: Triangle) -> list[tuple[int, int]]:
    return [(triangle[at - 1], triangle[at]) for at in range(3)]


def _corners(mesh: Mesh, indices: tuple[int, ...]) -> list[Point]:
    return [mesh.vertices[index] for index in indices]


def _area(a: Point, b: Point, c: Point) -> float:
    return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2


def _weights(mesh: Mesh, triangle: Triangle, point: Point) -> np.ndarray:
    """Barycentric: all are positive inside the triangle."""
    a, b, c = _corners(mesh, triangle)
    return np.array(
        [_area(*t) / _area(a, b, c) for t in ((point, b, c), (a, point, c), (a, b, point))]
    )


def _distance(point: Point, a: Point, b: Point) -> tuple[float, float]:
    """To a side; and, to tell apart two that share their nearest end, how squarely it is faced."""
    side, offset = np.subtract(b, a), np.subtract(point, a)
    nearest = side * np.clip(offset @ side / (side @ side), 0, 1)
    return round(float(np.hypot(*(offset - nearest))), 6), -abs(_area(a, b, point)) / np.hypot(
        *side
    )


def _tidy(point: np.ndarray) -> Point:
    x, y = point.round(6).tolist()
    return x, y
