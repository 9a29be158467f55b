"""Skips what opaque art hides. A parallax strip is opaque from a little below its skyline down."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import LayerContent
from render.draw.kinds import ALPHA, ALPHA_OR_ADD
from render.draw.opaque import FAR, OpaquePart, opaque_part
from render.draw.repeating import steps_of
from render.geometry import Box, Rect
from render.scene.filters import Blur, ColorMatrix, Filter, GradientMap, Haze, Lut

_MIN_AREA = 128 * 128
_MAX_SEARCHED = 512
"""Among more entities than this, only wholly opaque pictures count."""
_MAX_COVERS = 4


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
    content, (start, stop, mode) = layer.content, layer.runs[run]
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
        if start <= slot < stop and (part := opaque_part(tracker, content, slot)):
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


def _repeated(part: OpaquePart, layer: LayerContent) -> OpaquePart:
    """It goes on without end along an axis on which it meets its copies."""
    quad, core = list(part.quad), part.core
    for axis, step in enumerate(steps_of(layer)):
        whole = core[axis] < quad[axis] and quad[axis + 2] < core[axis + 2]
        if whole and 0 < step <= quad[axis + 2] - quad[axis]:
            quad[axis], quad[axis + 2] = -FAR, FAR
    return OpaquePart(Box(*quad), core)
