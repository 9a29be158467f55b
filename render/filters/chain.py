"""One chain of filters in one view: it keeps each stage's picture, and repaints what changed."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from msgspec.structs import replace

from render.canvas import CLEAR, FULL_SCALE, Canvas, Encoder, Image, Paint, Scale, shader
from render.filters.chain_info import INPUT_STRAY
from render.filters.fusing import FusedPass, into_stages
from render.filters.plan import FilterAddress, FilterContext, FilterPlan
from render.filters.planning import build
from render.filters.steps import Step, texels
from render.filters.warps import Mirror
from render.geometry import ENDLESS, NO_RECT, Affine, Box, Rect
from render.gpu import Stopwatch
from render.scene import Blend, Filter

_MAX_WASTE = 4


@dataclass(slots=True)
class _Demand:
    """What a stage's readers ask of it, on its own grid."""

    window: Rect = NO_RECT
    needed: Rect = NO_RECT
    kept: bool = False
    last_reader: FusedPass | None = None


class FilterChain:
    """With no filters it keeps its input: that is cache-as-texture."""

    def __init__(self) -> None:
        self.input_scale: Scale = FULL_SCALE
        """After `configure`: the scale of the canvases that `paint` will get."""
        self.watches: dict[FusedPass, Stopwatch] | None = None
        """Set it to a dict to time the stages while the encoder profiles."""
        self._plan: FilterPlan | None = None
        self._planned_for: Any = None
        self._matrix: Affine | None = None
        """That of the pictures which its stages keep."""
        self._stages: list[FusedPass] = []
        self._measured_for: Any = None
        self._apart = False
        self._drawn = NO_RECT
        """Where the last stage was drawn without keeping it, since anything last changed."""

    @property
    def input_extent(self) -> Rect:
        """What it keeps of its input, on the full-size grid."""
        if not self._stages:
            return NO_RECT
        across, down = self.input_scale
        return self._stages[0].surface.extent.scaled(1 / across, 1 / down)

    def configure(self, filters: tuple[Filter, ...], context: FilterContext) -> None:
        """Called before each draw. Steps whose settings are the same keep their pictures."""
        self._context = context = context._replace(apart=True) if self._apart else context
        self._filters = filters
        if context.matrix != self._matrix:
            self._matrix, self._drawn = context.matrix, NO_RECT
            for stage in self._stages:
                stage.surface.release()
        if self._plan is not None and self._planned_for == self._key(filters, self._plan):
            return
        plan, first, last = build(filters, context, self._plan)
        last = plan.resampled(last, FULL_SCALE)
        plan.finish()
        self._plan, self._planned_for = plan, self._key(filters, plan)
        stages = into_stages(last, self._stages)
        if stages != self._stages:
            self._stages, self._measured_for, self._drawn = stages, None, NO_RECT
        self.input_scale = first.scale

    def damage(self, rects: Iterable[Rect]) -> None:
        """The input changed here, on the full-size grid. A rectangle may be ENDLESS."""
        if not self._stages:
            return
        given = [self._on_input_grid(rect) for rect in rects]
        kept = self._stages[0].surface.extent
        everything = not kept.empty and any(rect.contains(kept) for rect in given)
        changed = {stage.step: [ENDLESS] if everything else given for stage in self._stages}
        for stage in self._stages:
            if stage.taps and not everything:
                changed[stage.step] = [
                    _joined(
                        tap.read.influence(rect, stage.scale)
                        for tap, rect in zip(stage.taps, inputs, strict=True)
                    )
                    for inputs in zip(*(changed[tap.read.step] for tap in stage.taps), strict=True)
                ]
            stage.surface.damage(changed[stage.step])
        last, self._drawn = self._stages[-1], NO_RECT
        extent = last.surface.extent
        stale = sum(rect.intersect(extent).pixels for rect in changed[last.step])
        if last.step.code and 2 * stale > extent.pixels:
            last.surface.release()

    def invalidate(self) -> None:
        self.damage([ENDLESS])

    def draw(self, canvas: Canvas, paint: Paint, blend: Blend) -> None:
        """Draw the result over the canvas's clip; `canvas.window` is what is worth keeping."""
        assert self._plan is not None
        if self._plan.warps and self._apart != _lie_apart(self._plan.mirrors, canvas.window):
            self._apart = not self._apart
            self.configure(self._filters, self._context._replace(apart=False))
        self._measure()
        last = self._stages[-1]
        if blend == "none" and last.bounds is not None:
            if self._context.entity:
                canvas = canvas.clipped(
                    texels(self._context.frame.grown(self._plan.reach), FULL_SCALE)
                )
            for part in canvas.clip.without(last.bounds):
                canvas.clipped(part).draw(shader("solid.frag"), {"uColor": CLEAR}, blend)
        canvas = canvas.clipped(last.bounds or ENDLESS)
        if not canvas.clip.empty:
            canvas.window = canvas.window.intersect(last.bounds or ENDLESS)
            self._run(canvas, paint, blend)

    def seconds(self) -> dict[FilterAddress, float]:
        """What the watches measured. Filters that are fused share their stage's time."""
        assert self._plan is not None
        found: dict[FilterAddress, float] = {}
        for stage, watch in (self.watches or {}).items():
            places = {self._plan.places[step] for step in stage.steps if step.reads}
            for place in places:
                found[place] = found.get(place, 0) + watch.seconds / len(places)
        return found

    def _key(self, filters: tuple[Filter, ...], plan: FilterPlan) -> Any:
        context = self._context
        frame, time = plan.framed and context.frame, plan.timed and context.time
        edges = plan.edged and context.edges, plan.cropped and (context.extent, context.frame)
        files = plan.reads_files and context.resources.revision
        warped = bool(plan.warps) and (context.world, context.apart)
        return filters, plan.scaled and context.matrix, frame, time, edges, files, warped

    def _on_input_grid(self, rect: Rect) -> Rect:
        if self.input_scale == FULL_SCALE or rect.empty:
            return rect
        return rect.scaled(*self.input_scale).grown(INPUT_STRAY)

    def _measure(self) -> None:
        """Find where each stage may be other than clear."""
        given = self._context.bounds
        if self._measured_for == (given,):
            return
        self._measured_for = (given,)
        found: dict[Step, Rect] = {}
        for stage in self._stages:
            if given is None:
                stage.bounds = None
                continue
            parts = [tap.read.influence(found[tap.read.step], stage.scale) for tap in stage.taps]
            parts += [texels(step.frame, stage.scale) for step in stage.steps if step.frame]
            own = _joined(parts) if stage.taps else self._on_input_grid(given)
            stage.bounds = found[stage.step] = own

    def _run(self, canvas: Canvas, paint: Paint, blend: Blend) -> None:
        encoder, last = canvas.encoder, self._stages[-1]
        # The result is worth a texture only once the same pixels are asked for again.
        repeated = last.surface.kept is not None or not self._drawn.intersect(canvas.clip).empty
        direct = bool(last.step.code) and not (
            repeated and last.surface.can_keep(encoder, canvas.window)
        )
        demands = self._demands(canvas, direct)
        if max(max(d.needed.size) for d in demands.values()) > encoder.device.max_texture_size:
            for half in _halves(canvas.clip):
                self._run(replace(canvas, clip=half, window=half), paint, blend)
            return
        images: dict[Step, Image] = {}
        for stage in self._stages:
            demand = demands.get(stage.step)
            if demand is None or demand.needed.empty:
                continue
            draw = partial(self._draw_stage, stage, images) if stage.taps else paint
            if stage is last and direct:
                self._draw_stage(stage, images, canvas, blend)
                self._drawn = canvas.clip
            else:
                images[stage.step] = _image(stage, demand, encoder, draw)
            for tap in stage.taps:
                if tap.read.step in images and demands[tap.read.step].last_reader is stage:
                    encoder.give_back(images.pop(tap.read.step).texture)
        if not direct:
            canvas.draw_image(images[last.step], blend)
            encoder.give_back(images[last.step].texture)

    def _demands(self, canvas: Canvas, direct: bool) -> dict[Step, _Demand]:
        """From the last stage backwards, as far as there is anything to repaint."""
        last = self._stages[-1]
        demands = {last.step: _Demand(canvas.window.union(canvas.clip), canvas.clip)}
        for stage in reversed(self._stages):
            demand = demands.get(stage.step)
            if demand is None:
                continue
            if stage.bounds is not None and stage is not last:
                # Samples are clamped to a picture, so it ends in a rim of clear texels.
                rimmed = NO_RECT if stage.bounds.empty else stage.bounds.grown(1)
                demand.window, demand.needed = (
                    demand.window.intersect(rimmed),
                    demand.needed.intersect(rimmed),
                )
            if demand.needed.empty:
                continue
            surface, window, painted = stage.surface, demand.window, demand.needed
            demand.kept = not (stage is last and direct) and surface.can_keep(
                canvas.encoder, window
            )
            if demand.kept and surface.extent.contains(window):
                window, painted = surface.extent, surface.stale
            elif demand.kept:
                painted = window
            for tap in () if painted.empty else stage.taps:
                asked = demands.setdefault(tap.read.step, _Demand(last_reader=stage))
                asked.window = asked.window.union(tap.read.footprint(window, stage.scale))
                asked.needed = asked.needed.union(tap.read.footprint(painted, stage.scale))
        return demands

    def _draw_stage(
        self, stage: FusedPass, images: dict[Step, Image], canvas: Canvas, blend: Blend = "none"
    ) -> None:
        watch = None if self.watches is None else self.watches.setdefault(stage, Stopwatch())
        with canvas.encoder.timing(watch) if watch else nullcontext():
            stage.draw(canvas, images, self._context.matrix, stage.bounds is not None, blend)


def _image(stage: FusedPass, demand: _Demand, encoder: Encoder, paint: Paint) -> Image:
    if demand.kept:
        return stage.surface.image(encoder, demand.window, paint, demand.needed)
    stage.surface.release()
    canvas = Canvas.scratch(encoder, demand.needed, stage.scale, stage.step.format)
    paint(canvas)
    return canvas.image


def _lie_apart(mirrors: list[Mirror], window: Rect) -> bool:
    """Whether one picture that holds a window and what it mirrors would be mostly waste."""
    boxes = (mirror.sources(Box(*window)).rounded_out() for mirror in mirrors)
    return _joined([window, *boxes]).pixels > _MAX_WASTE * window.pixels + 256**2


def _joined(rects: Iterable[Rect]) -> Rect:
    return reduce(Rect.union, rects, NO_RECT)


def _halves(rect: Rect) -> list[Rect]:
    (x0, y0, x1, y1), (width, height) = rect, rect.size
    if width == height == 1:
        return []
    first = (
        Rect(x0, y0, x0 + width // 2, y1) if width > height else Rect(x0, y0, x1, y0 + height // 2)
    )
    return [first, *rect.without(first)]
