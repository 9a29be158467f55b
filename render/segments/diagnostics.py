"""The snapshot of a view's plan and caches. It is put together only when someone asks."""

from typing import Any

import msgspec

from render.scene.tree import Layer
from render.segments.active_plan import ActivePlan
from render.segments.layout import Layout
from render.segments.plan import ResolvedSegment
from render.segments.segment import Segment


class _Record(msgspec.Struct, rename="camel", kw_only=True):
    pass


class FrameReport(_Record, kw_only=True):
    """The work of one frame."""

    number: int = 0
    submitted: bool = False
    draw_calls: int = 0
    damaged_pixels: int = 0
    quads: int = 0
    cpu_ms: float = 0.0
    """In our own code, before the frame went to OpenGL."""
    damage: tuple[tuple[int, int, int, int], ...] = ()
    """The x, y, width and height of what was repainted in the output."""


class FastPath(_Record, kw_only=True):
    """A frame is a hit when it did no work for the contents of any retained segment."""

    hits: int = 0
    misses: int = 0
    full_frames: int = 0
    active: bool = False
    reason: str | None = None
    reasons: dict[str, int] = {}

    def count(self, reason: str | None, everything: bool = False) -> None:
        self.active, self.reason = reason is None, reason
        self.full_frames += everything
        if reason is None:
            self.hits += 1
        else:
            self.misses += 1
            self.reasons[reason] = self.reasons.get(reason, 0) + 1


class LayerDiagnostics(_Record, kw_only=True):
    """One layer, as the diagnostics list it."""

    layer_index: int
    layer_id: str
    layer_type: str
    visible: bool
    source_id: str | None
    source_layer: str | None


class SegmentDiagnostics(_Record, kw_only=True):
    """One segment's layers, costs and cache."""

    segment_index: int
    strategy: str
    configured_start_layer_id: str | None
    begin_index: int
    end_exclusive: int
    resolved_start_layer_id: str
    resolved_end_layer_id: str
    layer_count: int
    layers: list[LayerDiagnostics]
    time_ms: float | None
    """In the last submitted frame, if the view is profiled."""
    draw_calls: int
    texture_bytes: int
    cache_state: str | None = None
    """unbuilt, valid, dirty, live or disabled. This and all that follow are for retained ones."""
    content_revision: int | None = None
    build: int | None = None
    reuse: int | None = None
    invalidation: int | None = None
    last_invalidation_reason: str | None = None
    last_invalidation_layer_id: str | None = None
    live_reason: str | None = None
    texture_create: int | None = None
    composite_create: int | None = None
    resource_release: int | None = None


class Diagnostics(_Record, kw_only=True):
    """A view's plan, caches and last frame, as `multiplane diagnose` prints them."""

    schema_version: int = 1
    enabled: bool
    configured: bool = True
    valid: bool
    config_source: str
    config_revision: int
    topology_revision: int
    style_layer_count: int
    segment_count: int
    retained_segment_count: int
    continuous_segment_count: int
    coverage_complete: bool
    fallback: bool
    last_reason: str
    fast_path_eligible: bool
    fast_path_active: bool
    fast_path_fallback_reason: str | None
    fast_path_hit: int
    fast_path_miss: int
    fast_path_miss_reasons: dict[str, int]
    full_cpu_frame: int
    cache_bytes: int
    """Of every cache of the renderer: segments, filters and light."""
    cache_budget: int
    segments: list[SegmentDiagnostics]
    style_layers: list[LayerDiagnostics]
    frame: FrameReport
    lights: dict[str, int]

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode()


def snapshot(
    layers: tuple[Layer, ...], topology: ActivePlan, layout: Layout, fast_path: FastPath,
    frame: FrameReport, enabled: bool, profiled: bool, **rest: Any,
) -> Diagnostics:  # fmt: skip
    described = [
        LayerDiagnostics(
            layer_index=index,
            layer_id=layer.id,
            layer_type=layer.type or layer.space,
            visible=layer.visible,
            source_id=layer.source or None,
            source_layer=layer.source_layer or None,
        )
        for index, layer in enumerate(layers)
    ]
    resolution = topology.resolution
    segments = [
        _describe(index, resolved, state, described, layout, frame.number, enabled, profiled)
        for index, (resolved, state) in enumerate(
            zip(resolution.segments, layout.segments, strict=True)
        )
    ]
    valid, retained = not resolution.fault, sum(state.retained for state in layout.segments)
    return Diagnostics(
        enabled=enabled,
        valid=valid,
        config_source=topology.source,
        config_revision=topology.config_revision,
        topology_revision=topology.topology_revision,
        style_layer_count=len(layers),
        segment_count=len(segments),
        retained_segment_count=retained,
        continuous_segment_count=len(segments) - retained,
        coverage_complete=valid,
        fallback=not valid,
        last_reason=resolution.fault or ("resolved" if enabled else "cache-disabled"),
        fast_path_eligible=valid and enabled,
        fast_path_active=fast_path.active,
        fast_path_fallback_reason=fast_path.reason,
        fast_path_hit=fast_path.hits,
        fast_path_miss=fast_path.misses,
        fast_path_miss_reasons=dict(fast_path.reasons),
        full_cpu_frame=fast_path.full_frames,
        segments=segments,
        style_layers=described,
        frame=frame,
        **rest,
    )


def _describe(
    index: int, resolved: ResolvedSegment, state: Segment, layers: list[LayerDiagnostics],
    layout: Layout, frames: int, enabled: bool, profiled: bool,
) -> SegmentDiagnostics:  # fmt: skip
    members = layers[resolved.begin : resolved.end]
    spans = [span for span in layout.spans.values() if span.segment is state]
    record = SegmentDiagnostics(
        segment_index=index,
        strategy=resolved.strategy,
        configured_start_layer_id=resolved.start_layer_id,
        begin_index=resolved.begin,
        end_exclusive=resolved.end,
        resolved_start_layer_id=members[0].layer_id,
        resolved_end_layer_id=members[-1].layer_id,
        layer_count=len(members),
        layers=members,
        time_ms=round(state.watch.seconds * 1000, 3) if profiled else None,
        draw_calls=state.draw_calls,
        texture_bytes=sum(span.surface.bytes for span in spans if span.surface),
    )
    if state.retained:
        record.live_reason = layout.live_reason(state) if enabled else None
        if not enabled:
            record.cache_state = "disabled"
        elif not record.texture_bytes:
            record.cache_state = "live" if record.live_reason else "unbuilt"
        else:
            record.cache_state = "dirty" if state.dirty else "valid"
        record.content_revision, record.invalidation = state.content_revision, state.invalidations
        record.build = state.builds
        record.reuse = (
            frames - state.first_frame - state.builds - state.live_frames if state.builds else 0
        )
        record.last_invalidation_reason = state.reason.value
        record.last_invalidation_layer_id = state.culprit
        record.texture_create, record.composite_create = state.textures_made, state.composites_made
        record.resource_release = state.releases
    return record
