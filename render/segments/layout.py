"""Cuts one view's layers into light runs and spans."""

from collections.abc import Iterator, Set
from itertools import groupby
from typing import Any, NamedTuple

from render.draw.instructions import LayerContent
from render.draw.kinds import ALPHA, MIXED, READS_BACKDROP
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.lighting import ViewLighting
from render.scene.fields import BLENDS
from render.scene.plan import RETAINED
from render.segments.active_plan import ActivePlan
from render.segments.light_run import LightRun
from render.segments.segment import Segment
from render.segments.span import OVER_BUDGET, REGROUPING, LayerRun, Span


class _Entry(NamedTuple):
    piece: LayerRun
    segment: Segment
    mode: int
    light: str
    """full, noShadows or none; or screen, for what comes after light and post."""

    @property
    def placing(self) -> Any:
        layer = self.piece.layer.layer
        return self.segment, layer.parallax, layer.offset


class Layout:
    def __init__(self, painter: Painter, lighting: ViewLighting) -> None:
        self._painter, self._lighting = painter, lighting
        self.segments: list[Segment] = []
        """One for each of the plan's; none while it is invalid."""
        self.world_runs: list[LightRun] = []
        self.screen_runs: list[LightRun] = []
        self.spans: dict[Any, Span] = {}
        self.spans_of: dict[LayerContent, list[tuple[Span, LightRun]]] = {}
        self._segments: dict[Any, Segment] = {}
        self._unplanned = Segment(retained=False, first_frame=0)

    @property
    def runs(self) -> list[LightRun]:
        return self.world_runs + self.screen_runs

    def live_reason(self, segment: Segment) -> str | None:
        """Why a part of a retained segment is not cached."""
        for span in self.spans.values():
            if span.segment is segment and span.over_budget:
                return OVER_BUDGET
            if span.segment is segment and span.surface is None:
                blend = (
                    f"the blend mode {BLENDS[span.mode]}"
                    if span.mode < MIXED
                    else "mixed blend modes"
                )
                layer = span.pieces[0].layer.layer
                return (
                    f'layer "{layer.name or layer.id}" has {blend}, which no cache can hold exactly'
                )
        return None

    def arrange(self, topology: ActivePlan, cache: bool, only: Set[str] | None, frame: int) -> None:
        """Spans that hold the same as before keep their caches."""
        entries = list(self._entries(topology, only, frame))
        old, self.spans, self.spans_of = self.spans, {}, {}
        self.world_runs, self.screen_runs = [], []
        if not entries or entries[0].light == "screen":
            self._add_run([], "full" if self._lighting.active else "none", cache, old)
        for light, members in groupby(entries, lambda entry: entry.light):
            self._add_run(list(members), light, cache, old)
        for span in old.values():
            if span.surface is not None:
                span.release()
                span.segment.invalidate(RedrawReason.PLAN)

    def _entries(self, topology: ActivePlan, only: Set[str] | None, frame: int) -> Iterator[_Entry]:
        old, self._segments = self._segments, {}
        segment_at = [self._unplanned] * len(topology.layer_ids)
        for resolved in topology.resolution.segments:
            key = resolved.strategy, resolved.start_layer_id
            self._segments[key] = old.get(key) or Segment(resolved.strategy == RETAINED, frame)
            segment_at[resolved.begin : resolved.end] = [self._segments[key]] * (
                resolved.end - resolved.begin
            )
        self.segments = list(self._segments.values())
        for segment, content in zip(segment_at, self._painter.content.layers.values(), strict=True):
            layer = content.layer
            if layer.visible and (only is None or layer.id in only):
                for index, run in enumerate(content.runs):
                    lit = self._lighting.active and not READS_BACKDROP[run.mode]
                    light = (
                        "screen" if layer.space == "screen" else layer.lighting if lit else "none"
                    )
                    yield _Entry(LayerRun(content, index), segment, run.mode, light)

    def _add_run(
        self, entries: list[_Entry], light: str, cache: bool, old: dict[Any, Span]
    ) -> None:
        base = not self.world_runs
        spans: list[Span] = []
        for _, alike in groupby(entries, lambda entry: entry.placing):
            members = list(alike)
            cached = cache and members[0].segment.retained
            if base and not spans and cached:
                spans.append(self._span(members, True, True, old))
                continue
            for mode, same in groupby(members, lambda entry: entry.mode):
                spans.append(self._span(list(same), False, cached and mode in REGROUPING, old))
        plain = all(entry.mode == ALPHA for entry in entries)
        lit = None if light in ("none", "screen") else self._lighting.run(light, base, plain)
        run = LightRun(spans, base, lit)
        (self.screen_runs if light == "screen" else self.world_runs).append(run)
        for span in spans:
            for layer in dict.fromkeys(piece.layer for piece in span.pieces):
                self.spans_of.setdefault(layer, []).append((span, run))

    def _span(self, entries: list[_Entry], base: bool, cached: bool, old: dict[Any, Span]) -> Span:
        segment, pieces = entries[0].segment, tuple(entry.piece for entry in entries)
        mode = MIXED if base else entries[0].mode
        key = segment, pieces, mode, base, cached, entries[0].light == "screen"
        span = old.pop(key, None)
        if span is None:
            span = Span(self._painter, segment, pieces, mode, base, cached)
            if cached:
                segment.invalidate(RedrawReason.PLAN)
        self.spans[key] = span
        return span
