"""Neighbouring layers that are lit alike, and how they reach the frame."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from render.canvas import CLEAR, WHITE, Canvas, Encoder, Image, Paint, Surface
from render.canvas.blending import COVERAGE, TRANSMITTANCE
from render.draw.channels import ChannelPainter, EmissionPainter, ReliefPainter
from render.draw.kinds import ALPHA
from render.draw.painter import Painter
from render.geometry import ENDLESS, NO_RECT, Rect
from render.gpu import Buffer
from render.gpu.data import Factors
from render.lighting import Lighting, ViewLighting, past_white
from render.projection import Plane, Projection
from render.scene.color import Rgba
from render.scene.fields import Blend
from render.scene.lighting import BRIGHTEST
from render.segments.compositing import kept_part, reading
from render.segments.run_channel import VIEW_PLANE, RunChannel
from render.segments.span import REGROUPING, Span
from render.segments.span_group import Drawn, SpanGroup, flatten

_THROUGH: Factors = ("0", "src", "0", "srcAlpha")
_ADD_COLOR: Factors = ("1", "1", "0", "1")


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
        self._bounds: Rect | None = None
        self._whole = Surface(expendable=True)

    def place(self, projection: Projection, background: Rgba) -> bool:
        """Follow the camera and the stage. Returns whether the view sees another picture."""
        background = background if self.base else CLEAR
        changed = background != self._background
        for group in self.groups:
            changed |= group.place(projection, background)
        if not changed:
            return False
        self._background, self._items = background, []
        for group in self.groups:
            self._items += [group] if group.gliding else group.spans
        self.damage([ENDLESS])
        return True

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        """On the view's grid. It is called whenever a group moves or changes."""
        self._bounds = None
        self._whole.damage(rects)

    @property
    def bounds(self) -> Rect:
        """On the view's grid."""
        if self._bounds is None:
            self._bounds = ENDLESS if self.base else NO_RECT
            for group in () if self.base else self.groups:
                self._bounds = self._bounds.union(group.bounds)
        return self._bounds

    def covers(self) -> list[Rect]:
        return [rect for item in self._items for rect in item.covers()]

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Over what is there, on the view's grid."""

    def draw_bytes(self, canvas: Canvas) -> None:
        """As the whole frame, straight onto the output."""
        self.draw(canvas)

    def scrolled(self, encoder: Encoder, window: Rect, dither: bool) -> Image | None:
        """The whole frame in bytes, if the camera's last move only shifted it."""
        return None

    def _flatten(self, canvas: Canvas) -> None:
        flatten(self._items, WHITE if canvas.transmittance else self._background, canvas)

    def _flattened(self, surface: Surface, canvas: Canvas, paint: Paint) -> Image | None:
        """What `paint` gives, where the run draws anything."""
        bounds = self.bounds
        if (needed := canvas.clip.intersect(bounds)).empty:
            return None
        window = kept_part(canvas.window, bounds)
        image = surface.image(canvas.encoder, window, paint, needed, keep=self.steady)
        return image.cropped(bounds)


class LitRun(LightRun):
    """It is flattened unlit to a colour C and a transmittance T, and drawn as I·C + T·below.

    Its normals and its emission are pictures of their own, made only if it has any.
    """

    def __init__(
        self,
        groups: Sequence[SpanGroup],
        base: bool,
        painter: Painter,
        view: ViewLighting,
        lighting: Lighting,
        plain: bool,
    ) -> None:
        """A `plain` run has only blends for which T is 1 - alpha."""
        super().__init__(groups, base)
        self.lighting, self._view = lighting, view
        self._through = None if base or plain else Surface(expendable=True)
        self._painter = painter
        self._channels: dict[str, RunChannel] = {}

    def place(self, projection: Projection, background: Rgba) -> bool:
        self._projection = projection
        return super().place(projection, background)

    def damage(self, rects: list[Rect], span: Span | None = None) -> None:
        super().damage(rects)
        if self._through is not None:
            self._through.damage(rects)
        for channel in self._channels.values():
            if span is None or channel.counts(span):
                channel.damage(rects, span)
                self._view.damage_relief(channel, rects if span else [])

    def draw(self, canvas: Canvas) -> None:
        self._draw_lit(canvas)
        if emission := self._emission():
            self._draw_emission(canvas, emission)

    def draw_bytes(self, canvas: Canvas) -> None:
        if self._emission():
            canvas.paint_deep(self.draw)
        else:
            self.draw(canvas)

    def _channel(self, name: str, make: Callable[[Painter], ChannelPainter]) -> RunChannel | None:
        """None if there is nothing in it."""
        if name not in self._channels:
            self._channels[name] = RunChannel(make(self._painter), self.groups)
        return self._channels[name] if self._channels[name].measure(self._projection) else None

    def _emission(self) -> RunChannel | None:
        if not len(self._painter.content.items.emitters.rows):
            return None
        return self._channel("emission", partial(EmissionPainter, weighted=False))

    def _normals(self) -> RunChannel | None:
        assert self.lighting is not None
        if not (len(self._painter.content.items.relief_rows) and self.lighting.audiences):
            return None
        return self._channel("normals", ReliefPainter)

    def _draw_emission(self, canvas: Canvas, emission: RunChannel) -> None:
        """While all of it shines alike, one picture serves for its colour and for its light."""
        assert self.lighting is not None
        if (found := emission.image(canvas)) is None:
            return
        (image, plane), emitters, rows = found, self._painter.content.items.emitters, emission.rows
        amounts, weighted = emitters.amount[rows], None
        if amounts.min() != amounts.max() or emitters.masks[rows].any():
            channel = self._channel("weighted", partial(EmissionPainter, weighted=True))
            weighted = channel and channel.image(canvas)
        canvas, program, uniforms = reading(
            canvas, "light/emission.frag", image, plane, None, plane.fraction
        )
        uniforms["uAmount"] = float(BRIGHTEST if weighted else amounts[0])
        if weighted:
            own, program = canvas.reading(weighted[0], plane.fraction), program.defining("WEIGHTED")
            uniforms |= {"uWeighted": own["uImage"], "uWeightedLookup": own["uLookup"]}
        if not canvas.clip.empty:
            normals = self._normals()
            self._view.draw_lit(canvas, self.lighting, program, uniforms, _ADD_COLOR, None, normals)
        for each in (image, weighted[0]) if weighted else (image,):
            canvas.encoder.give_back(each.texture)

    def _draw_lit(self, canvas: Canvas) -> None:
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
            self._light(canvas, unlit, None, VIEW_PLANE, blend)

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
            normals = self._normals()
            self._view.draw_lit(
                canvas, self.lighting, program, uniforms, blend, rects, normals, self.bounds
            )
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
        super().damage(rects)
        if span is None or span.surface is not None:
            for surface in self._flat_caches.values():
                surface.damage(rects)

    def draw(self, canvas: Canvas) -> None:
        if past_white(canvas):
            self._draw_up_to_white(canvas)
            return
        saving = self.base and self.steady and canvas.encoder.saves_pixels
        if saving and self._draw_behind_caches(canvas):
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
        if len(self.spans) == 1 and self._cached and canvas.encoder.caching:
            self.groups[0].draw(canvas)
        else:
            canvas.paint_deep(self.draw)

    def scrolled(self, encoder: Encoder, window: Rect, dither: bool) -> Image | None:
        if len(self.groups) == 1 and self._cached and self.groups[0].scrolling:
            return self.groups[0].scrolled(encoder, window, dither)
        return None

    def _draw_up_to_white(self, canvas: Canvas) -> None:
        """A cache holds no sum past white, so what a plan may cache is summed as if it did."""
        if self.base:
            canvas.paint_deep(self.draw)
            return
        for group in self.groups:
            flatten([group] if group.spans[0].mode in REGROUPING else group.spans, None, canvas)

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
                flatten([span], None, canvas)
            else:
                last = below == len(cached) - 1
                alone = cached[-1].image(canvas.encoder, canvas.window) if last else None
                if alone is None or not alone.rect.contains(canvas.clip):
                    alone = self._flat(below, canvas, base=False)
                flatten([span], None, replace(canvas, above=alone))
        return True

    def _surface(self, key: int) -> Surface:
        if key not in self._flat_caches:
            self._flat_caches[key] = Surface(expendable=True)
        return self._flat_caches[key]

    def _flat(self, first: int, canvas: Canvas, base: bool = True) -> Image:
        paint = partial(flatten, self._cached[first:], self._background if base else CLEAR)
        surface = self._surface(0 if base else 1 + first)
        return surface.image(canvas.encoder, canvas.window, paint, canvas.clip)
