"""Suns and repeating lights have no end, so plain lights stand in for them in each area."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from render.geometry import Affine, Box, Rect
from render.lighting.arrangement import SeenLight
from render.lighting.lights import LightShape

MAX_OVERLAP = 64
"""Copies of one light that reach a point. Past this, and when too close, every other one shines."""
MIN_PIXELS_APART = 16
_MAX_KEPT_COPIES = 4096
_OFF_GRID = 0.3183 + 0.1357j
"""Keeps the middle of a sun's area off the edges of tiles, where inside and outside are unclear."""


def within_area(lights: Iterable[SeenLight], matrix: Affine, area: Rect) -> Iterator[SeenLight]:
    """Lights with a place and a radius that give the same in an area of the grid of `matrix`."""
    for seen in lights:
        shape = seen.light.shape
        if not shape.endless:
            yield seen
            continue
        a, b, c, d = (each * seen.scale for each in matrix[:4])
        from_light = Affine(a, b, c, d, seen.x, seen.y)
        box = from_light.inverted().box(area)
        own = [_sun_over(shape, box)] if shape.slant else _copies(shape, box, from_light.stretch)
        for each in own:
            shift = each.place - shape.place
            x, y = from_light.point(shift.real, shift.imag)
            yield replace(seen, light=seen.light._replace(shape=each), x=x, y=y)


def _sun_over(shape: LightShape, box: Box) -> LightShape:
    middle = complex(box.x0 + box.x1, box.y0 + box.y1) / 2 + _OFF_GRID
    return replace(shape, place=shape.place + middle, radius=math.hypot(*box.size) / 2 + 2)


def _copies(shape: LightShape, box: Box, stretch: tuple[float, float]) -> Iterator[LightShape]:
    """Each keeps its shadows for as long as the original does."""
    box, steps = box.grown(shape.reach), list(shape.steps)
    for axis in (0, 1):
        while steps[axis] and steps[axis] * stretch[axis] < MIN_PIXELS_APART:
            steps[axis] *= 2
    while math.prod(max(2 * shape.reach / step, 1) for step in steps if step) > MAX_OVERLAP:
        steps = [2 * step for step in steps]
    along = [
        [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        if step
        else [0.0]
        for step, low, high in zip(steps, box[:2], box[2:], strict=True)
    ]
    if len(shape.copies) > _MAX_KEPT_COPIES:
        shape.copies.clear()
    for shift in product(*along):
        if shift not in shape.copies:
            shape.copies[shift] = replace(shape, place=shape.place + complex(*shift), eyes=None)
        yield shape.copies[shift]
