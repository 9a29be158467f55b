"""Neighbouring layers that are lit alike, and how they reach the frame."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from render.canvas import CLEAR, WHITE, Canvas, Image, Paint, Surface
from render.canvas.blending import COVERAGE, TRANSMITTANCE
from render.draw.kinds import ALPHA
from render.geometry import ENDLESS, IDENTITY, NO_RECT, Rect
from render.gpu import Buffer
from render.gpu.data import Factors
from render.lighting import Lighting, ViewLighting
from render.projection import Plane, Projection
from render.scene.color import Rgba
from render.scene.fields import Blend
from render.segments.compositing import kept_part, reading
from render.segments.span import Span
from render.segments.span_group import Drawn, SpanGroup, flatten

_THROUGH: Factors = ("0", "src", "0", "srcAlpha")
_VIEW = Plane(IDENTITY, 0, 0)


class LightRun(ABC):
    """Groups of spans, back to front. The `base` run holds the background, and replaces pixels."""

    def __init__(self, groups: Sequence[SpanGroup], base: bool) -> None:
        self.groups, self.base = groups, base
        self.spans = [span for group in groups for span in group.spans]
        self.lighting: Lighting | None = None
        self.steady = False
        """Whether the camera stands still, so that pictures on the view's grid will serve again."""
        self._background = CLEAR
        self._items: list[Drawn] = []
        self._whole = Surface(expendable=True)

    def place(self, projection: Projection, background: Rgba) -> bool:
        """Follow the camera and the stage. Returns whether the view sees another picture."""
        background = background if self.base else CLEAR
        changed = [group.place(projection, background) for group in self.groups]
        if not (any(changed) or background != self._background):
            return False
        self._background, self._items = background, []
        for group in self.groups:
            self._items += [group] if group.gliding else group.spans
        self.damage([ENDLESS])
        return True

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        """On the view's grid."""
        self._whole.damage(rects)

    @property
    def bounds(self) -> Rect:
        """On the view's grid."""
        own = (group.bounds for group in self.groups)
        return ENDLESS if self.base else reduce(Rect.union, own, NO_RECT)

    def covers(self) -> list[Rect]:
        return [rect for item in self._items for rect in item.covers()]

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Over what is there, on the view's grid."""

    def draw_bytes(self, canvas: Canvas) -> None:
        """As the whole frame, straight onto the output."""
        self.draw(canvas)

    def _flatten(self, canvas: Canvas) -> None:
        flatten(self._items, WHITE if canvas.transmittance else self._background, canvas)

    def _flattened(self, surface: Surface, canvas: Canvas, paint: Paint) -> Image | None:
        """What `paint` gives, where the run draws anything."""
        bounds = self.bounds
        if (needed := canvas.clip.intersect(bounds)).empty:
            return None
        window = kept_part(canvas.window, bounds)
        image = surface.image(canvas.encoder, window, paint, needed, keep=self.steady)
        return image._replace(rect=image.rect.intersect(bounds))


class LitRun(LightRun):
    """It is flattened unlit to a colour C and a transmittance T, and drawn as I·C + T·below."""

    def __init__(
        self,
        groups: Sequence[SpanGroup],
        base: bool,
        view: ViewLighting,
        lighting: Lighting,
        plain: bool,
    ) -> None:
        """A `plain` run has only blends for which T is 1 - alpha."""
        super().__init__(groups, base)
        self.lighting, self._view = lighting, view
        self._through = None if base or plain else Surface(expendable=True)

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        self._whole.damage(rects)
        if self._through is not None:
            self._through.damage(rects)

    def draw(self, canvas: Canvas) -> None:
        blend: Blend = "none" if self.base else "alpha"
        if len(self.groups) == 1 and self._through is None:
            if found := self.groups[0].image(canvas):
                self._light(canvas, *found, self.groups[0].plane, blend)
            return
        if self._through is not None:
            through = self._flattened(self._through, canvas, self._paint_through)
            if through is None:
                return
            canvas.draw_image(through, _THROUGH)
            canvas.encoder.give_back(through.texture)
            blend = "add"
        if unlit := self._flattened(self._whole, canvas, self._paint_unlit):
            self._light(canvas, unlit, None, _VIEW, blend)

    def _paint_unlit(self, canvas: Canvas) -> None:
        if not self.base and self._through is None:
            canvas.blending = COVERAGE
        self._flatten(canvas)

    def _paint_through(self, canvas: Canvas) -> None:
        canvas.blending = TRANSMITTANCE
        self._flatten(canvas)

    def _light(
        self, canvas: Canvas, unlit: Image, rects: Buffer | None, plane: Plane, blend: Blend
    ) -> None:
        assert self.lighting is not None
        canvas, program, uniforms = reading(
            canvas, "light/lit.frag", unlit, plane, rects, plane.fraction
        )
        if not canvas.clip.empty:
            self._view.draw_lit(canvas, self.lighting, program, uniforms, blend, rects)
        canvas.encoder.give_back(unlit.texture)


class UnlitRun(LightRun):
    """It is drawn as it is."""

    def __init__(self, groups: Sequence[SpanGroup], base: bool) -> None:
        super().__init__(groups, base)
        self._cached = [span for span in self.spans if span.surface is not None]
        self._flat_caches: dict[int, Surface] = {}
        """Under 0, all cached spans on the background; under 1 + n, those from the nth on."""
        self._regroups = base or all(span.mode == ALPHA for span in self.spans)

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        self._whole.damage(rects)
        if span is None or span.surface is not None:
            for surface in self._flat_caches.values():
                surface.damage(rects)

    def draw(self, canvas: Canvas) -> None:
        if self.base and self.steady and self._draw_behind_caches(canvas):
            return
        # Light may change all over it, while it stands still itself.
        several = len(self._cached) > 1 or any(group.gliding for group in self.groups)
        if self.steady and several and self._regroups and canvas.encoder.caching:
            if image := self._flattened(self._whole, canvas, self._flatten):
                canvas.draw_image(image, "none" if self.base else "alpha")
                canvas.encoder.give_back(image.texture)
        elif self.base:
            self._flatten(canvas)
        else:
            flatten(self._items, None, canvas)

    def draw_bytes(self, canvas: Canvas) -> None:
        group = self.groups[0] if len(self.groups) == 1 and self._cached else None
        if group is None or not canvas.encoder.caching:
            canvas.paint_deep(self.draw)
        elif group.scrolling and not self.steady:
            group.scroll(canvas)
        elif len(self.spans) == 1:
            group.draw(canvas)
        else:
            canvas.paint_deep(self.draw)

    def _draw_behind_caches(self, canvas: Canvas) -> bool:
        """Copy all caches as one picture, and slip the live spans in under those above them.

        That needs no pass over the whole frame, so it pays while the live area is small.
        """
        cached, spans = self._cached, self.spans
        if len(cached) == len(spans) or all(span.base for span in cached):
            return False
        first_live = next(index for index, span in enumerate(spans) if span.surface is None)
        interleaved = spans[first_live : spans.index(cached[-1]) + 1]
        if any(span.mode != ALPHA for span in interleaved) or any(g.gliding for g in self.groups):
            return False
        if any(span.over_budget or not span.holds_picture for span in cached):
            return False
        if any(rect.contains(canvas.clip) for span in cached for rect in span.covers()):
            return False
        live_area = sum(span.drawn_area() for span in interleaved if span.surface is None)
        if live_area > sum(span.occupied_area() for span in interleaved if span.surface):
            return False
        if not self._surface(0).can_keep(canvas.encoder, canvas.window):
            return False
        canvas.copy(self._flat(0, canvas))
        below = 0
        for span in spans:
            if span.surface is not None:
                below += 1
            elif below == len(cached):
                span.draw(canvas)
            else:
                alone = cached[-1].image(canvas) if below == len(cached) - 1 else None
                if alone is None or not alone.rect.contains(canvas.clip):
                    alone = self._flat(below, canvas, base=False)
                span.draw(replace(canvas, above=alone))
        return True

    def _surface(self, key: int) -> Surface:
        if key not in self._flat_caches:
            self._flat_caches[key] = Surface(expendable=True)
        return self._flat_caches[key]

    def _flat(self, first: int, canvas: Canvas, base: bool = True) -> Image:
        paint = partial(flatten, self._cached[first:], self._background if base else CLEAR)
        surface = self._surface(0 if base else 1 + first)
        return surface.image(canvas.encoder, canvas.window, paint, canvas.clip)
