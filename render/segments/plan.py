"""From a plan's boundaries to ranges of layers. It never guesses."""

from collections.abc import Sequence
from typing import NamedTuple

from render.scene.plan import CONTINUOUS, RETAINED, Plan, SegmentDefinition


class ResolvedSegment(NamedTuple):
    """A segment as a range of layer indices."""

    strategy: str
    start_layer_id: str | None
    begin: int
    end: int
    """Exclusive. Both count all of the scene's layers."""


class ResolvedPlan(NamedTuple):
    """A plan's segments for the present layers, or why it is invalid."""

    segments: tuple[ResolvedSegment, ...] = ()
    fault: str = ""
    """Why the plan is invalid; empty if it is valid."""


def resolve(plan: Plan, layer_ids: Sequence[str]) -> ResolvedPlan:
    if plan.schema_version != 1:
        return ResolvedPlan(fault=f"unknown schema version {plan.schema_version!r}")
    if not plan.segments:
        return ResolvedPlan(fault="the plan is empty: it has no segments")
    index_of = {layer_id: index for index, layer_id in enumerate(layer_ids)}
    starts: list[int] = []
    for number, segment in enumerate(plan.segments):
        boundary, fault = segment.start_layer_id, ""
        if segment.strategy not in (RETAINED, CONTINUOUS):
            fault = f'has the unknown strategy "{segment.strategy}"'
        elif number == 0:
            fault = (
                f'is the first, so it takes no boundary, but has "{boundary}"' if boundary else ""
            )
        elif not boundary:
            fault = "has no startLayerId: its boundary is missing"
        elif boundary not in index_of:
            fault = f'starts at layer "{boundary}", which is missing'
        elif index_of[boundary] in starts[1:]:
            fault = f'has the duplicate boundary "{boundary}"'
        elif index_of[boundary] <= starts[-1]:
            fault = f'starts at layer "{boundary}", which is out of order'
        if fault:
            return ResolvedPlan(fault=f"segment {number} {fault}")
        starts.append(index_of[boundary] if number and boundary else 0)
    ranges = zip(plan.segments, starts, [*starts[1:], len(layer_ids)], strict=True)
    return ResolvedPlan(
        tuple(
            ResolvedSegment(s.strategy, s.start_layer_id or None, a, b)
            for s, a, b in ranges
            if a < b
        )
    )


class ContinuousRange(NamedTuple):
    """Another way to give a plan: these layers and those between are live, the rest cached."""

    start_layer_id: str
    end_layer_id: str

    def resolve(self, layer_ids: Sequence[str]) -> ResolvedPlan:
        for layer_id in self:
            if layer_id not in layer_ids:
                return ResolvedPlan(fault=f'the continuous range\'s layer "{layer_id}" is missing')
        if layer_ids.index(self.start_layer_id) > layer_ids.index(self.end_layer_id):
            return ResolvedPlan(fault="the continuous range's layers are out of order")
        return resolve(self.plan(layer_ids), layer_ids)

    def plan(self, layer_ids: Sequence[str]) -> Plan:
        start, end = map(layer_ids.index, self)
        segments = [SegmentDefinition(RETAINED)] if start else []
        segments.append(SegmentDefinition(CONTINUOUS, self.start_layer_id if start else None))
        if end + 1 < len(layer_ids):
            segments.append(SegmentDefinition(RETAINED, layer_ids[end + 1]))
        return Plan(segments=tuple(segments))
