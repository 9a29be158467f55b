"""Neighbouring spans that are lit alike, and how they are flattened."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from render.canvas import CLEAR, WHITE, Canvas, Image, Surface
from render.draw.kinds import ALPHA
from render.geometry import Rect
from render.lighting import LitRun
from render.segments.span import Span


class LightRun:
    def __init__(self, spans: Sequence[Span], base: bool, lit: LitRun | None) -> None:
        """The `base` run holds the background. One that is not `lit` is drawn as it is."""
        self.spans, self.base, self.lit = spans, base, lit
        self.background = CLEAR
        self.steady = False
        """Whether the camera stands still, so that flattened caches will serve again."""
        self._cached = [span for span in spans if span.surface is not None]
        self._flattened: dict[int, Surface] = {}
        """Under 0, all cached spans on the background; under 1 + n, those from the nth on."""

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        """On the view's grid."""
        if span is None or span.surface is not None:
            for surface in self._flattened.values():
                surface.damage(rects)
        if self.lit is not None:
            self.lit.damage(rects)

    def draw(self, canvas: Canvas) -> None:
        if self.lit is not None:
            self.lit.draw(canvas, self._paint)
        elif self.base:
            self._paint(canvas)
        else:
            for span in self.spans:
                span.draw(canvas)

    def _paint(self, canvas: Canvas) -> None:
        """The unlit picture, in place of what is there."""
        if not (self.base and self.steady and self._draw_behind_caches(canvas)):
            self._flatten(self.spans, self.base, canvas)

    def _flatten(self, spans: Sequence[Span], base: bool, canvas: Canvas) -> None:
        spans = spans[_hidden(spans, canvas.clip) :]
        if not (spans and spans[0].base):
            ground = self.background if base else WHITE if canvas.transmittance else CLEAR
            for part in spans[0].bare(canvas) if spans else [canvas]:
                part.clear(ground)
        for span in spans:
            span.draw(canvas)

    def _draw_behind_caches(self, canvas: Canvas) -> bool:
        """Copy all caches as one picture, and slip the live spans in under those above them.

        That needs no pass over the whole frame, so it pays while the live area is small.
        """
        cached, spans = self._cached, self.spans
        if len(cached) == len(spans) or all(span.base for span in cached):
            return False
        first_live = next(index for index, span in enumerate(spans) if span.surface is None)
        last_cached = spans.index(cached[-1])
        interleaved = spans[first_live : last_cached + 1]
        if any(span.mode != ALPHA for span in interleaved):
            return False
        if any(span.over_budget or span.surface.extent.empty for span in cached):  # type: ignore[union-attr]
            return False
        live_area = sum(span.drawn_area() for span in interleaved if span.surface is None)
        if live_area > sum(span.occupied_area() for span in interleaved if span.surface):
            return False
        if not self._surface(0).can_keep(canvas.encoder, canvas.window):
            return False
        canvas.copy(self._flat(0, canvas))
        hidden = _hidden(spans, canvas.clip)
        below = sum(span.surface is not None for span in spans[:hidden])
        for span in spans[hidden:]:
            if span.surface is not None:
                below += 1
            elif below == len(cached):
                span.draw(canvas)
            else:
                alone = cached[-1].image(canvas) if below == len(cached) - 1 else None
                span.draw(replace(canvas, above=alone or self._flat(below, canvas, base=False)))
        return True

    def _surface(self, key: int) -> Surface:
        if key not in self._flattened:
            self._flattened[key] = Surface()
        return self._flattened[key]

    def _flat(self, first: int, canvas: Canvas, base: bool = True) -> Image:
        paint = partial(self._flatten, self._cached[first:], base)
        return self._surface(0 if base else 1 + first).image(canvas.encoder, canvas.window, paint)


def _hidden(spans: Sequence[Span], rect: Rect) -> int:
    """How many of the spans lie wholly under an opaque one there."""
    return next((i for i in range(len(spans) - 1, 0, -1) if spans[i].hides(rect)), 0)
