"""A segment's diagnostics in plain words."""

from typing import NamedTuple

from render.draw.reasons import RedrawReason
from render.ecs import World
from render.segments.activity import SET_APART
from render.segments.diagnostics import SegmentDiagnostics


class SegmentSummary(NamedTuple):
    """The text in a segment's header: time and draws, cache use, and why it was last redrawn."""

    cost: str = ""
    usage: str = ""
    reason: str = ""
    warning: bool = False


def milliseconds(value: float) -> str:
    return f"{value:.1f} ms" if value < 100 else f"{value:.0f} ms"


def memory(count: int) -> str:
    return f"{count / 2**20:.1f} MB" if count >= 2**20 else f"{count / 2**10:.0f} kB"


def figures_of(segment: SegmentDiagnostics, world: World) -> SegmentSummary:
    draws = f"{segment.draw_calls:,} draw{'s' * (segment.draw_calls != 1)}"
    cost = f"{milliseconds(segment.time_ms)} · {draws}" if segment.time_ms else draws
    if segment.cache_state is None:
        return SegmentSummary(cost, "Redrawn where it changes")
    usage = f"{memory(segment.texture_bytes)} · built {segment.build:,} · reused {segment.reuse:,}"
    if reason := segment.live_reason:
        if reason.endswith(SET_APART):
            return SegmentSummary(cost, usage, reason[0].upper() + reason[1:])
        return SegmentSummary(cost, usage, f"Drawn live: {reason}", warning=True)
    if segment.cache_state == "disabled":
        return SegmentSummary(cost, usage, "Caching is off")
    if segment.cache_state == "unbuilt":
        return SegmentSummary(cost, usage, "Nothing is cached yet")
    words, key = (
        RedrawReason(segment.last_invalidation_reason or "").words,
        segment.last_invalidation_layer_id,
    )
    if key and world.has_layer(key):
        return SegmentSummary(cost, usage, f"{world.authored_layer(key).name or key}: {words}")
    return SegmentSummary(cost, usage, words.capitalize())
