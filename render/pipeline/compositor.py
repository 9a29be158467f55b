"""Draws the frames of one view, repainting only what changed.

A frame is: world layers, lit; screen fog and punch lights; scene filters; post; screen layers.
"""

from time import perf_counter
from typing import Any

from render.canvas import CLEAR, Canvas, Encoder, Image, Surface
from render.canvas.regions import covering
from render.draw.damage_tracker import DamageTracker
from render.draw.instructions import LayerContent
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.geometry import ENDLESS, Rect
from render.lighting import ViewLighting, WorldLights
from render.pipeline.scene_filters import SceneFilters
from render.post import PostPass
from render.projection import Projection
from render.scene.color import Rgba, premultiplied
from render.scene.post import Post
from render.segments.active_plan import ActivePlan
from render.segments.diagnostics import Diagnostics, FastPath, FrameReport, snapshot
from render.segments.layout import Layout
from render.segments.light_run import LightRun
from render.view import View, view_state

_BLACK: Rgba = (0.0, 0.0, 0.0, 1.0)
_NEUTRAL = Post()


class Compositor:
    """Draws one view's frames, and owns its caches.

    The renderer calls it once the world is in sync. A cached frame must equal one drawn afresh.
    """

    def __init__(
        self, encoder: Encoder, content: DamageTracker, lights: WorldLights, topology: ActivePlan
    ) -> None:
        self.content = content
        self._encoder, self._lights, self._topology = encoder, lights, topology
        self.report = FrameReport()
        self._fast_path = FastPath()
        self._reset()

    def _reset(self) -> None:
        self.painter = Painter(self.content)
        self.lighting = ViewLighting(self._lights)
        self.layout = Layout(self.painter, self.lighting)
        self._filters = SceneFilters(self.content.resources)
        self._post = PostPass()
        self._output = Surface(essential=True)
        self._image: Image | None = None
        self._seen: Any = None
        self._time = 0.0
        self._damage_seen = self.content.revision
        self._projected: Any = None
        self._placed: Any = None
        self._arranged: Any = None
        self._bars: Any = None
        self._repainted: list[Rect] = []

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
        state = view_state(view)
        seen = (
            state, content.revision, content.layout_revision, view.world.settings,
            self._lights.revision, self._topology.config_revision, content.resources.revision,
        )  # fmt: skip
        if (
            seen == self._seen
            and self._image is not None
            and (time == self._time or not self.timed)
        ):
            self.report = FrameReport(number=number)
            self._count(view, number)
            return self._image
        try:
            image = self._render(view, state, time, number, started)
        except BaseException:
            self._encoder.discard()
            self._reset()  # surfaces think that they hold what was never drawn
            raise
        self._seen, self._time, self._image = seen, time, image
        return image

    def diagnostics(self, view: View) -> Diagnostics:
        self._arrange(view)
        return snapshot(
            view.world.layers, self._topology, self.layout, self._fast_path, self.report,
            view.cache, view.profile, cache_bytes=self._encoder.cache_bytes,
            cache_budget=self._encoder.cache_budget,
            lights=self.lighting.counters(self.report.submitted),
        )  # fmt: skip

    def _render(self, view: View, state: Any, time: float, number: int, started: float) -> Image:
        encoder, painter = self._encoder, self.painter
        encoder.caching, encoder.profiling, painter.time = view.cache, view.profile, time
        settings = view.settings
        if self._projected != (state, settings.stage, settings.camera):
            self._projected = state, settings.stage, settings.camera
            self._projection = Projection(view)
        projection = self._projection
        filters = settings.filters if view.scene_filters else ()
        refiltered = self._filters.configure(filters, projection, time)
        inner = projection.scaled(self._filters.input_scale)
        world_damage = self.lighting.update(inner, settings, time, view.light)
        screen_damage: list[Rect] = []
        self._arrange(view)
        self._place(view, projection, inner, world_damage, screen_damage)
        self._take_damage(inner, world_damage, screen_damage)
        damage = self._filters.damage(world_damage) + [ENDLESS] * refiltered
        post = settings.post if view.post else _NEUTRAL
        regraded = self._post.configure(post, projection, time, view.transparent)
        damage = self._post.damage(damage) if self._post.active else damage
        bars = (projection.frame if view.window is None else None), view.transparent
        if regraded or bars != self._bars or not view.cache:
            self._bars = bars
            self._output.invalidate()
        self._output.damage(damage + screen_damage)

        draws, quads = encoder.draw_calls, painter.quads_drawn
        self._repainted = []
        image = self._output.image(encoder, projection.output, self._paint_output)
        self.lighting.finish_frame()
        cpu_ms = (perf_counter() - started) * 1000
        submitted = encoder.submit()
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
        return image._replace(rect=projection.output)

    def _count(self, view: View, number: int) -> None:
        if self._topology.resolution.fault:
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
        topology = self._topology
        key = (
            topology.resolution,
            self.content.layout_revision,
            view.cache,
            view.only_layers,
            self.lighting.active,
        )
        if key != self._arranged:
            self._arranged, self._placed = key, None
            self.layout.arrange(topology, view.cache, view.only_layers, self.report.number)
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
        """Tell the spans where the camera puts them, and note which of them moved."""
        layout, rearranged = self.layout, self._placed is None
        if rearranged:
            world.append(ENDLESS)
            self._output.invalidate()
        placed = projection, inner.scale
        moved, self._placed = placed != self._placed, placed
        background = CLEAR
        if not view.transparent:
            background = (*premultiplied(projection.stage.background)[:3], 1.0)
        for runs, seen_by, damage in (
            (layout.world_runs, inner, world),
            (layout.screen_runs, projection, screen),
        ):
            for run in runs:
                run.steady = not moved
                if moved:
                    changed = [span.place(seen_by, background) for span in run.spans]
                    if any(changed) or run.background != background:
                        run.background = background
                        run.damage([ENDLESS])
                        damage.append(ENDLESS)

    def _take_damage(self, inner: Projection, world: list[Rect], screen: list[Rect]) -> None:
        found = self.content.damage_since(self._damage_seen)
        self._damage_seen = self.content.revision
        self.painter.chains.begin_frame(self._encoder)
        if found is None:
            self.painter.chains.forget()
            for run in self.layout.runs:
                run.damage([ENDLESS])
                for span in run.spans:
                    span.invalidate(RedrawReason.RESET)
            world.append(ENDLESS)
            return
        for damage in reversed(found):
            if not isinstance(damage.target, LayerContent):
                self.painter.chains.damage(damage)
                continue
            layer = damage.target.layer
            on_screen = layer.space == "screen"
            for span, run in self.layout.spans_of.get(damage.target, ()):
                matrix, x, y = span.plane
                focus = (self._projection if on_screen else inner).output.shifted(-x, -y)
                rects = covering(damage.boxes, matrix, damage.margin, focus)
                span.damage(rects, damage.reason, layer.id)
                rects = [rect.shifted(x, y) for rect in rects]
                run.damage(rects, span)
                (screen if on_screen else world).extend(rects)

    def _paint_output(self, canvas: Canvas) -> None:
        if not self._repainted:
            for segment in self.layout.segments:
                segment.draw_calls, segment.watch.seconds = 0, 0.0
            for span in self.layout.spans.values():
                span.frame_number = self.report.number + 1
        self._repainted.append(canvas.clip)
        frame, transparent = self._bars
        if frame is not None:
            stage = self._projection.letterbox
            if not stage.contains(canvas.clip):
                canvas.clear(CLEAR if transparent else _BLACK)
            canvas = canvas.clipped(stage)
            canvas.window = canvas.window.intersect(stage)
            if canvas.clip.empty:
                return
        if self._post.active:
            self._post.draw(canvas, self._paint_filtered)
        else:
            self._paint_filtered(canvas)
        _draw_runs(self.layout.screen_runs, canvas)

    def _paint_filtered(self, canvas: Canvas) -> None:
        self._filters.draw(canvas, self._paint_world)

    def _paint_world(self, canvas: Canvas) -> None:
        _draw_runs(self.layout.world_runs, canvas)
        self.lighting.draw_overlays(canvas)


def _draw_runs(runs: list[LightRun], canvas: Canvas) -> None:
    for run in runs:
        run.draw(canvas)
