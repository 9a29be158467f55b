"""Traces the outline of what an entity draws."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from render.art.drawable import Drawable, DrawableStack, Quads, Triangles
from render.art.models.picture import ModelPicture
from render.art.pictures import Picture
from render.draw.batching import UNIT
from render.geometry import Affine, Box, Rect
from render.lighting.edges import NO_EDGES, Edges, around, mask_edges, placed, simplified
from render.scene.fields import NEGLIGIBLE

LARGEST_SIDE = 1024
"""Larger pictures are traced at this size."""
_VECTOR_SIDE, _FLEETING_SIDE = 512, 192
_EXACT_SIDE = 64
"""A picture up to this size keeps every step of its pixels."""
_TOLERANCE = 1.5
"""In pixels: a little more than the steps of a slanted edge stray from it."""
_MAX_STEPS = 8000
_MAX_PATCHES = 4096
"""Something made of more quads or triangles casts the shadow of its bounds."""
UNIT_SQUARE = around(np.array([0, 1, 1 + 1j, 1j]))

_traced: WeakKeyDictionary[Picture, Edges] = WeakKeyDictionary()


def silhouette(drawable: Drawable, pictures: Mapping[int, Picture]) -> Edges:
    """In the entity's space. `pictures` are by their id."""
    members = drawable.members if isinstance(drawable, DrawableStack) else [drawable]
    solid = [
        m
        for m in members
        if m.pickable and (m.stamp or not m.timed) and min(m.bounds.size) > NEGLIGIBLE
    ]
    if not solid:
        return NO_EDGES
    if len(solid) > 1 or solid[0].stamp is None:
        return _trace_parts(DrawableStack(solid), pictures)
    picture, placement = solid[0].stamp
    if picture not in _traced:
        _traced[picture] = UNIT_SQUARE if picture.opaque else _trace(_alpha_of(picture))
    return placed(_traced[picture], placement)


def _alpha_of(picture: Picture) -> Image.Image:
    """Over the picture's unit square."""
    if isinstance(picture, ModelPicture):
        picture = picture.twin("COVERAGE")
    box = picture.box
    longest = max(box.size)
    finest = _FLEETING_SIDE if picture.fleeting else _VECTOR_SIDE
    side = finest if picture.scalable else min(longest, LARGEST_SIDE)
    width, height = (max(round(length * side / longest), 1) for length in box.size)
    scale = width / box.size[0], height / box.size[1]
    rect = Rect(0, 0, width, height).shifted(round(box.x0 * scale[0]), round(box.y0 * scale[1]))
    return Image.fromarray(np.ascontiguousarray(picture.pixels(scale, rect)[..., 3]))


def _trace(alpha: Image.Image) -> Edges:
    """Where it is at least half as opaque as at its most, in its unit square."""
    levels = np.asarray(alpha)
    edges = mask_edges(np.pad(levels > levels.max() // 2, 1))
    if len(edges) > _MAX_STEPS:
        return _trace(alpha.reduce(2))
    edges = simplified(edges, _TOLERANCE if max(alpha.size) > _EXACT_SIDE else 0.0)
    return placed(edges, Affine.of(scale=(1 / alpha.width, 1 / alpha.height)))


def _trace_parts(drawable: Drawable, pictures: Mapping[int, Picture]) -> Edges:
    bounds = drawable.bounds
    patches = list(islice(_patches(drawable, pictures), _MAX_PATCHES + 1))
    if len(patches) > _MAX_PATCHES:
        return placed(UNIT_SQUARE, Affine.onto(bounds))
    size = [math.ceil(side * _VECTOR_SIDE / max(bounds.size)) for side in bounds.size]
    mask = Image.new("L", (size[0], size[1]))
    onto_mask = Affine.of(scale=mask.size) @ Affine.onto(bounds).inverted()
    alphas = {picture: _alpha_of(picture) for picture in {patch[0] for patch in patches}}
    for picture, placement, corners in patches:
        if placement.determinant:
            _paint(mask, alphas[picture], onto_mask @ placement, onto_mask.points(corners))
    return placed(_trace(mask), Affine.onto(bounds))


def _patches(
    drawable: Drawable, pictures: Mapping[int, Picture]
) -> Iterator[tuple[Picture, Affine, np.ndarray]]:
    """A picture, where its unit square lies, and the corners of the part of it that shows."""
    for part in drawable.parts(drawable.bounds):
        if isinstance(part, Quads):
            for index, picture in enumerate(part.pictures.tolist()):
                quad = Affine(*part.placement[:, index].tolist())
                crop = UNIT if part.crops is None else Box(*part.crops[:, index].tolist())
                if not crop.empty:
                    corners = quad.points([(0, 0), (1, 0), (1, 1), (0, 1)])
                    yield pictures[picture], quad @ Affine.onto(crop).inverted(), corners
        elif isinstance(part, Triangles):
            triangles = part.positions.reshape(-1, 3, 2), part.uvs.reshape(-1, 3, 2)
            for points, uvs in zip(*triangles, strict=True):
                mapped = _spanning(uvs) if _spanning(uvs).determinant else Affine()
                yield part.picture, _spanning(points) @ mapped.inverted(), points


def _spanning(corners: np.ndarray) -> Affine:
    return Affine(
        *np.ravel([corners[1] - corners[0], corners[2] - corners[0], corners[0]]).tolist()
    )


def _paint(mask: Image.Image, alpha: Image.Image, placement: Affine, corners: np.ndarray) -> None:
    area = (
        Box(*corners.min(axis=0), *corners.max(axis=0))
        .rounded_out()
        .intersect(Rect(0, 0, *mask.size))
    )
    if area.empty:
        return
    # A border of its own edge keeps neighbouring patches from leaving a seam.
    padded = Image.fromarray(np.pad(np.asarray(alpha), 2, mode="edge"))
    lookup = Affine.of((2, 2), scale=alpha.size) @ placement.inverted()
    a, b, c, d, x, y = lookup @ Affine(tx=area.x0, ty=area.y0)
    patch = padded.transform(area.size, Image.Transform.AFFINE, (a, c, x, b, d, y))
    window = Image.new("L", area.size)
    ImageDraw.Draw(window).polygon((corners - area[:2]).ravel().tolist(), 255)
    mask.paste(ImageChops.lighter(mask.crop(area), ImageChops.darker(patch, window)), area)
