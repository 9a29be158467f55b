"""Draws the frames of one view, repainting only what changed.

A frame is: world layers, lit; screen fog and punch lights; scene filters; post; screen layers.
All of that is in deep colour, and only the last draw rounds to bytes.
"""

from functools import reduce
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from render.canvas import CLEAR, Canvas, Encoder, Image, Surface
from render.canvas.regions import bounding, covering
from render.draw.instructions import LayerContent
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.geometry import ENDLESS, Rect
from render.lighting import ViewLighting
from render.pipeline.render_world import RenderWorld
from render.pipeline.scene_filters import SceneFilters
from render.post import PostPass
from render.projection import Projection
from render.scene.color import Rgba, premultiplied
from render.scene.post import Post
from render.scene.stage import Settings
from render.segments.activity import LayerActivity
from render.segments.diagnostics import Diagnostics, FastPath, FrameReport, snapshot
from render.segments.layout import Layout
from render.segments.light_run import LightRun
from render.segments.span_group import flatten
from render.view import View, view_state

_BLACK: Rgba = (0.0, 0.0, 0.0, 1.0)
_NEUTRAL = Post()
_WINDOW_LOOKAHEAD = 64
"""Once a free look is panned, this much more is finished, and most of its steps draw nothing."""


class _Inputs(NamedTuple):
    """All that a frame depends on, apart from time."""

    view: tuple[Any, ...]
    settings: Settings
    damage: int
    layout: int
    lights: int
    plan: int
    assets: tuple[int, int]


class Compositor:
    """Draws one view's frames, and owns its caches.

    The renderer calls it once the world is in sync. A cached frame must equal one drawn afresh.
    """

    def __init__(self, encoder: Encoder, shared: RenderWorld, activity: LayerActivity) -> None:
        self.content, self.activity = shared.content, activity
        self._encoder, self._lights, self._plan = encoder, shared.lights, shared.topology
        self.report = FrameReport()
        self._fast_path = FastPath()
        self._reset()

    def _reset(self) -> None:
        self.painter = Painter(self.content)
        self.lighting = ViewLighting(self._lights)
        self.layout = Layout(self.painter, self.lighting, self.activity)
        self._filters = SceneFilters(self.content)
        self._post = PostPass(self._encoder)
        self._output = Surface(format="rgba8", essential=True)
        self._image: Image | None = None
        self._drawn_from: _Inputs | None = None
        self._time = 0.0
        self._damage_seen = self.content.revision
        self._projection: Projection | None = None
        self._rescaled_in = -2
        """The last frame in which the view was zoomed or turned."""
        self._rough = False
        """Whether the last frame may have stretched vector art. Only the output holds that."""
        self._placed_by: tuple[Projection, tuple[float, float]] | None = None
        self._arranged_for: tuple[object, ...] = ()
        self._finish: tuple[Rect | None, bool, bool] = None, False, False
        """The letterbox, whether the view is transparent, and whether it is dithered."""
        self._repainted: list[Rect] = []
        self._lender: LightRun | None = None
        """The run whose own picture is the last frame, which must outlive a new layout."""

    @property
    def timed(self) -> bool:
        """Whether light, scene filters or post change with time alone."""
        return self.lighting.timed or self._filters.timed or self._post.timed

    def render(self, view: View, time: float, started: float) -> Image:
        """The content must be in sync. The image holds until the next call."""
        content, number = self.content, self.report.number + 1
        if view.unfiltered != self.painter.unfiltered:
            self._reset()
            self.painter.unfiltered = view.unfiltered
        inputs = _Inputs(
            view_state(view),
            view.world.settings,
            content.revision,
            content.layout_revision,
            self._lights.revision,
            self._plan.config_revision,
            content.resources.revision,
        )
        current = inputs == self._drawn_from and (time == self._time or not self.timed)
        if current and self._image and (self._encoder.hurried or not self._rough):
            self.report = FrameReport(number=number)
            self._count(view, number)
            return self._image
        try:
            image = self._render(view, inputs, time, number, started)
        except BaseException:
            self._encoder.discard()
            self._reset()  # surfaces think that they hold what was never drawn
            raise
        finally:
            content.resources.atlas.rough = False
        self._drawn_from, self._time, self._image = inputs, time, image
        return image

    def diagnostics(self, view: View) -> Diagnostics:
        self._arrange(view)
        return snapshot(
            view.world.layers,
            self._plan,
            self.layout,
            self._fast_path,
            self.report,
            view.cache,
            view.profile,
            cache_bytes=self._encoder.cache_bytes,
            cache_budget=self._encoder.cache_budget,
            lights=self.lighting.counters(self.report.submitted),
        )

    def _render(
        self, view: View, inputs: _Inputs, time: float, number: int, started: float
    ) -> Image:
        encoder, painter, settings = self._encoder, self.painter, view.settings
        projection, zooming = self._project(view, inputs, number)
        # What is kept in one frame of a zoom is of no use in the next.
        encoder.caching = view.cache and not zooming
        was_rough, self._rough = self._rough, zooming and encoder.hurried
        self.content.resources.atlas.rough = self._rough
        encoder.profiling, painter.time = view.profile, time
        filters = settings.filters if view.scene_filters else ()
        refiltered = self._filters.configure(filters, projection, time)
        inner = projection.scaled(self._filters.input_scale)
        world_damage = self.lighting.update(inner, settings, time, view.light)
        screen_damage: list[Rect] = []
        self.activity.begin_frame()
        self._arrange(view)
        self._place(view, projection, inner, world_damage, screen_damage)
        self._take_damage(projection, inner, world_damage, screen_damage)
        if ENDLESS in world_damage or (world_damage and not encoder.saves_pixels):
            world_damage = [reduce(Rect.union, world_damage)]
        damage = self._filters.damage(world_damage) + [ENDLESS] * refiltered
        post = settings.post if view.post else _NEUTRAL
        regraded = self._post.configure(post, projection, time, view.transparent)
        damage = self._post.damage(damage) if self._post.active else damage
        letterbox = projection.letterbox if view.window is None else None
        finish = letterbox, view.transparent, self._dithers(view, settings)
        if regraded or was_rough or finish != self._finish or not view.cache:
            self._finish = finish
            damage = [ENDLESS]
        self._output.damage(damage + screen_damage)

        draws, quads = encoder.draw_calls, painter.quads_drawn
        self._repainted = []
        shifted = self._image is not None and self._image.rect != projection.output
        image = self._scrolled(projection.output) or self._output.image(
            encoder, projection.output, self._paint_output
        )
        self.lighting.finish_frame()
        cpu_ms = (perf_counter() - started) * 1000
        submitted = encoder.submit() or shifted or self._lender is not None
        left, top, _, _ = projection.output
        self.report = FrameReport(
            number=number,
            submitted=submitted,
            draw_calls=encoder.draw_calls - draws,
            damaged_pixels=sum(rect.pixels for rect in self._repainted),
            quads=painter.quads_drawn - quads,
            cpu_ms=cpu_ms,
            damage=tuple((rect.x0 - left, rect.y0 - top, *rect.size) for rect in self._repainted),
        )
        self._count(view, number)
        for segment in self.layout.segments:
            segment.dirty = False
        return Image(image.texture, image.x, image.y, projection.output)

    def _project(self, view: View, inputs: _Inputs, number: int) -> tuple[Projection, bool]:
        """The frame's projection, and whether its optics are in the middle of a change."""
        old, last, settings = self._projection, self._drawn_from, inputs.settings
        if (
            old
            and last
            and last.view == inputs.view
            and (old.stage, last.settings.camera) == (settings.stage, settings.camera)
        ):
            return old, False
        new = self._projection = Projection(view)
        if old is None or old.optics == new.optics:
            if old and old.output != new.output and old.output.size == new.output.size:
                self._output.lookahead = 0 if view.tile else _WINDOW_LOOKAHEAD
            return new, False
        self._output.lookahead = 0
        before, self._rescaled_in = self._rescaled_in, number
        return new, before == number - 1 or self._encoder.hurried

    def _dithers(self, view: View, settings: Settings) -> bool:
        """Flat art stays as flat as it was painted, unless smooth light or fog lies over it."""
        if self._post.noisy:
            return False
        fog = view.world.stores.get("fog")
        lit = self._lights.lights or settings.fog or (fog is not None and fog.present.any())
        return self._post.smooth or bool(lit)

    def _count(self, view: View, number: int) -> None:
        if self._plan.resolution.fault:
            self._fast_path.count("plan-invalid", everything=True)
        elif not view.cache:
            self._fast_path.count("cache-disabled", everything=True)
            for segment in self.layout.segments:
                segment.live_frames += 1
        elif not self.report.submitted:
            self._fast_path.count(None)
        else:
            retained = [segment for segment in self.layout.segments if segment.retained]
            built = [segment for segment in retained if segment.built_in_frame == number]
            if built:
                self._fast_path.count(built[0].reason.value, everything=len(built) == len(retained))
            else:
                live = any(
                    s.segment.retained and (s.over_budget or not s.surface)
                    for s in self.layout.spans.values()
                )
                self._fast_path.count("drawn-live" if live else None)

    def _arrange(self, view: View) -> None:
        plan, activity = self._plan, self.activity
        if not plan.is_default:
            activity.forget()
        wanted = (
            plan.resolution,
            activity.revision,
            self.content.layout_revision,
            view.cache,
            view.only_layers,
            view.transparent,
            self.lighting.active,
            self.lighting.bounce.on,
            self._lights.audiences,
        )
        if wanted != self._arranged_for:
            self._arranged_for, self._placed_by = wanted, None
            self.layout.arrange(plan, view, self.report.number)
            if not view.cache:
                self.painter.chains.forget()

    def _place(
        self,
        view: View,
        projection: Projection,
        inner: Projection,
        world: list[Rect],
        screen: list[Rect],
    ) -> None:
        """Tell the runs where the camera puts them, and note which of them moved."""
        layout = self.layout
        if self._placed_by is None:
            world.append(ENDLESS)
        placed_by = projection, inner.scale
        moved, self._placed_by = placed_by != self._placed_by, placed_by
        background = CLEAR
        if moved and not view.transparent:
            background = (*premultiplied(projection.stage.background)[:3], 1.0)
        for runs, seen_by, damage in (
            (layout.world_runs, inner, world),
            (layout.screen_runs, projection, screen),
        ):
            for run in runs:
                run.steady = not moved
                if moved and run.place(seen_by, background):
                    damage.append(ENDLESS)

    def _take_damage(
        self, projection: Projection, inner: Projection, world: list[Rect], screen: list[Rect]
    ) -> None:
        layout, chains = self.layout, self.painter.chains
        found = self.content.damage_since(self._damage_seen)
        self._damage_seen = self.content.revision
        chains.begin_frame(self._encoder)
        if found is None:
            chains.forget()
            for run in layout.runs:
                run.damage([ENDLESS])
                for group in run.groups:
                    group.damage([ENDLESS])
            for span in layout.spans.values():
                span.invalidate(RedrawReason.RESET)
            world.append(ENDLESS)
            return
        for damage in reversed(found):
            layer = damage.target
            if not isinstance(layer, LayerContent):
                chains.damage(damage)
                continue
            on_screen = layer.layer.space == "screen"
            output, rects, plane = (projection if on_screen else inner).output, [], None
            boxes, spans = damage.boxes, layout.spans_of.get(layer, ())
            if not (self._encoder.saves_pixels or any(span.surface for span, _, _ in spans)):
                boxes = np.array(bounding(boxes))[:, None]
            for span, group, run in spans:
                if span.plane != plane or span.defocus.radius:
                    matrix, x, y, fraction = plane = span.plane
                    own = covering(boxes, matrix, damage.margin, output.shifted(-x, -y))
                    own = span.defocus.spread(own, layer)
                    rects = [rect.grown(any(fraction)).shifted(x, y) for rect in own]
                    (screen if on_screen else world).extend(rects)
                span.damage(own, damage.reason, layer)
                group.damage(own)
                run.damage(rects, span)
            if rects and self._plan.is_default:
                animated = damage.reason is RedrawReason.TIME
                self.activity.note(layer, rects, output, animated)

    def _only_run(self) -> LightRun | None:
        """The run that is all of the picture, if nothing is done to it afterwards."""
        runs, treated = self.layout.world_runs, self._post.active or self._filters.active
        if len(runs) != 1 or treated or self.layout.screen_runs or self.lighting.has_overlays:
            return None
        return runs[0]

    def _scrolled(self, output: Rect) -> Image | None:
        """A frame that a pan only shifted is a window of a cache, and needs no copy."""
        self._lender, (letterbox, _, dither) = None, self._finish
        run = self._only_run()
        if run is None or run.steady or not (letterbox is None or letterbox.contains(output)):
            return None
        self._begin_painting()
        if image := run.scrolled(self._encoder, output, dither):
            self._lender, self._repainted = run, [output]
        return image

    def _begin_painting(self) -> None:
        for segment in self.layout.segments:
            segment.draw_calls, segment.watch.seconds = 0, 0.0
        for span in self.layout.spans.values():
            span.frame_number = self.report.number + 1

    def _paint_output(self, canvas: Canvas) -> None:
        layout, (letterbox, transparent, canvas.dither) = self.layout, self._finish
        if not self._repainted:
            self._begin_painting()
        self._repainted.append(canvas.clip)
        if letterbox is not None and not letterbox.contains(canvas.window):
            if not letterbox.contains(canvas.clip):
                canvas.clear(CLEAR if transparent else _BLACK)
            canvas = canvas.clipped(letterbox)
            canvas.window = canvas.window.intersect(letterbox)
            if canvas.clip.empty:
                return
        if layout.screen_runs:
            canvas.paint_deep(self._paint_all)
        elif self._post.active:
            self._post.draw(canvas, self._paint_filtered)
        elif run := self._only_run():
            run.draw_bytes(canvas)
        elif self._filters.active:
            self._paint_filtered(canvas)
        else:
            canvas.paint_deep(self._paint_world)

    def _paint_all(self, canvas: Canvas) -> None:
        if self._post.active:
            self._post.draw(canvas, self._paint_filtered)
        else:
            self._paint_filtered(canvas)
        for run in self.layout.screen_runs:
            run.draw(canvas)

    def _paint_filtered(self, canvas: Canvas) -> None:
        self._filters.draw(canvas, self._paint_world)

    def _paint_world(self, canvas: Canvas) -> None:
        flatten(self.layout.world_runs, None, canvas)
        if self.lighting.has_overlays:
            self.lighting.draw_overlays(canvas)
