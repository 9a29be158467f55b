"""Cuts one view's layers into light runs, groups and spans."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from render.draw.instructions import LayerContent
from render.draw.kinds import ALPHA, ALPHA_OR_ADD, MIXED, MIXED_WITH, READS_BACKDROP
from render.draw.painter import Painter
from render.draw.reasons import RedrawReason
from render.lighting import Lighting, ViewLighting
from render.scene.fields import BLENDS
from render.scene.plan import RETAINED
from render.scene.tree import Layer
from render.segments.active_plan import ActivePlan
from render.segments.activity import SET_APART, LayerActivity
from render.segments.light_run import LightRun, LitRun, UnlitRun
from render.segments.segment import Segment
from render.segments.span import OVER_BUDGET, REGROUPING, Ground, LayerRun, Span
from render.segments.span_group import SpanGroup
from render.view import View

_BACKGROUND = Layer("background")
"""How the background is lit where no layer holds it."""


class _Entry(NamedTuple):
    piece: LayerRun
    segment: Segment
    mode: int
    on_screen: bool
    lighting: Lighting | None
    cached: bool
    apart: str | None
    """The layer's id, if it shares no cache with its neighbours."""


class _SpanKey(NamedTuple):
    """A span that is equal in all of this keeps its cache."""

    segment: Segment
    pieces: tuple[LayerRun, ...]
    mode: int
    ground: Ground
    cached: bool
    on_screen: bool


class Layout:
    """How one view's layers are cached and lit. Runs and groups never depend on the plan."""

    def __init__(self, painter: Painter, lighting: ViewLighting, activity: LayerActivity) -> None:
        self._painter, self._lighting, self.activity = painter, lighting, activity
        self.segments: list[Segment] = []
        """One for each of the plan's; none while it is invalid."""
        self.world_runs: list[LightRun] = []
        self.screen_runs: list[LightRun] = []
        self.spans: dict[_SpanKey, Span] = {}
        self.spans_of: dict[LayerContent, list[tuple[Span, SpanGroup, LightRun]]] = {}
        self._segments: dict[Any, Segment] = {}
        self._unplanned = Segment(retained=False, first_frame=0)
        self._old_spans: dict[_SpanKey, Span] = {}

    @property
    def runs(self) -> list[LightRun]:
        return self.world_runs + self.screen_runs

    def live_reason(self, segment: Segment) -> str | None:
        """Why a part of a retained segment is not cached."""
        for span in self.spans.values():
            if span.segment is segment and span.over_budget:
                return OVER_BUDGET
            if span.segment is segment and span.surface is None:
                layer = span.pieces[0].layer.layer
                name = f'layer "{layer.name or layer.id}"'
                if self.activity.apart.get(layer.id):
                    return f"{name} {SET_APART}"
                one = span.mode < ALPHA_OR_ADD
                blend = f"the blend mode {BLENDS[span.mode]}" if one else "mixed blend modes"
                return f"{name} has {blend}, which no cache can hold exactly"
        return None

    def arrange(self, plan: ActivePlan, view: View, frame: int) -> None:
        """Spans that hold the same as before keep their caches."""
        entries = list(self._entries(plan, view, frame))
        self._old_spans, self.spans, self.spans_of = self.spans, {}, {}
        self.world_runs, self.screen_runs = [], []
        if not entries or entries[0].on_screen:
            self._add_run([], False, self._lighting.of_layer(_BACKGROUND), view)
        for (on_screen, lighting), members in groupby(entries, lambda e: (e.on_screen, e.lighting)):
            self._add_run(list(members), on_screen, lighting, view)
        self._lighting.keep_maps_for({run.lighting for run in self.world_runs})
        for span in self._old_spans.values():
            if span.surface is not None:
                span.release()
                span.segment.invalidate(RedrawReason.PLAN)
        self._old_spans = {}

    def _entries(self, plan: ActivePlan, view: View, frame: int) -> Iterator[_Entry]:
        old, self._segments = self._segments, {}
        segment_at = [self._unplanned] * len(plan.layer_ids)
        for strategy, start, begin, end in plan.resolution.segments:
            segment = old.get((strategy, start)) or Segment(strategy == RETAINED, frame)
            self._segments[strategy, start] = segment
            segment_at[begin:end] = [segment] * (end - begin)
        self.segments = list(self._segments.values())
        for segment, content in zip(segment_at, self._painter.content.layers.values(), strict=True):
            layer, live = content.layer, self.activity.apart.get(content.layer.id)
            if layer.visible and (view.only_layers is None or layer.id in view.only_layers):
                cached = view.cache and segment.retained and not live
                for index, (_, _, mode) in enumerate(content.runs):
                    yield _Entry(
                        LayerRun(content, index),
                        segment,
                        mode,
                        layer.space == "screen",
                        None if READS_BACKDROP[mode] else self._lighting.of_layer(layer),
                        cached,
                        None if live is None else layer.id,
                    )

    def _add_run(
        self, entries: list[_Entry], on_screen: bool, lighting: Lighting | None, view: View
    ) -> None:
        base = not self.world_runs
        # Where alpha is only coverage, `add` can share a picture with `alpha`.
        plain = all(
            entry.mode == ALPHA or (MIXED_WITH[entry.mode] == ALPHA_OR_ADD and not view.transparent)
            for entry in entries
        )
        ground = (
            Ground.BACKGROUND if base else Ground.CLEAR if lighting and plain else Ground.UNKNOWN
        )
        groups: list[SpanGroup] = []
        for _, alike in groupby(entries, _plane_of):
            if ground is not Ground.UNKNOWN and not groups:
                groups.append(self._group(list(alike), MIXED if base else ALPHA, ground))
                continue
            for mode, same in groupby(alike, lambda entry: entry.mode):
                groups.append(self._group(list(same), mode, Ground.UNKNOWN))
        run: LightRun = (
            LitRun(groups, base, self._painter, self._lighting, lighting, plain)
            if lighting
            else UnlitRun(groups, base)
        )
        (self.screen_runs if on_screen else self.world_runs).append(run)
        for group in groups:
            for span in group.spans:
                for layer in dict.fromkeys(piece.layer for piece in span.pieces):
                    self.spans_of.setdefault(layer, []).append((span, group, run))

    def _group(self, entries: list[_Entry], mode: int, ground: Ground) -> SpanGroup:
        spans: list[Span] = []
        for (_, cached, _), alike in groupby(entries, lambda e: (e.segment, e.cached, e.apart)):
            if ground is not Ground.UNKNOWN and cached and not spans:
                spans.append(self._span(list(alike), mode, ground, True))
                continue
            for own, same in groupby(alike, lambda entry: entry.mode):
                spans.append(
                    self._span(list(same), own, Ground.UNKNOWN, cached and own in REGROUPING)
                )
        return SpanGroup(spans, mode, ground)

    def _span(self, entries: list[_Entry], mode: int, ground: Ground, cached: bool) -> Span:
        segment, pieces = entries[0].segment, tuple(entry.piece for entry in entries)
        key = _SpanKey(segment, pieces, mode, ground, cached, entries[0].on_screen)
        span = self._old_spans.pop(key, None)
        if span is None:
            span = Span(self._painter, segment, pieces, mode, ground, cached)
            if cached:
                segment.invalidate(RedrawReason.PLAN)
        self.spans[key] = span
        return span


def _plane_of(entry: _Entry) -> object:
    layer = entry.piece.layer.layer
    return layer.parallax, layer.offset
