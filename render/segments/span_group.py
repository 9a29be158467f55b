"""Neighbouring spans that move together, and so can glide as one picture."""

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Protocol

from render.canvas import CLEAR, Canvas, Encoder, Image, Surface
from render.canvas.blending import COVERAGE
from render.geometry import ENDLESS, IDENTITY, NO_RECT, Rect
from render.gpu import Buffer
from render.projection import NO_FRACTION, Plane, Projection
from render.scene.color import Rgba
from render.segments.compositing import composite, kept_part
from render.segments.occlusion import Covering, unhidden
from render.segments.occupancy import Occupancy, Tiles
from render.segments.span import LOOKAHEAD, REGROUPING, Ground, Span


class Drawn(Covering, Protocol):
    """A span, a group or a run, on the view's grid."""

    base: bool
    """It holds the background, and replaces what is there."""

    def draw(self, canvas: Canvas) -> None: ...


def flatten(items: Sequence[Drawn], ground: Rgba | None, canvas: Canvas) -> None:
    """Draw the items on a ground colour, or else on what is there. What they hide is skipped."""
    shown = unhidden(items, canvas.clip, canvas.encoder.saves_pixels)
    if ground is not None and not (items and items[0].base):
        canvas.clear(ground)
        first, rect = shown[0] if shown and ground == CLEAR else (None, NO_RECT)
        if isinstance(first, Span) and first.copy_to(canvas.clipped(rect)):
            del shown[0]
    for item, rect in shown:
        item.draw(canvas.clipped(rect))


class SpanGroup:
    """Spans of one plane that regroup exactly, however the plan cuts them.

    Where the camera puts the plane between pixels, they are flattened first, and that picture is
    moved by the fraction. So a slow pan redraws nothing, and every plan gives the same pixels.
    """

    def __init__(self, spans: Sequence[Span], mode: int, ground: Ground) -> None:
        self.spans, self._mode, self._ground = spans, mode, ground
        self.base = ground is Ground.BACKGROUND
        self.plane = Plane(IDENTITY, 0, 0)
        self.scrolling = False
        """Whether the camera's last move only shifted it, by whole pixels."""
        self._glides = self.base or mode in REGROUPING
        self._background = CLEAR
        self._version = -1
        self._bounds: Rect | None = None
        self._flat = Surface(lookahead=LOOKAHEAD, expendable=True)
        self._occupancy = Occupancy(patience=16)
        self._bytes = Surface(format="rgba8", lookahead=LOOKAHEAD, expendable=True)

    @property
    def gliding(self) -> bool:
        return self.plane.fraction != NO_FRACTION

    @property
    def bounds(self) -> Rect:
        """On the view's grid."""
        _, x, y, _ = self.plane
        return ENDLESS if self.base else (self._bounds or self._own_bounds()).shifted(x, y)

    def place(self, projection: Projection, background: Rgba) -> bool:
        """Follow the camera and the stage. Returns whether the view sees another picture."""
        old, plane = self.plane, projection.plane(self.spans[0].pieces[0].layer.layer)
        self.plane = plane = plane if self._glides else plane.exact()
        self._background, version = background if self.base else CLEAR, 0
        for span in self.spans:
            span.place(projection, plane, self._background)
            version += span.version
        whole_pixels = plane.fraction == old.fraction == NO_FRACTION
        self.scrolling = version == self._version and whole_pixels
        if version == self._version:
            return plane != old
        self._version = version
        self._occupancy.forget()
        self.damage([ENDLESS])
        return True

    def damage(self, rects: list[Rect]) -> None:
        """On its plane's own grid."""
        self._bounds = None
        self._flat.damage(rects)
        self._bytes.damage(rects)
        self._occupancy.damage(rects)

    def covers(self) -> list[Rect]:
        return [rect.grown(-1) for span in self.spans for rect in span.covers()]

    def image(self, canvas: Canvas) -> tuple[Image, Buffer | None] | None:
        """Its picture before the fraction, and the parts of it that hold anything, if known.

        The image may be passed to `Encoder.give_back` after its last reader.
        """
        encoder, (_, x, y, fraction), span = canvas.encoder, self.plane, self.spans[0]
        window, needed = canvas.window, canvas.clip
        if fraction != NO_FRACTION:
            window, needed = window.grown(1), needed.grown(1)
        alone = len(self.spans) == 1 and span.base == self.base
        if alone and (image := span.image(encoder, window)):
            self._flat.release()
            return image, None if self.base else span.occupied_rects(encoder)
        bounds = self._bounds or self._own_bounds()
        if (needed := needed.shifted(-x, -y).intersect(bounds)).empty:
            return None
        window = kept_part(window.shifted(-x, -y), bounds)
        image = self._flat.image(encoder, window, self._paint, needed)
        rects = None
        if encoder.saves_pixels and self._flat.kept and not self.base:
            rects = self._occupancy.rects(image.rect, self._tiles_in, bounds)
        return image.shifted(x, y), rects

    def draw(self, canvas: Canvas) -> None:
        """Moved by its fraction."""
        blend = "none" if self.base else REGROUPING[self._mode][1]
        sparse = len(self.spans) == 1 and not self.base
        for part in self.spans[0].live_parts(canvas) if sparse else [canvas]:
            if found := self.image(part):
                composite(part, found[0], blend, self.plane, found[1], self.plane.fraction)
                canvas.encoder.give_back(found[0].texture)

    def scrolled(self, encoder: Encoder, window: Rect, dither: bool) -> Image | None:
        """Its picture in bytes, which a pan only shifts. None if that cannot be kept."""
        _, x, y, _ = self.plane
        if not self._bytes.can_keep(encoder, own := window.shifted(-x, -y)):
            return None

        def paint(canvas: Canvas) -> None:
            canvas.dither = dither
            canvas.paint_deep(self._paint)

        return self._bytes.image(encoder, own, paint).shifted(x, y)

    def _own_bounds(self) -> Rect:
        self._bounds = ENDLESS if self.base else NO_RECT
        for span in () if self.base else self.spans:
            self._bounds = self._bounds.union(span.own_bounds)
        return self._bounds

    def _tiles_in(self, area: Rect) -> Tiles:
        return reduce(operator.or_, (span.tiles_in(area) for span in self.spans))

    def _paint(self, canvas: Canvas) -> None:
        canvas = canvas.shifted(self.plane.x, self.plane.y)
        if self._ground is Ground.CLEAR:
            canvas.blending = COVERAGE
        flatten(self.spans, self._background if self.base else REGROUPING[self._mode][0], canvas)
