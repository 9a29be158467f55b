"""Skips what opaque art hides. A parallax strip is opaque from a little below its skyline down."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from render.art.pictures import Bitmap, Picture
from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import EDGE, LayerContent
from render.draw.kinds import ALPHA, ALPHA_OR_ADD, DrawKind
from render.draw.repeating import steps_of
from render.geometry import NO_BOX, Affine, Box, Rect
from render.scene.filters import Blur, ColorMatrix, Filter, GradientMap, Haze, Lut

_FAR = 1e9
_MIN_AREA = 128 * 128
_MAX_SEARCHED = 512
"""Among more entities than this, only wholly opaque pictures count."""
_MAX_COVERS = 4
_cores: WeakKeyDictionary[Picture, Box] = WeakKeyDictionary()


class OpaquePart(NamedTuple):
    """Where a picture is opaque, in its layer: the overlap of two boxes."""

    quad: Box
    core: Box
    """Its edges are within the art, so a smaller copy of that blurs them."""

    def on_grid(self, matrix: Affine, margin: float) -> Rect:
        """`margin` is how far the layer's filters reach, in pixels."""
        quad, core = matrix.box(self.quad), matrix.box(self.core)
        x0, y0, x1, y1 = quad.grown(0.45 - margin).intersect(core.grown(-margin - EDGE))
        return Rect(math.ceil(x0), math.ceil(y0), math.floor(x1), math.floor(y1))


class Covering(Protocol):
    """Something that is drawn, and that may hide what is below it."""

    @property
    def bounds(self) -> Rect:
        """It draws nothing outside this."""

    def covers(self) -> Sequence[Rect]:
        """Where it is opaque."""


C = TypeVar("C", bound=Covering)


def opaque_parts(tracker: DamageTracker, layer: LayerContent, run: int) -> Iterator[OpaquePart]:
    """Those of the largest pictures in one run of a layer."""
    content, (start, stop, mode), items = layer.content, layer.runs[run], tracker.items
    if layer.filters and not (
        mode == content.mode == ALPHA and all(map(_keeps_alpha, layer.filters))
    ):
        return
    if mode < ALPHA_OR_ADD and mode != ALPHA:
        return
    slots = content.opaque_quads
    if len(content.rows) <= _MAX_SEARCHED:
        sides = content.culler.boxes[2:] - content.culler.boxes[:2]
        slots = (sides[0] * sides[1] >= _MIN_AREA).nonzero()[0].tolist()[-2 * _MAX_COVERS :]
    for slot in slots:
        row = content.rows.item(slot)
        if (
            not start <= slot < stop
            or slot in content.groups
            or content.blends.item(slot) != ALPHA
            or items.kind.item(row) not in (DrawKind.QUAD, DrawKind.OPAQUE_QUAD)
            or tracker.world.placement().color.item(row, 3) < 1
            or not math.isfinite(sum(items.bounds[:, row].tolist()))
        ):
            continue
        placement = Affine(*items.quad[:, row].tolist())
        picture = tracker.resources.atlas.pictures[int(items.picture[row])]
        if placement.upright and not (core := _core_of(picture)).empty:
            part = OpaquePart(placement.box(Box(0, 0, 1, 1)), placement.box(core))
            yield _repeated(part, layer) if any(layer.layer.repeat) else part


def unhidden(items: Sequence[C], clip: Rect, hiding: bool) -> list[tuple[C, Rect]]:
    """Back to front: those that show in the clip, each with a rectangle around what shows.

    Without `hiding`, only their bounds count.
    """
    shown: list[tuple[C, Rect]] = []
    covers: list[Rect] = []
    for item in reversed(items):
        rect = clip.intersect(item.bounds)
        if rect.empty or (covers and (rect := trimmed(rect, covers)).empty):
            continue
        shown.append((item, rect))
        if hiding and item is not items[0] and (own := item.covers()):
            covers += map(clip.intersect, own)
            if len(covers) > _MAX_COVERS:
                covers.sort(key=lambda cover: -cover.pixels)
                del covers[_MAX_COVERS:]
    shown.reverse()
    return shown


def trimmed(rect: Rect, covers: Sequence[Rect]) -> Rect:
    """Without the sides that are covered all along. One rectangle needs no more draws."""
    x0, y0, x1, y1 = rect
    for _ in covers:
        before = x0, y0, x1, y1
        for left, top, right, bottom in covers:
            if left <= x0 and x1 <= right:
                y0, y1 = bottom if top <= y0 < bottom else y0, top if top < y1 <= bottom else y1
            elif top <= y0 and y1 <= bottom:
                x0, x1 = right if left <= x0 < right else x0, left if left < x1 <= right else x1
        if before == (x0, y0, x1, y1):
            break
    return Rect(x0, y0, x1, y1)


def _keeps_alpha(step: Filter) -> bool:
    if isinstance(step, ColorMatrix):
        return step.matrix[15:] == (0, 0, 0, 1, 0)
    return isinstance(step, Blur | Haze | GradientMap | Lut) and step.resolution is None


def _core_of(picture: Picture) -> Box:
    """In its unit square: the tallest band of opaque rows. It has no end where the picture has."""
    if picture not in _cores:
        core = NO_BOX
        if picture.opaque and picture.soft:
            core = Box(0, 0, 1, 1)
        elif picture.opaque:
            core = Box(-_FAR, -_FAR, _FAR, _FAR)
        elif isinstance(picture, Bitmap) and not picture.soft:
            solid = picture.straight[..., 3].min(axis=1) == 255
            bands = np.flatnonzero(np.diff(solid, prepend=False, append=False)).reshape(-1, 2)
            if len(bands):
                (top, bottom), height = bands[np.argmax(np.diff(bands))].tolist(), len(solid)
                first = (top + 1) / height if top else -_FAR
                last = (bottom - 1) / height if bottom < height else _FAR
                core = Box(-_FAR, first, _FAR, last)
        _cores[picture] = core
    return _cores[picture]


def _repeated(part: OpaquePart, layer: LayerContent) -> OpaquePart:
    """It goes on without end along an axis on which it meets its copies."""
    quad, core = list(part.quad), part.core
    for axis, step in enumerate(steps_of(layer)):
        whole = core[axis] < quad[axis] and quad[axis + 2] < core[axis + 2]
        if whole and 0 < step <= quad[axis + 2] - quad[axis]:
            quad[axis], quad[axis + 2] = -_FAR, _FAR
    return OpaquePart(Box(*quad), core)
